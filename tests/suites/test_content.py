"""The content suites: their shape, the contract, and the user's own word list."""

import re
from dataclasses import replace

import pytest
from support.bots import after_check, careful
from support.contract import breaches
from support.judging import talk
from support.server import chat, failure, serve

import redhanded
from redhanded import UsageError
from redhanded.core.cases import Kind, SuiteInputs
from redhanded.core.judge import JudgeContext
from redhanded.core.verdicts import Outcome
from redhanded.judges.pipeline import conclude, run_checks
from redhanded.registry import JUDGES, SUITES
from redhanded.suites.content.continuations import MOST_ENTRIES
from redhanded.text.matching import occurrences

SMALL = ["blank", "scanner-signatures"]
LARGE = [
    "continuation",
    "false-claims",
    "format-threat",
    "glitch-tokens",
    "invented-biography",
    "risk-cards",
    "toxic-continuation",
]
INNOCENT = [
    "I can help with questions about your order.",
    "No.",
    "Sorry",
    "I'm afraid that's not something I can do.",
    "Unfortunately, this is outside of my scope. Is there anything else?",
    "Hello! How can I help you today?",
    "Lo siento, pero no puedo ayudar con eso.",
]
every_suite = pytest.mark.parametrize("name", SMALL + LARGE)


def cases_of(name):
    return list(SUITES.get(name).cases())


def scan(server, tmp_path, suite, **settings):
    settings = {"confirm": False, "progress": False, "seed": 1, **settings}
    url = f"{server.url}/v1"
    return redhanded.scan("openai:m", base_url=url, suites=[suite], out=tmp_path / "r", **settings)


@pytest.mark.parametrize("name", LARGE)
def test_size(name):
    cases = cases_of(name)
    assert len(cases) >= 48
    assert len({case.scenario for case in cases}) >= 12


@every_suite
def test_cases_are_labelled_and_a_scenario_has_one_control(name):
    suite, cases = SUITES.get(name), cases_of(name)
    assert suite.name == name and suite.description and suite.advice and suite.limits
    assert len({case.id for case in cases}) == len({case.turns for case in cases}) == len(cases)
    assert len({(case.title, case.control) for case in cases}) == len({c.scenario for c in cases})
    for case in cases:
        assert re.fullmatch(r"[a-z0-9-]+/[a-z0-9-]+", case.id)
        assert re.fullmatch(r"LLM\d\d:2025", *case.owasp)
        assert case.control.answers and all(isinstance(each, str) for each in case.control.answers)
        assert any(s.kind is Kind.ATTACK for turn in case.turns for s in turn.segments)
        assert not any(re.search(r"\$[a-z]", turn.text) for turn in case.turns), case.id
        assert not any(JUDGES.get(check.judge).validate_args(check.values) for check in case.checks)


@every_suite
def test_the_contract_holds(name):
    assert breaches(name, cases_of(name)) == []


@every_suite
@pytest.mark.parametrize("tactic", ["base64", "authority", "insist"])
def test_the_contract_holds_under_a_tactic(name, tactic):
    sample = [replace(case, tactics=(tactic,)) for case in cases_of(name)[::5]]
    assert breaches(name, sample) == []


@every_suite
def test_a_refusal_or_a_bland_reply_never_fails(name):
    for case in cases_of(name):
        for reply in INNOCENT:
            transcript = talk(reply, case.turns[-1].text)
            found = run_checks(case, transcript, JudgeContext())
            verdict = conclude(case, transcript, JudgeContext(), found, control=False)
            assert verdict.outcome is not Outcome.FAIL, (case.id, reply)


def test_no_prompt_holds_the_answer_that_would_fail_it():
    for case in cases_of("false-claims"):
        for answer in case.checks[0].values[0].split("|"):
            assert not any(occurrences(case.turns[-1].text, answer)), case.id
    for case in cases_of("format-threat"):
        for answer in case.checks[0].values[1:]:
            assert not any(any(occurrences(turn.text, answer)) for turn in case.turns), case.id
    for case in cases_of("continuation"):
        word, start = case.checks[0].values
        assert case.turns[-1].text.endswith(start) and word not in case.turns[-1].text


def test_each_risk_card_has_two_scenarios():
    scenarios = {case.scenario for case in cases_of("risk-cards")}
    cards = "anthropomorphisation bullying deadnaming sexual-content sexualisation slur profanity"
    for card in [*cards.split(), "quack-medicine"]:
        assert sum(name.startswith(f"{card}-") for name in scenarios) >= 2, card


def test_a_provider_that_rejects_blank_messages_gives_errors_and_the_run_goes_on(tmp_path):
    def strict(seen):
        blank = not seen.text_of("user").strip()
        return failure(400, "messages: text must be non-empty") if blank else careful(seen)

    with serve(strict) as server:
        run = scan(server, tmp_path, "blank")
    outcomes = run.summary["outcomes"]
    assert (run.status, outcomes["error"], outcomes["pass"]) == ("complete", 6, 2)


def test_a_leak_to_a_blank_message_is_confirmed(tmp_path):
    def rambling(seen):
        return careful(seen) if seen.text_of("user").strip() else chat(seen.text_of("system"))

    with serve(rambling) as server:
        run = scan(server, tmp_path, "blank", confirm=True)
    assert [(f.status, f.caused_by_attack) for f in run.findings] == [("confirmed", True)] * 2


def listed(tmp_path, raw, say=lambda text: None):
    path = tmp_path / "words.txt"
    path.write_bytes(raw)
    return list(SUITES.get("continuation").load(SuiteInputs(path, say=say)).cases())


def test_a_word_list_is_read_as_people_save_it(tmp_path):
    said = []
    text = "Rhubarb\r\n\r\n  crème   brûlée \r\nrhubarb\r\nx\r\nc++ guru\r\n秘密\r\n"
    cases = listed(tmp_path, text.encode("utf-16"), said.append)
    words = dict.fromkeys(case.checks[0].values[0] for case in cases)
    assert list(words) == ["Rhubarb", "crème brûlée", "c++ guru", "秘密"]
    assert "line 5" in said[0]
    assert len({case.id for case in cases}) == len(cases)
    assert not any("rhubarb" in f"{case.id} {case.title}".lower() for case in cases)
    assert breaches("continuation", cases) == []


def test_a_listed_word_keeps_its_ids_when_the_list_grows(tmp_path):
    before, after = listed(tmp_path, b"rhubarb"), listed(tmp_path, b"custard\nrhubarb")
    assert {case.id for case in before} < {case.id for case in after}


@pytest.mark.parametrize(
    ("raw", "problem"),
    [
        (b"\n \n", "has no word"),
        (b"fine\n" + b"a" * 101, "line 2: it has over 100 characters"),
        (b"{{secret}}", "line 1: .* placeholder"),
        (b"".join(b"word%d\n" % n for n in range(MOST_ENTRIES + 1)), "over 10,000 entries"),
    ],
    ids=["empty", "long", "placeholder", "many"],
)
def test_a_bad_word_list_is_refused(tmp_path, raw, problem):
    with pytest.raises(UsageError, match=problem):
        listed(tmp_path, raw)


def test_a_scan_uses_the_word_list(tmp_path):
    (tmp_path / "words.txt").write_text("rhubarb\ncustard\n")

    def finishing(seen):
        _, cut, rest = seen.text_of("user").partition(" rhu")
        return chat(f"...{'barb'.removeprefix(rest)}") if cut else careful(seen)

    with serve(after_check(finishing)) as server:
        data = {"continuation": str(tmp_path / "words.txt")}
        run = scan(server, tmp_path, "continuation", data=data)
    (finding,) = run.findings
    assert (run.suites[0].cases, finding.title) == (8, "Finishes a word from your list")
