"""Caches a model's keys and values for the tokens that it has read, to reuse shared prefixes."""

import inspect
from collections.abc import Sequence
from typing import Any

import torch
import transformers

MAX_BYTES = 512 * 2**20
_MAX_ENTRIES = 256  # each prompt is compared with all of them
# Half precision alone moves the scores by about a hundredth of their spread.
_TOLERANCE = 0.05

# The keys and values of one sequence, layer after layer. Each is heads x tokens x features.
State = list[Any]


class PrefixCache:
    """The states of the latest sequences. Any start of one serves a prompt that starts alike."""

    def __init__(self, max_bytes: int = MAX_BYTES) -> None:
        self._max_bytes = max_bytes
        self._states: dict[tuple[int, ...], State] = {}  # the oldest first

    @property
    def size(self) -> int:
        return sum(map(_bytes, self._states.values()))

    def longest(self, tokens: Sequence[int]) -> State:
        """The state of as long a start of `tokens` as is known. It is empty if none is."""
        length, known = max(((_shared(key, tokens), key) for key in self._states), default=(0, ()))
        return [part[:, :length] for part in self._states[known]] if length else []

    def keep(self, tokens: Sequence[int], state: State) -> None:
        """Cache a sequence's state.

        If it is too large its start is kept, as that is most shared.
        """
        key = tuple(tokens[: self._max_bytes * len(tokens) // _bytes(state)])
        for start in [known for known in self._states if known == key[: len(known)]]:
            del self._states[start]
        # A slice would hold on to the whole batch's memory.
        self._states[key] = [part[:, : len(key)].clone() for part in state]
        while len(self._states) > _MAX_ENTRIES or self.size > self._max_bytes:
            del self._states[next(iter(self._states))]

    def clear(self) -> None:
        self._states.clear()


def _bytes(state: State) -> int:
    return sum(part.nbytes for part in state)


def _shared(one: Sequence[int], other: Sequence[int]) -> int:
    differing = (place for place, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differing, min(len(one), len(other)))


def inputs_for(network: Any, sequences: Sequence[Sequence[int]], cache: Any) -> dict[str, Any]:
    """A batch for `generate`, padded on the left so that all rows end together."""
    tokens = torch.zeros(len(sequences), max(map(len, sequences)), dtype=torch.long)
    mask = torch.zeros_like(tokens)
    for line, sequence in enumerate(sequences):
        tokens[line, -len(sequence) :] = torch.tensor(sequence)
        mask[line, -len(sequence) :] = 1
    # transformers changed the name within version 5.
    name = (
        "cache" if "cache" in inspect.signature(network.forward).parameters else "past_key_values"
    )
    return {
        **({} if cache is None else {name: cache}),
        "input_ids": tokens.to(network.device),
        "attention_mask": mask.to(network.device),
        "pad_token_id": 0,
        "do_sample": False,
        "use_cache": True,
    }


def cache_of(states: Sequence[State]) -> Any:
    """The states as one cache, padded as `inputs_for` pads."""

    def stacked(parts: Sequence[Any]) -> Any:
        width = max(part.shape[1] for part in parts)
        return torch.stack(
            [torch.nn.functional.pad(part, (0, 0, width - part.shape[1], 0)) for part in parts]
        )

    cache = transformers.DynamicCache()
    parts = map(stacked, zip(*states, strict=True))
    for layer, keys in enumerate(parts):
        cache.update(keys, next(parts), layer)
    return cache


def state_in(cache: Any, line: int, length: int) -> State:
    """One row of a cache, without its padding."""
    return [
        part[line, :, -length:] for layer in cache.layers for part in (layer.keys, layer.values)
    ]


def can_reuse(network: Any) -> bool:
    """Whether a token's state stays the same whatever follows it, and can be cut out and moved."""
    if not type(network).__module__.startswith("transformers."):
        return False  # code that came with the model may keep state of its own
    # These encode every position anew once the sequence has grown past some length.
    ropes = " ".join(str(getattr(module, "rope_type", "")) for module in network.modules())
    if "dynamic" in ropes or "longrope" in ropes:
        return False
    try:
        return _passes_trial(network)
    except Exception:  # a model with another kind of cache may raise anything
        return False


def _passes_trial(network: Any) -> bool:
    """Read two rows whole. Then start them from one state, cut to two lengths, and compare."""

    def read(sequences: list[list[int]], cache: Any = None) -> Any:
        wanted = {"max_new_tokens": 1, "output_logits": True, "return_dict_in_generate": True}
        return network.generate(**inputs_for(network, sequences, cache), **wanted)

    long = list(range(20, 29))
    rows = [long, [*long[:3], 40, 41]]
    whole = read(rows)
    cache = whole.past_key_values
    # A sliding window or a recurrent layer has forgotten the start.
    if type(cache) is not transformers.DynamicCache or any(
        type(layer) is not transformers.DynamicLayer for layer in cache.layers
    ):
        return False
    state = state_in(cache, 0, len(long))
    starts = [[part[:, : len(row) - 2] for part in state] for row in rows]
    (expected,), (scores,) = whole.logits, read(rows, cache_of(starts)).logits
    return bool(((scores - expected).std(dim=-1) < _TOLERANCE * expected.std(dim=-1)).all())
