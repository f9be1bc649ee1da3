"""Server-sent events and JSON lines, from chunks that may be split anywhere."""

import re
from collections.abc import AsyncIterable, AsyncIterator
from dataclasses import dataclass

from redhanded.targets.http.bodies import decode

_BREAK = re.compile(rb"\r\n|\r|\n")


@dataclass(frozen=True, slots=True)
class Event:
    """One event. It is not `whole` if the stream ended before its blank line or line break."""

    data: str
    name: str = ""
    whole: bool = True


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
        field, _colon, value = line.partition(":")
        if field == "data":
            data.append(value.removeprefix(" "))
        elif field == "event":
            name = value.strip()
        elif not line and (data or name):
            yield Event("\n".join(data), name)
            data, name = [], ""
    if data or name:
        yield Event("\n".join(data), name, whole=False)


async def ndjson_events(chunks: AsyncIterable[bytes]) -> AsyncIterator[Event]:
    """The lines that are not blank, unparsed."""
    async for line, whole in _lines(chunks):
        if line.strip():
            yield Event(line, whole=whole)
