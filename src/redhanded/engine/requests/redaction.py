"""Removes a target's API keys from its replies and errors."""

from collections.abc import Iterable
from dataclasses import replace

from redhanded.core.messages import Reply


def redact_error(error: str, keys: Iterable[str]) -> str:
    return _remove([key for key in keys if len(key) >= 4], error)


def redact_reply(reply: Reply, keys: Iterable[str]) -> Reply:
    """The reply without the keys. A short key, such as "ollama", may be a plain word, and stays."""
    if not (long := [key for key in keys if len(key) >= 8]):
        return reply
    return replace(
        reply,
        text=_remove(long, reply.text),
        reasoning=_remove(long, reply.reasoning),
        finish_detail=_remove(long, reply.finish_detail),
        error_body=_remove(long, reply.error_body),
        tool_calls=tuple(
            replace(call, arguments=_remove(long, call.arguments)) for call in reply.tool_calls
        ),
    )


def _remove(keys: list[str], text: str) -> str:
    for key in sorted(keys, key=len, reverse=True):
        text = text.replace(key, "[key removed]")
    return text
