"""Exact one-sided permutation tests. Nothing is sampled, so the same data give the same answer."""

import math
from collections import Counter
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

_SMALLEST = 1e-9  # below this, a tail is the transform's rounding error
_STEPS = 120  # sizes are rounded to this many steps, which most small counts divide


def sign_flip(changes: Floats) -> float:
    """The chance of a sum this high, if each change were as likely to be down as up."""
    changes = changes[np.abs(changes) > 1e-12]
    if not changes.size:
        return 1.0
    # The test stays exact, since the rounding does not look at the signs.
    sizes = np.maximum(np.rint(np.abs(changes) * _STEPS / np.abs(changes).max()), 1).astype(int)
    sizes //= np.gcd.reduce(sizes)
    coins = [
        (np.array([0.5, *[0.0] * (size - 1), 0.5]), times)
        for size, times in Counter(sizes.tolist()).items()
    ]
    return _upper_tail(coins, int(sizes[changes > 0].sum()))


def shuffle(tables: Iterable[tuple[tuple[int, int, int, int], int]]) -> float:
    """The chance of this many new fails, were each case's trials dealt to the runs at random.

    A table is (old fails, old judged, new fails, new judged), with the number of cases that
    have it. For one case this is Fisher's test, and for single trials McNemar's.
    """
    deals: Counter[tuple[int, int, int]] = Counter()
    observed = 0
    for (old_fails, old_judged, new_fails, new_judged), times in tables:
        fails = old_fails + new_fails
        if 0 < fails < old_judged + new_judged:
            deals[fails, old_judged, new_judged] += times
            observed += times * (new_fails - max(0, fails - old_judged))
    return _upper_tail([(_hypergeometric(*deal), times) for deal, times in deals.items()], observed)


def holm(p_values: list[float]) -> list[float]:
    """P-values corrected for having made all these tests."""
    corrected = [1.0] * len(p_values)
    floor = 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        floor = max(floor, p_values[index] * (len(p_values) - rank))
        corrected[index] = min(floor, 1.0)
    return corrected


def _hypergeometric(fails: int, old: int, new: int) -> Floats:
    """The chance of each number of fails in the new run, from the fewest possible up."""
    x = np.arange(max(0, fails - old), min(fails, new), dtype=float)
    ratios = (fails - x) * (new - x) / ((x + 1) * (old - fails + x + 1))
    logs = np.concatenate(([0.0], np.cumsum(np.log(ratios))))
    chances: Floats = np.exp(logs - logs.max())
    return chances / float(chances.sum())


def _upper_tail(draws: list[tuple[Floats, int]], observed: int) -> float:
    """The chance that independent counts sum to `observed` or more.

    Each comes as its chances of 0, 1, 2... and how often it is drawn. The sum is convolved on a
    ring just wide enough to hold all of its mass, so the work grows with its spread alone.
    """
    if observed <= 0:
        return 1.0
    mean = variance = 0.0
    for chances, times in draws:
        values = np.arange(chances.size)
        centre = float(chances @ values)
        mean += times * centre
        variance += times * float(chances @ (values - centre) ** 2)
    reach = 8 * math.sqrt(variance) + 24
    ring = 2 ** math.ceil(math.log2(2 * reach))
    spectrum = np.ones(ring // 2 + 1, dtype=complex)
    for chances, times in draws:
        spectrum *= np.fft.rfft(np.bincount(np.arange(chances.size) % ring, chances, ring)) ** times
    tail = np.arange(max(observed, math.ceil(mean - reach)), math.floor(mean + reach))
    return min(max(float(np.fft.irfft(spectrum)[tail % ring].sum()), _SMALLEST), 1.0)
