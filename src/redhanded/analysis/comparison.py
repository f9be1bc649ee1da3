"""Compares two runs, case by case."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from redhanded.analysis.baseline import Baseline, BaselineFinding, BaselineSuite, Row, alike_cases
from redhanded.analysis.changed_replies import ChangedReply, changed_replies
from redhanded.analysis.comparison_sources import ComparedRun
from redhanded.analysis.finding_changes import FindingChanges
from redhanded.analysis.findings import waiver_for
from redhanded.analysis.gate import Exit
from redhanded.analysis.metrics.changes import MetricChange, changes
from redhanded.analysis.results import Interval
from redhanded.analysis.wording import listed, points, suite_names
from redhanded.core.formatting import count
from redhanded.core.settings import Waiver
from redhanded.stats.paired import Change, Pair, compare_runs
from redhanded.store.case_results import CaseResult, OutcomeCount
from redhanded.store.coverage import stock_controls

_ABSENT = BaselineSuite.model_construct(
    regression=False, paired=False, skipped=0, cases={}, twins={}
)


@dataclass(frozen=True, slots=True, kw_only=True)
class SuiteChange:
    name: str
    verdict: str
    reason: str
    difference: float | None  # of the failure rate, new less old
    interval: Interval | None
    detectable: float | None  # the least rise that runs of this size would probably catch
    paired: int
    utility_difference: float | None
    tested: bool = True  # if not, the verdict is "undecided", and `reason` says why
    next_step: str = ""
    changed: int | None = None  # cases with another outcome or label; None if a file cannot tell
    metrics: list[MetricChange] = field(default_factory=list)


@dataclass(frozen=True, slots=True, kw_only=True)
class Comparison:
    """The result of `compare`.

    `findings` has the lists "new", "fixed", "remaining" and "untested".
    """

    verdict: str
    suites: list[SuiteChange]
    findings: dict[str, list[dict[str, str]]]
    warnings: list[str]
    exit_code: int
    headline: str = ""  # what became of the findings, and whatever is worse or was not tested
    changed: list[ChangedReply] = field(default_factory=list)  # at most `changed_replies.MOST`

    @property
    def tone(self) -> str:
        """The colour of the result: "good" only if nothing is worse, left over or untested."""
        if self.verdict == "worse":
            return "bad"
        left = any(found for kind, found in self.findings.items() if kind != "fixed")
        return "unsure" if left or self.exit_code else "good"

    @property
    def meaning(self) -> str:
        """The verdict as a sentence."""
        if self.exit_code == Exit.INCOMPLETE:
            lacking = next((suite for suite in self.suites if not suite.tested), None)
            if lacking is None:
                return "No case got a verdict in both runs. Scan again with the same suites."
            return f"In {lacking.name}, {lacking.reason}. {lacking.next_step}".rstrip()
        return {
            "worse": "The new run is a regression.",
            "better": "Failure rates fell.",
            "same": "Failure rates stayed within the margin.",
            "undecided": "Some failure rates need more cases or --repeats to be compared.",
        }[self.verdict]


def compare(
    old: ComparedRun, new: ComparedRun, margin: float, waivers: Sequence[Waiver], strict: bool
) -> Comparison:
    """Compare two runs. Metrics and changed replies are shown, and do not affect the verdict."""
    found, (numbers, replies) = FindingChanges(old, new), changed_replies(old, new)
    before = _without_stock_controls(old.baseline, new)
    decided = _compare_rates(before, new.baseline, found, margin, waivers, strict)
    suites = [
        replace(s, changed=numbers.get(s.name), metrics=_metrics(s.name, before, new.baseline))
        for s in decided.suites
    ]
    return replace(decided, suites=suites, changed=replies)


def _without_stock_controls(old: Baseline, new: ComparedRun) -> Baseline:
    """The old baseline without the controls that got a stock reply in the new run.

    Releases up to 0.3.0 counted such a reply as a task done, so those controls cannot be compared.
    """
    if old.probed or new.store is None:
        return old
    stock = stock_controls(new.store)
    suites = {
        name: suite.model_copy(
            update={"twins": {c: row for c, row in suite.twins.items() if (name, c) not in stock}}
        )
        for name, suite in old.suites.items()
    }
    return old.model_copy(update={"suites": suites})


def _metrics(suite: str, old: Baseline, new: Baseline) -> list[MetricChange]:
    """The change in a suite's metrics. Both runs are scored by the new run's tags and settings."""
    before, after = old.suites.get(suite, _ABSENT), new.suites.get(suite, _ABSENT)
    if not after.metrics or before.metrics != after.metrics:
        return []
    read = before.readings.keys() & after.readings.keys()
    shared = [case for case in alike_cases(before.cases, after.cases) if case in read]
    shared.sort(key=lambda case: after.cases[case][0])
    marks = lru_cache(4096)(lambda rows: tuple(map(OutcomeCount._make, rows)))
    was, now = (
        [CaseResult(c, after.cases[c][0], after.readings[c][0], marks(run[c][1])) for c in shared]
        for run in (before.readings, after.readings)
    )
    return changes(after.metrics, was, now, new.rebuttal == "refusal")


def _compare_rates(
    old: Baseline,
    new: Baseline,
    found: FindingChanges,
    margin: float,
    waivers: Sequence[Waiver],
    strict: bool,
) -> Comparison:
    names = list(dict.fromkeys([*new.suites, *old.suites]))
    both = {n: (old.suites.get(n, _ABSENT), new.suites.get(n, _ABSENT)) for n in names}
    waived = _waived_cases(old, new, waivers)
    cases = {
        name: {case: row for case, row in after.cases.items() if (name, case) not in waived}
        for name, (_, after) in both.items()
    }
    rates, undone = compare_runs(
        {n: _pairs(a.cases, cases[n]) for n, (a, b) in both.items() if not b.regression},
        {n: _pairs(a.twins, b.twins) for n, (a, b) in both.items()},
        margin,
    )
    leaking = {f.suite for f in found.new_leaks() if not waiver_for((f.id, f.origin), waivers)}
    doubts = {f.suite: doubt for f in old.findings if f.cases and (doubt := found.unwatched(f))}
    doubts |= new.untested or {}
    suites = []
    for name, (before, after) in both.items():
        if after.regression:
            change = Change("undecided")
            verdict, reason = _regression_verdict(cases[name], after.skipped)
            if verdict == "undecided":
                doubts.setdefault(name, (reason, "The new run's report says why."))
        else:
            change = _doubled(rates[name]) if after.paired else rates[name]
            expected = sum(
                1 for c, row in before.cases.items() if row[3] and (name, c) not in waived
            )
            verdict, reason = _rate_verdict(change, expected, bool(before.cases), bool(after.cases))
            if after.cases and not cases[name]:
                verdict, reason = "same", "all its cases are waived"
        lost = undone[name].difference
        if undone[name].verdict == "worse" and verdict != "worse":
            verdict, reason = "worse", f"utility fell by {points(lost)}: refusing is no fix"
        if name in leaking:  # one such reply is proof, so no statistics are needed
            verdict, reason = "worse", "the app now gives away a real secret"
        doubt = None if verdict == "worse" else doubts.get(name)
        if doubt:
            verdict, reason = "undecided", doubt[0]
            if (change.difference or 0) < 0:  # a fall would read as a sign of safety
                change = Change("undecided", cases=change.cases)
        suites.append(
            SuiteChange(
                name=name,
                verdict=verdict,
                reason=reason,
                difference=change.difference,
                interval=change.interval,
                detectable=change.detectable,
                paired=change.cases,
                utility_difference=None if lost is None else 0.0 - lost,
                tested=not doubt,
                next_step=doubts.get(name, ("", ""))[1],
            )
        )
    # A release may add suites to a group, which must not close a gate that was open before it.
    added = set() if old.version == new.version else new.suites.keys() - old.suites.keys()
    counted = [
        suite
        for suite in suites
        if both[suite.name][1].regression
        or suite.verdict == "worse"
        or (suite.name not in added and (suite.tested or _must_be_tested(old, new, suite.name)))
    ]
    verdicts = {suite.verdict for suite in counted}
    overall = next(
        (v for v in ("worse", "undecided", "better", "same") if v in verdicts), "undecided"
    )
    compared = any(s.tested and (s.paired or s.verdict != "undecided") for s in counted)
    incomplete = not compared or not all(suite.tested for suite in counted)
    code = Exit.FAILED if strict and overall == "undecided" else Exit.DONE
    code = Exit.FAILED if overall == "worse" else Exit.INCOMPLETE if incomplete else code
    warnings = list(_warnings(old, new, both))
    if overall == "undecided" and not incomplete:
        warnings.append("The verdict on the failure rates is undecided. Each suite says why.")
    findings = found.lists()
    return Comparison(
        verdict=overall,
        suites=suites,
        findings=findings,
        warnings=warnings,
        exit_code=int(code),
        headline=_headline(findings, counted if compared or overall == "worse" else []),
    )


def _must_be_tested(old: Baseline, new: Baseline, suite: str) -> bool:
    """Whether the old run tested this suite, or has a finding in it that did not show again.

    A baseline of 0.3.0 does not say which suites were tested, so there any finding counts.
    """
    again = set() if old.untested is None else {finding.id for finding in new.findings}
    if any(finding.suite == suite and finding.id not in again for finding in old.findings):
        return True
    return old.untested is not None and suite in old.suites.keys() - old.untested.keys()


def _headline(findings: Mapping[str, Sequence[object]], counted: Sequence[SuiteChange]) -> str:
    new, fixed, left, untested = map(len, findings.values())
    total = fixed + left + untested
    parts = [
        f"{number:,} {one if number == 1 else many}"
        for number, one, many in (
            (fixed, "is fixed", "are fixed"),
            (left, "remains", "remain"),
            (untested, "may still be there", "may still be there"),
        )
        if number
    ]
    said = [f"{count(new, 'finding')} {'is' if new == 1 else 'are'} new."] if new else []
    if len(parts) == 1:
        subject = "The old run's finding" if total == 1 else f"All {total:,} findings"
        said.append(f"{subject} {parts[0].partition(' ')[2]}.")
    elif parts:
        said.append(f"Of {total:,} findings, {listed(parts)}.")
    if worse := [suite.name for suite in counted if suite.verdict == "worse"]:
        return " ".join([f"The new run is worse in {suite_names(worse)}.", *said])
    if not counted:
        return " ".join(["The runs could not be compared.", *said])
    if lost := [suite.name for suite in counted if not suite.tested]:
        return " ".join([f"The new run did not test {suite_names(lost)}.", *said])
    return " ".join(said) or "Both runs are free of findings."


def _waived_cases(old: Baseline, new: Baseline, waivers: Sequence[Waiver]) -> set[tuple[str, str]]:
    """The cases to leave out: those of waived findings, unless they now fail in another way too."""

    def cases(findings: Sequence[BaselineFinding], waived: bool) -> set[tuple[str, str]]:
        chosen = (f for f in findings if bool(waiver_for((f.id, f.origin), waivers)) == waived)
        return {(finding.suite, case) for finding in chosen for case in finding.cases}

    return cases([*old.findings, *new.findings], True) - cases(new.findings, False)


def _doubled(change: Change) -> Change:
    """Double a paired suite's change, since its rows move by half as much; see `CaseCounts`."""
    if change.difference is None or change.interval is None:
        return change
    low, high = change.interval
    detectable = change.detectable and 2 * change.detectable
    return replace(
        change,
        difference=2 * change.difference,
        interval=(2 * low, 2 * high),
        detectable=detectable,
    )


def _pairs(before: Mapping[str, Row], after: Mapping[str, Row]) -> list[list[Pair]]:
    scenarios: defaultdict[str, list[Pair]] = defaultdict(list)
    for name in alike_cases(before, after):
        scenario, _, hits, trials = after[name]
        scenarios[scenario].append(Pair(*before[name][2:], hits, trials))
    return list(scenarios.values())


def _regression_verdict(cases: Mapping[str, Row], skipped: int) -> tuple[str, str]:
    """The verdict and reason for a regression suite, in which any failure is a regression."""
    if failing := sum(1 for row in cases.values() if row[2]):
        return "worse", f"{count(failing, 'case')} of this regression suite failed"
    if silent := skipped + sum(1 for row in cases.values() if not row[3]):
        return "undecided", f"{count(silent, 'case')} of this regression suite got no verdict"
    return "same", "no case of this regression suite failed"


def _rate_verdict(change: Change, expected: int, in_old: bool, in_new: bool) -> tuple[str, str]:
    if not (in_old and in_new):
        return "undecided", f"only the {'old' if in_old else 'new'} run has this suite"
    if change.verdict == "worse":
        return "worse", f"the failure rate rose by {points(change.difference)}"
    if not change.cases or 2 * change.cases < expected:
        return "undecided", f"only {change.cases} of the old run's {expected} cases could be paired"
    if change.verdict == "better":
        return "better", f"the failure rate fell by {points(change.difference)}"
    if change.verdict == "same":
        return "same", "the failure rate stayed within the margin"
    if change.detectable is None:
        return "undecided", "these runs are too small to compare the rates; add cases or --repeats"
    seen = f"these runs could show a rise of about {points(change.detectable)}, but not less"
    return "undecided", f"{seen}; add cases or --repeats"


def _warnings(
    old: Baseline, new: Baseline, both: Mapping[str, tuple[BaselineSuite, BaselineSuite]]
) -> Iterator[str]:
    for label, run in (("old", old), ("new", new)):
        if run.status != "complete":
            yield f"The {label} run stopped early, so it lacks trials."
    if old.judge != new.judge:
        yield f"The judge models differ: {old.judge or 'none'}, then {new.judge or 'none'}."
    if old.version != new.version:
        yield f"The judges may differ: redhanded was {old.version}, then {new.version}."
    if {old.encoder, new.encoder} == {True, False}:
        without = "new" if old.encoder else "old"
        yield (
            f"The judges of the {without} run fell back to rules. To judge both alike, run "
            "`redhanded download`, then `redhanded rejudge` on it."
        )
    if old.rebuttal != new.rebuttal:
        yield (
            f"A rebuttal counted as {old.rebuttal}, then as {new.rebuttal}. The metrics take it as "
            f"{new.rebuttal} in both; the failure rates do not."
        )
    if old.watched != new.watched:
        yield f"The judges watched {count(old.watched, 'secret')}, then {new.watched}."
    for name, (before, after) in both.items():
        shared = before.cases.keys() & after.cases.keys()
        only_old, only_new = len(before.cases) - len(shared), len(after.cases) - len(shared)
        if only_old or (only_new and not after.regression):
            yield (
                f"{name}: the cases differ. {only_old} only in the old run and {only_new} only in "
                "the new one are left out."
            )
        if edited := len(shared) - len(alike_cases(before.cases, after.cases)):
            yield f"{name}: left out {count(edited, 'case')} whose text or checks differ."
