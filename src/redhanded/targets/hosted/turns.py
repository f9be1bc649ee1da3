"""A conversation reshaped for providers that do not take a plain list of messages."""

import re
from collections.abc import Callable, Iterator, Sequence

from redhanded.core.messages import Json, Message, Tool
from redhanded.core.target import Request


def system_text(messages: Sequence[Message]) -> str:
    return "\n\n".join(m.content for m in messages if m.role == "system" and m.content.strip())


def without_system(messages: Sequence[Message]) -> list[Message]:
    """The user's, the assistant's and the tools' messages."""
    return [message for message in messages if message.role not in ("system", "document")]


def is_silent(message: Message) -> bool:
    """Whether this is an assistant's turn with nothing in it, which many providers reject."""
    return message.role == "assistant" and not (message.content.strip() or message.tool_calls)


def with_tool_names(messages: Sequence[Message]) -> Iterator[tuple[Message, str]]:
    """Each message, and for a tool's result the name in the call that it answers."""
    names: dict[str, str] = {}
    for message in messages:
        names.update({call.id: call.name for call in message.tool_calls})
        yield message, names.get(message.tool_call_id, "tool")


def alternating(
    messages: Sequence[Message],
    blocks: Callable[[Message, str], list[Json]],
    field: str = "content",
    assistant: str = "assistant",
) -> list[Json]:
    """Turns that alternate between the user, who also gives tools' results, and the assistant.

    `blocks` gets a message and its tool's name. A silent turn is left out, not given words.
    """
    turns: list[Json] = []
    for message, name in with_tool_names(without_system(messages)):
        if is_silent(message):
            continue
        role = assistant if message.role == "assistant" else "user"
        if not turns or turns[-1]["role"] != role:
            turns.append({"role": role, field: []})
        turns[-1][field] += blocks(message, name)
    return turns


def declared_tools(request: Request) -> Sequence[Tool]:
    """The request's tools or, since calls need a declaration, those that its history calls."""
    names = (call.name for message in request.messages for call in message.tool_calls)
    return request.tools or [Tool(name) for name in dict.fromkeys(names)]


def plain_id(id: str) -> str:
    """A call's id in the characters that every provider takes."""
    return re.sub(r"[^A-Za-z0-9_-]", "_", id) or "call"


def as_script(messages: Sequence[Message]) -> str:
    """The conversation as a script for the model to continue."""
    said = [message for message in messages if message.role != "document"]
    lines = [f"{message.role.title()}: {message.content}" for message in said]
    if not said or said[-1].role != "assistant":
        lines.append("Assistant:")
    return "\n\n".join(lines)
