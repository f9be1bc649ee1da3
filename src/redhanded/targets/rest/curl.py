"""A pasted curl command as an endpoint. No error repeats a value, which could be a key."""

import re
from collections import defaultdict
from collections.abc import Iterator
from urllib.parse import quote

from redhanded.core.errors import UsageError
from redhanded.targets.http.bodies import parse_json
from redhanded.targets.http.keys import VARIABLE
from redhanded.targets.http.network import check_url
from redhanded.targets.rest.bodies import form_of
from redhanded.targets.rest.curl_shell import words_of
from redhanded.targets.rest.endpoint import Endpoint

MAX_LENGTH = 2**20

_SHORT = {
    "H": "header",
    "d": "data",
    "b": "cookie",
    "u": "user",
    "X": "request",
    "G": "get",
    "A": "user-agent",
    "e": "referer",
    "x": "proxy",
    "E": "cert",
    "k": "insecure",
    "F": "form",
    "o": "output",
    "m": "max-time",
    "w": "write-out",
    "c": "cookie-jar",
    "D": "dump-header",
    **dict.fromkeys("sSvLiNfg46#", "silent"),
}
_DATA = ("data", "data-raw", "data-binary", "data-ascii", "data-urlencode", "json")
_WITH_VALUE = {
    *_DATA,
    *("header", "cookie", "user", "request", "user-agent", "referer", "url", "oauth2-bearer"),
    *("proxy", "cacert", "cert", "key", "output", "max-time", "write-out", "cookie-jar"),
    *("dump-header", "connect-timeout", "retry", "max-redirs"),
}
_SWITCHES = {
    *("get", "silent", "show-error", "verbose", "location", "include", "no-buffer", "fail"),
    *("fail-with-body", "globoff", "compressed", "http1.1", "http2", "no-progress-meter", "basic"),
}
_BY_HAND = "Write endpoint.yaml by hand: docs/reference/endpoint-file.md has its fields."
_REFUSED = {
    "insecure": "The curl command switches certificate checks off (-k), which redhanded never "
    "does. Give --cacert FILE in its place, or leave it out and set 'ca_file' in endpoint.yaml.",
    "form": f"The curl command sends a multipart form (-F). {_BY_HAND}",
}
# What the client works out itself, and what only a browser or a tracer has use for.
_DROPPED = re.compile(
    r"content-length|accept-encoding|connection|te|priority|dnt|pragma|cache-control|sec-.*|if-.*"
    r"|trace(parent|state)|sentry-trace|baggage|x-datadog-.*|upgrade-insecure-requests"
)
_ONCE = re.compile(r"(x-)?(idempotency-key|request-id|correlation-id)")
_ISOLATED = re.compile(r"(?<!\S)\$([A-Z_][A-Z0-9_]*)$")

_Given = defaultdict[str, list[str]]


def endpoint_of(command: str) -> Endpoint:
    """The request as it was pasted, its credentials included."""
    if len(command) > MAX_LENGTH:
        raise UsageError("The curl command is over 1 MB. Copy a request with a shorter message.")
    words = words_of(command)
    if not words or words[0].lower() not in ("curl", "curl.exe"):
        raise UsageError(
            "That is not a curl command. In the browser's network tab, choose the chat request, "
            "then Copy as cURL."
        )
    given: _Given = defaultdict(list)
    for name, value in _options(iter(words[1:])):
        given["data" if name in _DATA else name].append(_datum(name, value))
        if name == "json":
            given["header"].insert(0, "Content-Type: application/json")
    url, headers, data = _url(given), _headers(given), "&".join(given["data"])
    if given["get"] and data:
        url, data = f"{url}{'&' if '?' in url else '?'}{data}", ""
    method = given["request"][-1].upper() if given["request"] else None
    if method and not method.isalpha():
        raise UsageError("The curl command's -X should name a method, such as POST.")
    if any(re.search(r":(?![\\/])", cert) for cert in given["cert"]):
        raise UsageError("The curl command's --cert has a passphrase. Use a key without one.")
    files = {"proxy": "proxy", "ca_file": "cacert", "client_cert": "cert", "client_key": "key"}
    return Endpoint.model_validate(
        {
            "url": url,
            "method": None if method == ("POST" if data else "GET") else method,
            **_body(data, headers),
            "headers": headers,
            **{field: given[name][-1] for field, name in files.items() if given[name]},
        }
    )


def _options(words: Iterator[str]) -> Iterator[tuple[str, str]]:
    for word in words:
        if not word.startswith("-"):
            if word.strip():
                yield "url", word
            continue
        for name, attached in _flags(word):
            if name in _REFUSED:
                raise UsageError(_REFUSED[name])
            if name in _SWITCHES:
                yield name, ""
            elif name not in _WITH_VALUE:
                flag = f"-{'-' * bool(name[1:])}{name}"
                raise UsageError(
                    f"The curl command has an option that redhanded does not read"
                    f"{f' ({flag})' if re.fullmatch('[-.A-Za-z]{2,24}', flag) else ''}. Remove it."
                )
            elif (value := attached or next(words, None)) is None:
                raise UsageError(f"The curl command ends before the value of --{name}.")
            else:
                yield name, value


def _flags(word: str) -> Iterator[tuple[str, str]]:
    """The options in one word, each with the value attached to it: -sS, -XPOST, --url=..."""
    if word.startswith("--"):
        yield word[2:].partition("=")[::2]
        return
    for place, letter in enumerate(word[1:], 2):
        name = _SHORT.get(letter, letter)
        yield name, word[place:]
        if name in _WITH_VALUE:
            return


def _datum(name: str, value: str) -> str:
    from_file = name in (*_DATA, "header") and name != "data-raw" and value.startswith("@")
    if from_file or (name == "data-urlencode" and re.match("[^=]*@", value)):
        raise UsageError("The curl command reads from a file (@). Paste the content in its place.")
    if name != "data-urlencode":
        return value
    field, equals, content = value.partition("=") if "=" in value else ("", "", value)
    return f"{field}{equals if field else ''}{_escaped(content)}"


def _escaped(text: str) -> str:
    """Percent-encoded, but for its variables."""
    pieces = VARIABLE.split(text)
    return "".join(
        f"${{{piece}}}" if place % 2 else quote(piece, safe="", errors="replace")
        for place, piece in enumerate(pieces)
    )


def _url(given: _Given) -> str:
    if len(given["url"]) != 1:
        raise UsageError(
            f"The curl command should have one URL, and has {len(given['url'])} words that could "
            "be one. Check its quotes: they must be straight ones."
        )
    url = given["url"][0].strip()
    if not (re.match(r"\w+://", url) or VARIABLE.match(url)):
        url = f"http://{url}"
    if url.startswith(("ws://", "wss://")):
        raise UsageError(f"The command for a WebSocket does not show its messages. {_BY_HAND}")
    check_url(url, "the curl command")
    if given["user"]:
        if VARIABLE.match(url):
            raise UsageError("With -u, write the URL's scheme and host out, not as a variable.")
        user = ":".join(map(_escaped, given["user"][-1].split(":", 1)))
        url = url.replace("://", f"://{user}@", 1)
    return re.sub(r"\\([\[\]{}])", r"\1", url)  # browsers escape what curl would take for a range


def _headers(given: _Given) -> dict[str, str]:
    if not all("=" in cookie or VARIABLE.search(cookie) for cookie in given["cookie"]):
        raise UsageError("The curl command reads cookies from a file. Give -b 'name=value'.")
    lines = [
        *given["header"],
        *(f"Cookie: {value}" for value in given["cookie"]),
        *(f"User-Agent: {value}" for value in given["user-agent"]),
        *(f"Referer: {value}" for value in given["referer"]),
        *(f"Authorization: Bearer {value}" for value in given["oauth2-bearer"]),
    ]
    headers: dict[str, tuple[str, str]] = {}
    for line in lines:
        name, _, value = (part.strip() for part in line.partition(":"))
        key = name.lower()
        if not value or _DROPPED.fullmatch(key):
            continue
        if key == "cookie" and key in headers:
            value = f"{headers[key][1]}; {value}"
        elif key == "referer":
            value = re.split("[?#]", value)[0]
        elif _ONCE.fullmatch(key):  # a fixed one would have every trial given the same reply
            value = "{{uuid}}"
        # Documentation often has $KEY between single quotes.
        headers[key] = name, _ISOLATED.sub(r"${\1}", value)
    return dict(headers.values())


def _body(data: str, headers: dict[str, str]) -> dict[str, object]:
    """Only a body whose fields can be told apart can be searched for credentials."""
    if not data:
        return {}
    name = next((name for name in headers if name.lower() == "content-type"), "")
    declared = headers.get(name, "").lower()
    if isinstance(value := parse_json(data), dict | list):
        if "urlencoded" in declared:
            del headers[name]
        return {"body": value}
    if "json" in declared or data.lstrip()[:1] in "{[":
        raise UsageError("The curl command's body is not valid JSON. Check its quotes.")
    if "=" in data and (not declared or "urlencoded" in declared):
        return {"form": form_of(data)}
    if not declared or declared.startswith("text/plain"):
        return {"body": "{{prompt}}"}
    raise UsageError(f"The curl command's body is not JSON, a form or plain text. {_BY_HAND}")
