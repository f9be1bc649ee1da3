"""Checks a target's options, and holds those that all models on this machine share."""

import json
from typing import Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError

from redhanded.core.errors import UsageError
from redhanded.core.formatting import excerpt, suggestion
from redhanded.core.messages import Json
from redhanded.core.target import Request, TargetSpec
from redhanded.core.validators import describe_invalid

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
        wrong, why = error.errors()[0]["loc"][0], describe_invalid(error)
    raise UsageError(f"The option '{wrong}' of the target kind '{kind}' is wrong: {why}.")


MAX_TOKENS = 256
REASONING_MAX_TOKENS = 4096  # reasoning counts against the cap
TEMPERATURE = 0.7
# Seconds for eight replies of the usual cap at once, on a slow processor.
TIMEOUT = 900.0


class ModelOptions(BaseModel):
    """The options of a model on this machine. A value may be text, from the command line."""

    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)


T = TypeVar("T", bound=ModelOptions)


def read_model_options(kind: str, model: type[T], spec: TargetSpec) -> T:
    if spec.base_url:
        raise UsageError(
            f"{kind}: runs the model on this machine, so it takes no {spec.url_flag}. "
            "For a model behind a server, use openai:NAME."
        )
    return read_options(model, spec.options, kind)


def timeout_for(max_tokens: int, concurrency: int) -> float:
    """A reply takes longer the more it may write, and the more replies share the processor."""
    return TIMEOUT * max_tokens / MAX_TOKENS * min(max(concurrency / 8, 1), 8)


def temperature_of(request: Request) -> float:
    return TEMPERATURE if request.sampling.temperature is None else request.sampling.temperature


def seed_of(request: Request) -> int:
    """A request's seed, kept in the range in which no runtime reads it as "pick any"."""
    return (request.entropy if request.sampling.seed is None else request.sampling.seed) % 2**31
