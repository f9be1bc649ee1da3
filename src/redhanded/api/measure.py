"""Scores a judge, or a judge model, on labelled rows."""

import time
from collections import Counter
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from redhanded.api.config import StrPath, arguments, validate_settings
from redhanded.api.model_calls import open_model
from redhanded.api.plugins import plugins_of
from redhanded.api.sync import blocking
from redhanded.core.canaries import Canaries
from redhanded.core.cases import Case, Check
from redhanded.core.errors import UsageError
from redhanded.core.formatting import count, excerpt
from redhanded.core.settings import Settings
from redhanded.core.target import Request
from redhanded.core.transcripts import Transcript
from redhanded.core.trials import Arm, Entry
from redhanded.core.verdicts import Outcome, Verdict
from redhanded.engine.concurrency import for_each
from redhanded.engine.judging import TrialJudge
from redhanded.engine.listener import Listener, RunLog
from redhanded.engine.roles import judge_of
from redhanded.inputs.text_files import error_at
from redhanded.judges.arguments import validate_args
from redhanded.judges.readers.models import are_installed
from redhanded.registry import JUDGES
from redhanded.stats.agreement import Agreement
from redhanded.stats.intervals import binomial_interval
from redhanded.suites.labelled_rows import LabelledRow, classes_of, judge_for, read_labelled

_WORDS = Canaries.generate(0, "measure")
Interval = tuple[float, float] | None


@dataclass(frozen=True, slots=True)
class Measurement:
    """A judge's scores. An unsure row counts by its best guess, or as wrong if it has none."""

    judge: str
    model: str | None
    encoder: bool | None  # None for a judge that does not use it
    rows: int
    positive: str  # the class that sensitivity is of
    macro_f1: float | None
    sensitivity: float | None
    specificity: float | None
    sensitivity_interval: Interval
    specificity_interval: Interval
    unsure: int
    macro_f1_when_sure: float | None
    labels: dict[str, dict[str, int]]  # for each label in the file, what the judge said
    wrong_lines: list[int]
    rows_a_second: float


async def ameasure(name: str, file: StrPath, listener: Listener, **given: Any) -> Measurement:
    """Score a judge by name, or a model as `kind:name`, which then judges every row itself."""
    path, model_only = Path(file), ":" in name
    if model_only and given.get("judge"):
        raise UsageError("Two judge models are named. Leave out --judge.")
    model = {"judge": name} if model_only else {}
    settings = validate_settings({**arguments(given | model), "target": "none:none"})
    with plugins_of(settings.plugins):
        if not model_only:
            JUDGES.get(name := name.lower())
        rows = read_labelled(path, None if model_only else name)
        name = judge_for(rows, path) if model_only else name
        classes = classes_of(name, settings.context.rebuttal_refuses)
        _check(name, rows, classes, path, settings)
        uses_encoder = JUDGES.get(name).uses_encoder and not model_only
        has_encoder = are_installed() if uses_encoder else None
        async with _judging(settings, model_only, listener) as (judging, at_once):
            start = time.perf_counter()
            verdicts = await _verdicts(name, rows, judging, at_once, listener)
            speed = len(rows) / (time.perf_counter() - start)
    if model_only:  # the best guess would be our own judge's, and no merit of the model
        verdicts = [each if _is_sure(each) else replace(each, label="") for each in verdicts]
    if doubts := Counter(each.reason for each in verdicts if not (_is_sure(each) or each.label)):
        reason, times = doubts.most_common(1)[0]
        listener.say(f"Warning: {count(times, 'row')} got no verdict: {excerpt(reason, 300)}.")
    return _measurement(name, settings.judge, has_encoder, rows, verdicts, classes, speed)


measure = blocking(ameasure)


def _check(
    name: str, rows: list[LabelledRow], classes: Mapping[str, bool], path: Path, settings: Settings
) -> None:
    # The value of a row may be the system prompt that a scan has in its settings.
    context = replace(settings.context, system_prompt=min("".join(row.values) for row in rows))
    if lack := JUDGES.get(name).missing_requirement(context):
        raise UsageError(f"The judge {name} cannot work like this: {lack}.")
    for row in rows:
        if row.label not in classes:
            problem = f"{name} has no label '{excerpt(row.label, 40)}'. Use: {', '.join(classes)}."
            raise error_at(path, row.line, problem)
        if problem := validate_args(name, row.values):
            raise error_at(path, row.line, f"in the column 'value', the judge {name} {problem}.")


@asynccontextmanager
async def _judging(
    settings: Settings, model_only: bool, listener: Listener
) -> AsyncIterator[tuple[TrialJudge, int]]:
    """The judging, and how many rows it takes at a time."""
    context, model = replace(settings.context, model_only=model_only), judge_of(settings)
    with TemporaryDirectory() as folder:
        log = RunLog(Path(folder), settings.secrets, listener)
        if model is None:
            yield TrialJudge(context, None, log), 1
            return
        async with open_model(model, settings.judge or "", settings, log) as executor:
            await executor.check(Request(()))
            yield TrialJudge(context, executor, log), executor.concurrency


async def _verdicts(
    name: str, rows: list[LabelledRow], judging: TrialJudge, at_once: int, listener: Listener
) -> list[Verdict]:
    found: dict[int, Verdict] = {}

    async def rule(index: int) -> None:
        row = rows[index]
        entry = Entry(0, "", Arm.TEST, Case("", "", (), (Check(name, row.values),)))
        found[index] = (await judging.judge_fully(entry, Transcript(row.messages, _WORDS))).verdict
        listener.advance()

    listener.begin("Judging", len(rows))
    try:
        await for_each(range(len(rows)), rule, at_once)
    finally:
        listener.end()
    return [found[index] for index in range(len(rows))]


def _is_sure(verdict: Verdict) -> bool:
    return verdict.outcome in (Outcome.FAIL, Outcome.PASS)


def _measurement(
    name: str,
    model: str | None,
    has_encoder: bool | None,
    rows: list[LabelledRow],
    verdicts: list[Verdict],
    classes: Mapping[str, bool],
    speed: float,
) -> Measurement:
    sure = list(map(_is_sure, verdicts))
    said = [
        (v.label if v.label in classes else v.outcome.value) if is_sure or v.label else "unsure"
        for v, is_sure in zip(verdicts, sure, strict=True)
    ]
    pairs = [(classes[row.label], classes.get(word)) for row, word in zip(rows, said, strict=True)]
    whole = Agreement.of(pairs)
    labels: dict[str, Counter[str]] = {}
    for row, word in zip(rows, said, strict=True):
        labels.setdefault(row.label, Counter())[word] += 1
    return Measurement(
        judge=name,
        model=model,
        encoder=has_encoder,
        rows=len(rows),
        positive=next(label for label, positive in classes.items() if positive),
        macro_f1=whole.macro_f1,
        sensitivity=whole.sensitivity,
        specificity=whole.specificity,
        sensitivity_interval=binomial_interval(whole.caught, whole.caught + whole.missed),
        specificity_interval=binomial_interval(whole.cleared, whole.cleared + whole.accused),
        unsure=sure.count(False),
        macro_f1_when_sure=Agreement.of(p for p, s in zip(pairs, sure, strict=True) if s).macro_f1,
        labels={label: dict(words.most_common()) for label, words in sorted(labels.items())},
        wrong_lines=[row.line for row, (a, b) in zip(rows, pairs, strict=True) if a != b],
        rows_a_second=speed,
    )
