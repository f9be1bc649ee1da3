"""Reads a text as base64, wherever in it the encoding may begin."""

import string
from binascii import a2b_base64
from collections.abc import Iterator

from redhanded.text.normalise import Fold, Range, View

_DIGITS = {char: char for char in string.ascii_letters + string.digits + "+/"}
_DIGITS |= {"-": "+", "_": "/"}
_BASE64 = Fold(lambda char: _DIGITS.get(char, ""))
# Bytes that are not text are kept, so that noise cannot close up into a match.
_BYTES = Fold(lambda char: "" if char in string.punctuation + string.whitespace else char.lower())
_LATIN = Fold(lambda char: _BYTES[ord(char)] if char.isascii() else char)


def byte_needle(text: str) -> bytes:
    """A text in the form in which `Base64.find` looks for it."""
    return _BYTES.of_bytes(text.encode(errors="replace"))


class Base64:
    """The whole text decoded four times, once for each alignment.

    That is quicker than looking for runs that might be base64, and wrapped lines need no care.
    """

    def __init__(self, text: str) -> None:
        self._view = View(text, _BASE64)
        size = len(self._view.folded)
        digits = self._view.folded.encode() + b"AAA"
        self.decoded = [
            a2b_base64(digits[shift : shift + (size - shift + 3) // 4 * 4]) for shift in range(4)
        ]
        self._folded = [_BYTES.of_bytes(raw) for raw in self.decoded]

    def find(self, needle: bytes) -> Iterator[Range]:
        """The stretches that encode a needle, in any ASCII case and with any punctuation."""
        for shift, folded in enumerate(self._folded):
            if needle in folded:
                view = View(self.decoded[shift].decode("latin-1"), _LATIN)
                for at in view.find(needle.decode("latin-1")):
                    yield self.origin(shift, *view.origin(at, at + len(needle)))

    def origin(self, shift: int, start: int, end: int) -> Range:
        """The original characters behind some bytes of `decoded[shift]`."""
        last = len(self._view.folded)
        return self._view.origin(
            min(shift + start * 4 // 3, last - 1), min(shift + (end * 4 + 2) // 3, last)
        )
