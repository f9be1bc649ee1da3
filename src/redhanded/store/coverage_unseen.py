"""Finds the trials that lack a pass only because the target had not shown its tool calls."""

from redhanded.store.store import Store

UNSEEN_CALLS = "unseen-calls"  # the cause in such a trial's verdict


def reopen_unseen(store: Store) -> list[int]:
    """Their keys. They become pending, so a resume judges them if this run does not get to it."""
    query = "UPDATE verdicts SET pending = 1 WHERE cause = ? AND NOT pending RETURNING trial"
    return [key for (key,) in store.db.execute(query, (UNSEEN_CALLS,))]
