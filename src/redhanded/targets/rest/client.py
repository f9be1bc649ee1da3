"""The client of an open endpoint: one turn with it, and the requests that must come first."""

import asyncio
import uuid
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import replace
from typing import Any

from redhanded.core.errors import Fault, TargetError
from redhanded.core.messages import Finish, Reply
from redhanded.targets.http.bodies import Response, encode, is_stream
from redhanded.targets.http.client import HttpClient, Incoming, Stream
from redhanded.targets.http.errors import problem_in
from redhanded.targets.http.keys import Keys, is_key_name
from redhanded.targets.json_values import as_text
from redhanded.targets.rest import websocket
from redhanded.targets.rest.endpoint_file import CARRIERS, EndpointFile
from redhanded.targets.rest.events import captured
from redhanded.targets.rest.framing import is_page
from redhanded.targets.rest.jobs import is_pending, job_url, pauses
from redhanded.targets.rest.json_paths import keys_found
from redhanded.targets.rest.replies import ReplyReader
from redhanded.targets.rest.requests import Call, Outgoing
from redhanded.targets.rest.sessions import AppSession, Captured, Login, cookies_in
from redhanded.targets.rest.templates import names_in, sole_placeholder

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
        self._can_reconnect = bool(described.uses & {*CARRIERS, *self._endpoint.capture})
        self._sessions: set[AppSession] = set()

    def begin(self) -> AppSession:
        self._sessions.add(session := AppSession())
        session.values |= self._endpoint.initial
        return session

    async def end(self, session: AppSession) -> None:
        self._sessions.discard(session)
        if session.socket is not None:
            await session.socket.close()

    async def close(self) -> None:
        await self._client.close()  # this drops the sockets that are left, too
        if self._sockets:
            await self._sockets.close()

    def keys(self) -> list[str]:
        """The credentials of the trials in progress."""
        return [key for session in self._sessions for key in session.keys()]  # noqa: SIM118

    async def prepare(self, session: AppSession, said: Mapping[str, Any]) -> None:
        """Send the login and the request that opens the conversation, if they are still due."""
        start = self._endpoint.start
        if self._login:
            await self._login.admit(session)
        if start and start.url and not session.started:
            session.keep(await self._ask(self._calls["start"], session, said))
            session.started = True

    async def turn(self, session: AppSession, said: Mapping[str, Any]) -> Reply:
        endpoint = self._endpoint
        await self.prepare(session, said)
        if session.turns and endpoint.memory and not session.has_cookies:
            raise TargetError(
                f"{self._where} says 'memory: cookies', but the app set no cookie, so it would "
                "not know the first turn. Remove that line, or capture the conversation's id.",
                Fault.MISCONFIGURED,
            )
        reply, reader = await (self._by_socket if self._sockets else self._by_http)(session, said)
        session.values |= reader.values
        session.captured |= reader.values.keys()
        if reply.finish is Finish.STOP:
            reader.require(session.values.keys() - endpoint.initial.keys() | session.captured)
        session.turns += 1
        if self._login:
            self._login.accepted(session)
        return reply

    @asynccontextmanager
    async def send_prompt(
        self, session: AppSession, said: Mapping[str, Any]
    ) -> AsyncIterator[Incoming]:
        """The response that holds the answer, unread. With `poll`, it is a later request's."""
        said = {**said, "uuid": str(uuid.uuid4())}  # a poll has the id of the request before it
        poll, sent = self._endpoint.poll, self._filled(self._main, session, said)
        async with self._open(self._main, sent, session) as stream:
            if poll is None or is_stream(stream.headers):
                yield stream
                return
            receipt = await stream.read()
        data = receipt.json()
        job = captured(self._endpoint.capture, data, receipt.headers)
        needed = set(names_in([poll.url, poll.body, poll.form])) & set(self._endpoint.capture)
        if problem_in(receipt, data) or needed - job.keys():
            yield receipt  # it is an error, or an answer that needed no job
            return
        session.values |= job
        session.captured |= job.keys()
        for pause in pauses(poll.every):
            async with self._open(
                self._calls["poll"], self._poll(session, said, sent), session
            ) as stream:
                if self._endpoint.stream or is_stream(stream.headers):
                    yield stream
                    return
                answer = await stream.read()
            if not is_pending(self._endpoint, answer, receipt):
                yield answer
                return
            await asyncio.sleep(pause)

    def _poll(self, session: AppSession, said: Mapping[str, Any], first: Outgoing) -> Outgoing:
        call = self._calls["poll"]
        sent = call.filled({**session.values, **said})
        if name := sole_placeholder(call.step.url):
            sent = replace(
                sent, url=job_url(first.url, as_text(session.values.get(name)), call.site)
            )
        return session.with_cookies(sent)

    @asynccontextmanager
    async def _open(self, call: Call, sent: Outgoing, session: AppSession) -> AsyncIterator[Stream]:
        async with self._client.stream(call.step.verb, sent.url, sent.body, sent.headers) as stream:
            session.keep(Captured(sent.url, {}, cookies_in(stream.headers)))
            self._check_login(stream.status, session)
            yield stream

    def reader(self, head: Response) -> ReplyReader:
        return ReplyReader(self._endpoint, self._main.site, head, self._where)

    async def _by_http(
        self, session: AppSession, said: Mapping[str, Any]
    ) -> tuple[Reply, ReplyReader]:
        async with self.send_prompt(session, said) as stream:
            reader = self.reader(Response(stream.status, stream.headers, b""))
            return await reader.response(stream), reader

    async def _by_socket(
        self, session: AppSession, said: Mapping[str, Any]
    ) -> tuple[Reply, ReplyReader]:
        if session.socket is None or session.socket.closed or not session.is_drained:
            await self._connect(session, said)
        assert session.socket is not None
        reader, session.is_drained = self.reader(_FRAME), False
        await websocket.send(session.socket, self._filled(self._main, session, said).body)
        reply, session.is_drained = await websocket.read_reply(session.socket, reader)
        return reply, reader

    async def _connect(self, session: AppSession, said: Mapping[str, Any]) -> None:
        assert self._sockets
        site, start = self._main.site, self._calls.get("start")
        if session.socket is not None:
            await session.socket.close()
        if session.turns and not (self._can_reconnect or session.started):
            raise TargetError(
                f"The socket to {site.url} was lost after an earlier turn, and the conversation "
                "with it. If this goes on, look in the server's log.",
                Fault.REJECTED,
            )
        session.is_drained = False
        try:
            session.socket = await self._sockets.connect(self._filled(self._main, session, said))
        except websocket.Refused as refused:
            response = refused.response
            self._check_login(response.status, session)
            if response.status >= 400 and (problem := problem_in(response, response.json())):
                site.settle(problem)
            raise TargetError(
                f"{site.url} answered {response.status}, and opened no WebSocket. {site.url_step}",
                Fault.MISCONFIGURED,
            ) from None
        if start and not start.step.url:
            await websocket.send(session.socket, self._filled(start, session, said).body)
            if (text := await websocket.frame(session.socket)) is None:
                raise TargetError(f"{site.url} closed the socket at once. {site.key_step}")
            session.values |= _captures(start, Response(200, {}, encode(text)))

    def _filled(self, call: Call, session: AppSession, said: Mapping[str, Any]) -> Outgoing:
        return session.with_cookies(
            call.filled({**session.values, "uuid": str(uuid.uuid4()), **said})
        )

    def _check_login(self, status: int, session: AppSession) -> None:
        if status == 401 and self._login and session.login:
            self._login.refused(session)

    async def _ask(self, call: Call, session: AppSession, said: Mapping[str, Any]) -> Captured:
        sent = self._filled(call, session, said)
        response = await self._client.send(call.step.verb, sent.url, sent.body, sent.headers)
        self._check_login(response.status, session)
        return Captured(sent.url, _captures(call, response), cookies_in(response.headers))

    async def _sign_in(self) -> Captured:
        try:
            login = await self._ask(self._calls["login"], AppSession(), {})
        except TargetError as error:
            fault = Fault.MISCONFIGURED if error.fault is Fault.REJECTED else error.fault
            raise TargetError(f"The login failed. {error}", fault, error.retry_after) from None
        for name, value in login.values.items():
            if isinstance(value, str) and (is_key_name(name) or len(value) >= 8):
                self._keys.add(value)
        for cookie in login.cookies:
            value = cookie.partition(";")[0].partition("=")[2].strip('" ')
            self._keys.add(value if len(value) >= 8 else "")
        return login


def _captures(call: Call, response: Response) -> dict[str, Any]:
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
