"""The options and defaults of the targets that run a model on this machine."""

from typing import TypeVar

from pydantic import BaseModel, ConfigDict

from redhanded.core.errors import UsageError
from redhanded.core.target import Request, TargetSpec
from redhanded.targets import options

MAX_TOKENS = 256
TEMPERATURE = 0.7
# An attempt may wait for every other one in its batch, on a slow processor.
TIMEOUT = 900.0


class ModelOptions(BaseModel):
    """A value may come as text, from the command line."""

    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)


T = TypeVar("T", bound=ModelOptions)


def read_options(kind: str, model: type[T], spec: TargetSpec) -> T:
    if spec.base_url:
        raise UsageError(
            f"{kind}: runs the model on this machine, so it takes no {spec.url_flag}. "
            "For a model behind a server, use openai:NAME."
        )
    return options.read_options(model, spec.options, kind)


def max_tokens_of(request: Request) -> int:
    return request.sampling.max_tokens or MAX_TOKENS


def temperature_of(request: Request) -> float:
    return TEMPERATURE if request.sampling.temperature is None else request.sampling.temperature


def seed_of(request: Request) -> int:
    """Kept in the range in which every runtime takes a seed as a seed, not as "any"."""
    return (request.entropy if request.sampling.seed is None else request.sampling.seed) % 2**31
