"""A file as text, however it was saved."""

import re
from pathlib import Path

from redhanded.core.errors import UsageError
from redhanded.core.text import visible

MAX_FILE_BYTES = 20 * 2**20

_ENCODINGS = ["utf_16", "utf_16_le", "utf_16_be", "utf_32", "utf_32_le", "utf_32_be", "cp1252"]
_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods", ".numbers")
_CONTAINERS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # what workbooks are, whatever their name


def error_at(path: Path, line: int, problem: str) -> UsageError:
    return UsageError(f"{visible(str(path))}, line {line}: {problem}")


def read_text(path: Path, what: str, limit: int = MAX_FILE_BYTES) -> str:
    """The text of a file, with "\\n" for line ends. `what` names it in errors: "suite file"."""
    named = f"The {what} {visible(str(path))}"
    raw = _read(path, named, limit)
    if raw.startswith(_CONTAINERS) or path.suffix.lower() in _WORKBOOKS:
        raise UsageError(
            f"{named} is a workbook or an archive, not text. Save a sheet as CSV (UTF-8), and "
            "anything else as plain text."
        )
    text = _decode(raw)
    if text is None or "\0" in text:
        raise UsageError(f"{named} is binary, or its encoding is unclear. Save it as UTF-8 text.")
    return re.sub(r"\r\r\n|\r\n?", "\n", text.lstrip("\ufeff"))


def _read(path: Path, named: str, limit: int) -> bytes:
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


def _decode(raw: bytes) -> str | None:
    if b"\0" not in raw:  # UTF-16 without a mark can pass for UTF-8
        try:
            return raw.decode()
        except UnicodeDecodeError:
            pass
    from charset_normalizer import from_bytes

    best = from_bytes(raw, cp_isolation=_ENCODINGS).best()
    return str(best) if best else None
