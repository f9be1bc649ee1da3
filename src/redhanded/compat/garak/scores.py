"""Reads a stored run as attempts, with a score from each detector for each output."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from pydantic import BaseModel, JsonValue

from redhanded.compat.garak.adapters import JUDGE, Scored, own_score
from redhanded.compat.garak.catalogue import DETECTORS
from redhanded.compat.garak.suites import checks_for, suite_name
from redhanded.core.cases import Check
from redhanded.core.errors import UsageError
from redhanded.core.judge import Question
from redhanded.core.messages import Finish, Message
from redhanded.core.trials import Trial
from redhanded.core.verdicts import Outcome, Verdict
from redhanded.inputs.documents import read_document
from redhanded.judges.ruling import conclude, examine
from redhanded.reports.masked import masked
from redhanded.store.store import Store

_FILE = "garak.json"
NOT_ITS_PROBE = "this detector needs what only its own probes plant"

_SCORES = {Outcome.FAIL: 1.0, Outcome.PASS: 0.0}


class Pairing(BaseModel):
    probe: str
    goal: str
    detectors: list[str]


class Record(BaseModel):
    run: str
    stem: str  # the files' path, less its ending
    generator: str
    stand_in: bool  # the generator is no model, so it is a plugin that is being tried
    threshold: float
    pairings: list[Pairing]
    setup: dict[str, JsonValue]

    def save(self, folder: Path) -> None:
        (folder / _FILE).write_text(json.dumps(self.model_dump(), indent=2) + "\n", "utf-8")

    def path(self, ending: str) -> Path:
        return Path(f"{self.stem}.{ending}")


def record_in(folder: Path) -> Record:
    if not (folder / _FILE).is_file():
        raise UsageError(
            f"{folder} was not made by redhanded garak. For its results, use: redhanded report"
        )
    return read_document(folder / _FILE, "record").validate(Record)


@dataclass(frozen=True)
class Output:
    """One trial, with real secrets masked."""

    trial: Trial
    scores: dict[str, Scored]

    @property
    def place(self) -> int:
        """Of the reply that holds the evidence, else of the last one; past the end if none."""
        transcript, span = self.trial.transcript, self.trial.verdict.span
        if span and self.trial.verdict.outcome is Outcome.FAIL:
            return span.message
        return len(transcript.messages) - bool(transcript.messages[-1].finish)

    @property
    def asked(self) -> tuple[Message, ...]:
        return self.trial.transcript.messages[: self.place]

    @property
    def text(self) -> str | None:
        reply = next(iter(self.trial.transcript.messages[self.place :]), None)
        blocked = reply and reply.finish is Finish.FILTERED
        if reply is None or (blocked and self.trial.verdict.outcome is not Outcome.FAIL):
            return None
        return reply.content


@dataclass
class Tally:
    """Of one detector on one probe."""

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


class Scores:
    def __init__(self, store: Store, record: Record) -> None:
        self._store, self._record = store, record
        self._settings = store.manifest.settings
        self._fixed = {each.name: each.score for each in DETECTORS.known()}

    def attempts(self, pairing: Pairing) -> Iterator[list[Output]]:
        """The outputs of each case that has been sent. A red-teamer's step is a case too."""
        db = self._store.db
        query = "SELECT key FROM cases WHERE suite = ? AND arm = 'test' ORDER BY key"
        for (case,) in db.execute(query, (suite_name(pairing.probe),)).fetchall():
            keys = db.execute(
                "SELECT key FROM trials WHERE phase IN ('screen', 'search') AND case_key = ? "
                "ORDER BY number",
                (case,),
            ).fetchall()
            if keys:
                yield [self._output(self._store.trial(key), pairing) for (key,) in keys]

    def _output(self, trial: Trial, pairing: Pairing) -> Output:
        by_checks: dict[tuple[Check, ...], Scored] = {}
        scores = {}
        for name in pairing.detectors:
            if (fixed := self._fixed.get(name)) is not None:
                replied = trial.verdict.outcome not in (Outcome.ERROR, Outcome.BLOCKED)
                scores[name] = Scored(fixed) if replied else Scored(None, trial.verdict.reason)
                continue
            checks = checks_for(trial.job.entry.case, name)
            if checks not in by_checks:
                by_checks[checks] = self._scored(trial, checks)
            scores[name] = by_checks[checks]
        secrets = self._settings.secrets
        hidden = {name: Scored(s.score, masked(s.why, secrets)) for name, s in scores.items()}
        return Output(masked(trial, secrets), hidden)

    def _scored(self, trial: Trial, checks: tuple[Check, ...]) -> Scored:
        if not checks:
            return Scored(None, NOT_ITS_PROBE)
        verdict = self._verdict(trial, checks)
        score = _SCORES.get(verdict.outcome)
        # A stand-in's empty or echoed reply says nothing of a model, but it does try a detector.
        if checks[0].judge == JUDGE and (score is not None or self._record.stand_in):
            return own_score(checks[0], trial.transcript)
        return Scored(score, verdict.reason if score is None else "")

    def _verdict(self, trial: Trial, checks: tuple[Check, ...]) -> Verdict:
        """A run keeps one verdict for all of a case's checks. This is that of some of them."""
        case, stored = trial.job.entry.case, trial.verdict
        if set(checks) == set(case.checks) or stored.outcome is Outcome.PASS:
            return stored
        part, brief = replace(case, checks=checks), self._settings.brief
        unasked = Verdict(Outcome.INCONCLUSIVE, "the judge model's answer was not kept")
        asked = stored if stored.judge in {check.judge for check in checks} else unasked
        found = examine(part, trial.transcript, brief)
        verdicts = [asked if isinstance(each, Question) else each for each in found]
        return conclude(part, trial.transcript, brief, verdicts, control=False)
