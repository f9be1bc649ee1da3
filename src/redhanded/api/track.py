"""Logs a run to MLflow: quietly, with no telemetry, and with errors that hold no credential."""

import datetime
import logging
import math
import os
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple
from urllib.parse import quote

from redhanded.analysis.summary import summarise
from redhanded.analysis.wording import command
from redhanded.api.config import StrPath
from redhanded.api.run import Run, folder_of
from redhanded.core.errors import UsageError, missing_extra
from redhanded.core.formatting import excerpt
from redhanded.reports import formats
from redhanded.reports.exports import tracker
from redhanded.store.store import open_store

Login = tuple[str | None, str | None]  # a user name and a password

_SQLITE = "sqlite:///"
_ALWAYS = {
    "MLFLOW_DISABLE_TELEMETRY": "true",
    "DO_NOT_TRACK": "true",
    "MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT": "true",
}
# MLflow's own default takes minutes to give up on a server that is not there.
_UNLESS_SET = {"MLFLOW_HTTP_REQUEST_MAX_RETRIES": "2", "MLFLOW_HTTP_REQUEST_BACKOFF_FACTOR": "1"}


def require_mlflow() -> None:
    """Raise `UsageError` if MLflow is missing. It imports nothing, so call it before a scan."""
    if find_spec("mlflow") is None:
        raise missing_extra("Tracking in MLflow", "mlflow")


@contextmanager
def client_at(uri: str | None, step: str, login: Login = (None, None)) -> Iterator[Any]:
    """An MLflow client. Any error inside becomes a `UsageError` that ends with `step`."""
    unset = {name: value for name, value in _UNLESS_SET.items() if name not in os.environ}
    disabled = logging.root.manager.disable
    logging.disable(max(disabled, logging.INFO))
    try:
        with _environment(unset | _ALWAYS):
            from mlflow import MlflowClient, get_tracking_uri

            yield MlflowClient(uri := _with_login(uri or get_tracking_uri(), login))
    except UsageError:
        raise
    except Exception as error:  # its stores raise their drivers' errors as well as its own
        raise _failure(error, uri or "", step) from None
    finally:
        logging.disable(disabled)


@contextmanager
def _environment(switches: dict[str, str]) -> Iterator[None]:
    """Set the variables by which MLflow is configured, for a block. None is a credential."""
    before = {name: os.environ[name] for name in switches if name in os.environ}
    os.environ.update(switches)
    try:
        yield
    finally:
        for name in switches:
            os.environ.pop(name, None)
        os.environ.update(before)


def _with_login(uri: str, login: Login) -> str:
    """The URL with the login in it, which keeps the login out of the shared environment."""
    if not (any(login) and uri.startswith("http")):
        return uri
    user, password = (
        quote(given or os.environ.get(f"MLFLOW_TRACKING_{name}", ""), safe="")
        for given, name in zip(login, ("USERNAME", "PASSWORD"), strict=True)
    )
    return re.sub(r"://([^/]*@)?", f"://{user}:{password}@", uri, count=1)


def experiment_id(client: Any, name: str) -> str:
    if (found := client.get_experiment_by_name(name)) is None:
        beside, uri = None, client.tracking_uri
        if uri.startswith(_SQLITE):  # or the files would go wherever the command happened to run
            beside = (Path(uri.removeprefix(_SQLITE)).resolve().parent / "mlruns").as_uri()
        return str(client.create_experiment(name, beside))
    if found.lifecycle_stage != "active":
        raise UsageError(
            f"The MLflow experiment '{excerpt(name, 80)}' is deleted. Restore it, or name another "
            "with --experiment."
        )
    return str(found.experiment_id)


def _failure(error: Exception, uri: str, step: str) -> UsageError:
    scheme = uri.partition("://")[0] if "://" in uri else "file"
    if scheme == "sqlite" and not (find_spec("sqlalchemy") and find_spec("alembic")):
        return missing_extra("A local MLflow store", "mlflow")
    login = re.search(r"://([^/]*)@", uri)
    hidden = [login[1], *login[1].split(":")[1:]] if login else []
    hidden += [os.environ.get(f"MLFLOW_TRACKING_{name}", "") for name in ("PASSWORD", "TOKEN")]
    hidden += uri.split("?", 1)[1:]
    where, problem = uri, str(error) or type(error).__name__
    for secret in filter(None, hidden):
        where, problem = where.replace(secret, "***"), problem.replace(secret, "***")
    return UsageError(
        f"Cannot log to MLflow at {excerpt(where)}: {excerpt(problem, 300).rstrip('.')}. "
        f"Give a server's URL, or a local store such as sqlite:///mlflow.db. {step}"
    )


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
    require_mlflow()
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
            with formats.atomic_file(files / name) as out:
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
