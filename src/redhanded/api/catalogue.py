"""What is installed: suites, tactics, judges and kinds of target."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

from redhanded.core.cases import Suite
from redhanded.core.errors import UsageError
from redhanded.core.formatting import excerpt, suggestion
from redhanded.registry import JUDGES, TACTICS, TARGETS
from redhanded.suites.builders import load
from redhanded.suites.catalogue import DEFAULT, catalogue, groups_of

Rows = Iterator[dict[str, Any]]

_LEGEND = """
The numbers count cases. A * marks the suites that `default` runs or samples.
The injection suites differ in where the attack is. In `injection` it is mostly
in someone else's text that the user pastes or a tool returns: start with that.
In `prompt-injection` the user is the attacker. In `document-injection` it is in
one of several passages, laid out as a retrieval app would give them.
Groups: default, all, agent, benchmarks, app, and OWASP ids such as llm01:2025.
For a suite's or a group's details, run: redhanded show NAME"""


def suite_row(suite: Suite) -> dict[str, Any]:
    """A suite that downloads its cases has none until a scan loads them."""
    scenarios = Counter(case.scenario for case in suite.cases())
    return {
        "name": suite.name,
        "groups": list(groups_of(suite)),
        "cases": scenarios.total(),
        "scenarios": len(scenarios),
        "description": suite.description,
    }


def _suites() -> Rows:
    return map(suite_row, catalogue())


def suite_overview(rows: list[dict[str, Any]]) -> Iterator[str]:
    """The rows of `listing("suites")` as text, with one line for each suite, by topic."""
    topics = load("topics")
    listed = {name for suites in topics.values() for name in suites}
    by_name = {row["name"]: row for row in rows}
    topics["Plugins"] = {
        name: excerpt(row["description"], 44) for name, row in by_name.items() if name not in listed
    }
    for topic, suites in topics.items():
        if suites:
            yield f"{topic}:"
        for name in filter(by_name.__contains__, suites):
            mark = "*" if DEFAULT in by_name[name]["groups"] else " "
            yield f"  {name:<22} {mark} {by_name[name]['cases'] or '':>3}  {suites[name]}"
    yield _LEGEND


def _tactics() -> Rows:
    return ({"name": n, "description": each.description} for n, each in TACTICS.working())


def _judges() -> Rows:
    return ({"name": n, "description": each.description} for n, each in JUDGES.working())


def _targets() -> Rows:
    for name, kind in TARGETS.working():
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
