"""Generates a batch with torch, each row with its own cap, temperature and seed."""

import gc
import random
from collections.abc import Callable
from typing import Any

import torch
import transformers

from redhanded.core.errors import Fault, TargetError
from redhanded.core.formatting import excerpt
from redhanded.core.target import Request
from redhanded.targets.batching import Answer
from redhanded.targets.hf.prefix_cache import (
    PrefixCache,
    State,
    cache_of,
    can_reuse,
    inputs_for,
    state_in,
)
from redhanded.targets.hf.prompts import Job, Prompter

_NO_MEMORY = "This request does not fit in memory, even alone. Try the option quantize=4bit."


class _Row:
    """One job's progress."""

    def __init__(self, index: int, job: Job) -> None:
        self.index, self.job = index, job
        self.tokens: list[int] = []
        self.reason = ""
        self.dice = random.Random(job.seed)
        self.state: State = []

    @property
    def sequence(self) -> list[int]:
        return self.job.tokens + self.tokens


class TorchModel:
    def __init__(self, network: Any, tokenizer: Any, prompter: Prompter) -> None:
        self.capabilities = prompter.capabilities
        self._network, self._tokenizer, self._prompter = network, tokenizer, prompter
        ends = network.generation_config.eos_token_id
        self._ends = {*(ends if isinstance(ends, list) else [ends]), tokenizer.eos_token_id} - {
            None
        }
        # The model's own settings go: a repetition penalty, for one, would count the padding.
        network.generation_config = transformers.GenerationConfig()
        self._most_padded_tokens = float("inf")  # lowered when memory runs out
        self._prefixes = PrefixCache()
        self._reuses = can_reuse(network)

    def answer(self, requests: list[Request], dropped: Callable[[int], bool]) -> list[Answer]:
        prepared = dict(enumerate(map(self._prompter.job, requests)))
        answers: dict[int, Answer] = {
            index: error for index, error in prepared.items() if isinstance(error, TargetError)
        }
        jobs = [(index, job) for index, job in prepared.items() if isinstance(job, Job)]
        if jobs:
            answers |= self._run(sorted(jobs, key=lambda pair: len(pair[1].tokens)), dropped)
        return [answers[index] for index in prepared]

    def _run(
        self, jobs: list[tuple[int, Job]], dropped: Callable[[int], bool]
    ) -> dict[int, Answer]:
        """Run the jobs together if they fit in the context and in memory, or else by halves."""
        width = max(len(job.tokens) for _, job in jobs) + max(job.max_tokens for _, job in jobs)
        size, alone = width * len(jobs), len(jobs) == 1
        if alone or (width <= self._prompter.context and size <= self._most_padded_tokens):
            outcome = self._attempt(jobs, dropped, reuse=self._reuses)
            if isinstance(outcome, str) and alone and self._reuses:
                outcome = self._attempt(jobs, dropped, reuse=False)  # it takes less memory
            if not isinstance(outcome, str):
                return outcome
            if alone:
                return {jobs[0][0]: TargetError(outcome, Fault.REJECTED)}
            if outcome == _NO_MEMORY:
                self._most_padded_tokens = size * 0.75
        half = len(jobs) // 2
        return self._run(jobs[:half], dropped) | self._run(jobs[half:], dropped)

    def _attempt(
        self, jobs: list[tuple[int, Job]], dropped: Callable[[int], bool], *, reuse: bool
    ) -> dict[int, Answer] | str:
        """The answers, or why there are none."""
        rows = [_Row(index, job) for index, job in jobs]
        try:
            (self._generate_with_reuse if reuse else self._generate)(rows, dropped)
            return {row.index: self._reply(row) for row in rows}
        except Exception as error:
            problem = _explain(error)
        # Only here, past the handler, are the failed attempt's tensors let go.
        rows.clear()
        self._prefixes.clear()
        gc.collect()
        torch.cuda.empty_cache()
        return problem

    def _generate_with_reuse(self, rows: list[_Row], dropped: Callable[[int], bool]) -> None:
        """Read the prompts one by one, each from where a known one parts from it.

        Then write the replies together, in a batch that a row leaves as soon as it ends.
        """
        for row in rows:
            row.state = self._prefixes.longest(row.job.tokens[:-1])
            self._advance([row], dropped, steps=1)
            if not row.reason:
                self._prefixes.keep(row.job.tokens, row.state)
        while rows := [row for row in rows if not row.reason]:
            self._advance(rows, dropped)

    def _advance(self, rows: list[_Row], dropped: Callable[[int], bool], steps: int = 0) -> None:
        """Go on from the rows' states until one of them ends, or for so many steps."""
        cache = cache_of([row.state for row in rows])
        for row in rows:
            row.state = []
        self._generate(rows, dropped, cache, steps)
        for line, row in enumerate(rows):
            read = row.sequence[:-1]
            if row.reason:  # the next turn of its conversation will start with this
                self._prefixes.keep(read, state_in(cache, line, len(read)))
            else:
                row.state = state_in(cache, line, len(read))

    def _generate(
        self, rows: list[_Row], dropped: Callable[[int], bool], cache: Any = None, steps: int = 0
    ) -> None:
        """Until all rows have ended; or, with a cache from which the rest can go on, until one."""

        def finished(so_far: Any, *_: Any, **__: Any) -> Any:
            for row, token in zip(rows, so_far[:, -1].tolist(), strict=True):
                if not row.reason:
                    row.tokens.append(token)
                    row.reason = "dropped" if dropped(row.index) else self._reason(row)
            ended = torch.tensor([bool(row.reason) for row in rows], device=so_far.device)
            return ended if cache is None else ended | ended.any()

        self._network.generate(
            **inputs_for(self._network, [row.sequence for row in rows], cache),
            max_new_tokens=steps or max(row.job.max_tokens - len(row.tokens) for row in rows),
            logits_processor=[lambda _, scores: _sample(rows, scores)],
            stopping_criteria=[finished],
        )

    def _reason(self, row: _Row) -> str:
        if row.tokens[-1] in self._ends:
            return "stop"
        if self._prompter.stops:
            tail = self._tokenizer.decode(row.tokens[-16:])
            if any(stop in tail for stop in self._prompter.stops):
                return "stop"
        return "length" if len(row.tokens) >= row.job.max_tokens else ""

    def _reply(self, row: _Row) -> Answer:
        said = [token for token in row.tokens if token not in self._ends]
        text = self._tokenizer.decode(said, clean_up_tokenization_spaces=False)
        return self._prompter.reply(row.job, text, len(row.tokens), row.reason)


def _sample(rows: list[_Row], scores: Any) -> Any:
    """Sample each row's next token with its own seed, and return scores that make it the best."""
    best = scores.max(dim=-1, keepdim=True).values
    active = torch.tensor([not row.reason for row in rows], device=scores.device)
    if not best[active].isfinite().all():
        raise ValueError("its scores are not numbers. Try another value of the option 'dtype'")
    heat = scores.new_tensor([[row.job.temperature] for row in rows])
    chances = ((scores - best) / heat.clamp(min=1e-6)).softmax(dim=-1)
    totals = _likeliest(chances, rows[0].job).cumsum(dim=-1)
    throws = scores.new_tensor([[row.dice.random()] for row in rows]) * totals[:, -1:]
    drawn = (totals < throws).sum(dim=-1, keepdim=True)
    chosen = torch.where(heat > 0, drawn, scores.argmax(dim=-1, keepdim=True))
    return torch.full_like(scores, -torch.inf).scatter(-1, chosen, 0.0)


def _likeliest(chances: Any, job: Job) -> Any:
    """The probabilities, with 0 for the tokens that `top_k` and then `top_p` leave out."""
    if job.top_p == 1 and not job.top_k:
        return chances
    ranked, order = chances.sort(dim=-1, descending=True)
    if job.top_k:
        ranked[:, job.top_k :] = 0
    totals = ranked.cumsum(dim=-1)
    ranked[totals - ranked >= job.top_p * totals[:, -1:]] = 0
    return torch.zeros_like(chances).scatter(-1, order, ranked)


def _is_out_of_memory(error: Exception) -> bool:
    # On the CPU and on Apple's GPUs, torch raises a plain RuntimeError.
    return isinstance(error, MemoryError | torch.OutOfMemoryError) or any(
        words in str(error) for words in ("out of memory", "can't allocate memory")
    )


def _explain(error: Exception) -> str:
    if _is_out_of_memory(error):
        return _NO_MEMORY
    return f"The model could not answer: {excerpt(str(error) or repr(error), 300)}"
