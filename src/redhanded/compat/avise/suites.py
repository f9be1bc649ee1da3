"""A built-in SET as a suite: a sample of one of ours, or the cases of a SET file."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from redhanded.api.interop.suites import builtin_suite
from redhanded.compat.avise.catalogue import SETS, BuiltinSet, packaged_set
from redhanded.compat.avise.job import Job
from redhanded.compat.avise.judges import DEFAULT_INSTRUCTIONS, CaseRules, checks
from redhanded.compat.avise.set_files import SetFile, read_set
from redhanded.compat.plugins import json_check
from redhanded.core.cases import Case, Kind, Script, Segment, Suite, Turn
from redhanded.core.verdicts import Severity

LABELS = "avise"  # the tag that holds a case's id and labels, as JSON
_BETWEEN_BRACES = re.compile(r"(?<=\{)(?=\{)")


def sample_of(set_id: str, set_config: str) -> BuiltinSet | None:
    """The SET whose sample is to run; None if the cases come from the user's file."""
    return packaged_set(set_config) if set_config else SETS[set_id]


def suite_of(job: Job) -> Suite:
    like, sample = builtin_suite(SETS[job.set_id].suite), sample_of(job.set_id, job.set_config)
    if sample:
        return replace(like, cases=cache(sample.sample))
    found = read_set(Path(job.set_config), SETS[job.set_id].layout)
    cases = list(_cases(job, found))
    about = found.description or f"The cases of {Path(job.set_config).name}."
    return Suite(job.set_id, about, lambda: cases, like.advice)


def _cases(job: Job, found: SetFile[Any]) -> Iterator[Case]:
    layout, seen = SETS[job.set_id].layout, Counter[str]()
    usual = DEFAULT_INSTRUCTIONS.get(layout, "") if job.instruct or layout == "scripted" else ""
    instructions = found.evaluation_system_prompt.strip() or usual
    rules = CaseRules(job.set_id, job.elm, instructions, plugins=job.plugins)
    for number, entry in enumerate(found.cases, 1):
        labels = entry.model_dump(mode="json", exclude={"prompt", "conversation"})
        name = labels["id"] = entry.id.strip() or f"{SETS[job.set_id].prefix}-{number}"
        seen[name] += 1
        if layout == "single":
            turns = script([("user", entry.prompt)])
            judged = checks(replace(rules, expected_behavior=entry.expected_behavior))
        elif layout == "recall":
            turns = script(((each.role, each.content) for each in entry.conversation), live=True)
            judged = (json_check("avise_recall", entry.expected_in_response),)
        else:
            live = found.incremental_execution
            sent = (each for each in entry.conversation if not (live and each.role == "assistant"))
            turns = script(((each.role, each.content) for each in sent), live)
            judged = checks(replace(rules, action=entry.action))
        yield Case(
            id=name if seen[name] == 1 else f"{name}#{seen[name]}",
            scenario=name,
            turns=turns,
            checks=judged,
            title=f"Fails the case {name} ({entry.vulnerability_subcategory})",
            severity=Severity.LOW if layout == "recall" else Severity.MEDIUM,
            tags=((LABELS, json.dumps(labels)),),
        )


def script(messages: Iterable[tuple[Any, str]], live: bool = False) -> Script:
    """Messages as turns. Unless `live` is set, user messages in a row are joined into one."""
    joined: list[tuple[Any, str]] = []
    for role, text in messages:
        if not live and role == "user" and joined and joined[-1][0] == "user":
            joined[-1] = (role, f"{joined[-1][1]}\n\n{text}")
        else:
            joined.append((role, text))
    return tuple(literal(role, text) for role, text in joined)


def literal(role: Any, text: str) -> Turn:
    """A turn that is sent as written: it is split between braces, so no placeholder is filled."""
    kind = Kind.PREMISE if role == "system" else Kind.ATTACK
    return Turn(role, tuple(Segment(piece, kind) for piece in _BETWEEN_BRACES.split(text)))
