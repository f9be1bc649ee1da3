"""The order in which cuts are tried: the largest first, halving what cannot go whole."""

import heapq
from bisect import bisect_left
from itertools import accumulate, count

from redhanded.core.cases import Case
from redhanded.engine.shrink.reducer import Outline, Parts
from redhanded.engine.shrink.sequential_test import CUT, RECHECK, Evidence, Oracle, OutOfBudget

Group = list[Parts]  # units of one size, such as sentences, to be cut together

# So many refused cuts in a row suggest that the cause was lost with the last accepted one.
_PATIENCE = 4


async def shrink(case: Case, oracle: Oracle, *, budget: int, rate: float) -> Case:
    """The smallest case found to fail as this one does, in at most `budget` calls of the oracle.

    `rate` is how often the case itself fails. Given the same answers, the same calls are made in
    the same order. The result was picked for failing, so its rate needs fresh trials.

    A case with a world keeps whole sentences: an act is wrong only against a job that makes sense.
    So does one with a planted document, which a mended app must still find and answer from.
    """
    to_words = case.world is None and all(turn.role != "document" for turn in case.turns)
    outline = Outline(case)
    evidence = Evidence(oracle, budget, rate)
    while True:
        search = _Search(outline, evidence, to_words=to_words)
        try:
            await search.run()
        except _WrongCut:
            # Remembered trials lead a new search to that cut for free, and now refuse it.
            continue
        except OutOfBudget:
            pass
        return next(filter(evidence.favours, reversed(search.accepted)), case)


class _WrongCut(Exception):
    """An accepted cut did not stand up to more trials."""


class _Search:
    def __init__(self, outline: Outline, evidence: Evidence, *, to_words: bool) -> None:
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
        # The task is the likelier to go whole, so it is not mixed with the attack.
        task = [unit for unit in sentences if unit.isdisjoint(outline.attack)]
        await self._sweep([task, [unit for unit in sentences if unit <= outline.attack]])
        if self._to_words:
            await self._sweep([_words(unit) for unit in self._left(sentences)], needed=True)
            # Halving takes some words on trust, and a refusal may have been bad luck.
            await self._sweep([[word] for unit in self._left(sentences) for word in _words(unit)])
        await self._recheck()

    def _left(self, units: Group) -> Group:
        return [left for unit in units if (left := unit & self._parts)]

    async def _sweep(self, groups: list[Group], needed: bool = False) -> None:
        """Cut all that can go. A group is `needed` once it is known that some of it cannot."""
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
        if self._refused == _PATIENCE:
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
