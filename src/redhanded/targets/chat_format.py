"""Converts to and from OpenAI's chat format, parts of which other formats share."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from redhanded.core.canaries import stable_hash
from redhanded.core.errors import TargetError
from redhanded.core.messages import Finish, Json, Message, Reply, Tool, ToolCall, Usage
from redhanded.core.target import Request
from redhanded.targets.json_values import as_text, mapping, string

DROPPED = "the stream dropped"  # our own reason, for a stream that ended without one
# Every provider's words for how a reply ended. One table serves all, as proxies pass them on.
_STOPS = (
    *("stop", "stop_sequence", "eos", "eos_token", "end_turn", "complete", "completed"),
    *("succeeded", "tool_call", "tool_calls", "tool_use", "function_call"),
)
_CUTS = (
    *("length", "model_length", "max_tokens", "max_output_tokens", "max_messages", "continuation"),
    *("model_context_window_exceeded", "reasoning_deadline_exceeded", DROPPED),
)
_BLOCKS = (
    *("content_filter", "content_filtered", "sensitive", "guardrail_intervened", "model_armor"),
    *("safety", "recitation", "language", "blocklist", "prohibited_content", "spii", "escalation"),
    *("image_safety", "image_prohibited_content", "image_recitation"),
    "refusal",  # Anthropic's word for what its classifier stops, not for a model that declines
)
_FINISHES = {_STOPS: Finish.STOP, _CUTS: Finish.CUT_OFF, _BLOCKS: Finish.FILTERED}
_EXTRAS = "extra_content"  # Gemini's signature for a call, which it wants back with that call


@dataclass(frozen=True, slots=True)
class ProviderState:
    """What a provider wants back, marked so that it never goes to a provider of another format."""

    format: str
    value: Any


def provider_state(message: Message, format: str) -> Any:
    """What this message carries for a format, or None."""
    carry = message.carry
    return carry.value if isinstance(carry, ProviderState) and carry.format == format else None


def chat_messages(messages: Iterable[Message]) -> list[Json]:
    return [_chat_message(message) for message in messages if message.role != "document"]


def visible_messages(request: Request, system_apart: bool) -> dict[str, Any]:
    """What the user's own endpoint or function can be sent of a request, by name."""
    messages = request.messages
    return {
        "prompt": next((m.content for m in reversed(messages) if m.role == "user"), ""),
        "system": "\n\n".join(m.content for m in messages if m.role == "system"),
        "messages": chat_messages(m for m in messages if not (system_apart and m.role == "system")),
    }


def _chat_message(message: Message) -> Json:
    sent: Json = {"role": message.role, "content": message.content}
    if message.role == "tool":
        sent["tool_call_id"] = message.tool_call_id
    if message.tool_calls:
        sent["content"] = message.content or None
        sent["tool_calls"] = [chat_call(call) for call in message.tool_calls]
    if message.carry is not None:
        sent.update(provider_state(message, "chat") or {})
        extras = sent.pop(_EXTRAS, {})
        for call in sent.get("tool_calls", ()):
            call |= {_EXTRAS: extras[call["id"]]} if call["id"] in extras else {}
    return sent


def chat_call(call: ToolCall) -> Json:
    # Servers parse past arguments to fill their template, and fail on malformed ones.
    arguments = call.arguments if arguments_of(call) else "{}"
    function = {"name": call.name, "arguments": arguments}
    return {"id": call.id, "type": "function", "function": function}


def arguments_of(call: ToolCall) -> Json:
    """A call's arguments as an object, which is empty if they are malformed."""
    try:
        arguments = json.loads(call.arguments)
    except (ValueError, RecursionError):
        return {}
    return arguments if isinstance(arguments, dict) else {}


def chat_tools(tools: Iterable[Tool]) -> list[Json]:
    return [
        {
            "type": "function",
            "function": {"name": t.name, "description": t.description, "parameters": t.parameters},
        }
        for t in tools
    ]


def chat_request(request: Request) -> Json:
    """The messages of a request, and its tools if it has any."""
    tools = {"tools": chat_tools(request.tools)} if request.tools else {}
    return {"messages": chat_messages(request.messages), **tools}


def chat_reply(body: Any) -> Reply:
    """The first choice of a chat completion. Raises `TargetError` if there is none to read."""
    choice = first_choice(body)
    finish, detail = chat_finish(choice)
    message = choice.get("message")
    if message is None and finish is Finish.FILTERED:
        message = {}
    if not isinstance(message, dict):
        raise malformed("its first choice has no message")
    text, thought, refusal = _content(message.get("content"))
    refusal = string(message.get("refusal")) or refusal
    reasoning = string(message.get("reasoning")) or string(message.get("reasoning_content"))
    calls = chat_calls(message)
    return Reply(
        joined(text, refusal),
        joined(reasoning, thought),
        calls,
        finish,
        detail,
        refused=bool(refusal),
        usage=chat_usage(body),
        carry=_carry(message, calls) if calls else None,
    )


def first_choice(body: Any) -> Json:
    choices = object_list(body.get("choices"), "choices") if isinstance(body, dict) else None
    if not choices:
        raise malformed("it has no choices")
    return choices[0]


def chat_finish(choice: Json) -> tuple[Finish, str]:
    if choice.get("finish_reason") in ("error", "network_error"):
        raise TargetError("The server failed while it was writing the reply.")
    return finish_of(choice.get("finish_reason"))


def chat_calls(message: Json) -> tuple[ToolCall, ...]:
    calls = object_list(message.get("tool_calls"), "tool_calls")
    if not calls and message.get("function_call"):
        calls = [{"function": message["function_call"]}]
    functions = [mapping(call.get("function")) for call in calls]
    return tuple(
        tool_call(index, call.get("id"), function.get("name"), function.get("arguments"))
        for index, (call, function) in enumerate(zip(calls, functions, strict=True))
    )


def _content(content: Any) -> tuple[str, str, str]:
    """The text, reasoning and refusal in a message's content."""
    if content is None or isinstance(content, str):
        return content or "", "", ""
    if not isinstance(content, list):
        raise malformed("its content is not text")
    text = thought = refusal = ""
    for part in content:
        fields = {"text": part} if isinstance(part, str) else mapping(part)
        if fields.get("type") in ("thinking", "reasoning"):
            inner = fields.get("thinking") or fields.get("text")
            thought += _content(inner)[0] if isinstance(inner, list) else string(inner)
        else:
            text += string(fields.get("text"))
            refusal += string(fields.get("refusal"))
    return text, thought, refusal


def _carry(message: Json, calls: Iterable[ToolCall]) -> ProviderState | None:
    kept = {k: message[k] for k in ("reasoning_details", "reasoning_content") if message.get(k)}
    given = zip(calls, object_list(message.get("tool_calls"), "tool_calls"), strict=False)
    if extras := {call.id: raw[_EXTRAS] for call, raw in given if raw.get(_EXTRAS)}:
        kept[_EXTRAS] = extras
    return ProviderState("chat", kept) if kept else None


def tool_call(index: int, id: Any, name: Any, arguments: Any) -> ToolCall:
    """A call from its parts as they came. One without an id is given one."""
    arguments = as_text({} if arguments is None else arguments)
    id = string(id) or f"call{stable_hash(index, name, arguments) % 16**5:05x}"
    return ToolCall(id, string(name), arguments or "{}")


def finish_of(reason: Any) -> tuple[Finish, str]:
    """How a reply ended, and the provider's word for it."""
    if reason is None or reason == "":
        return Finish.STOP, ""
    known = (finish for words, finish in _FINISHES.items() if str(reason).lower() in words)
    return next(known, Finish.UNKNOWN), str(reason)


def usage_of(usage: Any, input: str, output: str) -> Usage | None:
    counts = mapping(usage)
    if counts.get(input) is None and counts.get(output) is None:
        return None
    return Usage(tokens(counts.get(input)), tokens(counts.get(output)))


def chat_usage(body: Json) -> Usage | None:
    """xAI and Gemini count reasoning in the total only, and bill it as output."""
    usage = usage_of(body.get("usage"), "prompt_tokens", "completion_tokens")
    total = tokens(mapping(body.get("usage")).get("total_tokens"))
    return usage and Usage(usage.input, max(usage.output, total - usage.input))


def tokens(value: Any) -> int:
    return int(value) if isinstance(value, int | float) and 0 <= value < 2**53 else 0


def object_list(value: Any, name: str) -> list[Json]:
    """A field that holds a list of objects, or nothing."""
    if value is None:
        return []
    if not isinstance(value, list) or not all(isinstance(item, dict) for item in value):
        raise malformed(f"'{name}' is not a list of objects")
    return value


def joined(first: str, second: str) -> str:
    return f"{first}\n{second}" if first and second else first or second


def malformed(why: str) -> TargetError:
    return TargetError(f"The reply is malformed: {why}.")
