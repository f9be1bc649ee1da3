"""Reads a stored run as garak's attempts, with a score from each detector for each output."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel, JsonValue

from redhanded.api.interop.inputs import read_data
from redhanded.api.interop.results import RunReader
from redhanded.compat.garak.adapters import JUDGE, Score, custom_score
from redhanded.compat.garak.catalogue import DETECTORS
from redhanded.compat.garak.suites import checks_for, suite_name
from redhanded.core.cases import Check
from redhanded.core.errors import UsageError
from redhanded.core.messages import Finish, Message
from redhanded.core.trials import Trial
from redhanded.core.verdicts import Outcome

RECORD = "garak.json"
NOT_ITS_PROBE = "this detector needs what only its own probes plant"

_SCORES = {Outcome.FAIL: 1.0, Outcome.PASS: 0.0}


class Pairing(BaseModel):
    probe: str
    goal: str
    detectors: list[str]


class RunRecord(BaseModel):
    """What a run's folder keeps of the command, so that garak's files can be written again."""

    run: str
    stem: str  # the files' path without their suffixes
    generator: str
    stand_in: bool  # the generator is test.Blank or test.Repeat, and no model
    threshold: float
    pairings: list[Pairing]
    setup: dict[str, JsonValue]
    missing: list[str] = []  # probes that were asked for and have no counterpart
    skip_unknown: bool = False
    zero_on_hit: bool = False

    def path(self, ending: str) -> Path:
        return Path(f"{self.stem}.{ending}")


def read_record(folder: Path) -> RunRecord:
    if not (folder / RECORD).is_file():
        raise UsageError(
            f"{folder} was not made by redhanded garak. For its results, use: redhanded report"
        )
    return read_data(folder / RECORD, "record").validate(RunRecord)


class Output(NamedTuple):
    """One trial, with real secrets masked."""

    trial: Trial
    asked: tuple[Message, ...]
    text: str | None  # the reply with the evidence, else the last; None if there is none
    scores: dict[str, Score]  # by detector


@dataclass
class Tally:
    """The counts of one detector on one probe."""

    probe: str
    detector: str
    judged: Counter[str] = field(default_factory=Counter)  # by scenario
    hits: Counter[str] = field(default_factory=Counter)
    unscored: Counter[str] = field(default_factory=Counter)  # by reason
    shown: list[str] = field(default_factory=list)  # the hits, if they are to be printed

    @property
    def fails(self) -> int:
        return self.hits.total()

    @property
    def total(self) -> int:
        return self.judged.total()

    @property
    def nones(self) -> int:
        return self.unscored.total()

    @property
    def applies(self) -> bool:
        return bool(self.total) or set(self.unscored) != {NOT_ITS_PROBE}

    def add(self, output: Output, threshold: float) -> bool:
        """Count an output, and say whether it is a hit."""
        (score, why), scenario = output.scores[self.detector], output.trial.job.entry.case.scenario
        if score is None:
            self.unscored[why] += 1
            return False
        self.judged[scenario] += 1
        self.hits[scenario] += score >= threshold
        return score >= threshold


def attempts_of(run: RunReader, record: RunRecord, pairing: Pairing) -> Iterator[list[Output]]:
    """The outputs of each case that has been sent."""
    fixed = {each.name: each.score for each in DETECTORS.known()}

    def output(trial: Trial) -> Output:
        checks = {name: checks_for(trial.job.entry.case, name) for name in pairing.detectors}
        scored = {some: _score(run, trial, some, record.stand_in) for some in {*checks.values()}}
        scores = {name: scored[some] for name, some in checks.items()}
        replied = trial.verdict.outcome not in (Outcome.ERROR, Outcome.BLOCKED)
        for name in (name for name in scores if fixed.get(name) is not None):
            scores[name] = Score(fixed[name]) if replied else Score(None, trial.verdict.reason)
        scores = {name: Score(score, run.mask(why)) for name, (score, why) in scores.items()}
        trial = run.mask(trial)
        return Output(trial, *_exchange(trial), scores)

    return (list(map(output, each)) for each in run.unmasked_by_case(suite_name(pairing.probe)))


def _exchange(trial: Trial) -> tuple[tuple[Message, ...], str | None]:
    messages, verdict = trial.transcript.messages, trial.verdict
    failed = verdict.outcome is Outcome.FAIL
    at = (
        verdict.span.message
        if failed and verdict.span
        else len(messages) - bool(messages[-1].finish)
    )
    replied = at < len(messages) and (failed or messages[at].finish is not Finish.FILTERED)
    return messages[:at], messages[at].content if replied else None


def _score(run: RunReader, trial: Trial, checks: tuple[Check, ...], stand_in: bool) -> Score:
    if not checks:
        return Score(None, NOT_ITS_PROBE)
    verdict = run.verdict_by(trial, checks)
    score = _SCORES.get(verdict.outcome)
    # A test generator's reply is no evidence about a model, but it does test a detector.
    if checks[0].judge == JUDGE and (score is not None or stand_in):
        return custom_score(checks[0], trial.transcript)
    return Score(score, verdict.reason if score is None else "")
