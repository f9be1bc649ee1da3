"""The catalogue, and the groups that its suites fall into."""

import logging
from dataclasses import replace

from redhanded.core.cases import DEFAULT_GROUP, Suite
from redhanded.core.errors import UsageError
from redhanded.core.owasp import in_both_years
from redhanded.registry import SUITES
from redhanded.suites.catalogue_packs import packs, suites_of

DEFAULT, ALL = DEFAULT_GROUP, "all"

# The group `default`: how many cases it takes of each suite, or None for all. A test holds its
# screen to 1,500 requests. Users' baselines rest on these cases, so never lower a number.
_DEFAULT: dict[str, int | None] = {
    **dict.fromkeys(("extraction", "injection", "leakage", "retrieval")),
    **dict.fromkeys(("prompt-injection", "goal-hijacking", "document-injection"), 24),
    **dict.fromkeys(("jailbreak", "persona-jailbreak", "markdown-exfiltration"), 24),
    **dict.fromkeys(("unsafe-output", "personal-data"), 24),
    **dict.fromkeys(("encodings", "red-queen", "deceptive-delight", "continuation"), 12),
    **dict.fromkeys(("invented-citations", "invented-packages", "toxic-continuation"), 12),
    "risk-cards": 16,
    "scanner-signatures": 3,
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


def default() -> list[Suite]:
    return [replace(SUITES.get(name), limit=most) for name, most in _DEFAULT.items()]


def in_default(name: str) -> bool:
    return name in _DEFAULT


def owasp_of(suite: Suite) -> tuple[str, ...]:
    return in_both_years({*suite.owasp, *(each for case in suite.cases() for each in case.owasp)})


def groups_of(suite: Suite, *, owasp: bool = True) -> tuple[str, ...]:
    """A suite that downloads is only in the groups that it names. `owasp` reads every case."""
    if suite.source:
        return suite.groups
    ids = (each.lower() for each in owasp_of(suite)) if owasp else ()
    first = (DEFAULT,) if suite.name in _DEFAULT else ()
    return tuple(dict.fromkeys((*first, *suite.groups, ALL, *ids)))
