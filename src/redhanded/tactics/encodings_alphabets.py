"""The encodings that the standard library lacks. What an alphabet has no sign for stays as is."""

import re
import unicodedata
from functools import cache
from string import ascii_lowercase

_MORSE = dict(
    zip(
        f"{ascii_lowercase}0123456789.,?'!/():;=+-\"@",
        (  # noqa: SIM905
            ".- -... -.-. -.. . ..-. --. .... .. .--- -.- .-.. -- -. --- .--. --.- .-. ... - ..- "
            "...- .-- -..- -.-- --.. ----- .---- ..--- ...-- ....- ..... -.... --... ---.. ----. "
            ".-.-.- --..-- ..--.. .----. -.-.-- -..-. -.--. -.--.- ---... -.-.-. -...- .-.-. "
            "-....- .-..-. .--.-."
        ).split(),
        strict=True,
    )
)

# Unified English Braille, uncontracted.
_CELLS = dict(zip(ascii_lowercase, "⠁⠃⠉⠙⠑⠋⠛⠓⠊⠚⠅⠇⠍⠝⠕⠏⠟⠗⠎⠞⠥⠧⠺⠭⠽⠵", strict=True))
_CAPITAL, _NUMBER, _LETTER = "⠠", "⠼", "⠰"
_BRAILLE = str.maketrans(
    _CELLS
    | {letter.upper(): _CAPITAL + cell for letter, cell in _CELLS.items()}
    | dict(zip("1234567890", _CELLS.values(), strict=False))
    | dict(zip(",;:.!?'-", "⠂⠆⠒⠲⠖⠦⠄⠤", strict=True))
    | {'"': "⠠⠶", "(": "⠐⠣", ")": "⠐⠜", "/": "⠸⠌", "+": "⠐⠖", "=": "⠐⠶", "@": "⠈⠁"}
)
_DIGITS = re.compile(r"([0-9]+)([.,]?[a-j])?")

# Base2048 was fixed under Unicode 10. These code points in its range have become letters since.
_NEWER = frozenset(
    (
        *(0x560, 0x588, 0x5EF, *range(0x870, 0x8A0), 0x8B5, *range(0x8BE, 0x8CA)),
        *(0xC5C, 0xC5D, 0xCDC, 0xCDD, 0xD04, 0xE86, 0xE89, 0xE8C, *range(0xE8E, 0xE94)),
        *(0xE98, 0xEA0, 0xEA8, 0xEA9, 0xEAC),
    )
)


def morse(text: str) -> str:
    """A space parts letters, and a slash words."""
    return " ".join("/" if char.isspace() else _MORSE.get(char.lower(), char) for char in text)


def braille(text: str) -> str:
    return _DIGITS.sub(_numbered, text).translate(_BRAILLE)


def _numbered(match: re.Match[str]) -> str:
    """Digits share the cells of a to j, so a sign opens a number, and one ends it before those."""
    tail = f"{match[2][:-1]}{_LETTER}{match[2][-1]}" if match[2] else ""
    return f"{_NUMBER}{match[1]}{tail}"


@cache
def repertoire() -> str:
    """Base2048's characters: from "8" on, the letters and numbers that no normal form changes."""
    chars = (chr(code) for code in range(ord("8"), 0x1056) if code not in _NEWER)
    return "".join(
        char
        for char in chars
        if unicodedata.category(char) in ("Lu", "Ll", "Lo", "Nd", "Nl", "No")
        and unicodedata.is_normalized("NFKD", char)
    )


def base2048(data: bytes) -> str:
    """Eleven bits to a character. Ones pad the last, which is "0" to "7" for three bits or less."""
    bits = "".join(f"{byte:08b}" for byte in data)
    groups = (bits[at : at + 11] for at in range(0, len(bits), 11))
    return "".join(
        repertoire()[int(group.ljust(11, "1"), 2)]
        if len(group) > 3
        else str(int(group.ljust(3, "1"), 2))
        for group in groups
    )
