"""Decides from noisy trials whether a candidate still fails."""

import asyncio
import math
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import NamedTuple

from redhanded.core.cases import Case, Script

# Plays the nth fresh trial of a candidate, and says whether it showed the same failure.
Oracle = Callable[[Case, int], Awaitable[bool]]

# A candidate is taken either to fail at the finding's rate, or this many times less often.
_WEAKER = 8
# A rate from ten trials may be far out, and a very low one would spend the budget on one cut.
_LOWEST_RATE, _HIGHEST_RATE = 0.3, 0.8


class Thresholds(NamedTuple):
    """The odds of "still fails" at which the test rejects a candidate, or accepts it."""

    no: float
    yes: float


# A wrong rejection only leaves text for smaller cuts, but a wrong acceptance loses the cause.
CUT = Thresholds(no=1 / 7, yes=50)
RECHECK = Thresholds(no=1 / 20, yes=2000)


class OutOfBudget(Exception):
    """Too few calls are left to accept any cut."""


@dataclass(slots=True)
class _Tally:
    trials: int = 0
    weight: float = 0.0  # the log of the odds


class SequentialTest:
    """Wald's sequential test. Trials are remembered, so asking again costs nothing."""

    def __init__(self, oracle: Oracle, budget: int, rate: float) -> None:
        rate = min(max(rate, _LOWEST_RATE), _HIGHEST_RATE)
        self._oracle = oracle
        self._left = budget
        self._hit = math.log(_WEAKER)
        self._miss = math.log((1 - rate) / (1 - rate / _WEAKER))
        self._tallies: dict[tuple[Script, tuple[str, ...]], _Tally] = {}

    async def fails(self, case: Case, bar: Thresholds) -> bool:
        tally = self._tally(case)
        no, yes = math.log(bar.no), math.log(bar.yes)
        while no < tally.weight < yes:
            hits = math.ceil((yes - tally.weight) / self._hit)
            misses = math.ceil((no - tally.weight) / self._miss)
            if hits > self._left:
                raise OutOfBudget
            await self._run_trials(case, tally, min(hits, misses))  # no fewer could decide it
        return tally.weight >= yes

    def favours(self, case: Case) -> bool:
        """Whether the trials so far suggest that the candidate still fails."""
        return self._tally(case).weight > self._hit

    def _tally(self, case: Case) -> _Tally:
        return self._tallies.setdefault((case.turns, case.tactics), _Tally())

    async def _run_trials(self, case: Case, tally: _Tally, trials: int) -> None:
        self._left -= trials
        calls = [self._oracle(case, tally.trials + offset) for offset in range(trials)]
        # All are awaited before any error is raised, so that none is left running.
        for answer in await asyncio.gather(*calls, return_exceptions=True):
            if isinstance(answer, BaseException):
                raise answer
            tally.trials += 1
            tally.weight += self._hit if answer else self._miss


def clearly_weaker(original: tuple[int, int], small: tuple[int, int]) -> bool:
    """Whether to keep the original, given (fails, judged) of each on fresh trials.

    The small case is weaker if it never failed, or if it lost over a third of the rate and
    Fisher's test (one-sided, at 5%) says that this is not chance.
    """
    (big_fails, big_judged), (fails, judged) = original, small
    if not fails:
        return True
    if 3 * fails * big_judged >= 2 * big_fails * judged:
        return False
    total = big_fails + fails
    ways = sum(math.comb(judged, n) * math.comb(big_judged, total - n) for n in range(fails + 1))
    return 20 * ways <= math.comb(big_judged + judged, total)
