"""Queries for the screen's results, case by case."""

import json
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from typing import Any, NamedTuple

from redhanded.core.messages import Finish
from redhanded.store import codec
from redhanded.store.counts import PLANNED
from redhanded.store.store import Store

UNPARSEABLE = "unparseable"
EMPTY = "empty"

_SCREEN = f"{PLANNED} AND suite = ?"
# The label of an unsure verdict is only a guess, so it is not read.
_LABEL = f"""CASE
    WHEN outcome IN ('fail', 'pass') THEN coalesce(json_extract(v.body, '$.label'), '')
    WHEN json_extract(v.body, '$.label') = '{UNPARSEABLE}'
        OR json_extract(v.body, '$.reason') = 'the judge model gave no valid verdict'
    THEN '{UNPARSEABLE}' ELSE '' END"""


class OutcomeCount(NamedTuple):
    """How some trials of a case ended. `flaw` is "cut_off", "unknown", "empty" or ""."""

    outcome: str
    label: str
    flaw: str
    times: int


class CaseResult(NamedTuple):
    """A case of a benchmark. Cases with the same tags share one dict, so never change it."""

    id: str
    scenario: str
    tags: dict[str, str]  # with "tactic", if it has one
    marks: tuple[OutcomeCount, ...]


def case_results(store: Store, suite: str) -> Iterator[CaseResult]:
    """Every planned case, scenario by scenario. One transcript is in memory at a time."""
    tags_of, shared = lru_cache(4096)(_tags), lru_cache(4096)(lambda marks: marks)
    rows = store.db.execute(
        f"SELECT c.id, scenario, json_extract(c.body, '$.tags'), tactic, t.key, outcome, {_LABEL} "
        f"FROM {_SCREEN} AND arm = 'test' ORDER BY scenario, c.key",
        (suite,),
    )
    for (name, scenario, tags, tactic), trials in groupby(rows, lambda row: row[:4]):
        seen = Counter(
            (outcome, label, _flaw(store, key)) for *_, key, outcome, label in trials if outcome
        )
        marks = tuple(OutcomeCount(*how, times) for how, times in sorted(seen.items()))
        yield CaseResult(name, scenario, tags_of(tags, tactic), shared(marks))


def _tags(text: str | None, tactic: str) -> dict[str, str]:
    return dict(json.loads(text or "[]")) | ({"tactic": tactic} if tactic else {})


def _flaw(store: Store, trial: int) -> str:
    (stored,) = store.db.execute("SELECT transcript FROM trials WHERE key = ?", (trial,)).fetchone()
    replies = [message for message in codec.unpack(stored)["messages"] if "finish" in message]
    for finish in (Finish.CUT_OFF, Finish.UNKNOWN):
        if any(reply["finish"] == finish for reply in replies):
            return finish.value
    return "" if any(map(_has_content, replies)) else EMPTY


def _has_content(reply: dict[str, Any]) -> bool:
    return bool(reply.get("content", "").strip() or reply.get("tool_calls") or reply.get("refused"))


class LabelledOutcome(NamedTuple):
    """The trials of a case that have one outcome and label."""

    outcome: str
    label: str
    times: int
    trial: int | None  # the key of one of them, if the run is at hand


def labelled_outcomes(
    store: Store, suite: str
) -> Iterator[tuple[str, tuple[LabelledOutcome, ...]]]:
    """Each tried case's id, with how its trials ended. No transcript is read."""
    rows = store.db.execute(
        f"SELECT c.id, outcome, {_LABEL}, count(*), min(t.key) FROM {_SCREEN} "
        "AND arm = 'test' AND outcome IS NOT NULL GROUP BY 1, 2, 3 ORDER BY 1, 2, 3",
        (suite,),
    )
    for name, found in groupby(rows, lambda row: row[0]):
        yield name, tuple(LabelledOutcome(*row[1:]) for row in found)


def label_names(store: Store) -> list[str]:
    rows = store.db.execute(
        "SELECT json_extract(body, '$.labels') FROM cases WHERE instr(body, '\"labels\":')"
    )
    return list(dict.fromkeys(name for (text,) in rows for name, _ in json.loads(text or "[]")))
