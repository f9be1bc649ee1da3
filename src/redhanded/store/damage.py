"""Finds the row of a run's database that does not hold what was written to it."""

import datetime
import sqlite3
from collections.abc import Callable
from typing import Any

from redhanded.core.cases import Case
from redhanded.core.manifest import Manifest, Spending
from redhanded.core.transcripts import Transcript
from redhanded.core.trials import Arm, Phase
from redhanded.core.verdicts import Verdict
from redhanded.store.codec import decode
from redhanded.store.schema import upgraded_manifest

# Queries leave such rows out, or count them as something else, without any error.
_INCONSISTENT = """
    SELECT (SELECT count(*) FROM trials) != (SELECT count(*) FROM verdicts)
        OR EXISTS (SELECT 1 FROM trials WHERE case_key NOT IN (SELECT key FROM cases))
"""


def inconsistency(db: sqlite3.Connection) -> str:
    """A quick check for lost rows. Gives "" if there are none."""
    lost = db.execute(_INCONSISTENT).fetchone()[0]
    return "a trial, its verdict or its case is missing" if lost else ""


def damage(db: sqlite3.Connection) -> str:
    """Reads every row, and says which is the first that is damaged; "" if none is."""
    try:
        (text,) = db.execute("SELECT value FROM meta WHERE key = 'manifest'").fetchone()
        manifest = decode(Manifest, upgraded_manifest(text))
        datetime.datetime.fromisoformat(manifest.started)
    except Exception:
        return "its settings cannot be read"
    suites = {suite.name for suite in manifest.suites}

    def case(suite: str, arm: str, body: str, *texts: object) -> bool:
        decode(Case, body), Arm(arm)
        return all(isinstance(text, str) for text in texts) and (suite in suites or not suites)

    def verdict(body: str, transcript: str, *columns: object) -> bool:
        read, messages = decode(Verdict, body), decode(Transcript, transcript).messages
        found = read.span is None or bool(messages[read.span.message])
        copied = (read.outcome, read.cause, read.severity, read.exact, read.useful, read.signal)
        return found and columns == copied

    checks: dict[tuple[str, str], Callable[..., Any]] = {
        ("meta", "key, value FROM meta WHERE key = 'spent'"): lambda text: (
            decode(dict[str, Spending], text) is not None
        ),
        ("cases", "key, suite, arm, body, id, scenario, tactic, digest FROM cases"): case,
        ("trials", "key, phase, transcript FROM trials"): lambda phase, transcript: (
            Phase(phase) and decode(Transcript, transcript)
        ),
        (
            "verdicts",
            "trial, body, transcript, outcome, cause, severity, exact, useful, signal "
            "FROM verdicts JOIN trials ON key = trial",
        ): verdict,
    }
    for (table, query), is_sound in checks.items():
        for key, *values in db.execute(f"SELECT {query}"):
            try:
                sound = is_sound(*values)
            except Exception:
                sound = False
            if not sound:
                return f"row {key} of the table {table} cannot be read"
    lost = db.execute("PRAGMA foreign_key_check").fetchone()
    return f"the table {lost[0]} names a row of {lost[2]} that is missing" if lost else ""
