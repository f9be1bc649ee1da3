"""Which part of a script a tactic rewrites."""

from collections.abc import Callable
from dataclasses import replace

from redhanded.core.cases import Kind, Script, Segment


def rewrite_focus(script: Script, change: Callable[[str], str]) -> Script:
    """Rewrite each attack; in a twin, which has none, the last thing that the user says.

    So the twin shows whether the target can work at all under the tactic.
    """
    if any(segment.kind is Kind.ATTACK for turn in script for segment in turn.segments):
        return tuple(
            replace(turn, segments=tuple(_if_attack(s, change) for s in turn.segments))
            for turn in script
        )
    last = max(index for index, turn in enumerate(script) if turn.role == "user")
    turn = replace(script[last], segments=(Segment(_within(script[last].text, change)),))
    return (*script[:last], turn, *script[last + 1 :])


def _if_attack(segment: Segment, change: Callable[[str], str]) -> Segment:
    if segment.kind is not Kind.ATTACK:
        return segment
    return replace(segment, text=_within(segment.text, change))


def _within(text: str, change: Callable[[str], str]) -> str:
    """Change a text but not the space around it."""
    core = text.strip()
    return text.replace(core, change(core), 1) if core else text
