"""Logs a run to MLflow."""

import datetime
import math
import os
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from redhanded.analysis.summary import summarise
from redhanded.analysis.wording import command
from redhanded.api.config import StrPath
from redhanded.api.run import Run, folder_of
from redhanded.api.track_tracker import client_at, experiment_id, require
from redhanded.reports import formats
from redhanded.reports.exports import tracker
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


class _Record(NamedTuple):
    identity: str
    started: int  # milliseconds
    parameters: dict[str, str]
    tags: dict[str, str]
    figures: dict[str, float]
    suites: set[str]  # as they stand in the names of figures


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
    require()
    folder = folder_of(run_folder)
    experiment = experiment or os.environ.get("MLFLOW_EXPERIMENT_NAME") or EXPERIMENT
    step = f"The run is kept: {command('track', folder)} --uri URI"
    with TemporaryDirectory() as files:
        record = _prepared(folder, Path(files))
        with client_at(uri, step) as client:
            place = experiment_id(client, experiment)
            return _log(client, place, record, files, run_name, folder.resolve().name)


def _prepared(folder: Path, files: Path) -> _Record:
    with open_store(folder) as store:
        manifest, summary = store.manifest, summarise(store)
        for name, format in _ARTIFACTS.items():
            with formats.whole_file(files / name) as out:
                formats.write(store, format, out)
    return _Record(
        tracker.identity(manifest, folder.resolve().name),
        int(datetime.datetime.fromisoformat(manifest.started).timestamp() * 1000),
        tracker.parameters(manifest),
        tracker.tags(manifest, summary),
        tracker.figures(summary),
        {tracker.part(suite.name) for suite in summary.suites},
    )


def _log(
    client: Any, experiment: str, record: _Record, files: str, name: str | None, usual_name: str
) -> str:
    from mlflow.entities import Metric, Param, RunTag

    earlier = client.search_runs([experiment], f"tags.`{_IDENTITY}` = '{record.identity}'")
    if earlier:
        run = earlier[0]
        if name:
            client.update_run(run.info.run_id, name=name)
    else:
        marked = {_IDENTITY: record.identity}
        run = client.create_run(experiment, record.started, marked, name or usual_name)
    run_id, logged = str(run.info.run_id), run.data.metrics
    # MLflow cannot take a metric back, so one that has become null is overwritten with NaN.
    ours = (key for key in logged if "/" in key and key.split("/")[0] in record.suites)
    gone = {key: math.nan for key in ours if not math.isnan(logged[key])}
    now = int(time.time() * 1000)
    client.log_batch(
        run_id,
        [Metric(k, v, now, 0) for k, v in (gone | record.figures).items() if logged.get(k) != v],
        [Param(k, v) for k, v in record.parameters.items() if k not in run.data.params],
        [RunTag(f"redhanded.{k}", v) for k, v in record.tags.items()],
    )
    client.log_artifacts(run_id, files)
    client.set_terminated(run_id, "FINISHED" if record.tags["status"] == "complete" else "KILLED")
    return run_id
