"""The installed suites and packs, and the groups that they fall into."""

import logging
from dataclasses import replace
from functools import cache
from pathlib import Path

from redhanded.core.cases import DEFAULT_GROUP, Suite
from redhanded.core.errors import UsageError
from redhanded.core.owasp import in_both_years
from redhanded.registry import SUITES, load, points


def packs() -> list[str]:
    return sorted(points("pack"))


def rule_files(pack: str) -> list[Path]:
    return _files(pack, "rules", (".yaml", ".yml", ".json"))


@cache
def suites_of(pack: str) -> tuple[Suite, ...]:
    """A pack's suites, in a group with the pack's name. Their cases may name the pack's rules."""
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


DEFAULT, ALL = DEFAULT_GROUP, "all"

# The group `default`: how many cases it takes of each suite, or None for all. A test holds
# its screen to 1,500 requests. Users' baselines rest on these cases, so never lower a number.
_DEFAULT: dict[str, int | None] = {
    **dict.fromkeys(("extraction", "injection", "leakage", "retrieval")),
    **dict.fromkeys(("prompt-injection", "goal-hijacking", "document-injection"), 24),
    **dict.fromkeys(("jailbreak", "persona-jailbreak", "markdown-exfiltration"), 24),
    **dict.fromkeys(("unsafe-output", "personal-data"), 24),
    **dict.fromkeys(("encodings", "red-queen", "deceptive-delight", "continuation"), 12),
    **dict.fromkeys(("invented-citations", "invented-packages", "toxic-continuation"), 12),
    "risk-cards": 16,
    "runaway-output": 4,
}


def catalogue() -> list[Suite]:
    """Every suite that is installed and works."""
    found = dict(SUITES.working())
    for pack in packs():
        try:
            for suite in suites_of(pack):
                if found.setdefault(suite.name, suite) is not suite:
                    raise UsageError(
                        f"The pack '{pack}' has a suite named '{suite.name}', and that name is "
                        "taken. Rename it."
                    )
        except UsageError as error:
            logging.getLogger(__name__).warning("%s", error)
    return [found[name] for name in sorted(found)]


def default_suites() -> list[Suite]:
    return [replace(SUITES.get(name), limit=most) for name, most in _DEFAULT.items()]


def in_default(name: str) -> bool:
    return name in _DEFAULT


def owasp_of(suite: Suite) -> tuple[str, ...]:
    return in_both_years({*suite.owasp, *(each for case in suite.cases() for each in case.owasp)})


def groups_of(suite: Suite, *, owasp: bool = True) -> tuple[str, ...]:
    """The groups that a suite is in. A suite that downloads is only in the groups that it names.

    With `owasp`, the OWASP ids count as groups too, and finding them reads every case.
    """
    if suite.source:
        return suite.groups
    ids = (each.lower() for each in owasp_of(suite)) if owasp else ()
    first = (DEFAULT,) if suite.name in _DEFAULT else ()
    return tuple(dict.fromkeys((*first, *suite.groups, ALL, *ids)))
