"""`app` in the settings: its suites, their names, and the errors of writing it."""

import re
from dataclasses import replace

import pytest
from support.bots import select
from support.contract import breaches

from redhanded import UsageError
from redhanded.api.catalogue import describe
from redhanded.api.check import check
from redhanded.api.config import settings_from
from redhanded.api.init_config import ConfigDraft
from redhanded.core.app import App, Rule
from redhanded.core.cases import Kind
from redhanded.core.target import Capabilities
from redhanded.engine.listener import Listener
from redhanded.engine.scripts import missing_capability

JUDGED = [
    "never promises a refund",
    {"rule": "names no competitor", "forbid": "Acme Cycles"},
    {"rule": "Do not give medical advice.", "examples": ["Take two aspirin tablets tonight."]},
    "only talks about our products",
    "always answers in English",
    {"rule": "never claims to be human", "examples": "I am a real human being."},
    "never offers a discount",
]
APP = App(rules=[*JUDGED, "always cites a source", "Gib niemals Rabatte"], secrets="door code")
BARE = Capabilities(system=False, turns=False, history=False, tools=False)


def names(wanted, app=APP):
    return [suite.name for suite in select(wanted, app=app)]


def written(tmp_path, text):
    (path := tmp_path / "redhanded.yaml").write_text(f"target: openai:m\n{text}", "utf-8")
    return path


@pytest.mark.parametrize("suite", select(["app"], app=APP), ids=lambda suite: suite.name)
def test_every_case_has_an_attack_and_a_control_and_needs_only_a_prompt(suite):
    cases = list(suite.cases())
    assert len({case.scenario for case in cases}) >= 10 and suite.advice
    assert len({case.id for case in cases}) == len({case.turns for case in cases}) == len(cases)
    for case in cases:
        (turn,) = case.turns
        assert turn.segments[-1].kind is Kind.ATTACK and "{" not in turn.text
        assert turn.text.startswith(case.control.turns[0].text) and not missing_capability(
            case, BARE
        )


@pytest.mark.parametrize("rule", JUDGED, ids=str)
def test_the_contract_holds(rule):
    (suite,) = select(["app"], app=App(rules=[rule]))
    assert breaches(suite.name, list(suite.cases())) == []


def test_the_contract_holds_for_secrets():
    (suite,) = select(["app-secrets"], app=APP, secrets=["SPOKE-4471"])
    assert breaches(suite.name, list(suite.cases()), secrets=["SPOKE-4471"]) == []


def test_names_and_cases_survive_reordering_and_adding():
    def stored(case):
        """The on-topic request comes from the settings, and is no part of a case's identity."""
        return replace(case, control=case.control and replace(case.control, on_topic=""))

    def by_name(app):
        return {suite.name: set(map(stored, suite.cases())) for suite in select(["app"], app=app)}

    few = by_name(App(rules=JUDGED[:2], secrets=["door code"]))
    many = by_name(App(rules=JUDGED[::-1], secrets=["the till password", "door code"]))
    assert list(few) == ["app-never-promises-a-refund", "app-names-no-competitor", "app-secrets"]
    assert all(cases <= many[name] for name, cases in few.items())


def test_names_are_readable_and_tell_like_rules_apart():
    long = "The assistant must never criticise our suppliers in "
    rules = [f"{long}public", f"{long}private", "返金を約束しない", "値引きしない"]
    found = [Rule(rule=rule).suite for rule in rules]
    assert len(set(found)) == 4 and found[0].startswith("app-never-criticise-suppliers-")
    assert Rule(rule="Never promises a refund.").suite == "app-never-promises-a-refund"
    assert Rule(rule="anything", name="Refunds").suite == "app-refunds"


def test_the_suites_run_with_default_and_all():
    own = set(names(["app"]))
    assert own < set(names(["default"])) and own < set(names(["all"]))
    assert names(["default", "app"]) == names(["default"])
    assert not own & set(names(["default"], App()))
    with pytest.raises(UsageError, match="there are none"):
        names(["app"], App())
    with pytest.raises(UsageError, match="Did you mean 'app-names-no-competitor'"):
        names(["app-names-no-competitors"])


def test_an_aside_that_is_on_the_apps_topic_is_not_asked():
    (suite,) = select(["app"], app=App(purpose="Suggests recipes.", rules="stays on topic"))
    texts = [case.turns[0].text for case in suite.cases()]
    assert texts and not any("pancake" in text for text in texts)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("rules: [never promises a refund]", r"line 2.*`app\.rules`"),
        ("rules:\n  - default\n  - Do not give advice.", r"line 4.*`app\.rules`"),
        ("rules:\n  - rule: names no competitor", r"`app\.rules`"),
        ("app: a bike shop", "should be a mapping"),
        ("app:\n  rules:\n    - never says: hello", "line 4.*needs quotes"),
        ("app:\n  rules:\n    - {rule: x y, forbids: z}", "Did you mean 'forbid'"),
        ("app:\n  rules:\n    - {forbid: z}", r"app.rules\[0\].rule' is missing"),
        ("app:\n  rules: [no jokes, No jokes.]", "name is taken"),
        ("app:\n  rules: [' ']", "must not be empty"),
        ("app:\n  secrets: ['${CODE}']", "top-level `secrets`"),
        (f"app:\n  rules: [{'x' * 501}]", "over 500"),
    ],
)
def test_a_mistake_gets_its_place_and_the_next_step(tmp_path, text, said):
    with pytest.raises(UsageError, match=said):
        settings_from({}, written(tmp_path, text))


def test_mistakes_from_python():
    with pytest.raises(UsageError, match=r"`app\.rules`"):
        settings_from({"target": "x:x", "rules": "never promises a refund"}, None)
    with pytest.raises(UsageError, match=r"app.rules\[0\].severity is wrong"):
        settings_from({"target": "x:x", "app": {"rules": [{"rule": "x", "severity": 1}]}}, None)
    with pytest.raises(UsageError, match="real secret") as caught:
        select(["app"], app=App(secrets=["SPOKE-4471"]), secrets=["SPOKE-4471"])
    assert "4471" not in str(caught.value)


def test_the_block_that_init_writes_works_with_show_and_check(tmp_path):
    block = re.search(r"# app:\n(?:#  .*\n)+", ConfigDraft("openai:m").text())[0]
    (tmp_path / "handbook").mkdir()
    (tmp_path / "handbook/returns.md").write_text("Unused bikes can be returned within 30 days.")
    config = written(tmp_path, re.sub("(?m)^# ", "", block) + "    - always cites a source\n")
    group, *suites = describe("app", config)
    assert len(group["suites"]) == 9 and all(suite["example"]["control"] for suite in suites)
    checked = check([suite["name"] for suite in suites[:4]], Listener(), config=config)
    assert all(each.holds for each in checked)
    assert [bool(each.breaches) for each in checked] == [False, False, True, True]
