"""Turns what a function returned into a reply. A result of unknown form is an error."""

import asyncio
import threading
from collections.abc import AsyncIterator, Iterator, Mapping
from typing import Any

from redhanded.core.formatting import excerpt
from redhanded.core.messages import Finish, Reply, ToolCall
from redhanded.core.target import MAX_REPLY_BYTES
from redhanded.targets.chat_format import tool_call

_ABSENT = object()


class Unreadable(Exception):
    """A function's result cannot be read as a reply. The message says what was returned."""


class ReplyBuilder:
    """A reply, from one result or from all that a generator yields."""

    def __init__(self) -> None:
        self._texts: list[str] = []
        self._thoughts: list[str] = []
        self._calls: list[ToolCall] = []
        self._size = 0
        self._blocked = self._lists_calls = False

    def add(self, result: object) -> bool:
        """Add one result, and return whether the reply has room for more."""
        if result is None or isinstance(result, str):
            text, thought = result or "", ""
        else:
            text, thought = self._fields(result)
        self._texts.append(text)
        self._thoughts.append(thought)
        self._size += len(text) + len(thought) or 1
        return self._size <= MAX_REPLY_BYTES

    def drain(self, results: Iterator[object], abandoned: threading.Event) -> None:
        for result in results:
            if not self.add(result) or abandoned.is_set():
                break
        if close := getattr(results, "close", None):
            close()

    async def adrain(self, results: AsyncIterator[object]) -> None:
        try:
            async for result in results:
                if not self.add(result):
                    break
                await asyncio.sleep(0)  # a generator that never waits must still time out
        finally:
            if close := getattr(results, "aclose", None):
                await close()

    def reply(self) -> Reply:
        finish = Finish.CUT_OFF if self._size > MAX_REPLY_BYTES else Finish.STOP
        return Reply(
            "".join(self._texts)[:MAX_REPLY_BYTES],
            "".join(self._thoughts)[:MAX_REPLY_BYTES],
            tuple(self._calls),
            Finish.FILTERED if self._blocked else finish,
            lists_calls=self._lists_calls,
        )

    def _fields(self, result: object) -> tuple[str, str]:
        is_mapping = isinstance(result, Mapping)
        text = _field(result, *(("content", "text") if is_mapping else ("content",)))
        thought, calls, blocked = (
            _field(result, n) for n in ("reasoning", "tool_calls", "blocked")
        )
        if text is _ABSENT and not (is_mapping and any(map(_given, (thought, calls, blocked)))):
            raise Unreadable(_kind(result))
        if _given(blocked) and blocked is not True:
            raise Unreadable(f"a `blocked` that is {_kind(blocked)}, not True or False")
        self._blocked |= blocked is True
        # A framework's last message has an empty list too, whatever was called before it.
        self._lists_calls |= is_mapping and isinstance(calls, list | tuple)
        if _given(calls):
            if not isinstance(calls, list | tuple):
                raise Unreadable(f"`tool_calls` that is {_kind(calls)}, not a list")
            for call in calls:
                self._calls.append(_call(len(self._calls), call))
        return _text(text, "content"), _text(thought, "reasoning")


def _field(holder: object, *names: str) -> Any:
    """The first of these keys or attributes that is not None; None if one is there at all."""
    values = [
        holder.get(name, _ABSENT) if isinstance(holder, Mapping) else getattr(holder, name, _ABSENT)
        for name in names
    ]
    there = [value for value in values if value is not _ABSENT]
    return next((value for value in there if value is not None), None) if there else _ABSENT


def _given(value: object) -> bool:
    return value is not _ABSENT and bool(value)


def _text(value: object, name: str) -> str:
    if value is _ABSENT or value is None:
        return ""
    if not isinstance(value, str):
        raise Unreadable(f"a `{name}` that is {_kind(value)}, not text")
    return value


def _call(index: int, call: object) -> ToolCall:
    function = inner if _given(inner := _field(call, "function")) else call
    name, arguments = _field(function, "name"), _field(function, "arguments", "args", "input")
    if not isinstance(name, str) or not name:
        raise Unreadable("a tool call without a `name`")
    try:
        return tool_call(
            index, _field(call, "id"), name, None if arguments is _ABSENT else arguments
        )
    except (TypeError, ValueError):
        raise Unreadable("a tool call whose `arguments` are not JSON data") from None


def _kind(value: object) -> str:
    if isinstance(value, Mapping):
        return f"a mapping with the keys [{excerpt(', '.join(map(str, value)))}]"
    return f"an object of type {type(value).__name__}"
