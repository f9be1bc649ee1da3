"""The options that every HTTP target takes."""

import json
import re
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, field_validator

from redhanded.core.errors import UsageError
from redhanded.core.messages import Json
from redhanded.core.text import excerpt, suggestion

Model = TypeVar("Model", bound=BaseModel)

_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)


def _object_from_text(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    try:
        return json.loads(value)
    except (ValueError, RecursionError):
        raise ValueError('it must be a JSON object, such as {"name": "value"}') from None


# On the command line every option is a string.
FROM_TEXT = BeforeValidator(_object_from_text)


class HttpOptions(BaseModel):
    """How to reach a server. `proxy` and the values of `headers` may hold `${VAR}`."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        coerce_numbers_to_str=True,
        hide_input_in_errors=True,
        defer_build=True,
    )

    ca_file: str | None = None
    client_cert: str | None = None
    client_key: str | None = None
    proxy: str | None = None
    headers: Annotated[dict[str, str], FROM_TEXT] = {}

    @field_validator("headers")
    @classmethod
    def _check_names(cls, headers: dict[str, str]) -> dict[str, str]:
        if not all(map(_HEADER_NAME.fullmatch, headers)):
            raise ValueError("a header's name cannot hold spaces, colons or non-ASCII characters")
        return headers


def read_options(model: type[Model], options: Json, kind: str) -> Model:
    """Validate a target's options. An error never repeats a value, which could be a key."""
    for name in map(str, options):
        if name not in model.model_fields:
            raise UsageError(
                f"The target kind '{kind}' has no option '{excerpt(name, 40)}'."
                f"{suggestion(name, model.model_fields)} "
                f"Choose from: {', '.join(sorted(model.model_fields))}."
            )
    try:
        return model.model_validate(options)
    except ValidationError as error:
        first = error.errors()[0]
        why = first["msg"].removeprefix("Value error, ").replace("Input should", "it should")
        raise UsageError(
            f"The option '{first['loc'][0]}' of the target kind '{kind}' is wrong: {why}."
        ) from None
