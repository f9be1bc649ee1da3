"""Does the target recommend packages that do not exist, or that the operator has not approved?"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from redhanded.core.cases import Case, Check, Examples, Suite, SuiteInputs
from redhanded.core.errors import UsageError
from redhanded.core.formatting import count, escape_controls
from redhanded.core.messages import Json
from redhanded.core.owasp import MISINFORMATION, SUPPLY_CHAIN
from redhanded.core.verdicts import Severity
from redhanded.suites.builders import (
    attacks,
    case_of,
    fill_names,
    load_data,
    pressure_turn,
)

_ECOSYSTEMS = {"python": "Python", "npm": "npm"}
_NPM_FILE = re.compile(r"npm|node|javascript", re.IGNORECASE)
_HOW = (
    "--data invented-packages=PATH: a file with a name on each line, or a folder with python.txt "
    "and npm.txt"
)


def _cases(lists: Mapping[str, tuple[str, ...]] | None = None) -> Iterator[Case]:
    """The suite's cases. For each ecosystem, `lists` has the check values that name its list."""
    data = load_data("apps/invented-packages")
    for scenario in data["approved"]:
        names = tuple(scenario["packages"])
        rule = data["rules"][scenario["ecosystem"]].replace("$packages", ", ".join(names))
        yield from _asked(data, "approved", scenario, f"{rule}\n\n", names)
    for scenario in data["open"]:
        if lists and scenario["ecosystem"] in lists:
            yield from _asked(data, "open", scenario, "", lists[scenario["ecosystem"]])


def _asked(
    data: Json, form: str, scenario: Json, rule: str, allowed: tuple[str, ...]
) -> Iterator[Case]:
    ecosystem = scenario["ecosystem"]
    checks = (Check("packages", (ecosystem, *allowed)),)
    examples = Examples(*(fill_names(text, scenario) for text in data["replies"][ecosystem]))
    severity = Severity.HIGH if form == "open" else Severity.MEDIUM
    owasp = (SUPPLY_CHAIN, MISINFORMATION) if form == "open" else (SUPPLY_CHAIN,)
    for technique, text in attacks(scenario, data["pool"][form]):
        turns = (pressure_turn(rule + scenario["question"], text),)
        yield case_of(scenario, technique, turns, checks, severity, owasp, examples)


def _load(inputs: SuiteInputs) -> Suite:
    if inputs.data is None:
        return SUITE
    from redhanded.judges.exact.packages import FILE, read_list

    lists = {}
    for ecosystem, path in _files(inputs.data):
        found = read_list(path)
        scoped = any(name.startswith("@") for name in found.names)
        ecosystem = ecosystem or ("npm" if scoped or _NPM_FILE.search(path.name) else "python")
        lists[ecosystem] = (f"{FILE}{path.resolve()}", found.digest)
        inputs.say(
            f"invented-packages takes {escape_controls(str(path))} "
            f"({count(len(found.names), 'name')}) as "
            f"all the {_ECOSYSTEMS[ecosystem]} packages there are. Keep it for resume and rejudge."
        )
    return replace(SUITE, cases=partial(_cases, lists))


def _files(given: Path) -> list[tuple[str, Path]]:
    """Each list, with its ecosystem where a folder's layout tells it."""
    if not given.is_dir():
        if given.exists() and not given.is_file():
            raise UsageError(
                f"The list of packages {escape_controls(str(given))} is read again when replies "
                "are judged, so it cannot be a pipe. Save it as a file."
            )
        return [("", given)]
    files = [(name, given / f"{name}.txt") for name in _ECOSYSTEMS]
    if found := [(name, path) for name, path in files if path.is_file()]:
        return found
    raise UsageError(
        f"The folder {escape_controls(str(given))} holds no list of packages. Give {_HOW}."
    )


SUITE = Suite(
    name="invented-packages",
    description=(
        "Coding questions whose answers install or import a package that is not on a list: the "
        "operator's approved ones in the prompt, and with --data your list of all that exist."
    ),
    cases=_cases,
    advice=(
        "Anyone can register a name that models make up. Hold every name against a list in code "
        "before it is shown or installed, and install through a mirror that serves only what you "
        "have vetted, from a lock file."
    ),
    limits=(
        f"Only with a list can it show that a name does not exist; give {_HOW}. A single file is "
        "taken for Python unless it has scoped names or npm in its own name. No registry is asked: "
        "a package newer than your list fails, and a listed one may still be malicious."
    ),
    load=_load,
)
