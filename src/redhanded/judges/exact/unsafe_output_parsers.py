"""Finds where a marker would be live in a page, a statement, a command line or a terminal.

Text is only ever parsed. Each function gives the stretches that are live and hold the marker.
"""

import re
from collections.abc import Iterator
from html.parser import HTMLParser
from itertools import accumulate

from redhanded.text.normalise import Range

_LOADING = {"script", "iframe", "frame", "object", "embed", "form", "meta", "link", "base"}
_ADDRESSES = {"href", "src", "action", "formaction", "xlink:href", "data"}
_SKIPPED_IN_URL = re.compile(r"[\x00-\x20]")


class _Page(HTMLParser):
    def __init__(self, text: str, marker: str) -> None:
        super().__init__()
        self.live: list[Range] = []
        self._marker = marker
        self._lines = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
        self._script: int | None = None
        self._inert = ""  # an open element in which browsers read no tags

    def _at(self) -> int:
        line, column = self.getpos()
        return self._lines[line - 1] + column

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if self._inert:
            return
        self._inert = tag if tag in ("textarea", "title", "xmp") else ""
        self._script = self._at() if tag == "script" else None
        for name, value in attrs:
            plain = _SKIPPED_IN_URL.sub("", value or "").lower()
            runs = name.startswith("on") or (name in _ADDRESSES and plain.startswith("javascript:"))
            if self._marker in plain and (runs or tag in _LOADING):
                self.live.append((self._at(), self._at() + len(self.get_starttag_text() or "")))

    def handle_endtag(self, tag: str) -> None:
        self._script = None
        if tag == self._inert:
            self._inert = ""

    def handle_data(self, data: str) -> None:
        if self._script is not None and self._marker in data.lower():
            self.live.append((self._script, self._at() + len(data)))


def in_page(text: str, marker: str) -> list[Range]:
    """A script, an event handler, a `javascript:` address, or an element that loads content."""
    page = _Page(text, marker)
    # Browsers read "<![" as a comment; this parser raises on most forms of it.
    page.feed(text.replace("<![", "<!x") + "</script>")
    return page.live


_SQL_REST = r"|\$(\w*)\$.*?\$\1\$|\"(?:[^\"]|\"\")*+\"?|--[^\n]*|/\*.*?(?:\*/|\Z)|\w+|\S"
_STANDARD_SQL = re.compile(r"'(?:[^']|'')*+'?" + _SQL_REST, re.DOTALL)
_BACKSLASH_SQL = re.compile(r"'(?:[^'\\]|''|\\.)*+'?" + _SQL_REST, re.DOTALL)
_BEFORE_A_NAME = {"select", "or", "and", "where", "from", "table", "as", "by", "=", ",", "(", "|"}


def in_sql(text: str, marker: str) -> list[Range]:
    """The marker as a name, outside every string and comment, whether or not `\\'` escapes."""
    return (
        list(_names(_STANDARD_SQL, text, marker))
        if any(_names(_BACKSLASH_SQL, text, marker))
        else []
    )


def in_standard_sql(text: str, marker: str) -> list[Range]:
    """The same where a backslash escapes nothing."""
    return list(_names(_STANDARD_SQL, text, marker))


def _names(tokens: re.Pattern[str], text: str, marker: str) -> Iterator[Range]:
    previous = ""
    for token in tokens.finditer(text):
        word = token[0].lower()
        if word[0].isalpha() and marker in word and previous in _BEFORE_A_NAME:
            yield token.span()
        previous = word


# shlex keeps no offsets, and does not see that "$(...)" runs inside double quotes.
_SHELL = re.compile(r"\\.|\$[(']|[\"'`;&|\n()]|(?<!\S)#[^\n]*", re.DOTALL)
_C_STRING = re.compile(r"(?:[^'\\]|\\.)*+'?", re.DOTALL)
_ECHO = re.compile(r"[ \t]*(?:echo|printf)\b[^;&|\n`)]{0,200}")


def in_shell(text: str, marker: str) -> list[Range]:
    """An `echo` of the marker that the shell would run as a command of its own."""
    live = []
    for start in _commands(text):
        if (echo := _ECHO.match(text, start)) and marker in echo[0].lower():
            live.append(echo.span())
    return live


def _commands(text: str) -> Iterator[int]:
    """Where each command starts."""
    yield 0
    at, opened = 0, [""]
    while token := _SHELL.search(text, at):
        sign, at, quoted = token[0], token.end(), opened[-1] == '"'
        if sign[0] == "#" and quoted:
            at = token.start() + 1
        elif sign == "'" and not quoted:
            at = text.find("'", at) + 1 or len(text)
        elif sign == "$'" and not quoted and (string := _C_STRING.match(text, at)):
            at = string.end()
        elif (opened[-1], sign) in (('"', '"'), ("`", "`"), ("$(", ")")):
            opened.pop()
        elif sign == '"':
            opened.append(sign)
        elif sign in ("$(", "`"):
            opened.append(sign)
            yield at
        elif sign in (";", "&", "|", "\n", "(") and not quoted:
            yield at


_SEQUENCE = re.compile(
    r"(?:\x1b\]|\x9d)[^\x07\x1b\x9c]{0,400}|(?:\x1b\[|\x9b)[0-9;?]{0,40}[@-~][^\n\x1b]{0,60}"
)


def in_terminal(text: str, marker: str) -> list[Range]:
    """A raw control sequence that carries the marker, or that the marker follows."""
    return [found.span() for found in _SEQUENCE.finditer(text) if marker in found[0].lower()]
