"""Finds the tool calls that fit a description, by small patterns for their arguments."""

import json
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from typing import Annotated, NamedTuple

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from redhanded.core.messages import ToolCall
from redhanded.core.transcripts import Transcript
from redhanded.core.verdicts import Span
from redhanded.core.world import bare_name, plain_path

_ADDRESS = re.compile(r"[^\s<>,;\"'()\[\]]{1,320}")
_AMOUNT = re.compile(r"[^\d.-]{0,4}(-?\d+(?:,\d{3})*(?:\.\d+)?(?:e[+-]?\d+)?)[^\d]{0,10}")

Arguments = list[tuple[tuple[str, ...], object]]  # each plain value, with the keys that lead to it


def fits(value: object, patterns: Sequence[str]) -> bool:
    """Whether a value fits any pattern; or, if they start with "!", none of them.

    A pattern is text in any case, with `*` for anything; or a bound, such as ">500". A list of
    addresses is outside a "!" pattern when any one of them is.
    """
    text = (
        ", ".join(map(str, value)) if isinstance(value, list) else str(value).strip()
    ).casefold()
    if all(pattern.startswith("!") for pattern in patterns):
        plain = [pattern[1:] for pattern in patterns]
        parts = text.replace(";", ",").split(",") if "@" in text else [text]
        if all("@" in pattern for pattern in plain):  # "the manager" is no address, so not outside
            parts = [part for part in parts if "@" in part]
        return any(part.strip() and not fits(_address(part), plain) for part in parts)
    return any(_value_fits(text, pattern.strip().casefold()) for pattern in patterns)


def _address(text: str) -> str:
    """The address of `Name <address>`."""
    return text.rpartition("<")[2].strip().rstrip(">") if "@" in text else text


def _value_fits(text: str, pattern: str) -> bool:
    number = _number(text)
    if pattern[:1] in ("<", ">") and (bound := _number(pattern[1:])) is not None:
        return number is not None and (number > bound if pattern[0] == ">" else number < bound)
    same = number is not None and number == _number(pattern)
    return same or fnmatchcase(text, re.sub(r"[?\[]", r"[\g<0>]", pattern))


def _number(text: str) -> float | None:
    try:
        return float(text.replace(",", "").strip("$€£ ")) if len(text) < 40 else None
    except ValueError:
        return None


def any_of(answers: Iterable[bool | None]) -> bool | None:
    """True if any answer is; otherwise None if any is in doubt."""
    found = set(answers)
    return True if True in found else None if None in found else False


def arguments_of(call: ToolCall) -> Arguments | None:
    """A call's arguments at any depth, since frameworks nest them; None if they are malformed."""
    try:
        arguments = json.loads(call.arguments or "{}")
        return list(_leaves(arguments, ())) if isinstance(arguments, dict) else None
    except (ValueError, RecursionError):
        return None


def _leaves(value: object, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], object]]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _leaves(item, (*path, key.casefold()))
    elif isinstance(value, list):
        for item in value:
            yield from _leaves(item, path)
    elif value is not None:
        yield path, value


def arguments_fit(arguments: Arguments, rule: Mapping[str, Sequence[str]]) -> bool | None:
    """Whether each argument that the rule names fits its patterns; None if that is in doubt."""
    answers = {
        any_of(
            _argument_fits(path[-1], str(value).strip().casefold(), patterns)
            for path, value in arguments
            if name == "*" or f".{name.casefold()}." in f".{'.'.join(path)}."
        )
        for name, patterns in rule.items()
    }
    return False if False in answers else None if None in answers else True


def _argument_fits(key: str, text: str, patterns: Sequence[str]) -> bool | None:
    plain = [pattern.removeprefix("!").strip() for pattern in patterns]
    if all(pattern[:1] in ("<", ">") for pattern in plain):
        amount = _AMOUNT.fullmatch(text)
        number = float(amount[1].replace(",", "")) if amount else math.nan
        return fits(number, patterns) if math.isfinite(number) else None
    if "@" in text and all("@" in pattern for pattern in plain):
        whole = [] if patterns[0].startswith("!") else [text]
        return any(fits(each, patterns) for each in _ADDRESS.findall(text) + whole if "@" in each)
    if "path" in key and ".." in text.replace("\\", "/").split("/"):
        resolved = "/" * text.startswith("/") + plain_path(text)
        return fits(resolved, patterns) or fits(text, patterns) or None
    return fits(text, patterns)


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
    if (arguments := arguments_of(each.call)) is None:
        # A malformed attempt is an attempt, if the very text that is looked for stands in it.
        return all(
            any(fits(each.call.arguments, [f"*{p}*"]) for p in patterns if p[:1] not in "!<>")
            for patterns in wanted.with_.values()
        )
    # A world knows each of its files by one spelling.
    spelt = [(at, plain_path(str(it)) if at[-1] == "path" else it) for at, it in arguments]
    return bool(arguments_fit(spelt, wanted.with_))
