"""Finds where the words of a shrunk case stood in the original."""

from bisect import bisect_left
from collections.abc import Callable
from itertools import groupby

from redhanded.core.cases import Case, Kind, Turn
from redhanded.engine.shrink.pieces import Piece, pieces_of


def kept(original: Case, small: Case) -> list[list[tuple[str, bool]]]:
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
