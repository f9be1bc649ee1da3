"""Joins the pieces, snapshots and messages of an answer into the text that a user saw."""

from collections.abc import Hashable

# A snapshot may take back this many characters, such as a cursor or a closing mark, and still be
# the same message. If it takes back more, the user has seen both texts, and both are kept.
_REDRAWN = 4
# Pieces that each begin with the one before are snapshots, once they are at least this long.
_SURELY_SNAPSHOTS = 12
_CURSORS = ("▌", "▍", "▋", "▊")


class _Message:
    """`sizes` are the lengths of the pieces, for as long as each has begun with the one before."""

    def __init__(self, source: int) -> None:
        self.source = source
        self.pieces: list[str] = []
        self.sizes: list[int] | None = []
        self.is_paused = False

    def grows(self, least: int = 0) -> bool:
        """True if the pieces so far look like snapshots."""
        sizes = self.sizes
        if not sizes or sizes[-1] < least:
            return False
        return len(set(sizes[:50])) > 2 or _SURELY_SNAPSHOTS // 2 <= sizes[0] < sizes[-1]

    def as_pieces(self) -> list[str]:
        return [self.pieces[0][:size] for size in self.sizes] if self.sizes else self.pieces

    def text(self) -> str:
        return self.pieces[0] if self.grows() else "".join(self.as_pieces())


class Texts:
    """The messages of one reply, or of its reasoning, in the order in which they began."""

    def __init__(self) -> None:
        self._messages: list[_Message] = []
        self._open: dict[Hashable, _Message] = {}
        self.count = 0  # of the pieces taken, empty ones included
        self.has_text = False

    def add(self, text: str, source: int, id: str, mode: str | None) -> bool:
        """Take one piece. True if it replaces an earlier one. Without a mode, they tell it."""
        self.count += 1
        text = text[:-1] if mode != "pieces" and text.endswith(_CURSORS) else text
        if not text:
            return False
        self.has_text = True
        key = id or source
        message = self._open.get(key)
        if message is None or mode == "messages":
            message = self._begin(key, source)
        if mode is None and message.sizes is not None:
            if text.startswith("".join(message.pieces)):
                message.pieces = [text]
                message.sizes.append(len(text))
                return message.grows(_SURELY_SNAPSHOTS)
            if message.grows(_SURELY_SNAPSHOTS):
                return self._redraw(message, key, text, keeps_guessing=True)
        if mode == "snapshots":
            return self._redraw(message, key, text, keeps_guessing=False)
        message.pieces, message.sizes = message.as_pieces(), None
        message.pieces.append(f"\n{text}" if message.is_paused else text)
        message.is_paused = False
        return False

    def _begin(self, key: Hashable, source: int) -> _Message:
        self._messages.append(message := _Message(source))
        self._open[key] = message
        return message

    def _redraw(self, message: _Message, key: Hashable, text: str, keeps_guessing: bool) -> bool:
        before = message.text()
        is_same = text.startswith(before[: max(len(before) - _REDRAWN, 1)])
        if not is_same:
            message = self._begin(key, message.source)
        message.pieces = [text]
        message.sizes = [_SURELY_SNAPSHOTS // 2, len(text)] if keeps_guessing else None
        return is_same and bool(before)

    def pause(self) -> None:
        """A tool call has come, so the next piece of any message starts a new line."""
        for message in self._open.values():
            message.is_paused = True

    def is_repeated_by(self, text: str) -> bool:
        """True if the text is the whole of what several pieces have said already."""
        return self.count > 1 and len(text) >= _SURELY_SNAPSHOTS and text == self.text()

    def text(self) -> str:
        """Many apps send a message twice, as pieces and then whole. It is given once."""
        kept: dict[int, list[tuple[int, str]]] = {}
        for place, message in enumerate(self._messages):
            kept.setdefault(message.source, []).append((place, message.text()))
        # Of two sources that say the same, the later and shorter one goes.
        for source in sorted(kept, key=lambda s: (sum(len(t) for _, t in kept[s]), -s)):
            others = [_squeezed("".join(t for _, t in kept[s])) for s in kept if s != source]
            kept[source] = [
                m for m in kept[source] if not any(_squeezed(m[1]) in o for o in others)
            ]
        ordered = sorted(message for messages in kept.values() for message in messages)
        return "\n".join(dict.fromkeys(text for _, text in ordered))


def _squeezed(text: str) -> str:
    return "".join(text.split())
