"""Parses a pasted curl command into an endpoint. Nothing is run, and no error repeats a value."""

import getopt
import re
from collections import defaultdict
from email import message_from_string
from email.policy import HTTP
from urllib.parse import quote

from redhanded.core.errors import UsageError
from redhanded.targets.http.bodies import parse_json
from redhanded.targets.http.keys import VARIABLE
from redhanded.targets.http.network import check_url
from redhanded.targets.rest.bodies import form_from, form_of
from redhanded.targets.rest.endpoint import Endpoint
from redhanded.targets.rest.shell_words import words_of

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
    *("dump-header", "connect-timeout", "retry", "max-redirs", "form", "form-string"),
}
_SWITCHES = {
    *("get", "insecure", "silent", "show-error", "verbose", "location", "include", "no-buffer"),
    *("fail", "fail-with-body", "globoff", "compressed", "http1.1", "http2", "basic"),
    "no-progress-meter",
}
_BY_HAND = "Write endpoint.yaml by hand: docs/reference/endpoint-file.md has its fields."
_HAS_FILE = (
    "The curl command's form holds a file, and only text fields are sent. "
    "Copy a request that has no attachment."
)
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
    given = _options(words[1:])
    if given["insecure"]:
        raise UsageError(
            "The curl command switches certificate checks off (-k), which redhanded never does. "
            "Give --cacert FILE in its place, or leave it out and set 'ca_file' in endpoint.yaml."
        )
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
            "method": None if method == ("POST" if data or given["form"] else "GET") else method,
            **(_multipart(given["form"], data, headers) or _body(data, headers)),
            "headers": headers,
            **{field: given[name][-1] for field, name in files.items() if given[name]},
        }
    )


def _options(words: list[str]) -> _Given:
    """The values of each option, by its long name."""
    short = "".join(letter + ":" * (name in _WITH_VALUE) for letter, name in _SHORT.items())
    long = [*_SWITCHES, *(f"{name}=" for name in _WITH_VALUE)]
    try:
        options, urls = getopt.gnu_getopt(words, short, long)
    except getopt.GetoptError as error:
        flag = f"-{'-' * bool(error.opt[1:])}{error.opt}"
        shown = f" ({flag})" if re.fullmatch("[-.A-Za-z]{2,24}", flag) else ""
        raise UsageError(
            f"The curl command has an option that redhanded does not read, or that lacks its "
            f"value{shown}. Remove it."
        ) from None
    given = defaultdict(list, url=[url for url in urls if url.strip()])
    for flag, value in options:
        name = _SHORT.get(flag[1:], flag[2:])
        if name in ("form", "form-string"):
            given["form"].append(_form_field(value) if name == "form" else value)
        else:
            given["data" if name in _DATA else name].append(_datum(name, value))
        if name == "json":
            given["header"].insert(0, "Content-Type: application/json")
    return given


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


def _form_field(option: str) -> str:
    """The `name=value` that curl sends for `-F`, without its quotes and its `;type=`."""
    name, equals, value = option.partition("=")
    if not equals:
        raise UsageError("The curl command's -F should be written as name=value.")
    if value.startswith(("@", "<")):
        raise UsageError(_HAS_FILE)
    if quoted := re.fullmatch(r'"((?:[^"\\]|\\.)*+)"(;.*)?', value, re.DOTALL):
        return f"{name}=" + re.sub(r'\\(["\\])', r"\1", quoted[1])
    return f"{name}={value.partition(';type=')[0]}"


def _fields_in(body: str, content_type: str) -> list[tuple[str, str]]:
    """The fields of a whole multipart body, as a browser copies it."""
    fields = []
    message = message_from_string(f"Content-Type: {content_type}\n\n{body}", policy=HTTP)
    for part in message.iter_parts():
        name, value = part.get_param("name", header="content-disposition"), part.get_payload()
        if part.get_filename():
            raise UsageError(_HAS_FILE)
        if isinstance(name, str) and isinstance(value, str) and part.get_filename() is None:
            fields.append((name, value))
    if not fields:
        raise UsageError("The curl command's multipart body has no fields. Paste all of it.")
    return fields


def _multipart(fields: list[str], data: str, headers: dict[str, str]) -> dict[str, object]:
    name = next((name for name in headers if name.lower() == "content-type"), "Content-Type")
    if not (fields or "multipart/form-data" in headers.get(name, "").lower()):
        return {}
    pairs = [field.partition("=")[::2] for field in fields] or _fields_in(data, headers[name])
    headers[name] = "multipart/form-data"
    return {"form": form_from(pairs)}


def _body(data: str, headers: dict[str, str]) -> dict[str, object]:
    """The request's body. Credentials are looked for only if its fields can be told apart."""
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
