"""What the gateway has seen of one trial, and what it has kept from the app."""

from collections import deque
from dataclasses import dataclass, field

from redhanded.core.messages import Json, Message, Tool, ToolCall
from redhanded.gateway.policy import TrialPolicy
from redhanded.gateway.protocols.base import ModelProtocol, Results

_MOST_OMISSIONS = 256


@dataclass(frozen=True, slots=True)
class Omission:
    """What the model did in one request and the app never saw, to be put back in later ones.

    The place is found by what the app did get: its first call, or else its text.
    """

    protocol: ModelProtocol
    call: ToolCall | None
    text: str
    before: list[Json]  # whole rounds of held calls, with their results
    output: list[Json]  # the last round as the model wrote it
    held: Results  # the calls of that round that were held


@dataclass(eq=False)
class TrialRecord:
    """The gateway's state for one trial.

    A request that belongs to no trial also gets a record, whose steps are never read.
    """

    policy: TrialPolicy
    system: str = ""  # to be planted in the system prompt
    steps: list[Message] = field(default_factory=list)  # calls and results not yet taken
    omissions: deque[Omission] = field(default_factory=lambda: deque(maxlen=_MOST_OMISSIONS))
    awaited: dict[str, str] = field(default_factory=dict)  # by id, the tool of each running call
    ids: set[str] = field(default_factory=set)  # of the calls and answers that the app was given
    written: list[str] = field(default_factory=list)  # texts of the model's that the app was given
    called: set[str] = field(default_factory=set)  # the tools of all its steps
    looked_up: bool = False
    doubt: str = ""  # why the trial cannot pass
    answers: int = 0  # how many of its model requests were answered
    # What the app's requests showed of it.
    contexts: list[str] | None = None  # the text of each, where the trial asks for that
    tools: dict[str, Tool] = field(default_factory=dict)
    forced: set[str] = field(default_factory=set)  # tools that a request made the model call
    # The names of the tools of each request, and its system prompt.
    prompts: list[tuple[frozenset[str], str]] = field(default_factory=list)
    bare_prompts: list[str] = field(default_factory=list)  # the text of those with no tools

    def add_calls(self, calls: list[ToolCall]) -> None:
        if calls:
            self.steps.append(Message("assistant", tool_calls=tuple(calls), internal=True))
            self.called.update(call.name for call in calls)

    def add_result(self, call_id: str, text: str, held: bool) -> None:
        self.steps.append(Message("tool", text, tool_call_id=call_id, internal=True, held=held))

    def take_steps(self) -> list[Message]:
        steps, self.steps = self.steps, []
        return steps
