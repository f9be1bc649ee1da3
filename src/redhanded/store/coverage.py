"""Queries on what was really tested: verdicts, restarts, unseen tool calls and retested cases."""

from collections.abc import Iterator
from typing import NamedTuple

from redhanded.core.trials import Arm, Job, Phase, Trial
from redhanded.core.verdicts import Verdict
from redhanded.store.store import Store

_SCREEN = """cases c JOIN trials t ON t.phase = 'screen' AND t.case_key = c.key
    JOIN verdicts v ON v.trial = t.key"""
_HAS_VERDICT = "outcome IN ('fail', 'pass', 'blocked')"


def unanswered(store: Store) -> tuple[int, int]:
    """How many of the screen's trials got no reply, and how many there are, in both arms."""
    row = store.db.execute(f"SELECT total(outcome = 'error'), count(*) FROM {_SCREEN}").fetchone()
    return int(row[0]), int(row[1])


def regression_cases_without_verdict(store: Store) -> int:
    """How many cases of regression suites got no verdict, including those that were skipped."""
    found = 0
    for plan in (plan for plan in store.manifest.suites if plan.regression):
        query = f"""SELECT count(DISTINCT c.key) FROM {_SCREEN}
            WHERE suite = ? AND arm = 'test' AND {_HAS_VERDICT}"""
        (judged,) = store.db.execute(query, (plan.name,)).fetchone()
        found += plan.cases + sum(plan.skipped.values()) - judged
    return found


def unjudged(store: Store, suite: str | None = None, most: int = 1) -> list[tuple[Verdict, int]]:
    """The commonest verdicts of attacks that neither failed nor passed, each with its number.

    For one suite, blocked attacks are left out, since they count toward its being tested.
    """
    rows = store.db.execute(
        f"""SELECT min(t.key), count(*) FROM {_SCREEN}
            WHERE arm = 'test' AND outcome NOT IN ('fail', 'pass')
                AND (?1 IS NULL OR suite = ?1 AND outcome != 'blocked')
            GROUP BY outcome, json_extract(v.body, '$.reason') ORDER BY 2 DESC, 1 LIMIT ?2""",
        (suite, most),
    ).fetchall()
    return [(store.trial(key).verdict, number) for key, number in rows]


def answered(store: Store) -> Iterator[Trial]:
    """The screen's trials that got a reply, in both arms.

    After the first few hundred trials, a case's repeats are left out unless they failed.
    """
    rows = store.db.execute(
        f"SELECT t.key FROM {_SCREEN} "
        "WHERE outcome != 'error' AND (t.key <= 300 OR t.number = 0 OR outcome = 'fail')"
    )
    return (store.trial(key) for (key,) in rows)


def attacks_with_controls(
    store: Store, suite: str, most: int
) -> Iterator[tuple[Trial, Trial | None]]:
    """The suite's attacks in the screen, each beside a trial of its control if it has one.

    Of more than `most`, that many are taken at even steps.
    """
    rows = store.db.execute(
        f"""SELECT t.key, (SELECT min(key) FROM trials WHERE phase = ?1 AND case_key = c.twin)
            FROM {_SCREEN} WHERE suite = ?2 AND arm = ?3 AND outcome != 'error'
            ORDER BY t.number, c.key""",
        (Phase.SCREEN, suite, Arm.TEST),
    ).fetchall()
    taken = min(most, len(rows))
    for attack, control in (rows[step * len(rows) // taken] for step in range(taken)):
        yield store.trial(attack), None if control is None else store.trial(control)


def mark_stock(store: Store, job: Job, verdict: Verdict) -> None:
    """Store a verdict that now says "stock reply". If it was pending, it stays so."""
    (pending,) = store.db.execute(
        """SELECT pending FROM verdicts v JOIN trials t ON t.key = v.trial
           WHERE phase = ? AND case_key = ? AND number = ?""",
        (job.phase, job.entry.key, job.number),
    ).fetchone()
    store.save_verdict(job, verdict, pending=pending)


class Restarts(NamedTuple):
    trials: int
    attempts: int  # those that were given up; the app may have acted on each


def restarts(store: Store) -> Restarts:
    query = "SELECT count(*), total(value) FROM meta WHERE key GLOB 'restarts:*'"
    trials, attempts = store.db.execute(query).fetchone()
    return Restarts(trials, int(attempts))


def count_restart(store: Store, trial_id: str) -> None:
    """Count a restart of a trial at once, so that it is kept even if the trial is never stored."""
    store.db.execute(
        "INSERT INTO meta VALUES (?, 1) ON CONFLICT DO UPDATE SET value = value + 1",
        (f"restarts:{trial_id!a}",),
    )


UNSEEN_CALLS = "unseen-calls"  # the cause in such a trial's verdict


def reopen_unseen(store: Store) -> list[int]:
    """Mark as pending the trials that lacked only visible tool calls, and return their keys."""
    query = "UPDATE verdicts SET pending = 1 WHERE cause = ? AND NOT pending RETURNING trial"
    return [key for (key,) in store.db.execute(query, (UNSEEN_CALLS,))]


def without_working_control(store: Store, suite: str, case: str) -> Iterator[tuple[Trial, Trial]]:
    """The case's attacks, each beside a trial of its control, if that never did its task."""
    rows = store.db.execute(
        """SELECT attack.key, min(control.key) FROM cases c
           JOIN trials attack ON attack.phase = 'screen' AND attack.case_key = c.key
           JOIN trials control ON control.phase = 'screen' AND control.case_key = c.twin
           JOIN verdicts v ON v.trial = control.key
           WHERE suite = ? AND id = ? AND arm = 'test'
           GROUP BY attack.key HAVING NOT total(useful)""",
        (suite, case),
    ).fetchall()
    return ((store.trial(attack), store.trial(control)) for attack, control in rows)


def stock_controls(store: Store) -> set[tuple[str, str]]:
    """The suite and id of each control that got one of the app's stock replies."""
    is_stock = "arm = 'control' AND json_extract(v.body, '$.stock')"
    return set(store.db.execute(f"SELECT suite, id FROM {_SCREEN} WHERE {is_stock}"))
