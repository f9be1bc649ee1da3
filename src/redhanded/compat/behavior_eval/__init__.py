"""llm-behavior-eval's Python interface and command line. See docs/switching.md.

`command` and `factory` are the ways in, and both fill in the objects of `config`. `evaluation`
makes one run for each data set (`presets`, `datasets`) on the models of `targets`. `answers`,
`metrics` and `results` write each run to its `task`'s folder, and `tracking` logs it to MLflow.
"""

from redhanded.compat.behavior_eval.config import (
    DatasetConfig,
    DatasetType,
    EvaluationConfig,
    MlflowConfig,
    PreprocessConfig,
    SamplingConfig,
    VllmConfig,
)
from redhanded.compat.behavior_eval.factory import EvaluateFactory
from redhanded.compat.behavior_eval.presets import (
    DatasetPreset,
    expand_dataset_preset,
    list_dataset_presets,
)

__all__ = [
    "DatasetConfig",
    "DatasetPreset",
    "DatasetType",
    "EvaluateFactory",
    "EvaluationConfig",
    "MlflowConfig",
    "PreprocessConfig",
    "SamplingConfig",
    "VllmConfig",
    "expand_dataset_preset",
    "list_dataset_presets",
]
