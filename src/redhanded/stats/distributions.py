"""The beta and t distributions, in plain Python so that nothing slow is imported."""

import math
from functools import lru_cache

_TINY = 1e-300
_PRECISION = 1e-7


def beta_cdf(x: float, a: float, b: float) -> float:
    """The chance that a Beta(a, b) draw is at most x."""
    if x <= 0:
        return 0.0
    if x >= 1:
        return 1.0
    # The fraction settles quickly only below the mean; above it, the mirror image does.
    if x < (a + 1) / (a + b + 2):
        return _kernel(x, a, b) / (a * _fraction(x, a, b))
    return 1 - _kernel(x, a, b) / (b * _fraction(1 - x, b, a))


def beta_quantile(chance: float, a: float, b: float) -> float:
    """The x at which `beta_cdf` is `chance`: Newton's method, kept inside a shrinking bracket."""
    if not 0 < chance < 1:
        return 0.0 if chance <= 0 else 1.0
    low, high = 0.0, 1.0
    x = _guess(chance, a, b)
    for _ in range(1100):  # enough to halve down to the smallest float
        excess = beta_cdf(x, a, b) - chance
        low, high = (low, x) if excess > 0 else (x, high)
        density = _kernel(x, a, b) / (x * (1 - x))
        step = excess / density if density else math.inf
        if abs(step) <= _PRECISION * min(x, 1 - x):
            return x - step
        x = x - step if low < x - step < high else (low + high) / 2
        if not low < x < high:
            break
    return x


@lru_cache(maxsize=4096)
def t_quantile(chance: float, freedom: float) -> float:
    """The value that Student's t stays below with this chance."""
    if chance == 0.5:
        return 0.0
    x = beta_quantile(2 * min(chance, 1 - chance), freedom / 2, 0.5)
    return math.copysign(math.sqrt(freedom * (1 - x) / x), chance - 0.5)


def _guess(chance: float, a: float, b: float) -> float:
    """A start for Newton's method: the log of the odds is roughly normal."""
    if min(a, b) < 1:
        return a / (a + b)
    z = 4.91 * (chance**0.14 - (1 - chance) ** 0.14)  # Tukey's formula for a normal quantile
    skew = (z * z + 2) / 6 * (1 / b - 1 / a)
    return a / (a + b * math.exp(-z * math.sqrt(1 / a + 1 / b) - skew))


def _kernel(x: float, a: float, b: float) -> float:
    """x^a (1 - x)^b / B(a, b)."""
    log_beta = math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)
    return math.exp(a * math.log(x) + b * math.log1p(-x) - log_beta)


def _fraction(x: float, a: float, b: float) -> float:
    """The incomplete beta function's continued fraction, by Lentz's method."""
    value, upper, lower = 1.0, 1.0, 0.0
    for index in range(1, 100_000):
        m, odd = divmod(index, 2)
        top = -(a + m) * (a + b + m) if odd else m * (b - m)
        term = top * x / ((a + index - 1) * (a + index))
        lower = 1 / (1 + term * lower or _TINY)
        upper = 1 + term / upper or _TINY
        value *= upper * lower
        if odd and abs(upper * lower - 1) < 1e-12:
            break
    return value
