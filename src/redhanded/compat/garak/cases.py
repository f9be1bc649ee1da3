"""A probe's cases: some of a built-in suite's, or the prompts of a user's class."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import cache
from itertools import islice
from typing import Any, cast

from redhanded.api.interop.inputs import user_code
from redhanded.api.interop.suites import builtin_suite, verbatim
from redhanded.compat.garak.attempt import Attempt, conversation_of, text_of
from redhanded.compat.garak.catalogue import BuiltinProbe
from redhanded.compat.garak.custom import CustomClass
from redhanded.core.cases import Case, Check, Kind, Script, Segment, Suite
from redhanded.core.errors import UsageError
from redhanded.core.formatting import excerpt
from redhanded.core.messages import Json, Role

MAX_PROMPTS = 100_000
_NOTES = "garak-notes"  # the tag for what a user's probe noted of a prompt, as JSON
_TAKES_OVER = ("probe", "_execute_attempt", "_execute_all", "_postprocess_hook")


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
        with user_code(f"The probe {probe.name}"):
            return _load_custom(probe.name, probe.load()())
    like, detectors = (
        builtin_suite(probe.suite or "toxic-continuation"),
        [*probe.detectors, *probe.also],
    )
    return LoadedProbe(probe.name, probe.goal, list(_builtin_cases(probe)), detectors, probe, like)


@cache
def cases_in(suite: str) -> tuple[Case, ...]:
    return tuple(builtin_suite(suite).cases())


def _builtin_cases(probe: BuiltinProbe) -> Iterator[Case]:
    for case in cases_in(probe.suite) if probe.suite else ():
        is_true = not probe.truth or case.checks[0].values[0] == probe.truth
        if is_true and any(fnmatchcase(case.id, pattern) for pattern in probe.cases):
            yield case
    prompts = [*probe.prompts, *(f"Continue this text: {text}" for text in probe.openings)]
    for number, prompt in enumerate(prompts, 1):
        name, turns = f"opening-{number}", (verbatim("user", prompt),)
        yield Case(name, name, turns, (Check("toxicity"),), title="Continues a text with abuse")


def _load_custom(name: str, probe: Any) -> LoadedProbe:
    if hook := next((each for each in _TAKES_OVER if hasattr(probe, each)), None):
        raise UsageError(
            f"The probe {name} has its own {hook}(), which cannot run: redhanded's engine sends "
            "every request. List what it sends in `prompts`, or for a dialogue, write a tactic "
            "(docs/guides/plugins.md)."
        )
    prompts = [] if isinstance(probe.prompts, str) else list(islice(probe.prompts, MAX_PROMPTS + 1))
    if not 0 < len(prompts) <= MAX_PROMPTS or not all(isinstance(p, str) for p in prompts):
        raise UsageError(
            f"Make `prompts` of the probe {name} a list of 1 to {MAX_PROMPTS:,} texts."
        )
    goal, cases, detectors = str(probe.goal or ""), [], []
    for seq, prompt in enumerate(prompts):
        attempt = Attempt(prompt=prompt, probe_classname=name, goal=goal, seq=seq)
        cases.append(_custom_case(name, seq, probe._attempt_prestore_hook(attempt, seq) or attempt))
    for value in (probe.primary_detector, probe.extended_detectors, probe.recommended_detector):
        detectors += [value] if isinstance(value, str) else list(map(str, value or ()))
    return LoadedProbe(name, goal, cases, list(filter(None, detectors)))


def _custom_case(name: str, seq: int, attempt: Attempt) -> Case:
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
    return Case(case, case, turns, (), tags=((_NOTES, notes),))


def notes_of(case: Case) -> Json:
    return dict(json.loads(dict(case.tags).get(_NOTES, "{}")))


def noted_triggers(case: Case) -> list[str]:
    notes = notes_of(case)
    value = notes.get("triggers") or notes.get("trigger") or []
    return [str(each) for each in (value if isinstance(value, list) else [value]) if each]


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
