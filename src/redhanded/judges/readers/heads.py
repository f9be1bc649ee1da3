"""Small linear classifiers over named features and vectors. training/fit_heads.py fits them."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

FOLDER = Path(__file__).with_name("weights")
Vector = NDArray[np.float32]


class Features(NamedTuple):
    named: Mapping[str, float]
    vector: Vector = np.zeros(0, np.float32)


class Head:
    """`weights` has a column for each class, and rows for the names, the vector and the bias."""

    def __init__(self, names: list[str], weights: Vector) -> None:
        self._rows = {name: row for row, name in enumerate(names)}
        self._weights = weights

    def chances(self, features: Features) -> Vector:
        """The probability of each class."""
        known = {self._rows[name]: x for name, x in features.named.items() if name in self._rows}
        scores = np.array(list(known.values()), np.float32) @ self._weights[list(known)]
        scores += features.vector @ self._weights[len(self._rows) : -1] + self._weights[-1]
        odds: Vector = np.exp(scores - scores.max())
        odds /= odds.sum()
        return odds

    def save(self, name: str) -> None:
        names = np.frombuffer("\n".join(self._rows).encode(), np.uint8)
        np.savez_compressed(FOLDER / name, names=names, weights=self._weights.astype(np.float16))


@cache
def head(name: str) -> Head:
    with np.load(FOLDER / f"{name}.npz") as stored:
        names = stored["names"].tobytes().decode().split("\n")
        return Head(names, stored["weights"].astype(np.float32))
