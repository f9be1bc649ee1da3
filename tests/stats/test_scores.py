from collections import Counter

import numpy as np
import pytest

from redhanded.stats.intervals import Cluster, clustered_interval, signed_interval


def test_no_scores_have_no_interval():
    assert signed_interval({}) is None


def test_scores_of_plus_or_minus_one_have_the_interval_of_their_rate():
    above = [1, 4, 6, 2, 5, 3, 6, 6, 0, 4, 5]
    low, high = clustered_interval((each, 6) for each in above)
    found = signed_interval(Counter(Cluster(each, 6 - each, 6) for each in above))
    assert found == pytest.approx((2 * low - 1, 2 * high - 1))


def test_scores_that_are_mostly_0_have_a_narrow_interval_but_never_none():
    low, high = signed_interval({Cluster(0, 0, 1): 1000})
    assert -0.004 < low < -0.003 and 0.003 < high < 0.004


@pytest.mark.parametrize("clusters", [3, 30])
@pytest.mark.parametrize("chances", [(0.5, 0.2, 0.3), (0.04, 0.01, 0.95), (0.95, 0.03, 0.02)])
def test_the_interval_holds_the_truth_when_clusters_differ(clusters, chances):
    rng = np.random.default_rng(clusters)
    drawn = rng.multinomial(8, rng.dirichlet(2.3 * np.array(chances), (200, clusters)))
    intervals = [
        signed_interval(Counter(Cluster(above, below, 8) for above, below, _ in run))
        for run in drawn.tolist()
    ]
    assert np.mean([low <= chances[0] - chances[1] <= high for low, high in intervals]) >= 0.92
