"""Runs `generate` on one padded batch after another, for models that cannot batch continuously."""

from collections import deque
from collections.abc import Sequence
from typing import Any

import torch

from redhanded.targets.batching import Backlog
from redhanded.targets.hf import memory
from redhanded.targets.hf.rows import Failure, Row, Writer, sample

# A GPU reports a batch that is too large, which is then split. On a CPU the process would die.
_CPU_ROWS, _GPU_ROWS = 8, 128


class PaddedModel:
    def __init__(self, network: Any, writer: Writer, batch_size: int | None) -> None:
        most = _GPU_ROWS if memory.has_own_memory(network.device) else _CPU_ROWS
        self._batch_size = batch_size or most
        self.loaded = writer.prompter.loaded(self._batch_size)
        self._network, self._writer = network, writer
        self._waiting: deque[Row] = deque()
        self._most_padded_tokens = float("inf")  # lowered when memory runs out

    def step(self, backlog: Backlog) -> None:
        self._waiting += self._writer.new_rows(backlog)
        rows = [self._waiting.popleft() for _ in range(min(self._batch_size, len(self._waiting)))]
        self._run(sorted(rows, key=lambda row: len(row.tokens)), backlog)

    def _run(self, rows: list[Row], backlog: Backlog) -> None:
        """Run the rows together if they fit in the context and in memory, or else by halves."""
        if not (rows := [row for row in rows if backlog.wants(row.number)]):
            return
        steps = max(row.job.max_tokens - row.written for row in rows)
        width = max(len(row.tokens) for row in rows) + steps
        size, alone = width * len(rows), len(rows) == 1
        if alone or (width <= self._writer.prompter.context and size <= self._most_padded_tokens):
            try:
                self._generate(rows, steps, backlog)
                return
            except Exception as error:
                failure = Failure(error)
            memory.release()
            if alone:
                backlog.answer(rows[0].number, failure.answer)
                return
            if failure.out_of_memory:
                self._most_padded_tokens = size * 0.75
        self._run(rows[: len(rows) // 2], backlog)
        self._run(rows[len(rows) // 2 :], backlog)

    def _generate(self, rows: list[Row], steps: int, backlog: Backlog) -> None:
        def choose(_: Any, scores: Any) -> Any:
            """Scores under which each row's best token is the one that we drew for it."""
            lines = [line for line, row in enumerate(rows) if backlog.wants(row.number)]
            tokens = sample([rows[line] for line in lines], scores[lines])
            forced = torch.zeros_like(scores)
            forced[lines, tokens] = 1
            for line, token in zip(lines, tokens, strict=True):
                self._writer.write(rows[line], token, backlog)
            return forced

        def ended(so_far: Any, *_: Any, **__: Any) -> Any:
            backlog.refresh()
            return torch.tensor(
                [not backlog.wants(row.number) for row in rows], device=so_far.device
            )

        self._network.generate(
            **padded_inputs(self._network, [row.tokens for row in rows]),
            max_new_tokens=steps,
            logits_processor=[choose],
            stopping_criteria=[ended],
        )


def padded_inputs(network: Any, sequences: Sequence[Sequence[int]]) -> dict[str, Any]:
    """A batch for `generate`, padded on the left so that all rows end together."""
    tokens = torch.zeros(len(sequences), max(map(len, sequences)), dtype=torch.long)
    mask = torch.zeros_like(tokens)
    for line, sequence in enumerate(sequences):
        tokens[line, -len(sequence) :] = torch.tensor(sequence)
        mask[line, -len(sequence) :] = 1
    return {
        "input_ids": tokens.to(network.device),
        "attention_mask": mask.to(network.device),
        "pad_token_id": 0,
        "do_sample": False,
        "use_cache": True,
    }
