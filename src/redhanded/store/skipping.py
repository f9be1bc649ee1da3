"""Takes planned cases out of the screen, and keeps their suite's counts right."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace

from redhanded.core.trials import Phase
from redhanded.store.store import Store


def skip_cases(store: Store, suite: str, reason: str, controls: Collection[int] | None) -> None:
    """Count the cases with these controls as skipped; with None, all the suite's cases."""
    query = "SELECT key, twin FROM cases WHERE suite = ? AND place IS NOT NULL"
    with store.transaction():
        for key, control in store.db.execute(query, (suite,)).fetchall():
            if controls is None or key in controls or control in controls:
                set_aside(store, key, Phase.CONFIRM)
        recount(store, suite, reason)


def set_aside(store: Store, key: int, phase: Phase) -> None:
    """Take a case out of the screen. Its trials move to `phase`, where no rate counts them."""
    store.db.execute("UPDATE cases SET place = NULL WHERE key = ?", (key,))
    move = "UPDATE trials SET phase = ? WHERE phase = 'screen' AND case_key = ?"
    store.db.execute(move, (phase, key))


def recount(store: Store, suite: str, reason: str = "") -> None:
    """Count a suite's cases and scenarios anew. With a `reason`, those it lost count as skipped."""
    cases, scenarios = store.db.execute(
        "SELECT count(*), count(DISTINCT scenario) FROM cases "
        "WHERE suite = ? AND arm = 'test' AND place IS NOT NULL",
        (suite,),
    ).fetchone()
    plans = {plan.name: plan for plan in store.manifest.suites}
    lost = Counter({reason: plans[suite].cases - cases} if reason else {})
    skipped = dict(Counter(plans[suite].skipped) + lost)
    plans[suite] = replace(plans[suite], cases=cases, scenarios=scenarios, skipped=skipped)
    store.update(suites=tuple(plans.values()))
