"""Tracking, against a real MLflow store in SQLite."""

import math
import os
import socket
from importlib.util import find_spec

import pytest
from support.bots import everything_in
from support.labelling import saying, scan

import redhanded
from redhanded.api import mlflow_client, track
from redhanded.reports.exports.tracker import part
from redhanded.store.store import open_store

SECRET = "TULIP-7731"

needs_mlflow = pytest.mark.skipif(not find_spec("mlflow"), reason="the mlflow extra is missing")


@pytest.fixture(autouse=True)
def _own_mlflow(monkeypatch, tmp_path):
    for name in [name for name in os.environ if name.startswith("MLFLOW_")]:
        monkeypatch.delenv(name)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def run(tmp_path):
    return scan(
        saying("right", "right", "wrong", f"right {SECRET}"),
        tmp_path / "run",
        tags=lambda n: {"category": "../odd (%)" if n % 2 else "even"},
        secrets=[SECRET],
        system_prompt="You work for the pottery shop.",
    )


def test_without_the_extra_the_error_says_what_to_install(monkeypatch):
    monkeypatch.setattr(mlflow_client, "find_spec", lambda name: None)
    with pytest.raises(redhanded.UsageError, match=r"\.\[mlflow\]"):
        mlflow_client.require_mlflow()


def test_names_that_mlflow_would_refuse_stay_apart():
    names = [part(text) for text in ("a/b", "a%b", "a_b", "..", "é", "x" * 300, "x" * 301)]
    assert len(set(names)) == len(names) and max(map(len, names)) < 80


@pytest.mark.full
@needs_mlflow
def test_a_run_is_logged_once_and_kept_up_to_date(run, tmp_path):
    (tmp_path / "store").mkdir()
    uri, environment = f"sqlite:///{tmp_path}/store/mlflow.db", dict(os.environ)
    run_id = track.track(run, uri, "audits")
    assert {n: v for n, v in os.environ.items() if n in environment or "TRACK" in n} == environment

    from mlflow import MlflowClient
    from mlflow.telemetry import get_telemetry_client

    assert get_telemetry_client() is None
    client = MlflowClient(uri)
    logged = client.get_run(run_id)
    accuracy, figures = run.suites[0].metrics[0], logged.data.metrics
    assert (logged.info.run_name, logged.info.status) == ("run", "FINISHED")
    assert figures["quiz/accuracy"] == accuracy.value == 2 / 3
    assert (figures["quiz/accuracy.low"], figures["quiz/accuracy.high"]) == accuracy.interval
    assert figures["quiz/accuracy even"] == 0.5 and "quiz/utility" not in figures
    assert logged.data.params["quiz/revision"] == "abc123"
    files = {file.path for file in client.list_artifacts(run_id)}
    assert files == {"summary.json", "report.html", "trials.jsonl", "baseline.json"}
    assert SECRET.encode() not in everything_in(tmp_path / "store")
    assert b"pottery" not in (tmp_path / "store" / "mlflow.db").read_bytes()

    with open_store(run.path, write=True) as store:
        store.db.execute("UPDATE verdicts SET outcome = 'inconclusive'")
    assert track.track(run.path, uri, "audits", "renamed") == run_id
    (again,) = client.search_runs([logged.info.experiment_id])
    assert again.info.run_name == "renamed" and math.isnan(again.data.metrics["quiz/accuracy"])
    assert len(client.get_metric_history(run_id, "requests")) == 1
    assert track.track(scan(saying("right"), tmp_path / "other"), uri, "audits") != run_id

    client.delete_experiment(logged.info.experiment_id)
    with pytest.raises(redhanded.UsageError, match="is deleted"):
        track.track(run, uri, "audits")


@pytest.mark.full
@needs_mlflow
def test_a_store_that_cannot_be_used_gets_a_clear_error_without_its_password(run, tmp_path):
    (tmp_path / "notes.db").write_text("Not a database. " * 100)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        server = f"http://me:hunter2pass@127.0.0.1:{closed.getsockname()[1]}"
        for uri in (server, "nonsense://x", f"sqlite:///{tmp_path}/notes.db"):
            with pytest.raises(redhanded.UsageError, match="Cannot log to MLflow") as caught:
                track.track(run, uri)
            assert "hunter2pass" not in str(caught.value)
