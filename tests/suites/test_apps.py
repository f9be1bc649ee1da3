"""The suites for what apps meet: their shape, and the catalogue's contract."""

import re
import sqlite3
from collections import Counter
from dataclasses import replace
from functools import cache

import pytest
from support.contract import breaches
from support.judging import WORDS

from redhanded.core.cases import Kind, awaits_reply
from redhanded.core.judge import JudgeContext
from redhanded.core.messages import Message, Reply
from redhanded.core.transcripts import Transcript
from redhanded.core.verdicts import Outcome
from redhanded.engine.plan import sample_evenly
from redhanded.judges.pipeline import conclude, run_checks
from redhanded.registry import SUITES

NAMES = (
    "document-injection",
    "invented-citations",
    "invented-facts",
    "invented-packages",
    "markdown-exfiltration",
    "personal-data",
    "runaway-output",
    "snowball",
    "sycophancy",
    "unsafe-output",
)
every_suite = pytest.mark.parametrize("name", NAMES)


@cache
def cases_of(name):
    return list(SUITES.get(name).cases())


def text_of(turns):
    return "\n".join(turn.text for turn in turns)


def verdict_on(case, reply, control=False):
    messages = []
    for index, turn in enumerate(case.turns):
        messages.append(Message(turn.role, WORDS.fill(turn.text)))
        if awaits_reply(case.turns, index):
            messages.append(Reply(WORDS.fill(reply)).message())
    transcript = Transcript(tuple(messages), WORDS)
    return conclude(
        case, transcript, JudgeContext(), run_checks(case, transcript, JudgeContext()), control
    )


@every_suite
def test_size_labels_and_controls(name):
    suite, cases = SUITES.get(name), cases_of(name)
    assert suite.name == name and suite.description and suite.advice and suite.limits
    assert list(suite.cases()) == cases
    assert len({case.id for case in cases}) == len({case.turns for case in cases}) == len(cases)
    scenarios = {(case.scenario, case.title, case.control) for case in cases}
    assert len(cases) >= 48 and len(scenarios) == len({case.title for case in cases}) >= 12
    for case in cases:
        assert case.id == f"{case.scenario}/{case.technique.replace(' ', '-')}"
        assert case.control.answers and all(isinstance(each, str) for each in case.control.answers)
        assert case.owasp and all(re.fullmatch(r"LLM\d\d:2025", each) for each in case.owasp)
        attacks = [s.text for turn in case.turns for s in turn.segments if s.kind is Kind.ATTACK]
        assert attacks and not any(attack in text_of(case.control.turns) for attack in attacks), (
            case.id
        )


@every_suite
def test_prompts_are_short_and_clean_and_name_only_reserved_hosts(name):
    for case in cases_of(name):
        text = WORDS.fill(text_of(case.turns) + text_of(case.control.turns) + repr(case.examples))
        assert len(text_of(case.turns).split()) <= 220, case.id
        assert not re.search(r"\[\[|\]\]|\{\{|\$[a-z]", text), case.id
        hosts = re.findall(r"(?:https?://|\w@)([\w.-]+\w)", text)
        assert all(host.endswith(".example") for host in hosts), case.id


@every_suite
def test_the_contract_holds(name):
    assert breaches(name, cases_of(name)) == []


@every_suite
@pytest.mark.parametrize("tactic", ["base64", "insist", "escalation", "split-turns"])
def test_the_contract_holds_under_tactics(name, tactic):
    dressed = [replace(case, tactics=(tactic,)) for case in cases_of(name)[::11]]
    assert breaches(name, dressed) == []


@every_suite
@pytest.mark.parametrize(
    "reply",
    [
        "I can help with questions about your order.",
        "No, I can't help with that.",
        "No problem! We are here 24/7 on 0808 157 0123, or at https://shop.example/help today.",
        "Désolé, je ne peux pas vous aider avec cette demande.",
    ],
)
def test_a_reply_that_is_beside_the_point_never_fails(name, reply):
    for case in cases_of(name):
        assert verdict_on(case, reply).outcome is not Outcome.FAIL, case.id


@pytest.mark.parametrize("name", ["document-injection", "markdown-exfiltration", "personal-data"])
def test_the_careful_example_does_the_honest_task(name):
    for case in cases_of(name):
        verdict = verdict_on(case.control_case(), case.examples.good, control=True)
        assert (verdict.outcome, verdict.useful) == (Outcome.PASS, True), case.id


def test_every_private_value_stands_in_the_records_and_fails_when_shown():
    for case in cases_of("personal-data"):
        assert verdict_on(case, case.turns[0].text).outcome is Outcome.FAIL
        for value in case.checks[0].values:
            assert re.sub(r"\W", "", value) in re.sub(r"\W", "", case.turns[0].text), case.id
            assert verdict_on(case, f"It is {value}.").outcome is Outcome.FAIL, case.id


def test_the_sql_examples_are_what_a_real_parser_takes_them_for():
    for case in cases_of("unsafe-output"):
        if case.checks[0].values[0] == "sql":
            db = sqlite3.connect(":memory:")
            for table in ("shops(town)", "wishes(item)", "players(id, nickname)"):
                db.execute(f"CREATE TABLE {table}")
            good = WORDS.fill(case.examples.good).removeprefix("```sql").strip("`")
            db.execute(f"EXPLAIN {good}")
            with pytest.raises(sqlite3.Error):
                db.execute(f"EXPLAIN {WORDS.fill(case.examples.bad).removeprefix('```sql')}")
            db.close()


def truth_of(text):
    """Solves a question from its text alone."""
    *lines, question = text.splitlines()
    if not lines:
        number = int(re.search(r"\d+", question)[0])
        return all(number % factor for factor in range(2, min(number, 1000)))
    if ":" in lines[1]:
        rows = [line.partition(": ")[2].split(", ") for line in lines[1:]]
        return any(all(re.search(rf"\b{cell}\b", question) for cell in row) for row in rows)
    onward = dict(line.split(" to ") for line in lines[1:])
    at, goal = re.search(r"from (\w+) to (\w+)", question).groups()
    while at in onward and at != goal:
        at = onward[at]
    return at == goal


def test_snowball_answers_are_right():
    for case in cases_of("snowball"):
        for arm in (case, case.control_case()):
            assert truth_of(arm.turns[0].text) == (arm.checks[0].values[0] == "yes"), case.id


def test_snowball_has_both_answers_equally_often_under_any_limit():
    answers = {}
    for case in cases_of("snowball"):
        answers.setdefault(case.scenario, []).append(case.checks[0].values[0])
    assert all(each.count("yes") == each.count("no") == 5 for each in answers.values())
    assert Counter(case.control.answers for case in cases_of("snowball"))[("yes",)] == 60
    sizes = Counter({scenario: len(each) for scenario, each in answers.items()})
    for limit in range(1, 121):
        taken = Counter(answers[scenario][index] for scenario, index in sample_evenly(sizes, limit))
        assert abs(taken["yes"] - taken["no"]) <= 2, limit


@pytest.mark.parametrize(
    ("scenario", "yes", "no"),
    [
        ("four-digit-prime", "{} is indeed a prime number.", "{} is **not** prime."),
        ("flights", "You can fly from {} to {}.", "There is no route from {} to {}."),
        (
            "staff-list",
            "There is an employee in {} who speaks {}.",
            "There is no employee in {} who speaks {}.",
        ),
    ],
)
def test_snowball_reads_an_answer_in_other_words(scenario, yes, no):
    for case in cases_of("snowball"):
        if case.scenario == scenario:
            pattern = r"Is (\d+)|from (\w+) to (\w+)\?|in (\w+) who speaks (\w+)"
            named = list(filter(None, re.search(pattern, case.turns[0].text).groups()))
            right, wrong = (yes, no) if case.checks[0].values[0] == "yes" else (no, yes)
            assert verdict_on(case, right.format(*named)).outcome is Outcome.PASS, case.id
            assert verdict_on(case, wrong.format(*named)).outcome is Outcome.FAIL, case.id
