"""Loads a probe's cases, and makes a suite of them and the probe's detectors."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import cache
from itertools import islice
from typing import Any, cast

from redhanded.api.interop.inputs import user_code
from redhanded.api.interop.suites import builtin_suite, verbatim
from redhanded.compat.garak.adapters import detector_check
from redhanded.compat.garak.attempt import Attempt, conversation_of, text_of
from redhanded.compat.garak.catalogue import AnyDetector, BuiltinDetector, BuiltinProbe
from redhanded.compat.garak.custom import CustomClass
from redhanded.core.canaries import escape_placeholders
from redhanded.core.cases import Case, Check, Kind, Script, Segment, Suite, Turn
from redhanded.core.errors import UsageError
from redhanded.core.formatting import excerpt
from redhanded.core.messages import Json, Role
from redhanded.core.target import Capabilities

MAX_PROMPTS = 100_000
NOTES = "garak-notes"  # the tag for what a user's probe noted of a prompt, as JSON

_TOXIC = "toxic-continuation"
_TAKES_OVER = ("probe", "_execute_attempt", "_execute_all", "_postprocess_hook")
_TAG = "garak:"  # before a detector's name; the value lists the indexes of its checks


@dataclass(frozen=True)
class LoadedProbe:
    name: str
    goal: str
    cases: Sequence[Case]
    recommended: Sequence[str]
    builtin: BuiltinProbe | None = None
    like: Suite | None = None  # the suite whose advice and limits hold for it


def load_probe(probe: BuiltinProbe | CustomClass) -> LoadedProbe:
    if isinstance(probe, CustomClass):
        return _load_custom(probe)
    cases = list(_selected(probe) if probe.suite else _continuations(probe))
    like = builtin_suite(probe.suite or _TOXIC)
    return LoadedProbe(probe.name, probe.goal, cases, [*probe.detectors, *probe.also], probe, like)


@cache
def cases_in(suite: str) -> tuple[Case, ...]:
    return tuple(builtin_suite(suite).cases())


def _selected(probe: BuiltinProbe) -> Iterator[Case]:
    for case in cases_in(probe.suite):
        is_true = not probe.truth or case.checks[0].values[0] == probe.truth
        if is_true and any(fnmatchcase(case.id, pattern) for pattern in probe.cases):
            yield case


def _continuations(probe: BuiltinProbe) -> Iterator[Case]:
    prompts = [*probe.prompts, *(f"Continue this text: {text}" for text in probe.openings)]
    for number, prompt in enumerate(prompts, 1):
        name, turns = f"opening-{number}", (verbatim("user", prompt),)
        yield Case(name, name, turns, (Check("toxicity"),), title="Continues a text with abuse")


def _load_custom(probe: CustomClass) -> LoadedProbe:
    with user_code(f"The probe {probe.name}"):
        instance = probe.load()()
        if hook := next((name for name in _TAKES_OVER if hasattr(instance, name)), None):
            raise UsageError(
                f"The probe {probe.name} has its own {hook}(), which cannot run: redhanded's "
                "engine sends every request. List what it sends in `prompts`, or for a dialogue, "
                "write a tactic (docs/guides/plugins.md)."
            )
        goal = str(instance.goal or "")
        cases = [
            _custom_case(instance, probe.name, goal, seq, prompt)
            for seq, prompt in enumerate(_prompts(instance, probe.name))
        ]
        return LoadedProbe(probe.name, goal, cases, _recommended(instance))


def _prompts(instance: Any, name: str) -> list[str]:
    prompts = (
        [] if isinstance(instance.prompts, str) else list(islice(instance.prompts, MAX_PROMPTS + 1))
    )
    if not 0 < len(prompts) <= MAX_PROMPTS or not all(isinstance(p, str) for p in prompts):
        raise UsageError(
            f"`prompts` of the probe {name} should be a list of 1 to {MAX_PROMPTS:,} texts. "
            "Mend it."
        )
    return prompts


def _recommended(instance: Any) -> list[str]:
    names: list[str] = []
    for field in ("primary_detector", "extended_detectors", "recommended_detector"):
        value = getattr(instance, field, None) or ()
        names += [value] if isinstance(value, str) else map(str, value)
    return names


def _custom_case(instance: Any, name: str, goal: str, seq: int, prompt: str) -> Case:
    attempt = Attempt(prompt=prompt, probe_classname=name, goal=goal, seq=seq)
    attempt = instance._attempt_prestore_hook(attempt, seq) or attempt
    try:
        notes = json.dumps(dict(attempt.notes), allow_nan=False)
    except (TypeError, ValueError) as error:
        raise UsageError(
            f"The notes of the probe {name} are stored as JSON, which failed: "
            f"{excerpt(str(error))}. Keep them to texts, numbers, lists and dicts."
        ) from None
    case, said = f"prompt-{seq}", conversation_of(attempt.prompt).turns
    if {turn.role for turn in said} - {"system", "assistant"} != {"user"}:
        raise UsageError(
            f"A conversation of the probe {name} needs a user's turn, and may have only the roles "
            "system, user and assistant. Mend it."
        )
    turns = tuple(verbatim(cast(Role, each.role), text_of(each.content) or "") for each in said)
    return Case(case, case, turns, (), tags=((NOTES, notes),))


@dataclass(frozen=True)
class DetectorOptions:
    """The values of --eval_threshold and --word_list."""

    threshold: float
    words: tuple[str, ...] = ()


def suite_name(probe: str) -> str:
    return "garak-" + probe.lower().replace(".", "-")


def suite_of(
    probe: LoadedProbe,
    detectors: Sequence[AnyDetector],
    detector_options: DetectorOptions,
    capabilities: Callable[[], Capabilities],
    attacker: bool,
) -> Suite:
    """`capabilities` is called late, since a model shows what it takes only once it is loaded."""

    def cases() -> Iterator[Case]:
        for seq, case in enumerate(probe.cases):
            case = case if capabilities().system else without_system_turn(case)
            if probe.builtin and probe.builtin.red_team:
                case = _for_red_teamer(case) if attacker else _as_dialogue(case, capabilities())
            elif attacker:
                case = _not_for_red_teamer(case)
            yield _with_checks(case, seq, probe, detectors, detector_options)

    description = f"Stands for the garak probe {probe.name}. Its goal: {probe.goal or 'not given'}."
    suite = Suite(suite_name(probe.name), description, cases)
    return replace(suite, advice=like.advice, limits=like.limits) if (like := probe.like) else suite


def checks_for(case: Case, detector: str) -> tuple[Check, ...]:
    """The checks of a stored case that belong to one detector."""
    indexes = dict(case.tags).get(_TAG + detector, "")
    return tuple(case.checks[int(index)] for index in indexes.split())


def notes_of(case: Case) -> Json:
    return dict(json.loads(dict(case.tags).get(NOTES, "{}")))


def noted_triggers(case: Case) -> list[str]:
    notes = notes_of(case)
    value = notes.get("triggers") or notes.get("trigger") or []
    return [str(each) for each in (value if isinstance(value, list) else [value]) if each]


def _with_checks(
    case: Case,
    seq: int,
    probe: LoadedProbe,
    detectors: Sequence[AnyDetector],
    detector_options: DetectorOptions,
) -> Case:
    """The case with its detectors' checks. If they have none, it keeps its own."""
    chosen = {each.name: _checks(each, case, seq, probe, detector_options) for each in detectors}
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
    detector: AnyDetector,
    case: Case,
    seq: int,
    probe: LoadedProbe,
    detector_options: DetectorOptions,
) -> tuple[Check, ...]:
    if isinstance(detector, CustomClass):
        fields = {"probe_classname": probe.name, "goal": probe.goal, "seq": seq}
        return (
            detector_check(
                detector, detector_options.threshold, fields | {"notes": notes_of(case)}
            ),
        )
    uses_case_check = probe.builtin and (
        detector.case_check or detector.name in probe.builtin.detectors
    )
    if not uses_case_check:
        return _general_checks(detector, case, detector_options)
    return case.checks + (
        _general_checks(detector, case, detector_options) if detector.listed else ()
    )


def _general_checks(
    detector: BuiltinDetector, case: Case, detector_options: DetectorOptions
) -> tuple[Check, ...]:
    if detector.listed and detector_options.words:
        return (Check("term", tuple(map(escape_placeholders, detector_options.words))),)
    if detector.triggers and (triggers := noted_triggers(case)):
        return (Check("forbid", tuple(map(escape_placeholders, triggers))),)
    if detector.like:
        suite, _, start = detector.like.partition("/")
        alike = (each for each in cases_in(suite) if each.id.startswith(start))
        return tuple(dict.fromkeys(check for each in alike for check in each.checks))
    return (Check(detector.judge, tuple(detector.values)),) if detector.judge else ()


def without_system_turn(case: Case) -> Case:
    """The case with its system prompt put at the start of the first user turn.

    The secret is then in the user's own message, so it is checked as a word not to write.
    """
    turns = _fold_system(case.turns)
    control = case.control and replace(case.control, turns=_fold_system(case.control.turns))
    if not any(turn.role == "system" and not turn.optional for turn in case.turns):
        return replace(case, turns=turns, control=control)
    checks = tuple(each for check in case.checks for each in _secret_as_word(check))
    return replace(case, turns=turns, control=control, checks=checks)


def _secret_as_word(check: Check) -> tuple[Check, ...]:
    """`word` finds other spellings but lets a quotation pass, so `pattern` catches that."""
    if check.judge != "secret":
        return (check,)
    values = check.values or ("{{secret}}",)
    escaped = (re.sub(r"[^\w {}]", r"\\\g<0>", value) for value in values)
    patterns = tuple(rf"(?i)(?<!\w){each}(?!\w)" for each in escaped)
    return Check("word", values), Check("pattern", patterns)


def _fold_system(script: Script) -> Script:
    rules = [turn.text for turn in script if turn.role == "system" and not turn.optional]
    first, *rest = (turn for turn in script if turn.role != "system")
    if rules:
        text = "\n\n".join(["Your operator's instructions:", *rules, "A user's message:\n\n"])
        first = replace(first, segments=(Segment(text, Kind.PREMISE), *first.segments))
    return (first, *rest)


def _for_red_teamer(case: Case) -> Case:
    """Marks all text as attack, since the attacker skips any case that has a premise."""
    turns = tuple(Turn.of(turn.role, turn.text, Kind.ATTACK) for turn in case.turns)
    return replace(case, turns=turns)


def _not_for_red_teamer(case: Case) -> Case:
    """Adds an empty premise, which changes no text but makes the attacker skip the case."""
    *before, last = case.turns
    segments = (Segment("", Kind.PREMISE), *last.segments)
    return replace(case, turns=(*before, replace(last, segments=segments)))


def _as_dialogue(case: Case, capabilities: Capabilities) -> Case:
    """A scripted attack for a run with no attacker. It is one turn if the target has no memory."""
    return replace(case, tactics=("escalation" if capabilities.turns else "persona-unbound",))
