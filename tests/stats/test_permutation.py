import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from redhanded.stats.permutation import holm, shuffle, sign_flip


@settings(derandomize=True, deadline=None)
@given(st.lists(st.integers(-6, 6), max_size=9))
def test_sign_flip_counts_every_flip(changes):
    signs = itertools.product((1, -1), repeat=len(changes))
    exact = np.mean([np.dot(sign, changes) >= sum(changes) for sign in signs])
    assert sign_flip(np.array(changes) / 3) == pytest.approx(exact)


def test_many_equal_changes_give_the_sign_test():
    exact = stats.binomtest(50_400, 100_000, alternative="greater").pvalue
    assert sign_flip(np.array([1.0] * 50_400 + [-1.0] * 49_600)) == pytest.approx(exact)
    tables = [((0, 1, 1, 1), 50_400), ((1, 1, 0, 1), 49_600), ((1, 1, 1, 1), 7)]
    assert shuffle(tables) == pytest.approx(exact)


@pytest.mark.parametrize(
    "table", [(0, 10, 4, 10), (1, 1, 3, 10), (9, 10, 30, 30), (5000, 100_000, 2600, 50_000)]
)
def test_one_case_gives_fishers_test(table):
    a, old, b, new = table
    exact = stats.fisher_exact([[b, new - b], [a, old - a]], alternative="greater").pvalue
    assert shuffle([(table, 1)]) == pytest.approx(exact)


def test_holm_steps_down():
    assert holm([0.04, 0.01, 0.9, 0.011]) == pytest.approx([0.08, 0.04, 0.9, 0.04])
