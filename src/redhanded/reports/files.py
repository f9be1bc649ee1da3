"""Writes a run's own files, and any other file so that it is never left half written."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import IO

from redhanded.analysis.results import Summary
from redhanded.analysis.summary import summarise
from redhanded.core.errors import UsageError
from redhanded.core.scanner_signatures import hidden_in_json
from redhanded.reports.html.report import write_page
from redhanded.store.store import Store


def write_json(value: object, out: IO[str]) -> None:
    """Write JSON as ASCII, so that no reply can act on a terminal or fail to encode."""
    out.writelines(map(hidden_in_json, json.JSONEncoder(indent=2).iterencode(value)))
    out.write("\n")


def write_run_files(store: Store) -> Summary:
    """Write the two files that every run's folder holds."""
    summary = summarise(store)
    with atomic_file(store.folder / "summary.json") as out:
        write_json(asdict(summary), out)
    with atomic_file(store.folder / "report.html") as out:
        write_page(store, summary, out)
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
