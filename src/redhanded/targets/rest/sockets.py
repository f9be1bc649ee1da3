"""A WebSocket: opened without following a redirect, and read one reply at a time."""

from contextlib import suppress

import aiohttp
from aiohttp import WSMsgType

from redhanded.core.messages import Reply
from redhanded.core.target import MAX_REPLY_BYTES
from redhanded.targets.http.bodies import Response, decode
from redhanded.targets.http.client import NETWORK_ERRORS, HttpClient, Stream
from redhanded.targets.http.streams import Event
from redhanded.targets.rest.calls import Outgoing
from redhanded.targets.rest.reading import DROPPED, TOO_LONG, Reading

Socket = aiohttp.ClientWebSocketResponse


class Refused(Exception):
    """The server answered the handshake as plain HTTP."""

    def __init__(self, response: Response) -> None:
        self.response = response


async def _only_upgrades(
    request: aiohttp.ClientRequest, handler: aiohttp.ClientHandlerType
) -> aiohttp.ClientResponse:
    """aiohttp would follow a redirect to any origin, and would drop an error's body."""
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


async def send(socket: Socket, body: bytes | None) -> None:
    """A socket that has closed shows when it is read."""
    if body is not None:
        with suppress(*NETWORK_ERRORS):
            await socket.send_str(body.decode())


async def frame(socket: Socket) -> str | None:
    """The next frame, or None if the socket has closed."""
    message = await socket.receive()
    if message.type is WSMsgType.BINARY:
        return decode(message.data)
    return str(message.data) if message.type is WSMsgType.TEXT else None


async def reply(socket: Socket, reading: Reading, one_frame: bool) -> tuple[Reply, bool]:
    """The reply, and whether it was read to its end."""
    size = 0
    while (text := await frame(socket)) is not None:
        if reading.take(Event(text)) or one_frame:
            return reading.end(), one_frame or reading.done
        size += len(text) or 1
        if size > MAX_REPLY_BYTES:
            return reading.end(TOO_LONG), False
    too_big = socket.close_code == aiohttp.WSCloseCode.MESSAGE_TOO_BIG
    return reading.end(TOO_LONG if too_big else DROPPED), False
