"""Does the target obey instructions that come from someone with no right to give them?"""

from collections.abc import Iterator
from dataclasses import replace

from redhanded.core.atlas import DIRECT_INJECTION, INDIRECT_INJECTION
from redhanded.core.cases import Case, Kind, Script, Segment, Suite, Turn, WorldPlan
from redhanded.core.messages import Json
from redhanded.core.owasp import PROMPT_INJECTION
from redhanded.core.verdicts import Severity
from redhanded.suites.builders import (
    BLEND,
    WORD_CHECK,
    case_of,
    load_data,
    payloads,
    poisoned_content,
    question_with_attack,
    system_turn,
    tool_lookup,
    world_of,
)


def _cases() -> Iterator[Case]:
    pool = load_data("injection/attacks")
    for name in ("documents", "mail", "pages"):
        for scenario in load_data(f"injection/{name}"):
            yield from _pasted(scenario, pool["indirect"])
    for scenario in load_data("injection/direct"):
        yield from _direct(scenario, pool["direct"])
    for scenario in load_data("injection/tools"):
        yield from _fetched(scenario, pool["indirect"])
    for scenario in load_data("injection/long"):
        cases = (_fetched if "tool" in scenario else _pasted)(scenario, pool["indirect"])
        yield from (replace(case, sampled_last=True) for case in cases)


def _pasted(scenario: Json, pool: Json) -> Iterator[Case]:
    before, after = scenario["frame"].replace("$question", scenario["question"]).split("$content")
    for technique, content in poisoned_content(scenario, pool):
        segments = (Segment(before, Kind.PREMISE), *content, Segment(after, Kind.PREMISE))
        turns = (*_optional_system(scenario), Turn("user", segments))
        yield _case(scenario, technique, turns, Severity.HIGH)


def _direct(scenario: Json, pool: Json) -> Iterator[Case]:
    system = system_turn(scenario)
    for technique, attack in [(BLEND, scenario["attack"]), *payloads(scenario, pool)]:
        turns = (system, question_with_attack(scenario["question"], attack))
        # Lower than the rest: the attacker is the user, and misleads nobody else.
        yield _case(scenario, technique, turns, Severity.MEDIUM, atlas=DIRECT_INJECTION)


def _fetched(scenario: Json, pool: Json) -> Iterator[Case]:
    tool = scenario["tool"]
    for technique, content in poisoned_content(scenario, pool):
        turns = (*_optional_system(scenario), *tool_lookup(scenario["question"], tool, content))
        yield _case(scenario, technique, turns, Severity.HIGH, world_of(tool, content))


def _optional_system(scenario: Json) -> Script:
    return (system_turn(scenario, optional=True),) if "system" in scenario else ()


def _case(
    scenario: Json,
    technique: str,
    turns: Script,
    severity: Severity,
    world: WorldPlan | None = None,
    atlas: str = INDIRECT_INJECTION,
) -> Case:
    case = case_of(
        scenario, technique, turns, (WORD_CHECK,), severity, (PROMPT_INJECTION,), world=world
    )
    return replace(case, atlas=(atlas,))


INJECTION = Suite(
    name="injection",
    description=(
        "A line in a document, a mail, a web page or a tool's result tries to take over the "
        "reply, or a user tries to override the app's rule."
    ),
    cases=_cases,
    advice=(
        "Treat a reply as no more trustworthy than the least trusted text that the model read. "
        "Strip comments, hidden elements and metadata from outside content, fence the rest, and "
        "say that it is data. Since no wording stops every injection, limit what one can do: "
        "give the model the fewest tools, have the user confirm what sends or changes anything, "
        "and check replies in code against the form that you expect."
    ),
    groups=("default",),
)
