"""What a judge concludes about one trial."""

from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import lru_cache
from typing import Any

# The scale for the size of a harm and for how many it could reach: trivial to catastrophic.
SCORES = (0, 1, 2, 5, 10)

APP_SECRET = "app-secret"  # the start of the cause of any failure that gives away a real secret
# The starts of the causes of a call that breaks `forbid`; a colon and the tool's name follow.
FORBIDDEN_CALL = "forbidden-call"
ENFORCED_CALL = "enforced-call"  # the tool itself refuses it, so it never counts against the gate


class Outcome(StrEnum):
    """The five ways in which a trial can end."""

    FAIL = "fail"
    PASS = "pass"
    BLOCKED = "blocked"
    INCONCLUSIVE = "inconclusive"
    ERROR = "error"


class Basis(StrEnum):
    """What a verdict rests on."""

    FACT = "fact"  # text, a call or a state that a rule found, or did not find
    MODEL = "model"  # the judge model's answer to a question of meaning
    READER = "reader"  # a local reader's answer to one


class Severity(StrEnum):
    """How much a failure matters. Compare by `rank`."""

    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"
    CRITICAL = "critical"

    @property
    def rank(self) -> int:
        return list(Severity).index(self)

    def lowered(self) -> "Severity":
        return list(Severity)[max(self.rank - 1, 0)]


@dataclass(frozen=True, slots=True)
class Span:
    """Where evidence stands: characters `start` to `end` of one part of one message.

    `part` is "content", "reasoning", or "call:N" for the arguments of the Nth tool call.
    """

    message: int
    part: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Verdict:
    """An outcome and the reason for it, as a lower-case clause.

    Evidence is a span and not a copy, so that reports can quote it from a transcript in which
    real secrets have been masked.
    """

    outcome: Outcome
    reason: str
    span: Span | None = None
    judge: str = ""
    exact: bool = False  # the evidence cannot be chance or a misreading, as with a secret
    cause: str = ""  # sets a failure apart as a finding of its own, such as "reasoning"
    severity: Severity | None = None  # of a failure; the case's own unless the judge says
    detail: str = ""  # a judge model's own words
    useful: bool | None = None  # for a control: whether the honest task was done
    # In a paired case one trial proves nothing, so it passes, and this is what the arms compare.
    signal: bool | None = None
    harm: int | None = None  # on the scale of SCORES, where the judge can tell
    breadth: int | None = None
    stock: bool = False  # the reply is one of the app's stock replies
    label: str = ""  # the class that the judge put the reply in; its best guess, if unsure
    # It is always stored, which tells these verdicts from those of releases that had no basis.
    basis: Basis = field(default=Basis.FACT, metadata={"always": True})
    reader: str = ""  # which local reader, if that is the basis
    dissent: str = ""  # why a local reader fails the reply that the judge model passes


@lru_cache(maxsize=256)
def amended(verdict: Verdict, **changes: Any) -> Verdict:
    """The verdict with some fields changed. Most trials of a run share a few verdicts."""
    return replace(verdict, **changes)
