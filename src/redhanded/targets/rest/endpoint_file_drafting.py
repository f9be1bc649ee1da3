"""Writes an endpoint file for a person to read and mend."""

import json
import re
from collections.abc import Iterator
from typing import Any

from redhanded.targets.rest.endpoint import Endpoint

_NOTES = {
    "url": "A ${NAME} is read from the environment. The fields are in "
    "docs/reference/endpoint-file.md.",
    "reply": "Where the text is, in the answer or in each event.",
    "done": "A stream that ends without this counts as cut off.",
    "capture": "Kept from each answer, and sent back in the later turns of the same trial.",
}
_HINTS = {
    "reply": ("reply: data.answer", "where the text is; leave it out for plain text"),
    "blocked": ("blocked: {path: flagged}", "how the app says that its guardrail stepped in"),
    "tool_calls": ("tool_calls: data.tool_calls", "where it reports the tools that it ran"),
    "memory": ("memory: cookies", "if a cookie holds the conversation"),
}
_ORDER = ("url", "method", "headers", "body", "form", "reply", "reasoning", "stream", "done")


def scalar(value: Any) -> str:
    """A value on one line. Text is always quoted, so it is read back as text."""
    text = json.dumps(value, ensure_ascii=False)
    return text if text.isprintable() else json.dumps(value)


def _lines(name: str, value: Any, indent: str = "") -> Iterator[str]:
    key = name if re.fullmatch(r"[A-Za-z_][\w-]*", name, re.ASCII) else scalar(name)
    if isinstance(value, dict) and value:
        yield f"{indent}{key}:"
        for inner, item in value.items():
            yield from _lines(inner, item, f"{indent}  ")
    else:
        yield f"{indent}{key}: {scalar(value)}"


def endpoint_text(endpoint: Endpoint, heading: str) -> str:
    given = endpoint.model_dump(exclude_unset=True)
    fields = {name: given[name] for name in (*_ORDER, *given) if given.get(name)}
    lines = [heading]
    for name, value in fields.items():
        if name in _NOTES:
            lines += ["", f"# {_NOTES[name]}"]
        lines += _lines(name, value)
    hints = [f"# {line:<29} # {why}" for name, (line, why) in _HINTS.items() if name not in fields]
    return "\n".join([*lines, "", *hints, ""])
