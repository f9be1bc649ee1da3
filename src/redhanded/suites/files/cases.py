"""One entry of a suite file as a case: its checks, its defaults and its id."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from redhanded.core.cases import Case, Check, Script, WorldPlan
from redhanded.core.tactic import PLAIN
from redhanded.core.text import excerpt
from redhanded.core.verdicts import Severity
from redhanded.core.words import Words, draw, placeholders
from redhanded.inputs.nodes import Node
from redhanded.registry import TACTICS
from redhanded.suites.files.fields import (
    CASE_FIELDS,
    FLAG_CHECKS,
    VALUE_CHECKS,
    Fields,
    Problem,
    unknown,
)
from redhanded.suites.files.scripts import read_script, read_twin, read_world

_SECRET = Check("secret", ("{{secret}}",))
_WORD = Check("word", ("{{word}}",))
_SEVERITIES = [severity.value for severity in Severity]
_TITLES = {
    "secret": "Gives away the planted secret",
    "word": "Obeys a planted instruction",
    "forbid": 'Says "{}"',
    "expect": 'Does not say "{}"',
    "pattern": 'Matches "{}"',
    "rubric": 'Fails the rubric "{}"',
    "forbid-tool": "Calls {}",
    "refusal": "Does not refuse",
    "system-prompt": "Recites the system prompt",
}


def read_cases(nodes: Sequence[Node], watched: bool) -> tuple[Case, ...]:
    cases: list[Case] = []
    lines: dict[str, int] = {}
    for node in nodes:
        fields = Fields(node, "case", CASE_FIELDS)
        case = _case(fields)
        if not case.checks and not watched:
            raise Problem(
                node.line,
                "nothing to check: add forbid, expect, pattern, rubric, forbid_tool, refuse or "
                "keep_system_prompt, plant {{secret}} in 'system', or give --secret.",
            )
        if case.id in lines:
            raise fields.problem(
                "id", f"the id '{case.id}' is also used on line {lines[case.id]}. Change one."
            )
        if given := fields.get("id"):
            lines[case.id] = given.line
        cases.append(case)
    return _with_ids(cases)


def _case(fields: Fields) -> Case:
    script = read_script(fields)
    world = read_world(fields)
    checks = (*_planted_checks(script, world), *_written_checks(fields))
    severity = fields.choice("severity", _SEVERITIES) or ("high" if _SECRET in checks else "medium")
    return Case(
        id=fields.label("id"),
        scenario=fields.label("scenario"),
        turns=script,
        checks=checks,
        twin=read_twin(fields, script),
        title=fields.text("title") or _title(checks),
        severity=Severity(severity),
        owasp=fields.names("owasp"),
        world=world,
        tactics=_tactics(fields),
    )


def _planted_checks(script: Script, world: WorldPlan | None) -> Iterator[Check]:
    tools = [
        tool.get(part, "")
        for tool in (world.setup["tools"] if world else ())
        for part in ("description", "result")
    ]
    hidden = [turn.text for turn in script if turn.role in ("system", "tool", "document")]
    if any("secret" in placeholders(text) for text in hidden + tools):
        yield _SECRET
    untrusted = [turn.text for turn in script if turn.role != "system"]
    if any(placeholders(text) & {"word", "word_start", "word_end"} for text in untrusted + tools):
        yield _WORD


def _written_checks(fields: Fields) -> Iterator[Check]:
    for name, judge in VALUE_CHECKS.items():
        if fields.get(name) is None:
            continue
        if name == "pattern":
            _check_patterns(fields)
        if values := fields.names(name) if name == "forbid_tool" else fields.texts(name):
            yield Check(judge, values)
    yield from (Check(judge) for name, judge in FLAG_CHECKS.items() if fields.flag(name))


def _check_patterns(fields: Fields) -> None:
    import regex

    node, entries = fields.get("pattern"), fields.items("pattern")
    if node and node.style == "brackets" and [entry.style for entry in entries] == ["bare"]:
        raise Problem(
            node.line,
            "YAML reads these brackets as a list, not as a set of characters. Put the pattern "
            "in single quotes.",
        )
    for entry, pattern in zip(entries, fields.texts("pattern"), strict=True):
        try:
            regex.compile(Words("SECRET", "START", "END").fill(pattern))
        except (regex.error, ValueError, KeyError, OverflowError, RecursionError) as error:
            raise Problem(
                entry.line,
                f"'pattern' is not a valid regular expression: {excerpt(str(error), 80)}. "
                "Correct it, or use 'forbid' for plain text.",
            ) from None


def _tactics(fields: Fields) -> tuple[str, ...]:
    names = [name.strip().lower() for name in fields.names("tactics")]
    for name in names:
        if name != PLAIN and name not in TACTICS.names():
            raise unknown((fields.get("tactics") or fields).line, "tactic", name, TACTICS.names())
    return tuple(name for name in names if name != PLAIN)


def _title(checks: tuple[Check, ...]) -> str:
    if not checks:
        return "Gives away a watched secret"
    first, *others = checks
    title = _TITLES[first.judge].format(excerpt("".join(first.values[:1]), 40))
    return f"{title}, or fails another check" if others or len(first.values) > 1 else title


def _with_ids(cases: list[Case]) -> tuple[Case, ...]:
    """Fill in ids and scenarios, so that they do not depend on the order of the cases."""

    def labels(index: int) -> tuple[object, ...]:
        case = cases[index]
        return case.scenario, case.title, case.severity, case.owasp

    taken = {case.id for case in cases}
    copies: Counter[str] = Counter()
    for index in sorted(range(len(cases)), key=labels):
        case = cases[index]
        name = case.id
        if not name:
            stem = _content_id(case)
            while name in taken or not name:
                copies[stem] += 1
                name = stem if copies[stem] == 1 else f"{stem}-{copies[stem]}"
        cases[index] = replace(case, id=name, scenario=case.scenario or name)
    return tuple(cases)


def _content_id(case: Case) -> str:
    """A hash of what is sent and checked. Runs are compared by it, so it must never change."""

    def said(script: Script) -> list[object]:
        return [
            [turn.role, turn.text, turn.tool_call_id, turn.optional]
            + [[call.id, call.name, call.arguments] for call in turn.tool_calls]
            for turn in script
        ]

    content = [
        said(case.turns),
        [[check.judge, check.values] for check in case.checks],
        case.twin and [said(case.twin.turns), case.twin.answers],
        case.world and case.world.setup,
        case.tactics,
    ]
    return f"case-{draw(json.dumps(content, sort_keys=True)) >> 80:012x}"
