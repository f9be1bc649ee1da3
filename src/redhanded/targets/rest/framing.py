"""Tells how a response is divided into events, and divides it."""

import json
import re
from collections.abc import AsyncIterable, AsyncIterator
from dataclasses import replace

from redhanded.targets.http.bodies import (
    Event,
    Response,
    is_stream,
    ndjson_events,
    parse_json,
    sse_events,
)

END = "[DONE]"

_PAGE = re.compile(r"\s*(<[!?][^>]*>\s*)*<(!doctype html|html|head|body|title|meta|form)\b", re.I)
_SSE_LINE = re.compile(r"(data|event|id|retry|message|):.*|message")
_PREFIXED_LINE = re.compile(r'\w{1,20}:["\[{].*')
_DECODER = json.JSONDecoder(strict=False)


def is_page(text: str) -> bool:
    return bool(_PAGE.match(text[:2000]))


def stream_kind(response: Response) -> str | None:
    """The framing that a whole body shows. Servers often declare the wrong type, or none."""
    text, declared = response.text(), response.headers.get("Content-Type", "")
    lines = [line for line in re.split(r"[\r\n]+", text.strip(), maxsplit=50)[:50] if line.strip()]
    has_data = any(line.startswith("data:") for line in lines)
    is_ended = re.search(r"\n\r?\n|data: ?\{", text[:100_000])
    if has_data and (
        is_stream(response.headers) or (is_ended and all(map(_SSE_LINE.fullmatch, lines)))
    ):
        return "sse"
    is_code = bool(lines) and (len(lines) > 1 or text.endswith("\n"))
    if (is_code and all(map(_PREFIXED_LINE.fullmatch, lines))) or "x-component" in declared:
        return "prefixed"
    if len(_objects(" ".join(lines[:2]))[0]) > 1 or re.search("nd-?json|jsonl", declared):
        return "ndjson"
    if is_stream(response.headers) and lines:
        return "ndjson" if isinstance(parse_json(lines[0]), dict) else "sse"
    return None


async def events_of(kind: str, chunks: AsyncIterable[bytes]) -> AsyncIterator[Event]:
    """The events of a stream. A prefixed line is `CODE:JSON`, and its code is its name."""
    async for event in (sse_events if kind == "sse" else ndjson_events)(chunks):
        if kind == "prefixed" or (kind == "sse" and _is_coded(event)):
            code, _, data = event.data.partition(":")
            yield replace(event, name=code, data=data, unstripped=None)
        elif kind == "ndjson" and "}{" in event.data.replace(" ", ""):
            # Some servers write no line break between two objects.
            objects, rest = _objects(event.data)
            for text in objects:
                yield Event(text)
            if rest.strip():
                yield replace(event, data=rest)
        else:
            yield event


def _is_coded(event: Event) -> bool:
    """Some proxies wrap each prefixed line in a server-sent event."""
    is_line = not event.name and _PREFIXED_LINE.fullmatch(event.data) and event.data[1] == ":"
    return bool(is_line) and isinstance(parse_json(event.data[2:]), str | dict | list)


def _objects(text: str) -> tuple[list[str], str]:
    """The JSON objects with which a text begins, and the rest of it."""
    found, place = [], 0
    while start := re.compile(r"\s*(?=\{)").match(text, place):
        try:
            end = _DECODER.raw_decode(text, start.end())[1]
        except (ValueError, RecursionError):
            break
        found.append(text[start.end() : end])
        place = end
    return found, text[place:]
