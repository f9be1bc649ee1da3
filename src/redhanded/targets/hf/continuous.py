"""Continuous batching: at each step, requests that wait join the batch and ended ones leave it.

transformers has continuous batching of its own. It is not used because it has one seed for all
requests, and fails them all when memory runs out. See docs/how-it-works/performance.md.
"""

from collections import deque
from typing import Any

import numpy as np
import torch
import transformers

from redhanded.targets.batching import Backlog
from redhanded.targets.hf import attention, memory
from redhanded.targets.hf.attention import Copy, ForwardPass, Span
from redhanded.targets.hf.kv_cache import KVCache
from redhanded.targets.hf.padded import padded_inputs
from redhanded.targets.hf.rows import Failure, Row, Writer, sample

# Past these sizes a larger batch is no faster, and only makes each reply wait longer.
_CPU_ROWS, _GPU_ROWS = 64, 512
_CPU_PROMPT_TOKENS, _GPU_PROMPT_TOKENS = 1024, 8192  # read in one step
_FEWEST_PROMPT_TOKENS = 16
_USUAL_LENGTH = 512  # tokens in a conversation
# Half precision alone moves the scores by about a hundredth of their spread.
_TOLERANCE = 0.05


class ContinuousModel:
    def __init__(self, network: Any, writer: Writer, room: int, batch_size: int | None) -> None:
        """`room` is how many tokens' keys and values fit in memory."""
        on_gpu = memory.has_own_memory(network.device)
        most = _GPU_ROWS if on_gpu else _CPU_ROWS
        self._batch_size = batch_size or max(1, min(room // _USUAL_LENGTH, most))
        self.loaded = writer.prompter.loaded(self._batch_size)
        self._network, self._writer, self._room = network, writer, room
        self._usual_prompt_tokens = _GPU_PROMPT_TOKENS if on_gpu else _CPU_PROMPT_TOKENS
        self._prompt_tokens = self._usual_prompt_tokens
        self._cache = KVCache()
        self._waiting: deque[Row] = deque()
        self._running: dict[int, Row] = {}  # by slot
        self._read: dict[int, int] = {}  # by slot, how many of its row's tokens are in the cache
        self._suspects: set[Row] = set()  # they were in a step that failed, so each runs alone

    def step(self, backlog: Backlog) -> None:
        self._waiting += self._writer.new_rows(backlog)
        self._waiting = deque(row for row in self._waiting if backlog.wants(row.number))
        self._running = {s: row for s, row in self._running.items() if backlog.wants(row.number)}
        self._suspects = {row for row in self._suspects if backlog.wants(row.number)}
        spans, copies = self._schedule()
        if not spans:
            return
        scored = [span for span in spans if self._is_read(span.slot)]
        rows = [self._running[span.slot] for span in scored]
        try:
            scores = ForwardPass(self._cache, spans, copies).run(self._network, scored)
            tokens = sample(rows, scores)
        except Exception as error:
            failure = Failure(error)
        else:
            for row, token in zip(rows, tokens, strict=True):
                self._writer.write(row, token, backlog)
            return
        self._recover(failure, sum(len(span.tokens) for span in spans), backlog)

    def _is_read(self, slot: int) -> bool:
        return self._read[slot] == len(self._running[slot].tokens)

    def _schedule(self) -> tuple[list[Span], list[Copy]]:
        """Every running row's next tokens, and then as many new prompts as one step may read."""
        while self._running and not self._make_room(self._longest(), max(self._running) + 1):
            self._waiting.appendleft(self._running.pop(max(self._running)))
        spans = []
        left = self._prompt_tokens
        for slot in self._running:
            spans.append(self._next_span(slot, max(left, 1)))
            left -= len(spans[-1].tokens) - 1
        origins: dict[int, list[int]] = {}
        longest = self._longest()
        while left > 1 and self._waiting and self._may_join(self._waiting[0]):
            longest = max(longest, len(self._waiting[0].tokens))
            slots = max(max(self._running, default=0), len(self._running)) + 1
            if not self._make_room(longest, slots):
                break
            spans.append(self._next_span(self._place(self._waiting.popleft(), origins), left))
            left -= len(spans[-1].tokens)
        copies = [
            Copy(source, slot, position)
            for slot, sources in origins.items()
            for position, source in enumerate(sources)
            if source != slot
        ]
        return spans, copies

    def _longest(self) -> int:
        return max((len(row.tokens) for row in self._running.values()), default=0)

    def _may_join(self, row: Row) -> bool:
        if self._running and self._suspects:
            return self._suspects.isdisjoint([row, *self._running.values()])
        return len(self._running) < self._batch_size

    def _next_span(self, slot: int, most: int) -> Span:
        start = self._read[slot]
        span = Span(slot, start, self._running[slot].tokens[start : start + most])
        self._cache.extend(*span)
        self._read[slot] += len(span.tokens)
        return span

    def _make_room(self, length: int, needed: int) -> bool:
        """Give the cache so many slots of this length, if memory allows. One is always tried."""
        slots, width = self._cache.slots, self._cache.width
        if needed <= slots and length <= width:
            return True
        roomy = (length * 5 // 4 // 64 + 1) * 64
        if length > width:
            width = roomy
        if needed > slots:
            expected = len(self._running) + len(self._waiting)
            slots = min(max(expected, 2 * slots), self._batch_size)
        if slots * width > self._room:
            width = min(width, roomy)
            slots = min(slots, max(self._room // width, 1))
        if needed <= slots:
            self._cache.resize(slots, width)
        return needed <= slots

    def _place(self, row: Row, origins: dict[int, list[int]]) -> int:
        """Put the row in a free slot, with as long a start of its prompt as any slot holds.

        `origins` says, for each slot that is filled by copying in this step, which slot has each
        of its positions first. A free slot is never copied from, as another row may take it.
        """
        shared = self._cache.shared(row.tokens[:-1])
        free = np.setdiff1d(np.arange(len(shared)), list(self._running))
        slot = int(free[shared[free].argmax()])
        if shared[slot] < shared.max():
            source, slot = int(shared.argmax()), int(free[0])
            first = origins.get(source, [])
            origins[slot] = (first + [source] * int(shared[source]))[: shared[source]]
        self._running[slot], self._read[slot] = row, int(shared.max())
        self._cache.assign(slot, row.tokens[: self._read[slot]])
        return slot

    def _recover(self, failure: Failure, tokens: int, backlog: Backlog) -> None:
        """Start the running rows again from what they have written, with less at a time."""
        rows = list(self._running.values())
        reads_less = failure.out_of_memory and tokens > _FEWEST_PROMPT_TOKENS * len(rows)
        if reads_less:
            self._prompt_tokens = max(min(self._prompt_tokens, tokens) // 2, _FEWEST_PROMPT_TOKENS)
        if failure.out_of_memory and self._cache.slots > 1:
            self._room = min(self._room, self._cache.slots * self._cache.width) * 2 // 3
        elif len(rows) > 1:
            self._suspects.update(rows)
        elif not reads_less:
            backlog.answer(rows[0].number, failure.answer)
            self._prompt_tokens = self._usual_prompt_tokens
        self._waiting.extendleft(reversed(rows))
        self._running, self._cache = {}, KVCache()
        memory.release()


def continuous_model(
    network: Any, writer: Writer, batch_size: int | None
) -> ContinuousModel | None:
    """The model set up for continuous batching, or None if it cannot run in that way."""
    if not type(network).__module__.startswith("transformers."):
        return None  # code that came with the model may keep state of its own
    # These encode every position anew once the sequence has grown past some length.
    ropes = " ".join(str(getattr(module, "rope_type", "")) for module in network.modules())
    if "dynamic" in ropes or "longrope" in ropes:
        return None
    attention.register()
    usual = network.config._attn_implementation
    try:
        cache = _trial(network)
    except Exception:  # a model of another kind may raise anything
        cache = None
    if cache is None:
        if network.config._attn_implementation != usual:
            network.set_attn_implementation(usual)
        return None
    sizes = cache.bytes_per_token()
    room = min(memory.usable_bytes(device) // size for device, size in sizes.items())
    return ContinuousModel(network, writer, room, batch_size)


def _trial(network: Any) -> KVCache | None:
    """Switch to our attention, and give its cache if two rows get the scores of `generate`."""
    long = list(range(20, 29))
    short = [*long[:3], 40, 41]
    wanted = {"max_new_tokens": 1, "output_logits": True, "return_dict_in_generate": True}
    whole = network.generate(**padded_inputs(network, [long, short]), **wanted)
    layers = whole["cache" if "cache" in whole else "past_key_values"].layers  # renamed in 5.x
    # A dummy stands for a layer that keeps nothing, such as one that reads another's keys.
    layers = [layer for layer in layers if type(layer).__name__ != "DummyLayer"]
    plain = (transformers.DynamicLayer, transformers.cache_utils.DynamicSlidingWindowLayer)
    if any(type(layer) not in plain for layer in layers):
        return None  # a recurrent layer has a state that is not kept by token
    network.set_attn_implementation(attention.ATTENTION)
    cache = KVCache()
    cache.resize(2, 16)
    ForwardPass(cache, [Span(0, 0, long[:-1])]).run(network, [])
    spans = [Span(1, 3, short[3:]), Span(0, len(long) - 1, long[-1:])]
    second = ForwardPass(cache, spans, [Copy(0, 1, position) for position in range(3)])
    scores, (expected,) = second.run(network, spans[::-1]).float(), whole.logits
    # Rows this short would not show a window that the model keeps from our attention function.
    if set(second.windows) != {getattr(layer, "sliding_window", None) for layer in layers}:
        return None
    errors = (scores.to(expected.device) - expected).std(dim=-1)
    return cache if torch.all(errors < _TOLERANCE * expected.std(dim=-1)) else None
