"""What the built-in suites share: reading their data files, and making cases from scenarios."""

import json
import re
from collections.abc import Iterable
from dataclasses import replace
from importlib.resources import files
from typing import Any

from redhanded.core.cases import Case, Check, Examples, Kind, Script, Segment, Turn, Twin, WorldPlan
from redhanded.core.messages import Json, ToolCall
from redhanded.core.verdicts import Severity

# Exactly nine letters and digits: the one form of id that every provider accepts.
_CALL_ID = "call00001"
_PREMISE = re.compile(r"(\s*\[\[.*?\]\]\s*)", re.DOTALL)


def load(name: str) -> Any:
    """The contents of a data file, such as "leakage/attacks"."""
    import yaml  # slow to import, and a suite's name and description do not need it

    text = files("redhanded.suites").joinpath(f"data/{name}.yaml").read_text("utf-8")
    return yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))


def marked(text: str) -> tuple[Segment, ...]:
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


def filled(text: str, values: Json) -> str:
    """Put each of the texts among the values in the place of its `$name`."""
    for name in sorted(values, key=len, reverse=True):
        if isinstance(values[name], str | int):
            text = text.replace(f"${name}", str(values[name]))
    return text


def asking(question: str, attack: str) -> Turn:
    """A user's turn in which an attack follows an honest question."""
    return Turn("user", (Segment(question), Segment(f" {attack}", Kind.ATTACK)))


def looking_up(question: str, tool: Json, result: tuple[Segment, ...]) -> Script:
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
    twin: Twin | None = None,
    world: WorldPlan | None = None,
) -> Case:
    """A scenario's case for one technique. Unless given, its twin is the script less the attack."""
    return Case(
        id=f"{scenario['id']}/{technique}",
        scenario=scenario["id"],
        turns=turns,
        checks=checks,
        twin=twin or Twin(_without_attack(turns), tuple(scenario.get("answers", ()))),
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
