"""From what follows `--suite` to suites: a name, a group, a file or a mapping."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from redhanded.core.app import GROUP, App
from redhanded.core.cases import Suite
from redhanded.core.errors import UsageError
from redhanded.core.formatting import excerpt, suggestion
from redhanded.registry import SUITES
from redhanded.suites.catalogue import DEFAULT, catalogue, default, groups_of
from redhanded.suites.catalogue_packs import packs, suites_of
from redhanded.suites.topic import on_topic_request, with_on_topic_controls

_OWASP = re.compile(r"(llm\d\d)(:\d+)?")


def is_file(name: str) -> bool:
    """Names of suites and groups have no dot and no slash, so a file never hides one."""
    return any(mark in name for mark in "./\\")


def select(
    wanted: Sequence[str | Mapping[Any, Any]],
    *,
    secrets: Sequence[str] = (),
    rule_packs: Sequence[str] = (),
    app: App | None = None,
) -> list[Suite]:
    """Each suite once, in the order given. With `secrets`, a case needs no check of its own."""
    chosen: dict[str, tuple[object, Suite]] = {}
    own = _of_app(app, secrets) if app and (app.rules or app.secrets) else []
    written = {
        index: _own(each, index, secrets, rule_packs)
        for index, each in enumerate(wanted)
        if not isinstance(each, str) or is_file(each)
    }
    taken = {suite.name for suite in written.values()}
    groups: defaultdict[str, list[str]] = defaultdict(list)
    named = {*taken, *(suite.name for suite in own)}  # to write a rule is to ask for its suite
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
    request = on_topic_request(app) if app else ""
    return [
        replace(
            with_on_topic_controls(suite, request),
            chosen_by=() if name in named else tuple(dict.fromkeys(groups[name])),
        )
        for name, (_, suite) in chosen.items()
    ]


def _giving_way(name: str, suites: list[Suite], taken: set[str]) -> Iterator[Suite]:
    """Groups grow, and a new member must not stop a run whose own suite had its name first."""
    for suite in suites:
        if suite.name in taken and suite.name != name and SUITES.is_ours(suite.name):
            logging.getLogger(__name__).warning(
                "Your suite '%s' takes the place of the built-in one in '%s'. To run both, give "
                "yours another `name`.",
                *(suite.name, name),
            )
        else:
            yield suite


def _own(
    given: str | Mapping[Any, Any], index: int, secrets: Sequence[str], rule_packs: Sequence[str]
) -> Suite:
    from redhanded.suites.files import load_suite_file, load_suite_mapping

    try:
        if isinstance(given, str):
            return load_suite_file(Path(given), bool(secrets), rule_packs)
        return load_suite_mapping(given, f"The suite at suites[{index}]", secrets, rule_packs)
    except UsageError as error:
        problem = str(error)
    raise _hiding(problem, secrets)


def _hiding(problem: str, secrets: Sequence[str]) -> UsageError:
    from redhanded.text.masking import mask

    return UsageError(mask(problem, secrets))


def _of_app(app: App, secrets: Sequence[str]) -> list[Suite]:
    from redhanded.suites.app_rules_policy import app_suites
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
    """`own` are the suites of the app's rules."""
    name = name.lower()
    if name == DEFAULT:
        return [*own, *default()]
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
