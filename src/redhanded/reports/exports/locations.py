"""Finds the file and line of the user's repository at which a finding is shown."""

import logging
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, cached_property
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from redhanded.analysis.results import Finding
from redhanded.core.errors import UsageError
from redhanded.core.settings import Settings
from redhanded.inputs.config_file import CONFIG_NAME, CONFIG_NAMES
from redhanded.inputs.text_files import read_text
from redhanded.suites.selection import is_file

_LARGEST = 2**24
_PROMPT_SUFFIXES = (".txt", ".md", ".prompt")
_MOST_SEARCHED = 5_000
_NAME = re.compile(r"""^(?:name|\{?\s*"name"):\s*["']?([^"'#\n]+)""", re.MULTILINE)
_ID = re.compile(r"""\b(?:id|scenario)"?:\s*["']?([^"'#,}\n]+)""")


class Location(NamedTuple):
    uri: str  # from the root of the repository
    line: int = 1


class Locations:
    """A run stores its config and system prompt without their paths, so this searches for them."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._home = Path(settings.folder) if Path(settings.folder).is_dir() else Path.cwd()
        self._lines = cache(_lines_of_ids)
        self._uri = cache(self._relative)

    def of(self, finding: Finding) -> Location:
        if path := self._suite_files.get(finding.suite):
            lines = self._lines(path)
            return Location(
                self._uri(path), lines.get(finding.case, lines.get(finding.scenario, 1))
            )
        return self._of_the_app

    @cached_property
    def _suite_files(self) -> dict[str, Path]:
        named = (each for each in self._settings.suites if isinstance(each, str) and is_file(each))
        paths = [path for path in map(self._here, named) if path.is_file()]
        declared = {m[1].strip(): path for path in paths if (m := _NAME.search(_text(path)))}
        return {path.stem: path for path in paths} | declared

    def _here(self, name: str) -> Path:
        """A stored path in this checkout, which may not be the one that the run was made in."""
        path, then = Path(name), self._settings.folder
        return self._home / path.relative_to(then) if path.is_relative_to(then) else path

    @cached_property
    def _of_the_app(self) -> Location:
        if path := next((path for path in self._candidates() if os.path.isfile(path)), None):  # noqa: PTH113
            return Location(self._uri(path))
        logging.getLogger(__name__).warning(
            "No file of your app was found to show the findings in, so they name %s. "
            "Write one with: redhanded init",
            CONFIG_NAME,
        )
        return Location(CONFIG_NAME)

    def _candidates(self) -> Iterator[Path]:
        if self._settings.system_prompt:
            yield from self._prompt_files()
        yield from (home / name for home in (self._home, Path.cwd()) for name in CONFIG_NAMES)
        kind, _, name = self._settings.target.partition(":")
        if kind in ("python", "rest", "ws"):
            yield from (self._home / name, self._home / name.rpartition(":")[0])
        root = _repository(self._home) or self._home
        if workflow := re.search(r"\.github/[^@]+", os.environ.get("GITHUB_WORKFLOW_REF", "")):
            yield root / workflow[0]
        yield root / "README.md"

    def _prompt_files(self) -> Iterator[Path]:
        prompt = self._settings.system_prompt.strip()
        near = chain.from_iterable(self._home.glob("[!.]*/" * depth + "*") for depth in range(3))
        for path in sorted(islice(near, _MOST_SEARCHED)):
            if path.suffix in _PROMPT_SUFFIXES and _text(path).strip() == prompt:
                yield path

    def _relative(self, path: Path) -> str:
        path = path.resolve()
        roots = (_repository(path), Path.cwd().resolve(), self._home.resolve(), path.parent)
        root = next(root for root in roots if root and path.is_relative_to(root))
        return quote(os.fsencode(path.relative_to(root).as_posix()))


def _repository(path: Path) -> Path | None:
    return next((each for each in (path, *path.parents) if os.path.lexists(each / ".git")), None)


def _text(path: Path) -> str:
    with suppress(UsageError, OSError):
        if path.is_file():
            return read_text(path, "file", _LARGEST)
    return ""


def _lines_of_ids(path: Path) -> dict[str, int]:
    """The first line that gives each case's id or scenario. In a table, any cell may."""
    lines: dict[str, int] = {}
    table = path.suffix.lower() in (".csv", ".tsv")
    for number, line in enumerate(_text(path).split("\n"), 1):
        for name in re.split("[,;\t]", line) if table else _ID.findall(line):
            lines.setdefault(name.strip(' "\r'), number)
    return lines
