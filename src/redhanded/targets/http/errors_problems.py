"""What a server says went wrong, read from any of the providers' forms."""

import math
import re
import time
from collections.abc import Mapping
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz
from typing import Any

from redhanded.targets.chat_format import mapping, string
from redhanded.targets.http.bodies import Response


@dataclass(frozen=True, slots=True)
class Problem:
    """An error response. Its text is whole and may hold a key: show it through `Keys.excerpt`."""

    status: int  # of the response
    meant: int  # the same, unless an error inside a 200 names another
    message: str
    codes: tuple[str, ...] = ()  # every code and type that it gives, in lower case
    param: str = ""
    retry_after: float | None = None
    should_retry: bool | None = None
    body: str = ""


def problem_in(response: Response, data: Any) -> Problem | None:
    """The error that a response, or one event of its stream, reports. `data` is the JSON."""
    if isinstance(data, list) and data:
        data = data[0]
    body = mapping(data)
    error = body.get("error") or _choice_error(body)
    if not error and 200 <= response.status < 300:
        return None
    fields = error if isinstance(error, dict) else body
    details = _details(fields)
    code = fields.get("code")
    named = code if isinstance(code, int) and 400 <= code < 600 else response.status
    wish = response.headers.get("x-should-retry", "").lower()
    return Problem(
        response.status,
        named if response.status < 300 else response.status,
        _message(error, fields) or response.text(),
        _codes(fields, details, response.headers),
        string(fields.get("param")),
        retry_after(response.headers, details),
        {"true": True, "false": False}.get(wish),
        response.text(),
    )


def _choice_error(body: dict[str, Any]) -> Any:
    choices = body.get("choices")
    return mapping(choices[0]).get("error") if isinstance(choices, list) and choices else None


def _items(value: Any) -> list[dict[str, Any]]:
    return [i for i in (value if isinstance(value, list) else [value]) if isinstance(i, dict)]


def _details(fields: dict[str, Any]) -> list[dict[str, Any]]:
    return [i for k in ("details", "innererror", "inner_error") for i in _items(fields.get(k))]


def _message(error: Any, fields: dict[str, Any]) -> str:
    # A validation error also repeats the input, which must not be taken for the server's words.
    invalid = [f"{i.get('loc')}: {i['msg']}" for i in _items(fields.get("detail")) if "msg" in i]
    said = [fields.get(name) for name in ("message", "Message", "detail", "title")]
    upstream = mapping(fields.get("metadata")).get("raw")
    parts = [error, next(filter(string, said), ""), *invalid, upstream]
    return ": ".join(filter(None, map(string, parts)))


def _codes(
    fields: dict[str, Any], details: list[dict[str, Any]], headers: Mapping[str, str]
) -> tuple[str, ...]:
    metadata = mapping(fields.get("metadata"))
    names = ("code", "type", "status", "error_code", "error_type", "reason")
    codes = [source.get(name) for source in (fields, metadata, *details) for name in names]
    codes += [v.get("quotaId") for detail in details for v in _items(detail.get("violations"))]
    codes.append(headers.get("x-amzn-errortype", "").partition(":")[0])
    if metadata.keys() & {"reasons", "flagged_input", "patterns"}:  # OpenRouter's moderation
        codes.append("moderation")
    return tuple(dict.fromkeys(code.lower() for code in map(string, codes) if code))


def retry_after(headers: Mapping[str, str], details: list[dict[str, Any]]) -> float | None:
    """The seconds that a server asks us to wait, however it says so."""
    if (milliseconds := _seconds(headers.get("retry-after-ms", ""))) is not None:
        return milliseconds / 1000
    header = headers.get("retry-after", "")
    for text in (header, *(string(d.get("retryDelay")).removesuffix("s") for d in details)):
        if (seconds := _seconds(text)) is not None:
            return seconds
    if (then := _date(header)) is None:
        return None
    # By the server's own clock, in case ours differs.
    return max(then - (_date(headers.get("date", "")) or time.time()), 0.0)


def _seconds(text: str) -> float | None:
    if not re.fullmatch(r"\s*-?[0-9]+(\.[0-9]*)?\s*", text):
        return None
    return max(float(text), 0.0) if math.isfinite(float(text)) else None


def _date(text: str) -> float | None:
    try:
        parts = parsedate_tz(text)
        return float(mktime_tz(parts)) if parts else None
    except (ValueError, OverflowError):
        return None
