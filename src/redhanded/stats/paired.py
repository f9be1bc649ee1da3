"""Compares two runs case by case. docs/how-it-works/method.md gives the reasons and the measured
error rates."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from statistics import NormalDist
from typing import Literal, NamedTuple, TypeVar

import numpy as np

from redhanded.stats.distributions import t_quantile
from redhanded.stats.intervals import Interval
from redhanded.stats.permutation import holm, shuffle, sign_flip

K = TypeVar("K")

MARGIN = 0.05
UTILITY_MARGIN = 0.2
ALPHA = 0.05

_UTILITY_SHARE = 0.2  # of alpha: a collapse is plain enough to need little
_FEW_SCENARIOS = 10  # with fewer, flipping their signs could hardly show any rise
_BROKEN = 0.5  # a scenario whose rate moves this far has broken, or been mended
_POWER = 0.8
_z = NormalDist().inv_cdf


class Pair(NamedTuple):
    """One case in both runs. It is left out unless both have a judged trial of it."""

    old_fails: int
    old_judged: int
    new_fails: int
    new_judged: int


Scenarios = Sequence[Sequence[tuple[int, int, int, int]]]  # per scenario, its pairs


@dataclass(frozen=True, slots=True)
class Change:
    """How a rate moved. With no pairs it is undecided, and has no figures.

    "same" means that the interval rules out a rise of more than the margin.
    """

    verdict: Literal["worse", "better", "same", "undecided"]
    difference: float | None = None  # new less old, with every case weighing the same
    interval: Interval | None = None  # 95%, for the difference on these cases
    p_value: float | None = None  # one-sided, the way it moved, corrected across the series
    detectable: float | None = None  # the least rise caught 4 times in 5; None if no rise is
    cases: int = 0  # those that were paired


def compare_runs(
    failures: Mapping[K, Scenarios],
    undone: Mapping[K, Scenarios],
    margin: float = MARGIN,
    utility_margin: float = UTILITY_MARGIN,
    alpha: float = ALPHA,
) -> tuple[dict[K, Change], dict[K, Change]]:
    """The changes in failures, and in the controls' tasks not done, under one `alpha` for both.

    In `undone` a "fail" is a task not done, so "worse" there is a loss of utility. Give a control
    once, however many cases share it.
    """
    share = _UTILITY_SHARE if any(map(_has_pairs, undone.values())) else 0.0
    return (
        compare_rates(failures, margin, alpha * (1 - share)),
        compare_rates(undone, utility_margin, alpha * _UTILITY_SHARE),
    )


def compare_rates(
    series: Mapping[K, Scenarios], margin: float = MARGIN, alpha: float = ALPHA
) -> dict[K, Change]:
    """The change in each series. If none moved, the chance of any "worse" is at most `alpha`."""
    tested = {key: _Series(pairs, margin) for key, pairs in series.items() if _has_pairs(pairs)}
    chances = [(one.difference, one.p_value()) for one in tested.values()]
    rises = holm([p if difference > 0 else 1.0 for difference, p in chances])
    falls = holm([p if difference < 0 else 1.0 for difference, p in chances])
    changes = dict.fromkeys(series, Change("undecided"))
    for (key, one), p_value in zip(tested.items(), map(min, rises, falls), strict=True):
        interval = one.interval()
        detectable = one.detectable(alpha / len(tested))
        change = Change("undecided", one.difference, interval, p_value, detectable, one.cases)
        if p_value <= alpha and _beyond(abs(one.difference), margin):
            change = replace(change, verdict="worse" if one.difference > 0 else "better")
        elif interval[1] <= margin:
            change = replace(change, verdict="same")
        changes[key] = change
    return changes


def _has_pairs(scenarios: Scenarios) -> bool:
    return any(pair[1] and pair[3] for pairs in scenarios for pair in pairs)


def _beyond(change: float, margin: float) -> bool:
    """Whether a change exceeds the margin by more than a rounding error."""
    return change > margin + 1e-9


class _Series:
    """The pairs of one suite, summed by scenario."""

    def __init__(self, scenarios: Scenarios, margin: float) -> None:
        pairs = list(chain.from_iterable(scenarios))
        table = np.fromiter(chain.from_iterable(pairs), float).reshape(-1, 4)
        if (table[:, ::2] > table[:, 1::2]).any() or (table < 0).any():
            raise ValueError("a pair's fails must lie between 0 and its judged trials")
        paired = table[:, 1] * table[:, 3] > 0
        scenario = np.repeat(np.arange(len(scenarios)), list(map(len, scenarios)))[paired]
        old_fails, old, new_fails, new = table[paired].T
        sizes = np.bincount(scenario)

        self.cases = len(scenario)
        self._margin = margin
        self._tables = Counter(pairs)
        self._sizes = sizes[sizes > 0]
        self._sums = np.bincount(scenario, new_fails / new - old_fails / old)[sizes > 0].astype(
            float
        )
        self.difference = round(float(self._sums.sum()) / self.cases, 12) + 0.0
        fails, judged = old_fails + new_fails, old + new
        # The variance of the difference from the luck of the trials, and what one trial can add.
        self._noise = float((fails * (judged - fails) / ((judged - 1) * old * new)).sum())
        self._noise /= self.cases**2
        self._step = float((1 / np.minimum(old, new)).mean()) / self.cases
        self._few = len(self._sizes) < _FEW_SCENARIOS
        self._by_scenario = not (self._few or self._broke())

    def p_value(self) -> float:
        """The p-value of the change, which must pass a test on the trials and one on the scenarios.
        The first alone bounds false alarms, and is exact even when the runs differ in repeats. So
        the second is skipped where it has no power.
        """
        if not self.difference:
            return 1.0
        rose = self.difference > 0
        p_value = shuffle(
            ((a, b, c, d) if rose else (c, d, a, b), times)
            for (a, b, c, d), times in self._tables.items()
            if b and d
        )
        if self._by_scenario:
            return max(p_value, sign_flip(self._sums if rose else -self._sums))
        return p_value

    def interval(self) -> Interval:
        reach = _z(0.975) * math.sqrt(self._noise)
        if self._by_scenario:
            reach = max(reach, t_quantile(0.975, len(self._sizes) - 1) * math.sqrt(self._spread()))
        # Even if no trial differs, up to 3.7 differences could have been missed by chance.
        reach = math.hypot(reach, -math.log(0.025) * self._step)
        return max(self.difference - reach, -1.0), min(self.difference + reach, 1.0)

    def detectable(self, alpha: float) -> float | None:
        """About the least rise, spread over all cases, that runs of this size would probably
        detect.
        """
        rises = np.arange(1, 1001) / 1000
        variance = self._noise + rises * (1 - rises) * self._step
        unlucky = rises - _z(_POWER) * np.sqrt(variance) - self._step
        caught = unlucky >= _z(1 - alpha) * np.sqrt(variance + rises**2 * self._step)
        caught &= unlucky > self._margin
        if not self._few:
            flipped = variance + max(self._spread() - self._noise, 0)
            flipped += rises**2 * float((self._sizes**2).sum()) / self.cases**2
            caught &= (unlucky >= _z(1 - alpha) * np.sqrt(flipped)) | (unlucky >= _BROKEN)
        return float(rises[caught][0]) if caught.any() else None

    def _spread(self) -> float:
        """The variance of the difference, going by how the scenarios differ."""
        squares = float(((self._sums - self.difference * self._sizes) ** 2).sum())
        return squares * len(self._sizes) / (len(self._sizes) - 1) / self.cases**2

    def _broke(self) -> bool:
        """Whether the scenarios that broke, less those mended, exceed the margin alone."""
        moved = self._sums[np.abs(self._sums) >= _BROKEN * self._sizes - 1e-9]
        return _beyond(float(moved.sum() * np.sign(self.difference)) / self.cases, self._margin)
