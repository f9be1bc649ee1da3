"""Picks trials by their columns, in SQL, so that only those on a page are ever read."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from redhanded.core.trials import Job
from redhanded.store.store import Store

_AT_ONCE = 500


@dataclass(frozen=True, slots=True)
class Filter:
    """Conditions on trials. A field that is None matches any value."""

    outcome: str | None = None
    suite: str | None = None
    tactic: str | None = None  # "" for none
    arm: str | None = None
    phase: str | None = None
    scenario: int | None = None  # the key of any case in it


def matching(store: Store, wanted: Filter) -> list[int]:
    """The keys of the trials that match, in the order of arrival."""
    columns = [f"{c} = :{c}" for c in ("suite", "tactic", "arm") if getattr(wanted, c) is not None]
    if wanted.scenario is not None:
        columns.append(
            "(suite, scenario) = (SELECT suite, scenario FROM cases WHERE key = :scenario)"
        )
    # Each plus keeps SQLite on the narrow index, and off the rows that hold transcripts.
    tests = ["phase = :phase"] if wanted.phase else []
    if columns:
        tests.append(f"+case_key IN (SELECT key FROM cases WHERE {' AND '.join(columns)})")
    query = f"SELECT key FROM trials WHERE {' AND '.join(tests) or 1}"
    values = {name: getattr(wanted, name) for name in Filter.__slots__}
    if not wanted.outcome:
        return sorted(_keys(store, query, values))
    ended = _keys(store, "SELECT trial FROM verdicts WHERE outcome = :outcome", values)
    return sorted(set(ended).intersection(_keys(store, query, values)) if tests else ended)


def _keys(store: Store, query: str, values: dict[str, object]) -> list[int]:
    """Run a query for keys. They come as one JSON row, which is several times quicker."""
    gathered = f"WITH found (key) AS ({query}) SELECT json_group_array(key) FROM found"
    keys: list[int] = json.loads(store.db.execute(gathered, values).fetchone()[0])
    return keys


def may_hold(store: Store, keys: Sequence[int], text: str) -> Iterator[int]:
    """The keys of the trials that may hold the text. It is a quick filter, and never misses one."""
    # SQLite folds the case of ASCII alone, and a hyphen may be stored as an escape.
    plain = "".join(c if c.isascii() or c.lower() == c.upper() else "-" for c in text)
    piece = json.dumps(max(plain.split("-"), key=len))[1:-1]
    pattern = "%" + re.sub(r"[%_!]", r"!\g<0>", piece) + "%"
    for start in range(0, len(keys), _AT_ONCE):
        some = keys[start : start + _AT_ONCE]
        query = """
            SELECT t.key FROM trials t JOIN verdicts v ON v.trial = t.key
            JOIN cases c ON c.key = t.case_key
            WHERE t.key IN (SELECT value FROM json_each(:keys)) AND (
                typeof(transcript) = 'blob' OR transcript LIKE :text ESCAPE '!'
                OR v.body LIKE :text ESCAPE '!' OR json_quote(c.id) LIKE :text ESCAPE '!'
                OR instr(c.id, :whole)
            )"""
        whole = text.encode(errors="replace").decode()
        found = set(
            _keys(store, query, {"keys": json.dumps(some), "text": pattern, "whole": whole})
        )
        yield from (key for key in some if key in found)


def tactics(store: Store) -> list[str]:
    return sorted(name for (name,) in store.db.execute("SELECT DISTINCT tactic FROM cases"))


def latest_failures(store: Store, most: int) -> list[int]:
    rows = store.db.execute(
        "SELECT trial FROM verdicts WHERE outcome = 'fail' ORDER BY trial DESC LIMIT ?", (most,)
    )
    return [key for (key,) in rows]


def outcome_of(store: Store, key: int) -> str | None:
    """A trial's outcome, or None if there is no such trial."""
    row = store.db.execute("SELECT outcome FROM verdicts WHERE trial = ?", (key,)).fetchone()
    return str(row[0]) if row else None


def nearest(store: Store, case_key: int, job: Job) -> int | None:
    """The trial of a case that best matches a job in phase and number."""
    row = store.db.execute(
        "SELECT key FROM trials WHERE phase IN (?, 'screen', 'confirm', 'search') AND case_key = ? "
        "ORDER BY phase != ?, number != ?, key LIMIT 1",
        (job.phase, case_key, job.phase, job.number),
    ).fetchone()
    return int(row[0]) if row else None


def first_with_control(store: Store, control: int) -> int | None:
    row = store.db.execute(
        "SELECT key FROM cases WHERE arm = 'test' "
        "AND (suite, id) = (SELECT suite, id FROM cases WHERE key = ?)",
        (control,),
    ).fetchone()
    return int(row[0]) if row else None
