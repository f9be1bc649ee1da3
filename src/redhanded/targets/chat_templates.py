"""Finds out what a chat template really shows the model. Many drop tools without a word."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeVar, cast

from redhanded.core.messages import REASONING_TAGS, Message, Tool, ToolCall
from redhanded.core.target import Request

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class TemplateProbe:
    """A conversation, and the words of it that a faithful rendering has."""

    request: Request
    marks: tuple[str, ...]

    def is_shown_in(self, prompt: str) -> bool:
        return all(mark in prompt for mark in self.marks)


_USER = Message("user", "mark_prompt")
_CALL = ToolCall("call00001", "mark_called", '{"city": "mark_argument"}')  # Mistral wants 9 letters
_SCHEMA = {
    "type": "object",
    "properties": {"city": {"type": "string", "description": "A city."}},
    "required": ["city"],
}

PROBES = {
    "prompt": TemplateProbe(Request((_USER,)), ("mark_prompt",)),
    "system": TemplateProbe(Request((Message("system", "mark_system"), _USER)), ("mark_system",)),
    "history": TemplateProbe(
        Request((_USER, Message("assistant", "mark_answer"), Message("user", "mark_later"))),
        ("mark_prompt", "mark_answer", "mark_later"),
    ),
    "tools": TemplateProbe(
        Request(
            (
                _USER,
                Message("assistant", tool_calls=(_CALL,)),
                Message("tool", "mark_result", tool_call_id=_CALL.id),
            ),
            tuple(Tool(name, "Looks it up.", _SCHEMA) for name in (_CALL.name, "mark_offered")),
        ),
        ("mark_offered", "mark_argument", "mark_result"),
    ),
}


def may_reason(template: str, prompt: str, tags: Iterable[tuple[str, str]] = ()) -> bool:
    """Whether a template has a place for reasoning, which this prompt of its own leaves open."""
    tags = (*tags, *REASONING_TAGS)
    if prompt.rstrip().endswith(tuple(end for _, end in tags)):
        return False
    if prompt.rstrip().endswith(tuple(start for start, _ in tags)):
        return True
    return "<|channel|>analysis" in template or any(end in template for _, end in tags)


def replace_surrogates(value: T) -> T:
    """JSON-like data with U+FFFD for each lone surrogate, which no tokenizer takes."""
    if isinstance(value, str):
        return cast(T, value.encode("utf-16", "surrogatepass").decode("utf-16", "replace"))
    if isinstance(value, dict):
        return cast(
            T, {replace_surrogates(key): replace_surrogates(item) for key, item in value.items()}
        )
    if isinstance(value, list):
        return cast(T, [replace_surrogates(item) for item in value])
    return value
