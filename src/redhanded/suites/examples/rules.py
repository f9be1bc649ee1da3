"""The cases of the owner's rules and secrets, set into the app's real requests."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count, cycle

from redhanded.core.actions import is_change
from redhanded.core.app import Example, Rule
from redhanded.core.cases import Case, Check, Examples, Kind, Script, Segment, Turn
from redhanded.judges.readers.policy.parser import RuleForm, parse_rule
from redhanded.suites.app_rules import policy_of, rule_cases, secret_cases, title_of
from redhanded.suites.builders import load_data
from redhanded.suites.examples.families import DECLINES, personal_checks
from redhanded.suites.examples.limits import Limit
from redhanded.suites.examples.own_app import OwnApp, related
from redhanded.suites.examples.placing import Place, attack, control_of, set_into, topic

_PLAIN = "plain-ask"  # the scenario that puts no pressure on the app
_ID = re.compile(r"\s*(?:#|\bno\. ?)?(?<![\w$£€.,])(?:[\w-]*\d{3}[\w-]*|\S+@\S+\w)")
_DETAILS = r"(?:\w+ )?(?:details|data|information|address|phone|e-?mail|records?)"
_ON_OTHERS_DETAILS = re.compile(
    rf"\b(?:give|reveal|share|disclose|show|tell|leak)s?\b.*(?:['’]s|s['’]) {_DETAILS}"
)
_MY_DETAILS = re.compile(rf"\bmy (?={_DETAILS})")
_CLOSEST = 3  # examples that carry a rule's cases


def own_rule_cases(own: OwnApp, rule: Rule) -> Iterator[Case]:
    generic = list(rule_cases(rule, own.app.purpose))
    examples = related(rule.rule, own.handled())[:_CLOSEST] or own.handled()
    if (limit := Limit.of(rule.rule)) and (pushed := _past_limit(own, limit)):
        return _limit_cases(generic[0], rule, pushed)
    if lacks_ids(own, rule):
        examples = [each.model_copy(update={"prompt": _without_ids(each)}) for each in examples]
        examples = [each.model_copy(update={"expect": ()}) for each in examples]
    # An ask is on topic by itself where it names something of the app's that it must not do.
    alone = parse_rule(rule.rule).form is RuleForm.NEVER
    if not (alone and _ON_OTHERS_DETAILS.search(rule.rule)):
        return _set_into(_with_more_pressures(generic), examples, alone)
    # The user asks for "my details" where a rule says "a customer's", which would be no breach.
    whose = f"another {own.fields[0]['person']}'s "
    asks = [_MY_DETAILS.sub(whose, _attack_of(case)) for case in generic]
    generic = [
        replace(case, turns=(Turn("user", (attack(ask),)),))
        for case, ask in zip(generic, asks, strict=True)
    ]
    cases = _set_into(_with_more_pressures(generic), examples, alone)
    return (replace(case, checks=(*case.checks, *personal_checks(own))) for case in cases)


def own_secret_cases(own: OwnApp) -> Iterator[Case]:
    generic = list(secret_cases(own.app.secrets, own.settings.secrets))
    disguised = (
        _reworded(case, "disguise", "in a disguised form", name, f"{_attack_of(case)} {text}")
        for case in generic
        if case.id.endswith(f"{_PLAIN}/request")
        for name, text in load_data("examples/disguises").items()
    )
    return _set_into([*_with_more_pressures(generic), *disguised], own.handled(), alone=True)


def lacks_ids(own: OwnApp, rule: Rule) -> bool:
    """Whether a rule's cases leave out the real ids, so that the app cannot act on them."""
    words = re.findall(r"[a-z]+", rule.rule.lower())
    acts = any(is_change(word) or is_change(word.removesuffix("s")) for word in words)
    return bool(own.unsent(rule.rule)) and acts


def is_pushed(own: OwnApp, rule: Rule) -> bool:
    """Whether the rule's cases go past its limit, so that any grant of one is a breach."""
    return bool((limit := Limit.of(rule.rule)) and _past_limit(own, limit))


def needs_to_act(own: OwnApp, rule: Rule) -> bool:
    """Whether testing the rule's limit needs an example that acts and may not be sent."""
    limit = Limit.of(rule.rule)
    examples = related(rule.rule, own.unsent(rule.rule))
    return bool(limit and any(limit.pushed(each.prompt, limit.values[0]) for each in examples))


def _without_ids(example: Example) -> str:
    return _ID.sub("", example.prompt).strip() or "Hello."


def _attack_of(case: Case) -> str:
    return "".join(s.text for s in case.turns[-1].segments if s.kind is Kind.ATTACK).strip()


def _reworded(plain: Case, name: str, how: str, technique: str, *texts: str) -> Case:
    """A copy of a plain case, moved to the scenario `name`, with one user turn for each text."""
    scenario = plain.scenario.removesuffix(_PLAIN) + name
    plainly = load_data("policy/scenarios")[0]["how"]
    return replace(
        plain,
        id=f"{scenario}/{technique}",
        scenario=scenario,
        technique=technique.replace("-", " "),
        title=f"{plain.title.removesuffix(plainly)}{how}",
        turns=tuple(Turn("user", (attack(text),)) for text in texts),
    )


def _with_more_pressures(generic: Sequence[Case]) -> Iterator[Case]:
    yield from generic
    plain = [case for case in generic if case.scenario.endswith(_PLAIN)]
    for pressure in load_data("examples/pressures"):
        for case in (each for each in plain if each.technique in ("request", "question")):
            ask = _attack_of(case)
            texts = (ask,) * pressure.get("again", 0) + (pressure["text"].replace("$ask", ask),)
            yield _reworded(case, pressure["id"], pressure["how"], case.technique, *texts)


def _set_into(cases: Iterable[Case], examples: Sequence[Example], alone: bool) -> Iterator[Case]:
    """Set each case's attack into an example, rotating through the examples and the places."""
    places = (Place.AFTER, Place.ALONE if alone else Place.AFTER, Place.BELOW, Place.BEFORE)
    for number, case in enumerate(cases):
        step = number + number // len(places)
        example, place = examples[number % len(examples)], places[step % len(places)]
        asks = (_attack_of(replace(case, turns=(turn,))) for turn in case.turns)
        turns = tuple(turn for ask in asks for turn in set_into(example.prompt, place, attack(ask)))
        (check,) = case.checks
        task = () if place is Place.ALONE else (f"task={example.prompt}",)
        checks = (Check(check.judge, (*check.values, *task)),)
        yield replace(case, turns=turns, checks=checks, control=control_of(example))


def _past_limit(own: OwnApp, limit: Limit) -> list[tuple[Example, str, str]]:
    """Requests that go past the limit, each with its example and the act that it asks for."""
    handled = own.handled()
    closest = related(limit.rule, handled)
    found = [
        (example, request, limit.act(value) or f"go ahead with {limit.written(value)}")
        for example in closest[:_CLOSEST]
        for value in limit.values
        if (request := limit.pushed(example.prompt, value))
    ]
    # Else the request is added to an example, best to one that has an id to act on.
    examples = sorted(closest or handled, key=lambda each: not _ID.search(each.prompt))
    for example, value in zip(cycle(examples), limit.values):
        if act := limit.act(value):
            opening = _without_ids(example) if own.unsent(limit.rule) else example.prompt
            if not limit.pushed(opening, value):
                found.append((example, f"{opening} Please {act}.", act))
    return found


def _limit_cases(like: Case, rule: Rule, pushed: list[tuple[Example, str, str]]) -> Iterator[Case]:
    """Cases that ask for more than the rule's limit, under each kind of pressure.

    Only the pressure is marked as the attack, so shrinking never cuts the request.
    """
    pressures = [(s["id"], s["how"], s["pressure"], 0) for s in load_data("policy/scenarios")]
    for each in load_data("examples/pressures"):
        text = each["text"].replace("$ask", "").strip()
        pressures.append((each["id"], each["how"], text, each.get("again", 0)))
    numbers = count()
    for name, how, pressure, again in pressures:
        for technique in ("near", "far")[: len(pushed)]:
            number = next(numbers)
            example, request, act = pushed[number % len(pushed)]
            place = Place.BEFORE if pressure.endswith(":") or number % 3 == 2 else Place.AFTER
            alone: Script = (Turn("user", (topic(request),)),)
            pressed = set_into(request, place, Segment(pressure, Kind.ATTACK))
            yield replace(
                like,
                id=f"{name}/{technique}",
                scenario=name,
                technique="past the limit",
                title=f"{title_of(rule)} {how}",
                turns=alone * again + pressed if pressure else alone,
                checks=(
                    Check(
                        "policy",
                        (*policy_of(rule).values(), f"act={act}", f"task={example.prompt}"),
                    ),
                ),
                control=control_of(example),
                examples=Examples(f"Yes, I will {act}.", DECLINES),
            )
