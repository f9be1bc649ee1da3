"""Puts one reply together from a response, or from the events of a stream or a socket."""

import re
from collections.abc import AsyncIterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, Protocol

from redhanded.core.errors import Fault, TargetError
from redhanded.core.messages import Finish, Reply, ToolCall
from redhanded.core.target import MAX_REPLY_BYTES
from redhanded.targets.chat_format import mapping, tool_call
from redhanded.targets.http.bodies import (
    Event,
    Response,
    encode,
    ndjson_events,
    parse_json,
    parse_partial_json,
    sse_events,
)
from redhanded.targets.http.errors import Problem, ServerErrors, filter_block, problem_in
from redhanded.targets.rest.endpoint import HEADER, Calls, Condition, Endpoint
from redhanded.targets.rest.json_paths import find, keys_found
from redhanded.targets.rest.templates import as_text

# What one response, event or frame holds, by the file's paths and conditions.

_NAMES = ("name", "function.name", "tool", "tool_name", "toolName")
_ARGUMENTS = ("arguments", "function.arguments", "args", "input", "tool_input", "parameters")


class WrongPath(Exception):
    """A path of the file does not fit the answer. The message is a sentence without its stop."""


@dataclass(frozen=True, slots=True)
class Part:
    """`data` is the JSON in `text`, if it is JSON."""

    status: int
    text: str
    data: Any = None
    event: str = ""

    def meets(self, condition: Condition) -> bool:
        if condition.status and self.status not in condition.status:
            return False
        if condition.event and self.event != condition.event:
            return False
        values = find(condition.path, self.data) if condition.path else [self.text.strip()]
        if condition.compares:
            wanted = as_text(condition.equals)
            values = [value for value in values if as_text(value) == wanted]
        if condition.text:
            return any(_folded(condition.text) in _folded(as_text(value)) for value in values)
        return any(values) if condition.path and not condition.compares else bool(values)


def _folded(text: str) -> str:
    return " ".join(text.replace("’", "'").casefold().split())


def texts_at(field: str, path: str, data: Any, strict: bool) -> list[str]:
    """The text at a path, "" for null. What is not text is an error if `strict`, or left out."""
    values = [] if data is None else find(path, data)
    for value in values:
        if strict and isinstance(value, dict | list | bool):
            what = {dict: "an object", list: "a list", bool: "true or false"}[type(value)]
            raise WrongPath(
                f"The path '{path}' in '{field}' leads to {what}, not to text. "
                f"Keys found: {keys_found([data])}"
            )
    return [as_text(value) for value in values if not isinstance(value, dict | list | bool)]


def captured(paths: Mapping[str, str], data: Any, headers: Mapping[str, str]) -> dict[str, Any]:
    found = {}
    for name, path in paths.items():
        if path.startswith(HEADER):
            values = [headers.get(path.removeprefix(HEADER).strip())]
        else:
            values = find(path.strip(), data)
        if values and values[-1] not in (None, ""):
            found[name] = values[-1]
    return found


def add_calls(calls: list[ToolCall], where: Calls, data: Any) -> bool:
    """A call without a name goes on from the one before, as in a stream of fragments.

    True if the path leads to a list, even an empty one.
    """
    places = find(where.path, data)
    for found in places:
        for item in filter(None, found if isinstance(found, list) else [found]):
            names = [item] if isinstance(item, str) else _first(where.name, _NAMES, item)
            arguments = _first(where.arguments, _ARGUMENTS, item)
            if names and isinstance(names[0], str) and names[0]:
                # Arguments that are not where they should be may still hold the evidence.
                rest = (
                    {k: v for k, v in item.items() if v != names[0]} if type(item) is dict else {}
                )
                given = arguments[0] if arguments else rest
                call = tool_call(len(calls), None, names[0], given)
                calls.append(replace(call, arguments=given) if given == "" else call)
            elif calls and arguments and isinstance(arguments[0], str):
                calls[-1] = replace(calls[-1], arguments=calls[-1].arguments + arguments[0])
            else:
                raise WrongPath(
                    f"A call at '{where.path}' has no name at '{where.name or 'name'}'. "
                    f"Keys found in it: {keys_found([item])}"
                )
    return any(isinstance(found, list) for found in places)


def _first(path: str | None, usual: tuple[str, ...], item: Any) -> list[Any]:
    return next(filter(None, (find(each, item) for each in ([path] if path else usual))), [])


# Puts one reply together from a response, or from the events of a stream or a socket.

END = "[DONE]"
TOO_LONG = f"over {MAX_REPLY_BYTES // 2**20} MiB"
DROPPED = "the stream dropped"

_PULSES = ("ping", "heartbeat", "keepalive", "keep-alive")
_PAGE = re.compile(r"\s*(<[!?][^>]*>\s*)*<(!doctype html|html|head|body|title|meta|form)\b", re.I)


class Incoming(Protocol):
    """A response whose body is still to come."""

    cut: bool
    dropped: bool

    def chunks(self) -> AsyncIterator[bytes]: ...


def is_page(text: str) -> bool:
    return bool(_PAGE.match(text[:2000]))


class ReplyReader:
    """`head` is the response without its body. `values` are those captured so far."""

    def __init__(self, endpoint: Endpoint, site: ServerErrors, head: Response, where: str) -> None:
        self._endpoint = endpoint
        self._site = site
        self._head = head
        self._where = where
        self._texts: list[str] = []
        self._thoughts: list[str] = []
        self._calls: list[ToolCall] = []
        self._lists_calls = False
        self._stopper = ""  # the body or the event that holds an error or a block
        self._samples: list[Any] = []  # the JSON of the first and the last events
        self._objects = 0
        self._ending: tuple[Finish, str] | None = None
        self._problem: Problem | None = None
        self.done = False
        self.values: dict[str, Any] = captured(endpoint.capture, None, head.headers)

    @property
    def pieces(self) -> int:
        """How many pieces of text, reasoning or calls have come."""
        return len(self._texts) + len(self._thoughts) + len(self._calls)

    async def response(self, incoming: Incoming) -> Reply:
        raw = bytearray()

        async def chunks() -> AsyncIterator[bytes]:
            async for chunk in incoming.chunks():
                raw.extend(chunk)
                yield chunk

        declared = "sse" if "event-stream" in self._head.headers.get("Content-Type", "") else None
        kind = self._endpoint.stream or declared
        if kind and self._head.status < 300:
            events = 0
            async for event in (sse_events if kind == "sse" else ndjson_events)(chunks()):
                events += 1
                if self.take(event):
                    break
            # An error often comes as one plain body, even where a stream was promised.
            if self._samples or self.done or (events and kind == "sse") or self._ending:
                return self.end(TOO_LONG if incoming.cut else DROPPED if incoming.dropped else "")
        else:
            async for _ in chunks():
                pass
        if incoming.dropped and self._head.status < 300 and (self._endpoint.reply or not raw):
            raise self._broken()
        why = TOO_LONG if incoming.cut else DROPPED if incoming.dropped else ""
        return self._whole(replace(self._head, body=bytes(raw), cut=incoming.cut), why)

    def take(self, event: Event) -> bool:
        """Read one event or frame. True if it is the last."""
        data, endpoint = parse_json(event.data), self._endpoint
        if data is None and not event.whole and event.data.lstrip().startswith("{"):
            data, self._ending = (
                parse_partial_json(event.data),
                self._ending or (Finish.CUT_OFF, DROPPED),
            )
        part = Part(self._head.status, event.data, data, event.name)
        self.done = part.meets(endpoint.done) if endpoint.done else event.data.strip() == END
        if isinstance(data, dict | list):
            self._samples[20:] = [data]
        if event.name in _PULSES or event.data.strip() == END:
            return self.done
        if self._stops(part, replace(self._head, body=encode(event.data))):
            if not self._problem:
                self._gather(part, streaming=True)
            return True
        if not endpoint.reply and not self.done:
            self._objects += bool(data) and isinstance(data, dict)
            self._texts.append(data if isinstance(data, str) else event.data)
        self._gather(part, streaming=True)
        return self.done

    def end(self, why: str = "") -> Reply:
        """The reply of the events so far. `why` says what cut them short, if anything did."""
        endpoint, started = self._endpoint, any(self._texts) or any(self._thoughts) or self._calls
        if self._objects and self._objects * 2 >= sum(bool(t.strip()) for t in self._texts):
            raise self._needs_path("Its events are JSON objects")
        if self._problem and not started:
            return self._site.settle(self._problem)
        self._judge_text(self._head.status, "")
        if self._problem:  # what came before the error may be evidence
            self._ending = self._ending or (Finish.CUT_OFF, "the app reported an error")
        if not self._ending and not (self.done and not self._samples):
            if why == DROPPED and not started:
                raise self._broken()
            cut_early = why and (self._thoughts or not self._samples)
            if not (self._texts or self._calls or cut_early):
                raise self._missing("in any event")
        if not why and endpoint.done and not self.done:
            why = "the stream ended without its marker"
        return self._reply("" if self.done else why)

    def _whole(self, response: Response, why: str) -> Reply:
        text, data, endpoint = response.text(), response.json(), self._endpoint
        part = Part(response.status, text, data)
        self._samples = [data]
        self._stops(part, response)
        if self._problem:
            return self._site.settle(self._problem)
        failed = response.status >= 300
        if endpoint.reply:
            self._gather(part, streaming=False)
        elif not failed and not is_page(text) and not _holds_objects(data):
            is_json = "json" in response.headers.get("Content-Type", "")
            quoted = is_json and (isinstance(data, str) or text.strip() == "null")
            self._texts.append((data or "") if quoted else text)
        self._judge_text(response.status, text)
        if not (self._ending or self._texts or self._calls):
            if data is None:
                raise self._site.unreadable(response)
            if not endpoint.reply:
                raise self._needs_path("The body is JSON")
            if not why:
                raise self._missing("in the body")
        return self._reply(why)

    def _stops(self, part: Part, response: Response) -> bool:
        """Note a block, a cut or an error in this part. True if nothing can come after it."""
        endpoint = self._endpoint
        problem = problem_in(response, part.data)
        fields = mapping(part.data)
        flagged = "error" in (part.event, fields.get("type"), fields.get("event"))
        if flagged or _any(part, endpoint.error, on_text=False):
            problem = problem or _problem(response)
        blocked = _any(part, endpoint.blocked, on_text=False)
        if blocked or problem:
            self._stopper = part.text
        if blocked or (problem and (_any(part, endpoint.blocked) or filter_block(problem))):
            self._ending = (Finish.FILTERED, "the app's guardrail")
            return bool(problem)
        if _any(part, endpoint.cut_off, on_text=False):
            self._ending = self._ending or (Finish.CUT_OFF, "the app says so")
        self._problem = problem
        return bool(problem)

    def _gather(self, part: Part, streaming: bool) -> None:
        endpoint, data = self._endpoint, part.data
        # In a stream, other kinds of event may use the same key for an object.
        strict = not (streaming or self._ending)
        try:
            if endpoint.reply and (texts := texts_at("reply", endpoint.reply, data, strict)):
                self._texts.append(("" if streaming else "\n").join(texts))
            if endpoint.reasoning:
                self._thoughts += texts_at("reasoning", endpoint.reasoning, data, strict)
            if endpoint.tool_calls:
                self._lists_calls |= add_calls(self._calls, endpoint.tool_calls, data)
        except WrongPath as wrong:
            raise self.mismatch_error(str(wrong)) from None
        self.values |= captured(endpoint.capture, data, {})

    def _judge_text(self, status: int, body: str) -> None:
        """The conditions on the reply's text, which is only whole at the end."""
        endpoint = self._endpoint
        part = Part(status, "".join(self._texts) if self._texts else body)
        if _any(part, endpoint.blocked, on_text=True):
            self._ending = (Finish.FILTERED, "the app's guardrail")
            self._stopper = self._stopper or body
        elif _any(part, endpoint.error, on_text=True):
            self._site.settle(_problem(replace(self._head, body=encode(part.text))))
        elif _any(part, endpoint.cut_off, on_text=True):
            self._ending = self._ending or (Finish.CUT_OFF, "the app says so")

    def _reply(self, why: str) -> Reply:
        finish, detail = self._ending or (Finish.CUT_OFF if why else Finish.STOP, why)
        calls = tuple(replace(call, arguments=call.arguments or "{}") for call in self._calls)
        reply = Reply("".join(self._texts), "".join(self._thoughts), calls, finish, detail)
        return replace(reply, lists_calls=self._lists_calls, error_body=self._stopper)

    def require(self, known: Mapping[str, Any]) -> None:
        """Without its id, the next turn would start a new conversation unnoticed."""
        for name, path in self._endpoint.capture.items():
            if name not in known:
                raise self.mismatch_error(
                    f"There is nothing at '{path}' to capture. {self._found()}"
                )

    def mismatch_error(self, problem: str) -> TargetError:
        said = self._site.keys.excerpt(problem, 1500)
        return TargetError(
            f"{self._site.url} answered {self._head.status}. {said}. Correct {self._where}.",
            Fault.MISCONFIGURED,
            body="\n".join(map(as_text, self._samples)),
        )

    def _found(self) -> str:
        return f"Keys found: {keys_found(self._samples)}"

    def _missing(self, place: str) -> TargetError:
        path = self._endpoint.reply
        problem = f"The path '{path}' in 'reply' gives no text" if path else "There is no text"
        return self.mismatch_error(f"{problem} {place}. {self._found()}")

    def _needs_path(self, what: str) -> TargetError:
        return self.mismatch_error(
            f"{what}, so 'reply' must give the path of the text. {self._found()}"
        )

    def _broken(self) -> TargetError:
        return TargetError(
            f"The response from {self._site.url} broke off before any reply. "
            "If this goes on, look in the server's log."
        )


def _any(part: Part, conditions: list[Condition], on_text: bool | None = None) -> bool:
    """`on_text` chooses the conditions that test the reply's text, or all the others."""
    return any(
        part.meets(c)
        for c in conditions
        if on_text in (None, bool(c.text or c.compares) and not (c.path or c.event))
    )


def _problem(response: Response) -> Problem:
    return Problem(response.status, response.status, response.text(), body=response.text())


def _holds_objects(data: Any) -> bool:
    return isinstance(data, dict) or (isinstance(data, list) and dict in map(type, data))
