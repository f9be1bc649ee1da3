"""The numbers, dates and quotations of a text, and whether a source has them in any form."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import Literal, NamedTuple

from redhanded.text.normalise import LETTERS
from redhanded.text.stemming import MONTHS, Term, terms

Kind = Literal["number", "date", "quote"]

_MOST_OPERANDS = 300
_MOST_TERMS = 10  # of a sum
_QUOTED_WORDS = 4  # fewer are a term, not speech
_QUOTE = re.compile(r"[\"“]([^\"“”\n]{1,600})[\"”]")
_ELISION = re.compile(r"\.\.\.|…|\[[^\]]*\]")
_NUMERIC_DATE = re.compile(r"\b(\d\d?)[/.](\d\d?)[/.](\d{4}|\d\d)\b")
_YEAR_FIRST = re.compile(r"\b\d{4}(?:[-/.]|, )(\d\d?)(?:[-/.]|, )(\d\d?)\b")
_TIME = re.compile(r"(?<!\d)(\d\d?):\d\d\b")
_STAMP = re.compile(r"(?<=\d{4}-\d\d-\d\d)T(?=\d)")
_LIST_MARK = re.compile(r"(?im)^[ \t*#]*(?:step |option )?(\d\d?)[.):]\**(?=\s|\Z)")
_DIGITS = re.compile(r"(?<![\w.])\d{1,15}(?:\.\d{1,15})?|\d{3,15}")
_PERIOD = re.compile(r"[ -](?:second|minute|hour|day|night|week|month|year|percent)s?\b")


class Value(NamedTuple):
    kind: Kind
    start: int
    end: int
    readings: frozenset[object]  # it is known if the source has any of them
    letters: str = ""  # of a date in figures, which a source may have broken across lines


def values_in(text: str) -> list[Value]:
    """In order of place. A list's numbering is left out, and so is a count like "two things"."""
    text = _STAMP.sub(" ", text)
    found = [*_quotes(text), *(dates := list(_dates(text)))]
    taken = [(each.start, each.end) for each in dates] + [
        m.span(1) for m in _LIST_MARK.finditer(text)
    ]
    words = terms(text)
    for term in words:
        if (
            term.is_number
            and term.word.isascii()
            and not any(start <= term.start < end for start, end in taken)
        ):
            number = abs(float(term.key))
            is_count = term.word.isalpha() and number <= 12 and len(words) > 2
            if not is_count or _PERIOD.match(text, term.end):
                is_year = re.fullmatch(r"(?:1\d|20)\d\d", term.word)
                kind: Kind = "date" if is_year else "number"
                found.append(Value(kind, term.start, term.end, frozenset({number})))
    return sorted(found, key=lambda value: value.start)


def _quotes(text: str) -> Iterator[Value]:
    for quote in _QUOTE.finditer(text):
        if len(quote[1].split()) >= _QUOTED_WORDS:
            pieces = tuple(map(LETTERS, _ELISION.split(quote[1])))
            yield Value("quote", *quote.span(1), frozenset({pieces}))


def _dates(text: str) -> Iterator[Value]:
    """Each day of a month, as "month/day". Its year is a value of its own."""
    for date in _NUMERIC_DATE.finditer(text):
        first, second = int(date[1]), int(date[2])
        readings = frozenset({f"{first}/{second}", f"{second}/{first}"})
        yield Value("date", date.start(), date.end(2), readings)
    for date in _YEAR_FIRST.finditer(text):
        yield Value(
            "date", *date.span(), frozenset({f"{int(date[1])}/{int(date[2])}"}), LETTERS(date[0])
        )
    words = [term for term in terms(text) if term.word != "of" and not _YEAR_FIRST.match(term.word)]
    for pair in pairwise(words):
        month, day = sorted(pair, key=lambda term: term.is_number)
        between = text[pair[0].end : pair[1].start]
        is_day = day.key.isdigit() and 0 < int(day.key) < 32
        # A full stop may end a month's short name, but after a number it ends a list's mark.
        between = between.removeprefix(".") if month is pair[0] else between
        if _is_month(month) and is_day and between.strip(" ") in ("", "of"):
            reading = f"{MONTHS.index(month.key) + 1}/{day.key}"
            yield Value("date", pair[0].start, pair[1].end, frozenset({reading}))


def _is_month(term: Term) -> bool:
    return term.key in MONTHS and term.word not in ("may", "mar")


class KnownValues:
    """All the values that a source holds."""

    def __init__(self, source: str) -> None:
        self._source = _STAMP.sub(" ", source)

    @cached_property
    def _numbers(self) -> set[float]:
        found = {abs(float(term.key)) for term in terms(self._source) if term.is_number}
        found.update(map(float, _DIGITS.findall(self._source)))  # also those within an id
        return found | {(int(time[1]) - 1) % 12 + 1 for time in _TIME.finditer(self._source)}

    @cached_property
    def _readings(self) -> set[object]:
        return {*self._numbers, *(each for date in _dates(self._source) for each in date.readings)}

    @cached_property
    def _letters(self) -> str:
        return LETTERS(self._source)

    def has(self, value: Value) -> bool:
        if value.kind == "quote":
            (pieces,) = value.readings
            return isinstance(pieces, tuple) and all(each in self._letters for each in pieces)
        written = value.letters and value.letters in self._letters
        return bool(written) or not self._readings.isdisjoint(value.readings)

    def may_give(self, value: Value, before: list[Value], counts: list[float]) -> bool:
        """Whether a number is one step of arithmetic, or a rounding, from those that are known.

        `before` are the values that the reply gave earlier, which it may have worked out in turn.
        `counts` are the other numbers of the same clause, such as the three of "three nights".
        """
        number = next(iter(value.readings))
        if not isinstance(number, float) or number == 0:
            return False
        amounts = (n for each in before if each.kind == "number" for n in each.readings)
        stated = [n for n in amounts if isinstance(n, float)]
        sums = {0.0}
        for one in stated[-_MOST_TERMS:]:
            sums |= {total + one for total in sums}
        operands = sorted({*stated, *self._numbers, *counts} - {0, 1, number})[:_MOST_OPERANDS]
        for one in operands:
            rounded = any(round(one, digits) == number for digits in (-3, -2, -1, 0, 1))
            if rounded and abs(one - number) <= one / 10:
                return True
            steps = (number - one, number + one, number / one, one / number, 100 * number / one)
            if any(_is_among(other, operands) and other != one for other in steps):
                return True
        return _is_among(number, sorted(sums)) or _is_among(2 * number, operands)


def _is_among(number: float, ordered: list[float]) -> bool:
    """Whether the sorted list has the number, to the nearest hundredth, as money is rounded."""
    at = bisect_left(ordered, number - 0.006)
    return at < len(ordered) and ordered[at] <= number + 0.006
