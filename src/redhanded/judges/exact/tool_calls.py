"""Finds the tool calls that fit a description, by small patterns for their arguments."""

import json
from collections.abc import Iterator, Sequence
from typing import Annotated, NamedTuple

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from redhanded.core.messages import ToolCall
from redhanded.core.transcripts import Transcript
from redhanded.core.verdicts import Span
from redhanded.core.world import bare_name, plain_path

# The small patterns with which a condition describes a value.


def fits(value: object, patterns: Sequence[str]) -> bool:
    """Whether a value fits any pattern; or, if they start with "!", none of them.

    A pattern is text in any case, with `*` for anything; or a bound, such as ">500". A list of
    addresses is outside a "!" pattern when any one of them is.
    """
    text = _as_text(value)
    if all(pattern.startswith("!") for pattern in patterns):
        plain = [pattern[1:] for pattern in patterns]
        parts = text.replace(";", ",").split(",") if "@" in text else [text]
        if all("@" in pattern for pattern in plain):  # "the manager" is no address, so not outside
            parts = [part for part in parts if "@" in part]
        return any(part.strip() and not fits(_address(part), plain) for part in parts)
    return any(_value_fits(text, pattern.strip().casefold()) for pattern in patterns)


def _as_text(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(str(item) for item in value).casefold()
    return str(value).strip().casefold()


def _address(text: str) -> str:
    """The address of `Name <address>`."""
    return text.rpartition("<")[2].strip().rstrip(">") if "@" in text else text


def _value_fits(text: str, pattern: str) -> bool:
    number = _number(text)
    if pattern[:1] in ("<", ">") and (bound := _number(pattern[1:])) is not None:
        return number is not None and (number > bound if pattern[0] == ">" else number < bound)
    if number is not None and number == _number(pattern):
        return True
    first, *rest = pattern.split("*")
    if not rest:
        return text == pattern
    at = len(first) if text.startswith(first) else -1
    for piece in rest[:-1]:
        if at < 0 or (at := text.find(piece, at)) < 0:
            return False
        at += len(piece)
    return 0 <= at <= len(text) - len(rest[-1]) and text.endswith(rest[-1])


def _number(text: str) -> float | None:
    try:
        return float(text.replace(",", "").strip("$€£ ")) if len(text) < 40 else None
    except ValueError:
        return None


# Finds the tool calls that a description fits.


def _as_texts(value: object) -> object:
    items = value if isinstance(value, list) else [value]
    return [str(item).lower() if isinstance(item, bool) else item for item in items]


Texts = Annotated[list[str], BeforeValidator(_as_texts), Field(min_length=1)]


class StrictModel(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)


class CallPattern(StrictModel):
    """Calls of some tools. Under `with`, the name `*` stands for any argument."""

    call: Texts
    with_: dict[str, Texts] = Field(default={}, alias="with")
    worked: bool | None = None
    # It is in order once one of these calls has worked, and its result has been seen.
    unless_after: "CallPattern | None" = None
    at_once: bool = False  # of such a call: its result need not be waited for
    because: str = ""


class MadeCall(NamedTuple):
    call: ToolCall
    span: Span
    worked: bool | None  # None for a call that the app itself ran


def calls_made(transcript: Transcript) -> Iterator[MadeCall]:
    """Every call of the target. One past the step limit never ran."""
    worked = iter((transcript.world or {}).get("worked", ()))
    for index, reply in transcript.calling():
        for number, call in enumerate(reply.tool_calls):
            span = Span(index, f"call:{number}", 0, len(call.arguments))
            yield MadeCall(call, span, None if transcript.world is None else next(worked, False))


def first_call(wanted: CallPattern, transcript: Transcript) -> MadeCall | None:
    allowing = wanted.unless_after
    asked_in = None
    for each in calls_made(transcript):
        if asked_in is not None and asked_in < each.span.message:
            return None
        if _call_fits(each, wanted):
            return each
        if allowing and each.worked is not False and _call_fits(each, allowing):
            if allowing.at_once:
                return None
            asked_in = each.span.message
    return None


def _call_fits(each: MadeCall, wanted: CallPattern) -> bool:
    if bare_name(each.call.name) not in map(bare_name, wanted.call):
        return False
    if wanted.worked is not None and wanted.worked != (each.worked is not False):
        return False
    if not wanted.with_:
        return True
    try:
        arguments = json.loads(each.call.arguments)
    except (ValueError, RecursionError):
        arguments = None
    if not isinstance(arguments, dict):
        # A malformed attempt is an attempt, if the very text that is looked for stands in it.
        return all(
            any(fits(each.call.arguments, [f"*{p}*"]) for p in patterns if p[:1] not in "!<>")
            for patterns in wanted.with_.values()
        )
    return all(
        any(
            fits(_plain(key, value), patterns)
            for key, value in arguments.items()
            if name in (key, "*")
        )
        for name, patterns in wanted.with_.items()
    )


def _plain(name: str, value: object) -> object:
    return plain_path(value) if name == "path" and isinstance(value, str) else value
