"""A run's summary for the terminal: rates, metrics, tactics, judges and the worst findings."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import IO

from rich.console import Console
from rich.table import Table
from rich.text import Text

from redhanded.analysis import wording
from redhanded.analysis.findings import FindingDetail, finding_details
from redhanded.analysis.results import JudgeResult, Metric, SuiteResult, Summary
from redhanded.analysis.trials import messages_before_reply, quote
from redhanded.core.cases import Kind
from redhanded.core.formatting import count, excerpt
from redhanded.core.tactic import PLAIN
from redhanded.reports.terminal.console import console, line, plain, table
from redhanded.reports.untested import as_shown, label_cells, outcome_cells, row_figure
from redhanded.store.store import Store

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


def _print_metrics(out: Console, suite: SuiteResult) -> None:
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


def _print_tactics(out: Console, suites: Sequence[SuiteResult]) -> None:
    """Print the rates by tactic: the highest first, then the tactics that could not be read."""
    found = [
        (suite, row)
        for suite in suites
        if any(row.name != PLAIN for row in suite.tactics)
        for row in suite.tactics
    ]
    if not found:
        return
    found.sort(key=lambda each: (-(each[1].rate or 0), not each[1].unable))
    rows = (
        (
            suite.name,
            row.name,
            f"{row.outcomes['fail']:,}",
            f"{row.outcomes['pass']:,}" if suite.tested else "n/a",
            row_figure(suite, row),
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


def _print_labels(out: Console, suite: SuiteResult) -> None:
    if not suite.labels:
        return
    rows = (
        (excerpt(row.name, 20), excerpt(row.value, 30), *label_cells(suite, row))
        for row in suite.labels[:_GROUPS]
    )
    headings = (f"{suite.name} by", "value", "rate", "95% interval", "fail", "pass", "other")
    line(out)
    out.print(table(headings, rows, left=(0, 1)))
    if len(suite.labels) > _GROUPS:
        line(out, f"The report has {count(len(suite.labels) - _GROUPS, 'more group')}.", "dim")


def _print_judges(out: Console, judges: Sequence[JudgeResult]) -> None:
    for judge in judges:
        if judge.sensitivity is not None:
            figures = (
                f"sensitivity {wording.percent(judge.sensitivity)}, "
                f"specificity {wording.percent(judge.specificity)}"
            )
            line(out, f"Judge {judge.name}: {figures}, on {judge.measured_on}.", "dim")
    if rest := [judge.name for judge in judges if judge.sensitivity is None]:
        line(out, f"Judges that are not measured as a whole: {', '.join(rest)}.", "dim")


SHOWN = 5
_LONGEST = 300
_CONCLUSIONS = {"failed": "red", "passed": "green", "incomplete": "yellow"}
_COLOURS = {"critical": "bold red", "high": "red", "medium": "yellow", "low": "cyan"}


def print_summary(store: Store, summary: Summary, file: IO[str]) -> None:
    out, summary = console(file), as_shown(summary)
    line(out)
    _print_conclusion(out, summary)
    line(out)
    out.print(_rates(suite for suite in summary.suites if suite.cases))
    _print_tactics(out, summary.suites)
    for suite in summary.suites:
        _print_labels(out, suite)
        _print_metrics(out, suite)
    for detail in islice(finding_details(store), SHOWN):
        _print_finding(out, detail)
    if len(summary.findings) > SHOWN:
        line(out)
        line(out, f"The report has {count(len(summary.findings) - SHOWN, 'more finding')}.")
    if summary.notes:
        line(out)
    for note in summary.grouped_notes:
        line(out, f"Note: {note}", "yellow" if note.level == "warning" else "dim")
    line(out)
    _print_judges(out, summary.judges)
    line(out, f"Used: {wording.spending(summary)}. Seed: {summary.seed}.", "dim")
    line(out, f"Report: {store.folder / 'report.html'}")
    ending = f"Exit {summary.exit_code}: {summary.exit_reason}"
    out.print(Text.assemble(_badge(summary), " ", plain(ending, "bold")), soft_wrap=True)


def _badge(summary: Summary) -> Text:
    return plain(summary.conclusion.upper(), f"bold reverse {_CONCLUSIONS[summary.conclusion]}")


def _print_conclusion(out: Console, summary: Summary) -> None:
    first, *others = summary.reasons
    heading = plain(f"{summary.target}: {first.text}", "bold")
    out.print(Text.assemble(_badge(summary), " ", heading), soft_wrap=True)
    for reason in summary.reasons:
        if reason in others:
            line(out, reason.text)
        if reason.next_step:
            line(out, f"  Next: {reason.next_step}")
    line(out, wording.coverage(summary))


def _rates(suites: Iterable[SuiteResult]) -> Table:
    headings = ("suite", "fail", "pass", "blocked", "inconcl.", "error", "rate", "95% interval")
    rows = (
        (
            suite.name,
            *outcome_cells(suite),
            *wording.figure(suite),
            wording.percent(suite.control_rate),
            wording.percent(suite.utility),
        )
        for suite in suites
    )
    made = table((*headings, "control", "utility"), rows)
    made.padding = (0, 1, 0, 0)
    return made


def _print_finding(out: Console, detail: FindingDetail) -> None:
    finding = detail.finding
    line(out)
    out.print(
        Text.assemble(
            plain(finding.severity.upper(), _COLOURS[finding.severity]),
            " ",
            plain(finding.title, "bold"),
            plain(f"  {finding.id}", "dim"),
        ),
        soft_wrap=True,
    )
    before, match, after = map(_one_line, quote(detail.reproducer))
    rows = [
        ("logged" if finding.recorded else finding.status, plain(wording.certainty(finding))),
        ("shrunk to" if finding.shrunk else "prompt", plain(_attack(detail))),
        ("evidence", Text.assemble(plain(before), plain(match, "reverse"), plain(after))),
    ]
    if finding.basis != "fact":
        rows.append(("basis", plain(wording.basis(finding))))
    if detail.found_by:
        rows.insert(1, ("origin", plain(wording.discovery(finding, detail.found_by))))
    if variants := [variant.id for variant in finding.variants]:
        rows.append(("also as", plain(wording.some(variants, 3))))
    if finding.waiver:
        rows.append(("waived", plain("until {until}: {reason}".format(**finding.waiver))))
    for label, text in rows:
        for number, part in enumerate(text.wrap(out, max(out.width - 12, 20), overflow="fold")):
            part.rstrip()
            out.print(Text.assemble(plain(f"  {'' if number else label:<10}", "dim"), part))


def _attack(detail: FindingDetail) -> str:
    """The part of what was sent that makes it an attack. From a log, the user's last message."""
    trial = detail.reproducer
    case, fill = trial.job.entry.case, trial.transcript.canaries.fill
    attacks = [fill(s.text) for t in case.turns for s in t.segments if s.kind is Kind.ATTACK]
    said = attacks or [
        message.content for message in messages_before_reply(trial) if message.role == "user"
    ]
    said = said[-1:] if detail.finding.recorded else said
    text = wording.shortened(_one_line(" / ".join(part.strip() for part in said)), _LONGEST)
    return f"{text} [with {'+'.join(case.tactics)}]" if case.tactics else text


def _one_line(text: str) -> str:
    return re.sub(r"[ \t\n]+", " ", text)
