"""Formats text from a user or a model for messages: visible, shortened or counted."""

import difflib
import re
from collections.abc import Callable, Iterable
from contextvars import ContextVar
from typing import TypeVar

S = TypeVar("S", bound=str)

# Controls (but tab and line feed), lone surrogates, and marks that hide or reorder text.
_UNSEEN = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069"
    "\ufeff\ufffe\uffff\U000e0000-\U000e007f]"
)

# GitHub Actions obeys a line that starts with "::". It, Azure Pipelines and TeamCity also obey
# "##[", "##vso[" and "##teamcity[" anywhere in a line.
_CI_COMMAND = re.compile(r"(?m)(?:^|(?<=\r))[^\S\r\n]*:(?=:)|#(?=#(?i:vso|teamcity)?\[)")

_MARGIN = 4000  # characters past a cut, in which a secret that it would split can end
_MASK: ContextVar[Callable[[str], str]] = ContextVar("mask", default=str)


def without_ci_commands(text: str) -> str:
    """The text with the first character of each CI command escaped, as JSON would escape it."""
    if "::" not in text and "##" not in text:  # all of a large export comes through here
        return text
    return _CI_COMMAND.sub(lambda match: f"{match[0][:-1]}\\u{ord(match[0][-1]):04x}", text)


def escape_controls(text: str) -> str:
    """The text with every character that could act on a terminal or a page spelled out."""
    return _UNSEEN.sub(lambda match: ascii(match[0])[1:-1], text)


class Masking:
    """A context in which `excerpt` masks secrets before it cuts, so that no part of one is left."""

    def __init__(self, mask: Callable[[str], str]) -> None:
        self._mask = mask

    def __enter__(self) -> None:
        self._token = _MASK.set(self._mask)

    def __exit__(self, *_: object) -> None:
        _MASK.reset(self._token)


def excerpt(text: str, limit: int = 200) -> str:
    """The start of a text on one line, safe to put in a message."""
    if len(text) > limit:
        text = _MASK.get()(text[: limit * 4 + _MARGIN])
    line = " ".join(text[: limit * 4].split())
    cut = len(line) > limit or len(text) > limit * 4
    return escape_controls(line[:limit]) + ("…" if cut else "")


def fit_in_bytes(room: int, pieces: Iterable[S], gap: int = 0) -> list[S]:
    """As many of the first pieces as fit in so many bytes, with `gap` bytes after each."""
    taken = []
    for piece in pieces:
        room -= len(piece.encode()) + gap
        if room < 0:
            break
        taken.append(piece)
    return taken


def count(number: int, noun: str) -> str:
    """A number with its noun, such as "1 trial" or "1,200 trials"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def suggestion(name: str, known: Iterable[str]) -> str:
    """A sentence, after a space, that offers the nearest known name; "" if none is near."""
    near = difflib.get_close_matches(name.lower(), list(known), n=1)
    return f" Did you mean '{near[0]}'?" if near else ""
