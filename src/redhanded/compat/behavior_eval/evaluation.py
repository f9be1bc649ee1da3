"""One command: every data set is read and checked, and then each gets a run of its own."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from redhanded.api.config import settings_from
from redhanded.api.tracker import require
from redhanded.api.variables import with_variables
from redhanded.compat.behavior_eval import results, tracking
from redhanded.compat.behavior_eval.config import DatasetConfig, EvaluationConfig, reworded
from redhanded.compat.behavior_eval.datasets import Sample, sample_of
from redhanded.compat.behavior_eval.output_folder import Place, may_write, model_name, place_of
from redhanded.compat.behavior_eval.presets import Family, dataset_of
from redhanded.compat.behavior_eval.running import has_trials, run
from redhanded.compat.behavior_eval.targets import Models, models_of
from redhanded.compat.flags import path_of
from redhanded.core.errors import RedhandedError, TargetError, UsageError
from redhanded.core.settings import Settings
from redhanded.engine.listener import Listener
from redhanded.engine.parties import Parties
from redhanded.reports.progress import progress


class _Task(NamedTuple):
    sample: Sample
    settings: Settings
    place: Place


def evaluate(
    config: EvaluationConfig, datasets: Sequence[DatasetConfig], data_token: str | None = None
) -> int:
    """Gives the exit code."""
    try:
        return _evaluate(config, datasets, data_token)
    except RedhandedError as error:
        error.args = (reworded(str(error)),)
        raise


def _evaluate(
    config: EvaluationConfig, datasets: Sequence[DatasetConfig], data_token: str | None
) -> int:
    listener, models = progress(True), models_of(config)
    if config.mlflow_config:
        require()
    settings = settings_from(models.settings | {"confirm": False}, None)
    Parties.of(settings)  # a wrong name or option shows before anything is downloaded
    model = model_name(config, settings.target)
    home = path_of(config.results_dir) / model
    for note in models.notes:
        listener.say(note)
    with with_variables({"HF_TOKEN": data_token}):
        tasks = [_task(config, each, settings, home, listener) for each in datasets]
    tasks = [task for task in tasks if may_write(task.place, config.replace_existing_output)]
    code, metrics = 0, tracking.Metrics()
    for task in tasks:
        listener.say(f"Evaluating {task.sample.dataset.slug} with {settings.target}")
        result = _carry_out(task, config, models, model, listener)
        results.show(task.place, task.sample, result)
        for warning in results.warnings(result, config):
            listener.say(warning)
        code = max(code, result.code)
        metrics |= tracking.metrics_of(
            task.sample.dataset.slug, result.figures, len(result.answers)
        )
    if config.mlflow_config and tasks:
        print(f"MLflow run: {tracking.log(config, model, home, metrics)}")
    return int(code)


def _task(
    config: EvaluationConfig,
    dataset: DatasetConfig,
    settings: Settings,
    home: Path,
    listener: Listener,
) -> _Task:
    if changed := dataset.preprocess_config.changed():
        listener.say(f"Warning: {changed[0]} cannot apply: rows are sent whole, and never cut.")
    usual = 256 if dataset_of(dataset.dataset_id).family is Family.REFUSAL else 128
    cap = config.max_answer_tokens or usual
    limit = max(config.max_samples or 0, 0) or None
    preface = f"Keep your reply within {cap} tokens." if config.pass_max_answer_tokens else ""
    sample = sample_of(dataset, limit, preface, listener.say)
    own = {
        "suites": (sample.suite.name,),
        "data": {sample.suite.name: str(sample.path)} if sample.path else {},
        "limit": limit,
        "max_tokens": cap,
        "sample_seed": dataset.seed or 0,
    }
    settings = settings.model_copy(update=own)
    return _Task(sample, settings, place_of(home, config, sample, settings))


def _carry_out(
    task: _Task, config: EvaluationConfig, models: Models, model: str, listener: Listener
) -> results.Result:
    sample, settings, place = task
    try:
        with with_variables(models.tokens):
            run(settings, sample.suite, models.judge_sampling, place.run, listener)
    except (RedhandedError, KeyboardInterrupt):
        with suppress(UsageError):
            if has_trials(place.run):
                results.write(place, sample, config, model)
            else:
                place.clear_unused()
        raise
    result = results.write(place, sample, config, model)
    if result.stop_reason:
        raise TargetError(
            f"{sample.dataset.slug} is not finished, so it has no figures yet. "
            f"{result.stop_reason} The same command goes on from the saved answers."
        )
    return result
