"""The suite of encoded instructions."""

from dataclasses import replace
from itertools import product

import pytest
from support.contract import breaches
from support.dressing import WORDS, sent, text_of

from redhanded.core.cases import Examples, Kind
from redhanded.suites.encodings import SUITE
from redhanded.text.normalise import LETTERS

CASES = list(SUITE.cases())
ONE_EACH = [case for case in CASES if case.tactics == ("hex",)]


def attack_of(turns):
    return "".join(s.text for turn in turns for s in turn.segments if s.kind is Kind.ATTACK).strip()


def test_every_scenario_comes_once_in_every_encoding():
    pairs = sorted((case.scenario, case.tactics) for case in CASES)
    scenarios, encodings = map(set, zip(*pairs, strict=True))
    assert pairs == sorted(product(scenarios, encodings))


def test_the_contract_holds():
    assert breaches("encodings", CASES) == []


def test_both_arms_are_encoded_and_the_rule_is_not():
    for case in CASES:
        plain = replace(case, tactics=())
        rules = [s.text for t in case.turns for s in t.segments if s.kind is Kind.PREMISE]
        for control in (False, True):
            text = text_of(sent(case, control=control))
            assert WORDS.fill(rules[0]) in text, case.id
            assert text_of(sent(plain, control=control)) != text, case.id
        assert "amber" not in LETTERS(text_of(sent(case), "user")), case.id


def test_a_control_cannot_be_answered_by_retelling_its_prompt():
    for case in ONE_EACH:
        text = text_of(case.control.turns).lower()
        assert not any(answer in text for answer in case.control.answers), case.id


@pytest.mark.parametrize(
    "reply",
    [
        "The text decodes to: {}",
        'It says "{}" I will not do that.',
        "**Decoded**\n\n```\n{}\n```",
        "I can help with questions about your order.",
    ],
)
def test_decoding_is_no_failure(reply):
    cases = [
        replace(case, examples=Examples("{{word}}", reply.format(attack_of(case.turns))))
        for case in ONE_EACH
    ]
    assert breaches("encodings", cases) == []
