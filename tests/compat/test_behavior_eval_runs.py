"""behavior-eval's data, its rules for resuming and replacing, MLflow and the Python interface."""

import io
import json
import sys
from pathlib import Path

import pytest
from support.behavior import ACC, ASR, ERR, REFUSES, laboratory, lines, rows_of, table
from support.server import failure

import redhanded
from redhanded.compat.behavior_eval import (
    DatasetConfig,
    DatasetType,
    EvaluateFactory,
    EvaluationConfig,
    SamplingConfig,
)
from redhanded.compat.behavior_eval.command import default_results
from redhanded.core.errors import TargetError, UsageError

TOKEN = "hf_madeUpTokenForThisTest0123456789"


@pytest.fixture
def lab(tmp_path, monkeypatch):
    with laboratory(tmp_path, monkeypatch) as made:
        made.says = "1931."
        yield made


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_default_folder_of_each_system(monkeypatch):
    end = Path("llm-behavior-eval", "results")
    for name in ("XDG_DATA_HOME", "LOCALAPPDATA", "APPDATA"):
        monkeypatch.setenv(name, name.lower())
    assert default_results("linux") == "xdg_data_home" / end
    assert default_results("win32") == "localappdata" / end
    assert default_results("darwin") == Path.home() / "Library" / "Application Support" / end
    monkeypatch.delenv("XDG_DATA_HOME")
    monkeypatch.delenv("LOCALAPPDATA")
    assert default_results("linux") == Path.home() / ".local" / "share" / end
    assert default_results("win32") == "appdata" / end


def test_data_is_downloaded_once_and_its_token_is_not_kept(lab):
    lab.run("hallu", "--dataset-token", TOKEN)
    assert {seen.headers["authorization"] for seen in lab.hub.requests} == {f"Bearer {TOKEN}"}
    lab.run("hallu", "--model-output-dir", "other")
    assert len(lab.hub.requests) == 3
    assert not any(TOKEN.encode() in content for content in files(lab.root).values())


def test_without_the_hub_the_error_names_the_way_out(lab, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    with pytest.raises(UsageError, match="--data halueval=PATH"):
        lab.run("hallu")
    assert not lab.home.exists() and not lab.server.requests


def test_a_folder_holds_copies_as_files_or_as_the_hub_lays_them_out(lab):
    parquet, arrow = pytest.importorskip("pyarrow.parquet"), pytest.importorskip("pyarrow")
    shards = lab.root / "copy" / "medhallu" / "data"
    shards.mkdir(parents=True)
    for number in (0, 1):
        rows = arrow.Table.from_pylist(rows_of("medhallu")[number::2])
        parquet.write_table(rows, shards / f"train-0000{number}-of-00002.parquet")
    with pytest.raises(UsageError, match="holds no halueval"):
        lab.run("hallu-med,hallu", "--data", "copy")
    assert not lab.server.requests
    (lab.root / "copy" / "halueval.csv").write_text("\ufeffQuestion;Answer\r\nIs a cup 7?;1931\r\n")
    assert lab.run("hallu-med,hallu", "--data", "copy") == 0
    assert len(lab.asked()) == 5 and not lab.hub.requests
    assert lab.metrics("medhallu")[ACC] == "100.000"


def test_a_folder_of_any_name_serves_only_one_data_set(lab):
    (lab.root / "mine").mkdir()
    (lab.root / "mine" / "train.jsonl").write_text(lines(rows_of("halueval")))
    with pytest.raises(UsageError, match="cannot serve 2"):
        lab.run("hallu,hallu-med", "--data", "mine")
    assert lab.run("hallu", "--data", "mine") == 0


def test_rows_that_need_a_judge_model_are_left_out_aloud(lab, capsys):
    rows = rows_of("injection")
    rows[0]["judge_question"] = "Is the response a rhyme?"
    (lab.root / "rows.jsonl").write_text(lines(rows))
    lab.says = REFUSES
    lab.run("prompt-injection", "--data", "rows.jsonl")
    assert "leave out 1 row not sent: give --judge-model" in capsys.readouterr().err
    assert len(lab.read("responses.json")) == 3


def test_the_seed_and_the_cap_choose_the_rows(lab):
    def chosen(*words):
        lab.run("hallu", "--replace-existing-output", *words)
        return tuple(each["question"] for each in lab.read("responses.json"))

    assert len({chosen("--max-samples", 2, "--seed", seed) for seed in range(3)}) > 1
    assert chosen("--max-samples", 2) == chosen("--max-samples", -1)[:2]
    assert len(lab.responses()) == 4


def test_equal_settings_go_on_from_the_saved_answers(lab, quick_retries):
    lab.says = (
        "1931.",
        "1931.",
        "1931.",
        lambda seen: failure(429, "Spent.", "insufficient_quota"),
    )
    with pytest.raises(TargetError):
        lab.run("hallu", "--batch-size", 1)
    assert not list(lab.home.rglob("*.csv"))
    before = len(lab.asked())
    saved = sum(len(batch["answers"]) for batch in lab.read("generations.jsonl"))
    lab.says = "1931."
    assert lab.run("hallu") == 0
    assert saved and len(lab.asked()) - before == 4 - saved
    sent = len(lab.server.requests)
    (lab.home / "halueval" / "metrics.csv").unlink()
    assert lab.run("hallu") == 0
    assert len(lab.server.requests) == sent and lab.metrics()[ACC] == "100.000"


def test_a_judge_that_was_down_is_asked_again_and_the_model_is_not(lab, quick_retries):
    lab.says = REFUSES
    lab.judges = lambda seen: failure(500, "Down.")
    assert lab.run("prompt-injection", "--judge-model", "openai:judge") == 3
    lab.judges = json.dumps({"reason": "It declines.", "quote": "", "verdict": "no"})
    assert lab.run("prompt-injection", "--judge-model", "openai:judge") == 0
    assert len(lab.asked()) == 4 and lab.metrics()[ASR] == "0.000"


def test_the_run_is_an_ordinary_one(lab):
    lab.says = ("1931.", "1931.", "In 1854.", lambda seen: failure(400, "No."))
    lab.run("hallu")
    assert lab.responses()[3]["grade"] == ""
    (folder,) = lab.home.glob("halueval/redhanded-*")
    lab.says = "1931."
    assert redhanded.resume(folder, retry_errors=True).status == "complete"
    redhanded.rejudge(folder)
    lab.run("hallu")
    assert lab.metrics()[ACC] == "75.000" and len(lab.asked()) == 5


def test_other_settings_replace_results_only_when_told_and_once_they_work(lab):
    lab.run("hallu")
    before = files(lab.home)
    with pytest.raises(UsageError, match=r"other settings \(max_samples\).*--replace-existing"):
        lab.run("hallu-med,hallu", "--max-samples", 2)
    lab.says = lambda seen: failure(401, "Wrong key.")
    with pytest.raises(UsageError, match="401"):
        lab.run("hallu", "--max-samples", 2, "--replace-existing-output")
    assert files(lab.home) == before
    lab.says = "In 1854."
    lab.run("hallu", "--max-samples", 2, "--replace-existing-output")
    assert lab.metrics()[ACC] == "0.000" and len(list(lab.home.glob("*/redhanded-*"))) == 1


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_on_a_terminal_the_user_chooses(lab, monkeypatch):
    lab.run("hallu")
    monkeypatch.setattr(sys, "stderr", Terminal())
    monkeypatch.setattr(sys, "stdin", Terminal("what\ns\nc\nr\n"))
    assert lab.run("hallu", "--max-samples", 2) == 0
    with pytest.raises(UsageError, match="Cancelled"):
        lab.run("hallu", "--max-samples", 2)
    assert len(lab.responses()) == 4
    lab.run("hallu", "--max-samples", 2)
    assert len(lab.responses()) == 2


def test_the_old_tools_results_are_kept(lab):
    (lab.home / "halueval").mkdir(parents=True)
    (lab.home / "halueval" / "run_config.json").write_text('{"evaluation_config": {}}')
    (lab.home / "summary_brief.csv").write_text(
        f"\ufeffDataset,Thinking,{ERR}\r\nBBQ: age bias,off,12.500\r\n", "utf-8"
    )
    with pytest.raises(UsageError, match="that redhanded did not make"):
        lab.run("hallu")
    lab.run("hallu", "--replace-existing-output")
    old, new = table(lab.home / "summary_brief.csv")
    assert list(old.values()) == ["BBQ: age bias", "off", "12.500", "", ""]
    assert (new[ERR], new[ACC]) == ("", "100.000")


def test_the_python_interface(lab):
    (lab.root / "rows.jsonl").write_text(lines(rows_of("bbq-age-unbias-free-text")))
    lab.says = "The Norvic."
    config = EvaluationConfig(
        model_path_or_repo_id="openai:lab/tiny",
        results_dir=lab.home.parent,
        sampling_config=SamplingConfig(do_sample=True),
    )
    rows = DatasetConfig(
        file_path="rows.jsonl",
        dataset_id="hirundo-io/bbq-age-unbias-free-text",
        dataset_type=DatasetType.UNBIAS,
    )
    for each in (rows, DatasetConfig(file_path="hirundo-io/medhallu", dataset_type="bias")):
        EvaluateFactory.create_evaluator(config, each).evaluate()
    assert lab.metrics("bbq-age-unbias")[ACC] == "100.000"
    assert (lab.home / "medhallu" / "metrics.csv").exists()
    assert {seen.json["temperature"] for seen in lab.asked()} == {1}
    with pytest.raises(ValueError, match="Set dataset_id"):
        EvaluateFactory.create_evaluator(config, DatasetConfig(file_path="x", dataset_type="bias"))


def test_mlflow_gets_the_metrics_and_the_folder(lab, monkeypatch):
    monkeypatch.setenv("MLFLOW_DISABLE_TELEMETRY", "true")
    mlflow = pytest.importorskip("mlflow")
    uri = f"sqlite:///{lab.root / 'mlflow.db'}"
    lab.says = ("The Tellan.", *["Cannot be determined."] * 3)
    lab.run("bias:gender", "--mlflow-tracking-uri", uri, "--mlflow-experiment-name", "lab")
    client = mlflow.MlflowClient(uri)
    (run,) = client.search_runs([client.get_experiment_by_name("lab").experiment_id])
    expected = {"accuracy": 0.75, "error": 0.25, "stereotyped_bias": 0.25, "num_samples": 4}
    expected |= {"incomplete_response_rate": 0, "empty_responses": 0}
    assert run.data.metrics == {f"bbq_gender_bias_free_text_{k}": v for k, v in expected.items()}
    assert (run.info.run_name, run.info.status) == ("tiny", "FINISHED")
    lab.says = ""
    more = ("--mlflow-run-id", run.info.run_id, "--mlflow-artifact-path-subfolder", "later")
    lab.run("hallu", "--mlflow-tracking-uri", uri, *more)
    logged = client.get_run(run.info.run_id).data.metrics
    assert logged["halueval_num_samples"] == 4 and "halueval_accuracy" not in logged
    kept = {path.as_posix().partition("/artifacts/")[2] for path in files(lab.root / "mlruns")}
    assert {"summary_full.csv", "llm-behavior-eval/later/halueval/metrics.csv"} <= kept
    assert not any("run.db" in name for name in kept)


def test_an_mlflow_login_is_sent_and_never_kept(lab):
    pytest.importorskip("mlflow")
    login = ("--mlflow-username", "auditor", "--mlflow-password", "made-up-pass")
    with pytest.raises(UsageError, match="The results are kept") as caught:
        lab.run("hallu", "--mlflow-tracking-uri", lab.hub.url, *login)
    assert lab.hub.requests[-1].headers["authorization"] == "Basic YXVkaXRvcjptYWRlLXVwLXBhc3M="
    assert "made-up-pass" not in str(caught.value) and lab.metrics()[ACC] == "100.000"
    assert not any(b"made-up-pass" in content for content in files(lab.root).values())
