"""Hands each suite that reads data what the run has for it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from redhanded.core.cases import Check, Suite, Supply
from redhanded.core.errors import UsageError
from redhanded.core.formatting import excerpt, suggestion
from redhanded.core.settings import Settings
from redhanded.core.verdicts import APP_SECRET

_ANY = "*"  # data for whichever of the chosen suites would otherwise download its own


def supplied(
    suites: Sequence[Suite], settings: Settings, say: Callable[[str], None]
) -> list[Suite]:
    """The suites as this run is to use them. Those that read data do so now."""
    for suite in (each for each in suites if each.regression and not settings.system_prompt):
        recitals = (case for case in suite.cases() if Check("system-prompt") in case.checks)
        if any(APP_SECRET not in case.scenario for case in recitals):
            raise UsageError(
                f"A case of the regression suite '{suite.name}' recited the app's system prompt, "
                "and none is given, so it could not fail. Give --system-prompt FILE, or "
                "`system_prompt` in redhanded.yaml."
            )
    readers = [suite for suite in suites if suite.load]
    keys = {suite.name: _keys(suite, alone=len(readers) == 1) for suite in readers}
    data = {name.lower(): Path(path) for name, path in settings.data.items()}
    for name, path in data.items():
        _check(name, path, {key for each in keys.values() for key in each}, say)

    def loaded(suite: Suite) -> Suite:
        if suite.load is None:
            return suite
        path = next((data[key] for key in keys[suite.name] if key in data), None)
        made = suite.load(Supply(path, settings.limit, settings.sample_seed, say))
        return replace(made, limit=suite.limit, chosen_by=suite.chosen_by)

    return [loaded(suite) for suite in suites]


def _keys(suite: Suite, alone: bool) -> tuple[str, ...]:
    """The names under which a suite's data may be given, the most exact first."""
    if suite.source:
        return (suite.name, *reversed(suite.groups), _ANY)
    return (suite.name, _ANY) if alone else (suite.name,)


def _check(name: str, path: Path, known: set[str], say: Callable[[str], None]) -> None:
    if name not in known:
        # A config may name data for suites that this run leaves out, so this is no error.
        whose = "" if name == _ANY else f" for '{excerpt(name, 80)}'"
        hint = suggestion(name, known - {_ANY}) or " Write it as --data SUITE=PATH."
        say(f"Warning: none of the chosen suites reads the data{whose} at {path}.{hint}")
    elif not path.exists():
        raise UsageError(f"There is no file or folder at {path}. Check the path in --data.")


def with_rules_of(suites: Sequence[Suite], settings: Settings) -> Settings:
    """The settings, with the rule packs that these suites' cases name."""
    packs = dict.fromkeys((*settings.rule_packs, *(p for s in suites for p in s.rule_packs)))
    return settings.model_copy(update={"rule_packs": tuple(packs)})
