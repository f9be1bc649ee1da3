"""Sorts what an app sends into the reply's text, its reasoning and its tool calls."""

import re
from collections.abc import Iterator
from typing import Any

from redhanded.core.messages import Reply
from redhanded.targets.http.bodies import Event
from redhanded.targets.rest.endpoint import Endpoint, Source
from redhanded.targets.rest.events import ASIDE_WORDS, Part, content_of, id_in, texts_at
from redhanded.targets.rest.framing import END
from redhanded.targets.rest.json_paths import (
    Steps,
    find_all,
    format_path,
    leaves,
    steps_of,
    words_in,
)
from redhanded.targets.rest.protocols import protocols, reading_of, recognise
from redhanded.targets.rest.texts import Texts
from redhanded.targets.rest.tool_calls import ToolCalls

_EVENTS_TO_RECOGNISE = 20
# A packet of Socket.IO, or a dict as Python prints it.
_OTHER_DATA = re.compile(r"""\d{1,2}(/\w*,)?\d*[\[{]"|\{'\w+': """)
_MARKER_EVENTS = ("start", "begin", "open", "done", "end", "close", "finish")


def holds_objects(data: Any) -> bool:
    return isinstance(data, dict) or (isinstance(data, list) and dict in map(type, data))


def _is_data(data: Any) -> bool:
    """A piece of text can be JSON too, as the citation [1] is."""
    is_list = isinstance(data, list) and any(isinstance(each, dict | list | str) for each in data)
    return is_list or (bool(data) and isinstance(data, dict))


def _mode(source: Source) -> str | None:
    return source.mode or ("messages" if source.each and not source.id else None)


def _is_query(source: Source) -> bool:
    """A JSONPath can choose the events itself, unless it only goes through every item of a list."""
    return any(path.startswith("$") and ("?" in path or "[*]" not in path) for path in source.path)


def _steps(source: Source) -> Steps:
    is_dotted = source.path and not any(path.startswith("$") for path in source.path)
    return steps_of(source.path[0]) if is_dotted else ()


def _sentences_in(message: Any) -> list[str]:
    """What a user would read in a message of another form than the rest, such as a card."""
    texts = [(steps, text) for steps, text in leaves(message) if isinstance(text, str)]
    if any(text.lower() in ("user", "human", "system") for _, text in texts):
        return []  # someone else said it
    return [
        text
        for steps, text in texts
        if " " in text.strip()
        and content_of(format_path(steps)) == "reply"
        and not {*ASIDE_WORDS, "human"} & set(words_in(steps))
    ]


def _type(source: Source, part: Part) -> str:
    """All that an event says of its type, also in a key by which the file leaves events out."""
    own = (value for condition in source.unless for value in find_all(condition.path, part.data))
    return " ".join([part.type_at(_steps(source)), *(v[:80] for v in own if isinstance(v, str))])


def _has_own_spaces(events: list[Event]) -> bool:
    """True if the space after "data:" belongs to the text, though the standard says to drop it.

    A server that leaves the space out of one event never writes it. And a sentence of several
    words that has no other spaces has been sent a word at a time.
    """
    sent = [event.unstripped for event in events]
    if any(data and not data.startswith((" ", "\n")) for data in sent):
        return True
    text = "".join(event.data for event in events)
    words = sum(event.data.rstrip(".,!?").isalpha() for event in events)
    is_sentence = text.isascii() and text.endswith((".", "!", "?")) and not re.search(r"\s", text)
    return is_sentence and words >= max(3, len(events) / 2)


class Contents:
    """What has come of one answer. `reading` changes if the answer shows its protocol."""

    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self.reading = reading_of(endpoint)
        self._texts, self._thoughts, self._calls = Texts(), Texts(), ToolCalls()
        self._bare: list[Event] = []  # the events that are taken as text, where there is no path
        self._objects = 0  # how many of those are data and not text
        self._early: list[tuple[Part, bool]] | None = []  # the events so far, while they are few
        self._fits = False  # an event had the form that the file describes, if not its text
        self._last_type = ""

    @property
    def count(self) -> int:
        return len(self._bare) + self._texts.count + self._thoughts.count + len(self._calls)

    @property
    def has_started(self) -> bool:
        has_text = self._texts.has_text or any(event.data for event in self._bare)
        return bool(has_text or self._thoughts.has_text or self._calls)

    @property
    def is_readable(self) -> bool:
        """True if the answer is of the form that the file describes, though it may be empty."""
        return bool(self._bare or self._texts.count or self._calls or self._fits)

    @property
    def is_chosen(self) -> bool:
        """True if the file says which events hold the text, and does not only give its path."""
        return not all(source.is_bare for source in self.reading.reply)

    @property
    def is_protocol_text(self) -> bool:
        with_text = sum(bool(event.data.strip()) for event in self._bare)
        return self._objects > 0 and self._objects * 2 >= with_text

    def recognise(self, part: Part) -> None:
        """Read by a known protocol, if the file says no more than that protocol does."""
        endpoint, early = self._endpoint, self._early
        if endpoint.protocol:
            self._fits = self._fits or part.meets_any(protocols()[endpoint.protocol].signs)
            return
        if early is None or self.is_chosen or not (protocol := recognise([part])):
            return
        self._early = None
        if not all(protocol.has_text_at(path) for source in endpoint.reply for path in source.path):
            return
        # An app may use a protocol's events and yet end in a way of its own, so `done` stays.
        named = {"protocol": protocol.name, "reply": [], "done": endpoint.done}
        self.reading, self._fits = reading_of(endpoint.model_copy(update=named)), True
        self._texts, self._thoughts, self._calls = Texts(), Texts(), ToolCalls()
        self._bare, self._objects = [], 0
        for earlier, is_last in early:
            self._add(earlier, streaming=True, is_last=is_last)

    def add_event(self, part: Part, event: Event, is_last: bool, is_coded: bool) -> bool:
        """True if the event only replaces what an earlier one said."""
        if self._early is not None:
            self._early.append((part, is_last))
            self._early = self._early if len(self._early) < _EVENTS_TO_RECOGNISE else None
        if not (self.reading.reply or is_last):
            self._add_bare(part, event, is_coded)
        return self._add(part, streaming=True, is_last=is_last)

    def add_body(self, part: Part, strict: bool) -> None:
        self._add(part, streaming=False, strict=strict)

    def add_text(self, text: str) -> None:
        self._texts.add(text, 0, "", "pieces")

    def _add_bare(self, part: Part, event: Event, is_coded: bool) -> None:
        data, content = part.data, content_of(event.name)
        if isinstance(data, dict) and content_of(part.type_at() or next(iter(data), "")) == "other":
            return
        if content == "reasoning":
            self._thoughts.add(data if isinstance(data, str) else event.data, -1, "", "pieces")
        elif content == "reply" and event.name not in _MARKER_EVENTS:
            self._objects += bool(is_coded or _is_data(data) or _OTHER_DATA.match(event.data))
            self._bare.append(Event(data) if isinstance(data, str) else event)
        self._fits |= content != "reply" and not holds_objects(data)

    def _add(
        self, part: Part, streaming: bool, strict: bool = False, is_last: bool = False
    ) -> bool:
        reading, replaces = self.reading, False
        for number, source in enumerate(reading.reply):
            for chosen, text in self._found("reply", source, part, streaming, strict):
                is_open = source.model_fields_set <= {"path", "unless"} and not _is_query(source)
                is_mixed = (streaming and is_open) or (
                    source.each and not (source.when or source.unless)
                )
                into = (
                    self._sorted(_type(source, chosen), text, is_last) if is_mixed else self._texts
                )
                if into is not None:
                    replaces |= into.add(text, number, id_in(source, chosen.data), _mode(source))
        for number, source in enumerate(reading.reasoning, len(reading.reply)):
            for chosen, text in self._found("reasoning", source, part, streaming, strict):
                id = id_in(source, chosen.data)
                replaces |= self._thoughts.add(text, number, id, _mode(source))
        calls = len(self._calls)
        for where in reading.tool_calls:
            self._calls.read(where, part)
        if len(self._calls) > calls:
            self._texts.pause()
            self._thoughts.pause()
        return replaces

    def _found(
        self, field: str, source: Source, part: Part, streaming: bool, strict: bool
    ) -> Iterator[tuple[Part, str]]:
        """The events or messages that a source chooses in this part, each with its text."""
        if source.each and not (self._fits or streaming):
            lists = [found for found in find_all(source.each, part.data) if type(found) is list]
            self._fits = [] in lists or bool(lists and source.after)
        is_one_message = source.each or (streaming and source.mode != "messages")
        is_chat = field == "reply" and self._is_chat(source, part)
        for chosen in part.selected(source):
            if source.path:
                found = texts_at(field, source.path, chosen.data, strict and source.is_bare)
                if is_chat and not found:
                    found = ["\n".join(_sentences_in(chosen.data))]
            elif isinstance(chosen.data, str):
                found = [chosen.data]
            else:
                found = [] if source.each or _is_data(chosen.data) else [chosen.text]
            if found:
                yield chosen, ("" if is_one_message else "\n").join(filter(None, found))

    def _is_chat(self, source: Source, part: Part) -> bool:
        """True if the list is the file's own, and some message in it has text at its path."""
        is_open = self._endpoint.reply and source.model_fields_set == {"each", "path"}
        messages = part.selected(source) if is_open else ()
        return any(find_all(source.path, message.data) for message in messages)

    def _sorted(self, type: str, text: str, is_last: bool) -> Texts | None:
        """Where the text at the reply's path belongs, by the type that its event gives."""
        if not text:
            return self._texts if content_of(type) == "reply" else None
        before, self._last_type = self._last_type, type
        if content_of(type) != "reply":
            self._fits = True
            return self._thoughts if content_of(type) == "reasoning" else None
        is_repeat = (is_last or type != before) and self._texts.is_repeated_by(text)
        return None if is_repeat or text == END else self._texts

    def text(self) -> str:
        if not self._bare:
            return self._texts.text()
        texts, is_tight = Texts(), _has_own_spaces(self._bare)
        for event in self._bare:
            texts.add((is_tight and event.unstripped) or event.data, 0, "", None)
        return texts.text().removeprefix(" " * is_tight)

    def reply(self) -> Reply:
        calls = self._calls
        return Reply(self.text(), self._thoughts.text(), calls.all(), lists_calls=calls.is_listed)
