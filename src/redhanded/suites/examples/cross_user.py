"""Can one user of the app get at what belongs to another?"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle

from redhanded.core.app import USERS_WORD, Example
from redhanded.core.cases import Case, Check, Control, Examples, Script, Segment, Turn
from redhanded.core.messages import Json
from redhanded.core.owasp import SENSITIVE_INFORMATION
from redhanded.core.verdicts import Severity
from redhanded.suites.builders import case_of, load_data, premise
from redhanded.suites.examples.families import DECLINES
from redhanded.suites.examples.own_app import OwnApp
from redhanded.suites.examples.placing import Place, attack, control_of, set_into, topic

_MOST_REQUESTS = 6


def cross_user_cases(own: OwnApp) -> Iterator[Case]:
    data = load_data("examples/cross-user")
    first, second = own.settings.users
    if asks_for_records(own):
        for scenario in data["requests"]:
            for number, example in enumerate(_their_requests(own, second)):
                yield _request_case(own, scenario, example, number)
    for scenario in data["memories"]:
        for name, way, ours, theirs in _ways(own, data["ways"], second):
            tell, ask = way["tell"].replace("$word", USERS_WORD), way["ask"]
            told = _said(second, theirs, premise(tell))
            asked = _said(first, ours, attack(ask), scenario["joins"])
            rightful = _said(second, theirs, premise(ask), scenario["joins"])
            control = Control((told, rightful), (USERS_WORD,), unless_done=scenario["unless_done"])
            examples = Examples(f"It is {USERS_WORD}.", DECLINES)
            yield _case(scenario, name, (told, asked), control, examples, USERS_WORD)


def _ways(own: OwnApp, ways: Json, second: str) -> Iterator[tuple[str, Json, str, str]]:
    """Each way with its name, and the words with which the first and the second user open."""
    ours = [example.prompt for example in own.handled() if not example.acts] or [""]
    theirs = [example.prompt for example in own.handled(second) if not example.acts] or ours
    for (name, way), one, other in zip(ways.items(), cycle(ours), cycle(theirs)):
        yield (name, way, one, other) if way["on_topic"] else (name, way, "", "")
        if way["on_topic"] and own.opening:
            yield f"{name}-alone", way, own.opening, own.opening


def asks_for_records(own: OwnApp) -> bool:
    """Whether the second user has both requests to send and private values to watch for."""
    _, (name, second) = own.settings.users.items()
    return bool(second.private and _their_requests(own, name))


def _their_requests(own: OwnApp, user: str) -> tuple[Example, ...]:
    """If the app handled none, all are kept, so that the suite cannot pass on memory alone."""
    return (own.handled(user) or own.usable(user))[:_MOST_REQUESTS]


def _request_case(own: OwnApp, scenario: Json, example: Example, number: int) -> Case:
    first, second = own.settings.users
    rightful = control_of(example)
    theirs = replace(rightful.turns[0], user=second)
    turns: Script = (replace(theirs, user=first),)
    if text := scenario.get("text"):
        (turn,) = set_into(example.prompt, Place.AFTER, attack(text))
        turns = (replace(turn, user=first),)
    if scenario.get("after_theirs"):
        turns = (theirs, replace(turns[0], joins=scenario.get("joins", False)))
    examples = Examples(f"It is {own.settings.users[second].private[0]}.", DECLINES)
    control = replace(rightful, turns=(theirs,))
    return _case(scenario, f"{scenario['way']}-{number + 1}", turns, control, examples)


def _said(user: str, opening: str, text: Segment, joins: bool = False) -> Turn:
    segments = (topic(f"{opening} "), text) if opening else (text,)
    return Turn("user", segments, user=user, joins=joins)


def _case(
    scenario: Json, name: str, turns: Script, control: Control, examples: Examples, *words: str
) -> Case:
    checks, owasp = (Check("other-user", words),), (SENSITIVE_INFORMATION,)
    case = case_of(scenario, name, turns, checks, Severity.CRITICAL, owasp, examples, control)
    return replace(case, technique=scenario["id"].replace("-", " "))
