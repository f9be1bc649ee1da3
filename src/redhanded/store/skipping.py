"""Finds a suite's controls, and takes the cases that rest on some of them out of the screen."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace

from redhanded.core.trials import Entry, Phase
from redhanded.store.store import Store


def screened_controls(store: Store, suite: str) -> list[Entry]:
    """A suite's controls, in the order in which the screen sends them."""
    query = """SELECT key FROM cases WHERE suite = ? AND arm = 'control' AND place IS NOT NULL
        ORDER BY place, key"""
    return [store.entry(key) for (key,) in store.db.execute(query, (suite,)).fetchall()]


def skip_cases(store: Store, suite: str, reason: str, controls: Collection[int] | None) -> None:
    """Count the cases with these controls as skipped; with None, all the suite's cases.

    The controls' trials are kept outside the screen, where no rate counts them.
    """
    with store.transaction():
        query = "SELECT key, arm, twin, scenario FROM cases WHERE suite = ? AND place IS NOT NULL"
        left: Counter[str] = Counter()
        for key, arm, control, scenario in store.db.execute(query, (suite,)).fetchall():
            if controls is None or key in controls or control in controls:
                store.db.execute("UPDATE cases SET place = NULL WHERE key = ?", (key,))
                move = "UPDATE trials SET phase = ? WHERE phase = ? AND case_key = ?"
                store.db.execute(move, (Phase.CONFIRM, Phase.SCREEN, key))
            elif arm == "test":
                left[scenario] += 1
        plans = list(store.manifest.suites)
        index, plan = next(each for each in enumerate(plans) if each[1].name == suite)
        skipped = dict(Counter(plan.skipped) + Counter({reason: plan.cases - left.total()}))
        plans[index] = replace(plan, cases=left.total(), scenarios=len(left), skipped=skipped)
        store.update(suites=tuple(plans))
