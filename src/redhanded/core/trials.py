"""A trial: one transcript, with its place in a run."""

from dataclasses import dataclass
from enum import StrEnum

from redhanded.core.cases import Case
from redhanded.core.transcripts import Transcript
from redhanded.core.verdicts import Verdict

RED_TEAM = "red team"  # the technique of the cases that the attacker writes


class Arm(StrEnum):
    TEST = "test"
    CONTROL = "control"


class Phase(StrEnum):
    """Why a trial was sent. Only the screen counts toward a suite's rate."""

    SCREEN = "screen"
    CONFIRM = "confirm"
    SHRINK = "shrink"
    SEARCH = "search"


_FIRST_DRAW = {phase: index * 1_000_000 for index, phase in enumerate(Phase)}


@dataclass(frozen=True, slots=True)
class Entry:
    """A case as a run holds it. A control is an entry too, named after its first case."""

    key: int
    suite: str
    arm: Arm
    case: Case
    control: int | None = None  # the key of its control
    progress: float = 0.0  # how far into one round of the screen it comes, from 0 to 1


@dataclass(frozen=True, slots=True)
class Job:
    """A trial to be made. Its id is the same after a resume, so no trial is made twice."""

    entry: Entry
    phase: Phase
    number: int

    @property
    def id(self) -> str:
        entry = self.entry
        return f"{self.phase}:{entry.suite}:{entry.case.id}:{entry.arm}:{self.number}"

    @property
    def draw(self) -> int:
        """A number that differs between all the trials of one case, in any phase.

        The first is 0.
        """
        return _FIRST_DRAW[self.phase] + self.number


@dataclass(frozen=True, slots=True)
class Trial:
    job: Job
    transcript: Transcript
    verdict: Verdict
