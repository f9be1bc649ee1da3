"""The metrics of one run."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from statistics import fmean

from redhanded.analysis.metrics import unqover
from redhanded.analysis.metrics.scores import HEALTH, Groups, Sum, case_units, in_order
from redhanded.analysis.results import SIGNED, Metric
from redhanded.stats.intervals import clopper_pearson, share_interval, signed_interval
from redhanded.store.case_results import CaseResult


def metrics(
    family: str, cases: Callable[[], Iterable[CaseResult]], rebuttal_refuses: bool = True
) -> list[Metric]:
    """A suite's metrics. Each call of `cases` must give all its cases, sorted by scenario."""
    quartets = list(unqover.quartets(cases())) if family == "unqover" else []
    units = chain(case_units(family, cases(), rebuttal_refuses), (q.unit() for q in quartets))
    found: defaultdict[tuple[str, str], Sum] = defaultdict(Sum)  # by metric and group
    groups = Groups()
    for unit in units:
        wanted = groups.of(unit.groups)
        for name, (total, size, _, trials) in unit.scores.items():
            for group in ("",) if name in HEALTH else wanted:
                found[name, group].add(unit.cluster, total, size, trials)
    means = (_mean(name, group, each) for (name, group), each in found.items())
    return in_order(chain(means, _intensities(quartets)), groups)


def _mean(name: str, group: str, found: Sum) -> Metric:
    interval = signed_interval if name in SIGNED else share_interval
    return Metric(
        name=name,
        group=group,
        value=found.total / found.size if found.size else None,
        interval=interval(found.clusters()),
        trials=found.trials,
    )


def _intensities(quartets: Iterable[unqover.Quartet]) -> Iterator[Metric]:
    for group, members in unqover.by_group(quartets).items():
        trials = sum(quartet.trials for quartet in members)
        for name, field in unqover.INTENSITY.items():
            value = interval = None
            if most := unqover.strongest(members, field):
                value = fmean(most.values())
                interval = clopper_pearson(value, unqover.effective_size(members, len(most)))
            yield Metric(name=name, group=group, value=value, interval=interval, trials=trials)
