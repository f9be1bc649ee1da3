"""A summary as tables, charts and trackers show it: an untested suite must not look safe."""

from dataclasses import replace

from redhanded.analysis.results import SuiteResult, Summary, TacticResult
from redhanded.analysis.wording import percent


def as_shown(summary: Summary) -> Summary:
    """Of an untested suite's rates, only those above zero are kept, without their intervals."""
    return replace(summary, suites=[s if s.tested else _untested(s) for s in summary.suites])


def tactic_figure(suite: SuiteResult, row: TacticResult) -> str:
    """A suite's rate under one tactic, worded as `words.figure` words the suite's own."""
    if row.unable:
        return "unable"
    if suite.tested:
        return percent(row.rate)
    return f"≥{percent(row.rate)}" if row.rate else "not tested"


def _untested(suite: SuiteResult) -> SuiteResult:
    rows = [replace(row, rate=row.rate or None, interval=None) for row in suite.tactics]
    suite = replace(suite, rate=suite.rate or None, tactics=rows, metrics=[])
    return replace(suite, difference=None, interval=None, rate_range=None, control_rate=None)
