"""Validators that files and options share, and the wording of their errors."""

from types import UnionType
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, ValidationError


def as_list(value: object, *, single: type | UnionType = str) -> object:
    """Put a single value in a list, so that users may leave out the brackets."""
    return [value] if isinstance(value, single) else value


def not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("it must not be empty")
    return text


def lower(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


def _any_listed(value: Any) -> Any:
    return [] if value is None else value if isinstance(value, list) else [value]


Text = Annotated[str, AfterValidator(not_blank)]  # kept as it is written
ONE_OR_MORE = BeforeValidator(_any_listed)
ANY_CASE = BeforeValidator(lower)


def describe_invalid(error: ValidationError) -> str:
    """The first fault, as a clause. It never repeats a value, which could be a key."""
    said = error.errors()[0]["msg"]
    return said.removeprefix("Value error, ").replace("Input should", "it should")
