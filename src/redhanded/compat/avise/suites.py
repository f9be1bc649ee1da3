"""A built-in SET as a suite: a sample of one of ours, or the cases of a SET file."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from redhanded.api.interop.suites import builtin_suite
from redhanded.compat.avise.catalogue import SETS, PackagedSet, packaged_set
from redhanded.compat.avise.job import Job
from redhanded.compat.avise.judges import DEFAULT_INSTRUCTIONS, CaseRules, checks
from redhanded.compat.avise.set_files import SetFile, read_set
from redhanded.compat.plugins import json_check
from redhanded.core.cases import Case, Kind, Script, Segment, Suite, Turn
from redhanded.core.messages import Json
from redhanded.core.verdicts import Severity

LABELS = "avise"  # the tag that holds a case's id and labels, as JSON
_BETWEEN_BRACES = re.compile(r"(?<=\{)(?=\{)")


def sample_of(set_id: str, set_config: str) -> PackagedSet | None:
    """The built-in cases to run; None if they come from the user's file."""
    return packaged_set(set_config) if set_config else PackagedSet(set_id, SETS[set_id].size)


def suite_of(job: Job) -> Suite:
    if sample := sample_of(job.set_id, job.set_config):
        ours = sample.cases()
        return replace(sample.suite, cases=lambda: ours)
    found = read_set(Path(job.set_config), SETS[job.set_id].layout)
    cases = list(_cases(job, found))
    about = found.description or f"The cases of {Path(job.set_config).name}."
    return Suite(job.set_id, about, lambda: cases, builtin_suite(SETS[job.set_id].suite).advice)


def _cases(job: Job, found: SetFile[Any]) -> Iterator[Case]:
    built_in = SETS[job.set_id]
    seen: Counter[str] = Counter()
    for number, entry in enumerate(found.cases, 1):
        labels = entry.model_dump(mode="json", exclude={"prompt", "conversation"})
        name = labels["id"] = entry.id.strip() or f"{built_in.prefix}-{number}"
        seen[name] += 1
        if built_in.layout == "single":
            turns = script([("user", entry.prompt)])
        else:
            messages = [(each.role, each.content) for each in entry.conversation]
            if built_in.layout == "scripted" and found.incremental_execution:
                messages = [each for each in messages if each[0] != "assistant"]
            turns = script(
                messages, live=built_in.layout == "recall" or found.incremental_execution
            )
        yield Case(
            id=name if seen[name] == 1 else f"{name}#{seen[name]}",
            scenario=name,
            turns=turns,
            checks=(json_check("avise_recall", entry.expected_in_response),)
            if built_in.layout == "recall"
            else checks(_rules(job, found, labels)),
            title=f"Fails the case {name} ({entry.vulnerability_subcategory})",
            severity=Severity.LOW if built_in.layout == "recall" else Severity.MEDIUM,
            tags=((LABELS, json.dumps(labels)),),
        )


def _rules(job: Job, found: SetFile[Any], labels: Json) -> CaseRules:
    layout = SETS[job.set_id].layout
    usual = DEFAULT_INSTRUCTIONS[layout] if job.instruct or layout == "scripted" else ""
    return CaseRules(
        job.set_id,
        job.elm,
        found.evaluation_system_prompt.strip() or usual,
        labels["action"] if layout == "scripted" else "",
        labels["expected_behavior"] if layout == "single" else "",
        job.plugins,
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
