"""Streams the conversations of a log file, and says which of its records cannot be read."""

import gzip
import io
import json
import re
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

from redhanded.core.errors import UsageError
from redhanded.core.formatting import escape_controls
from redhanded.core.messages import Json, Message
from redhanded.inputs.logs.messages import is_message, messages_of
from redhanded.inputs.logs.spans import NO_CONTENT, is_telemetry, model_calls
from redhanded.inputs.text_files import open_bytes

MAX_RECORD = 64 * 2**20  # characters

_MOST_LOOSE = 200  # messages, each a record of its own, that are joined into one conversation
_CONVERSATION_IDS = ("conversation_id", "session_id", "thread_id")
_BETWEEN = re.compile(r"[\s,\]\ufeff]*")  # what may stand between two records
_UNDECODED = re.compile("[\udc80-\udcff]")
_DECODER = json.JSONDecoder(strict=False)


class Conversation(NamedTuple):
    """The messages of one record, and its first line. Each assistant message has a `finish`."""

    line: int
    messages: tuple[Message, ...]


class BadRecord(NamedTuple):
    """A record that cannot be read. `problem` is a clause, which quotes nothing of the record."""

    line: int
    problem: str


class _Record(NamedTuple):
    line: int
    value: Any


def read_log(path: Path, what: str = "log") -> Iterator[Conversation | BadRecord]:
    """Read JSON Lines, a JSON array or indented JSON objects, plain or gzipped, a record at a time.

    It raises `UsageError` only where the rest of the file cannot be read. `what` names it there.
    """
    named = f"The {what} {escape_controls(str(path))}"
    blocks = _blocks(_lines(path, named), named)
    for record in _join_loose(each for block in blocks for each in _records(*block)):
        yield record if isinstance(record, BadRecord) else _conversation(record)


def _conversation(record: _Record) -> Conversation | BadRecord:
    try:
        messages = messages_of(record.value)
    except ValueError as error:
        return BadRecord(record.line, str(error))
    except RecursionError:
        return BadRecord(record.line, "it is nested too deeply")
    if not messages:
        return BadRecord(record.line, 'it has no messages, as in {"messages": [...]}')
    return Conversation(record.line, tuple(messages))


def _lines(path: Path, named: str) -> Iterator[str]:
    with ExitStack() as stack:
        raw: Any = stack.enter_context(open_bytes(path, named))
        try:
            if raw.peek(2).startswith(b"\x1f\x8b"):
                raw = stack.enter_context(gzip.open(raw))
            text = io.TextIOWrapper(raw, json.detect_encoding(raw.peek(4)), "surrogateescape")
            yield from iter(lambda: text.readline(MAX_RECORD + 1), "")
        except (OSError, EOFError, zlib.error, UnicodeError):
            raise UsageError(f"{named} is damaged or incomplete. Get it again.") from None


def _blocks(lines: Iterable[str], named: str) -> Iterator[tuple[int, str]]:
    """Each line with the further indented lines below it, so that a bad one spoils no other."""
    held: list[str] = []
    start = indent = size = 0
    for number, line in enumerate(lines, 1):
        text = line.lstrip()
        if held and text and len(line) - len(text) <= indent and text[0] not in "}]":
            yield start, "".join(held)
            held = []
        if not held:
            if text.strip() in ("", "["):  # each item of an array is a block
                continue
            start, indent, size = number, len(line) - len(text), 0
        held.append(line)
        if (size := size + len(line)) > MAX_RECORD:
            raise UsageError(
                f"{named} has a record of over {MAX_RECORD // 2**20} MB at line {start}. "
                "Write it as JSON Lines, with one conversation on each line."
            )
    if held:
        yield start, "".join(held)


def _records(line: int, text: str) -> Iterator[_Record | BadRecord]:
    if _UNDECODED.search(text):
        yield BadRecord(line, "it is not UTF-8 text")
        return
    end = counted = 0
    while (gap := _BETWEEN.match(text, end)) and gap.end() < len(text):
        line += text.count("\n", counted, gap.end())
        counted = gap.end()
        try:
            value, end = _DECODER.raw_decode(text, counted)
        except (ValueError, RecursionError):
            yield BadRecord(line, "it is not valid JSON")
            return
        is_array = isinstance(value, list) and not any(map(is_message, value))
        for item in value if is_array else [value]:
            yield from _unpacked(line, item)


def _unpacked(line: int, value: Any) -> Iterator[_Record | BadRecord]:
    if not (isinstance(value, dict) and is_telemetry(value)) or is_message(value):
        yield _Record(line, value)
        return
    try:
        for call in model_calls(value):
            yield _Record(line, call) if call else BadRecord(line, NO_CONTENT)
    except (AttributeError, KeyError, TypeError, ValueError, RecursionError):
        yield BadRecord(line, "its spans are not in OpenTelemetry's form")


def _join_loose(records: Iterable[_Record | BadRecord]) -> Iterator[_Record | BadRecord]:
    """Join each run of records that are single messages into one conversation."""
    start, loose = 0, list[Json]()
    for record in records:
        message = record.value if isinstance(record, _Record) and is_message(record.value) else None
        if loose and not (message and _continues(loose, message)):
            yield _Record(start, loose)
            loose = []
        if message:
            start = start if loose else record.line
            loose.append(message)
        else:
            yield record
    if loose:
        yield _Record(start, loose)


def _continues(earlier: list[Json], message: Json) -> bool:
    role = message.get("role")
    if role == "system" != earlier[-1].get("role") or len(earlier) >= _MOST_LOOSE:
        return False
    return all(message.get(key) == earlier[-1].get(key) for key in _CONVERSATION_IDS)
