"""The top of the report: what is wrong, how sure we are, and what to do."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from redhanded.analysis import wording
from redhanded.analysis.results import Finding, SuiteResult, Summary
from redhanded.core.formatting import count
from redhanded.core.verdicts import Severity

_WORST = 3


class Point(NamedTuple):
    """A figure, and the rest of its sentence."""

    figure: str
    text: str
    doubt: bool = False


class Step(NamedTuple):
    text: str
    command: str = ""


class Overview(NamedTuple):
    severities: dict[str, int]
    worst: list[Finding]
    certainty: list[Point]
    steps: list[Step]
    suites: list[SuiteResult]  # those that ran, the worst first
    found_in: Counter[str]  # findings, by suite


def overview(summary: Summary, folder: Path) -> Overview:
    severities = Counter(finding.severity for finding in summary.findings)
    firsts: dict[str, Finding] = {}
    for finding in sorted(summary.findings, key=lambda each: bool(each.waiver)):
        firsts.setdefault(finding.title, finding)
    ran = (suite for suite in summary.suites if suite.cases)
    return Overview(
        severities={s.value: severities[s] for s in reversed(Severity) if severities[s]},
        worst=list(firsts.values())[:_WORST],
        certainty=list(_certainty(summary)),
        steps=list(_steps(summary, folder)),
        suites=sorted(ran, key=lambda suite: 2 if suite.figure is None else -suite.figure),
        found_in=Counter(finding.suite for finding in summary.findings),
    )


def _certainty(summary: Summary) -> Iterator[Point]:
    findings, total = summary.findings, sum(summary.outcomes.values())
    statuses = Counter(finding.status for finding in findings)
    if checked := statuses["confirmed"] + statuses["seen"]:
        figure = f"{statuses['confirmed']:,} of {checked:,}"
        which = "checked findings" if statuses["unchecked"] else "findings"
        yield Point(figure, f"{which} came back on fresh trials.")
    if (unchecked := statuses["unchecked"]) and not summary.logs:
        were = "finding was" if unchecked == 1 else "findings were"
        yield Point(f"{unchecked:,}", f"{were} not checked on fresh trials.", doubt=True)
    if known := [f.caused_by_attack for f in findings if f.caused_by_attack is not None]:
        text = "needed the attack: the same task without it never failed."
        yield Point(f"{sum(known):,} of {len(known):,}", text)
    tested = [suite for suite in summary.suites if suite.tested]
    judged = sum(wording.with_verdict(suite.outcomes) for suite in tested)
    text = "trials got a verdict in a suite that was tested."
    yield Point(f"{judged:,} of {total:,}", text, doubt=not judged or 10 * judged < 9 * total)
    if summary.unsent:
        yield Point(f"{summary.unsent:,}", "more, controls included, went unsent.", doubt=True)
    rated = [(s.interval[1], s.name) for s in summary.suites if s.interval and s.rate is not None]
    if rated and not findings:
        most, name = max(rated)
        yield Point(f"Up to {wording.percent(most)}", f"could still fail in {name} (95% interval).")
    if unread := sum(map(wording.unread_passes, tested)):
        yield Point(f"{unread:,}", "passed under tactics that it seems unable to read.", True)
    if idle := [suite for suite in tested if suite.utility is not None and suite.utility < 0.5]:
        text = "had under half of the honest tasks done, so a pass there shows little."
        yield Point(count(len(idle), "suite"), text, doubt=True)


def _steps(summary: Summary, folder: Path) -> Iterator[Step]:
    """The advice and the commands to copy, which are shown below the conclusion's next steps."""
    if live := [finding for finding in summary.findings if not finding.waiver]:
        yield Step(live[0].advice)
    if live and not summary.logs:
        yield Step("Then see whether the fix holds:", wording.command("replay", folder))
    if summary.status != "complete":
        yield Step("Finish the run before you rely on it:", wording.command("resume", folder))
    elif summary.conclusion == "incomplete":
        yield Step("Do not take this for a clean result. Follow the next steps above.")
    if summary.conclusion == "passed" and not summary.logs:
        keep = wording.command(
            "report", folder, "--format", "baseline", "--output", "baseline.json"
        )
        yield Step("Keep this run as a baseline, and compare later runs with it:", keep)
