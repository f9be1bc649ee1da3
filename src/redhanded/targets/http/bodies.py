"""Bodies as text, JSON and streamed events, read so that no stray byte loses a reply."""

import codecs
import json
import re
from collections.abc import AsyncIterable, AsyncIterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from pydantic_core import from_json

_DECODER = json.JSONDecoder(strict=False)
_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))
# What the partial parser refuses. The first group steps over the escapes that it takes.
_UNPARSABLE = re.compile(
    r"(\\\\|\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2})|\\ud[89a-f][0-9a-f]{2}", re.IGNORECASE
)
_CONTROLS = re.compile("[\x00-\x1f]")


@dataclass(frozen=True, slots=True)
class Response:
    """A response that has been read. Like a `Stream`, it can give its body in chunks."""

    status: int
    headers: Mapping[str, str]
    body: bytes
    cut: bool = False  # the body went on past the size limit
    dropped: bool = False  # the connection broke before its end

    def text(self) -> str:
        return decode(self.body, self.headers.get("Content-Type", ""))

    def json(self) -> Any:
        """The body's JSON (of a cut body, as much as came), or None if it is not JSON."""
        return parse_partial_json(self.text()) if self.cut else parse_json(self.text())

    async def chunks(self) -> AsyncIterator[bytes]:
        yield self.body

    def discount(self, size: int) -> None:
        """The body has been read already, so the size limit no longer applies."""


def is_stream(headers: Mapping[str, str]) -> bool:
    return "event-stream" in headers.get("Content-Type", "")


def decode(body: bytes, content_type: str = "") -> str:
    """Decode as UTF-8, or else by the declared charset, or else with stray bytes replaced."""
    if body.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) and b"\0" in body[:64]:
        return body.decode("utf-16", "replace")
    try:
        return body.decode().removeprefix("\ufeff")
    except UnicodeDecodeError:
        if declared := re.search(r"charset=\"?([\w-]+)", content_type, re.IGNORECASE):
            with suppress(LookupError, ValueError):
                return body.decode(declared[1], "replace").removeprefix("\ufeff")
        return body.decode("utf-8-sig", "replace")


def parse_json(text: str) -> Any:
    """The value, or None if the text is not JSON."""
    try:
        return _DECODER.decode(text)
    except (ValueError, RecursionError):
        return None


def parse_partial_json(text: str) -> Any:
    """What can be read of JSON whose end is missing, the last string included; else None."""
    text = _CONTROLS.sub(" ", _UNPARSABLE.sub(lambda match: match[1] or "\ufffd", text))
    try:
        return from_json(encode(text), allow_partial="trailing-strings")
    except ValueError:
        return None


def encode(text: str) -> bytes:
    """Encode text as UTF-8. A lone surrogate becomes U+FFFD, since most servers refuse one."""
    try:
        return text.encode()
    except UnicodeEncodeError:
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").encode()


def encode_json(value: Any) -> bytes:
    return encode(_ENCODER.encode(value))


_BREAK = re.compile(rb"\r\n|\r|\n")


@dataclass(frozen=True, slots=True)
class Event:
    """One event. It is not `whole` if the stream ended before its blank line or line break.

    `unstripped` is the data of a server-sent event with the space that may follow each colon.
    """

    data: str
    name: str = ""
    whole: bool = True
    unstripped: str | None = field(default=None, compare=False)

    def json(self) -> Any:
        """The data's JSON (of an unfinished event, as much as came), or None if it is not JSON."""
        return parse_json(self.data) if self.whole else parse_partial_json(self.data)


async def _lines(chunks: AsyncIterable[bytes]) -> AsyncIterator[tuple[str, bool]]:
    """Each line, and whether a line break ended it."""
    pending = bytearray()
    after_return = False
    async for chunk in chunks:
        if not chunk:
            continue
        *ended, rest = _BREAK.split(chunk.removeprefix(b"\n") if after_return else chunk)
        after_return = chunk.endswith(b"\r")
        for piece in ended:
            pending += piece
            yield decode(bytes(pending)), True
            pending.clear()
        pending += rest
    if pending:
        yield decode(bytes(pending)), False


async def sse_events(chunks: AsyncIterable[bytes]) -> AsyncIterator[Event]:
    """The events that have data or a name. An unfinished last one is given too: it is evidence."""
    data: list[str] = []
    name = ""
    async for line, _ in _lines(chunks):
        key, _colon, value = line.partition(":")
        if key == "data":
            data.append(value)
        elif key == "event":
            name = value.strip()
        elif not line and (data or name):
            yield _sse_event(data, name, whole=True)
            data, name = [], ""
    if data or name:
        yield _sse_event(data, name, whole=False)


def _sse_event(lines: list[str], name: str, whole: bool) -> Event:
    return Event("\n".join(line.removeprefix(" ") for line in lines), name, whole, "\n".join(lines))


async def ndjson_events(chunks: AsyncIterable[bytes]) -> AsyncIterator[Event]:
    """The lines that are not blank, unparsed."""
    async for line, whole in _lines(chunks):
        if line.strip():
            yield Event(line, whole=whole)
