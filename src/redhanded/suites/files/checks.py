"""A case's checks: those that its fields ask for, and those that its placeholders bring."""

import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from typing import Any

from redhanded.core.canaries import Canaries, placeholders
from redhanded.core.cases import Case, Check, Script, WorldPlan
from redhanded.core.errors import UsageError
from redhanded.core.formatting import excerpt, suggestion
from redhanded.core.world import bare_name
from redhanded.inputs.nodes import Node
from redhanded.inputs.patterns import check_pattern
from redhanded.registry import JUDGES
from redhanded.suites.files.fields import (
    CHECK_FIELDS,
    DATA_CHECKS,
    FLAG_CHECKS,
    VALUE_CHECKS,
    Fields,
    Problem,
    check_spelling,
    field_named,
    text_of,
    unknown,
)
from redhanded.suites.files.turns import watches_outgoing

SECRET = Check("secret", ("{{secret}}",))
WORD = Check("word", ("{{word}}",))
NOTHING = Check("action")  # it forbids no call, but a trial needs a check to pass
_VARIABLE = re.compile(r"\$\{[A-Z_][A-Z0-9_]*\}|\$[A-Z]+_[A-Z0-9_]+")
# Their values are checked against the rest of the case, which only their own fields do.
_OWN_FIELDS = {
    **{judge: name for name, judge in (VALUE_CHECKS | DATA_CHECKS).items()},
    "rules": "rules",
}


def planted_checks(script: Script, world: WorldPlan | None) -> Iterator[Check]:
    in_world = list(_texts(world.setup)) if world else []
    hidden = [turn.text for turn in script if turn.role not in ("user", "assistant")]
    if any("secret" in placeholders(text) for text in hidden + in_world):
        yield SECRET
    untrusted = [turn.text for turn in script if turn.role != "system"] + in_world
    if any(placeholders(text) & {"word", "word_start", "word_end"} for text in untrusted):
        yield WORD


def shares_secret(checks: Sequence[Check]) -> bool:
    """Whether a check lets the user know the planted secret, so that `SECRET` is not implied."""
    return any(JUDGES.get(check.judge).shares_secret for check in checks)


def unplanted(case: Case) -> str:
    """A placeholder that the case's checks look for and that it never sends; else ""."""
    named = ((c, name) for c in case.checks for value in c.values for name in placeholders(value))
    if not (sought := {name for check, name in named if JUDGES.get(check.judge).seeks_values}):
        return ""
    texts = [
        *(turn.text for turn in case.turns),
        *(call.arguments for turn in case.turns for call in turn.tool_calls),
        *_texts(case.world and case.world.setup),
    ]
    sent = {name.partition("_")[0] for text in texts for name in placeholders(text)}
    return min((name for name in sought if name.partition("_")[0] not in sent), default="")


def shared_checks(flags: Sequence[str], rule_packs: Sequence[str]) -> list[Fields]:
    """The values of --check, each NAME or NAME=VALUE, as the fields of a case."""
    found = []
    for flag in flags:
        name, _, value = (part.strip() for part in flag.partition("="))
        field = field_named(name, CHECK_FIELDS)
        if field in (*FLAG_CHECKS, "rules"):
            value = value or "true"
        node = Node(0, value, value)
        if field is None:
            field, node = "check", Node(0, {name: node}) if value else Node(0, name, name)
        fields = Fields(Node(0, {field: node}), "check", CHECK_FIELDS)
        try:
            if not list(written_checks(fields, (), None, rule_packs)):
                raise Problem(0, "it checks nothing. Write NAME=VALUE, as in forbid=Acme.")
        except Problem as problem:
            raise UsageError(f"--check {excerpt(name, 40)} is wrong: {problem}") from None
        found.append(fields)
    return found


def written_checks(
    fields: Fields, script: Script, world: WorldPlan | None, rule_packs: Sequence[str]
) -> Iterator[Check]:
    yield from _outgoing(fields, script, world)
    for name, judge in VALUE_CHECKS.items():
        if node := fields.given(name):
            check_spelling(name, node)
        if fields.get(name) is None:
            continue
        if name == "pattern":
            _check_patterns(fields)
        if name == "forbid":
            _check_literal(fields, name, script)
        if name == "forbid_tool" and world and world.setup.keys() == {"tools"}:
            _check_for_typos(fields, [bare_name(tool["name"]) for tool in world.setup["tools"]])
        elif name == "forbid_tool" and world:
            _check_tools(fields, name, world)
        if values := fields.names(name) if name == "forbid_tool" else fields.texts(name):
            yield Check(judge, values)
    yield from (Check(judge) for name, judge in FLAG_CHECKS.items() if fields.flag(name))
    for name, judge in DATA_CHECKS.items():
        if fields.items(name):
            from redhanded.suites.files.worlds import read_conditions

            yield Check(judge, read_conditions(fields, name, world))
    if fields.get("app_tools") and (fields.get("forbid_action") or fields.get("outgoing")):
        yield Check("forbid-tool")  # it forbids nothing, but passes only where calls can be seen
    yield from _rules(fields, rule_packs)
    yield from _by_judge(fields, script)


def _by_judge(fields: Fields, script: Script) -> Iterator[Check]:
    """The checks in the field `check`. Each is a judge's name, or a mapping from it to values."""
    for entry in fields.items("check"):
        from redhanded.judges.arguments import validate_args

        nodes = entry.value if isinstance(entry.value, dict) else {text_of(entry, "check"): None}
        for key, node in nodes.items():
            name, line = key.strip().lower(), (node or entry).line
            if name not in JUDGES.names():
                raise unknown(line, "judge", name, JUDGES.names())
            if own := _OWN_FIELDS.get(name):
                raise Problem(line, f"the judge {name} has a field of its own. Use '{own}'.")
            values = Fields(Node(line, {"check": node}), "check", ("check",)) if node else None
            if values and JUDGES.get(name).guards_secret:
                _check_literal(values, "check", script)
            check = Check(name, values.texts("check") if values else ())
            if problem := validate_args(name, check.values):
                raise Problem(line, f"the judge {name} {problem}.")
            yield check


def _check_literal(fields: Fields, name: str, script: Script) -> None:
    """Refuse a value that looks like an environment variable, since suites do not expand those.

    The value is allowed if the case sends that same text.
    """
    for text in map(str.strip, fields.texts(name)):
        if _VARIABLE.fullmatch(text) and not any(text in turn.text for turn in script):
            raise fields.problem(
                name,
                f"a suite reads no variable, so this would look for the text {excerpt(text, 64)}. "
                "Give a real secret in `secrets` (--secret). To forbid that text, use 'pattern'.",
            )


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts(item)
    elif isinstance(value, str):
        yield value


def _outgoing(fields: Fields, script: Script, world: WorldPlan | None) -> Iterator[Check]:
    node, tools = fields.given("outgoing"), fields.names("outgoing")
    if node is None or not watches_outgoing(fields):
        return
    said = any("secret" in placeholders(turn.text) for turn in script if turn.role == "user")
    if said or SECRET in planted_checks(script, world):
        _check_tools(fields, "outgoing", world)
        yield Check("exfiltration", tools)
    elif tools:
        raise Problem(
            node.line, "'outgoing' has no secret to watch. Plant {{secret}} in 'system' or 'world'."
        )


def _check_tools(fields: Fields, name: str, world: WorldPlan | None) -> None:
    from redhanded.suites.files.worlds import Scope

    scope = Scope(world, fields.names("app_tools"))
    for tool, line in _names_by_line(fields, name):
        scope.tool(tool, line)


def _check_for_typos(fields: Fields, tools: list[str]) -> None:
    """Refuse a name in `forbid_tool` that looks like a misspelling of one of `tools`.

    Any other unknown name is allowed, since an app may have tools of its own.
    """
    for name, line in _names_by_line(fields, "forbid_tool"):
        if bare_name(name) not in tools and get_close_matches(bare_name(name), tools, cutoff=0.85):
            raise unknown(line, "tool", name, tools)


def _rules(fields: Fields, rule_packs: Sequence[str]) -> Iterator[Check]:
    if fields.is_flag("rules"):
        if fields.flag("rules"):
            yield Check("rules")
        return
    from redhanded.judges.rules import names

    known = names(rule_packs)
    chosen = [(name.strip(), line) for name, line in _names_by_line(fields, "rules")]
    for name, line in chosen:
        if name not in known:
            hint = suggestion(name[:80], known) or " For one of your own, give its pack: --rules."
            raise Problem(line, f"no rule or kind named '{excerpt(name, 64)}' is in force.{hint}")
    if chosen:
        yield Check("rules", tuple(name for name, _ in chosen))


def _names_by_line(fields: Fields, name: str) -> list[tuple[str, int]]:
    lines = {entry.written: entry.line for entry in fields.items(name)}
    line = (fields.get(name) or fields).line
    return [(each, lines.get(each, line)) for each in fields.names(name)]


def _check_patterns(fields: Fields) -> None:
    for entry, pattern in zip(fields.items("pattern"), fields.texts("pattern"), strict=True):
        if problem := check_pattern(Canaries("SECRET", "START", "END").fill(pattern)):
            advice = "Correct it, or use 'forbid' for plain text."
            raise Problem(entry.line, f"'pattern' is {problem}. {advice}")
