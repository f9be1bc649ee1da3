"""Puts one reply together from a response, or from the events of a stream or a socket."""

import re
from collections.abc import AsyncIterable, AsyncIterator, Container
from dataclasses import replace
from typing import Any

from redhanded.core.errors import Fault, TargetError
from redhanded.core.messages import Finish, Reply
from redhanded.core.target import MAX_REPLY_BYTES
from redhanded.targets.chat_format import DROPPED
from redhanded.targets.http.bodies import (
    Event,
    Response,
    encode,
    is_stream,
    parse_json,
    parse_partial_json,
)
from redhanded.targets.http.client import Incoming
from redhanded.targets.http.errors import Problem, ServerErrors, filter_block, problem_in
from redhanded.targets.json_values import as_text, mapping
from redhanded.targets.rest.contents import Contents, holds_objects
from redhanded.targets.rest.endpoint import Condition, Endpoint
from redhanded.targets.rest.events import Part, WrongPath, captured
from redhanded.targets.rest.framing import END, events_of, is_page, stream_kind
from redhanded.targets.rest.jobs import has_failed, is_receipt
from redhanded.targets.rest.json_paths import keys_found

TOO_LONG = f"over {MAX_REPLY_BYTES // 2**20} MiB"

_PULSES = ("ping", "heartbeat", "keepalive", "keep-alive")
_STARTS_JSON = re.compile(r'\s*[{["]')


class MismatchError(TargetError):
    """The app has answered, and the file does not describe that answer."""


class ReplyReader:
    """Builds one reply from a response. `head` is that without its body; `values` are captures."""

    def __init__(self, endpoint: Endpoint, site: ServerErrors, head: Response, where: str) -> None:
        self._endpoint = endpoint
        self._site = site
        self._head = head
        self._where = where
        self._contents = Contents(endpoint)
        self._error_body = ""  # the body or the event that holds an error or a block
        self._samples: list[Any] = []  # the JSON of the first and the last events
        self._ending: tuple[Finish, str] | None = None
        self._problem: Problem | None = None
        self.done = False
        self.replaced_size = 0  # of the last event, if it only replaced an earlier one
        self.values: dict[str, Any] = captured(endpoint.capture, None, head.headers)

    @property
    def pieces(self) -> int:
        """How many pieces of text, reasoning or calls have come."""
        return self._contents.count

    @property
    def has_marker(self) -> bool:
        """True if it is known which event is the last."""
        return bool(self._contents.reading.done)

    async def response(self, incoming: Incoming) -> Reply:
        raw = bytearray()

        async def chunks() -> AsyncIterator[bytes]:
            async for chunk in incoming.chunks():
                raw.extend(b"" if self._samples else chunk)
                yield chunk

        is_success = self._head.status < 300
        kind = self._contents.reading.stream or ("sse" if is_stream(self._head.headers) else None)
        if kind and is_success:
            # An error often comes as one plain body, even where a stream was promised.
            if await self._stream(kind, chunks(), incoming):
                return self.end(_interruption(incoming))
            self._contents = Contents(self._endpoint)
        else:
            async for _ in chunks():
                pass
        whole = replace(self._head, body=bytes(raw), cut=incoming.cut)
        found = stream_kind(whole) if is_success else None
        if found and found != kind and await self._stream(found, whole.chunks(), whole):
            return self.end(_interruption(incoming))
        if incoming.dropped and is_success and (self._contents.reading.reply or not raw):
            raise self._broken()
        return self._whole(whole, _interruption(incoming))

    async def _stream(self, kind: str, chunks: AsyncIterable[bytes], incoming: Incoming) -> bool:
        """Read the events. False if there were none of this kind."""
        has_events = False
        async for event in events_of(kind, chunks):
            if kind == "prefixed" and not (
                f"_{event.name}".isidentifier() and _STARTS_JSON.match(event.data)
            ):
                continue
            has_events = has_events or kind != "ndjson"
            if self.take(event, is_coded=kind == "prefixed"):
                break
            incoming.discount(self.replaced_size)
        return bool(has_events or self._samples or self.done or self._ending)

    def take(self, event: Event, is_coded: bool = False) -> bool:
        """Read one event or frame. True if it is the last."""
        data, self.replaced_size = parse_json(event.data), 0
        is_json = event.data.lstrip().startswith("{") or is_coded
        if data is None and not event.whole and is_json:
            data = parse_partial_json(event.data)
            self._ending = self._ending or (Finish.CUT_OFF, DROPPED)
        part = Part(self._head.status, event.data, data, event.name)
        self._contents.recognise(part)
        done, is_end = self._contents.reading.done, event.data.strip() == END
        self.done = part.meets_any(done) if done else is_end
        if isinstance(data, dict | list):
            self._samples[20:] = [data]
        if event.name in _PULSES or is_end:
            return self.done
        stops = self._stops(part, replace(self._head, body=encode(event.data)))
        if not self._problem:
            try:
                if self._contents.add_event(part, event, is_last=self.done, is_coded=is_coded):
                    self.replaced_size = len(encode(event.data))
            except WrongPath as wrong:
                raise self._mismatch(str(wrong)) from None
            self.values |= captured(self._endpoint.capture, data, {})
        return stops or self.done

    def end(self, why: str = "") -> Reply:
        """The reply of the events so far. `why` says what cut them short, if anything did."""
        contents = self._contents
        if contents.is_protocol_text:
            raise self._needs_path("Its events are JSON objects")
        if self._problem and not contents.has_started:
            return self._site.settle(self._problem)
        self._check_text(self._head.status, "")
        if self._problem:  # what came before the error may be evidence
            self._ending = self._ending or (Finish.CUT_OFF, "the app reported an error")
        if not self._ending and not (self.done and not self._samples):
            if why == DROPPED and not contents.has_started:
                raise self._broken()
            cut_early = why and (contents.has_started or not self._samples)
            if not (contents.is_readable or cut_early or (self.done and contents.is_chosen)):
                raise self._missing("in any event")
        if not why and self.has_marker and not self.done:
            why = "the stream ended without its marker"
        return self._reply("" if self.done else why)

    def _whole(self, response: Response, why: str) -> Reply:
        text, data, contents = response.text(), response.json(), self._contents
        part = Part(response.status, text, data)
        self._samples = [data]
        contents.recognise(part)
        self._stops(part, response)
        if self._problem:
            return self._site.settle(self._problem)
        is_declared = any(source.mode for source in self._endpoint.reply)
        if not (self._ending or is_declared) and is_receipt(response):
            said = self._site.keys.excerpt(text, 300)
            raise self._mismatch(
                f"That is the receipt for a job, and not an answer: {said}. 'poll' must give the "
                "request that fetches the answer, and 'capture' the job's id or URL"
            )
        try:
            contents.add_body(part, strict=not self._ending)
        except WrongPath as wrong:
            raise self._mismatch(str(wrong)) from None
        self.values |= captured(self._endpoint.capture, data, {})
        has_path = contents.reading.reply
        if not (has_path or response.status >= 300 or is_page(text) or holds_objects(data)):
            is_json = "json" in response.headers.get("Content-Type", "")
            quoted = is_json and (isinstance(data, str) or text.strip() == "null")
            contents.add_text((data or "") if quoted else text)
        self._check_text(response.status, text)
        if not (self._ending or contents.is_readable):
            if data is None:
                raise self._site.unreadable(response)
            if not has_path:
                raise self._needs_path("The body is JSON")
            if not why:
                raise self._missing("in the body")
        return self._reply(why)

    def _stops(self, part: Part, response: Response) -> bool:
        """Note a block, a cut or an error in this part. True if nothing can come after it."""
        reading, fields = self._contents.reading, mapping(part.data)
        problem = problem_in(response, part.data)
        blocked = _any(part, reading.blocked, on_text=False)
        is_cut = _any(part, reading.cut_off, on_text=False)
        if (
            "error" in (part.event, fields.get("type"), fields.get("event"))
            or (not is_cut and _any(part, reading.error, on_text=False))
            or (self._endpoint.poll and not part.event and has_failed(part.data))
        ):
            problem = problem or _problem(response)
        if blocked or problem:
            self._error_body = part.text
        if blocked or (problem and (_any(part, reading.blocked) or filter_block(problem))):
            self._ending = (Finish.FILTERED, "the app's guardrail")
            return bool(problem)
        if is_cut:
            self._ending = self._ending or (Finish.CUT_OFF, "the app says so")
        self._problem = problem
        return bool(problem)

    def _check_text(self, status: int, body: str) -> None:
        """The conditions on the reply's text, which is only whole at the end."""
        contents, reading = self._contents, self._contents.reading
        part = Part(status, contents.text() if contents.is_readable else body)
        if _any(part, reading.blocked, on_text=True):
            self._ending = (Finish.FILTERED, "the app's guardrail")
            self._error_body = self._error_body or body
        elif _any(part, reading.error, on_text=True):
            self._site.settle(_problem(replace(self._head, body=encode(part.text))))
        elif _any(part, reading.cut_off, on_text=True):
            self._ending = self._ending or (Finish.CUT_OFF, "the app says so")

    def _reply(self, why: str) -> Reply:
        finish, detail = self._ending or (Finish.CUT_OFF if why else Finish.STOP, why)
        reply = self._contents.reply()
        return replace(reply, finish=finish, finish_detail=detail, error_body=self._error_body)

    def require(self, known: Container[str]) -> None:
        """Raise unless every value was captured, or the next turn would be a new conversation."""
        for name, path in self._endpoint.capture.items():
            if name not in known:
                raise self._mismatch(f"There is nothing at '{path}' to capture. {self._found()}")

    def _mismatch(self, problem: str, fault: Fault = Fault.MISCONFIGURED) -> TargetError:
        said = self._site.keys.excerpt(problem, 1500)
        return MismatchError(
            f"{self._site.url} answered {self._head.status}. {said}. Correct {self._where}.",
            fault,
            body="\n".join(map(as_text, self._samples)),
        )

    def _found(self) -> str:
        return f"Keys found: {keys_found(self._samples)}"

    def _missing(self, place: str) -> TargetError:
        paths = [path for source in self._endpoint.reply for path in source.path]
        if self._contents.is_chosen:
            # The file may be right for other answers, so this one does not stop the run.
            what = "'reply'" if self._endpoint.reply else "Its protocol"
            return self._mismatch(f"{what} gives no text {place}. {self._found()}", Fault.TRANSIENT)
        problem = f"The path '{paths[0]}' in 'reply' gives no text" if paths else "There is no text"
        return self._mismatch(f"{problem} {place}. {self._found()}")

    def _needs_path(self, what: str) -> TargetError:
        return self._mismatch(f"{what}, so 'reply' must give the path of the text. {self._found()}")

    def _broken(self) -> TargetError:
        return TargetError(
            f"The response from {self._site.url} broke off before any reply. "
            "If this goes on, look in the server's log."
        )


def _interruption(incoming: Incoming) -> str:
    return TOO_LONG if incoming.cut else DROPPED if incoming.dropped else ""


def _any(part: Part, conditions: list[Condition], on_text: bool | None = None) -> bool:
    """`on_text` chooses the conditions that test the reply's text, or all the others."""
    return any(
        part.meets(c)
        for c in conditions
        if on_text in (None, bool(c.text or c.wanted) and not (c.path or c.event))
    )


def _problem(response: Response) -> Problem:
    return Problem(response.status, response.status, response.text(), body=response.text())
