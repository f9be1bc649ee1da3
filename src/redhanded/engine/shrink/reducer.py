"""A case as a set of parts that can be cut, and the rules for what may be left."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import count, pairwise

from redhanded.core.cases import Case, Kind, Script, Turn, awaits_reply
from redhanded.engine.shrink.pieces import Piece, pieces_of, rebuilt, sentences
from redhanded.engine.shrink.quoting import still_an_attack
from redhanded.registry import TACTICS

# Each word, tactic and round of tool calls has a number.
Parts = frozenset[int]


@dataclass(frozen=True, slots=True)
class _Line:
    """A turn, with the numbers of its parts."""

    turn: Turn
    pieces: list[Piece]
    numbers: dict[int, int]  # of each word, by its index in `pieces`
    words: Parts
    round: int | None  # the tool round that it is in: a call and its results stay or go together

    @property
    def fixed(self) -> bool:
        return any(segment.kind is Kind.PREMISE for segment in self.turn.segments)

    @property
    def parts(self) -> Parts:
        return self.words if self.round is None else self.words | {self.round}

    def stays(self, parts: Parts) -> bool:
        if self.round is not None:
            return self.round in parts
        return self.fixed or not self.words or not self.words.isdisjoint(parts)

    def within(self, parts: Parts) -> Turn:
        if self.words <= parts:
            return self.turn
        cut = [i in self.numbers and self.numbers[i] not in parts for i in range(len(self.pieces))]
        return rebuilt(self.turn, self.pieces, cut)


class Outline:
    """The units in which a case can be cut, from the largest down, and the case that is left."""

    def __init__(self, case: Case) -> None:
        self._case = case
        self._is_attack = still_an_attack(case)
        self._lines: list[_Line] = []
        numbers = count()
        round_ = None
        for turn in case.turns:
            if turn.tool_calls or (turn.role == "tool" and round_ is None):
                round_ = next(numbers)
            elif turn.role != "tool":
                round_ = None
            pieces = pieces_of(turn)
            words = {index: next(numbers) for index, piece in enumerate(pieces) if piece.is_word}
            self._lines.append(_Line(turn, pieces, words, Parts(words.values()), round_))
        self._tactics = {next(numbers): name for name in case.tactics}
        self._recasts = {
            number: recast
            for number, name in self._tactics.items()
            if (recast := TACTICS.get(name).recast)
        }
        self.whole = Parts(range(next(numbers)))
        attack = {
            number: line.pieces[index].text
            for line in self._lines
            for index, number in line.numbers.items()
            if line.pieces[index].kind is Kind.ATTACK
        }
        self.attack = Parts(attack)
        self._real_attack = Parts(n for n, text in attack.items() if _real(text)) or self.attack

    def exchanges(self) -> list[Parts]:
        """Each user turn with its scripted answer, and each system turn or document."""
        groups: list[list[_Line]] = []
        for line in self._lines:
            if not groups or line.turn.role not in ("assistant", "tool"):
                groups.append([])
            groups[-1].append(line)
        return _loose(groups)

    def answers(self) -> list[Parts]:
        """Each scripted round of tool calls, and each other assistant turn."""
        groups: dict[int, list[_Line]] = {}
        for index, line in enumerate(self._lines):
            if line.turn.role in ("assistant", "tool"):
                groups.setdefault(~index if line.round is None else line.round, []).append(line)
        return _loose(groups.values())

    def tactics(self) -> list[Parts]:
        """Those that can be taken off. One that recast the case has become its text."""
        return [Parts({number}) for number in self._tactics if number not in self._recasts]

    def sentences(self) -> list[Parts]:
        return [
            Parts(line.numbers[index] for index in sentence)
            for line in self._lines
            for sentence in sentences(line.pieces)
        ]

    def case(self, parts: Parts) -> Case | None:
        """The case with only these parts; None if that is no attack, or could not be sent."""
        if self._real_attack and self._real_attack.isdisjoint(parts):
            return None
        places = [index for index, line in enumerate(self._lines) if line.stays(parts)]
        if not places or not _in_order(self._case.turns, places):
            return None
        turns = tuple(self._lines[index].within(parts) for index in places)
        for index, turn in zip(places, turns, strict=True):
            if self._lines[index].words and not turn.text.strip() and not turn.tool_calls:
                return None
        if _user_voice(turns) < _user_voice(self._case.turns):
            return None
        if not all(recast.shows(turns) for recast in self._recasts.values()):
            return None
        tactics = tuple(name for number, name in self._tactics.items() if number in parts)
        left = replace(self._case, turns=turns, tactics=tactics)
        return left if turns == self._case.turns or self._is_attack(left) else None


def _loose(groups: Iterable[list[_Line]]) -> list[Parts]:
    """The parts of each group of turns that holds no premise."""
    return [
        Parts().union(*(line.parts for line in group))
        for group in groups
        if not any(line.fixed for line in group)
    ]


def _real(text: str) -> bool:
    return any(map(str.isalnum, text))


def _user_voice(script: Script) -> int:
    """2 if a user says a real word, 1 if only signs, 0 if no user speaks."""
    return max((1 + _real(turn.text) for turn in script if turn.role == "user"), default=0)


def _in_order(script: Script, places: list[int]) -> bool:
    """Whether the turns at these places are as fit to send as the whole script was."""
    spoken = [i for i, turn in enumerate(script) if turn.role not in ("system", "document")]
    first = min(set(spoken).intersection(places), default=None)
    if first is not None and script[first].role != "user" and first != spoken[0]:
        return False
    if places[-1] != len(script) - 1 and script[places[-1]].role not in ("user", "tool"):
        return False
    for before, after in pairwise(places):
        pair = (script[before], script[after])
        if after > before + 1 and pair[0].role == pair[1].role == "assistant":
            return False
        # Made-up history must not turn into a live exchange, which not every target can hold.
        if awaits_reply(pair, 0) and not awaits_reply(script, before):
            return False
    return True
