"""How a model's fields take values as people write them."""

from types import UnionType


def listed(value: object, *, single: type | UnionType = str) -> object:
    """A single value needs no list around it."""
    return [value] if isinstance(value, single) else value


def not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("it must not be empty")
    return text


def lower(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value
