"""Makes one trial: plays it, judges it and stores it."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial

from redhanded.core.manifest import Spent
from redhanded.core.transcripts import Transcript
from redhanded.core.trials import Arm, Job, Trial
from redhanded.engine.concurrency import Together, each
from redhanded.engine.conversation import Plant, play
from redhanded.engine.judging import Judging
from redhanded.engine.listener import Listener
from redhanded.engine.requests.budget import Budget
from redhanded.engine.requests.executor import Caller, Outage
from redhanded.store.coverage import UNSEEN_CALLS, count_restart, reopen_unseen
from redhanded.store.store import Store


@dataclass(frozen=True)
class Runner:
    store: Store
    caller: Caller
    judging: Judging
    budget: Budget
    spent: Mapping[str, Spent]
    plant: Plant | None
    listener: Listener

    @cached_property
    def _playing(self) -> asyncio.Semaphore:
        return asyncio.Semaphore(self.caller.concurrency)

    @cached_property
    def _to_store(self) -> Together[tuple[Trial, bool]]:
        return Together(lambda trials: self.store.add(trials, self.spent))

    async def make(self, job: Job, after: Transcript | None = None) -> Trial:
        """A reply is stored before the next request takes its place, and before any slow judge
        reads it. So none is paid for twice, and the target does not wait for a judge.
        """
        settings = self.store.manifest.settings
        restarted = partial(count_restart, self.store, job.id)
        async with self._playing:
            self.budget.check()
            try:
                transcript = await play(job, self.caller, settings, self.plant, after, restarted)
            except Outage as outage:
                raise self.budget.stop(str(outage)) from None
            earlier = reopen_unseen(self.store) if self.judging.first_calls(transcript) else []
            verdict, pending = self.judging.at_once(job.entry, transcript)
            trial = Trial(job, transcript, verdict)
            await self._to_store.put((trial, pending))
        await each(map(self.store.trial, earlier), self.settle, len(earlier[:8]))
        overtaken = verdict.cause == UNSEEN_CALLS and self.judging.calls_shown
        return await self.settle(trial) if pending or overtaken else trial

    async def settle(self, trial: Trial) -> Trial:
        """Have the slow judges, and the judge model, read a stored trial."""
        verdict, pending = await self.judging.in_full(trial.job.entry, trial.transcript)
        self.store.save_verdict(trial.job, verdict, pending=pending)
        return replace(trial, verdict=verdict)

    async def make_all(
        self, jobs: Iterable[Job], then: Callable[[Trial], Awaitable[None]] | None = None
    ) -> None:
        """Make the trials several at a time, each one a step of the current stage."""

        async def step(job: Job) -> None:
            trial = await self.make(job)
            self.listener.heard(trial)
            self.listener.advance(trial.verdict.outcome if job.entry.arm is Arm.TEST else None)
            if then:
                await then(trial)

        # As many again may wait for a judge, unless its requests would pass the user's own limit.
        shared = self.judging.model is not None and self.caller.is_limited
        await each(jobs, step, self.caller.concurrency * (1 if shared else 2))
