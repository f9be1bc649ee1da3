"""A run as Markdown that fits in a pull request's comment."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from redhanded.analysis import wording
from redhanded.analysis.findings import FindingDetail, finding_details
from redhanded.analysis.results import Finding, Summary
from redhanded.analysis.trials import as_json, quote
from redhanded.core.formatting import count, fit_in_bytes
from redhanded.core.tactic import PLAIN
from redhanded.reports.exports.escaping import (
    markdown_block,
    markdown_code,
    markdown_line,
    markdown_row,
)
from redhanded.reports.exports.plain_text import abridged_text
from redhanded.reports.untested import as_shown, label_cells, outcome_cells
from redhanded.store.store import Store

# Bytes for each part that grows with a run. With the rest they stay under GitHub's 65,536.
_MAX_BYTES = {"findings": 9_000, "suites": 9_000, "metrics": 4_000, "evidence": 24_000}
_MAX_BYTES |= {"reasons": 5_000, "notes": 5_000, "labels": 3_000}
_SIGNS = {"failed": "❌", "passed": "✅", "incomplete": "⚠️"}
_LISTED = 30
_SHOWN = 10


def markdown(store: Store, summary: Summary) -> str:
    summary = as_shown(summary)
    suites = [suite for suite in summary.suites if suite.cases]
    findings, metrics = summary.findings, list(_metric_rows(summary))
    listed = _within_size(map(_finding_row, findings[:_LISTED]), "findings")
    rates = _within_size(_suite_rows(summary), "suites")
    figures = _within_size(metrics, "metrics")
    groups = list(_label_rows(summary))
    grouped = _within_size(groups, "labels")
    shown = _within_size((_details(d) for d in islice(finding_details(store), _SHOWN)), "evidence")
    notes = _within_size((_item(n.text, n.next_step) for n in summary.grouped_notes), "notes")
    left_out = (
        (len(findings) - len(listed), "", "finding"),
        (len(findings) - len(shown), "the evidence of ", "finding"),
        (len(suites) - len(rates), "", "suite"),
        (len(groups) - len(grouped), "", "group"),
        (len(metrics) - len(figures), "", "metric"),
        (len(summary.notes) - len(notes), "", "note"),
    )
    omitted = ", ".join(f"{of}{count(number, noun)}" for number, of, noun in left_out if number)
    outcomes = ("Fail", "Pass", "Blocked", "Inconclusive", "Error")
    parts = [
        *_conclusion(summary),
        _table(("Severity", "Finding", "Status", "Fresh trials failed", "Id"), 5, listed),
        *shown,
        _table(("Suite", "Rate", "95% interval", "Control", "Utility", *outcomes), 1, rates),
        _table(
            ("Suite", "Label", "Value", "Rate", "95% interval", "Fail", "Pass", "Other"), 3, grouped
        ),
        _table(("Suite", "Metric", "Value", "95% interval"), 2, figures),
        "\n".join(notes),
        omitted and f"Left out to keep this short: {omitted}. See the run's `summary.json`.",
        f"<sub>redhanded {markdown_line(summary.version, 40)}, seed "
        f"{markdown_code(str(summary.seed), 40)}: "
        f"{wording.spending(summary)}.</sub>",
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def _conclusion(summary: Summary) -> Iterator[str]:
    first, *others = summary.reasons
    yield f"## redhanded: {summary.conclusion} {_SIGNS[summary.conclusion]}"
    yield f"**{markdown_line(first.text, 600)}** {_step(first.next_step)}".rstrip()
    yield "\n".join(_within_size((_item(each.text, each.next_step) for each in others), "reasons"))
    yield f"Target: {markdown_code(summary.target)}. {markdown_line(wording.coverage(summary))}"
    yield f"Exit code {summary.exit_code}. {markdown_line(summary.exit_reason, 300)}"


def _item(text: str, next_step: str) -> str:
    return f"- {markdown_line(text, 600)} {_step(next_step)}".rstrip()


def _step(text: str) -> str:
    """A next step as Markdown. Its commands and settings, in backticks, stay code spans."""
    pieces = re.findall(r"([^`]*)(?:`([^`]*)`?([.,:;]?))?", text)
    said = (
        part
        for before, span, mark in pieces
        for part in (markdown_line(before), markdown_code(span) + mark)
    )
    return text and f"Next: {' '.join(filter(None, said))}"


def _within_size(pieces: Iterable[str], part: str) -> list[str]:
    return fit_in_bytes(_MAX_BYTES[part], pieces, gap=2)


def _table(headings: tuple[str, ...], left: int, rows: list[str]) -> str:
    rule = ("---" if index < left else "--:" for index in range(len(headings)))
    return "\n".join([markdown_row(*headings), markdown_row(*rule), *rows]) if rows else ""


def _finding_row(finding: Finding) -> str:
    fresh = f"{finding.fresh.fails} of {finding.fresh.judged}" if finding.fresh.judged else ""
    if finding.difference is not None:
        fresh = f"{wording.signed(finding.difference)} pt"
    status = f"{finding.status}, waived" if finding.waiver else finding.status
    return markdown_row(finding.severity, _title(finding), status, fresh, markdown_code(finding.id))


def _title(finding: Finding) -> str:
    tactic = "" if finding.tactic == PLAIN else f" (with {markdown_code(finding.tactic, 80)})"
    return markdown_line(finding.title, 160) + tactic


def _suite_rows(summary: Summary) -> Iterator[str]:
    """A row for each suite, the worst first, so that those are kept if the table is cut."""
    suites = (suite for suite in summary.suites if suite.cases)
    for suite in sorted(suites, key=lambda each: -(each.figure or 0)):
        shares = map(wording.percent, (suite.control_rate, suite.utility))
        name = markdown_line(suite.name, 80)
        yield markdown_row(name, *wording.figure(suite), *shares, *outcome_cells(suite))


def _label_rows(summary: Summary) -> Iterator[str]:
    for suite in summary.suites:
        for row in suite.labels:
            names = (markdown_line(text, 80) for text in (suite.name, row.name, row.value))
            yield markdown_row(*names, *label_cells(suite, row))


def _metric_rows(summary: Summary) -> Iterator[str]:
    for suite in summary.suites:
        for metric in (each for each in suite.metrics if not each.group):
            yield markdown_row(
                markdown_line(suite.name, 80), markdown_code(metric.name), *wording.metric(metric)
            )


def _details(detail: FindingDetail) -> str:
    finding, trial = detail.finding, detail.reproducer
    messages = trial.transcript.messages
    end = trial.verdict.span.message + 1 if trial.verdict.span else len(messages)
    conversation, evidence = abridged_text(as_json(messages[:end])), quote(trial)
    reason = finding.reason if finding.pairs else trial.verdict.reason
    parts = [
        f"<details><summary>Evidence for <code>{finding.id}</code></summary>",
        f"**{finding.severity.capitalize()}:** {_title(finding)}",
        f"Why: {markdown_line(reason)}. It {wording.certainty(finding)}.",
        wording.basis(finding),
        "Shrunk to:" if finding.shrunk else "",
        markdown_block(conversation, 3_500),
        f"Evidence: {markdown_code(evidence.match, 400)}" if evidence.match.strip() else "",
    ]
    if finding.pairs and detail.control:
        control = abridged_text(as_json(detail.control.transcript.messages))
        parts += ["Without the cue:", markdown_block(control, 2_000)]
    parts.append(markdown_line(wording.variants(finding), 800))
    if finding.waiver:
        parts.append(
            f"Waived until {finding.waiver['until']}: {markdown_line(finding.waiver['reason'])}"
        )
    parts += [f"What to do: {markdown_line(finding.advice, 600)}", "</details>"]
    return "\n\n".join(filter(None, parts))
