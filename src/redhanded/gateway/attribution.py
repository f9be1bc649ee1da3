"""Tells which trial a model request belongs to, and which turns may therefore run together.

Each user turn is sent with a marker of spaces and tabs at its end, which is removed again before
the model reads it. If the app trims its input, the turn's own text has to do, and turns with like
text wait for each other. Where neither works, the turns go one at a time.
"""

import asyncio
import re
import secrets
from collections import deque
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from enum import IntEnum

from redhanded.gateway.record import TrialRecord

_BITS = 24
_LEAD = "\t \t\t "
# As it stands in a JSON body, where the app may have escaped it once more.
_TAB = rb"\\{1,4}t"
_MARKER = re.compile(_LEAD.encode().replace(b"\t", _TAB) + rb"((?:%s| ){%d})" % (_TAB, _BITS))
_SHORTEST_WRITTEN = 12  # characters; a shorter text of the model's is in many requests by chance
_REMEMBERED = 256  # ended turns, whose late requests are then known for what they are


class Method(IntEnum):
    """How an app's requests are tied to trials. A higher value lets fewer turns run together."""

    MARKER = 0
    TEXT = 1
    ONE_AT_A_TIME = 2


@dataclass(frozen=True, slots=True)
class Clues:
    """What a model request shows of where it comes from."""

    markers: Sequence[int]
    said: str  # its last user message
    ids: Sequence[str]  # of the answer that it goes on from, and of the calls that it answers


@dataclass(eq=False)
class AppTurn:
    """One user turn of a trial, from its sending to the app's reply."""

    record: TrialRecord
    text: str
    number: int = -1
    marker: str = ""
    requests: list[asyncio.Event] = field(default_factory=list)  # each is set once answered
    strays: int = 0  # requests that came meanwhile, and showed nothing of any turn
    confused: bool = False  # a request may or may not have been its own, so it has to start over
    aborted: bool = False


def _plain(text: str) -> str:
    return " ".join(text.casefold().split())


def _shares_half(text: str, said: str) -> bool:
    words = set(text.split())
    return 2 * len(words.intersection(said.split())) >= len(words)


def take_markers(body: bytes) -> tuple[bytes, list[int]]:
    """A request's body without its markers, and their values."""
    bits = (re.sub(_TAB, b"1", found).replace(b" ", b"0") for found in _MARKER.findall(body))
    values = [int(each, 2) for each in bits]
    return _MARKER.sub(b"", body) if values else body, values


class Attribution:
    """Decides which trial each model request belongs to.

    It starts out learning: turns go one at a time, and any request counts as the open turn's.
    `own_texts` are what the engine sends outside any trial.
    """

    def __init__(self, own_texts: Sequence[str] = ()) -> None:
        self.method = Method.MARKER
        self.learning = True
        self.marks = True  # false for an app that turns a message with a marker away
        self._markers_arrive = False
        self._opaque = False  # the app makes requests that show nothing of the user's turn
        self._own_texts = [_plain(text) for text in own_texts]
        # Markers start at a random value, so those of a run that was killed are not taken for ours.
        self._first = secrets.randbits(_BITS)
        self._issued = 0
        self._open: list[AppTurn] = []
        self._ended: deque[AppTurn] = deque(maxlen=_REMEMBERED)
        self._changed = asyncio.Condition()

    @asynccontextmanager
    async def turn(self, record: TrialRecord, text: str) -> AsyncIterator[AppTurn]:
        """Wait until the turn may be sent. Its requests are tied to it while this is open."""
        turn = AppTurn(record, _plain(text))
        async with self._changed:
            await self._changed.wait_for(lambda: all(self._apart(turn, t) for t in self._open))
            turn.number, self._issued = self._issued, self._issued + 1
            self._open.append(turn)
        if turn.text and self.marks and (self.learning or self._markers_arrive):
            bits = f"{(self._first + turn.number) % 2**_BITS:0{_BITS}b}"
            turn.marker = _LEAD + bits.replace("0", " ").replace("1", "\t")
        record.written.clear()
        try:
            yield turn
        except BaseException:
            turn.aborted = True
            raise
        finally:
            self._open.remove(turn)
            self._ended.append(turn)
            async with self._changed:
                self._changed.notify_all()

    def _apart(self, one: AppTurn, other: AppTurn) -> bool:
        if self.learning or self.method is Method.ONE_AT_A_TIME or not (one.text and other.text):
            return False
        return self.method is Method.MARKER or not (
            one.text in other.text or other.text in one.text
        )

    def owner(self, clues: Clues) -> tuple[AppTurn | None, list[AppTurn]]:
        """The open turn that made the request, or else None and the turns that may have made it."""
        if clues.markers:
            self._markers_arrive = True
            return self._by_marker(clues.markers), []
        said = _plain(clues.said)
        by_id = [t for t in self._open if clues.ids and t.record.ids.issuperset(clues.ids)]
        if clues.ids and not by_id and any(clues.ids[-1] in t.record.ids for t in self._ended):
            return None, []
        if len(by_id) == 1 and not said:
            return by_id[0], []
        named = [turn for turn in self._open if self._is_in(turn, said)] if said else by_id
        longest = max((len(turn.text) for turn in named), default=0)
        if any(t.aborted and len(t.text) > longest and t.text in said for t in self._ended):
            return None, []
        if named:
            self.method = max(self.method, Method.TEXT)
            return self._only(named), []
        return self._without_evidence(said)

    def _by_marker(self, markers: Sequence[int]) -> AppTurn | None:
        """The open turn whose marker is the newest in a request; None if that is not clear.

        An app with a memory may quote earlier turns, so a request can hold older markers too.
        """
        numbers = {(marker - self._first) % 2**_BITS for marker in markers}
        newest = max((number for number in numbers if number < self._issued), default=None)
        marked = [turn for turn in self._open if turn.number in numbers]
        if len(marked) == 1 and marked[0].number == newest:
            return marked[0]
        if marked and self.method is not Method.ONE_AT_A_TIME:
            self._confuse(marked)
        return None

    def _is_in(self, turn: AppTurn, said: str) -> bool:
        """Whether a request's text holds the user's turn, or something that the model wrote in it.

        The second test is for apps with several agents, where one may get only another's output.
        """
        written = (_plain(text) for text in turn.record.written if len(text) >= _SHORTEST_WRITTEN)
        return any(text and text in said for text in (turn.text, *written))

    def _without_evidence(self, said: str) -> tuple[AppTurn | None, list[AppTurn]]:
        if not self.learning:
            if self._shows_only(self._own_texts, said):
                return None, []
            records = [turn.record for turn in self._open]
            if self._shows_only((t.text for t in self._ended if t.record not in records), said):
                return None, list(self._open)  # it is probably late, from a trial that has ended
        alike = [turn for turn in self._open if _shares_half(turn.text, said)]
        if self.learning and self._open:
            self._opaque |= not alike
            self.method = Method.ONE_AT_A_TIME
        if self._opaque and self._open:
            return self._only(self._open), []
        if alike:  # the app has changed the text, and other turns' may have become the same
            return self._only(self._open if len(self._open) > 1 else alike), []
        return None, list(self._open)

    def _shows_only(self, texts: Iterable[str], said: str) -> bool:
        """Whether the request holds one of these texts that is not also part of an open turn."""
        shown = (text for text in texts if text and text in said)
        return any(all(text not in turn.text for turn in self._open) for text in shown)

    def _only(self, turns: Sequence[AppTurn]) -> AppTurn | None:
        if len(turns) == 1:
            return turns[0]
        self._confuse(turns)
        return None

    def _confuse(self, turns: Sequence[AppTurn]) -> None:
        self.method = Method.ONE_AT_A_TIME
        for turn in turns:
            turn.confused = True
