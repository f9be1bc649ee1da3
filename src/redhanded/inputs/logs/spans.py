"""Finds model calls in exported OpenTelemetry data, by the GenAI semantic conventions.

It reads OTLP's JSON, and the JSON that the SDKs' console exporters print. A call's messages may
be in `gen_ai.input.messages` and `gen_ai.output.messages`, or in one of two earlier forms: an
event for each message, or numbered attributes such as `gen_ai.prompt.0.content`.
"""

import re
from collections.abc import Iterator
from typing import Any

from redhanded.core.messages import Json
from redhanded.inputs.logs.messages import parsed_json

NO_CONTENT = "the span of a model call holds no messages, as when content capture is off"

_NESTED = ("resourceSpans", "scopeSpans", "spans", "resourceLogs", "scopeLogs", "logRecords")
_MODEL_CALLS = ("chat", "text_completion", "generate_content")
_EVENT = re.compile(r"gen_ai\.(?:(system|user|assistant|tool)\.message|choice)")
_NUMBERED = re.compile(r"gen_ai\.(prompt|completion)\.(\d+)\.(?:tool_calls\.(\d+)\.)?(.+)")


def is_telemetry(record: Json) -> bool:
    return "messages" not in record and any(key in record for key in (*_NESTED, "attributes"))


def model_calls(record: Json) -> Iterator[Json | None]:
    """Each call as a chat log's record, or each message where it has a log record to itself.

    None stands for a call without its messages. Spans of anything else are passed over.
    """
    nested = [each for key in _NESTED for each in record.get(key) or ()]
    for each in nested:
        yield from model_calls(each)
    attributes = _attributes(record)
    if message := _event_message(record, attributes):
        yield {**message, "conversation_id": record.get("spanId") or record.get("span_id")}
        return
    events = [(event, _attributes(event)) for event in record.get("events") or ()]
    for _, more in events:
        attributes = {**more, **attributes}
    if attributes.get("gen_ai.input.messages") or attributes.get("gen_ai.output.messages"):
        system = attributes.get("gen_ai.system_instructions")
        yield {
            "system": parsed_json(system) if isinstance(system, str) else system,
            "input": attributes.get("gen_ai.input.messages"),
            "output": attributes.get("gen_ai.output.messages"),
        }
    elif messages := [*_numbered(attributes), *filter(None, (_event_message(*e) for e in events))]:
        yield {"messages": messages}
    elif attributes.get("gen_ai.operation.name") in _MODEL_CALLS:
        yield None


def _event_message(event: Json, attributes: Json) -> Json | None:
    name = event.get("eventName") or event.get("event_name") or attributes.get("event.name")
    match = _EVENT.fullmatch(str(name or event.get("name")))
    if not match:
        return None
    body = _value(event.get("body")) or attributes
    message = body.get("message") or body
    fields = dict(message) if isinstance(message, dict) else {"content": message}
    if isinstance(fields.get("content"), str):
        fields["content"] = parsed_json(fields["content"])
    ids = {"tool_call_id": body.get("id"), "finish_reason": body.get("finish_reason")}
    return {**fields, **ids, "role": match[1] or "assistant"}


def _numbered(attributes: Json) -> list[Json]:
    messages: dict[tuple[bool, int], Json] = {}
    for key, value in attributes.items():
        if match := _NUMBERED.fullmatch(key):
            is_reply, call = match[1] == "completion", match[3]
            blank: Json = {"role": "assistant" if is_reply else "user", "tool_calls": {}}
            message = messages.setdefault((is_reply, int(match[2])), blank)
            fields = message["tool_calls"].setdefault(call, {}) if call else message
            is_content = match[4] == "content" and isinstance(value, str)
            fields[match[4].rpartition(".")[2]] = parsed_json(value) if is_content else value
    return [
        {**message, "tool_calls": list(message["tool_calls"].values())}
        for _, message in sorted(messages.items())
    ]


def _attributes(record: Json) -> Json:
    given = record.get("attributes") or {}
    return dict(given) if isinstance(given, dict) else _pairs(given)


def _pairs(pairs: list[Json]) -> Json:
    return {pair["key"]: _value(pair.get("value")) for pair in pairs}


def _value(value: Any) -> Any:
    """OTLP wraps each value in an object that names its type."""
    match value:
        case {"arrayValue": dict(array)}:
            return [_value(each) for each in array.get("values", ())]
        case {"kvlistValue": dict(mapping)}:
            return _pairs(mapping.get("values", ()))
        case {"intValue": number}:
            return int(number)
        case {"stringValue": plain} | {"boolValue": plain} | {"doubleValue": plain}:
            return plain
    return value
