"""The options and defaults of the targets that run a model on this machine."""

from typing import TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from redhanded.core.errors import UsageError
from redhanded.core.target import Request, TargetSpec
from redhanded.core.text import excerpt, suggestion

MAX_TOKENS = 256
TEMPERATURE = 0.7
# An attempt may wait for every other one in its batch, on a slow processor.
TIMEOUT = 900.0


class ModelOptions(BaseModel):
    """A value may come as text, from the command line."""

    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)


T = TypeVar("T", bound=ModelOptions)


def read_options(kind: str, model: type[T], spec: TargetSpec) -> T:
    """Check a spec's options against `model`."""
    if spec.base_url:
        raise UsageError(
            f"{kind}: runs the model on this machine, so it takes no {spec.url_flag}. "
            "For a model behind a server, use openai:NAME."
        )
    try:
        return model.model_validate(spec.options)
    except ValidationError as error:
        first = error.errors()[0]
    name = excerpt(str(first["loc"][0]), 80)
    if name not in model.model_fields:
        raise UsageError(
            f"{kind}: has no option '{name}'.{suggestion(name, model.model_fields)} "
            f"Choose from: {', '.join(model.model_fields)}."
        )
    raise UsageError(
        f"The option '{name}' of {kind}: cannot be '{excerpt(str(first['input']), 80)}'. "
        f"{first['msg']}."
    )


def max_tokens_of(request: Request) -> int:
    return request.sampling.max_tokens or MAX_TOKENS


def temperature_of(request: Request) -> float:
    return TEMPERATURE if request.sampling.temperature is None else request.sampling.temperature


def seed_of(request: Request) -> int:
    """Kept in the range in which every runtime takes a seed as a seed, not as "any"."""
    return (request.entropy if request.sampling.seed is None else request.sampling.seed) % 2**31
