"""The keys and values of the sequences in a batch, each in a slot of its own.

A slot keeps its contents after its request ends, so that a prompt that starts alike can go on
from there.
"""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray


class KVCache:
    def __init__(self) -> None:
        self._tokens = np.full((0, 0), -1, np.int32)  # what each slot holds, and -1 after it
        self._tensors: dict[tuple[int, str], Any] = {}  # each is slots x heads x width x features

    @property
    def slots(self) -> int:
        return int(self._tokens.shape[0])

    @property
    def width(self) -> int:
        """How many tokens a slot can hold."""
        return int(self._tokens.shape[1])

    def resize(self, slots: int, width: int) -> None:
        """What still fits is kept. Each tensor follows when it is next used."""
        kept = self._tokens[:slots, :width]
        self._tokens = np.full((slots, width), -1, np.int32)
        self._tokens[: kept.shape[0], : kept.shape[1]] = kept

    def shared(self, tokens: Sequence[int]) -> NDArray[np.intp]:
        """For each slot, how many of the first of these tokens it holds."""
        same = self._tokens[:, : len(tokens)] == np.array(tokens, np.int32)
        counts: NDArray[np.intp] = np.logical_and.accumulate(same, axis=1).sum(axis=1)
        return counts

    def assign(self, slot: int, tokens: Sequence[int]) -> None:
        """Record that after the next pass the slot holds just these tokens."""
        self._tokens[slot] = -1
        self.extend(slot, 0, tokens)

    def extend(self, slot: int, start: int, tokens: Sequence[int]) -> None:
        self._tokens[slot, start : start + len(tokens)] = tokens

    def tensor(self, layer: int, name: str, like: Any) -> Any:
        """A layer's keys or values. `like` has their heads, features, type and device."""
        shape = (self.slots, like.shape[1], self.width, like.shape[3])
        old = self._tensors.get((layer, name))
        if old is None or old.shape != shape:
            # Unused places are masked out, but they must still hold finite numbers.
            self._tensors[layer, name] = new = like.new_zeros(shape)
            if old is not None:
                kept = old[: self.slots, :, : self.width]
                new[: kept.shape[0], :, : kept.shape[2]] = kept
        return self._tensors[layer, name]

    def bytes_per_token(self) -> Counter[Any]:
        """The memory that one token's keys and values take, on each device."""
        sizes: Counter[Any] = Counter()
        for tensor in self._tensors.values():
            sizes[tensor.device] += tensor.nbytes // (tensor.shape[0] * tensor.shape[2])
        return sizes
