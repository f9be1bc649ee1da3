"""What one response, event or frame holds, by the file's paths and conditions."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import Any, Literal

from redhanded.targets.json_values import as_text
from redhanded.targets.rest.endpoint import HEADER, Condition, Selector
from redhanded.targets.rest.json_paths import Steps, find, find_all, follow, keys_found, words_in

Content = Literal["reply", "reasoning", "other"]

# The keys in which an event or a message usually gives its type.
TYPE_KEYS = ("type", "event", "kind", "event_type", "eventType", "channel")
THOUGHT_WORDS = frozenset({"reasoning", "thinking", "thought", "thoughts", "think", "analysis"})
# The words in the names of keys that stand beside an answer, and are no part of it.
ASIDE_WORDS = frozenset(
    {"system", "history", "context", "sources", "source", "documents", "citations", "metadata"}
    | {"suggestions", "debug", "usage", "question", "query", "prompt", "input", "user", "request"}
)
_BUSY_WORDS = frozenset({"searching", "retrieving", "loading", "typing"})
_OTHER_WORDS = _BUSY_WORDS.union(
    {"status", "progress", "tool", "tools", "function", "source", "sources", "citation"}
    | {"citations", "references", "documents", "retrieval", "metadata", "meta", "usage", "debug"}
    | {"log", "trace", "title", "suggestions", "info", "ping", "heartbeat", "keepalive"}
)


class WrongPath(Exception):
    """A path of the file does not fit the answer. The message is a sentence without its stop."""


@dataclass(frozen=True, slots=True)
class Part:
    """A body, an event, or one message in either. `data` is the JSON in `text`, if it is JSON."""

    status: int
    text: str
    data: Any = None
    event: str = ""

    def meets(self, condition: Condition) -> bool:
        if condition.status and self.status not in condition.status:
            return False
        names = condition.event
        if names and not any(self.event == n or fnmatchcase(self.event, n) for n in names):
            return False
        values = find_all(condition.path, self.data) if condition.path else [self.text.strip()]
        if wanted := [as_text(value) for value in condition.wanted]:
            values = [value for value in values if as_text(value) in wanted]
        if condition.text:
            return any(_folded(condition.text) in _folded(as_text(value)) for value in values)
        return any(values) if condition.path and not wanted else bool(values)

    def meets_any(self, conditions: Iterable[Condition]) -> bool:
        return any(map(self.meets, conditions))

    def selected(self, selector: Selector) -> list["Part"]:
        """This part, or the messages that it lists, as far as the selector chooses them."""
        parts = [self]
        if selector.each:
            parts = []
            for found in find_all(selector.each, self.data):
                listed: list[Part] = []
                for item in found if isinstance(found, list) else [found]:
                    part = replace(self, text=item if isinstance(item, str) else "", data=item)
                    listed.append(part)
                    if part.meets_any(selector.after):
                        listed.clear()
                parts += listed
        return [
            part
            for part in parts
            if (not selector.when or part.meets_any(selector.when))
            and not part.meets_any(selector.unless)
        ]

    def type_at(self, steps: Steps = ()) -> str:
        """All that this part says of the type of the value at a place, on the way to that place."""
        names = [self.event]
        for depth in range(len(steps) or 1):
            for found in follow(steps[:depth], self.data):
                names += _type_words(found) if isinstance(found, dict) else ()
        return " ".join(name[:80] for name in names if name)


def _type_words(fields: dict[str, Any]) -> Iterator[str]:
    for key, value in fields.items():
        if value is True:  # a flag, such as is_thinking
            yield key if set(words_in([key])) - {"is"} <= THOUGHT_WORDS else ""
        elif isinstance(value, str) and key in TYPE_KEYS:
            yield value
        elif isinstance(value, str) and key in ("status", "stage", "phase", "role"):
            yield value if value.lower() in (*THOUGHT_WORDS, *_BUSY_WORDS, "tool") else ""


@lru_cache(maxsize=256)
def content_of(type: str) -> Content:
    """What an event of this type holds, as far as the usual names tell."""
    words = set(words_in([type]))
    if words & THOUGHT_WORDS:
        return "reasoning"
    is_answer = words & {"answer", "reply", "final"} and "tool" not in words
    return "other" if words & _OTHER_WORDS and not is_answer else "reply"


def _folded(text: str) -> str:
    return " ".join(text.replace("’", "'").casefold().split())


def texts_at(field: str, paths: list[str], data: Any, strict: bool) -> list[str]:
    """The text at the paths, "" for null. What is not text is an error if `strict`, or left out."""
    values = [] if data is None else find_all(paths, data)
    for value in values:
        if strict and isinstance(value, dict | list | bool):
            what = {dict: "an object", list: "a list", bool: "true or false"}[type(value)]
            raise WrongPath(
                f"The path '{paths[0]}' in '{field}' leads to {what}, not to text. "
                f"Keys found: {keys_found([data])}"
            )
    return [as_text(value) for value in values if not isinstance(value, dict | list | bool)]


def id_in(selector: Selector, data: Any) -> str:
    """The id of the message or the call in `data`, or ""."""
    return "".join(map(as_text, find(selector.id, data)[:1])) if selector.id else ""


def captured(paths: Mapping[str, str], data: Any, headers: Mapping[str, str]) -> dict[str, Any]:
    found = {}
    for name, path in paths.items():
        if path.startswith(HEADER):
            values = [headers.get(path.removeprefix(HEADER).strip())]
        else:
            values = find(path.strip(), data)
        if values and values[-1] not in (None, ""):
            found[name] = values[-1]
    return found
