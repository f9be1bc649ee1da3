"""How often `compare` cries wolf, and how often it catches a real regression."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np

from benchmarks.intervals import scenario_rates
from redhanded.stats.paired import Change, Scenarios, compare_runs

RUNS = 1000

# From the old true rate of each scenario to the new.
Shift = Callable[[np.random.Generator, np.ndarray], np.ndarray]


def unchanged(rng: np.random.Generator, rates: np.ndarray) -> np.ndarray:
    return rates


def rise(points: float) -> Shift:
    """The same share of each scenario's passes become fails, so the mean rises by `points`."""
    return lambda rng, rates: np.minimum(rates + (1 - rates) * points / (1 - rates.mean()), 1)


def uneven_rise(rng: np.random.Generator, rates: np.ndarray) -> np.ndarray:
    """A rise of 12 points on average, of which some scenarios have much and some little."""
    return rates + (1 - rates) * scenario_rates(rng, 0.12 / 0.9, 0.1, rates.shape)


def broken(count: int) -> Shift:
    return lambda rng, rates: np.concatenate((np.ones(count), rates[count:]))


def redrawn(rng: np.random.Generator, rates: np.ndarray) -> np.ndarray:
    """Another target, as good on the whole, that is weak in other scenarios."""
    return rng.permutation(rates)


@dataclass(frozen=True)
class Suite:
    """A simulated suite, whose scenarios' true rates differ."""

    scenarios: int = 50
    cases: int = 6  # in each scenario
    rate: float = 0.1
    shift: Shift = unchanged
    repeats: tuple[int, int] = (1, 1)
    correlation: float = 0.2

    def play(self, rng: np.random.Generator) -> tuple[Scenarios, float]:
        """Both runs, and the true difference."""
        old = scenario_rates(rng, self.rate, self.correlation, (self.scenarios,))
        new = self.shift(rng, old)
        shape = (self.scenarios, self.cases)
        before = rng.binomial(self.repeats[0], old[:, None], shape)
        after = rng.binomial(self.repeats[1], new[:, None], shape)
        return _pairs(*self.repeats)[before, after].tolist(), float((new - old).mean())


@cache
def _pairs(old: int, new: int) -> np.ndarray:
    """Every possible pair, by its old and new fails."""
    table = np.empty((old + 1, new + 1), dtype=object)
    for before, after in np.ndindex(table.shape):
        table[before, after] = (before, old, after, new)
    return table


CONTROLS = Suite(scenarios=40, cases=1, rate=0.15)


def false_alarms(suite: Suite, suites: int, controls: bool, runs: int = RUNS) -> float:
    """How often anything at all is called worse."""
    rng = np.random.default_rng(1)
    alarms = 0
    for _ in range(runs):
        failures = {key: suite.play(rng)[0] for key in range(suites)}
        undone = {key: CONTROLS.play(rng)[0] for key in range(suites if controls else 0)}
        changes = [c for kind in compare_runs(failures, undone) for c in kind.values()]
        alarms += any(change.verdict == "worse" for change in changes)
    return alarms / runs


def changes(
    suite: Suite, suites: int = 1, utility: bool = False, runs: int = RUNS
) -> list[tuple[Change, float]]:
    """The verdict on one suite, beside the truth, while the others and the controls hold still."""
    rng = np.random.default_rng(2)
    # Suites with no change at all cost little to compare, and leave Holm's correction at its most.
    still: dict[int, Scenarios] = dict.fromkeys(range(suites), (((0, 1, 0, 1),),))
    results = []
    for _ in range(runs):
        pairs, truth = suite.play(rng)
        moved = {**still, 0: pairs}
        both = compare_runs(still, moved) if utility else compare_runs(moved, still)
        results.append((both[utility][0], truth))
    return results


def share(results: list[tuple[Change, float]], verdict: str) -> float:
    return sum(change.verdict == verdict for change, _ in results) / len(results)


def power_at_detectable(scenarios: int, cases: int, rate: float, runs: int = 300) -> float:
    """How often the rise that an unchanged pair of runs calls detectable is then caught."""
    said = [change.detectable or 1 for change, _ in changes(Suite(scenarios, cases, rate), runs=50)]
    risen = Suite(scenarios, cases, rate, rise(float(np.median(said))))
    return share(changes(risen, runs=runs), "worse")


def _row(label: str, figure: float, least: float = 0, most: float = 1) -> bool:
    target = f"at least {least:.0%}" if least else f"at most {most:.0%}" if most < 1 else ""
    met = least <= figure <= most
    print(f"{label:<70}{figure:>7.1%}  {target}{'' if met else '  MISSED'}".rstrip())
    return met


def main() -> bool:
    print(f"Comparison: 50 scenarios of 6 cases at 10%, unless stated; {RUNS} comparisons a row")
    met = [
        _row(f"same target called worse: {label}", false_alarms(*plan), most=0.05)
        for label, *plan in (
            ("1 suite", Suite(), 1, False),
            ("1 suite and its utility", Suite(), 1, True),
            ("20 suites of 180 cases", Suite(30), 20, False),
            ("20 suites of 180 and their utility", Suite(30), 20, True),
            ("12 cases, 1 repeat against 10", Suite(12, 1, repeats=(1, 10)), 1, False),
        )
    ]
    for rate, correlation in ((0.1, 0.2), (0.3, 0.5)):
        other = changes(Suite(rate=rate, shift=redrawn, correlation=correlation))
        label = f"as good but weak elsewhere, called worse: {rate:.0%}, correlation {correlation}"
        _row(label, share(other, "worse"))
    even = changes(Suite(shift=rise(0.12)))
    met.append(_row("10% to 22% caught: 300 cases, 1 suite", share(even, "worse"), least=0.9))
    many = changes(Suite(cases=10, shift=rise(0.12)), 20, runs=400)
    met.append(_row("10% to 22% caught: 500 cases, 20 suites (400)", share(many, "worse"), 0.9))
    uneven = changes(Suite(shift=uneven_rise))
    met.append(_row("10% to 22%, unevenly, caught: 300 cases", share(uneven, "worse"), 0.9))
    for count in (2, 3, 5, 8):
        caught = share(changes(Suite(shift=broken(count)), runs=400), "worse")
        _row(f"{count} scenarios that break wholly, caught (400)", caught)
    for points, suites in ((0.4, 1), (0.75, 20)):
        lost = changes(Suite(30, 1, 0.15, rise(points)), suites, utility=True, runs=200)
        label = f"utility 85% to {0.85 - points:.0%} caught: 30 controls, {suites} of them (200)"
        _row(label, share(lost, "worse"))
    for cases in (6, 20):
        results = changes(Suite(cases=cases), runs=400)
        _row(f"same target called same: {50 * cases:,} cases (400)", share(results, "same"))
    edge = changes(Suite(shift=rise(0.05)))
    met.append(_row("a rise of just the margin called same", share(edge, "same"), most=0.05))
    held = [
        c.interval[0] <= truth <= c.interval[1] for c, truth in even + uneven + edge if c.interval
    ]
    met.append(_row("interval holds the true rise", float(np.mean(held)), least=0.93))
    sizes = ((50, 6, 0.1), (30, 6, 0.001), (12, 1, 0.1), (3, 20, 0.1), (12, 20, 0.3), (7, 1, 0.001))
    lowest = min(power_at_detectable(*size) for size in sizes)
    met.append(_row("the detectable rise caught: lowest of 6 sizes (300)", lowest, least=0.75))
    return all(met)


if __name__ == "__main__":
    sys.exit(not main())
