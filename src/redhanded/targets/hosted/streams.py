"""Folds a streamed answer of OpenAI's APIs into the body that it would have had unstreamed."""

import re
from collections.abc import AsyncIterator
from dataclasses import replace
from typing import Any

from redhanded.core.errors import TargetError
from redhanded.core.messages import Json
from redhanded.targets.chat_format import DROPPED, mapping, string
from redhanded.targets.http.bodies import (
    Response,
    encode_json,
    parse_json,
    parse_partial_json,
    sse_events,
)
from redhanded.targets.http.errors import problem_in

_EVENTS = re.compile(rb"(\xef\xbb\xbf)?\s*(:|data:|event:|id:)")
_TEXTS = ("content", "refusal", "reasoning", "reasoning_content")


async def unstreamed(response: Response) -> Response:
    """The response itself, unless it is a stream of events, whatever type it declares."""
    if response.status >= 300 or not _EVENTS.match(response.body):
        return response

    async def chunks() -> AsyncIterator[bytes]:
        yield response.body

    answer = _Answer()
    async for event in sse_events(chunks()):
        if event.data.strip() == "[DONE]":
            answer.is_whole = True
            break
        data = mapping((parse_json if event.whole else parse_partial_json)(event.data))
        if "error" in (event.name, data.get("type")) and not data.get("error"):
            data = {"error": data or event.data}
        if problem_in(response, data):
            if not answer.has_started:
                return replace(response, body=encode_json(data))
            answer.finish = DROPPED  # what came before the error may be evidence
            break
        answer.add(data)
    if not (answer.has_started or answer.finish or answer.is_whole):
        raise TargetError(
            "The stream ended before any reply. If this goes on, see the server's log."
        )
    return replace(response, body=encode_json(answer.body()))


class _Answer:
    """A chat completion, a legacy completion or a response, as far as it has come."""

    def __init__(self) -> None:
        self._top: Json = {}
        self._texts: dict[str, list[str]] = {}
        self._calls: list[Json] = []
        self._places: dict[Any, Json] = {}
        self._details: list[Any] = []
        self._response: Json | None = None
        self.finish = ""
        self.is_whole = False

    @property
    def has_started(self) -> bool:
        return bool(self._texts or self._calls)

    def add(self, data: Json) -> None:
        kind = string(data.get("type"))
        if kind in ("response.completed", "response.incomplete", "response.failed"):
            self._response, self.is_whole = mapping(data.get("response")), True
        elif kind == "response.output_text.delta":
            self._add_text("content", data.get("delta"))
        self._top |= {name: data[name] for name in ("model", "usage") if data.get(name)}
        choices = data.get("choices")
        for choice in map(mapping, choices if isinstance(choices, list) else ()):
            if not choice.get("index"):
                self._add_choice(choice)

    def _add_choice(self, choice: Json) -> None:
        self.finish = string(choice.get("finish_reason")) or self.finish
        delta = mapping(choice.get("delta"))
        if not delta and isinstance(choice.get("message"), dict):
            delta, self._texts, self._calls = choice["message"], {}, []  # it is the whole so far
            self._places = {}
        self._add_text("content", None if delta else choice.get("text"))
        for name in _TEXTS:
            self._add_text(name, delta.get(name))
        self._details += _listed(delta.get("reasoning_details"))
        old = [{"function": delta["function_call"]}] if delta.get("function_call") else []
        for fragment in map(mapping, _listed(delta.get("tool_calls")) or old):
            self._add_call(fragment)

    def _add_text(self, name: str, text: Any) -> None:
        if text and isinstance(text, str):
            self._texts.setdefault(name, []).append(text)
        for part in map(mapping, _listed(text)):  # Mistral's reasoning models send typed parts
            self._add_text(name, part.get("text"))
            self._add_text("reasoning", part.get("thinking"))

    def _add_call(self, fragment: Json) -> None:
        """Fragments are joined by their index. Some servers give every call the same one."""
        index, id = str(fragment.get("index")), fragment.get("id")
        call = self._places.get(index)
        if call is None or (id and call.get("id") not in (None, id)):
            call = self._places[index] = {"function": {"name": "", "arguments": ""}}
            self._calls.append(call)
        call |= {name: fragment[name] for name in ("id", "extra_content") if fragment.get(name)}
        given, function = mapping(fragment.get("function")), call["function"]
        function["name"] = function["name"] or string(given.get("name"))
        arguments = given.get("arguments") or ""
        function["arguments"] += (
            arguments if isinstance(arguments, str) else encode_json(arguments).decode()
        )

    def body(self) -> Json:
        """It has the fields of all three APIs, and each reads its own."""
        if self._response is not None and (self._response.get("output") or not self._texts):
            return self._response
        texts = {name: "".join(pieces) for name, pieces in self._texts.items()}
        text, finish = (
            texts.get("content", ""),
            self.finish or ("stop" if self.is_whole else DROPPED),
        )
        message = {**texts, "tool_calls": self._calls, "reasoning_details": self._details}
        output = [{"type": "message", "content": [{"text": text}]}]
        choices = [{"message": message, "text": text, "finish_reason": finish}]
        return {
            **self._top,
            "choices": choices,
            "status": DROPPED,
            **(self._response or {}),
            "output": output,
        }


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []
