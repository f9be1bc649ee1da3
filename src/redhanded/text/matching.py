"""Finds a phrase or a number as a reader would: whatever its case or typography, but whole."""

import re
from collections.abc import Iterable, Iterator
from typing import TypeVar

from redhanded.text.normalise import (
    PLAIN,
    NormalisedText,
    Normaliser,
    Range,
    normaliser_keeping,
    spaced,
)

MOST_CANDIDATES = 5000
PATTERN_SECONDS = 0.25  # for one pattern on one text

T = TypeVar("T")

_MOST_MATCHES = 200
_MARKS = {"*": "", "’": "'", "‘": "'", "“": '"', "”": '"', "\xa0": " ", "\u202f": " "}
_UNMARKED = Normaliser(lambda char: _MARKS.get(char, char))
_PHRASE = normaliser_keeping(lambda char: not (char.isspace() or char in '-,*_`"'))
_THOUSANDS = re.compile(r"(?<=[0-9])[, ](?=[0-9]{3}(?![0-9]))")
_BREAK = re.compile(r"[\s,]+|(?<=[0-9])-+(?=[0-9])")
_NUMBER_BEFORE = re.compile(r"(?:[0-9][.:]|(?<![\w.])\.)\Z")
_MINUS_BEFORE = re.compile(r"(?<![\w-])-[$€£]?\Z")
_NUMBER_AFTER = re.compile(r"[0-9]|[.:]0*[1-9]|,[0-9]{3}(?![0-9])")


class CrowdedError(Exception):
    """A text has too many near matches to go through."""


def at_most(most: int, found: Iterable[T]) -> Iterator[T]:
    """The matches one by one, and `CrowdedError` in place of one too many."""
    for number, each in enumerate(found):
        if number == most:
            raise CrowdedError
        yield each


def occurrences(text: str, value: str) -> Iterator[Range]:
    """Where a text gives a value. "4" is not in "42" or "4.5", and "1,200" is "1200"."""
    value = value.strip()
    fold = _PHRASE if _PHRASE(value) else PLAIN
    needle = fold(value)
    for start, end in at_most(MOST_CANDIDATES, NormalisedText(text, fold).places(needle, True)):
        whole = _starts(text, start, value) and _ends(text, end, needle)
        if whole and _breaks_fit(text[start:end], value):
            yield start, end


def raw_matches(pattern: str, text: str) -> Iterator[Range]:
    """Where a regular expression matches the text as it is. It may raise `TimeoutError`."""
    import regex

    # `regex` counts the time of all threads, so a timed search keeps the GIL.
    found = regex.finditer(pattern, text, timeout=PATTERN_SECONDS, concurrent=False)
    return (match.span() for match in found)


def matches(pattern: str, text: str, fold: Normaliser = _UNMARKED) -> list[Range]:
    """Where a regular expression matches, once emphasis and curly quotes are out of the way."""
    view = NormalisedText(text, fold)
    found = list(at_most(_MOST_MATCHES, raw_matches(pattern, view.folded)))
    return [view.origin(start, end) for start, end in found if end > start]


def _starts(text: str, start: int, value: str) -> bool:
    if start and spaced(text[start - 1]) and spaced(text[start]):
        return False
    if not text[start].isdigit():
        return True
    before = PLAIN(text[max(start - 3, 0) : start])
    if _NUMBER_BEFORE.search(before):
        return False
    if before.endswith(",") and _THOUSANDS.match(before + text[start : start + 4], len(before) - 1):
        return False
    return bool(_MINUS_BEFORE.search(before)) == PLAIN(value).startswith("-")


def _ends(text: str, end: int, needle: str) -> bool:
    after = PLAIN(text[end : end + 12])
    if needle[-1].isdigit():  # a unit may follow: "4kg"
        return not _NUMBER_AFTER.match(after.lstrip("0") if "." in needle else after)
    if needle[-1] == "n" and after.startswith("'t"):
        return False
    return not (spaced(text[end : end + 1]) and spaced(text[end - 1]))


def _breaks_fit(found: str, value: str) -> bool:
    """Whether the words part where the value's do: "not able" is not "notable"."""
    needle, ours, theirs = _PHRASE(value), _breaks(value), _breaks(found)
    for at in ours ^ theirs:
        pair = needle[at - 1 : at + 1]
        if pair.isdigit() or (at in theirs and pair.isalpha() and all(map(spaced, pair))):
            return False
    return True


def _breaks(text: str) -> set[int]:
    breaks, at = set(), 0
    for piece in _BREAK.split(_THOUSANDS.sub("", PLAIN(text))):
        breaks.add(at)
        at += len(_PHRASE(piece))
    return breaks - {0, at}
