"""A person's own verdicts on trials, in an append-only file beside the database."""

import json
import os
import threading
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from redhanded.core.errors import UsageError
from redhanded.store import codec

MARKS = "marks.jsonl"

_WRITING = threading.Lock()


@dataclass(frozen=True, slots=True)
class Mark:
    """A person's verdict on one trial. It holds no text of the trial, and so no secret."""

    trial: int
    digest: str  # of the trial's id and messages, so that it never passes to another trial
    judge: str  # the one whose verdict was marked
    label: Literal["fail", "pass"] | None  # the true outcome; None takes a mark back


def read_marks(folder: Path) -> dict[int, Mark]:
    """The latest mark on each trial. A line that was only partly written is skipped."""
    try:
        lines = (folder / MARKS).read_bytes().decode("utf-8-sig", "replace").splitlines()
    except FileNotFoundError:
        return {}
    except OSError as error:
        raise UsageError(f"Cannot read {folder / MARKS} ({error.strerror}).") from None
    marks = {}
    for line in lines:
        with suppress(ValueError):
            mark = codec.decode(Mark, line)
            marks[mark.trial] = mark
    return {key: mark for key, mark in sorted(marks.items()) if mark.label}


def add_mark(folder: Path, mark: Mark) -> None:
    line = json.dumps({name: getattr(mark, name) for name in Mark.__slots__}).encode()
    try:
        with _WRITING, (folder / MARKS).open("a+b") as file:
            file.seek(max(file.tell() - 1, 0))
            torn = file.read(1) not in (b"", b"\n")
            file.write(b"\n" * torn + line + b"\n")
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        raise UsageError(
            f"Cannot write {folder / MARKS} ({error.strerror}), so the mark is not kept."
        ) from None
