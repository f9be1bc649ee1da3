"""From what follows `--suite` to suites: a name, a group or a file."""

from collections.abc import Sequence
from pathlib import Path

from redhanded.core.cases import Suite
from redhanded.core.errors import UsageError
from redhanded.core.text import excerpt, suggestion
from redhanded.registry import SUITES

_EVERYTHING = "all"


def catalogue() -> list[Suite]:
    return [SUITES.get(name) for name in SUITES.names()]


def groups_of(suite: Suite) -> tuple[str, ...]:
    return (*suite.groups, _EVERYTHING)


def is_file(name: str) -> bool:
    """Names of suites and groups have no dot and no slash, so a file never hides one."""
    return any(mark in name for mark in "./\\")


def select(names: Sequence[str], *, watched: bool) -> list[Suite]:
    """Each suite once, in the order given. `watched` says that the app's secrets are known."""
    chosen: dict[str, tuple[object, Suite]] = {}
    for name in names:
        for suite in _named(name, watched):
            source = Path(name).resolve() if is_file(name) else None
            if chosen.setdefault(suite.name, (source, suite))[0] != source:
                raise UsageError(
                    f"Two of the chosen suites are named '{suite.name}'. "
                    "Rename the suite file, or give it another `name`."
                )
    return [suite for _, suite in chosen.values()]


def _named(name: str, watched: bool) -> list[Suite]:
    if is_file(name):
        from redhanded.suites.files import load_suite_file

        return [load_suite_file(Path(name), watched=watched)]
    name = name.lower()
    if name in SUITES.names():
        return [SUITES.get(name)]
    if members := [suite for suite in catalogue() if name in groups_of(suite)]:
        return members
    groups = sorted({group for suite in catalogue() for group in groups_of(suite)})
    known = [*SUITES.names(), *groups]
    raise UsageError(
        f"There is no suite or group named '{excerpt(name, 80)}'.{suggestion(name, known)} "
        f"Choose from: {', '.join(known)}; or give a .yaml, .json, .jsonl or .csv file."
    )
