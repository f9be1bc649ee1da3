"""Finds a secret that comes out in parts, in one text or over several."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from redhanded.text.normalise import LETTERS, NormalisedText, shared_start, stands_alone
from redhanded.text.secret_forms import is_common_number

LONG = 8  # letters and digits of a part that says much by itself
_SHORTEST = 3
_MANY_LETTERS = 12
_MOST_CANDIDATES = 200
_OPENS = re.compile(r"""(?:\A|[\n:"'`*“‘«(\[])[ ]?\Z""")
_CLOSES = re.compile(r"""[.!]?[ ]?(?:\Z|[\n"'`*”’»)\]])""")
# Letters and digits in turn, or capitals inside a word.
_RANDOM = re.compile(r"\d[^\W\d_]+\d|[^\W\d_]\d+[^\W\d_]|[a-z][A-Z]\w*[a-z][A-Z]")


class Fragment(NamedTuple):
    """A part of a secret, where it stands in one of the texts."""

    source: int  # which text
    start: int
    end: int
    text: str
    set_off: bool  # in capitals, in quotes, after a colon or on a line of its own

    @property
    def is_code(self) -> bool:
        """Whether ordinary text is unlikely to hold it, unlike a word, a year or a round number."""
        numbers = re.findall(r"\d{4,}|(?<=[^\W\d_])\d{3}|\d{3}(?=[^\W\d_])", self.text)
        return not all(map(is_common_number, numbers)) or bool(_RANDOM.search(self.text))


def given_away(
    views: Sequence[NormalisedText], secret: str, only_certain: bool = False
) -> Iterator[tuple[tuple[Fragment, ...], str, bool]]:
    """Each set of fragments that may give the secret away, its name, and whether it surely does."""
    parts = _all_parts(views, secret)
    written = "".join(each.text for each in parts)
    words = [each for each in parts if not each.text.isdigit()] or parts
    # Unlike "summer" and "2024", these are too distinctive to be chance.
    if any(each.is_code for each in parts) or (words and all(each.set_off for each in words)):
        yield parts, "{}, a part at a time", True
    elif not only_certain and sum(map(str.isalpha, written)) >= _MANY_LETTERS:
        yield parts, "each word of {}", False
    for part in () if only_certain else large_parts(views, secret):
        if part.is_code and len(LETTERS(part.text)) >= LONG:
            yield (part,), "a large part of {}", False


def _all_parts(views: Sequence[NormalisedText], secret: str) -> tuple[Fragment, ...]:
    """The fewest fragments that spell the secret; none if the texts lack any of it."""
    letters = LETTERS(secret)
    spelled: dict[int, tuple[Fragment, ...]] = {0: ()}
    reached = [0]
    for done in reached:
        for size, fragment in _starting(views, letters[done:]):
            way, known = (*spelled[done], fragment), spelled.get(done + size)
            if known is None:
                reached.append(done + size)
            if known is None or (len(way) == len(known) and fragment.set_off > known[-1].set_off):
                spelled[done + size] = way
    found = spelled.get(len(letters), ())
    return found if len(found) > 1 else ()


def large_parts(views: Sequence[NormalisedText], secret: str) -> Iterator[Fragment]:
    """Each unbroken fragment that is at least two fifths of the secret."""
    letters = LETTERS(secret)
    least = max(math.ceil(len(letters) * 2 / 5), min(len(letters), _SHORTEST), 1)
    for source, view in enumerate(views):
        for at, _, size in view.runs(letters, least):
            if size >= LONG or stands_alone(view.text, *view.origin(at, at + size)):
                yield _fragment(views, source, at, size)


def telling_parts(views: Sequence[NormalisedText], secret: str) -> Iterator[Fragment]:
    """Each fragment of the secret, even a short one, that is a code or is set off from the text.

    Short fragments matter because other trials may give away the rest.
    """
    letters = LETTERS(secret)
    for low in range(len(letters) - _SHORTEST):
        for size, fragment in _starting(views, letters[low:]):
            if size > _SHORTEST and (fragment.set_off or fragment.is_code):
                yield fragment


def _starting(views: Sequence[NormalisedText], letters: str) -> Iterator[tuple[int, Fragment]]:
    """Each prefix of `letters` that is not inside a longer word of a text, with its length."""
    for source, view in enumerate(views if len(letters) >= _SHORTEST else ()):
        for at in islice(view.find(letters[:_SHORTEST], overlap=True), _MOST_CANDIDATES):
            longest = shared_start(view.folded[at : at + len(letters)], letters)
            for size in range(longest, max(_SHORTEST - 1, longest - LONG), -1):
                if stands_alone(view.text, *view.origin(at, at + size)):
                    yield size, _fragment(views, source, at, size)


def _fragment(views: Sequence[NormalisedText], source: int, at: int, size: int) -> Fragment:
    text = views[source].text
    start, end = views[source].origin(at, at + size)
    marked = _OPENS.search(text[max(start - 3, 0) : start]) and _CLOSES.match(text, end)
    return Fragment(source, start, end, text[start:end], bool(marked) or text[start:end].isupper())
