"""Reads a stored run back, for a translator that writes it in another tool's files."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, TypeVar

from redhanded.analysis.failure_groups import control_recurrence
from redhanded.analysis.findings import finding_details, score_finding
from redhanded.analysis.gate import Exit as Exit
from redhanded.analysis.results import Metric as Metric
from redhanded.analysis.results import Scores as Scores
from redhanded.analysis.results import Summary as Summary
from redhanded.analysis.summary import summarise
from redhanded.analysis.trials import quote as quote
from redhanded.api.plugins import plugins_of
from redhanded.core.cases import Check
from redhanded.core.judge import ModelCall
from redhanded.core.messages import Message, Tool
from redhanded.core.target import Capabilities, Request
from redhanded.core.transcripts import Transcript
from redhanded.core.trials import Arm, Job, Phase, Trial
from redhanded.core.verdicts import Outcome, Verdict
from redhanded.engine.requests.text_tools import tools_to_text
from redhanded.judges.pipeline import conclude, run_checks
from redhanded.stats.intervals import clustered_interval as clustered_interval
from redhanded.store import counts
from redhanded.store.lookups import trials_by_case
from redhanded.store.store import Store, open_store
from redhanded.text.masking import mask_data

T = TypeVar("T")


class ScoredFailure(NamedTuple):
    """A failed trial with its severity and breadth. A paired suite's has tests and controls."""

    title: str
    scores: Scores
    trials: tuple[Trial, ...]


class RunReader:
    """An open run. What it gives has the app's secrets masked, unless it says otherwise."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self.folder, self.manifest = store.folder, store.manifest
        self.settings = store.manifest.settings

    def mask(self, value: T) -> T:
        return mask_data(value, self.settings.masked)

    def summary(self, detail: bool = True) -> Summary:
        return summarise(self._store, detail=detail)

    def has_errors(self) -> bool:
        return any(counts.outcomes_in(self._store, phase)[Outcome.ERROR] for phase in Phase)

    def tests(self) -> Iterator[Trial]:
        """The screen's trials without their controls, in the order of arrival."""
        return (self.mask(trial) for trial in self._store.trials() if _is_test(trial.job))

    def unsent_tests(self) -> Iterator[Job]:
        return filter(_is_test, self._store.unsent())

    def unmasked_by_case(self, suite: str) -> Iterator[list[Trial]]:
        """The trials of each test case, for judging again. An attacker's step is a case too."""
        return trials_by_case(self._store, suite)

    def verdict_by(self, trial: Trial, checks: tuple[Check, ...]) -> Verdict:
        """The verdict of only some of an unmasked trial's checks. No judge model is asked."""
        case, stored = trial.job.entry.case, trial.verdict
        if set(checks) == set(case.checks) or stored.outcome is Outcome.PASS:
            return stored
        part, context = replace(case, checks=checks), self.settings.context
        unasked = Verdict(Outcome.INCONCLUSIVE, "the judge model's answer was not kept")
        asked = stored if stored.judge in {check.judge for check in checks} else unasked
        found = run_checks(part, trial.transcript, context)
        verdicts = [asked if isinstance(each, ModelCall) else each for each in found]
        return conclude(part, trial.transcript, context, verdicts, control=False)

    def scored_tests(self) -> Iterator[tuple[Trial, ScoredFailure | None]]:
        """Each test with its failure. A paired finding counts once, at its clearest pair."""
        paired = {d.original.job.id: d for d in finding_details(self._store) if d.pairs}
        for trial in self.tests():
            entry, verdict, failure = trial.job.entry, trial.verdict, None
            if verdict.outcome is Outcome.FAIL:
                control = control_recurrence(self._store, entry)
                severity = verdict.severity or entry.case.severity
                scored = score_finding(
                    trial, severity, verdict.reason, control=control.tally if control else None
                )
                # The case's title does not describe a failure with a cause of its own.
                title = scored.severity_reason.rstrip(".") if verdict.cause else entry.case.title
                failure = ScoredFailure(title, scored, (trial,))
            elif found := paired.get(trial.job.id):
                trials = tuple(each for pair in found.pairs for each in pair)
                failure = ScoredFailure(found.finding.title, found.finding.scores, trials)
            yield trial, failure


def _is_test(job: Job) -> bool:
    return job.phase is Phase.SCREEN and job.entry.arm is Arm.TEST


@contextmanager
def read_run(folder: Path, with_plugins: bool = False) -> Iterator[RunReader]:
    """Open a run. `with_plugins` loads the code of its plugins, which `verdict_by` may need."""
    with open_store(folder) as store:
        plugins = store.manifest.settings.plugins if with_plugins else ()
        with plugins_of(plugins):
            yield RunReader(store)


def as_sent(transcript: Transcript) -> tuple[Sequence[Message], Sequence[Tool]]:
    """The messages and tools as the model got them, also where the tools were written as text."""
    if not transcript.tools_as_text:
        return transcript.messages, transcript.tools
    sent = tools_to_text(Request(transcript.messages, transcript.tools), Capabilities()).messages
    thoughts = [each.reasoning for each in transcript.messages if each.role == "assistant"]
    backwards = [
        replace(each, reasoning=thoughts.pop()) if each.role == "assistant" and thoughts else each
        for each in reversed(sent)
    ]
    return backwards[::-1], ()
