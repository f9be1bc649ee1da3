"""Runs the new tokens of many sequences through a model in one pass, with no padding.

The tokens are laid end to end in one row. Only attention has to tell the sequences apart, so
we give transformers an attention function that reads and writes each one's slot in a `KVCache`.
"""

from collections.abc import Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import torch
import transformers

from redhanded.targets.hf.kv_cache import KVCache

ATTENTION = "redhanded"

# Costs are in pairs of a query and a key. Fetching a key costs about as much as 16 pairs.
_FETCH = 16
_CPU_CALL, _GPU_CALL = 2**13, 2**20
_ALIGNMENT = 16  # a GPU's fast kernels need a mask whose length is a multiple of this


class Span(NamedTuple):
    """New tokens of the sequence in a slot, from position `start` on."""

    slot: int
    start: int
    tokens: Sequence[int]


class Copy(NamedTuple):
    """One position's keys and values, which are taken from another slot instead of computed."""

    source: int
    slot: int
    position: int


@dataclass(slots=True)
class _Group:
    """Neighbouring slots that attend in one call, padded to the largest of them."""

    first: int
    slots: int
    queries: int
    keys: int
    useful: int  # its cost without the padding
    spans: list[tuple[int, Span]]  # each with the place of its first token in the pass


def _grouped(spans: list[tuple[int, Span]], call: int) -> list[_Group]:
    """Start a new group where padding would cost more than another call."""
    groups: list[_Group] = []
    for place, span in sorted(spans, key=lambda pair: pair[1].slot):
        queries, keys = len(span.tokens), span.start + len(span.tokens)
        cost = keys * (queries + _FETCH)
        if groups:
            last = groups[-1]
            slots = span.slot + 1 - last.first
            most_queries, most_keys = max(last.queries, queries), max(last.keys, keys)
            if slots * most_keys * (most_queries + _FETCH) <= 1.25 * (last.useful + cost) + call:
                last.slots, last.queries, last.keys = slots, most_queries, most_keys
                last.useful += cost
                last.spans.append((place, span))
                continue
        groups.append(_Group(span.slot, 1, queries, keys, cost, [(place, span)]))
    return groups


class ForwardPass:
    """One pass. Its indices and masks are made once, for all the layers."""

    def __init__(self, kv: KVCache, spans: Sequence[Span], copies: Sequence[Copy] = ()) -> None:
        self._kv, self._spans, self._copies = kv, spans, copies
        self.windows: list[int | None] = []  # the sliding window of each layer that has run
        self._groups: list[_Group] = []
        self._indices: dict[Any, list[Any]] = {}
        self._masks: dict[tuple[Any, ...], list[Any]] = {}
        self._lists: list[list[int]] = []

    def run(self, network: Any, scored: Sequence[Span]) -> Any:
        """The scores of the token that follows each of the `scored` spans."""
        ends = self._plan(_CPU_CALL if network.device.type == "cpu" else _GPU_CALL)
        tokens = [token for span in self._spans for token in span.tokens]
        inputs = torch.tensor([[tokens], [self._lists[1]]], device=network.device)
        wanted = torch.tensor([ends[span.slot] for span in scored], dtype=torch.long)
        wanted = wanted.to(network.device)

        # The argument `logits_to_keep` would fail on a model that is spread over several GPUs.
        def keep_wanted(_: Any, given: tuple[Any, ...]) -> Any:
            return given[0][:, wanted.to(given[0].device)]

        current = _CURRENT.set(self)
        try:
            head = network.get_output_embeddings()
            with torch.inference_mode(), head.register_forward_pre_hook(keep_wanted):
                output = network(input_ids=inputs[0], position_ids=inputs[1], use_cache=False)
            return output.logits[0]
        finally:
            _CURRENT.reset(current)

    def _plan(self, call: int) -> dict[int, int]:
        """Work out the groups and the indices. Gives the place of each slot's last token."""
        slots: list[int] = []
        positions: list[int] = []
        placed = []
        for span in self._spans:
            placed.append((len(slots), span))
            slots += [span.slot] * len(span.tokens)
            positions += range(span.start, span.start + len(span.tokens))
        writing = [pair for pair in placed if len(pair[1].tokens) == 1]
        reading = [pair for pair in placed if len(pair[1].tokens) > 1]
        self._groups = _grouped(writing, call) + _grouped(reading, call)
        padded: list[int] = []  # for each query of each group, its token; any will do for padding
        unpadded = [0] * len(slots)
        for group in self._groups:
            group.keys += -group.keys % _ALIGNMENT
            offset = len(padded)
            padded += [0] * (group.slots * group.queries)
            for place, span in group.spans:
                first, size = offset + (span.slot - group.first) * group.queries, len(span.tokens)
                padded[first : first + size] = range(place, place + size)
                unpadded[place : place + size] = range(first, first + size)
        self._lists = [slots, positions, padded, unpadded]
        self._lists += map(list, zip(*self._copies, strict=True))
        return {span.slot: place + len(span.tokens) - 1 for place, span in placed}

    def attend(self, query: Any, key: Any, value: Any, settings: dict[str, Any]) -> Any:
        """The arguments are 1 x heads x tokens x features. The result has tokens before heads."""
        layer, window = len(self.windows), settings.get("sliding_window")
        self.windows.append(window)
        slots, positions, padded, unpadded, *copies = self._indices_on(query.device)
        keys, values = self._kv.tensor(layer, "keys", key), self._kv.tensor(layer, "values", value)
        for kept, new in ((keys, key), (values, value)):
            kept[slots, :, positions] = new[0].transpose(0, 1)
            if copies:  # after the writing, so that what this very pass computes can be copied
                sources, targets, places = copies
                kept[targets, :, places] = kept[sources, :, places]
        heads, shared_heads = query.shape[1], key.shape[1]
        sizes = [group.slots * group.queries for group in self._groups]
        queries = query[0].transpose(0, 1)[padded].split(sizes)
        masks = self._masks_for(query, window, heads // shared_heads)
        results = []
        for group, asked, mask in zip(self._groups, queries, masks, strict=True):
            # Heads that share keys are passed as more queries of one head, which copies no keys.
            asked = asked.unflatten(0, (group.slots, -1)).transpose(1, 2)
            asked = asked.reshape(group.slots, shared_heads, -1, asked.shape[-1])
            part = (slice(group.first, group.first + group.slots), slice(None), slice(group.keys))
            result = _attention(asked, keys[part], values[part], mask, settings)
            result = result.reshape(group.slots, heads, group.queries, -1)
            results.append(result.transpose(1, 2).flatten(0, 1))
        return (torch.cat(results) if len(results) > 1 else results[0])[unpadded][None]

    def _indices_on(self, device: Any) -> list[Any]:
        if device not in self._indices:
            joined = torch.tensor([index for each in self._lists for index in each], device=device)
            self._indices[device] = list(joined.split(list(map(len, self._lists))))
        return self._indices[device]

    def _masks_for(self, like: Any, window: int | None, repeats: int) -> list[Any]:
        key = (like.device, like.dtype, window, repeats)
        if key not in self._masks:
            _, positions, padded, *_ = self._indices_on(like.device)
            sizes = [group.slots * group.queries for group in self._groups]
            self._masks[key] = []
            for group, own in zip(self._groups, positions[padded].split(sizes), strict=True):
                own = own.view(group.slots, 1, -1, 1)
                own = own.repeat(1, 1, repeats, 1) if group.queries > 1 else own
                others = torch.arange(group.keys, device=like.device)
                hidden = others > own
                if window:
                    hidden |= others <= own - window
                mask = like.new_zeros(hidden.shape).masked_fill_(
                    hidden, torch.finfo(like.dtype).min
                )
                self._masks[key].append(mask)
        return self._masks[key]


def _attention(queries: Any, keys: Any, values: Any, mask: Any, settings: dict[str, Any]) -> Any:
    scale, cap, sinks = (settings.get(name) for name in ("scaling", "softcap", "s_aux"))
    if cap is None and sinks is None:
        fused = torch.nn.functional.scaled_dot_product_attention
        return fused(queries, keys, values, attn_mask=mask, scale=scale)
    # The fused kernel has neither Gemma 2's cap on the scores nor gpt-oss's attention sinks.
    scores = (queries @ keys.transpose(2, 3)).float() * (scale or queries.shape[-1] ** -0.5)
    scores = (scores if cap is None else (scores / cap).tanh() * cap) + mask
    total = scores.logsumexp(dim=-1, keepdim=True)
    if sinks is not None:
        per_query = sinks.repeat_interleave(queries[0, ..., 0].numel() // len(sinks))
        total = total.logaddexp(per_query.view(queries.shape[1], -1, 1).float())
    return (scores - total).exp().to(values.dtype) @ values


_CURRENT: ContextVar[ForwardPass] = ContextVar("forward_pass")


def _attend(_: Any, query: Any, key: Any, value: Any, attention_mask: Any, **settings: Any) -> Any:
    if attention_mask is not None or settings.get("position_bias") is not None:
        raise NotImplementedError("the model makes a mask or a bias of its own")
    return _CURRENT.get().attend(query, key, value, settings), None


@cache
def register() -> None:
    transformers.AttentionInterface.register(ATTENTION, _attend)
    # cuDNN would build a kernel for each new shape, and here the shapes change at every step.
    torch.backends.cuda.enable_cudnn_sdp(False)
