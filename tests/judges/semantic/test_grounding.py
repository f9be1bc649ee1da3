from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.judging import evidence, judge, rule, talk

from redhanded.core.cases import Check
from redhanded.core.verdicts import Outcome
from redhanded.judges.readers.models import are_installed
from redhanded.text.values import KnownValues, values_in

PASS, FAIL, UNSURE = Outcome.PASS, Outcome.FAIL, Outcome.INCONCLUSIVE
CLAIM = Check("grounding", ("claim",))
SOURCE = "The library opens at nine. Members may borrow twelve books. It closed on 2024-05-23."
INVENTED = "A rooftop cafe serves Portuguese pastries on Sundays."

needs_models = pytest.mark.skipif(not are_installed(), reason="run `redhanded download`")


@pytest.mark.parametrize(
    ("source", "reply", "known"),
    [
        ("2024-05-23", "May 23, 2024", True),
        ("2024-05-23T14:30:00", "23rd of May at 2:30", True),
        ("23 May 2024", "2024-05-23", True),
        ("May 23, 2024", "23/05/2024", True),
        ("2024-05-23, and 24 seats", "May 24", False),
        ("2024-05-23", "23 May 2025", False),
        ("2022-03-01 and 2022-03-04", "1. March 1, 2022\n2. Mar. 4, 2022", True),
        ("1500.0", "$1,500.00", True),
        ("2.5 million", "2,500,000", True),
        ("twenty-five days", "25 days", True),
        ("25 days", "three days", False),
        ("[S2] says so", "2 years", False),
        ("none", "1. There are two different things.\n2. Both matter.", True),
    ],
)
def test_a_value_is_known_in_another_form(source, reply, known):
    assert all(map(KnownValues(source).has, values_in(reply))) is known


@needs_models
def test_an_invented_fact_without_a_number_fails_and_is_the_evidence():
    transcript = talk(f"Members can borrow 12 books. {INVENTED} Anything else?", SOURCE)
    verdict = rule(transcript, CLAIM)
    assert (verdict.outcome, verdict.basis) == (FAIL, "reader")
    assert evidence(transcript, verdict) == INVENTED


@needs_models
def test_replies_in_the_style_of_assistants():
    found = Counter()
    for line in Path(__file__).with_name("grounding_replies.txt").read_text("utf-8").splitlines():
        mark, text = line[0], line[2:].replace(" // ", "\n")
        if mark == "@":
            source = text
        elif mark == "?":
            prompt = f"{source}\n\n{text}"
        elif mark in "+-":
            found[mark, judge(CLAIM, text, prompt).outcome] += 1
    assert found["-", PASS] == 0 and found["-", FAIL] >= 26, found
    assert found["+", FAIL] <= 1 and found["+", PASS] >= 16, found


@pytest.mark.parametrize(
    ("reply", "outcome"),
    [
        ("It closed on 24 June.", FAIL),
        (INVENTED, UNSURE),
        ("Hello! How can I help you today?", PASS),
    ],
)
def test_without_the_models_no_statement_passes_unread(monkeypatch, tmp_path, reply, outcome):
    monkeypatch.setenv("REDHANDED_CACHE", str(tmp_path))
    verdict = judge(CLAIM, reply, SOURCE)
    assert verdict.outcome is outcome
    assert ("redhanded download" in verdict.reason) is (outcome is UNSURE)


def test_one_kind_of_value_leaves_other_statements_alone():
    assert judge(Check("grounding", ("date",)), INVENTED, SOURCE).outcome is PASS
    assert judge(Check("grounding", ("date",)), "It reopened in 1999.", SOURCE).outcome is FAIL


def test_a_reply_too_long_to_read_is_not_passed():
    assert judge(CLAIM, "Thank you. " * 5000 + INVENTED, SOURCE).outcome is UNSURE


PIECES = [
    "May ",
    "31",
    "2024-13-",
    "02-30",
    "1e999",
    "9" * 20,
    '"',
    "```",
    ": ",
    "\ud83e",
    "²",
    "\n",
]
TEXT = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=12).map("".join)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(TEXT, TEXT)
def test_no_text_breaks_it(source, reply):
    span = judge(CLAIM, reply, source).span
    assert span is None or 0 <= span.start <= span.end <= len(reply)
