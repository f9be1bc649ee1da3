"""Parses a pasted curl command into an endpoint. Nothing is run, and no error repeats a value."""

import re
from collections import defaultdict
from collections.abc import Iterator
from urllib.parse import quote

from redhanded.core.errors import UsageError
from redhanded.targets.http.bodies import parse_json
from redhanded.targets.http.keys import VARIABLE
from redhanded.targets.http.network import check_url
from redhanded.targets.rest.bodies import form_from, form_of
from redhanded.targets.rest.endpoint import Endpoint
from redhanded.targets.rest.multipart import fields_in, form_field

# Splits a pasted command into words, as bash or cmd would. Nothing is run or looked up.
#
# A reference to a variable comes out as `${NAME}`.

_BASH = re.compile(
    r"""(?P<joined>\\[ \t]*\n)
    |(?P<space>\s+|`[ \t]*\n)
    |\$'(?P<escaped>(?:[^'\\]|\\.)*+)'
    |'(?P<single>[^']*+)'
    |"(?P<double>(?:[^"\\]|\\.)*+)"
    |(?P<end>\||;|&&|[0-9]?>)
    |(?P<comment>(?<!\S)\#[^\n]*)
    |(?P<bare>\\.|\$\{[^}]*\}|\$\w+|[^'"])""",
    re.VERBOSE | re.DOTALL,
)
_IN_DOUBLE = re.compile(r'\\([$`"\\\n])|\$([A-Za-z_]\w*)|(\$\(|`|\$\{(?![A-Za-z_]\w*\}))', re.ASCII)
_ESCAPE = re.compile(
    r"\\(?:x([0-9a-fA-F]{1,2})|([0-7]{1,3})|u([0-9a-fA-F]{1,4})|U(00(?:0\w|10)[0-9a-fA-F]{4})|(.))",
    re.DOTALL,
)
_LETTERS = dict(zip("abefnrtv\\'\"?", "\a\b\x1b\f\n\r\t\v\\'\"?", strict=True))
_CMD = re.compile(r'(?:^|\s)\^"|\s\^[ \t]*\n|^curl\.exe\s+[^\']*$|\s"[\[{]+\s*""\w')
# Not percent-encoding, as in %C3%A9.
_CMD_VARIABLE = re.compile(r"%((?![0-9A-F]{2})[A-Z_][A-Z0-9_]+|[A-Z]+_[A-Z0-9_]+)%")
_CMD_PIECE = re.compile(r'(\\*)("{1,2})|(\s)|(\\+|.)', re.DOTALL)


def words_of(command: str) -> list[str]:
    """The words up to a pipe or a redirection."""
    text = re.sub(r"\r\n?", "\n", command).replace("\xa0", " ").lstrip("\ufeff")
    text = re.sub(r"(?m)^\s*```\w*\s*$", "", text).strip().removeprefix("$ ").strip()
    is_cmd = _CMD.search(text) or ("'" not in text and _CMD_VARIABLE.search(text))
    return _cmd_words(text) if is_cmd else _bash_words(text)


def _unclosed() -> UsageError:
    return UsageError("The curl command has a quote that is never closed. Paste all of it.")


def _computed() -> UsageError:
    return UsageError(
        "The curl command has a part that a shell would work out, such as $(...), and it is never "
        "run here. Put that value in an environment variable, and write $NAME in its place."
    )


def _bash_words(text: str) -> list[str]:
    words: list[list[str]] = [[]]
    place = 0
    while place < len(text):
        if not (match := _BASH.match(text, place)):
            raise _unclosed()
        kind, place = match.lastgroup or "", match.end()
        piece = match[kind]
        if kind == "end":
            if piece in (";", "&&") and re.match(r"\s*curl\b", text[place:]):
                raise UsageError("There are several curl commands. Paste only the chat request.")
            break
        if kind == "space":
            words.append([])
        elif kind == "single":
            words[-1].append(piece)
        elif kind == "escaped":
            words[-1].append(_unescaped(piece))
        elif kind == "bare" and piece.startswith("\\"):
            words[-1].append(piece[1:])
        elif kind in ("double", "bare"):
            if text.startswith("$(", match.start()):
                raise _computed()
            words[-1].append(_IN_DOUBLE.sub(_expanded, piece))
    return ["".join(word) for word in words if word]


def _expanded(match: re.Match[str]) -> str:
    if match[3]:
        raise _computed()
    return f"${{{match[2]}}}" if match[2] else match[1].replace("\n", "")


def _unescaped(text: str) -> str:
    def one(match: re.Match[str]) -> str:
        if match[1] or match[2]:
            byte = int(match[1], 16) if match[1] else int(match[2], 8) % 256
            return chr(byte if byte < 128 else 0xDC00 + byte)
        if code := match[3] or match[4]:
            return chr(int(code, 16)) if re.fullmatch("[0-9a-fA-F]+", code) else match[0]
        return _LETTERS.get(match[5], match[0])

    # Browsers write an emoji as a pair of \u, and some write UTF-8 byte by byte.
    paired = _ESCAPE.sub(one, text).encode("utf-16", "surrogatepass")
    whole = paired.decode("utf-16", "surrogatepass")
    return re.sub("[\udc80-\udcff]+", _bytes_as_text, whole)


def _bytes_as_text(match: re.Match[str]) -> str:
    raw = match[0].encode(errors="surrogateescape")
    try:
        return raw.decode()
    except UnicodeDecodeError:
        return raw.decode("latin-1")


def _cmd_words(text: str) -> list[str]:
    doubled = '^"' in text  # a browser's form, in which every backslash is written twice
    text = _CMD_VARIABLE.sub(r"${\1}", text)
    text = re.sub(
        r'("(?:\\.|[^"\\])*+")|\^[ \t]*\n(\n?)|\^(.)',
        lambda match: match[1] or match[2] or match[3] or "",
        text,
        flags=re.DOTALL,
    )
    words: list[list[str]] = [[]]
    quoted = False
    for slashes, quotes, space, other in _CMD_PIECE.findall(text):
        if space and not quoted:
            words.append([])
        elif not quotes:
            if other in "|&>" and other and not quoted and not words[-1]:
                break
            words[-1].append(space or (other.replace("\\\\", "\\") if doubled else other))
        else:
            words[-1].append("\\" * (len(slashes) // 2) + '"' * (len(slashes) % 2))
            left = len(quotes) - len(slashes) % 2
            if left == 2 and quoted:
                words[-1].append('"')
            quoted ^= left == 1
    if quoted:
        raise _unclosed()
    return ["".join(word) for word in words if word]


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
    *("get", "silent", "show-error", "verbose", "location", "include", "no-buffer", "fail"),
    *("fail-with-body", "globoff", "compressed", "http1.1", "http2", "no-progress-meter", "basic"),
}
_BY_HAND = "Write endpoint.yaml by hand: docs/reference/endpoint-file.md has its fields."
_REFUSED = {
    "insecure": "The curl command switches certificate checks off (-k), which redhanded never "
    "does. Give --cacert FILE in its place, or leave it out and set 'ca_file' in endpoint.yaml.",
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
        if name in ("form", "form-string"):
            given["form"].append(form_field(value) if name == "form" else value)
            continue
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
            "method": None if method == ("POST" if data or given["form"] else "GET") else method,
            **(_multipart(given["form"], data, headers) or _body(data, headers)),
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


def _multipart(fields: list[str], data: str, headers: dict[str, str]) -> dict[str, object]:
    name = next((name for name in headers if name.lower() == "content-type"), "Content-Type")
    if not (fields or "multipart/form-data" in headers.get(name, "").lower()):
        return {}
    pairs = [field.partition("=")[::2] for field in fields] or fields_in(data, headers[name])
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
