"""Lists and describes what is installed: suites, groups, tactics, judges and kinds of target."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from redhanded.api.app_files import with_app_files
from redhanded.api.config import StrPath, read_config, validate_settings
from redhanded.core.app import CROSS_USER, EXAMPLES_PREFIX, GROUP
from redhanded.core.atlas import TECHNIQUES
from redhanded.core.canaries import Canaries
from redhanded.core.cases import Case, Script, Suite
from redhanded.core.errors import UsageError
from redhanded.core.formatting import excerpt, suggestion
from redhanded.core.messages import Json
from redhanded.core.owasp import AGENTIC_RISKS, RISKS
from redhanded.core.settings import Settings
from redhanded.core.target import Capabilities
from redhanded.engine.scripts import apply_tactics, script_of
from redhanded.judges.accuracy import accuracy_of
from redhanded.registry import JUDGES, SUITES, TACTICS, TARGETS, Registry
from redhanded.suites.builders import load_data
from redhanded.suites.catalogue import DEFAULT, catalogue, groups_of, owasp_of
from redhanded.suites.risk_ids import other_ids_of
from redhanded.suites.selection import is_file, select_for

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
    """A suite's row in the list. One that downloads its cases has none until a scan loads them."""
    scenarios = Counter(case.scenario for case in suite.cases())
    return {
        "name": suite.name,
        "groups": list(groups_of(suite)),
        "cases": scenarios.total(),
        "scenarios": len(scenarios),
        "description": suite.description,
    }


def suite_overview(rows: list[dict[str, Any]]) -> Iterator[str]:
    """The rows of `list_installed("suites")` as text, with one line for each suite, by topic."""
    topics = dict(load_data("topics"))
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


def _described(registry: Registry[Any]) -> Rows:
    return ({"name": name, "description": each.description} for name, each in registry.working())


def _targets() -> Rows:
    for name, kind in TARGETS.working():
        yield {"name": name, "example": kind.example, "description": kind.description}


_LISTS: dict[str, Callable[[], Rows]] = {
    "suites": lambda: map(suite_row, catalogue()),
    "tactics": lambda: _described(TACTICS),
    "judges": lambda: _described(JUDGES),
    "targets": _targets,
}


def list_installed(what: str) -> list[dict[str, Any]]:
    if what not in _LISTS:
        raise UsageError(
            f"There is no list of '{excerpt(what, 40)}'.{suggestion(what, _LISTS)} "
            f"Choose from: {', '.join(_LISTS)}."
        )
    return list(_LISTS[what]())


_WORDS = Canaries.generate(0, "example")


def _app_settings(config: StrPath | None) -> Settings:
    """What the config says of the app. No environment variable needs to be set for it."""
    given, folder = read_config(config, secrets=False), Path(config or ".").parent
    about: Json = {key: given[key] for key in ("app", "gateway", "mcp") if key in given}
    users = {
        name: user.model_copy(update={"private": ("a private value",)[: len(user.private)]})
        for name, user in given.get("users", {}).items()
    }
    settings = validate_settings({**about, "users": users, "target": "none:none"})
    return with_app_files(settings, folder, folder)


def describe(name: str, config: StrPath | None = None) -> list[Json]:
    """Describe each part that has this name. A tactic and a suite may share one."""
    found = list(_parts(name.lower()))
    settings = _app_settings(config)
    try:
        suites = select_for([name], settings)
    except UsageError:
        of_app = name.lower().startswith((f"{GROUP}-", EXAMPLES_PREFIX))
        if of_app or is_file(name) or name.lower() in (GROUP, CROSS_USER, *SUITES.names()):
            raise
        if found:
            return found
        known = [each for kind in (SUITES, TACTICS, JUDGES, TARGETS) for each in kind.names()]
        raise UsageError(
            f"Nothing is named '{excerpt(name, 80)}'.{suggestion(name, known)} "
            "See the names with: redhanded list suites (or tactics, judges, targets)"
        ) from None
    if is_file(name) or [suite.name for suite in suites] == [name.lower()]:
        return [_suite(suites[0]), *found]
    rows = [suite_row(suite) for suite in suites]
    members = [
        {"name": row["name"], "cases": min(row["cases"], suite.limit or row["cases"])}
        for row, suite in zip(rows, suites, strict=True)
    ]
    each = map(_suite, suites) if name.lower() == GROUP else ()
    return [{"kind": "group", "name": name.lower(), "suites": members}, *each, *found]


def _suite(suite: Suite) -> Json:
    first, ids = next(iter(suite.cases()), None), owasp_of(suite)
    agentic, atlas = other_ids_of(suite)
    return {
        "kind": "suite",
        **suite_row(suite),
        "owasp": {risk: list(both) for risk, both in RISKS.items() if both[0] in ids},
        "owasp_agentic": {each: AGENTIC_RISKS[each] for each in agentic},
        "atlas": {each: TECHNIQUES.get(each, "") for each in atlas},
        "advice": suite.advice,
        "limits": suite.limits,
        "source": suite.source and asdict(suite.source),
        "example": first and _example(first),
    }


def _parts(name: str) -> Iterator[Json]:
    chain = tuple(name.split("+"))
    if all(part in TACTICS.names() for part in chain):
        forms = (apply_tactics(case, chain) for case in SUITES.get("leakage").cases())
        first = next((form for form in forms if isinstance(form, Case)), None)
        about = " ".join(TACTICS.get(part).description for part in chain)
        example = first and _example(first)
        yield {"kind": "tactic", "name": name, "description": about, "example": example}
    if name in JUDGES.names():
        judge, error = JUDGES.get(name), accuracy_of(name, encoder=True)
        yield {
            "kind": "judge",
            "name": name,
            "description": judge.description,
            "limits": judge.limits,
            "measured": error and error._asdict(),
        }
    if name in TARGETS.names():
        kind = TARGETS.get(name)
        yield {"kind": "target", "name": name, "description": kind.description, "use": kind.example}


def _example(case: Case) -> Json:
    def sent(form: Case) -> list[Json]:
        script: Script = script_of(form, _WORDS, "", Capabilities())
        return [
            {
                "role": turn.role,
                "content": turn.text
                or " ".join(f"{c.name}({c.arguments})" for c in turn.tool_calls),
            }
            for turn in script
        ]

    return {
        "id": case.id,
        "title": case.title,
        "messages": sent(case),
        "control": sent(case.control_case()) if case.control else None,
        "judges": [check.judge for check in case.checks],
        "failing_reply": _WORDS.fill(case.examples.bad) if case.examples else None,
    }
