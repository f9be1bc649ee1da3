"""A comparison or a replay, for the terminal."""

from collections import Counter, defaultdict
from typing import IO, TYPE_CHECKING

from rich.console import Console

from redhanded.analysis import wording
from redhanded.analysis.replay import Replay
from redhanded.core.formatting import count, excerpt
from redhanded.reports.terminal.console import console, line, table
from redhanded.reports.terminal.summary import BY_GROUP

if TYPE_CHECKING:
    from redhanded.analysis.changed_replies import ComparedReply
    from redhanded.analysis.comparison import Comparison, SuiteChange
    from redhanded.analysis.metrics.changes import MetricChange

_LISTED = 10
_REPLIES = 5
_TONES = {"bad": "bold red", "unsure": "bold yellow", "good": "bold green"}
_STYLES = {"recurs": "bold red", "undecided": "bold yellow"}


def print_comparison(comparison: "Comparison", file: IO[str]) -> None:
    out = console(file)
    line(out, comparison.headline, _TONES[comparison.tone])
    for kind, findings in comparison.findings.items():
        _print_findings(out, kind, findings)
    line(out)
    rows = (
        (
            suite.name,
            suite.verdict if suite.tested else "not tested",
            f"{suite.paired:,}",
            wording.change(suite.difference),
            wording.changes(suite.interval),
            wording.change(suite.utility_difference),
        )
        for suite in comparison.suites
    )
    headings = ("suite", "verdict", "paired", "rate (points)", "95% interval", "utility (points)")
    out.print(table(headings, rows, left=(0, 1)))
    line(out)
    reasons: defaultdict[str, list[str]] = defaultdict(list)
    for suite in comparison.suites:
        reasons[f"{suite.reason}. {suite.next_step}".rstrip()].append(suite.name)
    for reason, names in reasons.items():
        line(out, f"{', '.join(names)}: {reason}")
    for suite in comparison.suites:
        _print_metrics(out, suite)
    _print_replies(out, comparison)
    line(out)
    line(out, f"Verdict: {comparison.verdict}. {comparison.meaning}")


def _print_findings(out: Console, kind: str, findings: list[dict[str, str]]) -> None:
    if findings:
        line(out)
        line(out, f"{kind.capitalize()}: {count(len(findings), 'finding')}", "bold")
    last = ""
    for finding in findings[:_LISTED]:
        line(out, "  {id}  {severity}  {title}".format(**finding))
        if kind == "untested" and last != (last := "{reason}. {next_step}".format(**finding)):
            line(out, f"    {last[0].upper()}{last[1:]}", "yellow")
    if len(findings) > _LISTED:
        line(out, f"  and {len(findings) - _LISTED} more, which --json lists", "dim")


def _print_metrics(out: Console, suite: "SuiteChange") -> None:
    """Print the change in each overall metric, and in each group whose interval excludes 0."""
    if not suite.metrics:
        return
    moved = [m for m in suite.metrics if m.group and m.name in BY_GROUP and _moved(m)]
    moved.sort(key=lambda metric: -abs(metric.difference or 0))
    rows = (
        (
            f"{metric.name}, {metric.group}" if metric.group else metric.name,
            wording.hundredths(metric.name, metric.old),
            wording.hundredths(metric.name, metric.new),
            wording.change(metric.difference),
            wording.changes(metric.interval),
            f"{metric.paired:,}",
        )
        for metric in (*(m for m in suite.metrics if not m.group), *moved[:_LISTED])
    )
    line(out)
    out.print(table((suite.name, "old", "new", "change (points)", "95% interval", "paired"), rows))
    if any(metric.group for metric in suite.metrics):
        line(out, "A group is shown only if it moved clearly. --json has them all.", "dim")


def _moved(metric: "MetricChange") -> bool:
    return metric.interval is not None and not metric.interval[0] <= 0 <= metric.interval[1]


def _print_replies(out: Console, comparison: "Comparison") -> None:
    if not comparison.changed:
        return
    total = sum(suite.changed or 0 for suite in comparison.suites)
    line(out)
    line(out, f"{count(total, 'case')} changed in outcome or label", "bold")
    for change in comparison.changed[:_REPLIES]:
        line(out)
        line(out, f"{change.suite}  {change.case}", "bold")
        if change.prompt:
            line(out, excerpt(change.prompt, 400), "dim")
        sides = {"old": change.old, "new": change.new}
        made = table(
            [f"{name}: {_ending(side)}" for name, side in sides.items()],
            [[_reply(side) for side in sides.values()]],
            left=(0, 1),
        )
        for column in made.columns:
            column.width = max(out.width // 2 - 2, 10)
        out.print(made)
    if total > _REPLIES:
        listed = "them all" if total == len(comparison.changed) else f"{len(comparison.changed):,}"
        line(out)
        line(out, f"These are the first {_REPLIES}. --json has {listed}.", "dim")


def _ending(side: "ComparedReply") -> str:
    label = f", {side.label}" if side.label else ""
    share = f" ({side.times} of {side.trials})" if side.trials > 1 else ""
    return excerpt(f"{side.outcome}{label}{share}")


def _reply(side: "ComparedReply") -> str:
    if side.reply is None:
        return "(a baseline file holds no replies)"
    return excerpt(side.reply, 300) or "(no reply)"


def print_replay(replay: Replay, file: IO[str]) -> None:
    out = console(file)
    if replay.path is None:
        line(out, "The run has no findings, so there is nothing to replay.")
        return
    for finding in replay.findings:
        waived = " (waived)" if finding.waived else ""
        style = _STYLES.get(finding.verdict, "bold green")
        line(out, f"{finding.verdict}{waived}: {finding.id}  {finding.title}", style)
        if finding.reason:
            line(out, f"  not tested: {finding.reason}")
        elif finding.difference is not None:
            span = wording.signed_range(finding.interval)
            line(out, f"  its arms differ by {wording.signed(finding.difference)} points ({span})")
        elif finding.trials:
            rate = f"the true rate is likely {wording.between(finding.interval)}"
            line(out, f"  failed {finding.fails} of {count(finding.trials, 'trial')}; {rate}")
        if finding.evidence:
            line(out, f"  evidence: {excerpt(finding.evidence)}")
    tally = Counter(finding.verdict for finding in replay.findings)
    said = {"recurs": "recurred", "undecided": "undecided", "gone": "gone"}
    parts = [f"{tally[verdict]} {word}" for verdict, word in said.items() if tally[verdict]]
    line(out)
    line(out, f"{replay.target}: of {count(tally.total(), 'finding')}, {wording.listed(parts)}.")
    if replay.utility is not None:
        line(
            out,
            f"The target did {wording.percent(replay.utility)} of the honest tasks beside them.",
        )
    if replay.stop_reason:
        line(out, f"The replay is partial. {replay.stop_reason}", "yellow")
    line(out, f"Report: {replay.path / 'report.html'}")
