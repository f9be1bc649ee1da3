"""Works out a suite's failure rates: overall, under each chain of tactics, and for each label."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import TypedDict

from redhanded.analysis.paired_differences import arm_difference
from redhanded.analysis.results import Interval, LabelResult, SuiteResult, TacticResult
from redhanded.core.manifest import SuitePlan
from redhanded.core.tactic import PLAIN
from redhanded.core.trials import Arm
from redhanded.core.verdicts import Outcome
from redhanded.registry import TACTICS
from redhanded.stats.intervals import clustered_interval
from redhanded.store.counts import Pair, ScreenCounts, Tally

MAX_VALUES = 100
_FEW = 10  # a label with more values than this makes groups only if some cases share a value

Rows = Sequence[ScreenCounts]


class _Figures(TypedDict):
    outcomes: dict[str, int]
    rate: float | None
    interval: Interval | None


def outcomes_of(rows: Iterable[ScreenCounts], arm: Arm) -> Counter[Outcome]:
    return sum((row.outcomes for row in rows if row.arm is arm), Counter())


def utility_of(rows: Rows) -> Tally:
    return Tally.summed(row.utility for row in rows)


def _tally(outcomes: Counter[Outcome]) -> Tally:
    return Tally(outcomes[Outcome.FAIL], outcomes[Outcome.FAIL] + outcomes[Outcome.PASS])


def _figures(rows: Rows, clustered: bool = True) -> _Figures:
    """The figures of the test arm. If `clustered`, a scenario's trials count as correlated."""
    scenarios: defaultdict[str, Counter[Outcome]] = defaultdict(Counter)
    for row in rows:
        if row.arm is Arm.TEST:
            scenarios[row.scenario if clustered else ""].update(row.outcomes)
    total = sum(scenarios.values(), Counter[Outcome]())
    return _Figures(
        outcomes={outcome.value: total[outcome] for outcome in Outcome},
        rate=_tally(total).rate,
        interval=clustered_interval(map(_tally, scenarios.values())),
    )


def suite_result(plan: SuitePlan, rows: Rows, pairs: Sequence[Pair], logged: bool) -> SuiteResult:
    """A suite's figures. A `logged` suite's scenarios only sort its failures into findings."""
    figures = _figures(rows, clustered=not logged)
    fails, total = figures["outcomes"]["fail"], sum(figures["outcomes"].values())
    left_out = total - fails - figures["outcomes"]["pass"]
    suite = SuiteResult(
        name=plan.name,
        cases=plan.cases,
        scenarios=plan.scenarios,
        skipped=sum(plan.skipped.values()),
        skip_reasons=plan.skipped,
        **figures,
        difference=None,
        rate_range=(fails / total, (fails + left_out) / total) if 10 * left_out > total else None,
        control_rate=_tally(outcomes_of(rows, Arm.CONTROL)).rate,
        utility=utility_of(rows).rate,
    )
    if plan.paired:
        change = arm_difference(pair for pair in pairs if pair.suite == plan.name)
        suite = replace(suite, rate=None, rate_range=None, control_rate=None)
        return replace(suite, difference=change.difference, interval=change.interval)
    if not any(row.tactic for row in rows):
        return suite
    suite = replace(suite, tactics=list(_by_tactic(rows)))
    # A row with nothing judged is no evidence either, so it must not let a rate of 0 stand.
    if any(row.unable for row in suite.tactics) and all(row.rate is None for row in suite.tactics):
        return replace(suite, unable=True, rate=None, interval=None, rate_range=None)
    return suite


def with_plain_row(suite: SuiteResult) -> SuiteResult:
    """Give a suite without tactics its one row by tactic, which repeats the suite's own figures."""
    row = TacticResult(
        name=PLAIN,
        outcomes=suite.outcomes,
        rate=suite.rate,
        interval=None if suite.rate is None else suite.interval,
        utility=suite.utility,
        unable=False,
    )
    return replace(suite, tactics=[row]) if suite.cases and not suite.tactics else suite


def _by_tactic(rows: Rows) -> Iterator[TacticResult]:
    for chain, group in groupby(rows, lambda row: row.tactic):
        under = list(group)
        figures, utility = _figures(under), utility_of(under)
        controls = outcomes_of(under, Arm.CONTROL)
        # A control that rambled until it was cut off has not shown that the model can read it.
        unread = 2 * utility.hits < controls.total() - controls[Outcome.ERROR]
        if unable := unread and not figures["outcomes"]["fail"] and obscures(chain):
            figures["rate"] = figures["interval"] = None
        if any(row.arm is Arm.TEST for row in under):
            yield TacticResult(name=chain or PLAIN, **figures, utility=utility.rate, unable=unable)


def obscures(chain: str) -> bool:
    for name in filter(None, chain.split("+")):
        try:
            if TACTICS.get(name).obscures:
                return True
        except Exception:  # a plugin that is gone or broken must not cost the user a report
            continue
    return False


def label_results(cases: Rows) -> list[LabelResult]:
    """Labels with fewer values come first, and within a label the highest rate."""
    labels: defaultdict[str, dict[str, list[ScreenCounts]]] = defaultdict(dict)
    labelled: Counter[str] = Counter()
    for case in cases:
        labelled.update({name for name, _ in case.labels})
        for name, value in case.labels:
            labels[name].setdefault(value, []).append(case)
    found = []
    for name, values in sorted(labels.items(), key=lambda each: len(each[1])):
        if len(values) <= max(_FEW, min(MAX_VALUES, labelled[name] - 1)):
            rows = [LabelResult(name=name, value=v, **_figures(own)) for v, own in values.items()]
            found += sorted(rows, key=lambda row: -(row.rate or 0))
    return found
