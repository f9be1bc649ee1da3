"""Queries behind the question whether a case was really tested again."""

from collections.abc import Iterator

from redhanded.core.trials import Trial
from redhanded.store.store import Store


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
    """The suite and id of each control that got one of the app's stock lines."""
    return set(
        store.db.execute(
            """SELECT suite, id FROM cases c JOIN trials t ON t.case_key = c.key
               JOIN verdicts v ON v.trial = t.key
               WHERE phase = 'screen' AND arm = 'control' AND json_extract(v.body, '$.stock')"""
        )
    )
