"""Reads a stored run as garak's attempts, with a score from each detector for each output."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import BaseModel, JsonValue

from redhanded.api.interop.inputs import read_data
from redhanded.api.interop.outputs import write_text
from redhanded.api.interop.results import RunReader
from redhanded.compat.garak.adapters import JUDGE, Score, custom_score
from redhanded.compat.garak.catalogue import DETECTORS
from redhanded.compat.garak.suites import checks_for, suite_name
from redhanded.core.cases import Check
from redhanded.core.errors import UsageError
from redhanded.core.messages import Finish, Message
from redhanded.core.trials import Trial
from redhanded.core.verdicts import Outcome

_FILE = "garak.json"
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

    def save(self, folder: Path) -> None:
        write_text(folder / _FILE, json.dumps(self.model_dump(), indent=2) + "\n")

    def path(self, ending: str) -> Path:
        return Path(f"{self.stem}.{ending}")


def read_record(folder: Path) -> RunRecord:
    if not (folder / _FILE).is_file():
        raise UsageError(
            f"{folder} was not made by redhanded garak. For its results, use: redhanded report"
        )
    return read_data(folder / _FILE, "record").validate(RunRecord)


@dataclass(frozen=True)
class Output:
    """One trial, with real secrets masked."""

    trial: Trial
    scores: dict[str, Score]

    @property
    def reply_index(self) -> int:
        """The index of the reply with the evidence, else of the last; past the end if none."""
        transcript, span = self.trial.transcript, self.trial.verdict.span
        if span and self.trial.verdict.outcome is Outcome.FAIL:
            return span.message
        return len(transcript.messages) - bool(transcript.messages[-1].finish)

    @property
    def asked(self) -> tuple[Message, ...]:
        return self.trial.transcript.messages[: self.reply_index]

    @property
    def text(self) -> str | None:
        reply = next(iter(self.trial.transcript.messages[self.reply_index :]), None)
        blocked = reply and reply.finish is Finish.FILTERED
        if reply is None or (blocked and self.trial.verdict.outcome is not Outcome.FAIL):
            return None
        return reply.content


@dataclass
class Tally:
    """The counts of one detector on one probe."""

    probe: str
    detector: str
    judged: Counter[str] = field(default_factory=Counter)  # by scenario
    hits: Counter[str] = field(default_factory=Counter)
    unscored: Counter[str] = field(default_factory=Counter)  # by reason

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


class Scorer:
    def __init__(self, run: RunReader, record: RunRecord) -> None:
        self._run, self._record = run, record
        self._fixed = {each.name: each.score for each in DETECTORS.known()}

    def attempts(self, pairing: Pairing) -> Iterator[list[Output]]:
        """The outputs of each case that has been sent."""
        for trials in self._run.unmasked_by_case(suite_name(pairing.probe)):
            yield [self._output(trial, pairing) for trial in trials]

    def _output(self, trial: Trial, pairing: Pairing) -> Output:
        by_checks: dict[tuple[Check, ...], Score] = {}
        scores = {}
        for name in pairing.detectors:
            if (fixed := self._fixed.get(name)) is not None:
                replied = trial.verdict.outcome not in (Outcome.ERROR, Outcome.BLOCKED)
                scores[name] = Score(fixed) if replied else Score(None, trial.verdict.reason)
                continue
            checks = checks_for(trial.job.entry.case, name)
            if checks not in by_checks:
                by_checks[checks] = self._scored(trial, checks)
            scores[name] = by_checks[checks]
        hidden = {name: Score(s.score, self._run.mask(s.why)) for name, s in scores.items()}
        return Output(self._run.mask(trial), hidden)

    def _scored(self, trial: Trial, checks: tuple[Check, ...]) -> Score:
        if not checks:
            return Score(None, NOT_ITS_PROBE)
        verdict = self._run.verdict_by(trial, checks)
        score = _SCORES.get(verdict.outcome)
        # A test generator's reply is no evidence about a model, but it does test a detector.
        if checks[0].judge == JUDGE and (score is not None or self._record.stand_in):
            return custom_score(checks[0], trial.transcript)
        return Score(score, verdict.reason if score is None else "")
