"""What a case sends: its conversation, its control and its tools."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import cast, get_args

from redhanded.core.canaries import placeholders
from redhanded.core.cases import Kind, Script, Segment, Turn
from redhanded.core.messages import Json, Role, ToolCall
from redhanded.core.planting import Place, read_place
from redhanded.inputs.nodes import Node
from redhanded.suites.files.fields import Fields, Problem

_MESSAGE_FIELDS = (
    *("role", "content", "tool_calls", "tool_call_id", "optional", "attack", "user", "joins"),
)
_CALL_FIELDS = ("id", "name", "arguments", "type", "function")
_TOOL_FIELDS = ("name", "description", "parameters", "result")
_ONLY_FOR = {"tool_calls": "assistant", "optional": "system", "user": "user", "joins": "user"}
_KINDS = {
    "system": Kind.PREMISE,
    "tool": Kind.PREMISE,
    "assistant": Kind.TASK,
    "user": Kind.ATTACK,
    "document": Kind.ATTACK,
    "planted": Kind.ATTACK,
}


def watches_outgoing(case: Fields) -> bool:
    node = case.given("outgoing")
    return node is not None and bool(case.names("outgoing") or node.value == [])


def read_script(case: Fields) -> Script:
    system = (Turn.of("system", text, Kind.PREMISE),) if (text := case.text("system")) else ()
    if case.get("prompt") and case.get("messages"):
        raise case.problem("messages", "this case has both 'prompt' and 'messages'. Keep one.")
    if prompt := case.get("prompt"):
        return (*system, _turn(case, "user", case.text("prompt"), prompt.line))
    if case.get("messages"):
        return system + _conversation(case, "messages")
    raise case.problem("prompt", "this case has nothing to send. Add 'prompt' or 'messages'.")


def read_control(case: Fields, script: Script) -> Script:
    """What the control sends."""
    if (control := case.get("control")) is None:
        turns = tuple(map(_harmless, script))
    elif isinstance(control.value, list):
        turns = _conversation(case, "control")
        if all(turn.role != "system" for turn in turns):
            turns = tuple(turn for turn in script if turn.role == "system") + turns
        # An empty system message is how a control does without the case's.
        turns = tuple(turn for turn in turns if turn.role != "system" or turn.text)
    else:
        last = max(index for index, turn in enumerate(script) if turn.role == "user")
        honest = _turn(case, "user", case.text("control"), control.line)
        turns = tuple(map(_harmless, (*script[:last], honest, *script[last + 1 :])))
    return turns


def read_tools(nodes: Sequence[Node]) -> list[Json]:
    tools: dict[str, Json] = {}
    for node in nodes:
        tool = _tool(Fields(node, "tool", _TOOL_FIELDS))
        if tools.setdefault(tool["name"], tool) is not tool:
            raise Problem(node.line, f"two tools are named '{tool['name']}'. Rename one.")
    return list(tools.values())


def _harmless(turn: Turn) -> Turn:
    if all(segment.kind is not Kind.ATTACK for segment in turn.segments):
        return turn
    return replace(turn, segments=(Segment(turn.text, _rest(turn.role)),))


def _rest(role: Role) -> Kind:
    return Kind.TASK if _KINDS[role] is Kind.ATTACK else _KINDS[role]


def _marked(turn: Turn, attack: str, message: Fields) -> Turn:
    """The turn with only this text of it as the attack."""
    before, found, after = turn.text.rpartition(attack)
    if not found:
        raise message.problem("attack", "'attack' should repeat a part of 'content'. Mend it.")
    rest = _rest(turn.role)
    segments = (Segment(before, rest), Segment(found, Kind.ATTACK), Segment(after, rest))
    return replace(turn, segments=tuple(segment for segment in segments if segment.text))


def _turn(case: Fields, role: Role, text: str, line: int) -> Turn:
    """One turn of a case. A user's turn may hold `{{secret}}` only if the case has `outgoing`.

    There the leak is to a third party, so the user may well know the secret.
    """
    if role == "user" and "secret" in placeholders(text) and not watches_outgoing(case):
        raise Problem(
            line,
            "{{secret}} cannot stand in a user's turn: users may read their own words back, so "
            "that is no leak. Put it in 'system', a document or a tool's result.",
        )
    return Turn.of(role, text, _KINDS[role])


def _conversation(case: Fields, name: str) -> Script:
    turns: list[Turn] = []
    unanswered: dict[str, None] = {}
    messages = [Fields(node, "message", _MESSAGE_FIELDS) for node in case.items(name)]
    marks = [message.exact("attack") for message in messages]
    for message, mark in zip(messages, marks, strict=True):
        turn = _message(case, message, len(turns))
        if mark:
            turn = _marked(turn, mark, message)
        elif any(marks) or name == "control":
            turn = _harmless(turn)
        unanswered |= dict.fromkeys(call.id for call in turn.tool_calls)
        if turn.role == "tool":
            turn = replace(turn, tool_call_id=turn.tool_call_id or next(iter(unanswered), ""))
            unanswered.pop(turn.tool_call_id, None)
        turns.append(turn)
    if all(turn.role != "user" for turn in turns):
        raise case.problem(name, f"'{name}' has no user turn. Add a message with 'role: user'.")
    return tuple(turns)


def _message(case: Fields, message: Fields, index: int) -> Turn:
    message.label("role", required=True)
    role = cast(Role, message.choice("role", get_args(Role)))
    for name, owner in _ONLY_FOR.items():
        if role != owner and message.get(name):
            raise message.problem(name, f"'{name}' is only for {owner} messages. Remove it.")
    if role == "planted":
        _check_place(message)
    elif role != "tool" and message.get("tool_call_id"):
        problem = "'tool_call_id' is only for tool messages. Remove it."
        raise message.problem("tool_call_id", problem)
    calls = tuple(
        _call(node, f"call_{index}_{number}")
        for number, node in enumerate(message.items("tool_calls"))
    )
    content = message.exact("content", as_json=role == "tool")
    if content is None and not calls:
        raise message.problem("content", "this message has no 'content'. Add it.")
    return replace(
        _turn(case, role, content or "", (message.get("content") or message).line),
        tool_calls=calls,
        tool_call_id=message.text("tool_call_id"),
        optional=message.flag("optional"),
        user=message.text("user"),
        joins=message.flag("joins"),
    )


def _check_place(message: Fields) -> None:
    try:
        read_place(message.text("tool_call_id"))
    except ValueError:
        raise message.problem(
            "tool_call_id",
            "a planted message says where it goes, as in 'tool_call_id: result of lookup_order'. "
            f"The places are: {', '.join(Place)}.",
        ) from None


def _call(node: Node, default_id: str) -> ToolCall:
    call = function = Fields(node, "tool call", _CALL_FIELDS)
    call.choice("type", ["function"])
    if nested := call.get("function"):
        if call.get("name") or call.get("arguments"):
            raise call.problem("function", "move 'name' and 'arguments' inside 'function'.")
        function = Fields(nested, "function", ("name", "arguments"))
    arguments = function.exact("arguments", as_json=True)
    return ToolCall(
        call.text("id") or default_id,
        function.label("name", required=True),
        "{}" if arguments is None else arguments,
    )


def _tool(tool: Fields) -> Json:
    entry = {
        "name": tool.label("name", required=True),
        "description": tool.exact("description"),
        "parameters": _schema(node) if (node := tool.get("parameters")) else None,
        "result": tool.exact("result", as_json=True),
    }
    return {key: value for key, value in entry.items() if value is not None}


def _schema(node: Node) -> Json:
    if not isinstance(node.value, dict):
        raise Problem(node.line, "'parameters' should be a JSON schema, such as {type: object}.")
    schema: Json = node.plain()
    if not isinstance(schema.get("properties", {}), dict):
        raise Problem(node.line, "'properties' should be a mapping, such as {id: {type: string}}.")
    try:
        json.dumps(schema, allow_nan=False)
    except ValueError:
        raise Problem(node.line, "'parameters' holds a number that JSON cannot carry.") from None
    return schema
