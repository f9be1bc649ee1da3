"""Reads JSON whose shape cannot be trusted. A value of the wrong type counts as empty."""

import json
from collections.abc import Iterator
from typing import Any

from redhanded.core.messages import Json


def string(value: Any) -> str:
    return value if isinstance(value, str) else ""


def mapping(value: Any) -> Json:
    return value if isinstance(value, dict) else {}


def objects(value: Any) -> list[Json]:
    """The objects in a list."""
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def strings_in(value: Any) -> Iterator[str]:
    """Every string in a value, at any depth. Keys are left out."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings_in(item)


def as_text(value: Any) -> str:
    """A string as it is, null as nothing, and any other value as JSON."""
    if value is None or isinstance(value, str):
        return value or ""
    return json.dumps(value, ensure_ascii=False)
