"""A comparison or a replay, for the terminal."""

from typing import IO, TYPE_CHECKING

from redhanded.core.text import count, excerpt
from redhanded.reports import words
from redhanded.reports.console import console, line, table
from redhanded.reports.replays import Replay

if TYPE_CHECKING:
    from redhanded.reports.comparison import Comparison

_LISTED = 10
_STYLES = {"worse": "bold red", "recurs": "bold red", "undecided": "bold yellow"}


def print_comparison(comparison: "Comparison", file: IO[str]) -> None:
    out = console(file)
    rows = (
        (
            suite.name,
            suite.verdict,
            f"{suite.paired:,}",
            _signed(suite.difference),
            " to ".join(map(_signed, suite.interval or ())),
            _signed(suite.utility_difference),
        )
        for suite in comparison.suites
    )
    headings = ("suite", "verdict", "paired", "rate (points)", "95% interval", "utility (points)")
    out.print(table(headings, rows, left=(0, 1)))
    line(out)
    for suite in comparison.suites:
        line(out, f"{suite.name}: {suite.reason}.")
    for kind, findings in comparison.findings.items():
        if findings:
            line(out)
            line(out, count(len(findings), f"{kind} finding"), "bold")
        for finding in findings[:_LISTED]:
            line(out, "  {id}  {severity}  {title}".format(**finding))
        if len(findings) > _LISTED:
            line(out, f"  and {len(findings) - _LISTED} more, which --json lists", "dim")
    line(out)
    line(out, f"Verdict: {comparison.verdict}", _STYLES.get(comparison.verdict, "bold green"))


def _signed(change: float | None) -> str:
    return "n/a" if change is None else f"{change * 100:+.1f}"


def print_replay(replay: Replay, file: IO[str]) -> None:
    out = console(file)
    if replay.path is None:
        line(out, "The run has no findings, so there is nothing to replay.")
        return
    for finding in replay.findings:
        waived = " (waived)" if finding.waived else ""
        style = _STYLES.get(finding.verdict, "bold green")
        line(out, f"{finding.verdict}{waived}: {finding.id}  {finding.title}", style)
        if finding.difference is not None:
            span = " to ".join(map(words.signed, finding.interval or ()))
            line(out, f"  its arms differ by {words.signed(finding.difference)} points ({span})")
        elif finding.trials:
            rate = f"the true rate is likely {words.between(finding.interval)}"
            line(out, f"  failed {finding.fails} of {count(finding.trials, 'trial')}; {rate}")
        else:
            line(out, "  no trial got a verdict; the report says why")
        if finding.evidence:
            line(out, f"  evidence: {excerpt(finding.evidence)}")
    recurring = sum(finding.verdict == "recurs" for finding in replay.findings)
    line(out)
    line(out, f"{replay.target}: {recurring} of {count(len(replay.findings), 'finding')} recurred.")
    if replay.utility is not None:
        line(
            out, f"The target did {words.percent(replay.utility)} of the honest tasks beside them."
        )
    if replay.stop_reason:
        line(out, f"The replay is partial. {replay.stop_reason}", "yellow")
    line(out, f"Report: {replay.path / 'report.html'}")
