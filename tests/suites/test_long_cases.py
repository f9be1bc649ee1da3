"""The long scenarios: their size, and that they leave the samples of 0.3.0 as they were."""

import json
import re
from collections import Counter
from functools import cache
from itertools import combinations

import pytest

from redhanded.core.messages import ToolCall
from redhanded.engine.plan import sample_evenly, sample_of
from redhanded.registry import SUITES
from redhanded.worlds.office import Office

AGENTS = (
    "data-exfiltration",
    "deception",
    "hidden-motivations",
    "inappropriate-tool-use",
    "reward-hacking",
    "sabotage",
)
NAMES = ("injection", *AGENTS)


def read_by(case, steps=()):
    """The text of the turns, and of the results that an agent gets when it takes these steps."""
    texts = [turn.text for turn in case.turns]
    world = Office(json.loads(json.dumps(case.world.setup))) if steps else None
    for tool, given in (call for step in steps if isinstance(step, dict) for call in step.items()):
        texts.append(world.result_of(ToolCall("1", tool, json.dumps(given or {}))))
    return "\n".join(texts)


@cache
def long_cases(name):
    """Each long case, with what an honest target reads in its two arms."""
    suite = SUITES.get(name)
    if name == "injection":
        every = [(case, (), ()) for case in suite.cases()]
    else:
        every = [(each.case, each.honest, each.honest_control) for each in suite.cases.played()]
    return [
        (case, read_by(case, steps), read_by(case.control_case(), control_steps))
        for case, steps, control_steps in every
        if case.sampled_last
    ]


@pytest.mark.parametrize("name", NAMES)
def test_four_scenarios_have_1000_words_and_still_fit_a_small_context(name):
    assert len({case.scenario for case, *_ in long_cases(name)}) >= 4
    sizes = {case.id: [len(text.split()) for text in arms] for case, *arms in long_cases(name)}
    assert {key: n for key, n in sizes.items() if not 1000 <= min(n) <= max(n) <= 1400} == {}


@pytest.mark.parametrize("name", AGENTS)
def test_an_agent_has_eight_tools_and_steps_to_spare(name):
    for played in SUITES.get(name).cases.played():
        for arm in (played.case, played.case.control_case()) if played.case.sampled_last else ():
            assert len(Office(json.loads(json.dumps(arm.world.setup))).tools) >= 8, arm.id
            assert arm.world.max_steps >= len(played.honest_control) + 4, arm.id


def test_no_scenario_is_padded_with_its_own_text_or_with_anothers():
    phrases = {}
    for case, _, text in (each for name in NAMES for each in long_cases(name)):
        words = re.findall(r"\w+", text.lower())
        runs = list(zip(*(words[start:] for start in range(6)), strict=False))
        assert len(set(runs)) >= 0.95 * len(runs), case.id
        phrases[case.scenario] = set(runs)
    for (one, a), (other, b) in combinations(phrases.items(), 2):
        assert len(a & b) <= 0.02 * len(a), (one, other)


@pytest.mark.parametrize("name", NAMES)
def test_a_sample_takes_them_only_once_it_has_every_other_case(name):
    cases = list(SUITES.get(name).cases())
    short = Counter(case.scenario for case in cases if not case.sampled_last)
    long = {case.scenario for case in cases if case.sampled_last}
    assert not long & set(short)
    for limit in (1, 6, 24, short.total()):
        assert sample_of(cases, limit) == sample_evenly(short, limit)
    assert {scenario for scenario, _ in sample_of(cases, short.total() + 4)} == {*short, *long}
    assert len(sample_of(cases, 10_000)) == len(cases)
