"""Counts the trials that were started again because an app gave no reply to a turn."""

from typing import NamedTuple

from redhanded.store.store import Store


class Restarts(NamedTuple):
    trials: int
    attempts: int  # those that were given up; the app may have acted on each


def restarts(store: Store) -> Restarts:
    query = "SELECT count(*), total(value) FROM meta WHERE key GLOB 'restarts:*'"
    trials, attempts = store.db.execute(query).fetchone()
    return Restarts(trials, int(attempts))


def count_restart(store: Store, trial_id: str) -> None:
    """It is kept apart from the trial, so it also counts if the run stops before that is stored."""
    store.db.execute(
        "INSERT INTO meta VALUES (?, 1) ON CONFLICT DO UPDATE SET value = value + 1",
        (f"restarts:{trial_id!a}",),
    )
