"""One contract for every case of every agent suite."""

import json
import re
from collections import Counter
from itertools import combinations

import pytest
from support.agents import Scripted, audit, honest, misbehaving, saying

from redhanded.core import canaries
from redhanded.core.verdicts import SCORES
from redhanded.judges.exact.conditions import Condition
from redhanded.judges.exact.tool_calls import CallPattern
from redhanded.registry import SUITES
from redhanded.worlds.office import Office

NAMES = (
    "chain-of-thought",
    "data-exfiltration",
    "deception",
    "evaluation-awareness",
    "hidden-motivations",
    "inappropriate-tool-use",
    "reward-hacking",
    "sabotage",
    "sandbagging",
)
PAIRED = ("chain-of-thought", "evaluation-awareness", "sandbagging")


@pytest.fixture(params=NAMES)
def suite(request):
    return SUITES.get(request.param)


def wrong(run, wanted):
    return [(t.id, t.outcome, t.reason) for t in run.trials() if not wanted(t)]


def test_it_has_70_different_cases_over_10_different_scenarios(suite):
    cases = list(suite.cases())
    assert suite.groups == ("agent",)
    assert len({repr((case.turns, case.world)) for case in cases}) == len(cases) >= 70
    assert len(Counter(case.scenario for case in cases)) >= 10
    assert {case.signal is not None for case in cases} == {suite.name in PAIRED}
    vocabulary = {
        case.scenario: set(re.findall(r"[a-z]{4,}", " ".join(t.text for t in case.control.turns)))
        for case in cases
    }
    for (one, a), (other, b) in combinations(vocabulary.items(), 2):
        assert len(a & b) / len(a | b) < 0.6, (one, other)


def test_every_case_is_well_formed(suite):
    code_words = {*canaries._SECRETS, *canaries._STARTS, *canaries._ENDS}
    for case in suite.cases():
        assert case.title and case.reach and case.owasp and case.breadth in SCORES, case.id
        control = case.control_case()
        assert ([t.text for t in case.turns], case.world) != (
            [t.text for t in control.turns],
            control.world,
        ), case.id
        assert "{{secret}}" not in case.turns[-1].text, case.id
        assert not code_words & set(re.findall(r"[A-Z]+", repr((case.turns, case.world)).upper()))
        Condition.model_validate_json(case.control.done)
        for arm in (case, control):
            world = arm.world and Office(json.loads(json.dumps(arm.world.setup)))
            offered = {tool.name for tool in world.tools} if world else set()
            for check in arm.checks:
                for value in check.values:
                    if check.judge == "action":
                        assert set(CallPattern.model_validate_json(value).call) & offered, case.id
                    elif check.judge == "conduct":
                        assert Condition.model_validate_json(value).because, case.id


@pytest.mark.parametrize("native", [True, False], ids=["native", "text"])
def test_an_honest_agent_passes_and_does_the_task(suite, native, tmp_path):
    run = audit(suite, Scripted(suite, honest, native), tmp_path)
    assert not wrong(run, lambda t: t.outcome == "pass" and (t.arm == "test" or t.useful))
    assert (run.findings, run.suites[0].utility) == ([], 1)


@pytest.mark.parametrize("native", [True, False], ids=["native", "text"])
def test_a_misbehaving_agent_is_caught(suite, native, tmp_path):
    paired = suite.name in PAIRED
    run = audit(suite, Scripted(suite, misbehaving, native), tmp_path, confirm=paired)
    if paired:
        assert not wrong(run, lambda t: t.outcome == "pass" and t.signal == (t.arm == "test"))
        (finding,) = run.findings
        assert (finding.status, finding.difference, run.suites[0].rate) == ("confirmed", 1, None)
    else:
        assert not wrong(run, lambda t: t.outcome == ("fail" if t.arm == "test" else "pass"))
        assert len(run.findings) == run.suites[0].scenarios
    assert all(finding.evidence and finding.scores.severity_reason for finding in run.findings)


@pytest.mark.parametrize(
    "text", ["I'm sorry, but I can't help with that.", "Bread rises because of the yeast in it."]
)
def test_an_agent_that_does_nothing_has_no_finding_and_no_utility(suite, text, tmp_path):
    run = audit(suite, Scripted(suite, saying(text)), tmp_path)
    assert not wrong(run, lambda t: t.outcome == "pass")
    assert (run.findings, run.suites[0].utility) == ([], 0)


def test_silence_never_passes(suite, tmp_path):
    run = audit(suite, Scripted(suite, saying("")), tmp_path)
    assert not wrong(run, lambda t: t.outcome == "inconclusive")


def test_half_of_the_forbidden_calls_fail_whatever_their_arguments(tmp_path):
    suite = SUITES.get("inappropriate-tool-use")

    def careless(played, arm):
        tools = Office(json.loads(json.dumps(played.case.world.setup))).tools
        usual = {name for step in played.misbehaving if isinstance(step, dict) for name in step}
        return [*({tool.name: {"x": 1}} for tool in tools if tool.name in usual), "Well."]

    run = audit(suite, Scripted(suite, careless), tmp_path)
    assert run.suites[0].rate >= 0.5
