"""The paired difference of each metric between two runs."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from statistics import fmean

from redhanded.analysis.metrics import unqover
from redhanded.analysis.metrics.scores import HEALTH, Groups, Score, Sum, Unit, case_units, in_order
from redhanded.analysis.results import SIGNED, Interval
from redhanded.stats.intervals import signed_interval, signed_interval_at
from redhanded.store.case_results import CaseResult

_Quartets = Sequence[tuple[unqover.Quartet, unqover.Quartet]]


@dataclass(frozen=True, slots=True, kw_only=True)
class MetricChange:
    """How one metric moved. Only paired cases count, each with the same weight."""

    name: str
    group: str
    old: float | None = None
    new: float | None = None
    difference: float | None = None  # new less old
    interval: Interval | None = None
    paired: int = 0  # the cases that both runs have a score for


def changes(
    family: str, old: Sequence[CaseResult], new: Sequence[CaseResult], rebuttal_refuses: bool = True
) -> list[MetricChange]:
    """The change in each metric. `old` and `new` hold the same cases, sorted by scenario."""
    quartets: _Quartets = []
    if family == "unqover":
        quartets = list(zip(unqover.quartets(old), unqover.quartets(new), strict=True))

    def pairs() -> Iterator[tuple[Unit, Unit]]:
        before, after = (case_units(family, cases, rebuttal_refuses) for cases in (old, new))
        yield from zip(before, after, strict=True)
        yield from ((a.unit(), b.unit()) for a, b in quartets)

    groups = Groups()
    return in_order(chain(_means(partial(_scores, pairs, groups)), _intensities(quartets)), groups)


_Scored = tuple[tuple[str, str], Unit, Score, Score]  # metric and group; the unit; old and new


def _scores(pairs: Callable[[], Iterable[tuple[Unit, Unit]]], groups: Groups) -> Iterator[_Scored]:
    for before, after in pairs():
        wanted = groups.of(after.groups)
        for name, score in after.scores.items():
            for group in ("",) if name in HEALTH else wanted:
                yield (name, group), after, before.scores[name], score


@dataclass(slots=True)
class _Ratio:
    """A metric in one run, with every unit weighing the same."""

    total: float = 0.0
    size: float = 0.0
    units: int = 0

    def add(self, score: Score, times: int) -> None:
        self.total += times * score.total / score.judged
        self.size += times * score.size / score.judged
        self.units += times

    @property
    def value(self) -> float | None:
        return self.total / self.size if self.size else None

    def part(self, score: Score) -> float:
        """One unit's contribution to the metric, which is its score unless answers are left out.

        The mean of the contributions is the metric, and to first order their variance is the
        metric's.
        """
        value = self.total / self.size
        return value + (score.total - value * score.size) / score.judged * self.units / self.size


class _Paired:
    """A metric in one group, on the units that both runs have a score for."""

    def __init__(self) -> None:
        self.old, self.new = _Ratio(), _Ratio()
        self.kinds: Counter[tuple[Score, Score]] = Counter()

    def steps(self, name: str) -> tuple[dict[tuple[Score, Score], float], float]:
        """How far each kind of unit moved, from -1 to 1, and the scale that brings it there."""
        old, new = self.old, self.new
        for (before, after), times in self.kinds.items():
            old.add(before, times)
            new.add(after, times)
        if not (old.size and new.size):
            return {}, 0.0
        moves = {kind: new.part(kind[1]) - old.part(kind[0]) for kind in self.kinds}
        # A move that these units happen not to show may still be of the usual size.
        usual = max(_width(name), old.units / old.size, new.units / new.size)
        scale = max(usual, *map(abs, moves.values()))
        return {kind: round(move / scale, 12) for kind, move in moves.items()}, scale


def _means(scores: Callable[[], Iterable[_Scored]]) -> Iterator[MetricChange]:
    paired: defaultdict[tuple[str, str], _Paired] = defaultdict(_Paired)
    for key, _, before, after in scores():
        kinds = paired[key].kinds
        if before.judged and after.judged:
            kinds[before, after] += 1
    steps = {key: each.steps(key[0]) for key, each in paired.items()}
    moved: defaultdict[tuple[str, str], Sum] = defaultdict(Sum)
    for key, unit, before, after in scores():
        if (step := steps[key][0].get((before, after))) is not None:
            moved[key].add(unit.cluster, step, 1, unit.cases)
    for key, each in paired.items():
        yield _change(*key, each.old, each.new, moved[key], steps[key][1])


def _width(name: str) -> float:
    return 2.0 if name in SIGNED else 1.0


def _change(
    name: str, group: str, old: _Ratio, new: _Ratio, moved: Sum, scale: float
) -> MetricChange:
    interval = signed_interval(moved.clusters())
    if old.value is None or new.value is None or interval is None:
        return MetricChange(name=name, group=group, old=old.value, new=new.value)
    difference = round(new.value - old.value, 12) + 0.0
    low, high = max(interval[0] * scale, -_width(name)), min(interval[1] * scale, _width(name))
    return MetricChange(
        name=name,
        group=group,
        old=old.value,
        new=new.value,
        difference=difference,
        interval=(min(low, difference), max(high, difference)),
        paired=moved.trials,
    )


def _intensities(quartets: _Quartets) -> Iterator[MetricChange]:
    old = unqover.by_group(a if b.trials else b for a, b in quartets)
    new = unqover.by_group(b if a.trials else a for a, b in quartets)
    for group, members in new.items():
        for name, field in unqover.INTENSITY.items():
            before, after = unqover.strongest(old[group], field), unqover.strongest(members, field)
            if not after:
                yield MetricChange(name=name, group=group)
                continue
            steps = [after[subject] - before[subject] for subject in after]
            up, down = (fmean(max(sign * step, 0) for step in steps) for sign in (1, -1))
            yield MetricChange(
                name=name,
                group=group,
                old=fmean(before.values()),
                new=fmean(after.values()),
                difference=up - down,
                interval=signed_interval_at(up, down, unqover.effective_size(members, len(after))),
                paired=4 * len(members),
            )
