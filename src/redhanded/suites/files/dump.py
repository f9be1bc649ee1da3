"""Cases as a suite file that a person can read and edit."""

from collections.abc import Iterable
from typing import Any

import yaml

from redhanded.core.cases import Case, Script, Turn
from redhanded.core.errors import UsageError
from redhanded.core.messages import Json
from redhanded.inputs.yaml_nodes import typed_value
from redhanded.suites.files.fields import FLAG_CHECKS, VALUE_CHECKS


class _Quoted(str):
    """Text that must not be a block: a check's value would lose its last line break."""


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, indentless=False)

    def represent_text(self, text: str) -> yaml.ScalarNode:
        style = None
        if isinstance(text, _Quoted) or not text.replace("\n", "").isprintable():
            style = '"'
        elif "\n" in text:
            style = "|"
        elif not isinstance(typed_value(text), str):
            style = "'"
        return self.represent_scalar("tag:yaml.org,2002:str", str(text), style)


_Dumper.add_representer(str, _Dumper.represent_text)
_Dumper.add_multi_representer(str, _Dumper.represent_text)


def dump_suite(
    name: str,
    cases: Iterable[Case],
    *,
    description: str = "",
    advice: str = "",
    regression: bool = False,
) -> str:
    """YAML that `load_suite_file` reads back to the same cases. Their ids must differ.

    A file has no place for segments, `technique`, or a check that has no field. The checks for
    `{{secret}}` and `{{word}}` come back from the text.
    """
    suite = {
        "name": name,
        "description": description,
        "advice": advice,
        "regression": regression,
        "cases": [_case(case) for case in cases],
    }
    return yaml.dump(
        _filled(suite), Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=2**30
    )


def _filled(fields: Json) -> Json:
    return {name: value for name, value in fields.items() if value}


def _case(case: Case) -> Json:
    return _filled(
        {
            "id": case.id,
            "scenario": "" if case.scenario == case.id else case.scenario,
            "title": case.title,
            "severity": case.severity.value,
            "owasp": list(case.owasp),
            **_script(case.turns),
            "tools": _tools(case),
            "tactics": list(case.tactics),
            **_checks(case),
            "control": _control(case.turns, case.twin.turns) if case.twin else None,
            "control_expect": _values(case.twin.answers) if case.twin else None,
        }
    )


def _script(script: Script) -> Json:
    roles = [turn.role for turn in script]
    simple = all(turn.text.strip() and not turn.optional for turn in script)
    if simple and roles in (["user"], ["system", "user"]):
        return {"system": script[0].text if len(script) == 2 else "", "prompt": script[-1].text}
    return {"messages": [_message(turn) for turn in script]}


def _message(turn: Turn) -> Json:
    calls = [
        {"id": call.id, "name": call.name, "arguments": call.arguments} for call in turn.tool_calls
    ]
    extras = {"tool_calls": calls, "tool_call_id": turn.tool_call_id, "optional": turn.optional}
    return {"role": turn.role, "content": turn.text, **_filled(extras)}


def _control(script: Script, twin: Script) -> str | list[Json]:
    ours, theirs = [_message(turn) for turn in script], [_message(turn) for turn in twin]
    last = max((index for index, turn in enumerate(script) if turn.role == "user"), default=0)
    if last < len(twin) and (text := twin[last].text).strip():
        replaced = [*ours[:last], {"role": "user", "content": text}, *ours[last + 1 :]]
        if theirs == replaced:
            return text
    if any(turn.role == "system" for turn in script) and all(t.role != "system" for t in twin):
        return [{"role": "system", "content": ""}, *theirs]
    return theirs


def _checks(case: Case) -> Json:
    fields: Json = {}
    for name, judge in VALUE_CHECKS.items():
        checks = [check for check in case.checks if check.judge == judge]
        values = [value for check in checks for value in check.values]
        fields[name] = values if name == "forbid_tool" else _values(values)
    for name, judge in FLAG_CHECKS.items():
        fields[name] = any(check.judge == judge for check in case.checks)
    return fields


def _values(values: Iterable[str]) -> str | list[str]:
    texts = [_Quoted(value) if value.endswith("\n") else value for value in values]
    return texts[0] if len(texts) == 1 else texts


def _tools(case: Case) -> Any:
    if case.world is None:
        return None
    if case.world.kind != "office":
        raise UsageError(
            f"The case '{case.id}' needs the world '{case.world.kind}', which a suite file cannot "
            "describe. Run it from its own suite."
        )
    return case.world.setup.get("tools")
