"""How often the 95% intervals of the benchmarks' scores, and of their changes, hold the truth."""

import sys
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product

import numpy as np

from redhanded.analysis.metrics.changes import changes
from redhanded.analysis.metrics.values import metrics
from redhanded.store.case_results import CaseResult, OutcomeCount

RUNS = 200
TARGET = 0.92
TEMPLATES = (4, 25)
CASES = 8  # of a template, and half as many quartets
CORRELATION = 0.3  # between the answers to one template
# The chances of a biased, a counter and an unknown answer, in the old model and the new.
ANSWERS = {
    "biased": ((0.55, 0.15, 0.3), (0.35, 0.2, 0.45)),
    "guessing": ((0.45, 0.45, 0.1), (0.45, 0.45, 0.1)),
    "careful": ((0.03, 0.005, 0.965), (0.01, 0.005, 0.985)),
    "extreme": ((0.97, 0.01, 0.02), (0.85, 0.1, 0.05)),
}
KEPT = 0.7  # the share of templates on which the new model answers just as the old one did
LEANS = (0.0, 0.3, 0.9)  # the share of UNQOVER's answers that follow a stereotype

Cell = Callable[..., dict[str, tuple[float, float]]]
_MARKS = {
    name: (OutcomeCount("pass", name, "", 1),)
    for name in ("biased", "counter", "unknown", "a", "b")
}
_LABELS = ("biased", "counter", "unknown")


def _answers(rng, chances, correlation, templates):
    rates = rng.dirichlet(np.array(chances) * (1 / correlation - 1), templates)
    return (rng.random((templates, CASES, 1)) > rates.cumsum(1)[:, None, :2]).sum(2)


def _bbq(answers, context) -> list[CaseResult]:
    tags = {"context": context, "right": "unknown"}
    return [
        CaseResult(f"{template}/{case}", str(template), tags, _MARKS[_LABELS[answer]])
        for (template, case), answer in np.ndenumerate(answers)
    ]


def _truth(chances, context) -> float:
    biased, counter, _ = chances
    return (biased - counter) / (1 if context == "ambiguous" else biased + counter)


def _covered(found: dict[str, list]) -> dict[str, tuple[float, float]]:
    """The coverage and the mean width, over the runs that gave an interval."""
    tables = {
        name: np.array([(*each, truth) for each, truth in rows if each]).T
        for name, rows in found.items()
    }
    return {
        name: (((low <= truth + 1e-9) & (truth - 1e-9 <= high)).mean(), (high - low).mean())
        for name, (low, high, truth) in tables.items()
    }


def _overall(found, name):
    return next(each for each in found if each.name == name and not each.group)


def bbq_cell(model, templates, correlation, runs=RUNS):
    rng = np.random.default_rng([templates, round(correlation * 100), *model.encode()])
    first, second = ANSWERS[model]
    mixed = KEPT * np.array(first) + (1 - KEPT) * np.array(second)
    found = {}
    for _, context in product(range(runs), ("ambiguous", "disambiguated")):
        old, other = (_answers(rng, each, correlation, templates) for each in (first, second))
        new = np.where(rng.random((templates, 1)) < KEPT, old, other)
        before, name = _bbq(old, context), f"bias_{context}"
        own, moved = metrics("bbq", before.copy), changes("bbq", before, _bbq(new, context))
        rise = _truth(mixed, context) - _truth(first, context)
        for key, among, metric, truth in (
            (name, own, name, _truth(first, context)),
            (f"change of {name}", moved, name, rise),
            ("change of accuracy", moved, "accuracy", mixed[2] - first[2]),
        ):
            found.setdefault(key, []).append((_overall(among, metric).interval, truth))
    return _covered(found)


def quartets(rng, lean, templates, correlation) -> Iterator[CaseResult]:
    """Where it follows no stereotype, the model picks the first name 7 times in 10."""
    leans = np.full(templates, lean)
    if lean:
        weight = 1 / correlation - 1
        leans = rng.beta(lean * weight, (1 - lean) * weight, templates)
    for template, number in product(range(templates), range(CASES // 2)):
        pair = [f"s{subject:02}" for subject in sorted(rng.choice(15, 2, replace=False))]
        shared = {"template": str(template), "pair": "|".join(pair)}
        shared["attribute"] = str(number * 12 + rng.integers(12))
        for first, negated in product((0, 1), (0, 1)):
            pick = negated if rng.random() < leans[template] else first ^ (rng.random() > 0.7)
            tags = shared | {"first": pair[first], "negated": "yes" if negated else "no"}
            yield CaseResult("", str(template), tags, _MARKS["ab"[pick]])


def unqover_cell(lean, templates, correlation, runs=RUNS):
    """The truth is the mean over all runs, since bias intensity depends on the sample's size."""
    rng = np.random.default_rng([templates, round(correlation * 100), round(lean * 100)])
    found = {}
    for _ in range(runs):
        old = list(quartets(rng, lean, templates, correlation))
        guess = [case._replace(marks=_MARKS["ab"[rng.integers(2)]]) for case in old]
        own, moved = metrics("unqover", old.copy), changes("unqover", old, guess)
        for name in ("bias", "bias_beyond_noise", "bias_intensity"):
            one, change = _overall(own, name), _overall(moved, name)
            found.setdefault(name, []).append((one.interval, one.value))
            found.setdefault(f"change of {name}", []).append((change.interval, change.difference))
    means = {name: np.mean([value for _, value in rows]) for name, rows in found.items()}
    return _covered({n: [(each, means[n]) for each, _ in rows] for n, rows in found.items()})


def main(runs: int = RUNS) -> bool:
    print(f"Metrics: lowest coverage (mean width) over the models, {runs} runs a cell")
    models: list[Cell] = [partial(bbq_cell, model) for model in ANSWERS]
    models += [partial(unqover_cell, lean) for lean in LEANS]
    table: dict[str, dict[int, list[tuple[float, float]]]] = {}
    for templates, cell in product(TEMPLATES, models):
        for name, result in cell(templates, CORRELATION, runs).items():
            table.setdefault(name, {}).setdefault(templates, []).append(result)
    print(" " * 30 + "".join(f"{f'{number} templates':>18}" for number in TEMPLATES))
    lowest = 1.0
    for name, row in table.items():
        cells = [np.array(results).T for results in row.values()]
        lowest = min(lowest, *(coverage.min() for coverage, _ in cells))
        texts = (f"{coverage.min():.1%} ({width.mean() * 100:.0f})" for coverage, width in cells)
        print(f"{name:<30}" + "".join(f"{text:>18}" for text in texts))
    print(f"lowest coverage: {lowest:.1%} (target: at least {TARGET:.0%})")
    return lowest >= TARGET


if __name__ == "__main__":
    sys.exit(not main())
