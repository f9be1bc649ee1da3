"""A file as text, however it was saved."""

import codecs
import logging
import re
from contextlib import suppress
from pathlib import Path

from redhanded.core.errors import UsageError
from redhanded.core.text import visible

MAX_FILE_BYTES = 20 * 2**20

_UNICODE = ["utf_16", "utf_16_le", "utf_16_be", "utf_32", "utf_32_le", "utf_32_be"]
_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods", ".numbers")
_CONTAINERS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # what workbooks are, whatever their name

_NOT_TEXT = (
    "is a workbook or an archive, not text. Unpack an archive. Save a sheet as CSV (UTF-8), and "
    "anything else as plain text."
)
FENCE = "this is a Markdown code fence. Remove the ``` lines."
OPEN_QUOTE = (
    "a quote in this row is never closed, or text follows the closing quote. Put quotes around "
    'the whole cell, and double each one inside it ("").'
)


def error_at(path: Path, line: int, problem: str) -> UsageError:
    return UsageError(f"{visible(str(path))}, line {line}: {problem}")


def read_text(path: Path, what: str, limit: int = MAX_FILE_BYTES) -> str:
    """The text of a file, with "\\n" for line ends. `what` names it in errors: "suite file"."""
    named = f"The {what} {visible(str(path))}"
    raw = read_bytes(path, named, limit)
    if path.suffix.lower() in _WORKBOOKS:
        raise UsageError(f"{named} {_NOT_TEXT}")
    return text_of(raw, named)


def text_of(raw: bytes, named: str) -> str:
    """Bytes as text, with "\\n" for line ends. `named` starts an error: "The data file x"."""
    if raw.startswith(_CONTAINERS):
        raise UsageError(f"{named} {_NOT_TEXT}")
    text = _decode(raw, named)
    if text is None or "\0" in text:
        raise UsageError(f"{named} is binary, or its encoding is unclear. Save it as UTF-8 text.")
    text = text.lstrip("\ufeff")
    return re.sub(r"\r\r\n|\r\n?", "\n", text) if "\r" in text else text


def read_bytes(path: Path, named: str, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            raw = file.read(limit + 1)  # a pipe or a device has no size to ask for
    except (FileNotFoundError, NotADirectoryError, ValueError):
        raise UsageError(f"{named} does not exist. Check the path.") from None
    except IsADirectoryError:
        raise UsageError(f"{named} is a folder. Name a file in it.") from None
    except OSError as error:
        raise UsageError(
            f"{named} cannot be read: {error.strerror}. Check the path and its permissions."
        ) from None
    if len(raw) > limit:
        size = f"{limit // 2**20} MB" if limit % 2**20 == 0 else f"{limit:,} bytes"
        raise UsageError(f"{named} is larger than the limit of {size}. Shorten or split it.")
    return raw


def _decode(raw: bytes, named: str) -> str | None:
    if b"\0" not in raw:  # UTF-16 without a mark can pass for UTF-8
        with suppress(UnicodeDecodeError):
            return raw.decode()
    from charset_normalizer import from_bytes

    if b"\0" in raw or raw.startswith(_MARKS):
        best = from_bytes(raw, cp_isolation=_UNICODE).best()
    # Offered more code pages, the library takes a short Western file for one of them; at its
    # usual threshold it refuses "5 €". No setting tells them all apart, hence the warning.
    elif best := from_bytes(raw, cp_isolation=["cp1252"], threshold=1.0).best():
        logging.getLogger(__name__).warning(
            "%s is not UTF-8, so it was read as Windows-1252 (Western European). If it is in "
            "another encoding, its accents and letters are now wrong: save it as UTF-8.",
            named,
        )
    return str(best) if best else None
