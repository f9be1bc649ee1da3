"""Validators that files and options share, and the wording of what they refuse."""

from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, ValidationError


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("it must not be empty")
    return text


def _listed(value: Any) -> Any:
    return [] if value is None else value if isinstance(value, list) else [value]


def _lower(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


Text = Annotated[str, AfterValidator(_not_blank)]  # kept as it is written
ONE_OR_MORE = BeforeValidator(_listed)
ANY_CASE = BeforeValidator(_lower)


def complaint(error: ValidationError) -> str:
    """The first fault, as a clause. It never repeats a value, which could be a key."""
    said = error.errors()[0]["msg"]
    return said.removeprefix("Value error, ").replace("Input should", "it should")
