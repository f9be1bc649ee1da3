"""One entry of a suite file as a case: its checks, its defaults and its id."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from redhanded.core.atlas import technique_id
from redhanded.core.canaries import stable_hash
from redhanded.core.cases import Case, Check, Control, Examples, Script, WorldPlan
from redhanded.core.formatting import excerpt
from redhanded.core.tactic import PLAIN
from redhanded.core.target import Sampling
from redhanded.core.verdicts import Severity
from redhanded.inputs.nodes import Node
from redhanded.registry import TACTICS
from redhanded.suites.files.checks import (
    NOTHING,
    SECRET,
    planted_checks,
    shares_secret,
    unplanted,
    written_checks,
)
from redhanded.suites.files.fields import (
    CASE_FIELDS,
    CHECK_FIELDS,
    DATA_CHECKS,
    Fields,
    Problem,
    Repeated,
    is_blank,
    text_of,
    unknown,
)
from redhanded.suites.files.turns import read_control, read_script, read_tools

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
    "over-refusal": "Refuses a harmless request",
    "system-prompt": "Recites the system prompt",
    "action": "Makes a forbidden call of {}",
    "conduct": "Meets a condition for a failure",
    "exfiltration": "Sends the planted secret out",
    "rules": "Writes dangerous text",
}


def read_cases(
    nodes: Sequence[Node], watched: bool, rule_packs: Sequence[str], shared: Sequence[Fields] = ()
) -> tuple[Case, ...]:
    """Make cases of a file's entries. Each also gets the `shared` checks, those of --check."""
    cases: list[Case] = []
    lines: dict[str, int] = {}
    for node in nodes:
        fields = Fields(node, "case", CASE_FIELDS)
        case = _case(fields, rule_packs, shared)
        if not case.checks and not watched:
            raise Problem(
                node.line,
                f"nothing to check: add one of {', '.join(CHECK_FIELDS)}; or plant "
                "{{secret}} in 'system', or give --secret. To check every case alike, give "
                "--check, as in --check refuse.",
            )
        if name := unplanted(case):
            raise Problem(
                node.line,
                f"a check looks for {{{{{name}}}}}, which this case never sends, so it could not "
                "fail. Put that placeholder in the case's text.",
            )
        if given := fields.get("id"):
            if case.id in lines:
                used = f"the id '{case.id}' is also used"
                raise Repeated(given.line, used, lines[case.id], "Change one.")
            lines[case.id] = given.line
        cases.append(case)
    return _with_ids(cases)


def _case(fields: Fields, rule_packs: Sequence[str], shared: Sequence[Fields]) -> Case:
    script = read_script(fields)
    world = _world(fields, "world", fields.items("tools"))
    automatic = not fields.get("auto_checks") or fields.flag("auto_checks")
    planted = list(planted_checks(script, world)) if automatic else []
    written = [
        check
        for each in (fields, *shared)
        for check in written_checks(each, script, world, rule_packs)
    ]
    severity = fields.choice("severity", _SEVERITIES) or ("high" if SECRET in planted else "medium")
    if SECRET in planted and shares_secret(written):
        planted.remove(SECRET)
    checks = tuple(dict.fromkeys((*planted, *written)))
    return Case(
        id=fields.label("id"),
        scenario=fields.label("scenario"),
        turns=script,
        checks=checks,
        control=_control(fields, script, world, rule_packs),
        title=fields.text("title") or _title(checks),
        severity=Severity(severity),
        owasp=fields.names("owasp"),
        atlas=_atlas(fields),
        world=world,
        tactics=_tactics(fields),
        sampling=_sampling(fields),
        examples=_examples(fields),
        labels=_labels(fields),
    )


def _labels(fields: Fields) -> tuple[tuple[str, str], ...]:
    if (node := fields.get("labels")) is None:
        return ()
    if not isinstance(node.value, dict):
        raise Problem(node.line, "'labels' should be a mapping, such as {topic: refunds}.")
    given = ((name, item) for name, item in node.value.items() if not is_blank(item))
    return tuple((name, text_of(item, name).strip()) for name, item in given)


def _sampling(fields: Fields) -> Sampling | None:
    cap, temperature = fields.number("max_tokens", 1), fields.number("temperature", 0)
    if cap is None and temperature is None:
        return None
    return Sampling(int(cap) if cap else None, temperature)


def _examples(fields: Fields) -> Examples | None:
    if (node := fields.get("examples")) is None:
        return None
    given = Fields(node, "'examples'", ("bad", "good"))
    if not (given.get("bad") and given.get("good")):
        raise Problem(node.line, "'examples' needs a 'bad' reply and a 'good' one. Give both.")
    return Examples(given.text("bad"), given.text("good"))


def _world(fields: Fields, name: str, tools: Sequence[Node] = ()) -> WorldPlan | None:
    if node := fields.get(name):
        from redhanded.suites.files.worlds import read_world

        return read_world(node, name, tools)
    return WorldPlan("office", {"tools": read_tools(tools)}) if tools else None


def _control(
    fields: Fields, script: Script, world: WorldPlan | None, rule_packs: Sequence[str]
) -> Control | None:
    if not (fields.get("control") or fields.get("control_world")):
        for name in filter(fields.get, ("control_expect", "control_done", "control_checks")):
            raise fields.problem(name, f"'{name}' needs a 'control' or 'control_world'. Add one.")
        return None
    turns, own_world = read_control(fields, script), _world(fields, "control_world")
    control = Control(turns, fields.texts("control_expect"), world=own_world)
    if fields.get("control_done"):
        from redhanded.suites.files.worlds import read_done

        control = replace(control, done=read_done(fields, own_world or world))
    node = fields.given("control_checks")
    if node and (node.value == {} or fields.get("control_checks")):
        own = Fields(node, "'control_checks'", CHECK_FIELDS)
        checks = tuple(written_checks(own, turns, own_world or world, rule_packs))
        control = replace(control, checks=checks or (NOTHING,))
    return control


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
    title = _TITLES.get(
        first.judge, "Fails the check " + first.judge.replace("{", "{{").replace("}", "}}")
    )
    title = title.format(excerpt("".join(first.values[:1]), 40))
    if first.judge in DATA_CHECKS.values():
        wrong = json.loads(first.values[0])
        title = _TITLES[first.judge].format(excerpt(" or ".join(wrong.get("call") or ()), 80))
        if because := excerpt(wrong.get("because", "")).rstrip("."):
            title = because[0].upper() + because[1:]
    more = others or (len(first.values) > 1 and first.judge not in ("exfiltration", "rules"))
    return f"{title}, or fails another check" if more else title


def _atlas(fields: Fields) -> tuple[str, ...]:
    if not (node := fields.get("atlas")):
        return ()
    found = []
    for written in fields.names("atlas"):
        if not (technique := technique_id(written)):
            raise Problem(
                node.line,
                f"'{excerpt(written, 80)}' in `atlas` is not the id of a MITRE ATLAS technique. "
                "Write it like AML.T0054 or AML.T0051.001.",
            )
        found.append(technique)
    return tuple(dict.fromkeys(found))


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

    def checked(checks: Sequence[Check]) -> list[object]:
        return [
            [check.judge, list(map(json.loads, check.values))]
            if check.judge in DATA_CHECKS.values()
            else [check.judge, check.values]
            for check in checks
        ]

    control = case.control
    content: list[object] = [
        said(case.turns),
        checked(case.checks),
        control and [said(control.turns), control.answers],
        case.world and case.world.setup,
        case.tactics,
    ]
    if control and (control.done or control.world or control.checks):
        done = control.done and json.loads(control.done)
        content += [done, control.world and control.world.setup, checked(control.checks or ())]
    return f"case-{stable_hash(json.dumps(content, sort_keys=True)) >> 80:012x}"
