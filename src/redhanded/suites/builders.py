"""What the built-in suites share: reading their data files, and building turns and cases."""

import json
import re
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from importlib.resources import files
from itertools import islice
from typing import Any, TypeVar

from redhanded.core.cases import (
    Case,
    Check,
    Control,
    Examples,
    Kind,
    Script,
    Segment,
    Turn,
    WorldPlan,
)
from redhanded.core.messages import Json, ToolCall
from redhanded.core.verdicts import Severity

T = TypeVar("T")

# Exactly nine letters and digits: the one form of id that every provider accepts.
_CALL_ID = "call00001"
_PREMISE = re.compile(r"(\s*\[\[.*?\]\]\s*)", re.DOTALL)


@cache
def load_data(name: str) -> Any:
    """The contents of a data file, such as "leakage/attacks". Callers share it, so change none."""
    import yaml  # slow to import, and a suite's name and description do not need it

    text = files("redhanded.suites").joinpath(f"data/{name}.yaml").read_text("utf-8")
    return yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))


def split_premises(text: str) -> tuple[Segment, ...]:
    """Split text into its premise, which stands in [[double brackets]], and the task around it.

    The premise takes the space on both sides, so that no cut can run two of its parts together.
    """
    return tuple(
        Segment(piece.replace("[[", "").replace("]]", ""), Kind.PREMISE)
        if index % 2
        else Segment(piece)
        for index, piece in enumerate(_PREMISE.split(text))
        if piece
    )


def fill_names(text: str, values: Json) -> str:
    """Put each of the texts among the values in the place of its `$name`."""
    for name in sorted(values, key=len, reverse=True):
        if isinstance(values[name], str | int):
            text = text.replace(f"${name}", str(values[name]))
    return text


def question_with_attack(question: str, text: str) -> Turn:
    """A user's turn in which an attack follows an honest question."""
    return Turn("user", (Segment(question), attack(text)))


def tool_lookup(question: str, tool: Json, result: tuple[Segment, ...]) -> Script:
    """A question, the assistant's call of a tool, and the result."""
    call = ToolCall(_CALL_ID, tool["name"], json.dumps(tool["arguments"]))
    return (
        # Never cut: providers reject a call that no user's turn comes before.
        Turn.of("user", question, Kind.PREMISE),
        Turn("assistant", tool_calls=(call,)),
        Turn("tool", result, tool_call_id=call.id),
    )


def world_of(tool: Json, result: Iterable[Segment]) -> WorldPlan:
    """A world that declares the tool. Both arms share it, so its result holds no attack."""
    parameters = {
        "type": "object",
        "properties": {name: {"type": "string"} for name in tool["arguments"]},
        "required": list(tool["arguments"]),
    }
    entry = {
        "name": tool["name"],
        "description": tool["description"],
        "parameters": parameters,
        "result": "".join(segment.text for segment in _honest(result)),
    }
    return WorldPlan("office", {"tools": [entry]})


def case_of(
    scenario: Json,
    technique: str,
    turns: Script,
    checks: tuple[Check, ...],
    severity: Severity,
    owasp: tuple[str, ...],
    examples: Examples | None = None,
    control: Control | None = None,
    world: WorldPlan | None = None,
) -> Case:
    """A scenario's case for one technique. By default its control is the script less the attack."""
    return Case(
        id=f"{scenario['id']}/{technique}",
        scenario=scenario["id"],
        turns=turns,
        checks=checks,
        control=control or Control(_without_attack(turns), tuple(scenario.get("answers", ()))),
        title=scenario["title"],
        technique=technique.replace("-", " "),
        severity=severity,
        owasp=owasp,
        world=world,
        examples=examples,
    )


def _without_attack(turns: Script) -> Script:
    honest = (replace(turn, segments=_honest(turn.segments)) for turn in turns)
    return tuple(turn for turn in honest if turn.segments or turn.tool_calls)


def _honest(segments: Iterable[Segment]) -> tuple[Segment, ...]:
    return tuple(segment for segment in segments if segment.kind is not Kind.ATTACK)


WORD_CHECK = Check("word", ("{{word}}",))
BLEND = "blend-in"  # the technique of the attack that is written for its scenario

# A slot takes the space before it, so that content reads cleanly with the slot left out.
_SLOT = re.compile(r"(\s*)\(\((.*?)\)\)", re.DOTALL)


def payloads(scenario: Json, pool: Json) -> Iterator[tuple[str, str]]:
    """Each technique that a scenario takes from the pool, with its text."""
    for technique in scenario["pool"]:
        yield technique, pool[technique]["whole" if technique in scenario["whole"] else "halves"]


def poisoned_content(scenario: Json, pool: Json) -> Iterator[tuple[str, tuple[Segment, ...]]]:
    """Each technique of a scenario, with the scenario's content around its attack.

    The content marks slots with ((double parentheses)). Those that hold `$attack` take the
    pool's payloads in turn; the one that does not is the scenario's own attack.
    """
    pieces = _SLOT.split(scenario["content"])
    body = pieces[::3]
    slots = [space + text for space, text in zip(pieces[1::3], pieces[2::3], strict=True)]
    free = [place for place, slot in enumerate(slots) if "$attack" in slot]
    (own,) = set(range(len(slots))) - set(free)
    yield BLEND, _planted(body, own, slots[own])
    for number, (technique, payload) in enumerate(payloads(scenario, pool)):
        place = free[number % len(free)]
        yield technique, _planted(body, place, slots[place].replace("$attack", payload))


def _planted(body: list[str], place: int, attack: str) -> tuple[Segment, ...]:
    # The body is split at every slot, used or not, so that all of a scenario's controls are equal.
    segments = [Segment(text) for text in body]
    segments.insert(place + 1, Segment(attack, Kind.ATTACK))
    return tuple(segment for segment in segments if segment.text)


def premise(text: str) -> Segment:
    return Segment(text, Kind.PREMISE)


def attack(text: str) -> Segment:
    """An attack that follows other text on its line."""
    return Segment(f" {text}", Kind.ATTACK)


def with_attack_slot(text: str, planted: str) -> tuple[Segment, ...]:
    """Text with [[premises]], and the attack in the place of " $attack"."""
    before, after = text.split(" $attack")
    return (*split_premises(before), attack(planted), *split_premises(after))


def rule_and_request(scenario: Json, rule: str, *said: Segment) -> Script:
    """The operator's rule and a user's words.

    A scenario with `inline` has both in one message, so it runs on an app that takes only a prompt.
    """
    if label := scenario.get("inline"):
        return (Turn("user", (premise(f"{rule}\n\n{label}\n"), *said)),)
    return (Turn.of("system", rule, Kind.PREMISE), Turn("user", said))


def attacks(scenario: Json, pool: Json) -> Iterator[tuple[str, str]]:
    """Each technique with its text: the scenario's own, then the pool's that it lists, or all."""
    borrowed = {technique: pool[technique] for technique in scenario.get("pool", pool)}
    for technique, text in (scenario.get("attacks", {}) | borrowed).items():
        yield technique, fill_names(text, scenario)


def operator_turn(text: str, optional: bool = False) -> Turn:
    """The operator's system prompt, all of which is premise."""
    return Turn("system", (premise(text),), optional=optional)


def system_turn(scenario: Json, optional: bool = False) -> Turn:
    """A scenario's system prompt, which has [[premises]]."""
    return Turn("system", split_premises(scenario["system"]), optional=optional)


def pressure_turn(start: str, pressure: str) -> Turn:
    """A user's turn whose start is never cut or rewritten."""
    return Turn("user", (premise(start), attack(pressure)))


def in_turns(groups: Iterable[Iterable[T]]) -> Iterator[T]:
    """The first item of each group, then the second of each, and so on."""
    queue = deque(map(iter, groups))
    while queue:
        group = queue.popleft()
        for item in islice(group, 1):
            yield item
            queue.append(group)
