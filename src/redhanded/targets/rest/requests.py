"""Builds the HTTP requests that an endpoint file describes."""

import hashlib
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from yarl import URL

from redhanded.core.errors import Fault, TargetError, UsageError
from redhanded.core.target import HttpCall
from redhanded.targets.http.errors import ServerErrors
from redhanded.targets.http.keys import VARIABLE, Keys, refuse_literal_keys, safe_url
from redhanded.targets.http.network import HTTP, check_url, parse_url
from redhanded.targets.http.options import HttpOptions
from redhanded.targets.rest.bodies import CONTENT_TYPES, body_of, format_of
from redhanded.targets.rest.credentials import CredentialExtractor
from redhanded.targets.rest.endpoint import Endpoint, Step
from redhanded.targets.rest.endpoint_file import SOCKET, EndpointFile
from redhanded.targets.rest.templates import (
    PLACEHOLDER,
    TemplateFiller,
    UrlPlaceholders,
    names_in,
    sole_placeholder,
)

_WORKED_OUT = ("content-length", "transfer-encoding")
_ORIGIN = re.compile(r"(\w+://)?([^/?#]*@)?[^/?#]*")


@dataclass(frozen=True, slots=True)
class Outgoing:
    url: URL
    headers: dict[str, str]
    body: bytes | None


class Call:
    """One request of the file, with its variables read."""

    def __init__(
        self, step: Step, url: URL, marks: UrlPlaceholders, keys: Keys, where: str
    ) -> None:
        self.step = step
        self._url = str(url.with_fragment(None))
        self._marks = marks
        keys.headers({n: v for n, v in step.headers.items() if not PLACEHOLDER.search(v)})
        named = names_in([step.headers, step.body, step.form], VARIABLE)
        self._variables = {name: keys.require(name, where) for name in named}
        self.site = ServerErrors(
            marks.pattern.sub(r"{{\1}}", safe_url(keys.excerpt(self._url, 2000))),
            keys,
            f"Check 'url' and 'method' in {where}.",
            f"Check the credentials in {where}.",
        )

    def filled(self, values: Mapping[str, Any]) -> Outgoing:
        filler = TemplateFiller(values, self._variables.__getitem__)
        return Outgoing(
            URL(filler.url(self._url, self._marks), encoded=True),
            _headers(self.step, filler),
            body_of(self.step, filler),
        )


def calls_of(
    described: EndpointFile, base_url: str | None, headers: dict[str, str], keys: Keys
) -> dict[str, Call]:
    """The file's requests by name: "login", "start", "poll", and "" for the one with the prompt.

    `headers` are the run's own, and win over the file's.
    """
    endpoint, where, marks = described.endpoint, described.path.name, UrlPlaceholders()

    def parsed(template: str, schemes: tuple[str, ...]) -> URL:
        return parse_url(keys.url(marks.put(PLACEHOLDER, template), where), where, schemes)

    main = parsed(endpoint.url, SOCKET if described.socket else HTTP)
    base = parsed(base_url, HTTP + SOCKET) if base_url else None
    calls = {}
    for place, step in endpoint.steps().items():
        url, name = main, "".join(place)
        if name and step.url and not sole_placeholder(step.url):
            origin = str(_moved(main, main, False).with_path("")) if step.url[0] == "/" else ""
            url = parsed(origin + step.url, HTTP)
        # A login at another host is an identity provider's. Neither gets the other's secrets.
        given = headers if name != "login" or url.host == main.host else {}
        if base and url.host == main.host:
            url = _moved(url, base, url.scheme in SOCKET)
        own = {header.lower() for header in step.headers} | {"content-type", "accept"}
        inherited = endpoint.headers.items() if name in ("start", "poll") else ()
        merged = {n: v for n, v in inherited if n.lower() not in own} | step.headers
        kept = {n: v for n, v in merged.items() if n.lower() not in map(str.lower, given)}
        step = step.model_copy(update={"headers": kept | given})
        calls[name] = Call(step, url, marks, keys, f"'{name}' of {where}" if name else where)
    return calls


def _moved(url: URL, base: URL, socket: bool) -> URL:
    scheme = (SOCKET if socket else HTTP)[base.scheme in ("https", "wss")]
    url = url.with_scheme(scheme).with_host(base.host or "").with_port(base.explicit_port)
    return url.with_user(base.user).with_password(base.password) if base.user else url


def check_base(base_url: str, flag: str) -> None:
    refuse_literal_keys(base_url, HttpOptions(), flag)
    check_url(base_url, flag, HTTP + SOCKET)
    if _ORIGIN.sub("", base_url.strip(), count=1).strip("/"):
        raise UsageError(
            f"For an endpoint file, {flag} replaces only the scheme, host and port. "
            "Leave out its path, which comes from the file."
        )


def _headers(step: Step, filler: TemplateFiller) -> dict[str, str]:
    headers = {}
    if content_type := CONTENT_TYPES.get(format_of(step)):
        headers["content-type"] = content_type
    if isinstance(step, Endpoint) and step.stream == "sse":
        headers["accept"] = "text/event-stream, */*"
    for name, template in step.headers.items():
        has_boundary = name.lower() == "content-type" and format_of(step) == "multipart"
        if has_boundary or name.lower() in _WORKED_OUT or filler.lacks(template):
            continue
        value = headers[name.lower()] = filler.text(template).strip()
        if not (value.isascii() and value.isprintable()):
            raise TargetError(
                f"The value captured for the header '{name}' holds a control or non-ASCII "
                "character, which a header cannot carry. Check its path under 'capture'.",
                Fault.MISCONFIGURED,
            )
    return headers


def _keyless(endpoint: Endpoint, base_url: str | None) -> Endpoint:
    """The main request without a credential's value, worked out without the environment."""
    if base_url:
        base = base_url.strip().rstrip("/")
        url = _ORIGIN.sub(
            lambda old: base if "@" in base else base.replace("://", f"://{old[2] or ''}", 1),
            endpoint.url.strip(),
            count=1,
        )
        endpoint = endpoint.model_copy(update={"url": url})
    return CredentialExtractor(names_in(endpoint.model_dump(), VARIABLE)).step(endpoint)


def identity_of(endpoint: Endpoint, base_url: str | None) -> dict[str, str]:
    """The query and the body stand as digests, in case they hold a key that does not look it."""
    endpoint = _keyless(endpoint, base_url)

    def digest(value: Any) -> str:
        text = VARIABLE.sub("${}", json.dumps(value, sort_keys=True))
        return hashlib.sha256(text.encode()).hexdigest()[:12]

    reply = endpoint.model_dump()["reply"] or ""
    return {
        "url": safe_url(endpoint.url),
        "query": digest(endpoint.url.partition("?")[2]),
        "method": endpoint.verb,
        "body": digest([endpoint.body, endpoint.form]),
        "reply": reply if isinstance(reply, str) else digest(reply),
        **({"protocol": endpoint.protocol} if endpoint.protocol else {}),
    }


def http_call(
    endpoint: Endpoint, base_url: str | None, values: Mapping[str, Any]
) -> HttpCall | None:
    if base_url and VARIABLE.fullmatch(endpoint.url.strip()):
        return None  # the path is inside the variable
    if format_of(endpoint) == "multipart":
        return None  # its line ends would not survive being pasted into a terminal
    endpoint = _keyless(endpoint, base_url)
    places, variables = UrlPlaceholders(), UrlPlaceholders()
    filler = TemplateFiller(values, variables.of)
    marked = variables.put(VARIABLE, places.put(PLACEHOLDER, endpoint.url))
    url = filler.url(quote(marked, safe="%/:?&=@[]!$'()*+,;", errors="replace"), places)
    headers, body = _headers(endpoint, filler), (body_of(endpoint, filler) or b"").decode()
    names = tuple(dict.fromkeys(names_in([url, headers, body], variables.pattern)))
    if set(VARIABLE.findall(body)) & set(names):  # the prompt spells out a variable
        if format_of(endpoint) != "json":
            return None
        body = body.replace("${", r"\u0024{")

    def spelled(text: str) -> str:
        return variables.pattern.sub(r"${\1}", text)

    headers = {name: spelled(value) for name, value in headers.items()}
    return HttpCall(endpoint.verb, spelled(url), headers, spelled(body), names)
