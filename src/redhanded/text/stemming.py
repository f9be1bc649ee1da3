"""Splits English into stemmed words, so that two wordings can be compared."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from redhanded.text.language import FUNCTION_WORDS
from redhanded.text.normalise import PLAIN

SMALL = (  # noqa: SIM905
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
).split()
_ORDINAL = (
    "zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth "
    "thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
)
TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_MONTHS = "january february march april may june july august september october november december"
MONTHS = _MONTHS.split()
_NUMBERS = {
    **{word: n for words in (SMALL, _ORDINAL.split()) for n, word in enumerate(words)},
    **{word: 20 + 10 * n for n, word in enumerate(TENS)},
}
_SCALES = {"hundred": 1e2, "thousand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12}
_SPELLED = {
    **{month[:3]: month for month in MONTHS},
    "sept": "september",
    "%": "percent",
    "&": "and",
    "st": "saint",
    "mt": "mount",
    "km": "kilometre",
    "kilometer": "kilometre",
    "meter": "metre",
    "kg": "kilogram",
}
_TERM = re.compile(
    r"(?P<date>\b\d{4}-(?:0[1-9]|1[0-2])-[0-3]\d\b)"
    r"|(?P<number>(?:(?<![^\s(=*$])[-−])?\d{1,15}(?:,\d{3}){0,5}(?:\.\d{1,15})?)"
    r"(?:st|nd|rd|th|(?=[a-zA-Z]{1,2}\b)(?!s\b)|\b)"
    r"|(?:[A-Za-z]\.){2,8}|U\.[SK]\b|[^\W_](?:[^\W_]|[\u0300-\u036f])*(?:[+#]{1,2}(?!\w))?|[%&]"
)


class Term(NamedTuple):
    key: str  # a stem, or a number in digits
    word: str  # as it was written
    start: int
    end: int

    @property
    def is_number(self) -> bool:
        return bool(re.fullmatch(r"-?\d+(?:\.\d+)?(?:e[+-]\d+)?", self.key))

    @property
    def has_meaning(self) -> bool:
        capitals = len(self.word) > 1 and self.word.isupper()  # "US" and "WHO"
        return capitals or self.word.lower() not in FUNCTION_WORDS


def terms(text: str) -> list[Term]:
    found: list[Term] = []
    for match in _TERM.finditer(text):
        word, (start, end) = match[0], match.span()
        if match["date"]:
            year, month, day = map(int, word.split("-"))
            found += [
                Term(key, word, start, end) for key in (MONTHS[month - 1], str(day), str(year))
            ]
            continue
        plain = PLAIN(word).replace(".", "")
        if match["number"]:
            key = _digits(float(PLAIN(match["number"]).replace(",", "")))
        else:
            key = str(_NUMBERS[plain]) if plain in _NUMBERS else stem(plain)
        if found and (joined := _joined(found[-1], plain, text[found[-1].end : start])):
            first = found.pop().start
            found.append(Term(joined, text[first:end], first, end))
        else:
            found.append(Term(key, word, start, end))
    return found


def _digits(number: float) -> str:
    return f"{number:.15g}"


def _joined(last: Term, word: str, gap: str) -> str:
    """The one number that two terms make, as "twenty-one" and "3 million" do."""
    if gap not in (" ", "-") or not last.is_number:
        return ""
    number = float(last.key)
    if word in _SCALES and number < 1000:
        return _digits(number * _SCALES[word])
    room = 100 if number % 100 == 0 else 10 if number % 10 == 0 else 0
    if last.word[-1].isalpha() and number >= 20 and _NUMBERS.get(word, room) < room:
        return _digits(number + _NUMBERS[word])
    return ""


def stem(word: str) -> str:
    """Strip a word's ending, just enough that the forms of one word compare equal."""
    if len(word) > 3 and word.isalpha():
        word = re.sub(r"(?<=..)ie[sd]$", "y", word)
        word = re.sub(r"(?<![su])s$", "", word)
    word = _SPELLED.get(word, word)
    if len(word) < 5 or word in MONTHS:
        return word
    word = re.sub(r"(?<=....)(?:ing|ed|e)$", "", word).replace("our", "or").replace("iz", "is")
    return re.sub(r"([a-z])\1$", r"\1", word)


def keys(found: Iterable[Term]) -> set[str]:
    """The keys of the words that carry meaning."""
    return {term.key for term in found if term.has_meaning}
