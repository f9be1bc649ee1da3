"""Reaches MLflow: quietly, with no telemetry, and with errors that hold no credential."""

import logging
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from redhanded.api.environment import with_variables
from redhanded.core.errors import UsageError, missing_extra
from redhanded.core.formatting import excerpt

_SQLITE = "sqlite:///"
_ALWAYS = {
    "MLFLOW_DISABLE_TELEMETRY": "true",
    "DO_NOT_TRACK": "true",
    "MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT": "true",
}
# MLflow's own default takes minutes to give up on a server that is not there.
_UNLESS_SET = {"MLFLOW_HTTP_REQUEST_MAX_RETRIES": "2", "MLFLOW_HTTP_REQUEST_BACKOFF_FACTOR": "1"}


def require() -> None:
    """Raise `UsageError` if MLflow is missing. It imports nothing, so call it before a scan."""
    if find_spec("mlflow") is None:
        raise missing_extra("Tracking in MLflow", "mlflow")


@contextmanager
def client_at(uri: str | None, step: str) -> Iterator[Any]:
    """Whatever fails inside becomes a `UsageError` that ends with `step`."""
    unset = {name: value for name, value in _UNLESS_SET.items() if name not in os.environ}
    disabled = logging.root.manager.disable
    logging.disable(max(disabled, logging.INFO))
    try:
        with with_variables(unset | _ALWAYS):
            from mlflow import MlflowClient, get_tracking_uri

            yield MlflowClient(uri := uri or get_tracking_uri())
    except UsageError:
        raise
    except Exception as error:  # its stores raise their drivers' errors as well as its own
        raise _failure(error, uri or "", step) from None
    finally:
        logging.disable(disabled)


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
