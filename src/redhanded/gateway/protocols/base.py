"""What the gateway needs of a model API, and the helpers that all three of them share."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from redhanded.core.messages import Json, Tool, ToolCall
from redhanded.targets.http.bodies import encode_json
from redhanded.targets.json_values import as_text, mapping, objects

Results = Sequence[tuple[ToolCall, str]]

_CALL_KEYS = {"tool_calls", "function_call", "functionCall", "toolUse", "required_action"}
_CALL_TYPES = ("_call", "tool_use", "_approval_request")


class Refused(Exception):
    """The gateway cannot be sure that no held tool would run, so the app gets an error."""


@dataclass(frozen=True, slots=True)
class TextField:
    """A field of a request that holds text, either as a string or as a list of parts."""

    owner: Json
    key: str

    def read(self) -> str:
        return text_of(self.owner.get(self.key))

    def edit(self, change: Callable[[str], str], part_type: str) -> None:
        """Change the text, or the longest of its parts."""
        content = self.owner.get(self.key)
        if not isinstance(content, list):
            self.owner[self.key] = change(text_of(content))
        elif parts := [part for part in objects(content) if isinstance(part.get("text"), str)]:
            longest = max(parts, key=lambda part: len(part["text"]))
            longest["text"] = change(longest["text"])
        else:
            content.append({"type": part_type, "text": change("")})


def text_of(content: object) -> str:
    if isinstance(content, list):
        return "\n".join(p["text"] for p in objects(content) if isinstance(p.get("text"), str))
    return as_text(content)


def shows_a_call(value: Any) -> bool:
    """Whether JSON has anything that a client of any known API could take for a tool call."""
    waiting = [value]
    while waiting:
        if type(value := waiting.pop()) is list:
            waiting += value
        elif type(value) is dict:
            for key, item in value.items():
                if key in _CALL_KEYS and item:
                    return True
                if type(item) is str:
                    if key == "type" and item.endswith(_CALL_TYPES):
                        return True
                elif key != "tools":  # an answer may repeat the request's schemas
                    waiting.append(item)
    return False


def event_stream(events: Iterable[Json]) -> bytes:
    """Server-sent events, each named after its `type` if it has one."""
    return b"".join(
        (f"event: {event['type']}\n".encode() if "type" in event else b"")
        + b"data: %s\n\n" % encode_json(event)
        for event in events
    )


class ModelProtocol(ABC):
    """Reads and edits one API's requests and answers. Its methods edit their JSON in place.

    An item is one entry of a request's conversation, and an answer is a whole response body.
    """

    history_key: ClassVar[str] = "messages"
    part_type: ClassVar[str] = "text"
    schema_key: ClassVar[str] = "parameters"

    def history(self, request: Json) -> list[Json]:
        items = request.get(self.history_key)
        if not isinstance(items, list) or len(objects(items)) != len(items):
            raise Refused(f"its `{self.history_key}` is not a list of objects")
        return items

    def user_texts(self, request: Json) -> list[str]:
        said = (item for item in self.history(request) if item.get("role") == "user")
        return [text for item in said if (text := text_of(item.get("content")))]

    def answer_text(self, item: Json) -> str:
        return text_of(item.get("content")) if item.get("role") == "assistant" else ""

    def go_on(self, request: Json, output: list[Json], results: Results) -> list[Json]:
        """Add the model's output and its calls' results to the request, and give those items."""
        added = [*output, *self.result_items(output, results)]
        self.history(request).extend(added)
        return added

    def start_of_output(self, history: Sequence[Json], index: int) -> int:
        """Where the output begins that the item at this index is a part of."""
        return index

    def references(self, request: Json) -> list[str]:
        """The ids of earlier answers that the request goes on from."""
        return []

    @abstractmethod
    def check_answer(self, request: Json, answer: Json) -> None:
        """Raise `Refused` if the answer has a call that `calls_in` would not find."""

    @abstractmethod
    def system_field(self, request: Json, create: bool = False) -> TextField | None:
        """Where the system prompt stands. With `create`, a request that has none gets one."""

    @abstractmethod
    def declarations(self, request: Json) -> list[Json]:
        """The objects that declare the app's own tools, each with a `name`."""

    def tools(self, request: Json) -> list[Tool]:
        key = self.schema_key
        return [
            Tool(as_text(t.get("name")), as_text(t.get("description")), mapping(t.get(key)))
            for t in self.declarations(request)
        ]

    @abstractmethod
    def strip_hosted(self, request: Json, may_run: Callable[[str], bool]) -> list[str]:
        """Remove the tools whose calls would never come back here to be held, and name them."""

    @abstractmethod
    def forced_tool(self, request: Json) -> str | None:
        """The tool that the model must call: "" for any of them, and None if it need not."""

    def unforce(self, request: Json) -> None:
        request.pop("tool_choice", None)

    @abstractmethod
    def calls_in(self, item: Json) -> list[ToolCall]: ...

    @abstractmethod
    def results_in(self, item: Json) -> Iterator[tuple[str, TextField]]:
        """Each tool result, with the id of its call."""

    @abstractmethod
    def call_item(self, request: Json, call: ToolCall) -> Json:
        """A call as the model would have written it."""

    @abstractmethod
    def result_items(self, output: list[Json], results: Results) -> list[Json]: ...

    @abstractmethod
    def restore(self, history: list[Json], index: int, output: list[Json], held: Results) -> None:
        """Put back the held calls of an output whose first delivered call is at this index."""

    @abstractmethod
    def assemble(self, events: Sequence[Json]) -> tuple[Json, bool]:
        """The answer that a stream adds up to, and whether the stream came to a proper end."""

    @abstractmethod
    def output(self, request: Json, answer: Json) -> list[Json]:
        """What the model wrote, as items for a later request."""

    @abstractmethod
    def keeping(self, answer: Json, kept: Sequence[bool], text: str = "") -> Json:
        """A copy of the answer with only some of its calls. If none is kept, it says `text`."""

    @abstractmethod
    def stream(self, answer: Json) -> bytes:
        """The answer as a stream of events."""
