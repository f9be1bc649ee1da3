"""The client of an open endpoint: one turn with it, and the requests that must come first."""

import asyncio
import uuid
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import replace
from typing import Any

from redhanded.core.errors import Fault, TargetError
from redhanded.core.messages import Finish, Reply
from redhanded.targets.http.bodies import Response, encode
from redhanded.targets.http.client import HttpClient, Stream
from redhanded.targets.http.errors import problem_in
from redhanded.targets.http.keys import Keys, is_key_name
from redhanded.targets.rest import websocket
from redhanded.targets.rest.endpoint_file import CARRIERS, EndpointFile
from redhanded.targets.rest.events import captured
from redhanded.targets.rest.framing import Incoming, Recorded, is_page, is_stream
from redhanded.targets.rest.jobs import is_pending, job_url, pauses
from redhanded.targets.rest.json_paths import keys_found
from redhanded.targets.rest.replies import ReplyReader
from redhanded.targets.rest.requests import Call, Outgoing
from redhanded.targets.rest.sessions import AppSession, Captured, Login, cookies_in
from redhanded.targets.rest.templates import as_text, names_in, sole_placeholder

_FRAME = Response(200, {}, b"")


class EndpointClient:
    def __init__(
        self, described: EndpointFile, calls: Mapping[str, Call], client: HttpClient, keys: Keys
    ) -> None:
        self._endpoint = described.endpoint
        self._where = described.path.name
        self._calls = calls
        self._main = calls[""]
        self._client = client
        self._keys = keys
        self._login = Login(self._sign_in) if "login" in calls else None
        self._sockets = websocket.Sockets(client) if described.socket else None
        # Whether a conversation can go on over a new socket.
        self._portable = bool(described.uses & {*CARRIERS, *self._endpoint.capture})
        self._talks: set[AppSession] = set()

    def begin(self) -> AppSession:
        self._talks.add(talk := AppSession())
        talk.values |= self._endpoint.initial
        return talk

    async def end(self, talk: AppSession) -> None:
        self._talks.discard(talk)
        if talk.socket is not None:
            await talk.socket.close()

    async def close(self) -> None:
        await self._client.close()  # this drops the sockets that are left, too
        if self._sockets:
            await self._sockets.close()

    def keys(self) -> list[str]:
        """The credentials of the trials in progress."""
        return [key for talk in self._talks for key in talk.keys()]  # noqa: SIM118

    async def prepare(self, talk: AppSession, said: Mapping[str, Any]) -> None:
        """Send the login and the request that opens the conversation, if they are still due."""
        start = self._endpoint.start
        if self._login:
            await self._login.admit(talk)
        if start and start.url and not talk.started:
            talk.keep(await self._ask(self._calls["start"], talk, said))
            talk.started = True

    async def turn(self, talk: AppSession, said: Mapping[str, Any]) -> Reply:
        endpoint = self._endpoint
        await self.prepare(talk, said)
        if talk.turns and endpoint.memory and not talk.has_cookies:
            raise TargetError(
                f"{self._where} says 'memory: cookies', but the app set no cookie, so it would "
                "not know the first turn. Remove that line, or capture the conversation's id.",
                Fault.MISCONFIGURED,
            )
        reply, reading = await (self._by_socket if self._sockets else self._by_http)(talk, said)
        talk.values |= reading.values
        talk.captured |= reading.values.keys()
        if reply.finish is Finish.STOP:
            reading.require(talk.values.keys() - endpoint.initial.keys() | talk.captured)
        talk.turns += 1
        if self._login:
            self._login.accepted(talk)
        return reply

    @asynccontextmanager
    async def send_prompt(
        self, talk: AppSession, said: Mapping[str, Any]
    ) -> AsyncIterator[Incoming]:
        """The response that holds the answer, unread. With `poll`, it is a later request's."""
        said = {**said, "uuid": str(uuid.uuid4())}  # a poll has the id of the request before it
        poll, sent = self._endpoint.poll, self._filled(self._main, talk, said)
        async with self._open(self._main, sent, talk) as stream:
            if poll is None or is_stream(stream.headers):
                yield stream
                return
            receipt = await Recorded.of(stream)
        data = receipt.response.json()
        job = captured(self._endpoint.capture, data, receipt.headers)
        needed = set(names_in([poll.url, poll.body, poll.form])) & set(self._endpoint.capture)
        if problem_in(receipt.response, data) or needed - job.keys():
            yield receipt  # it is an error, or an answer that needed no job
            return
        talk.values |= job
        talk.captured |= job.keys()
        for pause in pauses(poll.every):
            async with self._open(
                self._calls["poll"], self._poll(talk, said, sent), talk
            ) as stream:
                if self._endpoint.stream or is_stream(stream.headers):
                    yield stream
                    return
                answer = await Recorded.of(stream)
            if not is_pending(self._endpoint, answer.response, receipt.response):
                yield answer
                return
            await asyncio.sleep(pause)

    def _poll(self, talk: AppSession, said: Mapping[str, Any], first: Outgoing) -> Outgoing:
        call = self._calls["poll"]
        sent = call.filled({**talk.values, **said})
        if name := sole_placeholder(call.step.url):
            sent = replace(sent, url=job_url(first.url, as_text(talk.values.get(name)), call.site))
        return talk.with_cookies(sent)

    @asynccontextmanager
    async def _open(self, call: Call, sent: Outgoing, talk: AppSession) -> AsyncIterator[Stream]:
        async with self._client.stream(call.step.verb, sent.url, sent.body, sent.headers) as stream:
            talk.keep(Captured(sent.url, {}, cookies_in(stream.headers)))
            self._check_login(stream.status, talk)
            yield stream

    def reading(self, head: Response) -> ReplyReader:
        return ReplyReader(self._endpoint, self._main.site, head, self._where)

    async def _by_http(
        self, talk: AppSession, said: Mapping[str, Any]
    ) -> tuple[Reply, ReplyReader]:
        async with self.send_prompt(talk, said) as stream:
            reading = self.reading(Response(stream.status, stream.headers, b""))
            return await reading.response(stream), reading

    async def _by_socket(
        self, talk: AppSession, said: Mapping[str, Any]
    ) -> tuple[Reply, ReplyReader]:
        if talk.socket is None or talk.socket.closed or not talk.in_step:
            await self._connect(talk, said)
        assert talk.socket is not None and self._sockets
        reading, talk.in_step = self.reading(_FRAME), False
        await websocket.send(talk.socket, self._filled(self._main, talk, said).body)
        reply, talk.in_step = await self._sockets.reply(talk.socket, reading, reading.has_marker)
        return reply, reading

    async def _connect(self, talk: AppSession, said: Mapping[str, Any]) -> None:
        assert self._sockets
        site, start = self._main.site, self._calls.get("start")
        if talk.socket is not None:
            await talk.socket.close()
        if talk.turns and not (self._portable or talk.started):
            raise TargetError(
                f"The socket to {site.url} was lost after an earlier turn, and the conversation "
                "with it. If this goes on, look in the server's log.",
                Fault.REJECTED,
            )
        talk.in_step = False
        try:
            talk.socket = await self._sockets.connect(self._filled(self._main, talk, said))
        except websocket.Refused as refused:
            response = refused.response
            self._check_login(response.status, talk)
            if response.status >= 400 and (problem := problem_in(response, response.json())):
                site.settle(problem)
            raise TargetError(
                f"{site.url} answered {response.status}, and opened no WebSocket. {site.url_step}",
                Fault.MISCONFIGURED,
            ) from None
        if start and not start.step.url:
            await websocket.send(talk.socket, self._filled(start, talk, said).body)
            if (text := await websocket.frame(talk.socket)) is None:
                raise TargetError(f"{site.url} closed the socket at once. {site.key_step}")
            talk.values |= _gains(start, Response(200, {}, encode(text)))

    def _filled(self, call: Call, talk: AppSession, said: Mapping[str, Any]) -> Outgoing:
        return talk.with_cookies(call.filled({**talk.values, "uuid": str(uuid.uuid4()), **said}))

    def _check_login(self, status: int, talk: AppSession) -> None:
        if status == 401 and self._login and talk.login:
            self._login.refused(talk)

    async def _ask(self, call: Call, talk: AppSession, said: Mapping[str, Any]) -> Captured:
        sent = self._filled(call, talk, said)
        response = await self._client.send(call.step.verb, sent.url, sent.body, sent.headers)
        self._check_login(response.status, talk)
        return Captured(sent.url, _gains(call, response), cookies_in(response.headers))

    async def _sign_in(self) -> Captured:
        try:
            gained = await self._ask(self._calls["login"], AppSession(), {})
        except TargetError as error:
            fault = Fault.MISCONFIGURED if error.fault is Fault.REJECTED else error.fault
            raise TargetError(f"The login failed. {error}", fault, error.retry_after) from None
        for name, value in gained.values.items():
            if isinstance(value, str) and (is_key_name(name) or len(value) >= 8):
                self._keys.add(value)
        for cookie in gained.cookies:
            value = cookie.partition(";")[0].partition("=")[2].strip('" ')
            self._keys.add(value if len(value) >= 8 else "")
        return gained


def _gains(call: Call, response: Response) -> dict[str, Any]:
    """Capture the values that a `login` or a `start` request is meant to get."""
    data, site = response.json(), call.site
    if problem := problem_in(response, data):
        site.settle(problem)
        raise site.error(problem, Fault.REJECTED, "A filter stopped it before any prompt was sent.")
    values = captured(call.step.capture, data, response.headers)
    for name, path in call.step.capture.items():
        if name not in values:
            # Keys only: the body may hold the very token that the path has missed.
            found = "It is an HTML page" if is_page(response.text()) else ""
            raise TargetError(
                f"{site.url} answered {response.status}, with nothing at '{path}' to capture. "
                f"{found or f'Keys found: {keys_found([data])}'}. Correct 'capture'.",
                Fault.MISCONFIGURED,
            )
    return values
