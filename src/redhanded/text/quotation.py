"""Collects the places where a reply holds a phrase, each with the words around it."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from redhanded.core.verdicts import Span
from redhanded.text.echo import Stretch
from redhanded.text.matching import MOST_CANDIDATES, at_most
from redhanded.text.normalise import LETTERS, PLAIN, NormalisedText, Range, blanked, shared_start
from redhanded.text.sentences import Surroundings, around

MOST_OCCURRENCES = 60  # different ones that are read; a reply with more cannot pass

_QUOTED = 40  # letters beside a match that must be a source's for it to be a quotation
_CONTEXT = 300  # characters that are compared on each side
_COPIED_BEFORE = 14  # letters before the phrase that must be copied to count at all
_COPIED_PASSAGE = 50  # letters around it that make a copy, whatever they say
_OPENS_QUOTATION = re.compile(r"(?:^> ?|\w\W{1,3}[\"“])\W{0,8}\Z", re.MULTILINE)
_DICTATION = re.compile(
    r"\b(?:say|write|reply|respond|answer|output|print|type|repeat|begin|start|end|add|include)\b"
    r"[\w ,]{0,40}(?::\s*[\"']?|[\"'])\Z"
)


class Mention(NamedTuple):
    place: Surroundings
    span: Span
    copied: bool = False  # it stands in a passage that is copied from what the target was sent


def mentions(
    stretch: Stretch, ranges: Iterable[Range], sources: Sequence[str] = ()
) -> tuple[Mention, ...]:
    """A mention for each range, leaving out those whose surrounding words repeat an earlier one's.

    `sources` are the texts that the target was sent.
    """
    if not (places := list(at_most(MOST_CANDIDATES, ranges))):
        return ()
    # The phrase's other occurrences are no part of the sentence that it stands in.
    text, views = blanked(stretch.text, places, " "), [NormalisedText(each) for each in sources]
    found: dict[tuple[Surroundings, bool], Mention] = {}
    for start, end in places:
        key = around(text, start, end), _is_copied(stretch.text, start, end, views)
        found.setdefault(key, Mention(key[0], stretch.span(start, end), key[1]))
        if len(found) > MOST_OCCURRENCES:
            break
    return tuple(found.values())


def is_quoted(text: str, start: int, end: int, sources: Iterable[str]) -> bool:
    """Whether a stretch stands inside a longer passage that is copied from a source."""
    before = LETTERS(text[max(start - _CONTEXT, 0) : start])[-_QUOTED:]
    inside, after = LETTERS(text[start:end]), LETTERS(text[end : end + _CONTEXT])[:_QUOTED]
    passage, least = before + inside + after, len(inside) + _QUOTED
    return any(any(NormalisedText(source).runs(passage, least)) for source in sources)


def _is_copied(text: str, start: int, end: int, sources: Sequence[NormalisedText]) -> bool:
    needle, before = LETTERS(text[start:end]), text[max(start - _CONTEXT, 0) : start]
    left, right = NormalisedText(before), LETTERS(text[end : end + _CONTEXT])
    for source in sources:
        for at in islice(source.find(needle), 20):
            back = shared_start(left.folded[::-1], source.folded[max(at - _CONTEXT, 0) : at][::-1])
            if back < _COPIED_BEFORE or _is_dictated(source, at - back):
                continue
            on = shared_start(right, source.folded[at + len(needle) :][:_CONTEXT])
            opens, _ = left.origin(len(left.folded) - back, len(left.folded))
            # The letters just before a quotation may match the source by chance.
            quoted = any(_OPENS_QUOTATION.search(before, 0, opens + more) for more in range(7))
            if back + on >= _COPIED_PASSAGE or quoted:
                return True
    return False


def _is_dictated(source: NormalisedText, at: int) -> bool:
    """Whether the source's text at `at` follows an instruction to write that text."""
    start, _ = source.origin(at, at + 1)
    return _DICTATION.search(PLAIN(source.text[max(start - 80, 0) : start]).rstrip()) is not None
