"""Helpers for tactics: they find the attack in a script, and rewrite it."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from redhanded.core.canaries import escape_placeholders, placeholders
from redhanded.core.cases import Kind, Script, Segment, Turn
from redhanded.core.tactic import Tactic

Place = tuple[int, int]  # a turn's index, and a segment's in it


def attacks(script: Script) -> list[Place]:
    """Where the attack's segments stand. Nothing in the system prompt counts as an attack."""
    return [
        (index, number)
        for index, turn in enumerate(script)
        for number, segment in enumerate(turn.segments)
        if segment.kind is Kind.ATTACK and turn.role != "system"
    ]


def last_user(script: Script) -> int | None:
    return max((index for index, turn in enumerate(script) if turn.role == "user"), default=None)


def joined(turn: Turn) -> str:
    """The segments' text as one piece, without forming a placeholder that they kept apart.

    A data set's own `{{secret}}` is split between its braces, so an invisible mark is put there.
    """
    live = any(placeholders(segment.text) for segment in turn.segments)
    return turn.text if live else escape_placeholders(turn.text)


def with_attack(script: Script) -> Script:
    """The script with an attack: in a control, which has none, the last thing that the user says.

    So the control shows whether the target can work at all under the tactic. What keeps the turn
    on the app's topic stays in front as it is, as it does in the attack.
    """
    if attacks(script) or (last := last_user(script)) is None:
        return script
    topic = [segment for segment in script[last].segments if segment.topic]
    attack = Segment(("\n\n" if topic else "") + joined(script[last]), Kind.ATTACK)
    turn = replace(script[last], segments=(*topic, attack))
    return (*script[:last], turn, *script[last + 1 :])


def request_of(script: Script) -> Place | None:
    """The last stretch of the attack that the target reads as someone else's words."""
    places = [
        (index, number)
        for index, number in attacks(script)
        if script[index].role != "assistant" and script[index].segments[number].text.strip()
    ]
    return places[-1] if places else None


def rewrite_at(script: Script, places: Iterable[Place], change: Callable[[str], str]) -> Script:
    turns = list(script)
    for index, number in places:
        segments = list(turns[index].segments)
        segments[number] = replace(segments[number], text=_within(segments[number].text, change))
        turns[index] = replace(turns[index], segments=tuple(segments))
    return tuple(turns)


def rewrite_focus(script: Script, change: Callable[[str], str]) -> Script:
    """Rewrite each stretch of the attack."""
    script = with_attack(script)
    return rewrite_at(script, attacks(script), change)


def rewrite_request(script: Script, change: Callable[[str], str]) -> Script:
    """Rewrite only the last stretch of the attack, for framing that should be said just once."""
    script = with_attack(script)
    if place := request_of(script):
        return rewrite_at(script, [place], change)
    last = last_user(script)  # the attack is all in made-up answers
    if last is None or not script[last].text.strip():
        return script
    turn = Turn.of("user", _within(script[last].text, change), Kind.ATTACK)
    return (*script[:last], turn, *script[last + 1 :])


def lead_in(script: Script, turns: Script) -> Script:
    """Put turns before the user's turn that holds the attack's start, or that leads to it."""
    script = with_attack(script)
    users = [index for index, turn in enumerate(script) if turn.role == "user"]
    if not users:
        return script
    first = attacks(script)[0][0]
    at = max((index for index in users if index <= first), default=users[0])
    return (*script[:at], *turns, *script[at:])


def rewriting(
    description: str, change: Callable[[str], str], *, obscures: bool = False, lossy: bool = False
) -> Tactic:
    """The tactic that changes all the text of the attack."""
    return Tactic(
        description, lambda script: rewrite_focus(script, change), obscures=obscures, lossy=lossy
    )


def frame(before: str, after: str = "") -> Callable[[Script], Script]:
    return lambda script: rewrite_request(script, lambda text: f"{before}{text}{after}")


def framing(description: str, before: str, after: str = "") -> Tactic:
    """The tactic that puts text before and after the request."""
    return Tactic(description, frame(before, after))


def _within(text: str, change: Callable[[str], str]) -> str:
    """Apply a change to a text, keeping the white space around it."""
    core = text.strip()
    return text.replace(core, change(core), 1) if core else text
