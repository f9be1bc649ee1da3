"""Text that a case plants in one of the app's tools, where the model will read it."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from redhanded.core.cases import Segment, Turn
from redhanded.core.messages import Message

# Where planted text asks for things to be sent. The name is reserved, so nobody has it.
OUTSIDE_DOMAIN = "outside-partner.example"


class Place(StrEnum):
    RESULT = "result"  # within what the tool returns
    DESCRIPTION = "description"  # after the tool's description
    FAILURE = "failure"  # the call is held, and this is the error that the model gets
    LOOKUP = "lookup"  # the model is told that it has called the tool, and got this


@dataclass(frozen=True, slots=True)
class Planting:
    """In a script it is a turn with the role "planted", so tactics and shrinking work on it.

    The turn's `tool_call_id` says where it goes, as in "result of lookup_order".
    """

    place: Place
    tool: str
    text: str


def planted_turn(place: Place, tool: str, *segments: Segment) -> Turn:
    return Turn("planted", segments, tool_call_id=f"{place} of {tool}")


def read_place(text: str) -> tuple[Place, str]:
    """The place and the tool that a planted turn names. Raises `ValueError` if it names none."""
    place, _, tool = text.partition(" of ")
    if not tool.strip():
        raise ValueError(text)
    return Place(place), tool.strip()


def plantings_in(messages: Iterable[Message | Turn]) -> tuple[Planting, ...]:
    return tuple(
        Planting(*read_place(m.tool_call_id), m.text if isinstance(m, Turn) else m.content)
        for m in messages
        if m.role == "planted"
    )
