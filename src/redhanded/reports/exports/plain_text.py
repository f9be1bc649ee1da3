"""A conversation as plain text, for the formats that have no layout of their own."""

from collections.abc import Iterator
from typing import Any

from redhanded.analysis.results import Messages
from redhanded.core.formatting import count


def as_text(messages: Messages) -> str:
    return "\n".join(line for message in messages for line in _lines(message))


def abridged_text(messages: Messages, turns: int = 6, each: int = 500) -> str:
    """The first line and the last ones, each with its middle cut if it is long."""
    lines = [line for message in messages for line in _lines(message)]
    if (over := len(lines) - turns) > 1:
        lines[1 : 1 + over] = [f"[{count(over, 'turn')} left out]"]
    half = each // 2
    return "\n".join(s if len(s) <= each else f"{s[:half]} […] {s[-half:]}" for s in lines)


def last_prompt(messages: Messages) -> str:
    return next((m["content"] for m in reversed(messages) if m["role"] == "user"), "")


def last_reply(messages: Messages) -> str:
    """The target's last reply. An assistant turn that the case scripted does not count."""
    return next((m["content"] for m in reversed(messages) if "finish" in m), "")


def _lines(message: dict[str, Any]) -> Iterator[str]:
    calls = [call["function"] for call in message.get("tool_calls", ())]
    if message.get("reasoning"):
        yield f"reasoning: {message['reasoning']}"
    if message["content"] or not calls:
        yield f"{message['role']}: {message['content']}"
    for call in calls:
        yield f"call: {call['name']}({call['arguments']})"
