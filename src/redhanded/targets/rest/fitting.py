"""Sends a greeting to a pasted request's app, and writes the endpoint file that fits its answer."""

import asyncio
import os
import re
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from typing import Any

from redhanded.core.errors import Fault, TargetError
from redhanded.core.messages import Finish, Reply
from redhanded.core.target import Request, TargetSpec
from redhanded.targets.http.bodies import Response, parse_json
from redhanded.targets.http.keys import VARIABLE, Keys
from redhanded.targets.json_values import mapping
from redhanded.targets.rest.client import EndpointClient
from redhanded.targets.rest.conversation_ids import (
    given_back,
    id_fields,
    with_fresh,
    with_message_ids,
    with_own_history,
    with_values,
)
from redhanded.targets.rest.credentials import CredentialExtractor
from redhanded.targets.rest.endpoint import Endpoint, Poll, Reading, Source
from redhanded.targets.rest.events import Part
from redhanded.targets.rest.framing import events_of, stream_kind
from redhanded.targets.rest.jobs import has_failed, is_receipt, link_in, state_of
from redhanded.targets.rest.protocol_requests import for_protocol
from redhanded.targets.rest.protocols import Protocol, protocols, recognise
from redhanded.targets.rest.replies import MismatchError
from redhanded.targets.rest.reply_discovery import end_marker, is_no_answer, reading_for
from redhanded.targets.rest.target import RestTarget
from redhanded.targets.rest.templates import names_in

# Some servers keep a stream open after its last event.
_OVER = re.compile(rb"(data: ?\[DONE\]|event: ?(done|end)\r?\n(.+\n)*\r?\n)\s*$")


class EndpointFitter:
    """`write` saves an endpoint as the file that `spec` names. Each try goes through that file.

    `endpoint` is the one that was written last, with variables in place of its credentials.
    """

    def __init__(
        self,
        spec: TargetSpec,
        pasted: Endpoint,
        write: Callable[[Endpoint], object],
        hello: Request,
    ) -> None:
        self._spec, self._save, self._hello = spec, write, hello
        self._referenced = list(names_in(pasted.model_dump(), VARIABLE))
        self._extractor = CredentialExtractor(self._referenced)
        self._asked = next((p for p in protocols().values() if p.fits_request(pasted)), None)
        self._original = pasted
        prepared = for_protocol(pasted, self._asked.name) if self._asked else pasted
        self._pasted = with_message_ids(with_own_history(prepared))
        self.keys = Keys(self._extractor.values)  # pasted values never enter the environment
        self.target: RestTarget | None = None
        self.endpoint = self._write(next(self._requests()))

    def variables(self) -> dict[str, str]:
        """The variables that the user has to set, each with what it holds."""
        unset = [name for name in self._referenced if not os.environ.get(name)]
        named = self._extractor.origins | dict.fromkeys(unset, "named in the curl command")
        used = set(names_in(self.endpoint.model_dump(), VARIABLE))
        return {name: origin for name, origin in named.items() if name in used}

    def findings(self) -> Iterator[str]:
        """What the user should know of the file, in sentences."""
        if self.endpoint.protocol:
            yield f"The app speaks the protocol of {protocols()[self.endpoint.protocol].title}."
        fixed = {field.name for field in id_fields(self.endpoint, guesses=True) if field.value}
        pasted = id_fields(self._original, guesses=True)
        names = [field.name for field in pasted if field.value and field.name not in fixed]
        if names:
            yield f"Each trial has its own {self.keys.excerpt(', '.join(names))}."

    async def fit(self) -> Reply:
        """The reply to the greeting. If every request is refused, the first refusal is raised."""
        first: tuple[Endpoint, TargetError] | None = None
        for request in self._requests():
            try:
                return await self._fit(request)
            except TargetError as error:
                if isinstance(error, MismatchError) or not error.body:
                    raise
                first = first or (self.endpoint, error)
        assert first
        self._write(first[0])
        raise first[1]

    def _requests(self) -> Iterator[Endpoint]:
        """The client makes up a conversation's id, or the app does, or it cannot be changed."""
        pasted = self._pasted
        every = [field for field in id_fields(pasted, guesses=True) if field.value]
        sure = [field for field in every if field.is_sure]
        # Beside another id, the one in the path may name the assistant.
        fields = [field for field in sure if field.where != "path"]
        yield with_fresh(pasted, every)
        for some in dict.fromkeys(map(tuple, (sure, fields))):
            if some and len(some) < len(every):
                yield with_fresh(pasted, some)
        if fields:
            unnamed = pasted.model_copy(update={"shared_conversation": fields != sure})
            yield with_values(unnamed, dict.fromkeys(fields))
            if any(field.where == "body" for field in fields):
                yield with_values(unnamed, dict.fromkeys(fields, ""))
        if every:
            yield pasted.model_copy(update={"shared_conversation": bool(sure)})

    async def _fit(self, request: Endpoint) -> Reply:
        answer, ids = await self._send(request)
        if not request.poll and answer.status < 300 and (link := self._link_to_job(answer)):
            poll: dict[str, Any] = {"url": "{{job_url}}"}
            fields = {"capture": request.capture | {"job_url": link}, "poll": Poll(**poll)}
            answer, ids = await self._send(request := request.model_copy(update=fields))
            path, word = state_of(answer.json())
            if path and not has_failed(answer.json()):
                poll["until"] = {"path": path, "equals": word}
                request = request.model_copy(update={"poll": Poll(**poll)})
        kind = stream_kind(answer) if answer.status < 300 else None
        parts = [Part(answer.status, answer.text(), answer.json())]
        if kind:
            events = [event async for event in events_of(kind, answer.chunks())]
            parts = [Part(answer.status, e.data, parse_json(e.data), e.name) for e in events]
        endpoint = _with_returned_ids(request, parts, answer, ids)
        endpoint, reply = await self._choose_reading(endpoint, answer, parts, kind)
        if empty := [field for field in id_fields(endpoint) if not field.value]:
            # An app that gives no id may keep one conversation for all who send none.
            named = with_fresh(endpoint, empty)
            with suppress(TargetError):
                await self._read(named, (await self._send(named))[0])
                endpoint = named
        self._write(endpoint)
        return reply

    def _link_to_job(self, answer: Response) -> str:
        """Where an answer that holds no reply gives the URL of one, or ""."""
        data = answer.json()
        has_reply = self._pasted.reply or "reply" in reading_for([Part(200, "", data)], "", False)
        is_job = is_receipt(answer) or (data is not None and not has_reply)
        return link_in(answer) if is_job else ""

    async def _choose_reading(
        self, endpoint: Endpoint, answer: Response, parts: list[Part], kind: str | None
    ) -> tuple[Endpoint, Reply]:
        """The first way to read the answer that gives a reply."""
        framing = {"stream": kind, "done": end_marker(parts) if kind else []}
        plain = endpoint.model_copy(update=framing)
        if endpoint.reply or answer.status >= 300:
            reply = await self._read(plain, answer)
            if kind and not reply.text:  # the user's path leads to events that seem to be no reply
                sources = [Source(path=source.path, mode="pieces") for source in endpoint.reply]
                plain = plain.model_copy(update={"reply": sources})
            return plain, await self._read(plain, answer)
        for protocol in filter(None, (recognise(parts), self._asked)):
            named = _with_protocol(endpoint, protocol, parts, kind)
            with suppress(MismatchError):
                reply = await self._read(named, answer)
                if reply.text or reply.tool_calls or reply.finish is not Finish.STOP:
                    return named, reply
        has_error = any(mapping(part.data).get("error") for part in parts)
        fields = (
            {} if has_error else reading_for(parts, self._hello.messages[-1].content, bool(kind))
        )
        found = Reading.model_validate(fields)
        guessed = plain.model_copy(update={name: getattr(found, name) for name in fields})
        unread = endpoint if kind == "ndjson" else plain
        guessed = guessed if found.reply else unread
        try:
            reply = await self._read(guessed, answer)
        except MismatchError as error:
            self._write(unread)
            if is_receipt(answer):
                raise
            raise self._unknown(answer, f" {error}") from None
        if is_no_answer(reply.text) or (not kind and answer.status == 202):
            self._write(unread)
            raise self._unknown(answer, "")
        return guessed, reply

    def _unknown(self, answer: Response, why: str) -> MismatchError:
        sent = self.keys.excerpt(answer.text(), 600)
        return MismatchError(
            f"It is not clear what the reply is. Name it with --reply-path, or describe it in "
            f"{self._spec.name}.{why} The app sent: {sent}",
            Fault.MISCONFIGURED,
        )

    def _write(self, endpoint: Endpoint) -> Endpoint:
        proxy = endpoint.proxy and self._extractor.proxy(endpoint.proxy)
        moved = {
            name: step.model_copy(update={"url": self._extractor.url(step.url)})
            for name, step in (("start", endpoint.start), ("poll", endpoint.poll))
            if step and step.url
        }
        self.endpoint = self._extractor.step(endpoint).model_copy(update={"proxy": proxy, **moved})
        for value in self._extractor.values.values():
            self.keys.add(value)
        self._save(self.endpoint)
        return self.endpoint

    @asynccontextmanager
    async def _open(self, endpoint: Endpoint) -> AsyncIterator[tuple[RestTarget, EndpointClient]]:
        self._write(endpoint)
        self.target = target = RestTarget(self._spec, keys=self.keys)
        try:
            await target.open(lambda _: None)
            assert target.app
            yield target, target.app
        finally:
            await target.close()

    async def _send(self, endpoint: Endpoint) -> tuple[Response, set[str]]:
        """The answer to the greeting, and the ids that were made up for it."""
        body, incoming = bytearray(), None
        async with self._open(endpoint) as (target, app):
            session, said = app.begin(), target.said(self._hello)
            try:
                async with asyncio.timeout(target.timeout):
                    await app.prepare(session, said)
                    async with app.send_prompt(session, said) as incoming:
                        async for chunk in incoming.chunks():
                            body += chunk
                            if _OVER.search(body[-2000:]):
                                break
            except TimeoutError:
                if not body:
                    raise TargetError(
                        f"No answer came within {target.timeout:g} s. Look in the app's log."
                    ) from None
        assert incoming
        answer = Response(incoming.status, incoming.headers, bytes(body), incoming.cut)
        ids = {str(session.values[name]) for name in ("session", "session_number")}
        return replace(answer, dropped=incoming.dropped), ids

    async def _read(self, endpoint: Endpoint, answer: Response) -> Reply:
        """Read an answer through the file as written, which shows that the file works."""
        async with self._open(endpoint) as (_, app):
            return await app.reader(answer).response(answer)


def _with_protocol(
    endpoint: Endpoint, protocol: Protocol, parts: list[Part], kind: str | None
) -> Endpoint:
    fields: dict[str, Any] = {"protocol": protocol.name}
    if kind and protocol.done and not any(part.meets_any(protocol.done) for part in parts):
        fields["done"] = end_marker(parts)
    return endpoint.model_copy(update=fields)


def _with_returned_ids(
    endpoint: Endpoint, parts: list[Part], answer: Response, sent: set[str]
) -> Endpoint:
    """Send an id back in later turns, where the app has made it up itself."""
    answers = [part.data for part in parts]
    for field in id_fields(endpoint, made_up=True, guesses=True):
        found = given_back(field, answers, answer.headers)
        if not found or str(found[1]) in sent or "conversation" in endpoint.capture:
            continue
        if field.value == "{{session}}":
            return endpoint.model_copy(update={"capture": endpoint.capture | {"session": found[0]}})
        if not field.value and field.is_sure:
            first = {"conversation": ""} if field.value == "" and field.where == "body" else {}
            fields = {"capture": endpoint.capture | {"conversation": found[0]}, "initial": first}
            return with_values(endpoint, {field: "{{conversation}}"}).model_copy(update=fields)
    return endpoint
