"""A run, for reading."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from typing import IO, Any

from redhanded.api.config import StrPath
from redhanded.api.plugins import plugins_of
from redhanded.core.errors import UsageError
from redhanded.reports import formats
from redhanded.reports.gate import gate
from redhanded.reports.model import Finding, SuiteResult, Summary, Trial
from redhanded.reports.summary import summarise
from redhanded.reports.trials import records
from redhanded.reports.words import headline
from redhanded.store import folder
from redhanded.store.store import open_store


class Run:
    """A run's results, with the app's secrets masked. It holds no file open."""

    def __init__(self, path: Path, summary: Summary | None = None) -> None:
        self.path = path
        self._folder = path.absolute()
        with open_store(path) as store:
            self._settings = store.manifest.settings
        if summary is not None:
            self._summary = summary

    @cached_property
    def _summary(self) -> Summary:
        with open_store(self._folder) as store:
            return summarise(store)

    @property
    def summary(self) -> dict[str, Any]:
        """What `summary.json` holds."""
        return asdict(self._summary, dict_factory=_json_fields)

    @property
    def status(self) -> str:
        """Either "complete" or "stopped"."""
        return self._summary.status

    @property
    def suites(self) -> list[SuiteResult]:
        return self._summary.suites

    @property
    def findings(self) -> list[Finding]:
        """The worst first."""
        return self._summary.findings

    @property
    def exit_code(self) -> int:
        """What `redhanded scan` exits with: 0, 1 (the gate failed) or 3 (too little is known)."""
        return int(gate(self._summary, self._settings).code)

    def trials(self) -> Iterator[Trial]:
        """Every trial, one at a time, in the order of arrival."""
        with open_store(self._folder) as store:
            yield from records(store)

    def report(self, format: str, *, finding: str | None = None) -> str:
        """The run as text, in any format of `redhanded report`."""
        out = io.StringIO()
        self.write(format, out, finding=finding)
        return out.getvalue()

    def write(self, format: str, to: StrPath | IO[str], *, finding: str | None = None) -> None:
        """Like `report`, to a path or an open file, without holding it all in memory."""
        if isinstance(to, str | os.PathLike):
            with output_file(Path(to)) as out:
                return self.write(format, out, finding=finding)
        # Only curl makes the target, which a plugin may define.
        plugins = self._settings.plugins if format.lower() == "curl" else ()
        with plugins_of(plugins), open_store(self._here()) as store:
            return formats.write(store, format, to, finding)

    def show(self, file: IO[str] | None = None) -> None:
        """Print the summary that `redhanded scan` prints."""
        from redhanded.reports.terminal import print_summary

        with open_store(self._here()) as store:
            print_summary(store, self._summary, file or sys.stdout)

    def _here(self) -> Path:
        """The path as the user gave it, which reads best in a report, while that still holds."""
        return self.path if self.path.absolute() == self._folder else self._folder

    def __repr__(self) -> str:
        return f"<Run {self.path} ({self.status}): {headline(self._summary)}>"

    def _repr_html_(self) -> str:
        """What a notebook shows."""
        from redhanded.reports.page.render import notebook_view

        with open_store(self._here()) as store:
            return notebook_view(store, self._summary)


def output_file(path: Path) -> AbstractContextManager[IO[str]]:
    if path.name.startswith(folder.DATABASE):
        raise UsageError(f"{path} is the name of a run's store. Write to another file.")
    return formats.whole_file(path)


def write_schema(to: Path | IO[str]) -> None:
    """The one format that needs no run."""
    with output_file(to) if isinstance(to, Path) else nullcontext(to) as out:
        formats.write_schema(out)


def _json_fields(fields: list[tuple[str, Any]]) -> dict[str, Any]:
    return {name: list(value) if isinstance(value, tuple) else value for name, value in fields}


def open_run(path: StrPath) -> Run:
    """Open the folder that a scan wrote. The scan may have stopped, or still be going."""
    return Run(folder_of(path))


def folder_of(run: Run | StrPath) -> Path:
    return folder.find(run._here() if isinstance(run, Run) else Path(run))
