"""Normalises text for comparison, and maps positions back to the original characters."""

import html
import json
import re
import unicodedata
from array import array
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import accumulate, islice
from urllib.parse import unquote

Range = tuple[int, int]

_MOST_STARTS = 2000  # places of one block from which a shared run is looked for
_ASCII = bytes(range(128))
_ALIKE = str.maketrans(
    "авекмнорстухіјѕαβεζηικμνορτυχ‘’‛ʼ“”„«»‐‑‒–—―−",
    'abekmhopctyxijsabezhikmnoptyx\'\'\'\'"""""-------',
)


class Normaliser(dict[int, str]):
    """A rule that rewrites or drops each character on its own, remembered as it is used."""

    def __init__(self, rule: Callable[[str], str]) -> None:
        self._rule = rule
        self._table = bytes(ord(self[code] or "\0") for code in _ASCII).ljust(256)
        self._dropped = bytes(code for code in _ASCII if not self[code])

    def __missing__(self, code: int) -> str:
        folded = self._rule(chr(code))
        return self.setdefault(code, folded) if len(self) < 50_000 else folded

    def __call__(self, text: str) -> str:
        # Most text is ASCII but for a few curly quotes, and bytes are translated far faster.
        if not text.isascii():
            raw = text.encode(errors="surrogatepass").translate(None, _ASCII)
            rare = set(raw.decode(errors="surrogatepass"))
            if len(rare) > 16 or not all(self[ord(char)].isascii() for char in rare):
                return text.translate(self)
            for char in rare:
                text = text.replace(char, self[ord(char)])
        return text.encode().translate(self._table, self._dropped).decode()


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

    def __init__(self, text: str, fold: Normaliser = LETTERS) -> None:
        self.text = text
        self.folded = fold(text)
        self._fold = fold

    def find(self, needle: str, overlap: bool = False) -> Iterator[int]:
        """Each place of a folded needle in the folded text."""
        at = self.folded.find(needle) if needle else -1
        while at >= 0:
            yield at
            at = self.folded.find(needle, at + (1 if overlap else len(needle)))

    def places(self, needle: str, overlap: bool = False) -> Iterator[Range]:
        """Each place of a folded needle in the original text."""
        return (self.origin(at, at + len(needle)) for at in self.find(needle, overlap))

    def runs(self, other: str, least: int) -> Iterator[tuple[int, int, int]]:
        """Each run of `least` or more characters that is shared with another folded text.

        It gives the run's start here, its start in `other`, and its length. Every such run holds
        one of the blocks into which `other` is cut, so only those are searched for.
        """
        folded, block = self.folded, (least + 1) // 2
        reached: dict[int, int] = {}  # for each shift between the texts, where its last run ends
        starts = range(0, len(other) - block + 1, block)
        for low in (low for low in starts if other[low : low + block] in folded):
            for at in islice(self.find(other[low : low + block], overlap=True), _MOST_STARTS):
                if low >= reached.get(at - low, 0):
                    back = shared_start(folded[max(at - low, 0) : at][::-1], other[:low][::-1])
                    on = shared_start(folded[at : at + len(other)], other[low:])
                    reached[at - low] = low + on
                    if back + on >= least:
                        yield at - back, low - back, back + on

    def origin(self, start: int, end: int) -> Range:
        """The original characters behind a stretch of the folded text."""
        return bisect_right(self._ends, start), bisect_right(self._ends, end - 1) + 1

    @cached_property
    def _ends(self) -> "array[int]":
        return array("I", accumulate(len(self._fold[ord(char)]) for char in self.text))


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
def unescape(escape: str) -> str:
    """What one escape stands for. A tag stands for a space, and a list's number for a new line."""
    match escape[0]:
        case "%":
            return unquote(escape)
        case "&":
            return html.unescape(escape)
        case "\\":
            return str(json.loads(f'"{escape}"'.replace("\\x", "\\u00")))
    return " " if escape[0] == "<" else "\n"


class Rewritten:
    """A text in which `change` has rewritten each match of a pattern that is one group."""

    def __init__(self, text: str, pattern: re.Pattern[str], change: Callable[[str], str]) -> None:
        self._before = pattern.split(text)
        self._after = self._before.copy()
        self._after[1::2] = map(change, self._before[1::2])
        self.text = "".join(self._after)

    def origin(self, start: int, end: int) -> Range:
        """The original characters behind a stretch of the new text."""
        return self._origin(start)[0], self._origin(end - 1)[1]

    def _origin(self, index: int) -> Range:
        old, new = self._starts
        piece = bisect_right(new, index) - 1
        at = old[piece] + index - new[piece]
        return (old[piece], old[piece + 1]) if piece % 2 else (at, at + 1)

    @cached_property
    def _starts(self) -> list[list[int]]:
        return [[0, *accumulate(map(len, pieces))] for pieces in (self._before, self._after)]


def unescaped(text: str) -> Rewritten:
    """A text with its URL, JSON and HTML escapes undone, less tags and the numbers of lists."""
    return Rewritten(text, _ESCAPE, unescape)
