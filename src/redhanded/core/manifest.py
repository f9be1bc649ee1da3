"""What a run records about itself."""

from dataclasses import dataclass, field

from redhanded.core.cases import Source
from redhanded.core.notes import Note
from redhanded.core.settings import Settings


@dataclass(frozen=True, slots=True)
class SuitePlan:
    """A suite as it was planned. `skipped` counts the cases left out, by reason."""

    name: str
    description: str = ""
    advice: str = ""
    regression: bool = False
    cases: int = 0
    scenarios: int = 0
    skipped: dict[str, int] = field(default_factory=dict)
    # The share of its cases that the target could take but that were skipped for want of a judge.
    unjudgeable: float = 0.0
    paired: bool = False  # it is judged on the difference between its arms
    limits: str = ""
    source: Source | None = None
    metrics: str = ""
    judges: tuple[str, ...] = ()  # those that its cases name
    groups: tuple[str, ...] | None = None  # see `Suite.chosen_by`; not stored before format 4
    greeting_controls: bool = False  # its controls are greetings, which show nothing of the app
    verdicts_only: bool = False
    driver: str = ""  # see `Suite.driver`


@dataclass(frozen=True, slots=True)
class Manifest:
    settings: Settings
    version: str
    started: str  # ISO 8601, in UTC
    suites: tuple[SuitePlan, ...] = ()  # empty until the cases are planned
    identity: dict[str, str] = field(default_factory=dict)  # see `Target.identity`
    notes: tuple[Note, ...] = ()  # only those that cannot be worked out from the trials
    # The target's replies to the probes before the screen, by prompt; and its stock replies.
    probe_replies: dict[str, str] = field(default_factory=dict)
    stock_lines: tuple[str, ...] = ()
    outage_lines: tuple[str, ...] = ()  # the stock replies that began during the run
    shown_alive: bool = False  # the replies to the examples proved that the app works
    examples_handled: int = 0  # how many of the first user's examples the app handled when tried
    logs: tuple[str, ...] = ()  # the files that a review read; a scan has none
    complete: bool = False
    stop_reason: str = ""
    encoder: bool | None = None  # whether the judges had it; None if none of them uses it


@dataclass(slots=True)
class Spending:
    """What has been sent to one model, over the scan and its resumes. Checks and retries count."""

    requests: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    estimated: bool = False  # some tokens were guessed from the length of the text
    cost: float | None = None  # dollars; None without a price
