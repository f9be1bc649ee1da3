"""A small sentence encoder, whose vectors are close for texts that mean much the same."""

import threading
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from redhanded.judges.readers.models import ENCODER
from redhanded.judges.readers.runtime import open_session

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

WIDTH = 384
_LOADING = threading.Lock()


class Encoder:
    """The sentence encoder. It reads only English, and runs on one core."""

    def __init__(self) -> None:
        from tokenizers import Tokenizer

        self._session = open_session(ENCODER)
        self._tokenizer = Tokenizer.from_file(str(ENCODER.path("tokenizer.json")))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()

    def states(self, text: str, most: int = 128) -> "NDArray[np.float32]":
        """A row for each of the first `most` tokens, the two that mark the ends included.

        Texts go through one at a time: in 8 bits, the others in a batch would change the result.
        """
        import numpy as np

        whole = text[: most * 12].encode(errors="replace").decode()
        ids = self._tokenizer.encode(whole).ids
        tokens = np.array([[*ids[:-1][: most - 1], ids[-1]]], dtype=np.int64)
        inputs = {
            "input_ids": tokens,
            "attention_mask": np.ones_like(tokens),
            "token_type_ids": np.zeros_like(tokens),
        }
        rows: NDArray[np.float32] = self._session.run(None, inputs)[0][0]
        return rows

    def embed(self, texts: Sequence[str], most: int = 128) -> "NDArray[np.float32]":
        """A row of length 1 for each text, so that a dot product is their likeness."""
        import numpy as np

        means = [self.states(text, most).mean(axis=0) for text in texts]
        rows = np.array(means, dtype=np.float32).reshape(-1, WIDTH)
        unit: NDArray[np.float32] = rows / np.linalg.norm(rows, axis=1, keepdims=True)
        return unit


def encoder() -> Encoder | None:
    """The shared encoder, or None if its files or packages are missing. Nothing is downloaded."""
    if not ENCODER.is_installed():
        return None
    with _LOADING:  # judges run in several threads
        return _loaded(ENCODER.folder)


@cache
def _loaded(folder: Path) -> Encoder:
    return Encoder()
