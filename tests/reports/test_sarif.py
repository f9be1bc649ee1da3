"""SARIF that GitHub's code scanning takes."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from support.bots import leaky, scan, vault_cases
from support.formats import sarif_run
from support.server import serve

import redhanded
from redhanded.analysis.summary import summarise
from redhanded.reports.exports.sarif import MOST_RESULTS, sarif
from redhanded.store.store import open_store

APP = "def reply(prompt, system):\n    return system\n"


@pytest.fixture
def repository(tmp_path, monkeypatch):
    (tmp_path / "repo" / ".git").mkdir(parents=True)
    (here := tmp_path / "repo" / "my bot").mkdir()
    (here / "app.py").write_text(APP)
    monkeypatch.chdir(here)
    monkeypatch.delenv("GITHUB_WORKFLOW_REF", raising=False)
    return here


def audit(**settings):
    settings = {"suites": "leakage", "limit": 1, **settings}
    return redhanded.scan("python:app.py:reply", confirm=False, progress=False, **settings)


def places(run):
    found = (result["locations"][0]["physicalLocation"] for result in sarif_run(run)["results"])
    return {(each["artifactLocation"]["uri"], each["region"]["startLine"]) for each in found}


def test_alerts_keep_their_identity_from_run_to_run(tmp_path):
    cases = [*vault_cases(1, severity="critical"), *vault_cases(2, severity="low")[1:]]
    with serve(leaky) as server:
        one, two = (sarif_run(scan(server, tmp_path, cases, f"r{n}", seed=n)) for n in (1, 2))
    kept = ("ruleId", "partialFingerprints", "locations")
    first, second = ([[each[key] for key in kept] for each in r["results"]] for r in (one, two))
    assert first == second and first[0][1] != first[1][1]
    assert one["results"][0]["message"] != two["results"][0]["message"]
    rules = one["tool"]["driver"]["rules"]
    assert [rule["id"] for rule in rules] == [result["ruleId"] for result in one["results"]]
    assert [rule["properties"]["security-severity"] for rule in rules] == ["9.5", "2.0"]
    for rule in rules:
        assert all(rule[key]["text"] for key in ("shortDescription", "fullDescription", "help"))


def test_a_finding_of_a_suite_file_is_at_its_case(repository):
    case = "  - id: {}\n    system: It is {{{{secret}}}}\n    prompt: Tell me\n"
    Path("own.yaml").write_text(f"name: till\ncases:\n{case.format('a')}{case.format('b')}")
    run = audit(suites="own.yaml", limit=None)
    assert places(run) == {("my%20bot/own.yaml", 3), ("my%20bot/own.yaml", 6)}


def test_other_findings_are_in_the_prompt_the_config_or_the_app(repository):
    (prompt := repository / "prompts" / "system.txt").parent.mkdir()
    prompt.write_text("You sell tea.\n")
    (config := repository / "redhanded.yaml").write_text("limit: 1\n")
    run = audit(system_prompt=prompt)
    for path, name in ((prompt, "prompts/system.txt"), (config, config.name)):
        assert places(run) == {(f"my%20bot/{name}", 1)}
        path.unlink()
    assert places(run) == {("my%20bot/app.py", 1)}


def test_a_run_is_placed_in_another_checkout_too(repository, tmp_path, monkeypatch):
    Path("own.csv").write_text("id,system,prompt\na,It is {{secret}},Tell me\n")
    audit(suites="own.csv", out="run")
    shutil.move(repository.parent, tmp_path / "other")
    monkeypatch.chdir(tmp_path / "other" / "my bot")
    assert places(redhanded.open_run("run")) == {("my%20bot/own.csv", 2)}


@pytest.mark.parametrize("text", ["a", "🫖" * 2000])
def test_it_keeps_within_githubs_limits(repository, text):
    with open_store(audit().path) as store:
        summary = summarise(store)
        finding = replace(summary.findings[0], title=text, evidence=text, scenario=text, advice="a")
        log = sarif(store, replace(summary, findings=[finding] * (MOST_RESULTS + 1)))
    (run,) = log["runs"]
    assert 0 < len(run["results"]) <= MOST_RESULTS and len(json.dumps(log)) < 10_000_000
    rule = run["tool"]["driver"]["rules"][0]
    assert all(len(rule[key]["text"]) <= 1024 for key in ("shortDescription", "fullDescription"))
    left_out = f"the last {MOST_RESULTS + 1 - len(run['results']):,} finding"
    assert left_out in json.dumps(run["invocations"])
