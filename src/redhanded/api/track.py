"""Logs a run to MLflow."""

import datetime
import os
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from redhanded.analysis.summary import summarise
from redhanded.analysis.wording import command
from redhanded.api.config import StrPath
from redhanded.api.mlflow_client import client_at, experiment_id, log_values, require_mlflow
from redhanded.api.run import Run, folder_of
from redhanded.core.manifest import Manifest
from redhanded.reports import formats
from redhanded.reports.exports import tracker
from redhanded.reports.files import atomic_file
from redhanded.store.store import open_store

EXPERIMENT = "redhanded"

# Written afresh and masked. Nothing is copied from the run's folder, whose run.db holds secrets.
_ARTIFACTS = {
    "summary.json": "json",
    "report.html": "html",
    "trials.jsonl": "jsonl",
    "baseline.json": "baseline",
}
_IDENTITY = "redhanded.run"


def track(
    run_folder: Run | StrPath,
    uri: str | None = None,
    experiment: str | None = None,
    run_name: str | None = None,
) -> str:
    """Log a run's parameters, metrics and reports, and return the id of its MLflow run.

    `uri` and `experiment` default to MLflow's own variables, then to sqlite:///mlflow.db and
    "redhanded". A run that is in the experiment already is brought up to date.
    """
    require_mlflow()
    folder = folder_of(run_folder)
    experiment = experiment or os.environ.get("MLFLOW_EXPERIMENT_NAME") or EXPERIMENT
    step = f"The run is kept: {command('track', folder)} --uri URI"
    with TemporaryDirectory() as files:
        with open_store(folder) as store:
            manifest, summary = store.manifest, summarise(store)
            for name, format in _ARTIFACTS.items():
                with atomic_file(Path(files, name)) as out:
                    formats.write(store, format, out)
        with client_at(uri, step) as client:
            run = _run_of(client, experiment, manifest, folder.resolve().name, run_name)
            suites = tuple(f"{tracker.part(suite.name)}/" for suite in summary.suites)
            earlier = dict.fromkeys(key for key in run.data.metrics if key.startswith(suites))
            figures = {**earlier, **tracker.figures(summary)}
            log_values(client, run, figures, tracker.parameters(manifest))
            run_id = str(run.info.run_id)
            for name, value in tracker.tags(manifest, summary).items():
                client.set_tag(run_id, f"redhanded.{name}", value)
            client.log_artifacts(run_id, files)
            client.set_terminated(run_id, "FINISHED" if summary.status == "complete" else "KILLED")
            return run_id


def _run_of(client: Any, experiment: str, manifest: Manifest, folder: str, name: str | None) -> Any:
    """The MLflow run to which this run was logged before, or else a new one."""
    place, identity = experiment_id(client, experiment), tracker.identity(manifest, folder)
    if earlier := client.search_runs([place], f"tags.`{_IDENTITY}` = '{identity}'"):
        if name:
            client.update_run(earlier[0].info.run_id, name=name)
        return earlier[0]
    started = int(datetime.datetime.fromisoformat(manifest.started).timestamp() * 1000)
    return client.create_run(place, started, {_IDENTITY: identity}, name or folder)
