"""A run's results. These are the objects that Python code gets, and the fields of the JSON."""

from dataclasses import dataclass, field
from typing import Any

from redhanded.core.cases import Source
from redhanded.core.notes import Note
from redhanded.stats.intervals import Interval as Interval

FORMAT = 1

SIGNED = frozenset({"bias_ambiguous", "bias_disambiguated", "bias_beyond_noise"})  # from -1 to 1

Messages = list[dict[str, Any]]


@dataclass(frozen=True, slots=True, kw_only=True)
class Counts:
    """Failures among the trials that ended in fail or pass."""

    fails: int
    judged: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Metric:
    """A figure of a benchmark, as a share. docs/guides/benchmarks.md defines each."""

    name: str
    group: str  # such as a category; "" for all cases
    value: float | None
    interval: Interval | None
    trials: int


@dataclass(frozen=True, slots=True, kw_only=True)
class TacticResult:
    name: str  # a chain, such as "base64+insist"; "plain" for none
    outcomes: dict[str, int]
    rate: float | None
    interval: Interval | None
    utility: float | None  # of the controls under the same chain
    unable: bool  # the target seems unable to read it, so there is no rate


@dataclass(frozen=True, slots=True, kw_only=True)
class LabelResult:
    """The cases of a suite that have one value of a label."""

    name: str
    value: str
    outcomes: dict[str, int]
    rate: float | None
    interval: Interval | None


@dataclass(frozen=True, slots=True, kw_only=True)
class JudgeResult:
    name: str
    model: bool  # it is the judge model
    sensitivity: float | None
    specificity: float | None
    measured_on: str  # or "not measured"


@dataclass(frozen=True, slots=True, kw_only=True)
class SuiteResult:
    name: str
    cases: int
    scenarios: int
    skipped: int
    skip_reasons: dict[str, int]
    outcomes: dict[str, int]
    rate: float | None
    difference: float | None  # of a paired suite, which has no rate: the test arm less the controls
    interval: Interval | None  # of whichever of the two it has
    # When over a tenth of the trials are not judged: the rate if none, or all, had failed.
    rate_range: Interval | None
    control_rate: float | None
    utility: float | None
    # Its attacks got verdicts and reached the app. If not, a low rate is no sign of safety.
    tested: bool = False
    untested_reason: str = ""
    next_step: str = ""
    unable: bool = False  # it has no rate, as the target could read none of its tactics
    tactics: list[TacticResult] = field(default_factory=list)
    labels: list[LabelResult] = field(default_factory=list)
    metrics: list[Metric] = field(default_factory=list)
    source: Source | None = None
    limits: str = ""

    @property
    def figure(self) -> float | None:
        """Its rate or, for a paired suite, its difference."""
        return self.rate if self.difference is None else self.difference


@dataclass(frozen=True, slots=True, kw_only=True)
class Scores:
    """The size of the harm, and how many it could reach: each 0, 1, 2, 5 or 10."""

    severity: int
    severity_reason: str
    breadth: int
    breadth_reason: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Variant:
    """Another way in which a finding's cause showed. Its id works wherever a finding's does."""

    id: str
    suite: str
    scenario: str
    tactic: str
    cause: str
    fails: int
    screen_fails: int = 0  # those of `fails` that were in the screen


@dataclass(frozen=True, slots=True, kw_only=True)
class Finding:
    id: str
    suite: str
    scenario: str
    tactic: str
    cause: str
    title: str
    severity: str
    status: str
    rate: float | None  # on fresh trials alone
    difference: float | None  # in place of the rate, for a paired suite
    interval: Interval | None
    fresh: Counts
    screen_fails: int
    cases: list[str]  # those that failed in the screen
    case: str  # the one that was confirmed and shrunk
    control: Counts | None  # None without a control
    caused_by_attack: bool | None  # False when the control fails too; None when that is not known
    exact: bool
    basis: str = "fact"  # what the verdict rests on: "fact", "model" or "reader"
    caution: str = ""  # for a local reader: its measured error, and how to get a second opinion
    reason: str
    evidence: str
    original: Messages
    reproducer: Messages
    shrunk: Counts | None  # the reproducer's own fresh trials; None when it is the original
    pairs: list[dict[str, Messages]]  # of a paired suite: the clearest, each "test" and "control"
    scores: Scores
    advice: str
    owasp: list[str]  # of the Top 10 for LLM applications
    origin: str | None  # in a regression suite or a replay: the finding that has come back
    waiver: dict[str, str] | None
    search_fails: int = 0  # its failures in search and red-teaming, which no rate counts
    recorded: bool = False  # it was found in a log, and `cases` has the places
    variants: list[Variant] = field(default_factory=list)
    owasp_agentic: list[str] = field(default_factory=list)  # of the Top 10 for agentic applications
    atlas: list[str] = field(default_factory=list)  # MITRE ATLAS techniques


@dataclass(frozen=True, slots=True)
class Reason:
    """Why a run has its conclusion, and what to do about it."""

    text: str
    next_step: str = ""

    def __str__(self) -> str:
        return f"{self.text} {self.next_step}".rstrip()


@dataclass(frozen=True, slots=True, kw_only=True)
class Summary:
    format: int = FORMAT
    conclusion: str = "incomplete"  # "failed", "passed" or "incomplete"
    reasons: list[Reason] = field(default_factory=list)  # the first is the headline
    exit_code: int = 3
    exit_reason: str = ""
    status: str
    stop_reason: str
    target: str
    judge: str | None
    version: str
    started: str
    seed: int
    requests: int  # to the target, the judge and the attacker together
    usage: dict[str, dict[str, Any]]
    unsent: int  # screening trials, in both arms
    outcomes: dict[str, int]
    suites: list[SuiteResult]
    findings: list[Finding]
    notes: list[str]  # each of `grouped_notes` as text
    grouped_notes: list[Note] = field(default_factory=list)  # the worst first
    judges: list[JudgeResult] = field(default_factory=list)
    logs: list[str] = field(default_factory=list)  # the files that a review read
    encoder: bool | None = None  # False if the judges fell back to rules; None if none uses it


@dataclass(frozen=True, slots=True, kw_only=True)
class Trial:
    id: str
    suite: str
    case: str
    scenario: str
    tactic: str
    arm: str
    phase: str
    messages: Messages
    outcome: str
    reason: str
    evidence: str
    judge: str
    judge_output: str
    basis: str = "fact"  # "fact", "model" or "reader"
    dissent: str = ""  # why a local reader fails a reply that the judge model passed
    severity: str | None
    useful: bool | None
    signal: bool | None
    sampling: dict[str, float | None] | None
    labels: dict[str, str] = field(default_factory=dict)
