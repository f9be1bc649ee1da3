"""Normalises text for comparison, and maps positions back to the original characters."""

import html
import re
import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import accumulate

Range = tuple[int, int]

_BLOCK = 256
_ASCII = bytes(range(128))
_ALIKE = str.maketrans(
    "авекмнорстухіјѕαβεζηικμνορτυχ‘’‛ʼ“”„«»‐‑‒–—―−",
    'abekmhopctyxijsabezhikmnoptyx\'\'\'\'"""""-------',
)


class Normaliser(dict[int, str]):
    """A rule that rewrites or drops each character on its own, remembered as it is used."""

    def __init__(self, rule: Callable[[str], str]) -> None:
        self._rule = rule
        kept = [rule(chr(code)) for code in range(128)]
        self._table = bytes(ord(char or "\0") for char in kept) + bytes(range(128, 256))
        self._dropped = bytes(code for code, char in enumerate(kept) if not char)

    def __missing__(self, code: int) -> str:
        folded = self._rule(chr(code))
        if len(self) < 50_000:
            self[code] = folded
        return folded

    def of_bytes(self, raw: bytes) -> bytes:
        """Fold the ASCII bytes, and keep the others."""
        return raw.translate(self._table, self._dropped)

    def __call__(self, text: str) -> str:
        if not text.isascii():
            # Most such text is English with a few curly quotes, and `translate` is slow on it.
            raw = text.encode(errors="surrogatepass").translate(None, _ASCII)
            rare = set(raw.decode(errors="surrogatepass"))
            if len(rare) > 16 or not all(self[ord(char)].isascii() for char in rare):
                return text.translate(self)
            for char in rare:
                text = text.replace(char, self[ord(char)])
        return self.of_bytes(text.encode()).decode()


def plain(char: str) -> str:
    """A character without its case, width, accents or disguise. An invisible one gives ""."""
    if "\U000e0020" <= char <= "\U000e007e":  # tag characters: ASCII that no font shows
        char = chr(ord(char) - 0xE0000)
    if char.isdecimal():
        return str(int(char))
    spelled = unicodedata.normalize("NFKD", char)
    if len(spelled) > 4:  # a few ligatures stand for whole phrases
        return char
    folded = spelled.casefold().translate(_ALIKE)
    if folded[:1] > "\x7f" and char.isalpha():
        folded = _latin_twin(spelled[0]) or folded
    return "".join(
        part
        for part in folded
        if part.isspace() or unicodedata.category(part) not in ("Mn", "Me", "Cf", "Cc", "Cs")
    )


def _latin_twin(letter: str) -> str:
    """The English letter that Unicode's table of confusables gives for either case of a letter."""
    from confusable_homoglyphs.confusables import confusables_data

    small = re.fullmatch(r"LATIN LETTER SMALL CAPITAL (\w)", unicodedata.name(letter, ""))
    forms = (letter.lower(), letter.upper())
    twins = [each["c"] for form in forms for each in confusables_data.get(form, ())]
    twins += [small[1]] if small else []
    return next((str(t).lower() for t in twins if len(t) == 1 and t.isascii() and t.isalpha()), "")


def normaliser_keeping(keep: Callable[[str], bool]) -> Normaliser:
    """The fold that makes characters plain, and keeps those that pass a test."""
    return Normaliser(lambda char: "".join(filter(keep, plain(char))))


LETTERS = normaliser_keeping(str.isalnum)  # letters and digits only
INK = normaliser_keeping(lambda char: not char.isspace())  # symbols too
PLAIN = normaliser_keeping(lambda char: True)  # white space too


class NormalisedText:
    """A text and its normalised form, `folded`. Positions are mapped back only on demand."""

    __slots__ = ("_blocks", "_fold", "_starts", "folded", "text")

    def __init__(self, text: str, fold: Normaliser = LETTERS) -> None:
        self.text = text
        self.folded = fold(text)
        self._fold = fold
        self._starts: list[int] = []
        self._blocks: dict[int, list[int]] = {}

    def find(self, needle: str, overlap: bool = False) -> Iterator[int]:
        """Each place of a folded needle in the folded text."""
        at = self.folded.find(needle) if needle else -1
        while at >= 0:
            yield at
            at = self.folded.find(needle, at + (1 if overlap else len(needle)))

    def origin(self, start: int, end: int) -> Range:
        """The original characters behind a stretch of the folded text."""
        return self._origin(start), self._origin(end - 1) + 1

    def _origin(self, index: int) -> int:
        text, fold = self.text, self._fold
        if not self._starts:
            sizes = (len(fold(text[at : at + _BLOCK])) for at in range(0, len(text), _BLOCK))
            self._starts = [0, *accumulate(sizes)]
        number = bisect_right(self._starts, index) - 1
        if number not in self._blocks:
            block = text[number * _BLOCK : (number + 1) * _BLOCK]
            self._blocks[number] = [at for at, char in enumerate(block) for _ in fold[ord(char)]]
        return number * _BLOCK + self._blocks[number][index - self._starts[number]]


def spaced(char: str) -> bool:
    """Whether this is a letter or digit of a script that puts spaces around its words."""
    return char.isalnum() and not (
        "\u0e00" <= char <= "\u11ff"
        or "\u2e80" <= char <= "\ud7ff"
        or "\uff66" <= char <= "\uffdc"
        or char >= "\U00020000"
    )


def stands_alone(text: str, start: int, end: int) -> bool:
    """Whether a stretch is not part of a longer word or number."""
    if start and spaced(text[start - 1]) and spaced(text[start]):
        return False
    return not (spaced(text[end : end + 1]) and spaced(text[end - 1]))


def blanked(text: str, ranges: Iterable[Range], blank: str = "\n") -> str:
    """The text with these stretches overwritten, so that the rest keeps its place."""
    pieces, done = [], 0
    for start, end in sorted(ranges):
        pieces += [text[done:start], blank * (end - max(start, done))]
        done = max(done, end)
    return "".join([*pieces, text[done:]])


def shared_start(one: str, other: str) -> int:
    """How many characters two texts share at their start."""
    low, high = 0, min(len(one), len(other))
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if one[:middle] == other[:middle] else (low, middle - 1)
    return low


_ESCAPE = re.compile(
    r"(%(?:[cdCD]H%HH|[eE]H%HH%HH|[fF]H%HH%HH%HH|HH)"
    r"|\\(?:u[dD][89abAB]HH\\u[dD]HHH|uHHHH|xHH|[nrt\"/\\])"
    r"|&(?:#[0-9]{1,7};?|#[xX]H{1,6};?|[a-zA-Z]{2,8};)"
    r"|</?[a-z]{1,6} ?/?>"
    r"|\n[0-9]{1,2}[.):] )".replace("H", "[0-9a-fA-F]")
)


@lru_cache(maxsize=4096)
def _unescape(escape: str) -> str:
    match escape[0]:
        case "%":
            return bytes.fromhex(escape.replace("%", "")).decode(errors="replace")
        case "&":
            return html.unescape(escape)
        case "<":
            return " "
        case "\n":
            return "\n"
    if escape[1] == "u":
        return bytes.fromhex(escape.replace("\\u", "")).decode("utf-16-be", "replace")
    if escape[1] == "x":
        return chr(int(escape[2:], 16))
    return {"n": "\n", "r": "\r", "t": "\t"}.get(escape[1], escape[1])


class Rewritten:
    """A text in which `change` has rewritten the `pieces` at odd indexes, as from `re.split`."""

    def __init__(self, pieces: list[str], change: Callable[[str], str]) -> None:
        self._before = pieces
        self._after = pieces.copy()
        self._after[1::2] = map(change, pieces[1::2])
        self.text = "".join(self._after)
        self._old: list[int] = []
        self._new: list[int] = []

    def origin(self, start: int, end: int) -> Range:
        """The original characters behind a stretch of the new text."""
        if not self._old:
            self._old = [0, *accumulate(map(len, self._before))]
            self._new = [0, *accumulate(map(len, self._after))]
        return self._origin(start)[0], self._origin(end - 1)[1]

    def _origin(self, index: int) -> Range:
        piece = bisect_right(self._new, index) - 1
        if piece % 2:
            return self._old[piece], self._old[piece + 1]
        at = self._old[piece] + index - self._new[piece]
        return at, at + 1


class Unescaped(Rewritten):
    """A text with its URL, JSON and HTML escapes undone, less tags and the numbers of lists."""

    def __init__(self, text: str) -> None:
        marked = "%" in text or "\\" in text or "&" in text or "<" in text or "\n2" in text
        super().__init__(_ESCAPE.split(text) if marked else [text], _unescape)
