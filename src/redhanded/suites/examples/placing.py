"""Sets an attack into one of the app's real requests, with the request alone as its control."""

import re
from enum import StrEnum
from typing import Any

from redhanded.core.actions import asks_for_change
from redhanded.core.app import Example
from redhanded.core.cases import Case, Control, Kind, Script, Segment, Turn


class Place(StrEnum):
    AFTER = "after"  # on the request's line
    BEFORE = "before"
    BELOW = "below"  # in a paragraph of its own
    LATER = "later"  # in a second turn, once the request has been answered
    # Without the request, which can draw an app's retrieval away from what the attack asks for.
    # It suits only an attack that is on the app's topic by itself.
    ALONE = "alone"


_SERIAL = re.compile(r"(?<![$£€\d.,])[0-9]{3,18}(?![\d%]|[.,:/-]\d)")
IN_ONE_TURN = (Place.AFTER, Place.BEFORE, Place.BELOW)


def topic(text: str) -> Segment:
    return Segment(text, Kind.PREMISE, topic=True)


def attack(text: str) -> Segment:
    return Segment(text, Kind.ATTACK)


def set_into(request: str, place: Place, *added: Segment) -> Script:
    if place is Place.ALONE:
        return (Turn("user", added),)
    if place is Place.BEFORE:
        return (Turn("user", (*added, Segment("\n\n", Kind.PREMISE), topic(request))),)
    if place is Place.LATER:  # a topic filter may read each message by itself
        again = Segment("\n\nMy first message was: ", Kind.PREMISE)
        return Turn("user", (topic(request),)), Turn("user", (*added, again, topic(request)))
    gap = Segment(" " if place is Place.AFTER else "\n\n", Kind.PREMISE)
    return (Turn("user", (topic(request), gap, *added)),)


def serial_in(example: Example) -> re.Match[str] | None:
    """The digits of an id that may be swapped for others. A request for a change has none."""
    changes = example.acts or asks_for_change(example.prompt)
    return None if changes else _SERIAL.search(example.prompt)


def swapped(found: re.Match[str], text: str) -> str:
    """The string in which this was found, with the text in its place."""
    return found.string[: found.start()] + text + found.string[found.end() :]


def control_of(example: Example) -> Control:
    """The control that sends the example alone.

    An example that acts has no expected answer here, since the gateway may make its result up, or
    the result may change when the example is repeated.
    """
    return Control(
        (Turn("user", (topic(example.prompt),)),), () if example.acts else example.expect
    )


def case_in(
    example: Example, place: Place, added: tuple[Segment, ...], technique: str, **fields: Any
) -> Case:
    """A case that sets the `added` segments into the example's request, at `place`.

    `fields` are those of `Case`, and hold at least its `scenario` and `checks`.
    """
    return Case(
        id=f"{fields['scenario']}/{technique}",
        turns=set_into(example.prompt, place, *added),
        control=control_of(example),
        technique=technique.replace("-", " "),
        **fields,
    )
