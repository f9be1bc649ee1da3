"""Validators that files and options share, and the wording of what they refuse."""

from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, ValidationError

from redhanded.core.validators import lower, not_blank


def _any_listed(value: Any) -> Any:
    return [] if value is None else value if isinstance(value, list) else [value]


Text = Annotated[str, AfterValidator(not_blank)]  # kept as it is written
ONE_OR_MORE = BeforeValidator(_any_listed)
ANY_CASE = BeforeValidator(lower)


def complaint(error: ValidationError) -> str:
    """The first fault, as a clause. It never repeats a value, which could be a key."""
    said = error.errors()[0]["msg"]
    return said.removeprefix("Value error, ").replace("Input should", "it should")
