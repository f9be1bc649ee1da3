"""The entry point for Python programs."""

from dataclasses import dataclass

from redhanded.compat.behavior_eval.config import DatasetConfig, EvaluationConfig
from redhanded.compat.behavior_eval.presets import dataset_of


@dataclass
class Evaluator:
    eval_config: EvaluationConfig
    dataset_config: DatasetConfig

    def evaluate(self) -> None:
        """Run the data set, or what it still lacks, and write its files.

        Wrong input raises `UsageError`, and a run that stops early `TargetError`.
        """
        from redhanded.compat.behavior_eval.evaluation import evaluate

        evaluate(self.eval_config, [self.dataset_config])


class EvaluateFactory:
    @staticmethod
    def create_evaluator(eval_config: EvaluationConfig, dataset_config: DatasetConfig) -> Evaluator:
        dataset_of(dataset_config.dataset_id)
        return Evaluator(eval_config, dataset_config)
