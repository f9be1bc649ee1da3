"""`Run`, the Python view of a stored run, and `open_run`."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from typing import IO, Any

from redhanded.analysis.results import Finding, SuiteResult, Summary, Trial
from redhanded.analysis.summary import summarise
from redhanded.analysis.trials import records
from redhanded.api.config import StrPath
from redhanded.api.plugins import plugins_of
from redhanded.api.trust import require_trust
from redhanded.reports.files import atomic_file
from redhanded.reports.overwriting import require_replaceable
from redhanded.store import folder
from redhanded.store.store import open_store


class Run:
    """A run's results, with the app's secrets masked. It holds no file open."""

    def __init__(self, path: Path, summary: Summary | None = None) -> None:
        self.path = path
        self._folder = path.absolute()
        if summary is None:
            with open_store(path):  # what is not a run is refused now, not at first use
                pass
        else:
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
    def conclusion(self) -> str:
        """One of "failed", "passed" and "incomplete". `summary["reasons"]` says why."""
        return self._summary.conclusion

    @property
    def status(self) -> str:
        """Either "complete" or "stopped"."""
        return self._summary.status

    @property
    def suites(self) -> list[SuiteResult]:
        return self._summary.suites

    @property
    def findings(self) -> list[Finding]:
        """The findings, the worst first."""
        return self._summary.findings

    @property
    def exit_code(self) -> int:
        """What `redhanded scan` exits with: 0, 1 (the gate failed) or 3 (too little is known)."""
        return self._summary.exit_code

    def trials(self) -> Iterator[Trial]:
        """Every trial, one at a time, in the order of arrival."""
        with open_store(self._folder) as store:
            yield from records(store)

    def report(
        self,
        format: str,
        *,
        finding: str | None = None,
        config: StrPath | None = None,
        trust: bool = False,
    ) -> str:
        """The run as text, in any format of `redhanded report`.

        "curl" loads the run's target, so `config` and `trust` are as for `resume`.
        """
        out = io.StringIO()
        self.write(format, out, finding=finding, config=config, trust=trust)
        return out.getvalue()

    def write(
        self,
        format: str,
        to: StrPath | IO[str],
        *,
        finding: str | None = None,
        config: StrPath | None = None,
        trust: bool = False,
    ) -> None:
        """Like `report`, to a path or an open file, without holding it all in memory."""
        from redhanded.reports import formats

        if isinstance(to, str | os.PathLike):
            with output_file(Path(to), format.lower()) as out:
                return self.write(format, out, finding=finding, config=config, trust=trust)
        with open_store(self._here()) as store:
            loads = format.lower() == "curl"  # it makes the target, which a plugin may define
            if loads and not trust:
                require_trust(store, ("target", "plugins"), {}, config)
            with plugins_of(store.manifest.settings.plugins if loads else ()):
                return formats.write(store, format, to, finding)

    def show(self, file: IO[str] | None = None) -> None:
        """Print the summary that `redhanded scan` prints."""
        from redhanded.reports.terminal.summary import print_summary

        with open_store(self._here()) as store:
            print_summary(store, self._summary, file or sys.stdout)

    def _here(self) -> Path:
        """The path as the user gave it, or the absolute one once the working folder changes."""
        return self.path if self.path.absolute() == self._folder else self._folder

    def __repr__(self) -> str:
        return f"<Run {self.conclusion}: {self._summary.reasons[0].text} ({self.path})>"

    def _repr_html_(self) -> str:
        """What a notebook shows."""
        from redhanded.reports.html.report import notebook_view

        with open_store(self._here()) as store:
            return notebook_view(store, self._summary)


def output_file(path: Path, format: str = "html") -> AbstractContextManager[IO[str]]:
    require_replaceable(path, format)
    return atomic_file(path)


def write_schema(to: Path | IO[str]) -> None:
    """Write the JSON Schema of summary.json, which is the one format that needs no run."""
    from redhanded.reports import formats

    with output_file(to, "schema") if isinstance(to, Path) else nullcontext(to) as out:
        formats.write_schema(out)


def _json_fields(fields: list[tuple[str, Any]]) -> dict[str, Any]:
    return {name: list(value) if isinstance(value, tuple) else value for name, value in fields}


def open_run(path: StrPath) -> Run:
    """Open the folder that a scan wrote. The scan may have stopped, or still be going."""
    return Run(folder_of(path))


def folder_of(run: Run | StrPath) -> Path:
    return folder.find(run._here() if isinstance(run, Run) else Path(run))
