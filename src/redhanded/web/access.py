"""Admits only the browser of the person who started the server."""

import secrets
from collections.abc import Awaitable, Callable

from aiohttp import web

Handler = Callable[[web.Request], Awaitable[web.StreamResponse]]

_NOTHING_ELSE = "default-src 'none'; base-uri 'none'; frame-ancestors 'none'"
OWN_FILES = (
    f"{_NOTHING_ELSE}; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "form-action 'self'"
)
# For the single-file pages, whose own policy narrows this one further.
INLINE = (
    f"{_NOTHING_ELSE}; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:; "
    "form-action 'none'"
)
_HEADERS = {
    "Content-Security-Policy": OWN_FILES,
    "Referrer-Policy": "strict-origin",  # under no-referrer, a form's Origin would be "null"
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}


class AccessGuard:
    """Admits requests that have the session's cookie.

    A browser sends a cookie to every port of its host. So all pages are under a random path,
    `base`, and the cookie is for that path alone, so that no other local server gets it.
    """

    def __init__(self, port: int) -> None:
        self.token = secrets.token_urlsafe(32)
        self.base = f"/{secrets.token_hex(8)}/"
        self.url = f"http://127.0.0.1:{port}/?token={self.token}"
        self._name, self._cookie = f"redhanded-{port}", secrets.token_urlsafe(32)
        suffix = "" if port == 80 else f":{port}"
        self._hosts = (f"127.0.0.1{suffix}", f"localhost{suffix}")

    @web.middleware
    async def check(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        host, origin = request.headers.get("Host", "").lower(), request.headers.get("Origin")
        if host not in self._hosts:
            raise web.HTTPForbidden(text=f"This server answers only as {self._hosts[0]}.")
        reads = request.method in ("GET", "HEAD")
        if origin != f"http://{host}" and (origin is not None or not reads):
            raise web.HTTPForbidden(text="This server takes requests only from its own pages.")
        by_token = _same(request.query.get("token", ""), self.token)
        if not by_token and not _same(request.cookies.get(self._name, ""), self._cookie):
            raise web.HTTPForbidden(
                text="Open the URL that `redhanded serve` printed, with its token. "
                "Each start of the server has a new one."
            )
        response = await handler(request)
        if by_token:
            response.set_cookie(
                self._name, self._cookie, path=self.base, httponly=True, samesite="Strict"
            )
        return response


async def add_headers(request: web.Request, response: web.StreamResponse) -> None:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)


def _same(given: str, expected: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), expected.encode())
