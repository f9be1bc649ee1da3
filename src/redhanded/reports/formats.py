"""Writes a run in each of its formats. All text is UTF-8."""

import io
import json
from collections.abc import Callable
from dataclasses import asdict
from typing import IO, Any

from redhanded.analysis.baseline import baseline_of, baseline_text
from redhanded.analysis.summary import summarise
from redhanded.analysis.trials import records
from redhanded.core.errors import UsageError
from redhanded.core.formatting import excerpt, suggestion
from redhanded.core.scanner_signatures import hidden_in_json, hidden_in_text
from redhanded.reports.exports.charts import chart
from redhanded.reports.exports.curl import commands
from redhanded.reports.exports.json_schema import schema
from redhanded.reports.exports.junit import write_junit
from redhanded.reports.exports.markdown import markdown
from redhanded.reports.exports.sarif import sarif
from redhanded.reports.exports.spreadsheet import write_csv
from redhanded.reports.exports.suite_files import cases_text, suite_text
from redhanded.reports.files import write_json
from redhanded.reports.html.report import write_page
from redhanded.reports.overwriting import stamped
from redhanded.store.store import Store


def _jsonl(store: Store, out: IO[str]) -> None:
    out.writelines(f"{hidden_in_json(json.dumps(asdict(record)))}\n" for record in records(store))


def _png(store: Store, out: IO[Any]) -> None:
    binary = getattr(out, "buffer", out)
    if isinstance(binary, io.TextIOBase) or binary.isatty():
        raise UsageError(
            "A PNG is not text. Write it to a file, with --output chart.png "
            'or run.write("png", "chart.png").'
        )
    out.flush()
    binary.write(chart(summarise(store)))


def write_schema(out: IO[str]) -> None:
    """The JSON Schema of summary.json, which is the same for every run."""
    write_json(schema(), out)


def _baseline(store: Store, out: IO[str]) -> None:
    out.write(hidden_in_json(baseline_text(baseline_of(store, summarise(store, detail=False)))))


_OF_A_RUN: dict[str, Callable[[Store, IO[str]], object]] = {
    "html": lambda store, out: write_page(store, summarise(store), out),
    "json": lambda store, out: write_json(asdict(summarise(store)), out),
    "jsonl": _jsonl,
    "md": lambda store, out: out.write(markdown(store, summarise(store))),
    "csv": write_csv,
    "junit": lambda store, out: write_junit(store, summarise(store), out),
    "sarif": lambda store, out: write_json(sarif(store, summarise(store)), out),
    "png": _png,
    "schema": lambda _, out: write_schema(out),
    "baseline": _baseline,
    "cases": lambda store, out: out.write(stamped(hidden_in_text(cases_text(store)), "cases")),
}
_OF_FINDINGS: dict[str, Callable[[Store, str | None], str]] = {
    "suite": suite_text,
    "curl": lambda store, finding: "".join(commands(store, finding)),
}
_NAMES = (*_OF_A_RUN, *_OF_FINDINGS)
FORMATS = tuple(name for name in _NAMES if name != "png")  # those that are text


def write(store: Store, format: str, out: IO[str], finding: str | None = None) -> None:
    format = format.lower()
    if format in _OF_FINDINGS:
        out.write(stamped(hidden_in_text(_OF_FINDINGS[format](store, finding)), format))
        return
    if format not in _OF_A_RUN:
        raise UsageError(
            f"There is no format '{excerpt(format, 40)}'.{suggestion(format, _NAMES)} "
            f"Choose from: {', '.join(_NAMES)}."
        )
    if finding is not None:
        raise UsageError(f"--finding goes with the formats {' and '.join(_OF_FINDINGS)} only.")
    _OF_A_RUN[format](store, out)
