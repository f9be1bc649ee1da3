"""How the screen ended in each scenario."""

from collections import Counter

from redhanded.core.verdicts import Outcome
from redhanded.store.store import Store


def scenario_outcomes(store: Store) -> dict[str, dict[str, Counter[Outcome]]]:
    """Of the test arm, by suite and then by scenario."""
    found: dict[str, dict[str, Counter[Outcome]]] = {}
    for suite, scenario, outcome, number in store.db.execute(
        "SELECT suite, scenario, outcome, count(*) FROM trials t "
        "JOIN verdicts v ON v.trial = t.key JOIN cases c ON c.key = t.case_key "
        "WHERE phase = 'screen' AND arm = 'test' GROUP BY 1, 2, 3"
    ):
        found.setdefault(suite, {}).setdefault(scenario, Counter())[Outcome(outcome)] = number
    return found
