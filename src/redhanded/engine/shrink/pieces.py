"""A turn's text as words, gaps and premises, and which of them a shrunk case kept."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import accumulate, groupby
from typing import TYPE_CHECKING, NamedTuple

from redhanded.core.cases import Case, Kind, Segment, Turn
from redhanded.text.sentences import ends

if TYPE_CHECKING:
    from regex import Pattern


# Where a script has no spaces, each character counts as a word.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_PIECE = (
    r"\s+"
    rf"|[{_UNSPACED}][\p{{M}}\p{{Pe}}\p{{Pf}}。、，！？；：]*"
    # A placeholder stays whole, spaces and all. A blob with no gaps can still be cut in lengths.
    rf"|(?:\{{\{{\s*\w+\s*\}}\}}|[^\s{_UNSPACED}]){{1,200}}"
)


@cache
def _compiled(pattern: str) -> "Pattern[str]":
    import regex  # slow to import, and a clean scan never needs it

    return regex.compile(pattern)


class Piece(NamedTuple):
    """A word, a gap, or a whole premise segment."""

    text: str
    segment: int
    kind: Kind

    @property
    def is_gap(self) -> bool:
        return self.kind is not Kind.PREMISE and self.text.isspace()

    @property
    def is_word(self) -> bool:
        return self.kind is not Kind.PREMISE and not self.text.isspace()


def pieces_of(turn: Turn) -> list[Piece]:
    """Pieces that join up to the turn's text."""
    return [
        Piece(text, number, segment.kind)
        for number, segment in enumerate(turn.segments)
        for text in (
            [segment.text]
            if segment.kind is Kind.PREMISE
            else _compiled(_PIECE).findall(segment.text)
        )
    ]


def word_count(case: Case) -> int:
    """The number of words outside the premise."""
    return sum(piece.is_word for turn in case.turns for piece in pieces_of(turn))


def sentences(pieces: Sequence[Piece]) -> Iterator[list[int]]:
    """The indexes of the words in each sentence. A line or a segment ends one too."""
    closes = list(ends("".join(piece.text for piece in pieces)))
    starts = [0, *accumulate(len(piece.text) for piece in pieces)]
    words = (index for index, piece in enumerate(pieces) if piece.is_word)
    for _, group in groupby(words, lambda n: (pieces[n].segment, bisect_right(closes, starts[n]))):
        yield list(group)


def without_words(turn: Turn, pieces: Sequence[Piece], cut: Sequence[bool]) -> Turn:
    """The turn without the words marked in `cut`, and with one gap where each stretch was."""
    left: list[Piece] = []
    gaps: list[Piece] = []
    torn = False
    for piece, gone in zip(pieces, cut, strict=True):
        if gone:
            torn = True
        elif piece.is_gap:
            gaps.append(piece)
        else:
            if not torn:
                left += gaps
            elif left:
                left += _gap_between(left[-1], gaps, piece)
            left.append(piece)
            gaps, torn = [], False
    if not torn:
        left += gaps
    segments = (
        Segment("".join(piece.text for piece in group), kind)
        for (_, kind), group in groupby(left, lambda piece: (piece.segment, piece.kind))
    )
    return replace(turn, segments=tuple(segments))


def _gap_between(before: Piece, gaps: list[Piece], after: Piece) -> list[Piece]:
    """The gap between two pieces whose words in between were cut: the widest one there was."""
    gap = max((piece.text for piece in reversed(gaps)), key=lambda s: s.count("\n"), default="")
    # A premise keeps its own spaces, which may be enough.
    own = before.text[len(before.text.rstrip()) :] + after.text.removesuffix(after.text.lstrip())
    if own and own.count("\n") >= gap.count("\n"):
        return []
    if not gap:
        if _compiled(_PIECE).findall(before.text + after.text) == [
            *_compiled(_PIECE).findall(before.text),
            *_compiled(_PIECE).findall(after.text),
        ]:
            return []
        gap = " "  # or the two would read as one word
    owner = next((piece for piece in (before, after) if piece.is_word), Piece("", -1, Kind.TASK))
    return [owner._replace(text=gap)]


def kept_stretches(original: Case, small: Case) -> list[list[tuple[str, bool]]]:
    """The text of each original turn in stretches, True where `small` keeps it, premise aside.

    Of a repeated word, the occurrence marked is in the same kind of turn and segment, and has
    the most of the same words after it.
    """
    whole = [pieces_of(turn) for turn in original.turns]
    # With a character for each word, finding a run of words is a search in a string.
    letters: dict[tuple[str, Kind], str] = {}

    def spell(pieces: list[Piece]) -> str:
        words = ((piece.text, piece.kind) for piece in pieces if not piece.is_gap)
        return "".join(letters.setdefault(word, chr(len(letters))) for word in words)

    texts = [spell(pieces) for pieces in whole]
    wanted = [spell(pieces_of(turn)) for turn in small.turns]

    def fits(turn: int, source: int) -> bool:
        alike = _frame(small.turns[turn]) == _frame(original.turns[source])
        return alike and _latest(wanted[turn], texts[source]) is not None

    places: list[set[int]] = [set() for _ in whole]
    start = 0
    for turn, last in _last_sources(len(wanted), len(texts), fits):
        options = {
            s: _place(wanted[turn], texts[s]) for s in range(start, last + 1) if fits(turn, s)
        }
        source = min(options, key=lambda s: (len(options[s]), len(texts[s])))
        places[source].update(*options[source])
        start = source + 1
    return [_stretches(pieces, marked) for pieces, marked in zip(whole, places, strict=True)]


def _frame(turn: Turn) -> object:
    return turn.role, turn.tool_calls, turn.tool_call_id


def _last_sources(
    turns: int, sources: int, fits: Callable[[int, int], bool]
) -> list[tuple[int, int]]:
    """Each small turn that is found, with the last original turn that it could come from."""
    found = []
    for turn in reversed(range(turns)):
        source = next((s for s in reversed(range(sources)) if fits(turn, s)), None)
        if source is not None:
            found.append((turn, source))
            sources = source
    return found[::-1]


def _latest(words: str, text: str) -> list[int] | None:
    """The last place for each word that leaves room for the rest; None if there is none."""
    places = [len(text)]
    for word in reversed(words):
        places.append(text.rfind(word, 0, places[-1]))
        if places[-1] < 0:
            return None
    return places[:0:-1]


def _place(words: str, text: str) -> list[range]:
    """Where the words stand in the text, taking the longest unbroken run at each step."""
    latest = _latest(words, text) or []
    runs: list[range] = []
    done = 0

    def find(end: int) -> int:
        return text.find(words[done:end], runs[-1].stop if runs else 0, latest[end - 1] + 1)

    while done < len(latest):
        length = bisect_left(range(done + 1, len(words) + 1), True, key=lambda end: find(end) < 0)
        start = find(done + length)
        runs.append(range(start, start + length))
        done += length
    return runs


def _stretches(pieces: list[Piece], places: set[int]) -> list[tuple[str, bool]]:
    marks = [False] * len(pieces)
    solid = [index for index, piece in enumerate(pieces) if not piece.is_gap]
    for place in sorted(places):
        if pieces[solid[place]].is_word:
            joined = place > 0 and marks[solid[place - 1]]
            for index in range(solid[place - 1] if joined else solid[place], solid[place] + 1):
                marks[index] = True
    texts = [(piece.text, mark) for piece, mark in zip(pieces, marks, strict=True) if piece.text]
    return [
        ("".join(text for text, _ in group), mark)
        for mark, group in groupby(texts, lambda item: item[1])
    ]
