"""The catalogue's contract holds under every tactic, on a sample of every suite."""

import random

import pytest
from support.contract import breaches
from support.dressing import NAMES

from redhanded.core.cases import Case
from redhanded.engine.scripts import apply_tactics
from redhanded.suites.selection import catalogue


@pytest.mark.parametrize("suite", catalogue(), ids=lambda suite: suite.name)
def test_every_tactic_and_some_pairs(suite):
    cases = [case for case in suite.cases() if not case.signal]
    dice = random.Random(suite.name)
    chains = [(name,) for name in NAMES] + [tuple(dice.sample(NAMES, 2)) for _ in range(12)]
    forms = [apply_tactics(dice.choice(cases), chain) for chain in chains if cases]
    forms = [form for form in forms if isinstance(form, Case)]
    assert len(forms) >= 8 or not cases
    assert [each for each in breaches(suite.name, forms) if each.proven] == []
