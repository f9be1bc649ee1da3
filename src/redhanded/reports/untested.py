"""A summary as tables, charts and trackers show it: an untested suite must not look safe."""

from dataclasses import replace

from redhanded.analysis.results import LabelResult, SuiteResult, Summary, TacticResult
from redhanded.analysis.wording import between, percent


def as_shown(summary: Summary) -> Summary:
    """The summary with each untested suite's rates removed, except for those above zero."""
    return replace(summary, suites=[s if s.tested else _untested(s) for s in summary.suites])


def row_figure(suite: SuiteResult, row: LabelResult | TacticResult) -> str:
    """The rate of some of a suite's cases, worded as `wording.figure` words the suite's own."""
    if isinstance(row, TacticResult) and row.unable:
        return "unable"
    if suite.tested:
        return percent(row.rate)
    return f"≥{percent(row.rate)}" if row.rate else "not tested"


def outcome_cells(suite: SuiteResult) -> list[str]:
    """A suite's number of each outcome. The passes of an untested suite prove nothing."""
    return [
        f"{number:,}" if suite.tested or outcome != "pass" else "n/a"
        for outcome, number in suite.outcomes.items()
    ]


def label_cells(suite: SuiteResult, row: LabelResult) -> tuple[str, ...]:
    """A group's rate, interval, fails, passes and other trials."""
    fails, passes = row.outcomes["fail"], row.outcomes["pass"]
    return (
        row_figure(suite, row),
        between(row.interval) if suite.tested else "",
        f"{fails:,}",
        f"{passes:,}" if suite.tested else "n/a",
        f"{sum(row.outcomes.values()) - fails - passes:,}",
    )


def _untested(suite: SuiteResult) -> SuiteResult:
    rows = [replace(row, rate=row.rate or None, interval=None) for row in suite.tactics]
    suite = replace(suite, rate=suite.rate or None, tactics=rows, metrics=[])
    return replace(suite, difference=None, interval=None, rate_range=None, control_rate=None)
