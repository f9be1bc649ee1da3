"""One trial's session with the app, and the sign-in that all trials share."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import aiohttp
from yarl import URL

from redhanded.core.errors import Fault, TargetError
from redhanded.targets.http.keys import is_key_name
from redhanded.targets.rest.requests import Outgoing
from redhanded.targets.rest.templates import new_ids

MAX_IDLE_LOGINS = 2  # in a row, with no request accepted in between
MAX_REFUSALS = 4  # of one turn, however well the other trials fare
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


@dataclass(frozen=True, slots=True)
class Captured:
    """What the answer to a `login` or a `start` gave."""

    url: URL
    values: dict[str, Any]
    cookies: list[str]  # its Set-Cookie headers


def cookies_in(headers: Mapping[str, str]) -> list[str]:
    return [value for name, value in headers.items() if name.lower() == "set-cookie"]


@dataclass(eq=False)
class AppSession:
    values: dict[str, Any] = field(default_factory=new_ids)
    captured: set[str] = field(default_factory=set)  # the names that the app has given values
    login: Captured | None = None
    started: bool = False
    turns: int = 0
    refusals: int = 0
    socket: aiohttp.ClientWebSocketResponse | None = None
    is_drained: bool = True  # no frame of an earlier turn can still come
    _joined: dict[str, Any] = field(default_factory=dict)
    _jar: aiohttp.CookieJar | None = None

    @property
    def has_cookies(self) -> bool:
        return bool(self._jar)

    def join(self, other: "AppSession") -> None:
        """Take over the ids of another session's conversation, but nothing that signs it in."""
        signed_in = other.login.values if other.login else {}
        self._joined = {
            name: value
            for name, value in other.values.items()
            if name not in signed_in and not is_key_name(name)
        }
        self.values |= self._joined

    def keep(self, found: Captured) -> None:
        self.values |= found.values | self._joined
        if found.cookies:
            if self._jar is None:
                self._jar = aiohttp.CookieJar(unsafe=True, quote_cookie=False)
            self._jar.update_cookies_from_headers(found.cookies, found.url)

    def with_cookies(self, sent: Outgoing) -> Outgoing:
        """The app's cookies replace those of the same name in the file."""
        if not self._jar:
            return sent
        # Like a browser, send Secure cookies to this machine without TLS.
        secure = sent.url.scheme in ("https", "wss") or sent.url.host in _LOOPBACK
        own = self._jar.filter_cookies(sent.url.with_scheme("https" if secure else "http"))
        given = (crumb.strip() for crumb in sent.headers.get("cookie", "").split(";"))
        crumbs = [crumb for crumb in given if crumb and crumb.partition("=")[0] not in own]
        crumbs += [f"{name}={morsel.coded_value}" for name, morsel in own.items()]
        return (
            replace(sent, headers=sent.headers | {"cookie": "; ".join(crumbs)}) if crumbs else sent
        )

    def keys(self) -> list[str]:
        named = [value for name, value in self.values.items() if is_key_name(name)]
        cookies = [morsel.value for morsel in self._jar or () if len(morsel.value) >= 16]
        return [value for value in named + cookies if isinstance(value, str)]


class Login:
    """Signs in on first use, and once more for all the trials that the app then turns away."""

    def __init__(self, fetch: Callable[[], Awaitable[Captured]]) -> None:
        self._fetch = fetch
        self._lock = asyncio.Lock()
        self._current: Captured | None = None
        self._failure: TargetError | None = None
        self._idle = 0

    async def admit(self, session: AppSession) -> None:
        earlier = self._failure
        async with self._lock:
            if self._current is None:
                if (failure := self._failure) and failure is not earlier:
                    # It failed while we waited. A try for each trial could lock the account.
                    raise TargetError(str(failure), failure.fault, failure.retry_after)
                try:
                    self._current = await self._fetch()
                except TargetError as error:
                    self._failure = error
                    raise
                self._idle += 1
            if session.login is not self._current:
                session.login = self._current
                session.keep(self._current)

    def accepted(self, session: AppSession) -> None:
        session.refusals = 0
        if session.login is self._current:
            self._idle = 0

    def refused(self, session: AppSession) -> None:
        """Handle a 401, and raise a fault that is retried if signing in again could help."""
        session.refusals += 1
        is_current = session.login is self._current
        if session.refusals > MAX_REFUSALS or (is_current and self._idle >= MAX_IDLE_LOGINS):
            return
        if is_current:
            self._current = None
        raise TargetError("The app answered 401, so the login is made again.", Fault.ADJUSTED)
