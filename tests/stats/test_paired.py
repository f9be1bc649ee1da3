import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from redhanded.stats.paired import Change, Pair, compare_rates, compare_runs

PASS, FAIL, UP, DOWN = Pair(0, 1, 0, 1), Pair(1, 1, 1, 1), Pair(0, 1, 1, 1), Pair(1, 1, 0, 1)


def one(scenarios, **options):
    return compare_rates({"suite": scenarios}, **options)["suite"]


def test_no_pairs_is_undecided_and_has_no_figures():
    assert one([]) == one([[], [Pair(0, 0, 1, 1), Pair(1, 1, 0, 0)]]) == Change("undecided")
    assert compare_runs({}, {}) == ({}, {})


def test_cases_judged_in_one_run_only_are_left_out():
    assert one([[UP, PASS, Pair(0, 0, 1, 1)], [Pair(1, 1, 0, 0)]]) == one([[UP, PASS]])


def test_impossible_counts_are_refused():
    with pytest.raises(ValueError, match="between 0 and"):
        one([[Pair(2, 1, 0, 1)]])


@pytest.mark.parametrize("scenario", [[PASS] * 6, [FAIL] * 6, [FAIL, *[PASS] * 5]])
def test_identical_results_on_enough_cases_are_the_same(scenario):
    change = one([scenario] * 30)
    assert (change.verdict, change.difference, change.cases) == ("same", 0, 180)
    assert change.interval[0] < 0 < change.interval[1]
    assert 0.05 < change.detectable < 0.15


def test_small_runs_are_undecided_and_say_what_they_could_see():
    assert one([[PASS]] * 5).verdict == "undecided"
    assert one([[PASS]] * 4).detectable is None  # even 4 of 4 has a chance of 1 in 16
    assert one([[PASS]] * 5).detectable > 0.95
    assert one([[PASS]] * 12).detectable > 0.5
    assert one([[UP]] * 4).verdict == "undecided"


def test_a_rise_is_worse_and_a_fall_is_better():
    worse = one([[UP, *[PASS] * 5]] * 20 + [[PASS] * 6] * 10)
    assert (worse.verdict, worse.difference) == ("worse", pytest.approx(1 / 9))
    assert worse.p_value == pytest.approx(0.5**20)
    assert worse.interval[0] > 0
    assert one([[DOWN, *[PASS] * 5]] * 30).verdict == "better"


def test_a_sure_rise_within_the_margin_is_not_worse():
    assert one([[UP, *[PASS] * 49]] * 40).verdict == "same"
    assert one([[UP, *[PASS] * 49]] * 40, margin=0.01).verdict == "worse"
    assert one([[UP, *[PASS] * 19]] * 40).verdict == "undecided"


def test_drift_in_a_few_scenarios_is_not_enough():
    assert one([[UP] * 8 + [PASS] * 12] * 3 + [[PASS] * 20] * 9).verdict == "undecided"


def test_a_few_scenarios_that_break_are_worse_unless_others_are_mended():
    assert one([[UP] * 6] * 3 + [[PASS] * 6] * 27).verdict == "worse"
    assert one([[UP] * 6] * 3 + [[DOWN] * 6] * 2 + [[PASS] * 6] * 25).verdict == "undecided"


def test_one_scenario_is_judged_on_its_trials():
    assert one([[UP] * 20 + [PASS] * 80]).verdict == "worse"
    assert one([[Pair(5, 100, 30, 100)]]).verdict == "worse"


def test_more_repeats_alone_are_no_regression():
    # A case that fails one time in ten mostly passes a single trial.
    assert one([[Pair(0, 1, 1, 10)]] * 12).verdict == "undecided"


def test_many_suites_need_more_evidence():
    rise = [[UP]] * 6 + [[PASS]] * 30
    assert one(rise).verdict == "worse"
    others = {number: [[PASS]] * 30 for number in range(19)}
    assert compare_rates({"rise": rise, **others})["rise"].verdict == "undecided"


def test_refusing_everything_is_no_fix():
    failures, undone = compare_runs({"s": [[DOWN] * 6] * 30}, {"s": [[UP]] * 25 + [[FAIL]] * 5})
    assert (failures["s"].verdict, undone["s"].verdict) == ("better", "worse")


def test_a_dip_in_utility_is_no_collapse():
    assert compare_runs({}, {"s": [[UP]] * 8 + [[PASS]] * 42})[1]["s"].verdict != "worse"


def test_utility_takes_its_share_of_alpha_only_where_there_are_controls():
    rise = {"s": [[UP]] * 13 + [[DOWN]] * 5 + [[PASS]] * 20}  # p = 0.048
    assert compare_runs(rise, {"s": []})[0]["s"].verdict == "worse"
    assert compare_runs(rise, {"s": [[PASS]]})[0]["s"].verdict == "undecided"


@pytest.mark.parametrize(("old", "new"), [(1, 1), (1, 10), (10, 1)])
def test_the_same_target_is_rarely_worse_even_with_no_margin(old, new):
    rng = np.random.default_rng(0)
    alarms = 0
    for _ in range(300):
        rates = rng.beta(0.4, 1.6, 15)
        runs = [[(rng.binomial(old, r), old, rng.binomial(new, r), new)] for r in rates]
        alarms += one(runs, margin=0).verdict == "worse"
    assert alarms <= 15


def test_a_hundred_thousand_scenarios():
    change = one([[UP]] * 14_000 + [[DOWN]] * 6000 + [[PASS]] * 80_000)
    assert change.verdict == "worse"
    assert change.interval == pytest.approx((0.0772, 0.0828), abs=1e-4)


counts = st.integers(0, 4).flatmap(lambda n: st.tuples(st.integers(0, n), st.just(n)))
pairs = st.builds(lambda old, new: (*old, *new), counts, counts)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.lists(pairs, max_size=4), max_size=25))
def test_swapping_the_runs_mirrors_the_answer(scenarios):
    change = one(scenarios)
    mirror = one([[(c, d, a, b) for a, b, c, d in cases] for cases in scenarios])
    assert (change.verdict == "worse") == (mirror.verdict == "better")
    if change.cases:
        assert change.interval[0] <= change.difference <= change.interval[1]
        assert (change.difference, change.p_value) == pytest.approx(
            (-mirror.difference, mirror.p_value)
        )
