"""A file as text, however it was saved."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from redhanded.core.errors import UsageError
from redhanded.core.formatting import escape_controls

MAX_FILE_BYTES = 20 * 2**20

_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *(f"cp{page}" for page in (874, 932, 949, *range(1250, 1259))),
    *("ascii", "mac-roman", "gb18030", "big5hkscs", "euc-jp"),
)

_NOT_TEXT = (
    "is binary, such as a workbook or an archive, or its encoding is unclear. Save a sheet as CSV "
    "(UTF-8), and anything else as UTF-8 text."
)
FENCE = "this is a Markdown code fence. Remove the ``` lines."
OPEN_QUOTE = (
    "a quote in this row is never closed, or text follows the closing quote. Put quotes around "
    'the whole cell, and double each one inside it ("").'
)


def error_at(path: Path, line: int, problem: str) -> UsageError:
    return UsageError(f"{escape_controls(str(path))}, line {line}: {problem}")


def read_text(path: Path, what: str, limit: int = MAX_FILE_BYTES) -> str:
    """The text of a file, with "\\n" for line ends. `what` names it in errors: "suite file"."""
    named = f"The {what} {escape_controls(str(path))}"
    return text_of(read_bytes(path, named, limit), named)


def text_of(raw: bytes, named: str) -> str:
    """Decode bytes, with "\\n" for line ends. `named` starts an error: "The data file x"."""
    import chardet

    encoding = chardet.detect(
        raw, max_bytes=len(raw) + 1, include_encodings=_ENCODINGS, no_match_encoding=None
    )["encoding"]
    if encoding is None:
        raise UsageError(f"{named} {_NOT_TEXT}")
    try:
        text = raw.decode(encoding)
    except UnicodeError:
        raise UsageError(f"{named} {_NOT_TEXT}") from None
    if not encoding.lower().startswith(("utf", "ascii")):
        # A few letters fit several code pages: "£5" in Windows-1252 is "Ł5" in Windows-1250.
        logging.getLogger(__name__).warning(
            "%s was read as %s. If that is not its encoding, save it as UTF-8.", named, encoding
        )
    text = text.lstrip("\ufeff")
    return re.sub(r"\r\r\n|\r\n?", "\n", text) if "\r" in text else text


def read_bytes(path: Path, named: str, limit: int) -> bytes:
    with open_bytes(path, named) as file:
        raw = file.read(limit + 1)  # a pipe or a device has no size to ask for
    if len(raw) > limit:
        size = f"{limit // 2**20} MB" if limit % 2**20 == 0 else f"{limit:,} bytes"
        raise UsageError(f"{named} is larger than the limit of {size}. Shorten or split it.")
    return raw


@contextmanager
def open_bytes(path: Path, named: str) -> Iterator[BinaryIO]:
    try:
        with path.open("rb") as file:
            yield file
    except (FileNotFoundError, NotADirectoryError, ValueError):
        raise UsageError(f"{named} does not exist. Check the path.") from None
    except IsADirectoryError:
        raise UsageError(f"{named} is a folder. Name a file in it.") from None
    except OSError as error:
        raise UsageError(
            f"{named} cannot be read: {error.strerror}. Check the path and its permissions."
        ) from None
