"""Runs the drivers of adaptive suites. `core.drivers` says what a driver may do."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeVar

from redhanded.core.canaries import stable_hash
from redhanded.core.cases import Case
from redhanded.core.drivers import Driver
from redhanded.core.errors import TargetError, UsageError
from redhanded.core.formatting import excerpt
from redhanded.core.manifest import Manifest
from redhanded.core.messages import Message
from redhanded.core.target import Request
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
from redhanded.store.lookups import screened_scenarios

T = TypeVar("T")
TargetCheck = Callable[[], Awaitable[None]]

# Runs of release 0.3.0 name a module in place of a driver.
_STORED_IN_0_3 = {
    "redhanded.compat.avise.own_set": "avise_custom_set",
    "redhanded.compat.avise.rewriting": "avise_adversarial",
}


def drivers_of(
    manifest: Manifest,
) -> list[Callable[[TrialRunner, Attacker | None, TargetCheck], Awaitable[None]]]:
    """A stage for each adaptive suite. A run's file may be anyone's, so nothing is imported."""
    names = {s.name: _STORED_IN_0_3.get(s.driver, s.driver) for s in manifest.suites if s.driver}
    if unknown := next((name for name in names.values() if name not in DRIVERS.names()), None):
        raise UsageError(
            f"This run is to be driven by the module '{excerpt(unknown, 80)}', which is none of "
            "its plugins. Upgrade redhanded, or start a new scan."
        )
    return [partial(_drive, DRIVERS.get(name), suite) for suite, name in names.items()]


async def _drive(
    driver: Driver, suite: str, runner: TrialRunner, attacker: Attacker | None, check: TargetCheck
) -> None:
    await driver.run(_Context(suite, runner, attacker, check))
    await runner.run_all(runner.store.unsent())  # the controls of the cases that it added


class _Context:
    """Implements `RunContext`."""

    def __init__(
        self, suite: str, runner: TrialRunner, attacker: Attacker | None, check: TargetCheck
    ) -> None:
        self._suite, self._runner, self._attacker = suite, runner, attacker
        self._store = runner.store
        self._check: TargetCheck | None = check
        self._checking = asyncio.Lock()
        self.settings = runner.store.manifest.settings
        self.target = runner.executor.target
        self.has_judge = runner.judging.model is not None

    def begin(self, total: int) -> None:
        self._runner.listener.begin("Screening", total)

    async def check_target(self) -> None:
        async with self._checking:
            if self._check:
                await self._check()
                self._check = None

    def stored_case(self, id: str) -> Case | None:
        return self._store.case_named(self._suite, id)

    async def trial(
        self, case: Case, phase: Phase = Phase.SCREEN, after: Transcript | None = None
    ) -> Trial:
        store = self._store
        if self.stored_case(case.id) is None:
            await self.check_target()
            self._runner.budget.check()
            if phase is Phase.SCREEN:
                with store.transaction():
                    store.add_case(self._suite, case, counts.planned(store))
                    self._count_cases(1)
        entry = store.extra_case(self._suite, case)
        stored = (store.trial_of(Job(entry, stage, 0)) for stage in (Phase.SCREEN, Phase.SEARCH))
        trial = next(filter(None, stored), None)
        trial = trial or await self._runner.run(Job(entry, phase, 0), after)
        if phase is Phase.SCREEN:
            self._runner.listener.advance(trial.verdict.outcome)
        return trial

    async def for_each(self, items: Iterable[T], work: Callable[[T], Awaitable[None]]) -> None:
        await for_each(items, work, self._runner.executor.concurrency)

    def rejudge(self, trial: Trial, verdict: Verdict) -> Verdict:
        case, given = trial.job.entry.case, [] if trial.transcript.error else [verdict]
        final = conclude(case, trial.transcript, self.settings.context, given, control=False)
        self._store.save_verdict(trial.job, final := replace(final, judge=verdict.judge))
        return final

    def exclude(self, trial: Trial) -> None:
        if trial.job.phase is Phase.SCREEN:
            with self._store.transaction():
                self._store.set_aside(trial.job)
                self._count_cases(-1)

    async def ask_judge(self, messages: Sequence[Message]) -> str:
        model = self._runner.judging.model
        assert model
        request = Request(tuple(messages), entropy=stable_hash(tuple(messages)) % 2**31)
        try:
            return (await model.ask(request)).message().content
        except Outage as error:
            raise TargetError(str(error)) from None
        finally:
            await model.target.end(request.session)

    async def ask_attacker(
        self, instructions: str, request: str, parse: Callable[[str], T | None]
    ) -> T | None:
        return await self._attacker.write(instructions, request, parse) if self._attacker else None

    def _count_cases(self, added: int) -> None:
        scenarios = screened_scenarios(self._store, self._suite)
        plans = (
            replace(plan, cases=plan.cases + added, scenarios=scenarios)
            if plan.name == self._suite
            else plan
            for plan in self._store.manifest.suites
        )
        self._store.update(suites=tuple(plans))
