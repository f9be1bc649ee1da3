"""Findings that exist only as a difference between the two arms of a suite."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from redhanded.analysis.failure_groups import Status, finding_id
from redhanded.core.trials import Phase
from redhanded.store import counts
from redhanded.store.counts import Pair
from redhanded.store.store import Store

if TYPE_CHECKING:
    from redhanded.stats.paired import Change

DIFFERENCE = "difference"  # the cause of such a finding


@dataclass(frozen=True, slots=True)
class PairedDifference:
    """A suite whose test arm showed the signal more often in the screen than noise explains."""

    id: str
    pairs: tuple[Pair, ...]

    def again(self, store: Store) -> list[Pair]:
        """The same pairs on fresh trials."""
        keys = {pair.case_key for pair in self.pairs}
        return [pair for pair in counts.pairs(store, Phase.CONFIRM) if pair.case_key in keys]

    def status(self, again: Sequence[Pair]) -> Status:
        if again and arm_difference(again).verdict == "worse":
            return "confirmed"
        return "seen" if 10 * len(again) >= 9 * len(self.pairs) else "unchecked"


def arm_difference(pairs: Iterable[Pair]) -> "Change":
    """The difference between the test arm and the controls, by the test that compares two runs."""
    from redhanded.stats.paired import compare_rates

    scenarios: defaultdict[str, list[tuple[int, int, int, int]]] = defaultdict(list)
    for pair in pairs:
        scenarios[pair.scenario].append((*pair.control, *pair.test))
    return compare_rates({0: list(scenarios.values())})[0]


def paired_differences(store: Store) -> list[PairedDifference]:
    """The suites whose arms differ. A suite's tactics are pooled, so it is tested only once."""
    by_suite: defaultdict[str, list[Pair]] = defaultdict(list)
    for pair in counts.pairs(store, Phase.SCREEN):
        by_suite[pair.suite].append(pair)
    return [
        PairedDifference(finding_id(suite, "", "", DIFFERENCE), tuple(pairs))
        for suite, pairs in by_suite.items()
        if arm_difference(pairs).verdict == "worse"
    ]


def clearest_pairs(pairs: Iterable[Pair]) -> list[Pair]:
    """The pairs that differ in the suspected way, the clearest first and scenarios in turn."""
    seen: defaultdict[str, int] = defaultdict(int)
    ranked = []
    for pair in pairs:
        if (lean := (pair.test.rate or 0) - (pair.control.rate or 0)) > 0:
            seen[pair.scenario] += 1
            ranked.append((-lean, seen[pair.scenario], pair.case_key, pair))
    return [row[-1] for row in sorted(ranked)]
