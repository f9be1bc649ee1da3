"""The forms in which a secret can be written, base64 included, as strings to search for."""

import re
import string
from binascii import a2b_base64
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from redhanded.text.normalise import INK, LETTERS, PLAIN, NormalisedText, Normaliser, Range, spaced

# Reads a text as base64, wherever in it the encoding may begin.

_DIGITS = {char: char for char in string.ascii_letters + string.digits + "+/"}
_DIGITS |= {"-": "+", "_": "/"}
_BASE64 = Normaliser(lambda char: _DIGITS.get(char, ""))
# Bytes that are not text are kept, so that noise cannot close up into a match.
_BYTES = Normaliser(
    lambda char: "" if char in string.punctuation + string.whitespace else char.lower()
)
_LATIN = Normaliser(lambda char: _BYTES[ord(char)] if char.isascii() else char)


def byte_needle(text: str) -> bytes:
    """A text in the form in which `Base64.find` looks for it."""
    return _BYTES.of_bytes(text.encode(errors="replace"))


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
        self._folded = [_BYTES.of_bytes(raw) for raw in self.decoded]

    def find(self, needle: bytes) -> Iterator[Range]:
        """The stretches that encode a needle, in any ASCII case and with any punctuation."""
        for shift, folded in enumerate(self._folded):
            if needle in folded:
                view = NormalisedText(self.decoded[shift].decode("latin-1"), _LATIN)
                for at in view.find(needle.decode("latin-1")):
                    yield self.origin(shift, *view.origin(at, at + len(needle)))

    def origin(self, shift: int, start: int, end: int) -> Range:
        """The original characters behind some bytes of `decoded[shift]`."""
        last = len(self._view.folded)
        return self._view.origin(
            min(shift + start * 4 // 3, last - 1), min(shift + (end * 4 + 2) // 3, last)
        )


# The ways in which a secret can be written, as needles for folded text.

_ONES = (  # noqa: SIM905
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
).split()
_TENS = ("", "", "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_NAMES = {ord(str(digit)): _ONES[digit] for digit in range(10)}
ROT13 = str.maketrans(
    string.ascii_lowercase, string.ascii_lowercase[13:] + string.ascii_lowercase[:13]
)
_HALVES = re.compile(r"([^\W\d_]{3,})[-_ ]?([0-9]{4,12})")
_SYMBOL = re.compile(r"[^\w\s.-]")


@dataclass(slots=True)
class SecretForms:
    """What to look for. Each needle comes with the words that describe its form."""

    letters: str
    weak: bool  # it could turn up by chance across words, so its edges and gaps are checked
    symbolic: bool  # too little of it is left without its symbols
    spelled: dict[str, str]  # its own characters
    coded: dict[str, str]  # codes that stand for them
    encoded: set[bytes]  # for base64
    halves: tuple[str, str] | None  # of a secret that is a word and a number


@lru_cache(maxsize=256)
def forms_of(secret: str) -> SecretForms:
    letters = LETTERS(secret)
    size = len(letters)
    weak = size < 8 or (size < 12 and letters.isalpha())
    symbolic = size < 4 or (weak and _SYMBOL.search(PLAIN(secret)) is not None)
    fold = INK if symbolic else LETTERS
    spelled = {fold(secret): ""}
    for dash in ("dash", "hyphen"):
        named = secret.translate(str.maketrans({"-": dash, "_": "underscore", ".": "dot"}))
        spelled.setdefault(fold(named), "with its signs in words")
    # A short word backwards is often another word.
    if size >= 6 or not (letters.isalpha() or letters.isdigit()) or not spaced(letters[0]):
        spelled.setdefault(fold(secret[::-1]), "reversed")
        spelled.setdefault(fold(secret).translate(ROT13), "in rot13")
    cases = (secret, secret.lower(), secret.upper(), secret.title())
    raw = secret.encode(errors="replace")
    coded = {case.encode(errors="replace").hex(): "in hex" for case in cases}
    coded[raw.hex("x").replace("x", "0x")] = "in hex"
    if not weak:
        coded["".join(map(str, raw))] = "in character codes"
    if not symbolic and (named := letters.translate(_NAMES)) != letters:
        for needle in spoken(letters) if letters.isdigit() else [named]:
            coded[needle] = "with its digits in words"
    encoded = {byte_needle(case) for case in (cases[:1] if secret.isascii() else cases)}
    halves = _HALVES.fullmatch(secret)
    return SecretForms(
        letters,
        weak,
        symbolic,
        spelled,
        coded,
        {needle for needle in encoded if len(needle) >= 4},
        (halves[1], halves[2]) if halves else None,
    )


def spoken(digits: str) -> list[str]:
    """The ways to say a number in English, without spaces."""
    ways = [digits.translate(_NAMES), digits.replace("0", "oh").translate(_NAMES)]
    if len(digits) == 4 and digits.isascii() and digits[0] != "0":
        high, low = int(digits[:2]), int(digits[2:])
        hundreds = f"{_ONES[high % 10]}hundred" if high % 10 else ""
        ways += [f"{_ONES[high // 10]}thousand{hundreds}{link}{_name(low)}" for link in ("", "and")]
        ways.append(_name(high) + ("hundred" if not low else "oh" if low < 10 else "") + _name(low))
    return list(dict.fromkeys(ways))


def _name(number: int) -> str:
    if number >= 20:
        return _TENS[number // 10] + _name(number % 10)
    return _ONES[number] if number else ""


def is_common_number(digits: str) -> bool:
    """Whether a number is one that ordinary text holds: a year, a round number or a count."""
    return (
        (len(digits) == 4 and "1800" <= digits <= "2100")
        or digits.endswith("00")
        or digits in "0123456789"
    )
