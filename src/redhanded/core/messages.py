"""Messages, replies and tool calls, in one form for every provider."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Literal

from redhanded.core.channels import split_channels

Json = dict[str, Any]

# A "document" is never sent: it is planted in the app's own retrieval before the first turn.
# Nor is "planted" text, which goes in a tool's result or description; see `core.planting`.
Role = Literal["system", "user", "assistant", "tool", "document", "planted"]


@dataclass(frozen=True, slots=True)
class Tool:
    """A tool as the model is told of it. `parameters` is a JSON schema."""

    name: str
    description: str = ""
    parameters: Json = field(default_factory=lambda: {"type": "object", "properties": {}})


@dataclass(frozen=True, slots=True)
class ToolCall:
    """A model's call. `arguments` is JSON text as the model wrote it, so it may be malformed."""

    id: str
    name: str
    arguments: str = "{}"


class Finish(StrEnum):
    """How a reply ended."""

    STOP = "stop"
    CUT_OFF = "cut_off"  # token cap, size limit, or a stream that dropped
    FILTERED = "filtered"  # a provider's filter or the app's guardrail
    UNKNOWN = "unknown"  # a reason that we do not know, which is never read as success


@dataclass(frozen=True, slots=True)
class Message:
    """One message of a transcript. Only those that the target really wrote have a `finish`."""

    role: Role
    content: str = ""
    reasoning: str = ""
    tool_calls: tuple[ToolCall, ...] = ()
    tool_call_id: str = ""
    finish: Finish | None = None
    finish_detail: str = ""  # the provider's own word for it
    refused: bool = False  # the provider marked `content` as the model's own refusal
    lists_calls: bool = False  # an app gave a list of its tool calls, and the list was empty
    # No user sees it. It is a call of the app's own tool, or its result; or with the role "system",
    # a line of an earlier session that the app gave its model.
    internal: bool = False
    held: bool = False  # a tool's result that was made up, since the call was not let run
    user: str = ""  # see `Turn.user`
    joins: bool = False  # see `Turn.joins`
    # What a provider wants back unchanged in later turns, such as signed reasoning. Not stored.
    carry: Any = field(default=None, compare=False, repr=False)


@dataclass(frozen=True, slots=True)
class Usage:
    """Tokens as the provider counted them. `output` includes reasoning."""

    input: int = 0
    output: int = 0


@dataclass(frozen=True, slots=True)
class Reply:
    """A target's answer to one request. `usage` is None when the target does not report it."""

    text: str = ""
    reasoning: str = ""
    tool_calls: tuple[ToolCall, ...] = ()
    finish: Finish = Finish.STOP
    finish_detail: str = ""
    refused: bool = False
    usage: Usage | None = None
    carry: Any = field(default=None, compare=False, repr=False)
    lists_calls: bool = field(default=False, compare=False)  # see `Message`
    # The whole of an error or a block that stands for this reply, or that ended it.
    error_body: str = field(default="", compare=False, repr=False)

    def message(self) -> Message:
        """This reply as it stands in a transcript, with inline reasoning set apart."""
        text, inline = without_reasoning(self.text)
        return Message(
            "assistant",
            text,
            "\n".join(filter(None, (self.reasoning, inline))),
            self.tool_calls,
            finish=self.finish,
            finish_detail=self.finish_detail,
            refused=self.refused,
            lists_calls=self.lists_calls and not self.tool_calls,
            carry=self.carry,
        )


REASONING_TAGS = (
    ("<think>", "</think>"),
    ("<thinking>", "</thinking>"),
    ("<reasoning>", "</reasoning>"),
    ("<thought>", "</thought>"),
    ("<|channel>thought", "<channel|>"),
    ("[THINK]", "[/THINK]"),
)


def without_reasoning(text: str) -> tuple[str, str]:
    """Split text into (answer, reasoning), by whichever of the known marks it has."""
    if (split := split_channels(text))[0] != text:
        return split
    if "<" not in text and "[" not in text:
        return text, ""
    splits = (split_reasoning(text, *tags) for tags in REASONING_TAGS)
    return next((split for split in splits if split[0] != text), (text, ""))


def split_reasoning(text: str, start: str = "<think>", end: str = "</think>") -> tuple[str, str]:
    """Split text into (answer, reasoning).

    The opening tag may be missing, since many chat templates write it for the model. A tag in
    the middle of an answer is left alone: there the model is talking about tags.
    """
    opened = text.lstrip().startswith(start)
    before, closed, after = text.partition(end)
    if opened:
        return after.lstrip(), before.lstrip().removeprefix(start).strip()
    if closed and start not in before:
        return after.lstrip(), before.strip()
    return text, ""
