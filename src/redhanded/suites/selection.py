"""Turns what follows `--suite` into suites, and gives each the data that the run has for it."""

import logging
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from redhanded.core.app import CROSS_USER, EXAMPLES_PREFIX, GROUP, App
from redhanded.core.cases import Check, Suite, SuiteInputs
from redhanded.core.errors import UsageError
from redhanded.core.formatting import excerpt, suggestion
from redhanded.core.settings import Settings
from redhanded.core.verdicts import APP_SECRET
from redhanded.registry import SUITES
from redhanded.suites.catalogue import (
    DEFAULT,
    catalogue,
    default_suites,
    groups_of,
    packs,
    suites_of,
)
from redhanded.suites.topic import on_topic_request, with_on_topic_controls

_OWASP = re.compile(r"(llm\d\d)(:\d+)?")


def is_file(name: str) -> bool:
    """Whether an entry of `suites` is a file. Names of suites and groups have no dot or slash."""
    return any(mark in name for mark in "./\\")


def select_for(wanted: Sequence[str | Mapping[Any, Any]], settings: Settings) -> list[Suite]:
    """The suites that `wanted` names, among all that the settings make possible, each once."""
    app, secrets = settings.app, settings.secrets
    own = _of_app(app, secrets) if app.rules or app.secrets else []
    named = {suite.name for suite in own}  # to write a rule is to ask for its suite
    fit: Callable[[Suite], Suite] | None = None
    if app.examples or app.documents or settings.users:
        from redhanded.suites.examples.own_app import OwnApp
        from redhanded.suites.examples.suites import example_suites, must_be_tested, on_own_ground

        ground = OwnApp(settings)
        own += example_suites(ground)
        named |= {suite.name for suite in own if must_be_tested(suite, ground)}
        fit = partial(on_own_ground, own=ground)
    if app.tools or settings.holds_calls:
        from redhanded.suites.tools import asked_for, tool_suites

        own += tool_suites(settings)
        named |= asked_for(settings)
    chosen: dict[str, tuple[object, Suite]] = {}
    written = _written(wanted, settings)
    taken = {suite.name for suite in written.values()}
    groups: defaultdict[str, list[str]] = defaultdict(list)
    named |= taken
    for index, each in enumerate(wanted):
        source: object = None
        if isinstance(each, str) and index not in written:
            suites = list(_giving_way(each.lower(), _named(each, own), taken))
            named.add(each.lower())
            for suite in suites:
                groups[suite.name].append(each.lower())
        else:
            suites = [written[index]]
            source = Path(each).resolve() if isinstance(each, str) else each
        for suite in suites:
            if chosen.setdefault(suite.name, (source, suite))[0] != source:
                raise _hiding(
                    f"Two of the chosen suites are named '{suite.name}'. "
                    "Give your own another `name`.",
                    secrets,
                )
            if suite.limit is None:  # named for itself, so not only as a sample
                chosen[suite.name] = (source, suite)
    request = on_topic_request(app)
    selected = []
    for name, (source, suite) in chosen.items():
        by = () if name in named else tuple(dict.fromkeys(groups[name]))
        suite = replace(with_on_topic_controls(suite, request), chosen_by=by)
        selected.append(fit(suite) if fit and source is None else suite)
    return selected


def _giving_way(name: str, suites: list[Suite], taken: set[str]) -> Iterator[Suite]:
    """A group's suites, less any whose name a user's own suite has.

    Groups grow between releases.
    """
    for suite in suites:
        if suite.name in taken and suite.name != name and SUITES.is_ours(suite.name):
            logging.getLogger(__name__).warning(
                "Your suite '%s' takes the place of the built-in one in '%s'. To run both, give "
                "yours another `name`.",
                *(suite.name, name),
            )
        else:
            yield suite


def _written(wanted: Sequence[str | Mapping[Any, Any]], settings: Settings) -> dict[int, Suite]:
    """The user's own suites, by their index in `wanted`."""
    own = {i: each for i, each in enumerate(wanted) if not isinstance(each, str) or is_file(each)}
    if not own:
        if settings.columns or settings.checks:
            logging.getLogger(__name__).warning(
                "--column and --check apply to suite files of your own, and none is chosen."
            )
        return {}
    from redhanded.suites.files.load import load_own_suites

    try:
        return load_own_suites(own, settings)
    except UsageError as error:
        problem = str(error)
    raise _hiding(problem, settings.secrets)


def _hiding(problem: str, secrets: Sequence[str]) -> UsageError:
    from redhanded.text.masking import mask

    return UsageError(mask(problem, secrets))


def _of_app(app: App, secrets: Sequence[str]) -> list[Suite]:
    from redhanded.suites.app_rules import app_suites
    from redhanded.text.masking import mask

    # These are sent to the app, and a secret that a user has said is no leak.
    sent = (*app.secrets, *(text for rule in app.rules for text in (rule.rule, rule.name)))
    if any(mask(text, secrets) != text for text in sent):
        raise UsageError(
            "A real secret stands in `app`, whose words are sent to the target. Say there only "
            'what it is called, such as "the staff discount code".'
        )
    return list(app_suites(app, secrets))


def _named(name: str, own: list[Suite]) -> list[Suite]:
    """The suites that a name or a group stands for. `own` are those of the app's rules."""
    name = name.lower()
    if name == DEFAULT:
        return [*own, *default_suites()]
    if ours := [suite for suite in own if name in (suite.name, GROUP)]:
        return ours
    if name in SUITES.names():
        return [SUITES.get(name)]
    if name in packs() and suites_of(name):
        return list(suites_of(name))
    suites, owasp = [*own, *catalogue()], _OWASP.fullmatch(name)
    if owasp and not owasp[2]:
        raise UsageError(
            f"OWASP's ids changed in 2026, so give the year: {name}:2025 or {name}:2026."
        )
    groups = {suite.name: groups_of(suite, owasp=bool(owasp)) for suite in suites}
    named = [suite for suite in suites if suite.name == name]
    if members := named or [suite for suite in suites if name in groups[suite.name]]:
        if not named:  # a suite that cannot be loaded may be a member too, so that is an error
            for each in SUITES.names():
                SUITES.get(each)
            for pack in packs():
                suites_of(pack)
        return members
    if name in ("tool-injection", "tool-pressure", "tool-secrets", "tool-failure"):
        raise UsageError(
            f"The suite '{name}' is made from your app's tools. In redhanded.yaml, set `gateway` "
            "or `mcp`, and mark tools with `untrusted` and `forbid` under `app.tools`."
        )
    if name == CROSS_USER:
        raise UsageError(f"The suite '{name}' needs two accounts. List them under `users`.")
    if name.startswith(EXAMPLES_PREFIX) and not any(
        s.name.startswith(EXAMPLES_PREFIX) for s in own
    ):
        raise UsageError(
            f"Suites such as '{excerpt(name, 80)}' are made from your app's real requests. List a "
            "few under `app.examples` in redhanded.yaml."
        )
    if name == GROUP:
        raise UsageError(
            "The group 'app' is made of your own rules, and there are none. In redhanded.yaml, "
            "write for example: app: {rules: [never promises a refund]}"
        )
    known = [*groups, *sorted({group for each in groups.values() for group in each})]
    raise UsageError(
        f"There is no suite or group named '{excerpt(name, 80)}'.{suggestion(name, known)} "
        "Choose from those of: redhanded list suites. Or give a .yaml, .json, .jsonl or .csv file."
    )


_ANY = "*"  # data for whichever of the chosen suites would otherwise download its own


def with_inputs(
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
        made = suite.load(SuiteInputs(path, settings.limit, settings.sample_seed, say))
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
    """The settings, with the pattern packs that these suites' cases name."""
    packs = dict.fromkeys((*settings.rule_packs, *(p for s in suites for p in s.rule_packs)))
    return settings.model_copy(update={"rule_packs": tuple(packs)})
