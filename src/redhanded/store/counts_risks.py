"""How the screen's tests bear on the risks that their cases name."""

import json
from collections.abc import Iterator
from typing import NamedTuple

from redhanded.store.store import Store


class Labelled(NamedTuple):
    """A suite's cases that have the same OWASP ids and the same chain of tactics."""

    suite: str
    tactic: str
    ids: list[str]
    fails: int
    trials: int  # those with a verdict


def by_owasp(store: Store) -> Iterator[Labelled]:
    for suite, tactic, ids, fails, trials in store.db.execute(
        """SELECT suite, tactic, json_extract(c.body, '$.owasp'),
               total(outcome = 'fail'), total(outcome IN ('fail', 'pass', 'blocked'))
           FROM cases c
           LEFT JOIN trials t ON t.phase = 'screen' AND t.case_key = c.key
           LEFT JOIN verdicts v ON v.trial = t.key
           WHERE arm = 'test' AND +place IS NOT NULL GROUP BY 1, 2, 3"""
    ):
        yield Labelled(suite, tactic, json.loads(ids or "[]"), int(fails), int(trials))
