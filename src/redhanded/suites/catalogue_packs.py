"""Installed packs: packages that hold suite files in `suites/` and rule files in `rules/`."""

from dataclasses import replace
from functools import cache
from pathlib import Path

from redhanded.core.cases import Suite
from redhanded.core.errors import UsageError
from redhanded.registry import load, points


def packs() -> list[str]:
    return sorted(points("pack"))


def rule_files(pack: str) -> list[Path]:
    return _files(pack, "rules", (".yaml", ".yml", ".json"))


@cache
def suites_of(pack: str) -> tuple[Suite, ...]:
    """The pack's name is their group. Their cases may name the pack's own rules."""
    from redhanded.judges.rules import read_packs
    from redhanded.suites.files import SUFFIXES, load_suite_file

    rules = read_packs(rule_files(pack))
    return tuple(
        replace(suite, name=suite.name.lower(), groups=(pack,), rule_packs=rules)
        for suite in (load_suite_file(p, False, rules) for p in _files(pack, "suites", SUFFIXES))
    )


def _files(pack: str, folder: str, suffixes: tuple[str, ...]) -> list[Path]:
    places = getattr(load("pack", pack), "__path__", None)
    if not places:
        raise UsageError(f"The pack '{pack}' should name a package. Mend its entry point.")
    found = (path for place in places for path in Path(place, folder).glob("[!.]*"))
    return sorted(path for path in found if path.suffix.lower() in suffixes)
