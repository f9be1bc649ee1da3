"""A client for MLflow: quiet, with no telemetry, and with errors that hold no credential."""

import logging
import math
import os
import re
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import quote

from redhanded.core.errors import UsageError, missing_extra
from redhanded.core.formatting import excerpt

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


def log_values(
    client: Any, run: Any, metrics: Mapping[str, float | None], parameters: Mapping[str, str]
) -> None:
    """Log what is new. MLflow cannot take a metric back, so one that has become None gets NaN."""
    from mlflow.entities import Metric, Param

    logged, now = run.data.metrics, int(time.time() * 1000)
    before = {key: value for key, value in logged.items() if not math.isnan(value)}
    changed = {key: value for key, value in metrics.items() if value != before.get(key)}
    client.log_batch(
        run.info.run_id,
        [Metric(k, math.nan if v is None else float(v), now, 0) for k, v in changed.items()],
        [Param(k, v) for k, v in parameters.items() if k not in run.data.params],
    )
