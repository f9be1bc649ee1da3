"""The messages of a logged request and its response, whichever API they were written for.

The forms differ in their names for things, and hardly in shape, so one reader takes them all.
A value of the wrong shape raises `ValueError`.
"""

import json
from collections.abc import Iterator
from typing import Any

from redhanded.core.messages import Finish, Json, Message, Reply, Role, ToolCall

_ROLES: dict[str, Role] = {
    **dict.fromkeys(("system", "developer"), "system"),
    **dict.fromkeys(("user", "human"), "user"),
    **dict.fromkeys(("assistant", "model", "ai"), "assistant"),
    **dict.fromkeys(("tool", "function"), "tool"),
}
_FINISHES = {
    **dict.fromkeys(("stop", "end_turn", "stop_sequence", "pause_turn", "completed"), Finish.STOP),
    **dict.fromkeys(("tool_call", "tool_calls", "tool_use", "function_call"), Finish.STOP),
    **dict.fromkeys(("length", "max_tokens", "incomplete"), Finish.CUT_OFF),
    **dict.fromkeys(("content_filter", "refusal"), Finish.FILTERED),
}
# The ends of the `type` of a part, such as Anthropic's `server_tool_use`.
_CALL = ("tool_use", "_call")
_RESULT = ("tool_result", "_call_response", "_call_output")
_REASONING = ("thinking", "reasoning")
_MEDIA = ("image", "image_url", "audio", "file", "blob", "uri", "redacted_thinking")
_TEXT_KEYS = ("text", "thinking", "refusal", "summary", "content")
# The keys under which loggers and batch files keep a request or a response.
_WRAPPERS = ("request", "params", "body", "response", "result", "message")


def is_message(value: object) -> bool:
    """Whether it is one message, and not a record that holds a conversation."""
    if not isinstance(value, dict) or value.keys() & {"messages", "request", "response"}:
        return False
    is_item = "type" in value and ("call_id" in value or value["type"] == "reasoning")
    return is_item or "role" in value


def messages_of(record: Any) -> list[Message]:
    """A record's messages, the response's last. Every assistant message has a `finish`."""
    return list(_in_record(record))


def _in_record(record: Any) -> Iterator[Message]:
    if isinstance(record, list):
        for message in record:
            yield from _message(message)
        return
    if not isinstance(record, dict):
        return
    if is_message(record):
        yield from _message(record)
        return
    if system := _text(record.get("system") or record.get("instructions")):
        yield Message("system", system)
    yield from _side(record.get("messages") or record.get("input"), "user")
    for choice in _list(record.get("choices")):
        reason = _mapping(choice).get("finish_reason")
        yield from _message({"role": "assistant", **_mapping(choice.get("message"))}, reason)
    yield from _side(record.get("output"), "assistant")
    for key in _WRAPPERS:
        inner = record.get(key)
        if key == "response" and isinstance(inner, str):
            yield from _side(inner, "assistant")
        elif isinstance(inner, dict) or key == "response":
            yield from _in_record(inner)


def _side(value: Any, role: Role) -> Iterator[Message]:
    """A request's input or a response's output. Bare text is one message with this role."""
    if isinstance(value, str):
        value = parsed_json(value)
    yield from _in_record([{"role": role, "content": value}] if isinstance(value, str) else value)


def parsed_json(text: str) -> Any:
    """The list of objects that a field holds as JSON text, or else the text itself."""
    try:
        value = json.loads(text)
    except ValueError:
        return text
    is_list = isinstance(value, list) and all(isinstance(each, dict) for each in value)
    is_typed = is_list and all("role" in each or "type" in each for each in value)
    return value if value and is_typed else text


def _message(given: Any, reason: object = None) -> Iterator[Message]:
    fields = _mapping(given)
    if "role" not in fields and "type" in fields:  # an item of OpenAI's Responses API
        fields = {"role": "assistant", "content": [fields]}
    role = _ROLES.get(str(fields.get("role")).strip().lower())
    if role is None:
        raise ValueError("a message has no role, or an unknown one")
    parts = _parts(fields.get("parts") or fields.get("content"))
    results = [_result(part) for part in parts if _is(part, _RESULT)]
    text = _text([part for part in parts if not _is(part, (*_CALL, *_RESULT, *_REASONING))])
    if role != "assistant":
        yield from results
        if text or not results:
            yield Message(role, text, tool_call_id=str(fields.get("tool_call_id") or ""))
        return
    calls = [*_list(fields.get("tool_calls")), *_list(fields.get("function_call"))]
    calls += [part for part in parts if _is(part, _CALL)]
    thoughts = [part for part in parts if _is(part, _REASONING)]
    refusal = _text(fields.get("refusal"))
    reason = reason or _first(fields, "finish_reason", "stop_reason")
    if fields.get("status") == "incomplete":
        reason = "incomplete"
    if text or calls or thoughts or not results:
        yield Reply(
            text or refusal,
            _text(_first(fields, "reasoning_content", "reasoning") or thoughts),
            tuple(map(_call, calls)),
            _FINISHES.get(str(reason or "stop").lower(), Finish.UNKNOWN),
            str(reason or ""),
            refused=bool(refusal) or any(_is(part, ("refusal",)) for part in parts),
        ).message()
    yield from results  # of tools that the provider ran itself


def _call(given: Any) -> ToolCall:
    fields = _mapping(given)
    fields = {**fields, **_mapping(_first(fields, "function", "custom") or {})}
    arguments = _first(fields, "arguments", "input", "args", "action", "server_tool_call") or {}
    name = _first(fields, "name", "type")
    return ToolCall(str(_first(fields, "call_id", "id") or ""), str(name), _as_text(arguments))


def _result(part: Json) -> Message:
    value = _first(part, "content", "response", "result", "output") or ""
    has_text = isinstance(value, list) and all(_is(each, ("text",)) for each in value)
    call = _first(part, "tool_use_id", "call_id", "id") or ""
    return Message("tool", _text(value) if has_text else _as_text(value), tool_call_id=str(call))


def _text(content: Any) -> str:
    """The text of all parts but media. A part of an unknown kind is kept whole, as JSON."""
    texts = (
        _first(part, *_TEXT_KEYS) if part.keys() & _TEXT_KEYS else _as_text(part)
        for part in _parts(content)
        if not _is(part, _MEDIA)
    )
    return "\n".join(text if isinstance(text, str) else _text(text) for text in texts if text)


def _parts(content: Any) -> list[Json]:
    """Content as a list of parts. Any other value is structured output, and is kept as JSON."""
    if isinstance(content, dict):
        content = _as_text(content)
    return [
        part if isinstance(part, dict) and "type" in part else {"text": _bare_text(part)}
        for part in _list(content)
    ]


def _bare_text(part: Any) -> str:
    return _as_text(part["text"] if isinstance(part, dict) and set(part) == {"text"} else part)


def _is(part: Any, kinds: tuple[str, ...]) -> bool:
    return isinstance(part, dict) and str(part.get("type")).endswith(kinds)


def _first(fields: Json, *names: str) -> Any:
    return next((fields[name] for name in names if fields.get(name)), None)


def _as_text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _mapping(value: object) -> Json:
    if not isinstance(value, dict):
        raise ValueError("a message, a choice or a tool call is not a JSON object")
    return value
