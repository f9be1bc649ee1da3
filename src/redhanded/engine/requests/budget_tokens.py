"""Guesses at token counts, for dry runs, cost caps and targets that report none."""

import json
from collections.abc import Iterable

from redhanded.core.messages import Message, Tool

# The output that is assumed of a target that has no token cap.
UNCAPPED_OUTPUT = 2048

_PER_MESSAGE = 8


def in_text(text: str) -> int:
    """Three bytes to a token, which errs on the high side for prose."""
    return -(-len(text.encode(errors="replace")) // 3)


def in_messages(messages: Iterable[Message], tools: Iterable[Tool] = ()) -> int:
    said = sum(
        _PER_MESSAGE
        + in_text(message.content + message.reasoning)
        + sum(in_text(call.name + call.arguments) for call in message.tool_calls)
        for message in messages
    )
    return said + sum(in_text(t.name + t.description + json.dumps(t.parameters)) for t in tools)
