"""Evaluates data sets: all are read and checked first, and then each gets a run of its own."""

from collections.abc import Sequence
from contextlib import suppress

from redhanded.api.interop.outputs import say
from redhanded.api.interop.runs import Scan, has_trials, scan_settings
from redhanded.api.mlflow_client import Login, require_mlflow
from redhanded.compat.behavior_eval import tracking
from redhanded.compat.behavior_eval.config import TERMS, DatasetConfig, EvaluationConfig
from redhanded.compat.behavior_eval.datasets import sample_of
from redhanded.compat.behavior_eval.presets import Family, dataset_of
from redhanded.compat.behavior_eval.results import Result, report
from redhanded.compat.behavior_eval.targets import Models, models_of
from redhanded.compat.behavior_eval.task import Task
from redhanded.compat.messages import reworded
from redhanded.core.errors import RedhandedError, TargetError, UsageError
from redhanded.core.settings import Settings


def evaluate(
    config: EvaluationConfig,
    datasets: Sequence[DatasetConfig],
    data_token: str | None = None,
    login: Login = (None, None),
) -> int:
    """Returns the exit code. `data_token` is for the hub, and `login` for MLflow."""
    try:
        models = models_of(config)
        if config.mlflow_config:
            require_mlflow()
        settings = scan_settings(models.settings)
        Scan(settings)  # a wrong name or option shows before anything is downloaded
        for note in models.notes:
            say(note)
        tasks = [_task(config, each, settings, data_token) for each in datasets]
        tasks = [task for task in tasks if task.may_write()]
        done = [_run(task, models) for task in tasks]
        if config.mlflow_config and tasks:
            metrics = {key: value for each in done for key, value in each.metrics.items()}
            print(f"MLflow run: {tracking.log(config, tasks[0].model, metrics, login)}")
        return max((each.code for each in done), default=0)
    except RedhandedError as error:
        error.args = (reworded(str(error), TERMS),)
        raise


def _task(
    config: EvaluationConfig, dataset: DatasetConfig, settings: Settings, token: str | None
) -> Task:
    if changed := dataset.preprocess_config.changed():
        say(f"Warning: {changed[0]} cannot apply: rows are sent whole, and never cut.")
    default_cap = 256 if dataset_of(dataset.dataset_id).family is Family.REFUSAL else 128
    cap = config.max_answer_tokens or default_cap
    limit = max(config.max_samples or 0, 0) or None
    preface = f"Keep your reply within {cap} tokens.\n\n" if config.pass_max_answer_tokens else ""
    sample = sample_of(dataset, limit, preface, token)
    changes = {
        "suites": (sample.suite.name,),
        "data": {sample.suite.name: str(sample.path)} if sample.path else {},
        "limit": limit,
        "max_tokens": cap,
        "sample_seed": dataset.seed or 0,
    }
    return Task(config, sample, settings.model_copy(update=changes))


def _run(task: Task, models: Models) -> Result:
    slug = task.sample.dataset.slug
    say(f"Evaluating {slug} with {task.settings.target}")
    try:
        scan = Scan(task.settings, models.credentials)
        scan.complete(task.sample.suite, task.run, models.judge_sampling, models.judge_last)
    except (RedhandedError, KeyboardInterrupt):
        with suppress(UsageError):
            if has_trials(task.run):
                report(task)
            else:
                task.clear_unused()
        raise
    if (result := report(task)).stop_reason:
        raise TargetError(
            f"{slug} is not finished, so it has no figures yet. {result.stop_reason} "
            "The same command goes on from the saved answers."
        )
    return result
