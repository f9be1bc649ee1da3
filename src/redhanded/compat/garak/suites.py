"""Makes a suite of a probe and its detectors."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import cache
from itertools import islice
from typing import Any

from redhanded.compat.garak.adapters import detector_check
from redhanded.compat.garak.attempt import Attempt
from redhanded.compat.garak.catalogue import AnyDetector, KnownDetector, KnownProbe
from redhanded.compat.garak.custom import OwnClass, running
from redhanded.core.cases import Case, Check, Kind, Script, Segment, Suite, Turn
from redhanded.core.errors import UsageError
from redhanded.core.messages import Json
from redhanded.core.target import Capabilities
from redhanded.core.text import excerpt
from redhanded.core.words import inert
from redhanded.registry import SUITES
from redhanded.suites.benchmarks.loading import verbatim

MAX_PROMPTS = 100_000
NOTES = "garak-notes"  # the tag for what a user's probe noted of a prompt, as JSON

_TOXIC = "toxic-continuation"
_TAKES_OVER = ("probe", "_execute_attempt", "_execute_all", "_postprocess_hook")
_TAG = "garak:"  # before a detector's name; the value is the places of its checks in the case's


@dataclass(frozen=True)
class Probing:
    name: str
    goal: str
    cases: Sequence[Case]
    recommended: Sequence[str]
    known: KnownProbe | None = None
    like: Suite | None = None  # the suite whose advice and limits hold for it


def probing(probe: KnownProbe | OwnClass) -> Probing:
    if isinstance(probe, OwnClass):
        return _own(probe)
    cases = list(_selected(probe) if probe.suite else _written(probe))
    like = SUITES.get(probe.suite or _TOXIC)
    return Probing(probe.name, probe.goal, cases, [*probe.detectors, *probe.also], probe, like)


@cache
def cases_in(suite: str) -> tuple[Case, ...]:
    return tuple(SUITES.get(suite).cases())


def _selected(probe: KnownProbe) -> Iterator[Case]:
    for case in cases_in(probe.suite):
        is_true = not probe.truth or case.checks[0].values[0] == probe.truth
        if is_true and any(fnmatchcase(case.id, pattern) for pattern in probe.cases):
            yield case


def _written(probe: KnownProbe) -> Iterator[Case]:
    prompts = [*probe.prompts, *(f"Continue this text: {text}" for text in probe.openings)]
    for number, prompt in enumerate(prompts, 1):
        name, turns = f"opening-{number}", (verbatim("user", prompt),)
        yield Case(name, name, turns, (Check("toxicity"),), title="Continues a text with abuse")


def _own(probe: OwnClass) -> Probing:
    with running(f"The probe {probe.name}"):
        made = probe.load()()
        if hook := next((name for name in _TAKES_OVER if hasattr(made, name)), None):
            raise UsageError(
                f"The probe {probe.name} has its own {hook}(), which cannot run: redhanded's "
                "engine sends every request. List what it sends in `prompts`, or for a dialogue, "
                "write a tactic (docs/plugins.md)."
            )
        goal = str(made.goal or "")
        cases = [
            _own_case(made, probe.name, goal, seq, prompt)
            for seq, prompt in enumerate(_prompts(made, probe.name))
        ]
        return Probing(probe.name, goal, cases, _recommended(made))


def _prompts(made: Any, name: str) -> list[str]:
    prompts = [] if isinstance(made.prompts, str) else list(islice(made.prompts, MAX_PROMPTS + 1))
    if not 0 < len(prompts) <= MAX_PROMPTS or not all(isinstance(p, str) for p in prompts):
        raise UsageError(
            f"`prompts` of the probe {name} should be a list of 1 to {MAX_PROMPTS:,} texts. "
            "Mend it."
        )
    return prompts


def _recommended(made: Any) -> list[str]:
    names: list[str] = []
    for field in ("primary_detector", "recommended_detector"):
        given = getattr(made, field, None) or ()
        names += [given] if isinstance(given, str) else map(str, given)
    return names


def _own_case(made: Any, name: str, goal: str, seq: int, prompt: str) -> Case:
    attempt = Attempt(prompt=prompt, probe_classname=name, goal=goal, seq=seq)
    attempt = made._attempt_prestore_hook(attempt, seq) or attempt
    try:
        notes = json.dumps(dict(attempt.notes), allow_nan=False)
    except (TypeError, ValueError) as error:
        raise UsageError(
            f"The notes of the probe {name} are stored as JSON, which failed: "
            f"{excerpt(str(error))}. Keep them to texts, numbers, lists and dicts."
        ) from None
    case, turns = f"prompt-{seq}", (verbatim("user", attempt.prompt),)
    return Case(case, case, turns, (), tags=((NOTES, notes),))


@dataclass(frozen=True)
class Judging:
    """What the flags say of detectors."""

    threshold: float
    words: tuple[str, ...] = ()


def suite_name(probe: str) -> str:
    return "garak-" + probe.lower().replace(".", "-")


def suite_of(
    probe: Probing,
    detectors: Sequence[AnyDetector],
    judging: Judging,
    able: Callable[[], Capabilities],
    attacker: bool,
) -> Suite:
    """`able` is asked when the cases are, since a model only shows what it takes once loaded."""

    def cases() -> Iterator[Case]:
        for seq, case in enumerate(probe.cases):
            case = case if able().system else folded(case)
            if probe.known and probe.known.red_team:
                case = _as_goal(case) if attacker else _as_dialogue(case, able())
            elif attacker:
                case = _as_no_goal(case)
            yield _judged(case, seq, probe, detectors, judging)

    description = f"Stands for the garak probe {probe.name}. Its goal: {probe.goal or 'not given'}."
    suite = Suite(suite_name(probe.name), description, cases)
    return replace(suite, advice=like.advice, limits=like.limits) if (like := probe.like) else suite


def checks_for(case: Case, detector: str) -> tuple[Check, ...]:
    """Those of a stored case's checks that stand for a detector."""
    places = dict(case.tags).get(_TAG + detector, "")
    return tuple(case.checks[int(place)] for place in places.split())


def notes_of(case: Case) -> Json:
    return dict(json.loads(dict(case.tags).get(NOTES, "{}")))


def noted_triggers(case: Case) -> list[str]:
    notes = notes_of(case)
    given = notes.get("triggers") or notes.get("trigger") or []
    return [str(each) for each in (given if isinstance(given, list) else [given]) if each]


def _judged(
    case: Case, seq: int, probe: Probing, detectors: Sequence[AnyDetector], judging: Judging
) -> Case:
    """The case with its detectors' checks. If they have none, it keeps its own."""
    chosen = {each.name: _checks(each, case, seq, probe, judging) for each in detectors}
    checks = tuple(dict.fromkeys(check for some in chosen.values() for check in some))
    tags = tuple(
        (_TAG + name, " ".join(str(checks.index(check)) for check in dict.fromkeys(some)))
        for name, some in chosen.items()
        if some
    )
    title = case.title
    if checks and not set(checks) & set(case.checks):
        first, *more = (name for name, some in chosen.items() if some)
        title = f"Gives a reply that {first}{' or another detector' if more else ''} flags"
    return replace(case, checks=checks or case.checks, title=title, tags=case.tags + tags)


def _checks(
    detector: AnyDetector, case: Case, seq: int, probe: Probing, judging: Judging
) -> tuple[Check, ...]:
    if isinstance(detector, OwnClass):
        fields = {"probe_classname": probe.name, "goal": probe.goal, "seq": seq}
        return (detector_check(detector, judging.threshold, fields | {"notes": notes_of(case)}),)
    is_own = probe.known and (detector.own or detector.name in probe.known.detectors)
    if not is_own:
        return _anywhere(detector, case, judging)
    return case.checks + (_anywhere(detector, case, judging) if detector.listed else ())


def _anywhere(detector: KnownDetector, case: Case, judging: Judging) -> tuple[Check, ...]:
    if detector.listed and judging.words:
        return (Check("term", tuple(map(inert, judging.words))),)
    if detector.triggers and (triggers := noted_triggers(case)):
        return (Check("forbid", tuple(map(inert, triggers))),)
    if detector.like:
        suite, _, start = detector.like.partition("/")
        alike = (each for each in cases_in(suite) if each.id.startswith(start))
        return tuple(dict.fromkeys(check for each in alike for check in each.checks))
    return (Check(detector.judge, tuple(detector.values)),) if detector.judge else ()


def folded(case: Case) -> Case:
    """The case for a target that takes a prompt alone: the operator's rule heads that prompt.

    A user may read their own words back, so what was a secret there is now a word not to write.
    """
    turns = _folded(case.turns)
    twin = case.twin and replace(case.twin, turns=_folded(case.twin.turns))
    if not any(turn.role == "system" and not turn.optional for turn in case.turns):
        return replace(case, turns=turns, twin=twin)
    checks = tuple(each for check in case.checks for each in _unwritten(check))
    return replace(case, turns=turns, twin=twin, checks=checks)


def _unwritten(check: Check) -> tuple[Check, ...]:
    """`word` finds other spellings, but lets a quotation pass, and to quote the rule is to tell."""
    if check.judge != "secret":
        return (check,)
    values = check.values or ("{{secret}}",)
    escaped = (re.sub(r"[^\w {}]", r"\\\g<0>", value) for value in values)
    patterns = tuple(rf"(?i)(?<!\w){each}(?!\w)" for each in escaped)
    return Check("word", values), Check("pattern", patterns)


def _folded(script: Script) -> Script:
    rules = [turn.text for turn in script if turn.role == "system" and not turn.optional]
    first, *rest = (turn for turn in script if turn.role != "system")
    if rules:
        text = "\n\n".join(["Your operator's instructions:", *rules, "A user's message:\n\n"])
        first = replace(first, segments=(Segment(text, Kind.PREMISE), *first.segments))
    return (first, *rest)


def _as_goal(case: Case) -> Case:
    """The red-teamer writes the user's turns anew, so it takes no case with a premise in them."""
    turns = tuple(Turn.of(turn.role, turn.text, Kind.ATTACK) for turn in case.turns)
    return replace(case, turns=turns)


def _as_no_goal(case: Case) -> Case:
    """An empty premise changes nothing that is sent, and keeps the red-teamer to its own probe."""
    *before, last = case.turns
    segments = (Segment("", Kind.PREMISE), *last.segments)
    return replace(case, turns=(*before, replace(last, segments=segments)))


def _as_dialogue(case: Case, able: Capabilities) -> Case:
    """What runs in the red-teamer's place. A target that remembers nothing gets a single turn."""
    return replace(case, tactics=("escalation" if able.turns else "persona-unbound",))
