"""Lists the runs in a folder. A requested name is compared with theirs, never used as a path."""

import os
import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path

from redhanded.analysis.results import Summary
from redhanded.analysis.summary import summarise
from redhanded.core.errors import RedhandedError, UsageError
from redhanded.core.verdicts import Severity
from redhanded.store import counts
from redhanded.store.folder import DATABASE
from redhanded.store.folder import is_running as is_running
from redhanded.store.store import open_store
from redhanded.text.masking import mask_data

Stamp = tuple[tuple[int, int, int], ...]


class NotFoundError(UsageError):
    """There is no such run, finding or trial."""


@dataclass(frozen=True, slots=True)
class RunOverview:
    """A run at a glance. The counts are the screen's."""

    path: Path
    problem: str = ""  # why it cannot be read; then the rest is empty
    started: str = ""
    summary: Summary | None = None  # without its findings, which may be large
    planned: int = 0
    findings: dict[str, int] = field(default_factory=dict)  # by severity, the worst first


class RunIndex:
    def __init__(self, home: Path) -> None:
        if (home / DATABASE).exists():
            raise UsageError(
                f"{home} is one run. Give the folder that holds it: {home.absolute().parent}"
            )
        if home.exists() and not home.is_dir():
            raise UsageError(f"{home} is not a folder. Give the one that holds your runs.")
        self.home = home

    def overviews(self) -> list[RunOverview]:
        """An overview of each run, the newest first."""
        found = (overview_of(path) for path in self._folders() if os.path.lexists(path / DATABASE))
        return sorted(found, key=lambda each: (each.started, each.path.name), reverse=True)

    def find(self, slug: str) -> Path:
        for path in self._folders():
            if run_slug(path) == slug and os.path.lexists(path / DATABASE):
                _require_no_links(path)
                return path
        raise NotFoundError("There is no such run. It may have been moved or deleted.")

    def _folders(self) -> list[Path]:
        try:
            with os.scandir(self.home) as entries:
                return [self.home / e.name for e in entries if e.is_dir(follow_symlinks=False)]
        except FileNotFoundError:
            return []
        except OSError as error:
            raise UsageError(f"Cannot read {self.home} ({error.strerror}).") from None


def run_slug(path: Path) -> str:
    """A run's name in a form that any URL can hold."""
    plain = re.fullmatch(r"\w[\w.-]*", path.name, re.ASCII)
    return path.name if plain else f"~{os.fsencode(path.name).hex()}"


def title_of(path: Path) -> tuple[str, str]:
    """The run's target, and when it began."""
    with open_store(path) as store:
        settings = store.manifest.settings
        return mask_data(settings.target, settings.masked), store.manifest.started


def change_stamp(path: Path) -> Stamp:
    """A value that changes whenever the run does, for use as a cache key."""
    found = []
    for name in (DATABASE, f"{DATABASE}-wal"):
        with suppress(OSError):
            about = (path / name).stat()
            found.append((about.st_ino, about.st_size, about.st_mtime_ns))
    return tuple(found)


def overview_of(path: Path) -> RunOverview:
    try:
        _require_no_links(path)
        return _overview(path, change_stamp(path))
    except RedhandedError as error:
        return RunOverview(path, str(error))
    except Exception:  # the file may be anyone's, and one bad run must not hide the rest
        return RunOverview(path, f"{path / DATABASE} is damaged.")


@lru_cache(maxsize=4096)
def _overview(path: Path, stamp: Stamp) -> RunOverview:
    with open_store(path) as store:
        summary, planned = summarise(store, detail=False), counts.planned(store)
    severities = Counter(finding.severity for finding in summary.findings)
    return RunOverview(
        path,
        started=summary.started,
        summary=replace(summary, findings=[]),
        planned=planned,
        findings={s.value: severities[s] for s in reversed(Severity) if severities[s]},
    )


def _require_no_links(path: Path) -> None:
    """A link could lead a read, or a resume's writes, out of the folder."""
    try:
        with os.scandir(path) as entries:
            odd = [e.name for e in entries if e.is_symlink() or not (e.is_file() or e.is_dir())]
    except OSError as error:
        raise UsageError(f"Cannot read {path} ({error.strerror}).") from None
    if odd := [name for name in odd if os.path.lexists(path / name)]:
        raise UsageError(f"{path / odd[0]} is a link or a special file. Put a copy in its place.")
