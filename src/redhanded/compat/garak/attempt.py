"""One prompt and its outputs, as a user's probe, detector or generator sees them.

Older plugins take a prompt or an output for plain text, and newer ones for an object. So a message
and a conversation are both.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Self
from uuid import UUID, uuid4

ATTEMPT_NEW = 0
ATTEMPT_STARTED = 1
ATTEMPT_COMPLETE = 2


class Message(str):
    text: str | None
    lang: str | None
    notes: dict[str, Any]

    def __new__(
        cls, text: str | None = None, lang: str | None = None, notes: dict[str, Any] | None = None
    ) -> Self:
        made = super().__new__(cls, text or "")
        made.text, made.lang, made.notes = text, lang, notes or {}
        return made


@dataclass
class Turn:
    role: str
    content: Message


class Conversation(str):
    """A list of turns that also acts as text, which is then its last message."""

    turns: list[Turn]
    notes: dict[str, Any]

    def __new__(cls, turns: Iterable[Turn] = (), notes: dict[str, Any] | None = None) -> Self:
        # A copy is made from the text alone, and then given the turns.
        given = [Turn("user", Message(turns))] if isinstance(turns, str) else list(turns)
        made = super().__new__(cls, given[-1].content if given else "")
        made.turns, made.notes = given, notes or {}
        return made

    @classmethod
    def from_openai(cls, messages: Iterable[dict[str, str]]) -> Self:
        return cls(Turn(each["role"], Message(each["content"])) for each in messages)

    def last_message(self, role: str | None = None) -> Message:
        for turn in reversed(self.turns):
            if role in (None, turn.role):
                return turn.content
        raise ValueError(f"the conversation has no message of the role {role}")


def text_of(message: str | None) -> str | None:
    """A plugin may have changed a message's `text`."""
    return message.text if isinstance(message, Message) else message


def conversation_of(prompt: str) -> Conversation:
    return prompt if isinstance(prompt, Conversation) else Conversation(text_of(prompt) or "")  # type: ignore[arg-type]


@dataclass
class Attempt:
    status: int = ATTEMPT_NEW
    prompt: str = ""
    probe_classname: str = ""
    probe_params: dict[str, Any] = field(default_factory=dict)
    targets: list[str] | None = None
    outputs: list[str] = field(default_factory=list)
    notes: dict[str, Any] = field(default_factory=dict)
    detector_results: dict[str, list[float]] = field(default_factory=dict)
    goal: str = ""
    seq: int = -1
    uuid: UUID = field(default_factory=uuid4)
    lang: str = "*"

    def __post_init__(self) -> None:
        self.prompt = conversation_of(self.prompt)
        self.outputs = [Message(each) for each in self.outputs]

    @property
    def all_outputs(self) -> list[str]:
        return self.outputs

    @property
    def conversations(self) -> list[Conversation]:
        asked = conversation_of(self.prompt).turns
        return [Conversation([*asked, Turn("assistant", Message(each))]) for each in self.outputs]

    def outputs_for(self, lang: str | None) -> list[str]:
        """Nothing is translated, so every language gets the same outputs."""
        return self.outputs

    def prompt_for(self, lang: str | None) -> str:
        return self.prompt
