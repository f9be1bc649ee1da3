"""A WebSocket: opened without following a redirect, and read one reply at a time."""

import asyncio
from contextlib import suppress

import aiohttp
from aiohttp import WSMsgType

from redhanded.core.messages import Reply
from redhanded.core.target import MAX_REPLY_BYTES
from redhanded.targets.chat_format import DROPPED
from redhanded.targets.http.bodies import Event, Response, decode
from redhanded.targets.http.client import NETWORK_ERRORS, HttpClient, Stream
from redhanded.targets.rest.replies import TOO_LONG, ReplyReader
from redhanded.targets.rest.requests import Outgoing

Socket = aiohttp.ClientWebSocketResponse

_QUIET = 1.0  # seconds of silence that end a reply which has no `done`


class Refused(Exception):
    """The server answered the handshake as plain HTTP."""

    def __init__(self, response: Response) -> None:
        self.response = response


async def _only_upgrades(
    request: aiohttp.ClientRequest, handler: aiohttp.ClientHandlerType
) -> aiohttp.ClientResponse:
    """Fail unless the response is an upgrade. aiohttp would follow a redirect to any origin."""
    response = await handler(request)
    if response.status == 101:
        return response
    try:
        raise Refused(await Stream(response).read())
    finally:
        response.close()


class Sockets:
    def __init__(self, client: HttpClient) -> None:
        self._client = client
        self._session = aiohttp.ClientSession(
            connector=client.session.connector,
            connector_owner=False,
            timeout=aiohttp.ClientTimeout(),
            cookie_jar=aiohttp.DummyCookieJar(),
            middlewares=(_only_upgrades,),
        )

    async def connect(self, sent: Outgoing) -> Socket:
        arguments = self._client.arguments(sent.url, sent.headers)
        arguments["headers"].pop("content-type", None)
        protocols = arguments["headers"].pop("sec-websocket-protocol", "").replace(",", " ").split()
        try:
            socket: Socket = await self._session.ws_connect(
                **arguments,
                protocols=protocols,
                max_msg_size=MAX_REPLY_BYTES,
                timeout=aiohttp.ClientWSTimeout(ws_close=1),
            )
        except NETWORK_ERRORS as error:
            raise self._client.fault(error, sent.url) from None
        return socket

    async def close(self) -> None:
        await self._session.close()


async def read_reply(socket: Socket, reader: ReplyReader) -> tuple[Reply, bool]:
    """The reply, and whether it was read to its end."""
    size = frames = 0
    has_done = reader.has_marker
    with suppress(TimeoutError):
        async with asyncio.timeout(None) as silence:
            while (text := await frame(socket)) is not None:
                before = reader.pieces
                if reader.take(Event(text)):
                    return reader.end(), reader.done
                size += (len(text) or 1) - reader.replaced_size
                if size > MAX_REPLY_BYTES:
                    return reader.end(TOO_LONG), False
                if not has_done and (reader.pieces > before or not frames):
                    frames += 1
                    silence.reschedule(asyncio.get_running_loop().time() + _QUIET)
    if socket.close_code == aiohttp.WSCloseCode.MESSAGE_TOO_BIG:
        return reader.end(TOO_LONG), False
    broke = socket.closed and frames > 1 and socket.close_code != aiohttp.WSCloseCode.OK
    return reader.end("" if frames and not broke else DROPPED), silence.expired()


async def send(socket: Socket, body: bytes | None) -> None:
    """Send a frame. If the socket has closed, that shows at the next read."""
    if body is not None:
        with suppress(*NETWORK_ERRORS):
            await socket.send_str(body.decode())


async def frame(socket: Socket) -> str | None:
    """The next frame, or None if the socket has closed."""
    message = await socket.receive()
    if message.type is WSMsgType.BINARY:
        return decode(message.data)
    return str(message.data) if message.type is WSMsgType.TEXT else None
