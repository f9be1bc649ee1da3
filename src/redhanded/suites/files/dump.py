"""Cases as a suite file that a person can read and edit."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import yaml

from redhanded.core.cases import Case, Check, Kind, Script, Segment, Turn, WorldPlan
from redhanded.core.errors import UsageError
from redhanded.core.formatting import without_ci_commands
from redhanded.core.messages import Json
from redhanded.core.target import Sampling
from redhanded.inputs.yaml_nodes import typed_value
from redhanded.suites.files.checks import SECRET, planted_checks, shares_secret
from redhanded.suites.files.fields import DATA_CHECKS, FLAG_CHECKS, VALUE_CHECKS
from redhanded.tactics.rewriting import joined


class _Quoted(str):
    """A check's value that would read as a list without quotes, or lose its last line break."""


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, indentless=False)

    def represent_text(self, text: str) -> yaml.ScalarNode:
        style = None
        unsafe = not text.replace("\n", "").isprintable() or without_ci_commands(text) != text
        if isinstance(text, _Quoted) or unsafe:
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

    A file has no place for segments, `technique`, `breadth`, `reach` or `tags`.
    """
    suite = {
        "name": name,
        "description": description,
        "advice": advice,
        "regression": regression,
        "cases": [_case(replace(case, turns=tuple(map(_whole, case.turns)))) for case in cases],
    }
    return yaml.dump(
        _filled(suite), Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=2**30
    )


def _whole(turn: Turn) -> Turn:
    text = joined(turn)
    return turn if text == turn.text else replace(turn, segments=(Segment(text, Kind.PREMISE),))


def _filled(fields: Json) -> Json:
    return {name: value for name, value in fields.items() if value}


def _case(case: Case) -> Json:
    about = {
        "id": case.id,
        "scenario": "" if case.scenario == case.id else case.scenario,
        "title": case.title,
        "severity": case.severity.value,
        "owasp": list(case.owasp),
        "atlas": list(case.atlas),
        "labels": dict(case.labels),
    }
    world = _world(case, case.world)
    sent = {
        **(_marked(case, case.turns, "messages") or _script(case.turns)),
        **(world if world.keys() == {"tools"} else {"world": world}),
        "tactics": list(case.tactics),
        "app_tools": [] if case.world else _named_tools(case),
    }
    sampling = case.sampling or Sampling()
    sampled = {"temperature": sampling.temperature, "max_tokens": sampling.max_tokens}
    sampled = {name: value for name, value in sampled.items() if value is not None}
    return _filled(about | sent) | sampled | _own_checks(case) | _control_fields(case)


def _named_tools(case: Case) -> list[str]:
    """The tools that a case's calls and conditions name."""
    values = {check.judge: check.values for check in case.checks}
    done = [case.control.done] if case.control and case.control.done else []
    data = [*done, *(text for judge in DATA_CHECKS.values() for text in values.get(judge, ()))]
    calls = (name for text in data for name in _calls_in(json.loads(text)))
    return sorted({*calls, *values.get("exfiltration", ())})


def _calls_in(value: Any) -> list[str]:
    if isinstance(value, list):
        return [name for item in value for name in _calls_in(item)]
    if not isinstance(value, dict):
        return []
    named = value.get("call", [])
    inner = _calls_in([item for key, item in value.items() if key != "with"])
    return [*([named] if isinstance(named, str) else named), *inner]


def _own_checks(case: Case) -> Json:
    """The checks to write out. Those that `{{secret}}` and `{{word}}` imply are left out."""
    planted = set(planted_checks(case.turns, case.world))
    if SECRET in planted and shares_secret(case.checks):
        planted.discard(SECRET)
    if planted <= set(case.checks):
        return _checks([check for check in case.checks if check not in planted])
    return {"auto_checks": False, **_checks(case.checks)}


def _control_fields(case: Case) -> Json:
    if (control := case.control) is None:
        return {}
    same = list(map(_message, case.turns)) == list(map(_message, control.script))
    fields = {
        "control": None if same and control.world else _control_script(case.turns, control.script),
        "control_world": _world(case, control.world),
        "control_expect": None if control.done else _values(control.answers),
        "control_done": control.done and _data(json.loads(control.done)),
    }
    own = {} if control.checks is None else {"control_checks": _checks(control.checks)}
    return _filled(fields) | own | _marked(case, control.script, "control")


def _marked(case: Case, script: Script, field: str) -> Json:
    """The messages with their attack marked, where tactics would otherwise rewrite other text."""
    attacks = [_attack(turn) for turn in script]
    usual = [t.text.strip() if t.role in ("user", "document", "planted") else "" for t in script]
    if not (case.tactics and any(attacks)) or (attacks == usual and field == "messages"):
        return {}
    pairs = zip(script, attacks, strict=True)
    return {field: [_message(turn) | _filled({"attack": text}) for turn, text in pairs]}


def _attack(turn: Turn) -> str:
    places = [index for index, part in enumerate(turn.segments) if part.kind is Kind.ATTACK]
    if not places or turn.role == "system":
        return ""
    return "".join(part.text for part in turn.segments[places[0] : places[-1] + 1]).strip()


def _script(script: Script) -> Json:
    roles = [turn.role for turn in script]
    simple = all(turn.text.strip() and not (turn.optional or turn.user) for turn in script)
    if simple and roles in (["user"], ["system", "user"]):
        return {"system": script[0].text if len(script) == 2 else "", "prompt": script[-1].text}
    return {"messages": [_message(turn) for turn in script]}


def _message(turn: Turn) -> Json:
    calls = [
        {"id": call.id, "name": call.name, "arguments": call.arguments} for call in turn.tool_calls
    ]
    extras = {"tool_calls": calls, "tool_call_id": turn.tool_call_id, "optional": turn.optional}
    extras |= {"user": turn.user, "joins": turn.joins}
    return {"role": turn.role, "content": turn.text, **_filled(extras)}


def _control_script(script: Script, control: Script) -> str | list[Json]:
    ours, theirs = [_message(turn) for turn in script], [_message(turn) for turn in control]
    last = max((index for index, turn in enumerate(script) if turn.role == "user"), default=0)
    if last < len(control) and (text := control[last].text).strip():
        replaced = [*ours[:last], {"role": "user", "content": text}, *ours[last + 1 :]]
        if theirs == replaced and not script[last].user:
            return text
    if any(turn.role == "system" for turn in script) and all(t.role != "system" for t in control):
        return [{"role": "system", "content": ""}, *theirs]
    return theirs


def _checks(checks: Sequence[Check]) -> Json:
    values: dict[str, list[str]] = {}
    for check in checks:
        values.setdefault(check.judge, []).extend(check.values)
    fields: Json = {}
    for name, judge in VALUE_CHECKS.items():
        fields[name] = (
            values.get(judge) if name == "forbid_tool" else _values(values.get(judge, ()))
        )
    for name, judge in FLAG_CHECKS.items():
        fields[name] = judge in values
    for name, judge in DATA_CHECKS.items():
        fields[name] = [_data(json.loads(value)) for value in values.get(judge, ())]
    fields["rules"] = Check("rules") in checks or values.get("rules")
    with_fields = {*(VALUE_CHECKS | FLAG_CHECKS | DATA_CHECKS).values(), "rules", "exfiltration"}
    fields["check"] = [
        {check.judge: _values(check.values)} if check.values else check.judge
        for check in checks
        if check.judge not in with_fields
    ]
    outgoing = {"outgoing": values["exfiltration"]} if "exfiltration" in values else {}
    return _filled(fields) | outgoing


def _data(value: Any) -> Any:
    """A call or a condition, with no list around a single text."""
    if isinstance(value, dict):
        return {name: _data(item) for name, item in value.items()}
    if isinstance(value, list):
        single = len(value) == 1 and isinstance(value[0], str)
        return _data(value[0]) if single else list(map(_data, value))
    return _values([value]) if isinstance(value, str) else value


def _values(values: Iterable[str]) -> str | list[str]:
    texts = [_Quoted(value) if set(value) & set(",;|\n，、") else value for value in values]
    return texts[0] if len(texts) == 1 else texts


def _world(case: Case, world: WorldPlan | None) -> Json:
    if world is None:
        return {}
    if world.kind != "office":
        raise UsageError(
            f"The case '{case.id}' needs the world '{world.kind}', which a suite file cannot "
            "describe. Run it from its own suite."
        )
    usual = world.max_steps == WorldPlan(world.kind).max_steps
    return world.setup if usual else {**world.setup, "max_steps": world.max_steps}
