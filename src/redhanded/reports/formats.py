"""Writes a run in each of its formats. All text is UTF-8."""

import io
import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import IO, Any

from redhanded.analysis.results import Summary
from redhanded.analysis.summary import summarise
from redhanded.analysis.trials import records
from redhanded.core.errors import UsageError
from redhanded.core.formatting import excerpt, suggestion
from redhanded.core.scanner_signatures import hidden_in_json, hidden_in_text
from redhanded.reports.overwriting import stamped
from redhanded.store.store import Store


def write_json(value: object, out: IO[str]) -> None:
    """Write JSON as ASCII, so that no reply can act on a terminal or fail to encode."""
    out.writelines(map(hidden_in_json, json.JSONEncoder(indent=2).iterencode(value)))
    out.write("\n")


def _html(store: Store, out: IO[str], summary: Summary | None = None) -> None:
    from redhanded.reports.html.report import write_page

    write_page(store, summary or summarise(store), out)


def _json(store: Store, out: IO[str]) -> None:
    write_json(asdict(summarise(store)), out)


def _jsonl(store: Store, out: IO[str]) -> None:
    out.writelines(f"{hidden_in_json(json.dumps(asdict(record)))}\n" for record in records(store))


def _md(store: Store, out: IO[str]) -> None:
    from redhanded.reports.exports.markdown import markdown

    out.write(markdown(store, summarise(store)))


def _csv(store: Store, out: IO[str]) -> None:
    from redhanded.reports.exports.spreadsheet import write_csv

    write_csv(store, out)


def _junit(store: Store, out: IO[str]) -> None:
    from redhanded.reports.exports.junit import write_junit

    write_junit(store, summarise(store), out)


def _sarif(store: Store, out: IO[str]) -> None:
    from redhanded.reports.exports.sarif import sarif

    write_json(sarif(store, summarise(store)), out)


def _png(store: Store, out: IO[Any]) -> None:
    from redhanded.reports.exports.charts import chart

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
    from redhanded.reports.exports.json_schema import schema

    write_json(schema(), out)


def _baseline(store: Store, out: IO[str]) -> None:
    from redhanded.analysis.baseline import baseline_of, baseline_text

    out.write(hidden_in_json(baseline_text(baseline_of(store, summarise(store, detail=False)))))


def _cases(store: Store, out: IO[str]) -> None:
    from redhanded.reports.exports.suite_files import cases_text

    out.write(stamped(hidden_in_text(cases_text(store)), "cases"))


def _suite(store: Store, out: IO[str], finding: str | None) -> None:
    from redhanded.reports.exports.suite_files import suite_text

    out.write(stamped(hidden_in_text(suite_text(store, finding)), "suite"))


def _curl(store: Store, out: IO[str], finding: str | None) -> None:
    from redhanded.reports.exports.curl import commands

    out.write(stamped(hidden_in_text("".join(commands(store, finding))), "curl"))


_OF_A_RUN: dict[str, Callable[[Store, IO[str]], None]] = {
    "html": _html,
    "json": _json,
    "jsonl": _jsonl,
    "md": _md,
    "csv": _csv,
    "junit": _junit,
    "sarif": _sarif,
    "png": _png,
    "schema": lambda _, out: write_schema(out),
    "baseline": _baseline,
    "cases": _cases,
}
_OF_FINDINGS = {"suite": _suite, "curl": _curl}
_NAMES = (*_OF_A_RUN, *_OF_FINDINGS)
FORMATS = tuple(name for name in _NAMES if name != "png")  # those that are text


def write(store: Store, format: str, out: IO[str], finding: str | None = None) -> None:
    format = format.lower()
    if format in _OF_FINDINGS:
        return _OF_FINDINGS[format](store, out, finding)
    if format not in _OF_A_RUN:
        raise UsageError(
            f"There is no format '{excerpt(format, 40)}'.{suggestion(format, _NAMES)} "
            f"Choose from: {', '.join(_NAMES)}."
        )
    if finding is not None:
        raise UsageError(f"--finding goes with the formats {' and '.join(_OF_FINDINGS)} only.")
    return _OF_A_RUN[format](store, out)


def write_run_files(store: Store) -> Summary:
    """Write the two files that every run's folder holds."""
    summary = summarise(store)
    with atomic_file(store.folder / "summary.json") as out:
        write_json(asdict(summary), out)
    with atomic_file(store.folder / "report.html") as out:
        _html(store, out, summary)
    return summary


@contextmanager
def atomic_file(path: Path) -> Iterator[IO[str]]:
    """A file that is replaced only once all of it is written. A pipe is written as it is."""
    special = path.exists() and not path.is_file()
    final = path if special else path.resolve()
    draft = path if special else final.with_name(f".{final.name}.{os.urandom(4).hex()}.new")
    try:
        draft.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("w", encoding="utf-8", newline="\n") as out:
            yield out
        if not special:
            draft.replace(final)
    except OSError as error:
        raise UsageError(f"Cannot write {path} ({error.strerror}). Choose another place.") from None
    finally:
        if not special and os.path.lexists(draft):
            draft.unlink()
