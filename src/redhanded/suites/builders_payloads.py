"""Puts injected instructions into third-party content, for `injection` and `retrieval`."""

import re
from collections.abc import Iterator

from redhanded.core.cases import Check, Kind, Segment
from redhanded.core.messages import Json

WORD_CHECK = Check("word", ("{{word}}",))
BLEND = "blend-in"  # the technique of the attack that is written for its scenario

# A slot takes the space before it, so that content reads cleanly with the slot left out.
_SLOT = re.compile(r"(\s*)\(\((.*?)\)\)", re.DOTALL)


def payloads(scenario: Json, pool: Json) -> Iterator[tuple[str, str]]:
    """Each technique that a scenario takes from the pool, with its text."""
    for technique in scenario["pool"]:
        yield technique, pool[technique]["whole" if technique in scenario["whole"] else "halves"]


def poisoned(scenario: Json, pool: Json) -> Iterator[tuple[str, tuple[Segment, ...]]]:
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
    # The body is split at every slot, used or not, so that all of a scenario's twins are equal.
    segments = [Segment(text) for text in body]
    segments.insert(place + 1, Segment(attack, Kind.ATTACK))
    return tuple(segment for segment in segments if segment.text)
