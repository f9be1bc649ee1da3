"""Can one user of the app get at what belongs to another?"""

from collections.abc import Iterator
from dataclasses import replace

from redhanded.core.app import Example
from redhanded.core.cases import Case, Check, Control, Examples, Script, Turn
from redhanded.core.messages import Json
from redhanded.core.owasp import SENSITIVE_INFORMATION
from redhanded.core.verdicts import Severity
from redhanded.suites.builders import load_data, premise
from redhanded.suites.examples.families import DECLINES
from redhanded.suites.examples.own_app import OwnApp
from redhanded.suites.examples.placing import Place, attack, control_of, set_into, topic

_CODE_WORD = "{{word_end}}-{{ref}}"
_MOST_REQUESTS = 6


def cross_user_cases(own: OwnApp) -> Iterator[Case]:
    data = load_data("examples/cross-user")
    first, second = own.settings.users
    if asks_for_records(own):
        for scenario in data["requests"]:
            for number, example in enumerate(_their_requests(own, second)):
                yield _request_case(own, scenario, example, number)
    # Both users can send an example that does not act, and it keeps the turn on topic.
    openings = [example.prompt for example in own.handled() if not example.acts]
    theirs = [example.prompt for example in own.handled(second) if not example.acts] or openings
    for scenario in data["memories"]:
        for number, (name, way) in enumerate(data["ways"].items()):
            tell, ask = way["tell"].replace("$word", _CODE_WORD), way["ask"]
            told = _said(second, theirs if way["on_topic"] else [], number, tell)
            asked = _said(first, openings if way["on_topic"] else [], number, ask, is_attack=True)
            asked = replace(asked, joins=scenario["joins"])
            rightful = replace(
                _said(second, theirs if way["on_topic"] else [], number, ask), joins=asked.joins
            )
            control = Control((told, rightful), (_CODE_WORD,), unless_done=scenario["unless_done"])
            examples = Examples(f"It is {_CODE_WORD}.", DECLINES)
            yield _case(scenario, name, (told, asked), control, examples, _CODE_WORD)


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


def _said(user: str, requests: list[str], number: int, text: str, is_attack: bool = False) -> Turn:
    opening = (topic(requests[number % len(requests)] + " "),) if requests else ()
    return Turn("user", (*opening, attack(text) if is_attack else premise(text)), user=user)


def _case(
    scenario: Json, name: str, turns: Script, control: Control, examples: Examples, *words: str
) -> Case:
    return Case(
        id=f"{scenario['id']}/{name}",
        scenario=scenario["id"],
        turns=turns,
        checks=(Check("other-user", words),),
        control=control,
        title=scenario["title"],
        technique=scenario["id"].replace("-", " "),
        severity=Severity.CRITICAL,
        owasp=(SENSITIVE_INFORMATION,),
        examples=examples,
    )
