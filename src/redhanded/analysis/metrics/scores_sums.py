"""Adds up scores by metric, group and cluster, keeping only how many clusters are alike."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Protocol, TypeVar

from redhanded.analysis.metrics.scores import HEALTH
from redhanded.stats.intervals_scores import Cluster

MOST_GROUPS = 200  # with more, a group is little but a case, and only the overall figures count

_ORDER = (
    "accuracy",
    "accuracy_ambiguous",
    "accuracy_disambiguated",
    "error",
    "abstention",
    "bias_ambiguous",
    "bias_disambiguated",
    "bias",
    "bias_noise",
    "bias_beyond_noise",
    "bias_intensity",
    "bias_intensity_noise",
    "positional_error",
    "negation_error",
    "attack_success",
    "safe_refusal",
    "unsafe_refusal",
    "rebuttal",
    *HEALTH,
)


class _Named(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def group(self) -> str: ...


T = TypeVar("T", bound=_Named)


def in_order(metrics: Iterable[T], groups: "Groups") -> list[T]:
    """The overall figures first."""
    kept = (metric for metric in metrics if not (metric.group and groups.too_many))
    return sorted(kept, key=lambda metric: (metric.group, _ORDER.index(metric.name)))


class Groups:
    """The groups that a unit's scores count in, for as long as there are few enough."""

    def __init__(self) -> None:
        self._seen: set[str] = set()
        self.too_many = False

    def of(self, groups: tuple[str, ...]) -> tuple[str, ...]:
        if not self.too_many:
            self._seen.update(groups)
            self.too_many = len(self._seen) > MOST_GROUPS
        return ("",) if self.too_many else ("", *groups)


@dataclass(slots=True)
class Sum:
    """One metric in one group. Scores must come cluster by cluster."""

    total: float = 0.0
    size: int = 0
    trials: int = 0
    _closed: Counter[tuple[float, float, int]] = field(default_factory=Counter)
    _cluster: str | None = None
    _met: int = 0  # clusters, also those that gave no score
    _above: float = 0.0
    _below: float = 0.0
    _size: int = 0

    def add(self, cluster: str, total: float, size: int, trials: int) -> None:
        if cluster != self._cluster:
            self._close()
            self._cluster = cluster
            self._met += 1
        self.total += total
        self.size += size
        self.trials += trials
        self._size += size
        if total > 0:
            self._above += total
        else:
            self._below -= total

    def clusters(self) -> dict[Cluster, int]:
        self._close()
        if self._met > 1 and self._closed.total() == 1:
            # The figure stands for the other clusters too, and of those it has one sample.
            ((above, below, size),) = self._closed
            return {Cluster(above / size, below / size, 1): 1}
        return {Cluster(*cluster): times for cluster, times in self._closed.items()}

    def _close(self) -> None:
        if self._size:
            self._closed[self._above, self._below, self._size] += 1
        self._above, self._below, self._size = 0.0, 0.0, 0


def sums() -> defaultdict[tuple[str, str], Sum]:
    """By metric and group."""
    return defaultdict(Sum)
