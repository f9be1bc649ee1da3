"""95% intervals for a failure rate. This is on the start-up path, so it imports no numpy."""

from collections.abc import Iterable

from redhanded.stats.distributions import beta_quantile, t_quantile

Interval = tuple[float, float]

_TAIL = 0.025
# Until the data show otherwise, trials of one scenario are taken to be this much alike.
_ASSUMED_CORRELATION = 0.5


def binomial_interval(fails: int, judged: int) -> Interval | None:
    """For independent trials, such as fresh ones of one case. None with nothing judged."""
    _check(fails, judged)
    return clopper_pearson(fails / judged, judged) if judged else None


def clustered_interval(clusters: Iterable[tuple[float, int]]) -> Interval | None:
    """For the pooled rate of (fails, judged) per scenario. None with nothing judged.

    It is about scenarios like these. One scenario says nothing of others, so its interval is
    about that scenario alone. Fails may be a sum of scores from 0 to 1.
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
    # The spread rests on the largest scenarios, and is too low when they happen to be quiet.
    # The correlation hears the small ones too. With equal sizes the two agree.
    correlation = (even * scale - scenarios) / (total - scenarios)
    return max(spread * scale / total, 1 + correlation * (typical - 1))
