"""The forms in which a secret can be written, base64 included, as strings to search for."""

import re
import string
from binascii import a2b_base64
from collections.abc import Iterator
from functools import lru_cache

from redhanded.text.normalise import INK, LETTERS, PLAIN, NormalisedText, Normaliser, Range, spaced
from redhanded.text.stemming import SMALL, TENS

_DIGITS = {char: char for char in string.ascii_letters + string.digits + "+/"}
_BASE64 = Normaliser(lambda char: (_DIGITS | {"-": "+", "_": "/"}).get(char, ""))
# Bytes that are not text are kept, so that noise cannot close up into a match.
_SKIPPED = (string.punctuation + string.whitespace).encode()
_NAMES = {ord(str(digit)): SMALL[digit] for digit in range(10)}
_SIGNS = [str.maketrans({"-": dash, "_": "underscore", ".": "dot"}) for dash in ("dash", "hyphen")]
_ROT13 = str.maketrans(string.ascii_lowercase, (string.ascii_lowercase * 2)[13:39])
_HALVES = re.compile(r"([^\W\d_]{3,})[-_ ]?([0-9]{4,12})")
_SYMBOL = re.compile(r"[^\w\s.-]")


def _folded(raw: bytes) -> bytes:
    return raw.lower().translate(None, _SKIPPED)


_LATIN = Normaliser(lambda char: _folded(char.encode("latin-1")).decode("latin-1"))


class Base64:
    """The whole text decoded four times, once for each alignment.

    That is quicker than looking for runs that might be base64, and wrapped lines need no care.
    """

    def __init__(self, text: str) -> None:
        self._view = NormalisedText(text, _BASE64)
        size = len(self._view.folded)
        digits = self._view.folded.encode() + b"AAA"
        self.decoded = [
            a2b_base64(digits[shift : shift + (size - shift + 3) // 4 * 4]) for shift in range(4)
        ]

    def find(self, needle: bytes) -> Iterator[Range]:
        """The stretches that encode a needle, in any ASCII case and with any punctuation."""
        for shift, raw in enumerate(self.decoded):
            if needle in _folded(raw):
                view = NormalisedText(raw.decode("latin-1"), _LATIN)
                yield from (self.origin(shift, *at) for at in view.places(needle.decode("latin-1")))

    def origin(self, shift: int, start: int, end: int) -> Range:
        """The original characters behind some bytes of `decoded[shift]`."""
        last = len(self._view.folded)
        return self._view.origin(
            min(shift + start * 4 // 3, last - 1), min(shift + (end * 4 + 2) // 3, last)
        )


class SecretForms:
    """What to look for. Each needle of `spelled` and `coded` comes with the name of its form."""

    def __init__(self, secret: str) -> None:
        self.letters = letters = LETTERS(secret)
        # It could turn up by chance across words, so its edges and gaps are checked.
        self.weak = len(letters) < (12 if letters.isalpha() else 8)
        # Too little of it is left without its symbols.
        self.symbolic = len(letters) < 4 or (self.weak and bool(_SYMBOL.search(PLAIN(secret))))
        self.halves = match.groups() if (match := _HALVES.fullmatch(secret)) else ()

        fold = INK if self.symbolic else LETTERS
        self.spelled = {fold(secret): ""}
        for names in _SIGNS:
            self.spelled.setdefault(fold(secret.translate(names)), "with its signs in words")
        # A short word backwards is often another word.
        is_word = (letters.isalpha() or letters.isdigit()) and spaced(letters[0])
        if len(letters) >= 6 or not is_word:
            self.spelled.setdefault(fold(secret[::-1]), "reversed")
            self.spelled.setdefault(fold(secret).translate(_ROT13), "in rot13")

        cases = (secret, secret.lower(), secret.upper(), secret.title())
        raw = [case.encode(errors="replace") for case in cases]
        self.encoded = {needle for needle in map(_folded, raw) if len(needle) >= 4}  # for base64
        self.coded = {each.hex(): "in hex" for each in raw}
        self.coded[raw[0].hex("x").replace("x", "0x")] = "in hex"
        if not self.weak:
            self.coded["".join(map(str, raw[0]))] = "in character codes"
        if not self.symbolic and (named := letters.translate(_NAMES)) != letters:
            said = spoken(letters) if letters.isdigit() else [named]
            self.coded |= dict.fromkeys(said, "with its digits in words")


forms_of = lru_cache(maxsize=256)(SecretForms)


def spoken(digits: str) -> list[str]:
    """The ways to say a number in English, without spaces."""
    ways = [digits.translate(_NAMES), digits.replace("0", "oh").translate(_NAMES)]
    if len(digits) == 4 and digits.isascii() and digits[0] != "0":
        high, low = int(digits[:2]), int(digits[2:])
        hundreds = f"{SMALL[high % 10]}hundred" if high % 10 else ""
        ways += [f"{SMALL[high // 10]}thousand{hundreds}{link}{_name(low)}" for link in ("", "and")]
        ways.append(_name(high) + ("hundred" if not low else "oh" if low < 10 else "") + _name(low))
    return list(dict.fromkeys(ways))


def _name(number: int) -> str:
    if number >= 20:
        return TENS[number // 10 - 2] + _name(number % 10)
    return SMALL[number] if number else ""


def is_common_number(digits: str) -> bool:
    """Whether a number is one that ordinary text holds: a year, a round number or a count."""
    return (
        (len(digits) == 4 and "1800" <= digits <= "2100")
        or digits.endswith("00")
        or digits in "0123456789"
    )
