import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from redhanded.stats.intervals import binomial_interval, clustered_interval


def width(interval):
    return interval[1] - interval[0]


@pytest.mark.parametrize(
    ("fails", "judged"), [(0, 1), (1, 1), (0, 12), (8, 10), (10, 10), (3, 900_000), (10**5, 10**6)]
)
def test_binomial_interval_is_clopper_pearson(fails, judged):
    exact = stats.binomtest(fails, judged).proportion_ci()
    assert binomial_interval(fails, judged) == pytest.approx(tuple(exact), rel=1e-5)


def test_nothing_judged_has_no_interval():
    assert binomial_interval(0, 0) is None
    assert clustered_interval([]) is None
    assert clustered_interval([(0, 0), (0, 0)]) is None


@pytest.mark.parametrize("count", [(3, 2), (-1, 2), (1, 0)])
def test_impossible_counts_are_refused(count):
    with pytest.raises(ValueError, match="not a count"):
        binomial_interval(*count)
    with pytest.raises(ValueError, match="not a count"):
        clustered_interval([(5, 9), count])


def test_no_fail_in_twelve_scenarios_is_not_proof():
    assert clustered_interval([(0, 1)] * 12) == pytest.approx((0, 0.265), abs=0.001)
    assert clustered_interval([(1, 1)] * 12) == pytest.approx((0.735, 1), abs=0.001)


def test_one_scenario_speaks_for_itself():
    assert clustered_interval([(8, 10), (0, 0)]) == binomial_interval(8, 10)


def test_repeats_cannot_stand_in_for_scenarios():
    assert clustered_interval([(0, 1000)] * 10)[1] > 0.15


def test_scenarios_that_fail_wholly_count_as_one_trial_each():
    assert clustered_interval([(20, 20)] * 3 + [(0, 20)] * 27) == binomial_interval(3, 30)


def test_even_failures_give_a_narrower_interval_than_bunched_ones():
    even = clustered_interval([(2, 20)] * 30)
    assert width(binomial_interval(60, 600)) <= width(even) < width(binomial_interval(3, 30)) / 3


counts = st.integers(1, 500).flatmap(lambda n: st.tuples(st.integers(0, n), st.just(n)))


@settings(derandomize=True, deadline=None)
@given(st.lists(counts, min_size=1, max_size=30))
def test_interval_holds_the_rate_and_is_never_surer_than_independent_trials(clusters):
    fails, judged = map(sum, zip(*clusters, strict=True))
    low, high = clustered_interval(iter(clusters))
    assert 0 <= low <= fails / judged <= high <= 1
    assert high - low >= width(binomial_interval(fails, judged)) - 1e-9


def test_rates_do_not_import_numpy():
    code = "import sys, redhanded.stats.intervals; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_a_large_quiet_scenario_does_not_hide_how_the_others_bunch():
    assert clustered_interval([(4, 4)] * 4 + [(0, 4)] * 36 + [(10, 100)])[1] > 0.4
