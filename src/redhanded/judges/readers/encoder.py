"""A small sentence encoder, whose vectors are close for texts that mean much the same."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from redhanded.judges.readers.heads import Vector
from redhanded.judges.readers.models import ENCODER
from redhanded.judges.readers.runtime import Network, loaded


class Encoder(Network):
    """The sentence encoder. It reads only English."""

    def embed(self, texts: Sequence[str], most: int = 128) -> list[Vector]:
        """A vector of length 1 for each text's first `most` tokens. A dot product is likeness."""
        return [_vector(self, text[: most * 12], most) for text in texts]


@lru_cache(maxsize=8192)
def _vector(model: Encoder, text: str, most: int) -> Vector:
    """Texts go through one at a time: in 8 bits, the others in a batch would change the result."""
    *start, end = model.tokens(text)
    mean: Vector = model.run([[*start[: most - 1], end]])[0].mean(axis=0)
    return mean / np.linalg.norm(mean)


def encoder() -> Encoder | None:
    return loaded(Encoder, ENCODER)
