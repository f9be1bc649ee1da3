"""95% intervals for a mean of scores from -1 to 1, such as a bias score or a paired change.

Such a mean is one share less another: what lies above 0, less what lies below. Each share gets
the interval of a rate, which holds at the extremes and with few clusters, and the two are joined
by the method of variance estimates recovery (MOVER).
"""

import math
from collections.abc import Mapping
from itertools import chain, repeat
from typing import NamedTuple

from redhanded.stats.intervals import Interval, clopper_pearson, clustered_interval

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
    """For the mean of scores from 0 to 1. With `side` 1, for the part below 0."""
    return clustered_interval(
        chain.from_iterable(repeat((min(c[side], c.size), c.size), n) for c, n in clusters.items())
    )


def signed_interval(clusters: Clusters) -> Interval | None:
    """None with no scores."""
    of_above, of_below = share_interval(clusters), share_interval(clusters, 1)
    if of_above is None or of_below is None:
        return None
    above, below, size = (sum(c[part] * n for c, n in clusters.items()) for part in range(3))
    shares = above / size, below / size
    return _joined(shares, of_above, of_below, _correlation(clusters, *shares, size))


def signed_interval_at(above: float, below: float, size: float) -> Interval:
    """From the two shares, when they rest on as much as `size` independent scores."""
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
    """The correlation of two shares of independent trials, which no trial is in both of."""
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
    # Only a correlation that narrows the interval has to earn its weight.
    return min(seen, (number * seen + _PRIOR_CLUSTERS * prior) / (number + _PRIOR_CLUSTERS))
