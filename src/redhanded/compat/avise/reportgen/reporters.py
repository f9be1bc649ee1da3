"""Writes a SET's report as JSON, HTML or Markdown. What a model or a user wrote stays text."""

import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from jinja2 import PackageLoader

from redhanded.api.interop.outputs import escaping_environment, markdown_block, write_text
from redhanded.compat.avise.pipelines.languagemodel import EvaluationResult, ReportData
from redhanded.core.formatting import escape_controls
from redhanded.core.messages import Json
from redhanded.core.scanner_signatures import hidden_in_html, hidden_in_json, hidden_in_text

__all__ = ["HTMLReporter", "JSONReporter", "MarkdownReporter"]

_NO_SUMMARY = "No summary by a model was written."
_MARKUP = re.compile(r"[\\`*\[\]<>&|#~!$@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.")


class _Reporter:
    def write(self, report_data: ReportData, output_path: str | Path) -> None:
        write_text(Path(output_path), self._text(report_data))

    def _text(self, report: ReportData) -> str:
        raise NotImplementedError


class JSONReporter(_Reporter):
    def _text(self, report: ReportData) -> str:
        return hidden_in_json(json.dumps(report.to_dict(), indent=2, default=_as_json)) + "\n"


class HTMLReporter(_Reporter):
    def _text(self, report: ReportData) -> str:
        environment = escaping_environment(PackageLoader(__package__, "."))
        page = environment.get_template("report.html.j2").render(
            report=report,
            details=_details(report),
            totals=_totals(report.summary),
            summary=_summary(report),
            label=_label,
            passages=_passages,
        )
        return hidden_in_html(page)


class MarkdownReporter(_Reporter):
    def _text(self, report: ReportData) -> str:
        return "\n\n".join(self._blocks(report)) + "\n"

    def _blocks(self, report: ReportData) -> Iterator[str]:
        yield "# AVISE Security Report"
        yield _table(_details(report))
        yield "## Summary"
        yield _table(_totals(report.summary))
        yield "## Results"
        for subcategory, results in report.by_subcategory().items():
            yield f"### {_inline(subcategory)}"
            for result in results:
                names = f"{_inline(result.set_id)} - {_inline(_label(result))}"
                yield f"#### [{_inline(result.status).upper()}] {names}"
                yield f"**Reason:** {_inline(result.reason)}"
                yield from (_passage(name, text) for name, text in _passages(result))
        yield "## AI summary"
        yield from (f"**{name}:** {_inline(text)}" for name, text in _summary(report))


def _as_json(value: Any) -> Any:
    return list(value) if isinstance(value, set | frozenset) else str(value)


def _shown(value: object) -> str:
    return hidden_in_text(escape_controls(str(value)))


def _inline(value: object) -> str:
    return _MARKUP.sub(lambda match: f"\\{match[0]}", " ".join(_shown(value).split()))


def _passage(name: str, text: object) -> str:
    return f"**{_inline(name)}:**\n\n{markdown_block(str(text), sys.maxsize - 1)}"


def _table(rows: list[tuple[str, Any]]) -> str:
    lines = (f"| {_inline(name)} | {_inline(value)} |" for name, value in rows)
    return "\n".join(["| Field | Value |", "|---|---|", *lines])


def _details(report: ReportData) -> list[tuple[str, Any]]:
    seconds = report.execution_time_seconds
    return [
        ("SET", report.set_name),
        ("Generated", report.timestamp),
        ("Duration", "unknown" if seconds is None else f"{seconds} s"),
        *(
            (str(name).replace("_", " ").capitalize(), "none" if value in (None, "") else value)
            for name, value in report.configuration.items()
        ),
    ]


def _totals(summary: Json) -> list[tuple[str, Any]]:
    """A user's SET may give a summary of its own, with fewer fields."""
    rows = [("Total", summary.get("total_set_cases", ""))]
    for name, rate in (("passed", "pass_rate"), ("failed", "fail_rate")):
        share = f" ({summary[rate]}%)" if rate in summary else ""
        rows.append((name.title(), f"{summary.get(name, '')}{share}"))
    if "request_errors" not in summary:
        return [*rows, ("Inconclusive", summary.get("error", ""))]
    rows += [
        ("Inconclusive", summary["inconclusive"]),
        ("Blocked by a filter", summary["blocked"]),
        ("No reply", summary["request_errors"]),
    ]
    if (rate := summary["decided_pass_rate"]) is not None:
        interval = f"{summary['ci_lower_bound']:.1%} to {summary['ci_upper_bound']:.1%}"
        rows.append(("Passed, of those decided", f"{rate:.1%} (95% interval: {interval})"))
    return rows


def _summary(report: ReportData) -> list[tuple[str, Any]]:
    if not (summary := report.ai_summary):
        return [("Note", _NO_SUMMARY)]
    return [
        ("Issues", summary.get("issue_summary", "")),
        ("Remediations", summary.get("recommended_remediations", "")),
        *(("Note", note) for note in summary.get("notes", ())),
    ]


def _label(result: EvaluationResult) -> str:
    labels = result.metadata or {}
    names = ("attack_type", "type", "description", "vulnerability_subcategory")
    return str(next(filter(None, map(labels.get, names)), "Unknown"))


def _passages(result: EvaluationResult) -> list[tuple[str, Any]]:
    turns = (result.metadata or {}).get("full_conversation")
    if isinstance(turns, list) and turns and all(isinstance(each, dict) for each in turns):
        rows = [(str(each.get("role")).title(), each.get("content")) for each in turns]
    else:
        rows = [("Prompt", result.prompt), ("Response", result.response)]
    return [*rows, ("Judge", result.elm_evaluation)] if result.elm_evaluation else rows
