"""A turn's text as words, the gaps between them, and premises."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

from redhanded.core.cases import Case, Kind, Segment, Turn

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
_SENTENCE_END = r"""\p{Sentence_Terminal}[\p{Pe}\p{Pf}"']*$"""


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


def size(case: Case) -> int:
    """The number of words outside the premise."""
    return sum(piece.is_word for turn in case.turns for piece in pieces_of(turn))


def sentences(pieces: Sequence[Piece]) -> Iterator[list[int]]:
    """The indexes of the words in each sentence. A line or a segment ends one too."""
    words: list[int] = []
    for index, piece in enumerate(pieces):
        if piece.is_word:
            words.append(index)
        last = index + 1 == len(pieces) or pieces[index + 1].segment != piece.segment
        if words and (last or "\n" in piece.text or _compiled(_SENTENCE_END).search(piece.text)):
            yield words
            words = []


def rebuilt(turn: Turn, pieces: Sequence[Piece], cut: Sequence[bool]) -> Turn:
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
                left += _seam(left[-1], gaps, piece)
            left.append(piece)
            gaps, torn = [], False
    if not torn:
        left += gaps
    segments = (
        Segment("".join(piece.text for piece in group), kind)
        for (_, kind), group in groupby(left, lambda piece: (piece.segment, piece.kind))
    )
    return replace(turn, segments=tuple(segments))


def _seam(before: Piece, gaps: list[Piece], after: Piece) -> list[Piece]:
    """What joins two pieces once the words between them are gone: the widest break there was."""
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
