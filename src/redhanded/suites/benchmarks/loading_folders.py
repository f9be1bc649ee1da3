"""Finds a benchmark's files in a folder that the user gave."""

import os
import re
from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path, PurePath

_DEPTH = 7
_MOST_ENTRIES = 50_000
_SUFFIX = re.compile(r"\.(?:jsonl?|ndjson|csv|tsv|parquet)$")
_SHARD = re.compile(r"(?:train|test|validation)(?:-\d.*)?|\d+")  # as the hub names any file
_SKIPPED = ("node_modules", "__pycache__", "site-packages")


def files_in(folder: Path) -> list[Path]:
    """The nearest first."""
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
    """A file's name without its suffixes, and whether they are those of rows."""
    stem, rows = _SUFFIX.subn("", path.name.lower().removesuffix(".gz"))
    return stem, bool(rows)


def find(wanted: Iterable[str], files: list[Path]) -> dict[str, Path]:
    """The copies of upstream's files, in any format; of several, the one laid out most alike."""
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
    """How many of the folders just above them have the same names."""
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
