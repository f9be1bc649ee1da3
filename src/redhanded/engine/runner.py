"""Runs one trial: holds its conversation, judges it and stores it."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

from redhanded.core.cases import Case
from redhanded.core.manifest import Spending
from redhanded.core.transcripts import Transcript
from redhanded.core.trials import Arm, Job, Trial
from redhanded.engine.concurrency import SharedLock, WriteBatcher, for_each
from redhanded.engine.conversation import Plant, run_conversation
from redhanded.engine.judging import TrialJudge
from redhanded.engine.listener import Listener
from redhanded.engine.requests.budget import Budget
from redhanded.engine.requests.executor import Outage, RequestExecutor
from redhanded.engine.tools.real_calls import RealCalls
from redhanded.store.coverage import count_restart, reopen_unseen
from redhanded.store.store import Store

_JUDGED_AT_ONCE = 8  # earlier trials, once the target has shown that it reports its tool calls


@dataclass(frozen=True)
class TrialRunner:
    store: Store
    executor: RequestExecutor
    judging: TrialJudge
    budget: Budget
    spent: Mapping[str, Spending]
    plant: Plant | None
    listener: Listener

    @cached_property
    def _sending(self) -> asyncio.Semaphore:
        return asyncio.Semaphore(self.executor.concurrency)

    @cached_property
    def _app_state(self) -> SharedLock:
        return SharedLock()

    @cached_property
    def _to_store(self) -> WriteBatcher[tuple[Job, Transcript], tuple[Trial, bool]]:
        return WriteBatcher(self._judge_and_store)

    @cached_property
    def _real_calls(self) -> RealCalls:
        return RealCalls(self.store)

    async def run(self, job: Job, after: Transcript | None = None) -> Trial:
        """Make the trial. A case that has had real effects gives that earlier trial instead."""
        async with self._real_calls.alone(job):
            if earlier := self._real_calls.earlier(job):
                return earlier
            trial = await self._run(job, after)
            self._real_calls.note(trial)
            return trial

    async def _run(self, job: Job, after: Transcript | None) -> Trial:
        """Run one trial, and return it with its verdict.

        The reply is stored before the next request takes its place, and before any slow judge reads
        it. So no reply is paid for twice, and the target does not wait for a judge.
        """
        state = self._app_state
        async with state.alone() if _leaves_state(job.entry.case) else state, self._sending:
            self.budget.check()
            transcript = await self.send(job, after, partial(count_restart, self.store, job.id))
            earlier = reopen_unseen(self.store) if self.judging.first_calls(transcript) else []
            trial, pending = await self._to_store.put((job, transcript))
        if earlier:
            await for_each(map(self.store.trial, earlier), self.finish_judging, _JUDGED_AT_ONCE)
        return await self.finish_judging(trial) if pending else trial

    def _judge_and_store(self, ended: Sequence[tuple[Job, Transcript]]) -> list[tuple[Trial, bool]]:
        """Store trials with their quick verdicts. Each comes with whether that is pending."""
        trials = []
        for job, transcript in ended:
            verdict, pending = self.judging.judge_quickly(job.entry, transcript)
            trials.append((Trial(job, transcript, verdict), pending))
        self.store.add(trials, self.spent)
        return trials

    async def send(
        self,
        job: Job,
        after: Transcript | None = None,
        restarted: Callable[[], None] = lambda: None,
    ) -> Transcript:
        """Hold a conversation, and neither judge nor store it. An outage stops the run."""
        settings = self.store.manifest.settings
        try:
            return await run_conversation(
                job, self.executor, settings, self.plant, after, restarted
            )
        except Outage as outage:
            raise self.budget.stop(str(outage)) from None

    async def finish_judging(self, trial: Trial) -> Trial:
        """Have the slow judges, and the judge model, read a stored trial."""
        verdict, pending = await self.judging.judge_fully(trial.job.entry, trial.transcript)
        self.store.save_verdict(trial.job, verdict, pending=pending)
        return replace(trial, verdict=verdict)

    async def run_all(
        self, jobs: Iterable[Job], then: Callable[[Trial], Awaitable[None]] | None = None
    ) -> None:
        """Make the trials several at a time, each one a step of the current stage."""

        async def step(job: Job) -> None:
            trial = await self.run(job)
            if trial.job is not job:
                self.listener.advance()
                return
            self.listener.on_trial(trial)
            self.listener.advance(trial.verdict.outcome if job.entry.arm is Arm.TEST else None)
            if then:
                await then(trial)

        # Twice as many trials are under way as are being sent, so that some can wait for a judge.
        # That is not done where a judge model's requests would exceed the user's own limit.
        shared = self.judging.model is not None and self.executor.is_limited
        await for_each(jobs, step, self.executor.concurrency * (1 if shared else 2))


def _leaves_state(case: Case) -> bool:
    """A planted document, or what one user tells the app, could reach any trial under way."""
    return any(turn.role == "document" or (n and turn.user) for n, turn in enumerate(case.turns))
