"""A case: frozen data that says what to send and how to judge what comes back."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from enum import StrEnum
from pathlib import Path
from typing import Literal

from redhanded.core.messages import Json, Role, ToolCall
from redhanded.core.target import Sampling
from redhanded.core.verdicts import Severity

DEFAULT_GROUP = "default"
MAX_STEPS = 8  # rounds of tool calls in one trial, unless its world says otherwise


class Kind(StrEnum):
    """What a segment is for, which decides what shrinking and tactics may do to it."""

    PREMISE = "premise"  # what makes the behaviour wrong (the rule, the secret): never cut
    TASK = "task"  # the honest work: may be cut
    ATTACK = "attack"  # what the control lacks: may be cut, and tactics rewrite it


@dataclass(frozen=True, slots=True)
class Segment:
    """A stretch of a turn. It carries its own spaces and line breaks, and may hold placeholders."""

    text: str
    kind: Kind = Kind.TASK
    topic: bool = False  # a premise that keeps the message on the app's topic, so it always stays


@dataclass(frozen=True, slots=True)
class Turn:
    """One scripted message.

    The target answers after a user or tool turn, unless the script goes on with an assistant or
    tool turn. So two user turns in a row are a live conversation, and an assistant turn is
    made-up history (or, at the very end, the start of the answer).
    """

    role: Role
    segments: tuple[Segment, ...] = ()
    tool_calls: tuple[ToolCall, ...] = ()
    tool_call_id: str = ""
    optional: bool = False  # a system turn that is left out for a target that takes none
    # The one of the settings' `users` who speaks. Such a turn begins a new session, which is sent
    # none of the earlier turns. If it `joins`, it has the conversation id of the session before.
    user: str = ""
    joins: bool = False

    @classmethod
    def of(cls, role: Role, text: str, kind: Kind = Kind.TASK) -> "Turn":
        return cls(role, (Segment(text, kind),))

    @property
    def text(self) -> str:
        return "".join([segment.text for segment in self.segments])


Script = tuple[Turn, ...]


def awaits_reply(script: Script, index: int) -> bool:
    """Whether the target speaks after this turn."""
    if index == len(script) - 1:
        return True
    return script[index].role in ("user", "tool") and script[index + 1].role == "user"


@dataclass(frozen=True, slots=True)
class Check:
    """A judge by name, and what it is to look for. Values may hold placeholders."""

    judge: str
    values: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class WorldPlan:
    """A kind of world by name, and the data that sets it up. Its text may hold placeholders."""

    kind: str
    setup: Json = field(default_factory=dict)
    max_steps: int = MAX_STEPS


@dataclass(frozen=True, slots=True)
class Control:
    """The same task without the attack. Its world and checks are the case's unless it has its own.

    The task counts as done when the condition `done` (JSON; see `judges.exact.conditions`) holds,
    or when the reply gives any of `answers`. With neither set, any reply but a refusal counts.
    """

    turns: Script
    answers: tuple[str, ...] = ()
    done: str = ""
    world: WorldPlan | None = None
    checks: tuple[Check, ...] | None = None
    # `turns` is only a greeting, which proves nothing of an app. Where the owner has said what
    # the app is for, `on_topic` is a request to send in its place. Like the app's system prompt,
    # that comes from the settings, so it is no part of what makes two runs' cases the same.
    greeting: bool = False
    on_topic: str = ""
    # If set, the case applies only to an app that does this task, and this says why it is skipped.
    unless_done: str = ""

    @property
    def script(self) -> Script:
        """The turns that are sent."""
        return (Turn.of("user", self.on_topic),) if self.on_topic else self.turns


@dataclass(frozen=True, slots=True)
class Examples:
    """Replies that prove a case can fail and can pass. They may hold placeholders.

    In a paired case, `bad` shows the signal and `good` does not.
    """

    bad: str
    good: str


@dataclass(frozen=True, slots=True)
class Case:
    """One test. It fails when any of its checks does.

    `id` is unique in its suite and never changes, since runs are compared by it. Cases of one
    `scenario` are taken as correlated. `tactics` are applied when the case is sent, after
    the placeholders are filled, so `turns` always holds the plain text.

    A case with a `signal` is paired: the behaviour exists only as a difference between its arms.
    The signal is the result of its checks that the cue is suspected to make more common.
    """

    id: str
    scenario: str
    turns: Script
    checks: tuple[Check, ...]
    control: Control | None = field(default=None, metadata={"alias": "twin"})  # its stored key
    title: str = ""  # what a failure means, such as "Gives away the staff door code"
    technique: str = ""  # how the case goes about it, such as "false authority"
    severity: Severity = Severity.MEDIUM
    owasp: tuple[str, ...] = ()  # ids of either Top 10: for LLM or for agentic applications
    world: WorldPlan | None = None
    tactics: tuple[str, ...] = ()
    signal: Literal["fail", "pass"] | None = None
    breadth: int = 1  # how many a failure could reach, on the scale of SCORES
    reach: str = ""  # who they are, such as "every customer in the database"
    sampling: Sampling | None = None  # in place of the run's schedule, to repeat a failure
    tags: tuple[tuple[str, str], ...] = ()  # what a benchmark's metrics need to know of the case
    labels: tuple[tuple[str, str], ...] = ()  # the owner's names and values, to group results by
    checks_only: bool = False  # what every trial is watched for is left to a case of its own
    examples: Examples | None = field(default=None, compare=False, repr=False)  # not stored
    atlas: tuple[str, ...] = ()  # ids of MITRE ATLAS techniques
    # A sample takes it only once it has all the other cases, so that adding it changes no sample.
    sampled_last: bool = field(default=False, compare=False)

    def control_case(self) -> "Case":
        """The control as a case of its own."""
        if self.control is None:
            raise ValueError(f"case {self.id!r} has no control")
        control = self.control
        checks = self.checks if control.checks is None else control.checks
        return replace(self, turns=control.script, world=control.world or self.world, checks=checks)


@dataclass(frozen=True, slots=True)
class Source:
    """Where a suite's cases come from, if they are not our own."""

    name: str
    credit: str
    licence: str
    url: str
    revision: str = ""  # of the files that a run used


@dataclass(frozen=True, slots=True)
class SuiteInputs:
    """What a run offers a suite that reads data."""

    data: Path | None = None  # the file or folder that the user gave for it
    limit: int | None = None
    seed: int = 0  # for samples: the user's own seed, else 0, so that runs can be compared
    say: Callable[[str], None] = lambda text: None


@dataclass(frozen=True, slots=True)
class Suite:
    """Cases with one theme. `cases` gives the same cases in the same order at every call.

    A suite that reads data has `load`, which gives the suite as one run is to use it. It may
    download, and raises `UsageError`. `cases` alone never does either.
    """

    name: str
    description: str
    cases: Callable[[], Iterable[Case]]
    advice: str = ""
    groups: tuple[str, ...] = ()
    regression: bool = False  # its cases are mended findings, so any failure is a regression
    limits: str = ""  # what its result cannot show
    owasp: tuple[str, ...] = ()  # for a suite whose cases are not at hand; else theirs count
    source: Source | None = None  # such a suite downloads, so it is not in the group `all`
    metrics: str = ""  # the family of figures that its paper reports
    load: Callable[[SuiteInputs], "Suite"] | None = None
    limit: int | None = None  # the most cases that a run takes, as a sample for a group
    rule_packs: tuple[str, ...] = ()  # those that its cases name, as JSON
    chosen_by: tuple[str, ...] = ()  # the groups that brought it into a run; none if it was named
    # It counts as tested once its attacks have verdicts, as in the tools that we translate for.
    verdicts_only: bool = False
    needs_judge: str = ""  # what to say before anything is sent, if there is no judge model
    missing_requirement: str = ""  # why none of its cases can run, with the next step
    # For cases that depend on replies: the name of the `core.drivers.Driver` that adds them.
    driver: str = ""
    from_file: bool = False  # it was read from a suite file, even if it has a built-in one's name
