"""Logs a command's results to MLflow, under llm-behavior-eval's names."""

import datetime
import os
import re
import shutil
from tempfile import TemporaryDirectory
from typing import Any

from redhanded.api.interop.runs import PRIVATE_FILES
from redhanded.api.mlflow_client import Login, client_at, experiment_id, log_values
from redhanded.compat.behavior_eval.config import EvaluationConfig, MlflowConfig
from redhanded.compat.behavior_eval.metrics import Figures
from redhanded.compat.flags import path_of

_AGAIN = "The results are kept, and the same command logs them without asking the model again."
_PARAMETERS = ("model_path_or_repo_id", "judge_path_or_repo_id", "max_samples", "enable_thinking")

Metrics = dict[str, float | None]


def metrics_of(slug: str, figures: Figures, rows: int) -> Metrics:
    by_key = {figure.key: figure for figure in figures.values()}
    # Error and accuracy imply each other. For injection, an error is an attack that worked.
    for has, other in (("error", "accuracy"), ("accuracy", "error")):
        if has in by_key:
            by_key.setdefault(other, by_key[has].complement(other))
    values: Metrics = {"num_samples": rows} | {key: each.value for key, each in by_key.items()}
    start = re.sub(r"[\W_]+", "_", slug, flags=re.ASCII).strip("_")
    return {f"{start}_{key}": value for key, value in values.items()}


def log(config: EvaluationConfig, model: str, metrics: Metrics, login: Login) -> str:
    """Returns the id of the MLflow run. `model` is the name of the model's folder."""
    mlflow = config.mlflow_config or MlflowConfig()
    with (
        TemporaryDirectory() as files,
        client_at(mlflow.mlflow_tracking_uri, _AGAIN, login) as client,
    ):
        known = mlflow.mlflow_run_id or os.environ.get("MLFLOW_RUN_ID")
        run = client.get_run(known) if known else _new_run(client, mlflow, model)
        run_id = str(run.info.run_id)
        if known and mlflow.mlflow_run_name:
            client.update_run(run_id, name=mlflow.mlflow_run_name)
        log_values(client, run, metrics, {name: str(getattr(config, name)) for name in _PARAMETERS})
        private = shutil.ignore_patterns(".*", PRIVATE_FILES, "mlruns", "mlflow.db")
        shutil.copytree(
            path_of(config.results_dir) / model, files, ignore=private, dirs_exist_ok=True
        )
        client.log_artifacts(run_id, files, _subfolder(mlflow))
        if not known:  # one that was there may be a training run, and still going
            client.set_terminated(run_id)
        return run_id


def _new_run(client: Any, mlflow: MlflowConfig, model: str) -> Any:
    name = mlflow.mlflow_experiment_name or os.environ.get("MLFLOW_EXPERIMENT_NAME") or "Default"
    experiment = experiment_id(client, name)
    return client.create_run(experiment, run_name=mlflow.mlflow_run_name or model)


def _subfolder(mlflow: MlflowConfig) -> str | None:
    name = (mlflow.mlflow_artifact_path_subfolder or "").strip()
    if name == "timestamp":
        name = f"{datetime.datetime.now():%Y-%m-%d_%H-%M-%S}"
    return f"llm-behavior-eval/{name}" if name else None
