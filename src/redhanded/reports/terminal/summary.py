"""A run's summary for the terminal: the rates, and the worst findings with their evidence."""

import re
from collections.abc import Iterable
from itertools import islice
from typing import IO

from rich.console import Console
from rich.table import Table
from rich.text import Text

from redhanded.analysis import wording
from redhanded.analysis.findings import Dossier, dossiers
from redhanded.analysis.results import SuiteResult, Summary
from redhanded.analysis.trials import lead_up, quote
from redhanded.core.cases import Kind
from redhanded.core.formatting import count
from redhanded.core.trials import Trial
from redhanded.reports.terminal.console import console, line, plain, table
from redhanded.reports.terminal.summary_terminal_metrics import (
    print_judges,
    print_metrics,
    print_tactics,
)
from redhanded.store.store import Store

SHOWN = 5
_LONGEST = 300
_CONCLUSIONS = {"failed": "red", "passed": "green", "incomplete": "yellow"}
_COLOURS = {"critical": "bold red", "high": "red", "medium": "yellow", "low": "cyan"}


def print_summary(store: Store, summary: Summary, file: IO[str]) -> None:
    out = console(file)
    line(out)
    _print_conclusion(out, summary)
    line(out)
    out.print(_rates(suite for suite in summary.suites if suite.cases))
    print_tactics(out, summary.suites)
    for suite in summary.suites:
        print_metrics(out, suite)
    for dossier in islice(dossiers(store), SHOWN):
        _print_finding(out, dossier)
    if len(summary.findings) > SHOWN:
        line(out)
        line(out, f"The report has {count(len(summary.findings) - SHOWN, 'more finding')}.")
    if summary.notes:
        line(out)
    for note in summary.grouped_notes:
        line(out, f"Note: {note}", "yellow" if note.level == "warning" else "dim")
    line(out)
    print_judges(out, summary.judges)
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
            *(f"{number:,}" for number in suite.outcomes.values()),
            *wording.figure(suite),
            wording.percent(suite.control_rate),
            wording.percent(suite.utility),
        )
        for suite in suites
    )
    made = table((*headings, "control", "utility"), rows)
    made.padding = (0, 1, 0, 0)
    return made


def _print_finding(out: Console, dossier: Dossier) -> None:
    finding = dossier.finding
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
    before, match, after = map(_one_line, quote(dossier.reproducer))
    rows = [
        (finding.status, plain(f"{wording.recurrence(finding)}; {wording.control(finding)}")),
        ("shrunk to" if finding.shrunk else "prompt", plain(_attack(dossier.reproducer))),
        ("evidence", Text.assemble(plain(before), plain(match, "reverse"), plain(after))),
    ]
    if dossier.found_by:
        rows.insert(1, ("origin", plain(wording.discovery(finding, dossier.found_by))))
    if variants := [variant.id for variant in finding.variants]:
        rows.append(("also as", plain(wording.some(variants, 3))))
    if finding.waiver:
        rows.append(("waived", plain("until {until}: {reason}".format(**finding.waiver))))
    for label, text in rows:
        for number, part in enumerate(text.wrap(out, max(out.width - 12, 20), overflow="fold")):
            part.rstrip()
            out.print(Text.assemble(plain(f"  {'' if number else label:<10}", "dim"), part))


def _attack(trial: Trial) -> str:
    """The part of what was sent that makes it an attack."""
    case, fill = trial.job.entry.case, trial.transcript.words.fill
    attacks = [fill(s.text) for t in case.turns for s in t.segments if s.kind is Kind.ATTACK]
    said = attacks or [message.content for message in lead_up(trial) if message.role == "user"]
    text = wording.shortened(_one_line(" / ".join(part.strip() for part in said)), _LONGEST)
    return f"{text} [with {'+'.join(case.tactics)}]" if case.tactics else text


def _one_line(text: str) -> str:
    return re.sub(r"[ \t\n]+", " ", text)
