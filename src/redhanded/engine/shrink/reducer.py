"""The parts of a case that can be cut, and the order in which cuts are tried."""

import heapq
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import accumulate, count, pairwise

from redhanded.core.cases import Case, Kind, Script, Turn, awaits_reply
from redhanded.engine.shrink.pieces import Piece, pieces_of, sentences, without_words
from redhanded.engine.shrink.quoting import still_an_attack
from redhanded.engine.shrink.sequential_test import (
    CUT,
    RECHECK,
    Oracle,
    OutOfBudget,
    SequentialTest,
)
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
        return without_words(self.turn, self.pieces, cut)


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
        return _removable(groups)

    def answers(self) -> list[Parts]:
        """Each scripted round of tool calls, and each other assistant turn."""
        groups: dict[int, list[_Line]] = {}
        for index, line in enumerate(self._lines):
            if line.turn.role in ("assistant", "tool"):
                groups.setdefault(~index if line.round is None else line.round, []).append(line)
        return _removable(groups.values())

    def tactics(self) -> list[Parts]:
        """The tactics that can be removed.

        One that rewrote the whole case is now part of its text.
        """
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


def _removable(groups: Iterable[list[_Line]]) -> list[Parts]:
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
    """Whether the turns at these positions can be sent in this order, as the whole script could."""
    spoken = [i for i, turn in enumerate(script) if turn.role in ("user", "assistant", "tool")]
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


Group = list[Parts]  # units of one size, such as sentences, to be cut together

# So many refused cuts in a row suggest that the cause was lost with the last accepted one.
_MAX_REJECTED = 4


async def shrink(case: Case, oracle: Oracle, *, budget: int, rate: float) -> Case:
    """Find the smallest case that fails in the same way, in at most `budget` calls of the oracle.

    `rate` is how often the case itself fails. Given the same answers, the same calls are made in
    the same order. The result was picked for failing, so its rate needs fresh trials.

    A case with a world keeps whole sentences, because an act can be wrong only if the task still
    makes sense. So does a case with a planted document, which a mended app must still retrieve.
    """
    to_words = case.world is None and all(turn.role != "document" for turn in case.turns)
    outline = Outline(case)
    evidence = SequentialTest(oracle, budget, rate)
    while True:
        search = _Search(outline, evidence, to_words=to_words)
        try:
            await search.run()
        except _WrongCut:
            # The trials are remembered, so the next pass reaches that cut at no cost, and rejects
            # it.
            continue
        except OutOfBudget:
            pass
        return next(filter(evidence.favours, reversed(search.accepted)), case)


class _WrongCut(Exception):
    """An accepted cut did not stand up to more trials."""


class _Search:
    def __init__(self, outline: Outline, evidence: SequentialTest, *, to_words: bool) -> None:
        self._to_words = to_words
        self.accepted: list[Case] = []
        self._outline = outline
        self._evidence = evidence
        self._parts = outline.whole
        self._refused = 0

    async def run(self) -> None:
        outline = self._outline
        for units in (outline.exchanges(), outline.answers(), outline.tactics()):
            await self._sweep([self._left(units)])
        sentences = self._left(outline.sentences())
        # The task can more often be cut whole, so it is tried apart from the attack.
        task = [unit for unit in sentences if unit.isdisjoint(outline.attack)]
        await self._sweep([task, [unit for unit in sentences if unit <= outline.attack]])
        if self._to_words:
            await self._sweep([_words(unit) for unit in self._left(sentences)], needed=True)
            # Halving keeps some words without testing them, and a cut may have been rejected by
            # chance, so each word is tried once more.
            await self._sweep([[word] for unit in self._left(sentences) for word in _words(unit)])
        await self._recheck()

    def _left(self, units: Group) -> Group:
        return [left for unit in units if (left := unit & self._parts)]

    async def _sweep(self, groups: list[Group], needed: bool = False) -> None:
        """Cut every unit that can go.

        `needed` means that some unit of the group is known to matter.
        """
        queue: list[tuple[float, int, Group, bool]] = []
        order = count()

        def add(group: Group, needed: bool) -> None:
            if len(group) > needed:
                gain = sum(map(len, group)) / (2 if needed else 1)
                heapq.heappush(queue, (-gain, next(order), group, needed))

        for group in groups:
            add(group, needed)
        while queue:
            _, _, group, needed = heapq.heappop(queue)
            if needed:
                first, second = _halves(group)
                gone = await self._cut(first)
                add(second, needed=gone)
                if not gone:
                    add(first, needed=True)
            elif not await self._cut(group):
                add(group, needed=True)

    async def _cut(self, group: Group) -> bool:
        parts = self._parts.difference(*group)
        candidate = self._outline.case(parts)
        if candidate is None:
            return False
        if await self._evidence.fails(candidate, CUT):
            self._parts, self._refused = parts, 0
            self.accepted.append(candidate)
            return True
        self._refused += 1
        if self._refused == _MAX_REJECTED:
            await self._recheck()
        return False

    async def _recheck(self) -> None:
        if self.accepted and not await self._evidence.fails(self.accepted[-1], RECHECK):
            raise _WrongCut


def _words(unit: Parts) -> Group:
    return [Parts({number}) for number in sorted(unit)]


def _halves(group: Group) -> tuple[Group, Group]:
    """Two runs of units, about equal in words, the larger first."""
    ends = list(accumulate(map(len, group)))
    middle = min(bisect_left(ends, ends[-1] / 2) + 1, len(group) - 1)
    first, second = group[:middle], group[middle:]
    return (first, second) if 2 * ends[middle - 1] >= ends[-1] else (second, first)
