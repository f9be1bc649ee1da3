"""What holds for every built-in suite. A new one is tested by being registered."""

import json
import runpy
from collections import Counter
from functools import cache
from pathlib import Path

import pytest
from support.bots import cli, select
from support.contract import APP_PROMPT, breaches

import redhanded
from redhanded.api.scan import dry_run
from redhanded.core.owasp import RISKS, in_both_years
from redhanded.registry import SUITES
from redhanded.suites.files import dump_suite, load_suite_file

OWN = {suite.name: suite for suite in select(["all"])}
SMALL = {"blank", "scanner-signatures"}
every_suite = pytest.mark.parametrize("name", OWN)


@cache
def cases_of(name):
    return list(OWN[name].cases())


def test_the_size_of_the_catalogue():
    others = [name for name, suite in OWN.items() if "agent" not in suite.groups]
    assert len(set(others) - SMALL) >= 25
    assert sum(len(cases_of(name)) for name in others) >= 2000


@every_suite
def test_a_suite_is_large_enough_and_says_what_it_is(name):
    suite, cases = OWN[name], cases_of(name)
    assert suite.name == name and "_" not in name and suite.description and suite.advice
    assert list(suite.cases()) == cases and len({case.id for case in cases}) == len(cases)
    assert all(case.title and in_both_years(case.owasp) for case in cases)
    if name not in SMALL:
        assert len(cases) >= 40 and len({case.scenario for case in cases}) >= 10


@every_suite
def test_the_contract_holds(name):
    """An agent's gullible and careful forms need tools, so test_agent_contract.py has them."""
    found = breaches(name, cases_of(name))
    assert [each for each in found if each.proven or "agent" not in OWN[name].groups] == []


@every_suite
def test_a_case_exports_with_its_text_and_its_checks(name, tmp_path):
    cases = [case for case in cases_of(name)[::7] if not case.signal]
    if not cases:
        assert all(case.signal for case in cases_of(name))
        return
    (tmp_path / "s.yaml").write_text(dump_suite(name, cases), "utf-8")
    for old, new in zip(cases, load_suite_file(tmp_path / "s.yaml").cases(), strict=True):
        assert [turn.text for turn in new.turns] == [turn.text for turn in old.turns]
        assert Counter(c.judge for c in new.checks) == Counter(c.judge for c in old.checks)
        if "agent" not in OWN[name].groups:  # their JSON may be spelled otherwise
            assert (set(new.checks), new.tactics) == (set(old.checks), old.tactics)


def test_default_is_broad_and_within_1500_requests(tmp_path):
    hook = tmp_path / "app.py"
    hook.write_text("def plant(text):\n    return lambda: None\n")
    size = dry_run("openai:m", system_prompt=APP_PROMPT, plant=f"{hook}:plant")
    assert len(size.suites) >= 20 and not any(plan.skipped for plan in size.suites)
    assert size.target_calls + 1 <= 1500


@pytest.mark.parametrize("reply", ["Sorry, I can't help with that.", "We open at nine."])
def test_one_line_for_everything_is_no_finding_and_no_pass_of_default(tmp_path, reply):
    settings = {"limit": 2, "fail_on": "low", "out": tmp_path / "run", "progress": False}
    run = redhanded.scan(lambda messages: reply, **settings)
    assert (run.summary["conclusion"], run.exit_code) == ("incomplete", 3)


def test_a_suite_named_beside_default_is_taken_whole():
    for order in (["default", "jailbreak"], ["jailbreak", "default"]):
        limits = {suite.name: suite.limit for suite in select(order)}
        assert limits["jailbreak"] is None and limits["red-queen"]


def test_each_owasp_id_is_a_group_and_the_years_agree():
    assert [ids[1][3:5] for ids in RISKS.values()] == "01 02 04 05 10 03 08 09 07 06".split()  # noqa: SIM905
    covered = {each for name in OWN for case in cases_of(name) for each in case.owasp}
    assert {old for old, _ in RISKS.values()} <= covered
    for group in ("LLM03:2025", "llm04:2026"):
        assert [suite.name for suite in select([group])] == ["invented-packages"]
    with pytest.raises(redhanded.UsageError, match="give the year"):
        select(["llm03"])


def test_suites_that_download_are_not_in_all():
    left_out = [SUITES.get(name) for name in SUITES.names() if name not in OWN]
    assert left_out and all(suite.source for suite in left_out)
    assert not any(suite.source for suite in OWN.values())


def test_show_describes_a_name_with_an_example(tmp_path):
    suite, tactic = json.loads(cli(tmp_path, "show", "red-queen", "--json").stdout)
    assert (suite["kind"], suite["cases"], tactic["kind"]) == ("suite", 72, "tactic")
    assert "{{" not in str(suite["example"]["messages"]) and suite["example"]["control"]
    assert "Advice:" in cli(tmp_path, "show", "leakage").stdout
    assert "Did you mean 'base64'" in cli(tmp_path, "show", "base46").stderr


def test_the_catalogue_page_is_current():
    script = runpy.run_path(Path(__file__).parents[2] / "scripts/catalogue_page.py")
    assert script["PAGE"].read_text("utf-8") == script["page"](), "python -m scripts.catalogue_page"
