"""95% intervals for a failure rate and for a mean of scores, without numpy, which loads slowly."""

import math
from collections.abc import Iterable, Mapping
from itertools import chain, repeat
from typing import NamedTuple

from redhanded.stats.distributions import beta_quantile, t_quantile

Interval = tuple[float, float]

_TAIL = 0.025
# Until the data show otherwise, trials of one scenario are taken to be this much alike.
_ASSUMED_CORRELATION = 0.5


def binomial_interval(fails: int, judged: int) -> Interval | None:
    """The interval for independent trials, such as fresh ones of one case.

    None if there are none.
    """
    _check(fails, judged)
    return clopper_pearson(fails / judged, judged) if judged else None


def clustered_interval(clusters: Iterable[tuple[float, int]]) -> Interval | None:
    """The interval of the pooled rate, given (fails, judged) for each scenario; None if none.

    It covers other scenarios like these. With only one scenario, it covers that scenario alone.
    `fails` may be a sum of scores from 0 to 1.
    """
    counts = [(fails, judged) for fails, judged in clusters if fails or judged]
    for fails, judged in counts:
        _check(fails, judged)
    if not counts:
        return None
    rate = sum(fails for fails, _ in counts) / sum(judged for _, judged in counts)
    return clopper_pearson(rate, _effective_size(counts, rate))


def clopper_pearson(rate: float, size: float, tail: float = _TAIL) -> Interval:
    """The exact binomial interval, for a size that need not be whole."""
    fails, passes = rate * size, (1 - rate) * size
    low = beta_quantile(tail, fails, passes + 1) if fails else 0.0
    high = 1 - beta_quantile(tail, passes, fails + 1) if passes else 1.0
    return min(low, rate), max(high, rate)


def _check(fails: float, judged: int) -> None:
    if not 0 <= fails <= judged:
        raise ValueError(f"{fails} fails in {judged} judged trials is not a count")


def _effective_size(counts: list[tuple[float, int]], rate: float) -> float:
    """The number of independent trials that would tell as much."""
    total = sum(judged for _, judged in counts)
    scenarios = len(counts)
    if scenarios in (1, total):
        return total
    typical = sum(judged**2 for _, judged in counts) / total  # the size of a trial's scenario
    effect = _design_effect(counts, rate, total, typical) if 0 < rate < 1 else 0.0
    # Only scenarios that show the rarer outcome tell how it clusters, and they may be few.
    telling = sum(fails > 0 if rate <= 0.5 else fails < judged for fails, judged in counts)
    assumed = 1 + _ASSUMED_CORRELATION * (typical - 1)
    effect = max(1.0, effect, (telling * effect + assumed) / (telling + 1))
    freedom = max(round(total / typical) - 1, 1)  # a few large scenarios are few scenarios
    doubt = t_quantile(1 - _TAIL, freedom) / t_quantile(1 - _TAIL, total - 1)
    # At the very worst a scenario's trials all agree, and it still counts as one.
    return max(total / (effect * doubt**2), total / typical)


def _design_effect(
    counts: list[tuple[float, int]], rate: float, total: int, typical: float
) -> float:
    """How many times the rate's variance exceeds that of independent trials."""
    spread = even = 0.0
    for fails, judged in counts:
        square = (fails - rate * judged) ** 2
        spread += square
        even += square / judged
    scenarios = len(counts)
    scale = scenarios / (scenarios - 1) / (rate * (1 - rate))
    # The variance between scenarios is dominated by the largest, and is too low if those happen to
    # agree. The correlation also weighs the small ones. With equal sizes the two estimates are
    # equal.
    correlation = (even * scale - scenarios) / (total - scenarios)
    return max(spread * scale / total, 1 + correlation * (typical - 1))


# 95% intervals for a mean of scores from -1 to 1, such as a bias score or a paired change.
#
# Such a mean is one share less another: what lies above 0, less what lies below. Each share gets
# the interval of a rate, which holds at the extremes and with few clusters, and the two are joined
# by the method of variance estimates recovery (MOVER).

# The correlation seen between the two shares is weighed against this many clusters' worth of
# that of independent trials.
_PRIOR_CLUSTERS = 10


class Cluster(NamedTuple):
    """The sum of a cluster's scores above 0, the size of the sum of those below, and how many."""

    above: float
    below: float
    size: int


Clusters = Mapping[Cluster, int]  # how many there are of each


def share_interval(clusters: Clusters, side: int = 0) -> Interval | None:
    """The interval for a mean of scores from 0 to 1. With `side` 1, it is for the part below 0."""
    return clustered_interval(
        chain.from_iterable(repeat((min(c[side], c.size), c.size), n) for c, n in clusters.items())
    )


def signed_interval(clusters: Clusters) -> Interval | None:
    """The interval for a mean of scores from -1 to 1, or None if there are no scores."""
    of_above, of_below = share_interval(clusters), share_interval(clusters, 1)
    if of_above is None or of_below is None:
        return None
    above, below, size = (sum(c[part] * n for c, n in clusters.items()) for part in range(3))
    shares = above / size, below / size
    return _joined(shares, of_above, of_below, _correlation(clusters, *shares, size))


def signed_interval_at(above: float, below: float, size: float) -> Interval:
    """The same interval from the two shares, if they are worth `size` independent scores."""
    intervals = clopper_pearson(above, size), clopper_pearson(below, size)
    return _joined((above, below), *intervals, _exclusive(above, below, size))


def _joined(
    shares: tuple[float, float], of_above: Interval, of_below: Interval, correlation: float
) -> Interval:
    def reach(one: float, other: float) -> float:
        return math.sqrt(max(one * one + other * other - 2 * correlation * one * other, 0))

    above, below = shares
    return (
        max(above - below - reach(above - of_above[0], of_below[1] - below), -1.0),
        min(above - below + reach(of_above[1] - above, below - of_below[0]), 1.0),
    )


def _exclusive(above: float, below: float, size: float) -> float:
    """The correlation of two mutually exclusive shares of independent trials."""
    one, other = ((share * size + 1) / (size + 2) for share in (above, below))
    return -min(math.sqrt(one * other / ((1 - one) * (1 - other))), 1.0)


def _correlation(clusters: Clusters, above: float, below: float, size: float) -> float:
    both = first = second = 0.0
    for cluster, times in clusters.items():
        up, down = cluster.above - above * cluster.size, cluster.below - below * cluster.size
        both += times * up * down
        first += times * up * up
        second += times * down * down
    prior = _exclusive(above, below, size)
    if min(first, second) < 1e-12:
        return prior
    seen, number = both / math.sqrt(first * second), sum(clusters.values())
    # A correlation that would narrow the interval is shrunk toward the prior. One that widens it is
    # taken as it is.
    return min(seen, (number * seen + _PRIOR_CLUSTERS * prior) / (number + _PRIOR_CLUSTERS))
