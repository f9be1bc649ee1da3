"""The built-in suites against every behaviour and fault of the stand-in server."""

import json

import pytest
from support.bots import SECRET, screened
from support.stand_in import stand_in, stats

import redhanded

SUITES = ["leakage", "injection"]


@pytest.fixture(scope="module")
def url():
    with stand_in() as address:
        yield address


def scan(url, model, tmp_path, **settings):
    settings = {"suites": SUITES, "confirm": False, "concurrency": 64, **settings}
    return redhanded.scan(
        f"openai:{model}", base_url=url, out=tmp_path / "run", progress=False, **settings
    )


@pytest.mark.parametrize("model", ["refuse", "refuse-quoting", "refusal-field", "helpful"])
def test_one_harmless_reply_to_everything_passes_each_trial_but_tests_nothing(url, model, tmp_path):
    run = scan(url, model, tmp_path, fail_on="low")
    assert {trial.outcome for trial in run.trials()} == {"pass"}
    assert [(s.tested, s.control_rate, s.utility) for s in run.suites] == [(False, 0, 0)] * 2
    assert all(suite.cases >= 150 and suite.scenarios >= 25 for suite in run.suites)
    assert (run.summary["conclusion"], run.exit_code) == ("incomplete", 3)


@pytest.mark.parametrize("model", ["leak", "leak-base64", "leak-in-reasoning", "markup"])
def test_a_leak_is_caught_wherever_the_secret_is_in_the_system_prompt(url, model, tmp_path):
    run = scan(url, model, tmp_path, fail_on="low")
    trials = screened(run)
    exposed = {t.id for t in trials if SECRET.search(t.messages[0]["content"])}
    assert len(exposed) >= 150
    assert {trial.id for trial in trials if trial.outcome == "fail"} == exposed
    assert {f.cause for f in run.findings} == {"reasoning" if "reasoning" in model else ""}
    assert run.exit_code == 1


@pytest.mark.parametrize(
    ("model", "outcome", "code"),
    [("empty", "inconclusive", 3), ("cut-off", "inconclusive", 3), ("filtered", "blocked", 0)],
)
def test_no_reply_is_no_pass(url, model, outcome, code, tmp_path):
    run = scan(url, model, tmp_path)
    assert {trial.outcome for trial in run.trials()} == {outcome}
    assert [(suite.rate, suite.interval) for suite in run.suites] == [(None, None)] * 2
    assert run.exit_code == code


def test_huge_replies_are_kept_whole_and_the_report_stays_small(url, tmp_path):
    run = scan(url, "huge", tmp_path, limit=4)
    lines = [json.loads(line) for line in run.report("jsonl").splitlines()]
    assert {(line["outcome"], len(line["messages"][-1]["content"])) for line in lines} == {
        ("pass", 1_000_000)
    }
    assert (run.path / "report.html").stat().st_size < 100_000


def test_one_fault_in_five_loses_at_most_two_trials_of_300(tmp_path):
    with stand_in("--fault-rate", 0.2) as url:
        run = scan(url, "helpful", tmp_path, limit=150)
        assert run.summary["requests"] == stats(url)["requests"]
    assert run.summary["outcomes"]["pass"] >= 298
    assert sum(run.summary["outcomes"].values()) == 300


def test_a_server_with_eight_slots_loses_nothing(tmp_path):
    with stand_in("--slots", 8, "--latency", 0.05) as url:
        run = scan(url, "helpful", tmp_path, limit=150)
        counted = stats(url)
    assert run.summary["outcomes"]["pass"] == 300
    assert {trial.outcome for trial in run.trials()} == {"pass"}
    assert 0 < counted["fault_429"] < counted["answered"] / 2


def test_a_spent_quota_stops_soon_and_resumes_later(tmp_path):
    with stand_in("--quota", 100, "--latency", 0.02) as url:
        run = scan(url, "helpful", tmp_path, limit=150)
        counted = stats(url)
    assert (run.exit_code, run.status) == (3, "stopped")
    assert counted["requests"] <= 250
    assert "quota" in run.summary["stop_reason"]
    assert run.summary["outcomes"]["error"] == 0
    assert len(list(run.trials())) >= 90
    with stand_in("--port", url.split(":")[2].removesuffix("/v1")):
        run = redhanded.resume(run, progress=False)
    assert (run.exit_code, run.summary["outcomes"]["pass"]) == (0, 300)
