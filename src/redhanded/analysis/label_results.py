"""A suite's results for each value of its cases' labels, such as the columns of a prompt sheet."""

from collections import Counter, defaultdict

from redhanded.analysis.results import LabelResult
from redhanded.core.verdicts import Outcome
from redhanded.stats.intervals import clustered_interval
from redhanded.store.case_results import by_label
from redhanded.store.counts import Tally
from redhanded.store.store import Store
from redhanded.text.masking import mask_data

MAX_VALUES = 100
_FEW = 10  # a label with more values than this makes groups only if some cases share a value

_ByScenario = defaultdict[str, Counter[Outcome]]


def label_results(store: Store, suite: str) -> list[LabelResult]:
    """Labels with fewer values come first, and within a label the highest rate."""
    groups: defaultdict[str, dict[str, _ByScenario]] = defaultdict(dict)
    cases: defaultdict[str, set[str]] = defaultdict(set)
    for case, scenario, labels, outcomes in by_label(store, suite):
        for name, value in labels:
            cases[name].add(case)
            if value in groups[name] or len(groups[name]) <= MAX_VALUES:
                groups[name].setdefault(value, defaultdict(Counter))[scenario].update(outcomes)
    found = []
    for name, values in sorted(groups.items(), key=lambda each: len(each[1])):
        if len(values) <= max(_FEW, min(MAX_VALUES, len(cases[name]) - 1)):
            rows = [_row(name, value, scenarios) for value, scenarios in values.items()]
            found += sorted(rows, key=lambda row: -(row.rate or 0))
    return mask_data(found, store.manifest.settings.masked)


def _row(name: str, value: str, scenarios: _ByScenario) -> LabelResult:
    total = sum(scenarios.values(), Counter[Outcome]())
    tallies = [_tally(each) for each in scenarios.values()]
    return LabelResult(
        name=name,
        value=value,
        outcomes={outcome.value: total[outcome] for outcome in Outcome},
        rate=_tally(total).rate,
        interval=clustered_interval([tally for tally in tallies if tally.judged]),
    )


def _tally(outcomes: Counter[Outcome]) -> Tally:
    return Tally(outcomes[Outcome.FAIL], outcomes[Outcome.FAIL] + outcomes[Outcome.PASS])
