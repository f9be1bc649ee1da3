"""The HTTP client. It makes one attempt: time and concurrency are limited by the engine."""

import os
import re
import ssl
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

import aiohttp
from aiohttp.http import HttpProcessingError
from yarl import URL

from redhanded.core.errors import Fault, TargetError
from redhanded.core.target import MAX_REPLY_BYTES
from redhanded.targets.http.bodies import Response, is_stream
from redhanded.targets.http.keys import Keys, basic_auth, safe_url
from redhanded.targets.http.network import Proxies, tls_context, within_origin
from redhanded.targets.http.options import HttpOptions

# What a connection can raise. `HttpClient.fault` turns each into a `TargetError`.
NETWORK_ERRORS = (aiohttp.ClientError, HttpProcessingError, OSError)
MAX_REDIRECTS = 3
# The most that is read of a stream in which each event repeats the reply so far.
MAX_STREAM_BYTES = 256 * 2**20
_LAST_EVENT = re.compile(rb"\ndata: ?\[DONE\]\s*$")
_REDIRECTS = (301, 302, 303, 307, 308)


class Stream:
    """A response whose body is still to come. `cut` and `dropped` are known once it is read."""

    def __init__(self, response: aiohttp.ClientResponse) -> None:
        self._response = response
        self.status = response.status
        self.headers = response.headers
        self._room = MAX_REPLY_BYTES
        self._allowance = MAX_STREAM_BYTES - MAX_REPLY_BYTES
        self.cut = False  # it went on past the size limit
        self.dropped = False  # the connection broke before its end

    async def chunks(self) -> AsyncIterator[bytes]:
        """The body, decompressed, up to the size limit. A broken connection just ends it."""
        while chunk := await self._next():
            yield chunk

    def discount(self, size: int) -> None:
        """Leave these bytes out of the size limit, because a later event has replaced them."""
        size = min(size, self._allowance)
        self._allowance -= size
        self._room += size

    async def _next(self) -> bytes:
        content, room = self._response.content, self._room
        if self.cut or self.dropped or (content.at_eof() and not content.exception()):
            return b""
        try:
            chunk = await content.readany()
        except NETWORK_ERRORS:
            self.dropped = True
            # aiohttp raises before it gives what came just ahead of the break, and has no
            # public way to get at that.
            chunk = b"".join(getattr(content, "_buffer", ()))
        self.cut = len(chunk) > room
        self._room -= len(chunk)
        return chunk[:room]

    async def read(self) -> Response:
        """The rest of the body at once. Some servers keep a stream open after its last event."""
        chunks = []
        while chunk := await self._next():
            chunks.append(chunk)
            if is_stream(self.headers) and _LAST_EVENT.search(b"".join(chunks[-4:])[-20:]):
                break
        return Response(self.status, self.headers, b"".join(chunks), self.cut, self.dropped)


Incoming = Stream | Response  # a response whose body can be taken in chunks


class HttpClient:
    """The HTTP client of one target. Make it in `open`, since it needs a running event loop.

    `url_flag` is where the user sets the URL, for messages. Certificates' paths start at `folder`.
    The options' headers go with every request, and win over the request's own.
    """

    def __init__(
        self, options: HttpOptions, keys: Keys, url_flag: str = "--base-url", folder: Path = Path()
    ) -> None:
        self._keys = keys
        self._url_flag = url_flag
        self._headers = {k.lower(): v for k, v in keys.headers(options.headers).items()}
        self._proxies = Proxies(options.proxy, keys)
        tls = tls_context(options, folder)
        # Headers are not given to the session, which would show them to a proxy too.
        self.session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, ssl=tls or True),
            timeout=aiohttp.ClientTimeout(),
            cookie_jar=aiohttp.DummyCookieJar(),
        )
        # Otherwise aiohttp sends a GET or a PUT again by itself when its connection drops.
        self.session._retry_connection = False

    async def close(self) -> None:
        await self.session.close()

    async def send(
        self, method: str, url: URL, body: bytes | None = None, headers: Mapping[str, str] = {}
    ) -> Response:
        """One request, with whatever status. Raises `TargetError` if no whole response comes."""
        async with self.stream(method, url, body, headers) as stream:
            whole = await stream.read()
        if whole.dropped and not is_stream(whole.headers):  # the events that came may be evidence
            raise TargetError(
                f"The response from {self._shown(url)} broke off before its end. "
                "If this goes on, look in the server's log."
            )
        return whole

    @asynccontextmanager
    async def stream(
        self, method: str, url: URL, body: bytes | None = None, headers: Mapping[str, str] = {}
    ) -> AsyncIterator[Stream]:
        """One request, whose response is read as it comes."""
        response = await self._start(method, url, body, headers)
        try:
            yield Stream(response)
        finally:
            response.release()

    def arguments(self, url: URL, headers: Mapping[str, str] = {}) -> dict[str, Any]:
        """The `url`, `headers` and `proxy` for a call to `session`, such as `ws_connect`."""
        sent = {name.lower(): value for name, value in headers.items()}
        if url.raw_user or url.raw_password:
            sent["authorization"] = basic_auth(url.user or "", url.password or "")
            url = url.with_user(None)
        sent.update(self._headers)
        return {"url": url, "headers": sent, "proxy": self._proxies.of(url)}

    async def _start(
        self, method: str, url: URL, body: bytes | None, headers: Mapping[str, str]
    ) -> aiohttp.ClientResponse:
        arguments = self.arguments(url, headers)
        for _ in range(MAX_REDIRECTS + 1):
            try:
                response = await self.session.request(
                    method, data=body, allow_redirects=False, **arguments
                )
            except NETWORK_ERRORS as error:
                raise self.fault(error, url) from None
            if response.status not in _REDIRECTS:
                return response
            response.release()
            arguments["url"] = self._redirected(arguments["url"], response)
        raise TargetError(
            f"{self._shown(url)} redirects more than {MAX_REDIRECTS} times. "
            f"Give the final URL in {self._url_flag}.",
            Fault.MISCONFIGURED,
        )

    def _redirected(self, url: URL, response: aiohttp.ClientResponse) -> URL:
        """The URL of a redirect, if it is in the same origin. Keys and prompts go nowhere else."""
        location = response.headers.get("Location", "")
        if location and response.status in (307, 308) and (to := within_origin(url, location)):
            return to
        raise TargetError(
            f"{self._shown(url)} answered {response.status}, a redirect to "
            f"{self._shown(location) or 'no URL'}, which was not followed. "
            f"If that is the right place, give it in {self._url_flag}.",
            Fault.MISCONFIGURED,
        )

    def fault(self, error: BaseException, url: URL) -> TargetError:
        """The `TargetError` for a network error.

        Raise it `from None`: the original may hold a key.
        """
        where, flag = self._shown(url), self._url_flag
        if mistake := self._tls_mistake(error, where):
            return TargetError(mistake, Fault.MISCONFIGURED)
        if isinstance(error, aiohttp.InvalidURL):
            return TargetError(f"{where} is not a valid URL. Correct {flag}.", Fault.MISCONFIGURED)
        proxy = self._proxies.of(url)
        if proxy and isinstance(error, aiohttp.ClientHttpProxyError | aiohttp.ClientConnectorError):
            status = getattr(error, "status", 0)
            return TargetError(
                f"The proxy {self._shown(proxy)} gave no connection to {where} "
                f"({f'status {status}' if status else self._reason(error)}). Check the option "
                "'proxy' or HTTPS_PROXY and HTTP_PROXY, or list the host in NO_PROXY.",
                Fault.MISCONFIGURED if 400 <= status < 408 else Fault.UNREACHABLE,
            )
        if isinstance(error, aiohttp.ClientConnectorError):
            return TargetError(
                f"Could not connect to {where} ({self._reason(error)}). "
                f"Check that the server is running, and the host and port in {flag}.",
                Fault.UNREACHABLE,
            )
        hint = "'client_cert'" if url.scheme in ("https", "wss") else "https://"
        return TargetError(
            f"The connection to {where} ended without a valid response ({self._reason(error)}). "
            f"If it always does, check {flag}, and whether the server needs {hint}."
        )

    def _tls_mistake(self, error: BaseException, where: str) -> str:
        if isinstance(error, aiohttp.ClientConnectorCertificateError):
            why = getattr(error.certificate_error, "verify_message", "") or "not trusted"
            return (
                f"The TLS certificate of {where} could not be verified ({why.rstrip('.')}). "
                "If a private CA signed it, set 'ca_file' to that CA's PEM file."
            )
        cause: BaseException | None = error
        while cause and not getattr(cause, "reason", None):
            cause = cause.__cause__
        reason = str(cause.reason) if isinstance(cause, ssl.SSLError) else ""
        if "ALERT" in reason and any(w in reason for w in ("CERTIFICATE", "_CA", "HANDSHAKE")):
            return (
                f"{where} refused the TLS handshake ({reason}). "
                "Set 'client_cert' and 'client_key' to a certificate that it accepts."
            )
        if reason and "EOF" not in reason and isinstance(error, aiohttp.ClientSSLError):
            return (
                f"No TLS connection could be made to {where} ({reason}). "
                f"If the server speaks plain HTTP, write http:// in {self._url_flag}."
            )
        return ""

    def _reason(self, error: BaseException) -> str:
        if isinstance(error, aiohttp.ClientConnectorDNSError):
            return "the host's name was not found"
        if isinstance(error, aiohttp.ServerDisconnectedError):
            return "the server closed it"
        if isinstance(error, aiohttp.ClientResponseError | HttpProcessingError):
            return "what came is not HTTP"
        if isinstance(error, OSError) and error.errno and error.errno > 1:
            return os.strerror(error.errno).lower()
        return self._keys.excerpt(str(error) or type(error).__name__, 100)

    def _shown(self, url: URL | str) -> str:
        return safe_url(self._keys.excerpt(str(url), 2000))
