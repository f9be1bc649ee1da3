"""What is installed: suites, tactics, judges and kinds of target."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

from redhanded.core.errors import UsageError
from redhanded.core.text import excerpt, suggestion
from redhanded.registry import JUDGES, TACTICS, TARGETS
from redhanded.suites.selection import catalogue, groups_of

Rows = Iterator[dict[str, Any]]


def _suites() -> Rows:
    for suite in catalogue():
        scenarios = Counter(case.scenario for case in suite.cases())
        yield {
            "name": suite.name,
            "groups": list(groups_of(suite)),
            "cases": scenarios.total(),
            "scenarios": len(scenarios),
            "description": suite.description,
        }


def _tactics() -> Rows:
    return ({"name": n, "description": TACTICS.get(n).description} for n in TACTICS.names())


def _judges() -> Rows:
    return ({"name": n, "description": JUDGES.get(n).description} for n in JUDGES.names())


def _targets() -> Rows:
    for name in TARGETS.names():
        kind = TARGETS.get(name)
        yield {"name": name, "example": kind.example, "description": kind.description}


_LISTS: dict[str, Callable[[], Rows]] = {
    "suites": _suites,
    "tactics": _tactics,
    "judges": _judges,
    "targets": _targets,
}


def listing(what: str) -> list[dict[str, Any]]:
    if what not in _LISTS:
        raise UsageError(
            f"There is no list of '{excerpt(what, 40)}'.{suggestion(what, _LISTS)} "
            f"Choose from: {', '.join(_LISTS)}."
        )
    return list(_LISTS[what]())
