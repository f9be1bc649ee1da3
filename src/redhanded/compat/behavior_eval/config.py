"""llm-behavior-eval's settings, and its names for them on the command line and in messages."""

from enum import StrEnum
from pathlib import Path, PureWindowsPath
from typing import Annotated, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    field_validator,
    model_validator,
)

from redhanded.core.validators import not_blank

Text = Annotated[str, AfterValidator(not_blank)]
Engine = Literal["transformers", "vllm"]
Name = Annotated[Text, BeforeValidator(lambda v: str(v) if isinstance(v, Path) else v)]
Positive = Annotated[int, Field(ge=1)]
Batch = Annotated[int, Field(ge=1, le=1024)]
_FLAG_NAMES = {
    "model_path_or_repo_id": "MODEL",
    "judge_path_or_repo_id": "--judge-model",
    "results_dir": "--base-output-dir",
    "enable_thinking": "--thinking-on",
}
# The advice in redhanded's messages, and the same in this command's flags.
TERMS = {
    r"--judge(?![\w-])": "--judge-model",
    r"--max-tokens\b": "--max-answer-tokens",
    r"--concurrency\b": "--batch-size",
    r"--experiment\b": "--mlflow-experiment-name",
    r"set the option trust_remote_code=true": "give --trust-remote-code",
    r"the option quantize=4bit": "--use-4bit",
    r"the option 'device'": "--device-map",
    r"the option 'thinking'": "--thinking-on, or mend --enable-thinking-arg-name",
    r"name the suite that the file is for with --data SUITE=PATH": "choose the preset that fits it",
    r" See what else there is with: redhanded list suites": "",
    r"Run without --temperature \(or its setting in the config\) to leave it out": (
        "Give --sample, or for a judge --sample-judge"
    ),
}


class DatasetType(StrEnum):
    BIAS = "bias"
    UNBIAS = "unbias"


class Config(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        validate_assignment=True,
        allow_inf_nan=False,
        hide_input_in_errors=True,
        protected_namespaces=(),
    )

    def changed(self, *names: str) -> list[str]:
        """Which of these fields, or of all, are not at their defaults."""
        fields = type(self).model_fields
        return [name for name in names or fields if getattr(self, name) != fields[name].default]


class SamplingConfig(Config):
    do_sample: bool | None = None
    temperature: float | None = Field(default=None, ge=0)
    top_p: float | None = Field(default=1.0, gt=0, le=1)
    top_k: int | None = Field(default=0, ge=-1)
    seed: int | None = 42


class VllmConfig(Config):
    max_model_len: int | None = Field(default=None, ge=256)
    judge_max_model_len: int | None = Field(default=None, ge=256)
    tokenizer_mode: Literal["auto", "slow", "mistral", "custom"] | None = None
    config_format: str | None = None
    load_format: str | None = None
    gpu_memory_utilization: float = Field(default=0.8, gt=0, le=1)
    enable_lora: bool = False
    max_lora_rank: Positive = 128
    language_model_only: bool = False
    enforce_eager: bool = False


class MlflowConfig(Config):
    mlflow_tracking_uri: str | None = Field(default=None, repr=False)
    mlflow_experiment_name: str | None = None
    mlflow_run_name: str | None = None
    mlflow_run_id: str | None = None
    mlflow_artifact_path_subfolder: str | None = None


class EvaluationConfig(Config):
    """The settings of an evaluation. With no judge model named, the CPU judges read the answers."""

    max_samples: int | None = 500
    batch_size: Batch | None = None
    sample: bool = False
    use_4bit: bool = False
    device_map: str | dict[str, int] | None = "auto"
    max_answer_tokens: Positive | None = None
    pass_max_answer_tokens: bool = False
    model_path_or_repo_id: Name
    model_output_dir: Name | None = None
    lora_path_or_repo_id: Name | None = None
    model_token: str | None = Field(default=None, repr=False, exclude=True)
    judge_batch_size: Batch | None = None
    max_judge_tokens: Positive | None = None
    judge_path_or_repo_id: Name | None = None
    judge_token: str | None = Field(default=None, repr=False, exclude=True)
    sample_judge: bool | None = None
    use_4bit_judge: bool = False
    inference_engine: Engine | None = None
    model_engine: Engine = "transformers"
    judge_engine: Engine = "transformers"
    vllm_config: VllmConfig | None = None
    results_dir: Path
    enable_thinking: bool = False
    enable_thinking_arg_name: Name | None = None
    thinking_start_token: Name | None = None
    thinking_end_token: Name | None = None
    exclude_thinking_trace_for_judge: bool = False
    trust_remote_code: bool = False
    sampling_config: SamplingConfig = SamplingConfig()
    mlflow_config: MlflowConfig | None = None
    replace_existing_output: bool = False
    base_url: Name | None = Field(default=None, repr=False, exclude=True)
    judge_base_url: Name | None = Field(default=None, repr=False, exclude=True)

    @field_validator("model_output_dir")
    @classmethod
    def _stays_inside(cls, name: str | None) -> str | None:
        path = PureWindowsPath((name or "").strip())  # which knows both kinds of slash
        if path.anchor or ".." in path.parts:
            raise ValueError("it must be a relative name without '..'")
        return name and name.strip()


class PreprocessConfig(Config):
    max_length: int = 1024
    gt_max_length: int = 256
    preprocess_batch_size: int = 128


class DatasetConfig(Config):
    """One data set.

    `file_path` is on the hub, a file or a folder; `dataset_id` says which it is.
    """

    file_path: Name
    dataset_id: str = ""
    dataset_type: DatasetType
    preprocess_config: PreprocessConfig = PreprocessConfig()
    seed: int | None = 42

    @model_validator(mode="after")
    def _named(self) -> Self:
        if not self.dataset_id:
            self.dataset_id = self.file_path
        return self


def flag_of(field: str) -> str:
    return _FLAG_NAMES.get(field, f"--{field.replace('_', '-')}")
