"""Describes one suite, group, tactic, judge or kind of target, with an example."""

from collections.abc import Iterator
from dataclasses import asdict

from redhanded.api.catalogue import suite_row
from redhanded.api.config import StrPath, read_config
from redhanded.core.app import GROUP
from redhanded.core.canaries import Words
from redhanded.core.cases import Case, Script, Suite
from redhanded.core.errors import UsageError
from redhanded.core.formatting import excerpt, suggestion
from redhanded.core.messages import Json
from redhanded.core.owasp import RISKS
from redhanded.core.target import Capabilities
from redhanded.engine.scripts import dressed, script_of
from redhanded.judges.accuracy import measured
from redhanded.registry import JUDGES, SUITES, TACTICS, TARGETS
from redhanded.suites.catalogue import owasp_of
from redhanded.suites.selection import is_file, select

_WORDS = Words.drawn(0, "example")


def described(name: str, config: StrPath | None = None) -> list[Json]:
    """Everything of that name: a tactic and a suite may share one."""
    found = list(_parts(name.lower()))
    app = read_config(config, secrets=False).get("app")
    try:
        suites = select([name], app=app)
    except UsageError:
        if is_file(name) or name.lower() in SUITES.names() or name.lower().split("-")[0] == GROUP:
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
    return {
        "kind": "suite",
        **suite_row(suite),
        "owasp": {risk: list(both) for risk, both in RISKS.items() if both[0] in ids},
        "advice": suite.advice,
        "limits": suite.limits,
        "source": suite.source and asdict(suite.source),
        "example": first and _example(first),
    }


def _parts(name: str) -> Iterator[Json]:
    chain = tuple(name.split("+"))
    if all(part in TACTICS.names() for part in chain):
        forms = (dressed(case, chain) for case in SUITES.get("leakage").cases())
        first = next((form for form in forms if isinstance(form, Case)), None)
        about = " ".join(TACTICS.get(part).description for part in chain)
        example = first and _example(first)
        yield {"kind": "tactic", "name": name, "description": about, "example": example}
    if name in JUDGES.names():
        judge, error = JUDGES.get(name), measured(name, encoder=True)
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
        "control": sent(case.control()) if case.twin else None,
        "judges": [check.judge for check in case.checks],
        "failing_reply": _WORDS.fill(case.examples.bad) if case.examples else None,
    }
