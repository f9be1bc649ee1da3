"""Checks a target's options against the model that its kind has for them."""

import json
from typing import Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ValidationError

from redhanded.core.errors import UsageError
from redhanded.core.formatting import excerpt, suggestion
from redhanded.core.messages import Json
from redhanded.core.validators_validation import complaint

Model = TypeVar("Model", bound=BaseModel)


def _object_from_text(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    try:
        return json.loads(value)
    except (ValueError, RecursionError):
        raise ValueError('it must be a JSON object, such as {"name": "value"}') from None


# On the command line every option is a string.
FROM_TEXT = BeforeValidator(_object_from_text)


def read_options(model: type[Model], options: Json, kind: str) -> Model:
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
        wrong, why = error.errors()[0]["loc"][0], complaint(error)
    raise UsageError(f"The option '{wrong}' of the target kind '{kind}' is wrong: {why}.")
