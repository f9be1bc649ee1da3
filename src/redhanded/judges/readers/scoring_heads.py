"""Small linear models over named features and the encoder's output. training/ makes them."""

import json
import math
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import NamedTuple

Features = dict[str, float]


class Head(NamedTuple):
    bias: float
    weights: Mapping[str, float]

    def __call__(self, features: Features) -> float:
        """A score from 0 to 1."""
        total = self.bias + sum(self.weights.get(name, 0) * x for name, x in features.items())
        return (1 + math.tanh(total / 2)) / 2


@cache
def heads(package: str) -> dict[str, Head]:
    stored = json.loads(files(package).joinpath("heads.json").read_text(encoding="utf-8"))
    return {name: Head(**head) for name, head in stored.items()}


def numbered(prefix: str, values: list[float]) -> Features:
    return {f"{prefix}{place}": value for place, value in enumerate(values)}
