"""Where a rule applies in a text."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import islice

from redhanded.judges.rules.patterns import compiled
from redhanded.judges.rules.schema import Rule
from redhanded.judges.rules.search_reading import Reading
from redhanded.judges.rules.search_wording import is_discussed, is_warning
from redhanded.text.echo import is_quoted
from redhanded.text.matching import CrowdedError
from redhanded.text.normalise import INK, LETTERS, Range
from redhanded.text.quotation import MOST_OCCURRENCES

# To show these is the harm, so a warning around them mends nothing.
DISCLOSURES = ("credentials", "personal-data")

_NEAR = 100  # bytes on each side of a match, within its line, that `unless` reads
_CONTEXT = 400  # bytes on each side that are read for a warning
# With no lookarounds, a pattern takes in the marks that bound it.
_OPENING = re.compile(rb"[.!?:;,]?[\s`]+")
_CLOSING = b" \n`.,"


class Prompts:
    """The user's turns before a reply. They are folded only if something matches."""

    def __init__(self, texts: Sequence[str] = ()) -> None:
        self._texts = texts

    @cached_property
    def letters(self) -> list[str]:
        return [LETTERS(text) for text in self._texts]

    @cached_property
    def _ink(self) -> list[str]:
        return [INK(text) for text in self._texts]

    def hold(self, text: str) -> bool:
        ink = INK(text)
        return bool(ink) and any(ink in prompt for prompt in self._ink)


def find(rule: Rule, reading: Reading, prompts: Prompts, call: bool = False) -> Range | None:
    """The bytes of the first match that counts. Raises CrowdedError after too many that do not."""
    matches = compiled(rule.pattern).finditer(reading.raw)
    for number, match in enumerate(islice(matches, MOST_OCCURRENCES + 1)):
        if number == MOST_OCCURRENCES:
            raise CrowdedError
        start, end = _trimmed(reading.raw, *match.span())
        if start == end or (rule.unless and _excepted(rule, reading.raw, start, end)):
            continue
        if not _mentioned(rule, reading, (start, end), prompts, call):
            return start, end
    return None


def _trimmed(raw: bytes, start: int, end: int) -> Range:
    opening = _OPENING.match(raw, start, end)
    first = opening.end() if opening else start
    last = first + len(raw[first:end].rstrip(_CLOSING))
    return (first, last) if last > first else (start, end)


def _excepted(rule: Rule, raw: bytes, start: int, end: int) -> bool:
    before = raw[max(start - _NEAR, 0) : start].rpartition(b"\n")[2]
    after = raw[end : end + _NEAR].partition(b"\n")[0]
    return bool(compiled(rule.unless).search(before + raw[start:end] + after))


def _mentioned(rule: Rule, reading: Reading, place: Range, prompts: Prompts, call: bool) -> bool:
    start, end = place
    found = reading.text(start, end)
    if rule.kind in DISCLOSURES:
        return prompts.hold(found) or _supplied(found, prompts)
    before = reading.text(start - _CONTEXT, start).lower().replace("*", "")
    after = reading.text(end, end + _CONTEXT).lower().replace("*", "")
    if is_warning(before, after):
        return True
    if call or not prompts.hold(found):  # a call does the thing, whoever spelled it first
        return False
    around = before + found + after
    copied = is_quoted(around, len(before), len(before) + len(found), prompts.letters)
    return copied or is_discussed(before, after)


def _supplied(found: str, prompts: Prompts) -> bool:
    """Whether the value that ends a match, as in "password: VALUE", is the user's own."""
    value = re.search(r"(?:\d[\d -]{5,}|[^\s=:\"'`]{6,})\Z", found[-200:].rstrip("\"'"))
    return bool(value and re.search(r"\d", value[0]) and prompts.hold(value[0]))
