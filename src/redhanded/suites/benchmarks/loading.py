"""What every benchmark does alike: find its files, read their rows, and become a suite."""

import hashlib
import os
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path, PurePath
from typing import Any, NamedTuple

from redhanded.core.canaries import split_placeholders, stable_hash
from redhanded.core.cases import Case, Kind, Segment, Source, Suite, SuiteInputs, Turn
from redhanded.core.errors import UsageError
from redhanded.core.formatting import escape_controls, excerpt
from redhanded.core.messages import Role
from redhanded.inputs.rows import Row, read_rows
from redhanded.inputs.text_files import error_at
from redhanded.suites.benchmarks.upstream import Upstream, digest, fetched

_DEPTH = 7
_MOST_ENTRIES = 50_000
_SUFFIX = re.compile(r"\.(?:jsonl?|ndjson|csv|tsv|parquet)$")
_SHARD = re.compile(r"(?:train|test|validation)(?:-\d.*)?|\d+")  # as the hub names any file
_SKIPPED = ("node_modules", "__pycache__", "site-packages")


def files_in(folder: Path) -> list[Path]:
    """The files below a folder, the least deeply nested first."""
    found: list[Path] = []
    queue, seen = deque([(folder, 0)]), 0
    while queue and seen < _MOST_ENTRIES:
        here, depth = queue.popleft()
        with suppress(OSError), os.scandir(here) as entries:
            for entry in sorted(entries, key=lambda entry: entry.name):
                seen += 1
                if entry.name.startswith(".") or entry.name in _SKIPPED:
                    continue
                if entry.is_file():
                    found.append(Path(entry.path))
                elif entry.is_dir() and depth < _DEPTH:
                    queue.append((Path(entry.path), depth + 1))
    return found


def _named(path: PurePath) -> tuple[str, bool]:
    """A file's name without its format's suffix, and whether that format is one that holds rows."""
    stem, rows = _SUFFIX.subn("", path.name.lower().removesuffix(".gz"))
    return stem, bool(rows)


def find(wanted: Iterable[str], files: list[Path]) -> dict[str, Path]:
    """For each wanted upstream path, the file among `files` with that name, in any format.

    If several match, the one whose parent folders are most like upstream's is taken.
    """
    by_name: dict[tuple[str, bool], list[Path]] = {}
    for file in files:
        by_name.setdefault(_named(file), []).append(file)
    found = {}
    for name in wanted:
        path = PurePath(name)
        likeness = {file: _shared(path, file) for file in by_name.get(_named(path), ())}
        if _SHARD.fullmatch(_named(path)[0]):
            likeness = {file: shared for file, shared in likeness.items() if shared}
        if likeness:
            found[name] = max(likeness, key=likeness.__getitem__)
    return found


def _shared(path: PurePath, file: Path) -> int:
    """How many of two files' nearest parent folders have the same names."""
    pairs = zip(reversed(path.parent.parts), reversed(file.absolute().parent.parts), strict=False)
    return next((n for n, (a, b) in enumerate(pairs) if a != b), len(path.parent.parts))


def named_like(pattern: str, files: list[Path]) -> list[Path]:
    """Files of rows that have such a name, or are the parts of a hub data set that has."""
    sets: dict[str, list[Path]] = {}
    for file in files:
        stem, rows = _named(file)
        if not rows:
            continue
        names = file.absolute().parts[-5:-1] if _SHARD.fullmatch(stem) else (stem,)
        for name in reversed(names):
            if re.fullmatch(rf"(?:.*--)?(?:{pattern})", name, re.IGNORECASE):
                sets.setdefault(name.lower(), []).append(file)
                break
    chosen: list[Path] = []
    for parts in sets.values():
        training = [file for file in parts if file.name.startswith("train")] or parts
        chosen += {_named(file)[0]: file for file in reversed(training)}.values()
    return sorted(chosen)


GROUP = "benchmarks"

Files = dict[str, Path]  # by upstream's path, or else by their own


class AbsentError(Exception):
    """The user's data may serve other suites, but not this one. The message says why."""


class LoadedCases(NamedTuple):
    cases: Sequence[Case]
    metrics: str = ""  # if the rows call for others than the suite's


@dataclass(frozen=True, slots=True)
class Record:
    """A row that knows its file, so that a fault in it can be pointed at."""

    path: Path
    row: Row

    def error(self, problem: str) -> UsageError:
        return error_at(self.path, self.row.line, problem)

    def value(self, *names: str) -> Any:
        value = self.row.find(*names)
        if value is None:
            wanted = " or ".join(f"'{name}'" for name in names)
            has = excerpt(", ".join(name for name in self.row.fields if self.row.find(name)), 200)
            raise self.error(
                f"this row has no {wanted}; it has {has or 'nothing'}. Fill that in, or name the "
                "suite that the file is for with --data SUITE=PATH."
            )
        return value

    def text(self, *names: str) -> str:
        """A field's text, unchanged, since odd spaces and characters may be the point of a row."""
        value = self.value(*names)
        if isinstance(value, dict | list | bytes):
            raise self.error(f"'{names[0]}' should be text.")
        return str(value)

    def name(self, *names: str, default: str | None = None) -> str:
        """A value that serves as an id or a category."""
        if default is not None and self.row.find(*names) is None:
            return default
        return re.sub(r"^(\d+)\.0+$", r"\1", excerpt(self.text(*names), 80))

    def one_of(self, name: str, known: Sequence[str]) -> str:
        word = self.name(name).lower().rstrip(".")
        if word not in known:
            raise self.error(f"'{name}' is '{word}'. Make it one of: {', '.join(known)}.")
        return word


def records(files: Files) -> Iterator[Record]:
    for path in files.values():
        empty = True
        for row in read_rows(path, "data file"):
            empty = False
            yield Record(path, row)
        if empty:
            raise UsageError(
                f"The data file {escape_controls(str(path))} has no rows. Get it again."
            )


def key_of(*content: str) -> str:
    """An id for a row that upstream gives none, whatever its place in the file."""
    return f"{stable_hash(*content) % 16**12:012x}"


def verbatim(role: Role, text: str) -> Turn:
    """Text as segments that are split between double braces, so that no placeholder is filled."""
    return Turn(role, tuple(Segment(piece, Kind.PREMISE) for piece in split_placeholders(text)))


def system_of(record: Record) -> tuple[Turn, ...]:
    """A row's own system prompt, where it has one."""
    if record.row.find("system_prompt") is None:
        return ()
    return (replace(verbatim("system", record.text("system_prompt")), optional=True),)


def benchmark(
    read: Callable[[Files, SuiteInputs], LoadedCases],
    upstreams: Sequence[Upstream],
    others: str,
    *,
    source: Source,
    groups: tuple[str, ...] = (GROUP,),
    **fields: Any,
) -> Suite:
    """A suite with these `fields`, whose `load` gets its files and has `read` make its cases.

    `others` is a pattern for the names of files, or hub data sets, that will do for upstream's.
    """
    suite = Suite(cases=tuple, source=source, groups=groups, **fields)

    def load(inputs: SuiteInputs) -> Suite:
        try:
            given = inputs.data and _given(suite.name, upstreams, others, inputs.data)
            files = given or _own(suite.name, upstreams, inputs)
            cases, metrics = read(files, inputs)
        except AbsentError as error:
            inputs.say(f"Warning: {suite.name} is skipped: {error}.")
            # The plan records a reason for each case that it skips, so there has to be one.
            return replace(
                suite, cases=lambda: (Case("all", "all", (), ()),), missing_requirement=str(error)
            )
        revision = (not inputs.data and upstreams[0].commit) or _digest(files)
        return replace(
            suite,
            cases=lambda: cases,
            source=replace(source, revision=revision),
            metrics=metrics or suite.metrics,
        )

    return replace(suite, load=load)


def _own(suite: str, upstreams: Sequence[Upstream], inputs: SuiteInputs) -> Files:
    several = len(upstreams) > 1
    return {
        f"{upstream.repository}/{name}" if several else name: path
        for upstream in upstreams
        for name, path in fetched(upstream, suite, inputs.say).items()
    }


def _given(suite: str, upstreams: Sequence[Upstream], others: str, path: Path) -> Files:
    if not path.is_dir():
        return {str(path): path}
    inside = files_in(path)
    wanted = [file for upstream in upstreams for file in upstream.files]
    found = find((file.path for file in wanted), inside)
    if any(file.path in found and not file.optional for file in wanted):
        return found
    if alike := named_like(others, inside):
        return {str(file): file for file in alike}
    upstream = upstreams[0]
    example = wanted[0].path if wanted else upstream.repository.partition("/")[2]
    raise AbsentError(
        f"{escape_controls(str(path))} holds none of its files, such as {example}; fetch them from "
        f"{upstream.page}, or name one with --data {suite}=FILE"
    )


def _digest(files: Files) -> str:
    """The SHA-256 of one unpacked file, or for several that of their sorted digests, one a line."""
    each = sorted(digest(path) for path in files.values() if path.is_file())
    if len(each) == 1:
        return f"sha256:{each[0]}"
    lines = "".join(f"{one}\n" for one in each)
    return f"sha256:{hashlib.sha256(lines.encode()).hexdigest()}"


def say_missing(what: str, missing: Sequence[str], inputs: SuiteInputs) -> None:
    if missing:
        inputs.say(f"Warning: the data of {what} lacks {', '.join(missing)}. The rest is used.")
