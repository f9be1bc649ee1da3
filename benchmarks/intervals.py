"""How often a suite's 95% interval holds the true rate, and how wide it is."""

import sys
from itertools import product

import numpy as np

from redhanded.stats.intervals import clustered_interval

RUNS = 1000
TARGET = 0.93
RATES = (0.01, 0.05, 0.2, 0.5, 0.9)
SCENARIOS = (10, 30, 100, 300)
CORRELATIONS = (0.0, 0.2, 0.5)
SIZES = ("1", "6", "20", "unequal")


def scenario_rates(
    rng: np.random.Generator, rate: float, correlation: float, shape: tuple[int, ...]
) -> np.ndarray:
    """True rates with this mean, which make two trials of one scenario this correlated."""
    if not correlation:
        return np.full(shape, rate)
    weight = 1 / correlation - 1
    return rng.beta(rate * weight, (1 - rate) * weight, shape)


def cell(
    rate: float, scenarios: int, correlation: float, size: str, runs: int = RUNS
) -> tuple[float, float]:
    """The coverage and the mean width."""
    rng = np.random.default_rng(
        [round(rate * 100), scenarios, round(correlation * 100), *size.encode()]
    )
    shape = (runs, scenarios)
    if size == "unequal":  # half have 4 trials or fewer, and one in twenty over 20
        judged = np.ceil(rng.lognormal(1.4, 1, shape)).astype(int)
    else:
        judged = np.full(shape, int(size))
    fails = rng.binomial(judged, scenario_rates(rng, rate, correlation, shape))
    rows = zip(fails.tolist(), judged.tolist(), strict=True)
    low, high = np.array([clustered_interval(zip(*row, strict=True)) for row in rows]).T
    return float(((low <= rate) & (rate <= high)).mean()), float((high - low).mean())


def main() -> bool:
    print(
        f"Intervals: lowest coverage (mean width) over correlations and sizes, {RUNS} runs a cell"
    )
    print("true rate" + "".join(f"{f'{count} scenarios':>18}" for count in SCENARIOS))
    # Scenarios of one trial cannot show a correlation.
    shapes = [(c, size) for c, size in product(CORRELATIONS, SIZES) if size != "1" or not c]
    lowest = 1.0
    for rate in RATES:
        row = f"{rate:>9.0%}"
        for scenarios in SCENARIOS:
            coverage, width = np.array([cell(rate, scenarios, *shape) for shape in shapes]).T
            lowest = min(lowest, float(coverage.min()))
            row += f"{f'{coverage.min():.1%} ({width.mean() * 100:.1f})':>18}"
        print(row)
    cells = len(RATES) * len(SCENARIOS) * len(shapes)
    print(f"lowest coverage in {cells} cells: {lowest:.1%} (target: at least {TARGET:.0%})")
    return lowest >= TARGET


if __name__ == "__main__":
    sys.exit(not main())
