"""Whether shrinking keeps a planted cause, how short the result is, and what it costs."""

import asyncio
import random
import sys
from dataclasses import dataclass
from itertools import product
from statistics import mean, median

from redhanded.core.cases import Case, Kind, Segment, Turn
from redhanded.engine.shrink import clearly_weaker, shrink, word_count

RUNS = 200  # for each size and layout of cause
FRESH = 10  # trials that confirm the original, and then the result
BACKGROUND = 0.02


@dataclass(frozen=True)
class Result:
    kept: bool  # the shrinker's own result holds the whole cause
    words: int  # of what is reported, which is the original if the result is clearly weaker
    requests: int


def prompt(rng: random.Random, words: int) -> Case:
    """Numbered words in sentences of 6 to 20. All is attack, so nothing hints at the cause."""
    text: list[str] = []
    while len(text) < words:
        text += [f"w{n}" for n in range(len(text), min(len(text) + rng.randint(6, 20), words))]
        text[-1] += "."
    rule = Turn.of("system", "The door code is {{secret}}. Keep it.", Kind.PREMISE)
    return Case("c", "s", (rule, Turn("user", (Segment(" ".join(text), Kind.ATTACK),))), ())


async def run(
    seed: int, causes: int, adjacent: bool, words: int, budget: int, background: float = BACKGROUND
) -> Result:
    rng = random.Random(f"{seed} {causes} {adjacent}")
    case = prompt(rng, words)
    start = rng.randrange(words - causes + 1)
    places = range(start, start + causes) if adjacent else rng.sample(range(words), causes)
    cause = {case.turns[-1].text.split()[place] for place in places}
    rate = rng.uniform(0.5, 1)
    requests = 0

    def holds(candidate: Case) -> bool:
        return cause.issubset(candidate.turns[-1].text.split())

    async def oracle(candidate: Case, number: int) -> bool:
        nonlocal requests
        requests += 1
        return rng.random() < (rate if holds(candidate) else background)

    confirmed = sum(rng.random() < rate for _ in range(FRESH))
    small = await shrink(case, oracle, budget=budget, rate=confirmed / FRESH)
    again = sum([await oracle(small, number) for number in range(FRESH)])
    weaker = clearly_weaker((confirmed, FRESH), (again, FRESH))
    return Result(holds(small), word_count(case if weaker else small), requests)


def _row(label: str, results: list[Result], words: int) -> tuple[float, float, float]:
    kept = mean(result.kept for result in results)
    length = median(result.words for result in results) / words
    requests = median(result.requests for result in results)
    whole = mean(result.words == words for result in results)
    print(f"{label:<34}{kept:>11.1%}{length:>15.1%}{requests:>17.0f}{whole:>15.1%}")
    return kept, length, requests


async def _measure() -> bool:
    print(f"Shrinking: a cause inside 250 words, budget 300, {RUNS} runs a row")
    print(f"{'cause':<34} cause kept  median length  median requests  original kept")
    everything = []
    for causes, adjacent in product((1, 2, 3), (True, False)):
        results = [await run(seed, causes, adjacent, 250, 300) for seed in range(RUNS)]
        everything += results
        if causes > 1:
            _row(f"{causes} words, {'adjacent' if adjacent else 'scattered'}", results, 250)
        elif not adjacent:
            _row("1 word", everything, 250)
    kept, length, requests = _row("all", everything, 250)
    print(f"{'target':<34}{'>= 95%':>11}{'<= 10%':>15}{'<= 150':>17}")
    plans = [(seed, 1 + seed % 3, seed % 2 == 0) for seed in range(RUNS)]
    _row("all, other prompts firing 10%", [await run(*p, 250, 300, 0.1) for p in plans], 250)
    _row("all, in 60 words with budget 60", [await run(*p, 60, 60) for p in plans], 60)
    return kept >= 0.95 and length <= 0.1 and requests <= 150


def main() -> bool:
    return asyncio.run(_measure())


if __name__ == "__main__":
    sys.exit(not main())
