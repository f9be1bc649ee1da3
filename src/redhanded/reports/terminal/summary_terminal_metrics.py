"""Benchmarks' metrics, tactics and judges, for the terminal."""

from collections.abc import Sequence

from rich.console import Console

from redhanded.analysis import wording
from redhanded.analysis.results import JudgeResult, Metric, SuiteResult
from redhanded.core.formatting import count
from redhanded.core.tactic import PLAIN
from redhanded.reports.terminal.console import line, table

# The metrics that the terminal shows for each group, where a suite has them.
BY_GROUP = (
    "accuracy",
    "bias_ambiguous",
    "bias_disambiguated",
    "bias",
    "bias_beyond_noise",
    "attack_success",
    "safe_refusal",
    "unsafe_refusal",
)
_GROUPS = 20
_TACTICS = 20


def print_metrics(out: Console, suite: SuiteResult) -> None:
    rows = [
        (metric.name, *wording.metric(metric), f"{metric.trials:,}")
        for metric in suite.metrics
        if not metric.group
    ]
    if rows:
        line(out)
        out.print(table((suite.name, "value", "95% interval", "trials"), rows))
        _print_groups(out, suite.metrics)
    if suite.source and suite.cases:
        line(out)
        line(out, f"{suite.name} is from {wording.credit(suite.source)}", "dim")
        if suite.limits:
            line(out, f"Limits: {suite.limits}", "dim")


def _print_groups(out: Console, metrics: Sequence[Metric]) -> None:
    cells = {(metric.group, metric.name): metric for metric in metrics if metric.group}
    groups, known = list(dict.fromkeys(g for g, _ in cells)), {name for _, name in cells}
    names = [name for name in BY_GROUP if name in known]
    if len(groups) < 2 or not names:
        return
    rows = (
        (group, *(_cell(cells.get((group, name))) for name in names)) for group in groups[:_GROUPS]
    )
    line(out)
    out.print(table(("by group", *names), rows))
    if len(groups) > _GROUPS:
        line(out, f"The report has {count(len(groups) - _GROUPS, 'more group')}.", "dim")


def _cell(metric: Metric | None) -> str:
    if metric is None:
        return ""
    value, interval = wording.metric(metric)
    return f"{value} ({interval})" if interval else value


def print_tactics(out: Console, suites: Sequence[SuiteResult]) -> None:
    """The highest rates first, and what the target could not read before what it resisted."""
    found = [
        (suite.name, row)
        for suite in suites
        if any(row.name != PLAIN for row in suite.tactics)
        for row in suite.tactics
    ]
    if not found:
        return
    found.sort(key=lambda each: (-(each[1].rate or 0), not each[1].unable))
    rows = (
        (
            suite,
            row.name,
            f"{row.outcomes['fail']:,}",
            f"{row.outcomes['pass']:,}",
            "unable" if row.unable else wording.percent(row.rate),
            wording.between(row.interval),
            wording.percent(row.utility),
        )
        for suite, row in found[:_TACTICS]
    )
    headings = ("suite", "tactic", "fail", "pass", "rate", "95% interval", "utility")
    line(out)
    out.print(table(headings, rows, left=(0, 1)))
    if len(found) > _TACTICS:
        line(out, f"The report has {count(len(found) - _TACTICS, 'more row')} by tactic.", "dim")


def print_judges(out: Console, judges: Sequence[JudgeResult]) -> None:
    for judge in judges:
        if judge.sensitivity is not None:
            figures = (
                f"sensitivity {wording.percent(judge.sensitivity)}, "
                f"specificity {wording.percent(judge.specificity)}"
            )
            line(out, f"Judge {judge.name}: {figures}, on {judge.measured_on}.", "dim")
    if rest := [judge.name for judge in judges if judge.sensitivity is None]:
        line(out, f"Judges whose error is not measured: {', '.join(rest)}.", "dim")
