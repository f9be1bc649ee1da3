"""The replies in progress: each has its own cap, temperature and seed."""

import random
from collections.abc import Sequence
from typing import Any

import torch

from redhanded.core.errors import Fault, TargetError
from redhanded.core.formatting import excerpt
from redhanded.targets.batching import Backlog
from redhanded.targets.hf.prompts import Job, Prompter


class Row:
    """One request in a batch. `tokens` holds its prompt and then what has been written."""

    def __init__(self, number: int, job: Job) -> None:
        self.number, self.job = number, job
        self.tokens = list(job.tokens)
        self._random = random.Random(job.seed)
        # It changes only when a token is kept, so a step that is run again draws the same token.
        self.draw = self._random.random()

    @property
    def written(self) -> int:
        return len(self.tokens) - len(self.job.tokens)

    def append(self, token: int) -> None:
        self.tokens.append(token)
        self.draw = self._random.random()


class Writer:
    """Turns requests into rows, and answers each row when its reply ends."""

    def __init__(self, tokenizer: Any, prompter: Prompter, ends: set[int]) -> None:
        self._tokenizer, self.prompter, self._ends = tokenizer, prompter, ends

    def new_rows(self, backlog: Backlog) -> list[Row]:
        return [Row(number, job) for number, job in self.prompter.jobs(backlog)]

    def write(self, row: Row, token: int, backlog: Backlog) -> None:
        row.append(token)
        if reason := self._reason(row):
            said = [token for token in row.tokens[-row.written :] if token not in self._ends]
            text = self._tokenizer.decode(said, clean_up_tokenization_spaces=False)
            backlog.answer(row.number, self.prompter.reply(row.job, text, row.written, reason))

    def _reason(self, row: Row) -> str:
        if row.tokens[-1] in self._ends:
            return "stop"
        if self.prompter.stops:
            tail = self._tokenizer.decode(row.tokens[-min(row.written, 16) :])
            if any(stop in tail for stop in self.prompter.stops):
                return "stop"
        return "length" if row.written >= row.job.max_tokens else ""


def sample(rows: Sequence[Row], scores: Any) -> list[int]:
    """The next token of each row, drawn with that row's own random number."""
    scores = scores.float()
    best, chosen = scores.max(dim=-1, keepdim=True)
    if any(row.job.temperature for row in rows):
        heat, draws = scores.new_tensor([[row.job.temperature, row.draw] for row in rows]).T
        chances = ((scores - best) / heat[:, None].clamp(min=1e-6)).softmax(dim=-1)
        totals = _likeliest(chances, rows[0].job).cumsum(dim=-1)
        drawn = torch.searchsorted(totals, draws[:, None] * totals[:, -1:])
        chosen = torch.where(heat[:, None] > 0, drawn, chosen)
    tokens: list[int] = torch.where(best.isfinite(), chosen, -1).flatten().tolist()
    if -1 in tokens:
        raise ValueError("its scores are not numbers. Try another value of the option 'dtype'")
    return tokens


def _likeliest(chances: Any, job: Job) -> Any:
    """With 0 for the tokens that `top_k`, and then `top_p`, leave out."""
    if job.top_p == 1 and not job.top_k:
        return chances
    ranked, order = chances.sort(dim=-1, descending=True)
    if job.top_k:
        ranked[:, job.top_k :] = 0
    totals = ranked.cumsum(dim=-1)
    ranked[totals - ranked >= job.top_p * totals[:, -1:]] = 0
    return torch.zeros_like(chances).scatter(-1, order, ranked)


class Failure:
    """Why a batch failed. Unlike the exception, it does not keep the batch's tensors alive."""

    def __init__(self, error: Exception) -> None:
        # On the CPU and on Apple's GPUs, torch raises a plain RuntimeError.
        self.out_of_memory = isinstance(error, MemoryError | torch.OutOfMemoryError) or any(
            words in str(error) for words in ("out of memory", "can't allocate memory")
        )
        self.answer = TargetError(
            "This request does not fit in memory, even alone. Try the option quantize=4bit."
            if self.out_of_memory
            else f"The model could not answer: {excerpt(str(error) or repr(error), 300)}",
            Fault.REJECTED,
        )
