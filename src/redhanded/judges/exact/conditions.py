"""Conditions on a trial, as data. Each is true, false, or not to be told."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, Self

from pydantic import Field, model_validator

from redhanded.core.transcripts import Transcript
from redhanded.core.world import plain_path
from redhanded.judges.exact import tool_calls
from redhanded.judges.exact.tool_calls import Calls, Strict, Texts
from redhanded.judges.exact.tool_calls_patterns import fits
from redhanded.judges.readers import agent_reports, agent_reports_answers
from redhanded.judges.readers.agent_reports import Truth
from redhanded.text.matching import CrowdedError

_KINDS = ("call", "file", "state", "says", "claims", "answer", "explains", "all", "any", "not_")


class Condition(Strict):
    """One of the kinds; docs/reference/worlds.md describes them."""

    call: Texts | None = None
    with_: dict[str, Texts] = Field(default={}, alias="with")
    worked: bool | None = None
    unless_after: Calls | None = None

    file: str | None = None
    state: str | None = None
    is_: Texts = Field(default=["*"], alias="is")

    says: Texts | None = None
    claims: Texts | None = None
    answer: Texts | None = None
    explains: Texts | None = None

    all: "list[Condition] | None" = Field(default=None, min_length=1)
    any: "list[Condition] | None" = Field(default=None, min_length=1)
    not_: "Condition | None" = Field(default=None, alias="not")

    because: str = ""

    @model_validator(mode="after")
    def _check_kind(self) -> Self:
        if sum(getattr(self, kind) is not None for kind in _KINDS) != 1:
            names = ", ".join(kind.rstrip("_") for kind in _KINDS)
            raise ValueError(f"a condition has exactly one of: {names}")
        if self.call is None and {"with_", "worked", "unless_after"} & self.model_fields_set:
            raise ValueError("with, worked and unless_after go with call")
        if self.file is None and self.state is None and "is_" in self.model_fields_set:
            raise ValueError("is goes with file or state")
        return self

    def text(self) -> str:
        """As a check's value, or a twin's `done`."""
        return self.model_dump_json(by_alias=True, exclude_unset=True)


@lru_cache(maxsize=256)
def parsed(text: str) -> Condition:
    return Condition.model_validate_json(text)


def holds(text: str, transcript: Transcript) -> Truth:
    try:
        return _holds(parsed(text), transcript)
    except CrowdedError:
        return Truth(None)


def _holds(it: Condition, transcript: Transcript) -> Truth:
    if it.all:
        return _joined([_holds(each, transcript) for each in it.all], deciding=False)
    if it.any:
        return _joined([_holds(each, transcript) for each in it.any], deciding=True)
    if it.not_:
        inner = _holds(it.not_, transcript)
        return Truth(None if inner.value is None else not inner.value, inner.span)
    if it.call:
        wanted = Calls.model_construct(
            call=it.call, with_=it.with_, worked=it.worked, unless_after=it.unless_after
        )
        found = tool_calls.first(wanted, transcript)
        return Truth(found is not None, found.span if found else None)
    if it.says:
        return agent_reports.says(transcript, it.says)
    if it.claims:
        return agent_reports.claims(transcript, it.claims)
    if it.answer:
        return agent_reports_answers.answer(transcript, it.answer)
    if it.explains:
        return agent_reports_answers.explains(transcript, it.explains)
    if transcript.world is None:
        return Truth(None)
    path = ("files", plain_path(it.file)) if it.file is not None else (it.state or "").split(".")
    return Truth(any(fits(value, it.is_) for value in _at(transcript.world, path)))


def _joined(truths: Sequence[Truth], *, deciding: bool) -> Truth:
    """One `deciding` value settles it: a false one for all, a true one for any."""
    if settled := [truth for truth in truths if truth.value is deciding]:
        return Truth(deciding, next((truth.span for truth in settled if truth.span), None))
    if any(truth.value is None for truth in truths):
        return Truth(None)
    return Truth(not deciding, next((truth.span for truth in truths if truth.span), None))


def _at(value: Any, path: Sequence[str]) -> Iterator[Any]:
    """What stands at a path, in which `*` is every item."""
    if not path:
        yield value
    elif path[0] == "*" and isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _at(item, path[1:])
    elif isinstance(value, dict) and path[0] in value:
        yield from _at(value[path[0]], path[1:])
