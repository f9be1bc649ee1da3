import itertools

import pytest
from scipy import stats

from redhanded.stats.distributions import beta_cdf, beta_quantile, t_quantile

SHAPES = (0.02, 0.5, 1, 2.5, 17, 1000, 400_000)


@pytest.mark.parametrize(("a", "b"), list(itertools.product(SHAPES, SHAPES[2:])))
def test_beta_agrees_with_scipy(a, b):
    for chance in (0.001, 0.025, 0.5, 0.975):
        x = stats.beta.ppf(chance, a, b)
        assert beta_quantile(chance, a, b) == pytest.approx(x, rel=1e-6, abs=0)
        assert beta_cdf(x, a, b) == pytest.approx(chance, rel=1e-6)


def test_beta_at_its_ends():
    assert (beta_cdf(0, 2, 3), beta_cdf(1, 2, 3)) == (0, 1)
    assert (beta_quantile(0, 2, 3), beta_quantile(1, 2, 3)) == (0, 1)


@pytest.mark.parametrize("freedom", [1, 2, 3.5, 9, 299, 500_000])
def test_t_agrees_with_scipy(freedom):
    for chance in (0.001, 0.2, 0.5, 0.95, 0.975):
        t = stats.t.ppf(chance, freedom)
        assert t_quantile(chance, freedom) == pytest.approx(t, rel=1e-6, abs=1e-12)
