"""Queries on the planned cases."""

from collections.abc import Iterator

from redhanded.core.trials import Entry, Trial
from redhanded.store.store import Store


def screened_controls(store: Store, suite: str) -> list[Entry]:
    """A suite's controls, in the order in which the screen sends them."""
    query = """SELECT key FROM cases WHERE suite = ? AND arm = 'control' AND place IS NOT NULL
        ORDER BY place, key"""
    return [store.entry(key) for (key,) in store.db.execute(query, (suite,)).fetchall()]


def planned_tests(store: Store) -> Iterator[Entry]:
    """The screen's cases without their controls, whether they were sent or not."""
    query = "SELECT key FROM cases WHERE place IS NOT NULL AND arm = 'test' ORDER BY key"
    return (store.entry(key) for (key,) in store.db.execute(query).fetchall())


def trials_by_case(store: Store, suite: str) -> Iterator[list[Trial]]:
    """For each test case that was sent, its trials from the screen and from search."""
    cases = "SELECT key FROM cases WHERE suite = ? AND arm = 'test' ORDER BY key"
    trials = (
        "SELECT key FROM trials WHERE phase IN ('screen', 'search') AND case_key = ? "
        "ORDER BY number"
    )
    for case in store.db.execute(cases, (suite,)).fetchall():
        if keys := store.db.execute(trials, case).fetchall():
            yield [store.trial(key) for (key,) in keys]
