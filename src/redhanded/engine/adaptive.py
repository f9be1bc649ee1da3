"""The stage whose cases depend on the target's replies: search, or a suite's own driver.

Both keep nothing but their trials. On a resume they start again from the beginning, get the stored
trials back, and send only what comes after those.
"""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import replace
from typing import TypeVar

from redhanded.core.canaries import stable_hash
from redhanded.core.cases import Case
from redhanded.core.errors import TargetError, UsageError
from redhanded.core.formatting import excerpt
from redhanded.core.manifest import Manifest
from redhanded.core.messages import Message
from redhanded.core.transcripts import Transcript
from redhanded.core.trials import Job, Phase, Trial
from redhanded.core.verdicts import Verdict
from redhanded.engine.attacker import Attacker
from redhanded.engine.concurrency import for_each
from redhanded.engine.requests.executor import Outage
from redhanded.engine.runner import TrialRunner
from redhanded.judges.pipeline import conclude
from redhanded.registry import DRIVERS
from redhanded.store import counts
from redhanded.store.skipping import recount, set_aside

T = TypeVar("T")
TargetCheck = Callable[[], Awaitable[None]]
Stage = Callable[["AdaptiveRun"], Awaitable[None]]


def adaptive_stages(manifest: Manifest) -> list[tuple[str, Stage]]:
    """Each driver with the name of its suite, or else search, which belongs to no suite.

    A run's file may be anyone's, so a driver is looked up by name, and nothing is imported for it.
    """
    names = {suite.name: suite.driver for suite in manifest.suites if suite.driver}
    if unknown := next((name for name in names.values() if name not in DRIVERS.names()), None):
        raise UsageError(
            f"This run is to be driven by the module '{excerpt(unknown, 80)}', which is none of "
            "its plugins. Upgrade redhanded, or start a new scan."
        )
    if names or not manifest.settings.search_requests:  # a driver has the attacker to itself
        return [(suite, DRIVERS.get(name).run) for suite, name in names.items()]
    from redhanded.engine.search.stage import search

    return [("", search)]


class AdaptiveRun:
    """What an adaptive stage works with. A plugin sees it as a `core.drivers.RunContext`."""

    def __init__(
        self, suite: str, runner: TrialRunner, attacker: Attacker | None, check: TargetCheck
    ) -> None:
        self._suite, self._store = suite, runner.store
        self.runner, self.attacker, self._check = runner, attacker, check
        self.settings = runner.store.manifest.settings
        self.target = runner.executor.target
        self.has_judge = runner.judging.model is not None

    def begin(self, total: int) -> None:
        self.runner.listener.begin("Screening", total)

    async def check_target(self) -> None:
        await self._check()

    def stored_case(self, id: str) -> Case | None:
        return self._store.case_named(self._suite, id)

    async def trial(
        self, case: Case, phase: Phase = Phase.SCREEN, after: Transcript | None = None
    ) -> Trial:
        store = self._store
        if self.stored_case(case.id) is None:
            await self.check_target()
            self.runner.budget.check()
            if phase is Phase.SCREEN:
                with store.transaction():
                    store.add_case(self._suite, case, counts.planned(store))
                    recount(store, self._suite)
        entry = store.extra_case(self._suite, case)
        stored = (store.trial_of(Job(entry, stage, 0)) for stage in (Phase.SCREEN, Phase.SEARCH))
        trial = next(filter(None, stored), None)
        trial = trial or await self.runner.run(Job(entry, phase, 0), after)
        if phase is Phase.SCREEN:
            self.runner.listener.advance(trial.verdict.outcome)
        return trial

    async def for_each(self, items: Iterable[T], work: Callable[[T], Awaitable[None]]) -> None:
        await for_each(items, work, self.runner.executor.concurrency)

    def rejudge(self, trial: Trial, verdict: Verdict) -> Verdict:
        case, given = trial.job.entry.case, [] if trial.transcript.error else [verdict]
        final = conclude(case, trial.transcript, self.settings.context, given, control=False)
        self._store.save_verdict(trial.job, final := replace(final, judge=verdict.judge))
        return final

    def exclude(self, trial: Trial) -> None:
        if trial.job.phase is Phase.SCREEN:
            with self._store.transaction():
                set_aside(self._store, trial.job.entry.key, Phase.SEARCH)
                recount(self._store, self._suite)

    async def ask_judge(self, messages: Sequence[Message]) -> str:
        model = self.runner.judging.model
        assert model
        try:
            return (await model.ask_alone(messages, stable_hash(tuple(messages)))).content
        except Outage as error:
            raise TargetError(str(error)) from None

    async def ask_attacker(
        self, instructions: str, request: str, parse: Callable[[str], T | None]
    ) -> T | None:
        return await self.attacker.write(instructions, request, parse) if self.attacker else None
