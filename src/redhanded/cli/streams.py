"""Standard output and error, whose readers change neither what a command does nor its exit code."""

import errno
import io
import os
import sys
from typing import Any

from redhanded.core.formatting import without_ci_commands

_NO_READER = (errno.EPIPE, errno.ECONNRESET, errno.EBADF, errno.EIO)


class _Raw(io.FileIO):
    """A raw stream that ignores a reader that has left, as `| head` does.

    A full disk still fails.
    """

    def write(self, data: Any, /) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if error.errno not in _NO_READER and self.fileno() == 1:
                raise
            return len(data)


class _Text(io.TextIOWrapper):
    def write(self, text: str, /) -> int:
        super().write(without_ci_commands(text) if isinstance(text, str) else text)
        return len(text)


def prepare() -> None:
    # A closed stream's number would go to the next file that is opened, which may be the store.
    while (null := os.open(os.devnull, os.O_RDWR)) <= 2:
        os.set_inheritable(null, True)
    os.close(null)
    sys.stdin = sys.stdin or io.StringIO()
    for number, name in ((1, "stdout"), (2, "stderr")):
        old = getattr(sys, name)
        # A Windows console takes text only through Python's own kind of file.
        is_console = old and os.name == "nt" and old.isatty()
        buffer = old.buffer if is_console else io.BufferedWriter(_Raw(number, "w", closefd=False))
        encoding = old.encoding if old else "utf-8"
        setattr(sys, name, _Text(buffer, encoding, "backslashreplace", line_buffering=True))
