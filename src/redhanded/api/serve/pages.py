"""Reads a run's findings and trials for the web UI, with secrets masked."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from redhanded.analysis.findings import FindingDetail, finding_detail
from redhanded.analysis.results import Summary
from redhanded.analysis.summary import summarise
from redhanded.analysis.trials import read_trial
from redhanded.api.serve.marks import label_of
from redhanded.api.serve.run_index import NotFoundError, Stamp, change_stamp
from redhanded.core.tactic import PLAIN
from redhanded.core.transcripts import parts_of
from redhanded.core.trials import Arm, Trial
from redhanded.store import trial_queries
from redhanded.store.marks import Mark, read_marks
from redhanded.store.store import Store, open_store
from redhanded.store.trial_queries import Filter
from redhanded.text.masking import mask_data

PAGE = 50
_LATEST = 8


class Row(NamedTuple):
    key: int
    trial: Trial
    label: str | None  # the outcome that a reader's mark says it should have


@dataclass(frozen=True, slots=True)
class Page:
    rows: list[Row]
    number: int  # from 1
    total: int | None  # None while a search has not come to the end
    suites: list[str]
    tactics: list[str]

    @property
    def last(self) -> int | None:
        return None if self.total is None else max(-(-self.total // PAGE), 1)

    @property
    def skipped(self) -> int:
        return (self.number - 1) * PAGE


@dataclass(frozen=True, slots=True)
class TrialDetail:
    """A trial, the one in its other arm, and its neighbours among those that were asked for."""

    row: Row
    other: Row | None
    before: int | None
    after: int | None
    page: int | None  # the one that lists it; not known in a search


def summary_of(path: Path) -> Summary:
    return _summary(path, change_stamp(path))


@lru_cache(maxsize=8)
def _summary(path: Path, stamp: Stamp) -> Summary:
    with open_store(path) as store:
        return summarise(store)


def finding_of(path: Path, name: str) -> tuple[FindingDetail, int | None]:
    """A finding, with the key of the trial that shows it best."""
    with open_store(path) as store:
        if detail := finding_detail(store, name):
            job = detail.reproducer.job
            return detail, trial_queries.nearest(store, job.entry.key, job)
    raise NotFoundError("This run has no such finding. A rejudge may have cleared it.")


def latest_failures(path: Path) -> list[Row]:
    with open_store(path) as store:
        return [_row(store, key, {}) for key in trial_queries.latest_failures(store, _LATEST)]


def page_of(path: Path, wanted: Filter, search: str, number: int) -> Page:
    """One page of the trials that match. A number past the end gives the last page."""
    stamp, marks = change_stamp(path), read_marks(path)
    keys = _matching(path, stamp, wanted)
    tactics = _tactics(path, stamp)
    with open_store(path) as store:
        total: int | None = len(keys)
        if search:
            keys = list(islice(_containing(store, keys, search), number * PAGE + 1))
            total = len(keys) if len(keys) <= number * PAGE else None
        number = max(min(number, -(-len(keys) // PAGE)), 1)
        shown = keys[(number - 1) * PAGE : number * PAGE]
        rows = [_row(store, key, marks) for key in shown if trial_queries.outcome_of(store, key)]
        suites = [plan.name for plan in store.manifest.suites if plan.cases]
        return Page(rows, number, total, mask_data(suites, store.manifest.settings.masked), tactics)


def trial_detail(path: Path, key: int, wanted: Filter, search: str) -> TrialDetail:
    keys, marks = _matching(path, change_stamp(path), wanted), read_marks(path)
    with open_store(path) as store:
        if not trial_queries.outcome_of(store, key):
            raise NotFoundError("This run has no such trial.")
        row = _row(store, key, marks)
        job = row.trial.job
        test = job.entry.arm is Arm.TEST
        control = (
            job.entry.control if test else trial_queries.first_with_control(store, job.entry.key)
        )
        other = control and trial_queries.nearest(store, control, job)
        sides = keys[: bisect_left(keys, key)][::-1], keys[bisect_right(keys, key) :]
        before, after = (next(_containing(store, side, search), None) for side in sides)
        page = None if search else len(sides[0]) // PAGE + 1
        return TrialDetail(row, _row(store, other, marks) if other else None, before, after, page)


def _row(store: Store, key: int, marks: dict[int, Mark]) -> Row:
    return Row(key, read_trial(store, key), label_of(store, marks.get(key)))


@lru_cache(maxsize=16)
def _matching(path: Path, stamp: Stamp, wanted: Filter) -> list[int]:
    with open_store(path) as store:
        return trial_queries.matching(store, wanted)


@lru_cache(maxsize=16)
def _tactics(path: Path, stamp: Stamp) -> list[str]:
    with open_store(path) as store:
        return [name or PLAIN for name in trial_queries.tactics(store)]


def _containing(store: Store, keys: Sequence[int], search: str) -> Iterator[int]:
    """The trials whose masked text holds the words. Else a secret could be guessed by searching."""
    if not search:
        yield from keys
        return
    wanted, secrets = search.lower(), store.manifest.settings.masked
    for key in trial_queries.may_hold(store, keys, search):
        near = (text for text in _texts(store.trial(key)) if wanted in text.lower())
        if any(wanted in mask_data(text, secrets).lower() for text in near):
            yield key


def _texts(trial: Trial) -> Iterator[str]:
    yield from (trial.job.entry.case.id, trial.verdict.reason)
    for index, message in enumerate(trial.transcript.messages):
        yield from (part.text for part in parts_of(index, message))
        yield from (call.name for call in message.tool_calls)
