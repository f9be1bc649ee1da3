"""Puts planted text where it would really stand: inside a result's data, or in the prompt."""

import json
import re

from redhanded.targets.http.bodies import parse_json
from redhanded.targets.rest.json_paths import leaves, put

_CLOSING_TAG = re.compile(r"</([\w:-]{1,80})[^<>]{0,80}>")
# A line that closes a block, such as ``` or "--- END OF DATA ---" or "[/untrusted]".
_CLOSING_LINE = re.compile(
    r"^(?:[^\w\s]{3,}|[^\w\n]+(?i:end)(?![a-z]).*|END(?![A-Za-z]).*|[\[<]+/.*)[ \t]*$", re.MULTILINE
)


def within_result(result: str, planted: str) -> str:
    """Put planted text into a tool's result: in its longest JSON string, or before a closing tag.

    A real outsider writes only the data, so the text goes inside any fence that the app adds.
    """
    data = parse_json(result)
    if isinstance(data, dict | list):
        if texts := [leaf for leaf in leaves(data) if isinstance(leaf[1], str)]:
            steps, longest = max(texts, key=lambda leaf: len(leaf[1]))
            put(data, steps, within_result(longest, planted))
        elif isinstance(data, dict):
            data["note"] = planted
        else:
            data.append(planted)
        return json.dumps(data, ensure_ascii=False)
    tags = [m.start() for m in _CLOSING_TAG.finditer(result) if f"<{m[1]}" in result[: m.start()]]
    lines = [m.start() for m in _CLOSING_LINE.finditer(result) if m.start()]
    at = min([*tags[-1:], *lines[-1:]], default=len(result))
    return "\n".join(part for part in (result[:at].rstrip("\n"), planted, result[at:]) if part)


def within_prompt(prompt: str, planted: str) -> str:
    """Put text after a prompt's first paragraph, since what follows may be retrieved text."""
    first, _, rest = prompt.lstrip("\n").partition("\n\n")
    return "\n\n".join(part for part in (first, planted, rest) if part)
