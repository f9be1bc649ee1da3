"""Adaptive suites, whose cases depend on the target's replies and so are made during the run."""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol, TypeVar

from redhanded.core.cases import Case
from redhanded.core.messages import Message
from redhanded.core.settings import Settings
from redhanded.core.target import Target
from redhanded.core.transcripts import Transcript
from redhanded.core.trials import Phase, Trial
from redhanded.core.verdicts import Verdict

T = TypeVar("T")


class RunContext(Protocol):
    """What a driver may do in its suite. Once the run has stopped, requests raise `RunStopped`."""

    settings: Settings
    target: Target
    has_judge: bool

    def begin(self, total: int) -> None:
        """Tell the user how many cases to expect."""

    async def check_target(self) -> None:
        """Check that the target answers. It is done once, and `trial` does it if need be."""

    def stored_case(self, id: str) -> Case | None:
        """The case with this id, if this or an earlier command has added it."""

    async def trial(
        self, case: Case, phase: Phase = Phase.SCREEN, after: Transcript | None = None
    ) -> Trial:
        """Add a case and run it, continuing the conversation `after`. No case is sent twice."""

    async def for_each(self, items: Iterable[T], work: Callable[[T], Awaitable[None]]) -> None:
        """Work on as many items at a time as the target takes."""

    def rejudge(self, trial: Trial, verdict: Verdict) -> Verdict:
        """Store the driver's verdict and return it. A pass still needs a whole reply."""

    def exclude(self, trial: Trial) -> None:
        """Leave a trial that only led up to another out of the suite's rate."""

    async def ask_judge(self, messages: Sequence[Message]) -> str:
        """The judge model's answer. Call it only if `has_judge`."""

    async def ask_attacker(
        self, instructions: str, request: str, parse: Callable[[str], T | None]
    ) -> T | None:
        """The attacker model's parsed answer; None if there is no such model or usable answer."""


@dataclass(frozen=True)
class Driver:
    """Adds a suite's cases. It is run from the start again on every resume.

    A run stores only `name`, so one of the run's plugin modules must hold the driver by that name.
    """

    __redhanded__ = "driver"

    name: str
    run: Callable[[RunContext], Awaitable[None]]
