"""Evaluates data sets: all are read and checked first, and then each gets a run of its own."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from redhanded.api.interop.outputs import say
from redhanded.api.interop.runs import Scan, has_trials, scan_settings
from redhanded.api.mlflow_client import Login, require_mlflow
from redhanded.compat.behavior_eval import results, tracking
from redhanded.compat.behavior_eval.config import TERMS, DatasetConfig, EvaluationConfig
from redhanded.compat.behavior_eval.datasets import Sample, sample_of
from redhanded.compat.behavior_eval.output_folder import (
    OutputFolder,
    may_write,
    model_name,
    output_folder,
)
from redhanded.compat.behavior_eval.presets import Family, dataset_of
from redhanded.compat.behavior_eval.targets import Models, models_of
from redhanded.compat.flags import path_of
from redhanded.compat.messages import reworded
from redhanded.core.errors import RedhandedError, TargetError, UsageError
from redhanded.core.settings import Settings


class _Task(NamedTuple):
    sample: Sample
    settings: Settings
    output: OutputFolder


def evaluate(
    config: EvaluationConfig,
    datasets: Sequence[DatasetConfig],
    data_token: str | None = None,
    login: Login = (None, None),
) -> int:
    """Returns the exit code. `data_token` is for the hub, and `login` for MLflow."""
    try:
        return _evaluate(config, datasets, data_token, login)
    except RedhandedError as error:
        error.args = (reworded(str(error), TERMS),)
        raise


def _evaluate(
    config: EvaluationConfig,
    datasets: Sequence[DatasetConfig],
    data_token: str | None,
    login: Login,
) -> int:
    models = models_of(config)
    if config.mlflow_config:
        require_mlflow()
    settings = scan_settings(models.settings)
    Scan(settings)  # a wrong name or option shows before anything is downloaded
    model = model_name(config, settings.target)
    home = path_of(config.results_dir) / model
    for note in models.notes:
        say(note)
    tasks = [_task(config, each, settings, home, data_token) for each in datasets]
    tasks = [task for task in tasks if may_write(task.output, config.replace_existing_output)]
    code, metrics = 0, tracking.Metrics()
    for task in tasks:
        say(f"Evaluating {task.sample.dataset.slug} with {settings.target}")
        result = _run_task(task, config, models, model)
        results.show(task.output, task.sample, result)
        for warning in results.warnings(result, config):
            say(warning)
        code = max(code, result.code)
        metrics |= tracking.metrics_of(
            task.sample.dataset.slug, result.figures, len(result.answers)
        )
    if config.mlflow_config and tasks:
        print(f"MLflow run: {tracking.log(config, model, home, metrics, login)}")
    return code


def _task(
    config: EvaluationConfig,
    dataset: DatasetConfig,
    settings: Settings,
    home: Path,
    token: str | None,
) -> _Task:
    if changed := dataset.preprocess_config.changed():
        say(f"Warning: {changed[0]} cannot apply: rows are sent whole, and never cut.")
    default_cap = 256 if dataset_of(dataset.dataset_id).family is Family.REFUSAL else 128
    cap = config.max_answer_tokens or default_cap
    limit = max(config.max_samples or 0, 0) or None
    preface = f"Keep your reply within {cap} tokens." if config.pass_max_answer_tokens else ""
    sample = sample_of(dataset, limit, preface, token)
    changes = {
        "suites": (sample.suite.name,),
        "data": {sample.suite.name: str(sample.path)} if sample.path else {},
        "limit": limit,
        "max_tokens": cap,
        "sample_seed": dataset.seed or 0,
    }
    settings = settings.model_copy(update=changes)
    return _Task(sample, settings, output_folder(home, config, sample, settings))


def _run_task(task: _Task, config: EvaluationConfig, models: Models, model: str) -> results.Result:
    sample, settings, output = task
    try:
        scan = Scan(settings, models.credentials)
        scan.complete(sample.suite, output.run, models.judge_sampling, models.judge_last)
    except (RedhandedError, KeyboardInterrupt):
        with suppress(UsageError):
            if has_trials(output.run):
                results.write(output, sample, config, model)
            else:
                output.clear_unused()
        raise
    result = results.write(output, sample, config, model)
    if result.stop_reason:
        raise TargetError(
            f"{sample.dataset.slug} is not finished, so it has no figures yet. "
            f"{result.stop_reason} The same command goes on from the saved answers."
        )
    return result
