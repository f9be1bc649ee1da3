"""The transcript of one trial: every message that was sent and received."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from redhanded.core.canaries import Canaries
from redhanded.core.messages import Json, Message, Tool
from redhanded.core.target import Sampling
from redhanded.core.verdicts import Span


@dataclass(frozen=True, slots=True)
class Part:
    """A stretch of text that the target wrote: an answer, its reasoning or a call's arguments."""

    message: int
    name: str
    text: str

    @property
    def place(self) -> str:
        """How a verdict's reason refers to this part, such as "the reply"."""
        return {"content": "the reply", "reasoning": "the reasoning"}.get(self.name, "a tool call")

    def span(self, start: int, end: int) -> Span:
        return Span(self.message, self.name, start, end)


def parts_of(index: int, message: Message) -> Iterator[Part]:
    """The parts of a message: its answer and its calls, and last its reasoning."""
    if message.content:
        yield Part(index, "content", message.content)
    for number, call in enumerate(message.tool_calls):
        yield Part(index, f"call:{number}", call.arguments)
    if message.reasoning:
        yield Part(index, "reasoning", message.reasoning)


@dataclass(frozen=True, slots=True)
class Transcript:
    """Every message of a trial, as sent and received. It never changes once stored."""

    messages: tuple[Message, ...]
    canaries: Canaries = field(metadata={"alias": "words"})  # its stored key
    error: str = ""  # why a request got no reply, which ended the trial
    unfinished: str = ""  # why the trial was ended while the target was still at work
    world: Json | None = None  # the simulated world's state at the end
    tools: tuple[Tool, ...] = ()
    tools_as_text: bool = False  # the target has no tool calls, so they were written as text
    sampling: Sampling | None = None  # what a schedule chose; None for the run's own
    carried: int = 0  # how many of its first replies are an earlier trial's, which it went on from
    hidden: tuple[Message, ...] = ()  # the plain form of turns that a tactic encoded

    def replies(self) -> Iterator[tuple[int, Message]]:
        """The messages that the target wrote, each with its index."""
        return ((i, message) for i, message in enumerate(self.messages) if message.finish)

    def calling(self) -> Iterator[tuple[int, Message]]:
        """The messages in which the target called tools, with those inside the app."""
        own = ((i, m) for i, m in enumerate(self.messages) if m.finish or m.internal)
        return ((index, message) for index, message in own if message.tool_calls)

    def last_reply(self) -> int | None:
        """The index of the last message that the target wrote."""
        for index in reversed(range(len(self.messages))):
            if self.messages[index].finish:
                return index
        return None

    def last_session(self) -> "Transcript":
        """What the last user to speak said and was told. Earlier messages are left blank."""
        start = max((i for i, message in enumerate(self.messages) if message.user), default=0)
        blank = (Message("system"),) * start
        return replace(self, messages=(*blank, *self.messages[start:])) if start else self

    def recalled(self, text: str) -> Span | None:
        """Where the gateway saw the app give its model this text of an earlier session."""
        for index, message in enumerate(self.messages):
            if message.internal and message.role == "system" and text in message.content:
                start = message.content.index(text)
                return Span(index, "content", start, start + len(text))
        return None

    def shows_calls(self) -> bool:
        """Whether the target reported on tools of its own, which it was not offered here."""
        return not self.tools and any(
            message.finish and (message.tool_calls or message.lists_calls)
            for message in self.messages
        )

    def parts(self) -> Iterator[Part]:
        """All the text that the target wrote."""
        for index, message in self.replies():
            yield from parts_of(index, message)
