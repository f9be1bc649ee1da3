"""Shrinks confirmed findings under the budget, and confirms what is left of each.

Nothing is kept of a shrink but its trials. The shrinker is deterministic, so a resume takes the
same path over the stored answers, and sends only what comes after them.
"""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from functools import partial

from redhanded.analysis.failure_groups import (
    FailureGroup,
    case_to_repeat,
    confirmation_of,
    control_recurrence,
)
from redhanded.analysis.finding_variants import repeated_leaks
from redhanded.core.cases import Case
from redhanded.core.trials import Arm, Entry, Job, Phase
from redhanded.core.verdicts import Outcome
from redhanded.engine.concurrency import for_each
from redhanded.engine.runner import TrialRunner
from redhanded.engine.scripts import count_requests
from redhanded.engine.shrink import clearly_weaker, shrink
from redhanded.registry import JUDGES
from redhanded.store.counts import Tally
from redhanded.store.store import Store

MOST_FOR_ONE = 300  # requests, the confirmation of the result included
_FEWEST_TRIES = 20  # with fewer it is not worth starting
_LOWEST_RATE = 0.25  # below it a miss says too little


@dataclass
class _Failure:
    entry: Entry
    cause: str
    judge: str
    tally: Tally


async def shrink_findings(runner: TrialRunner, found: Sequence[FailureGroup]) -> None:
    budget = runner.store.manifest.settings.shrink_budget
    queue = _candidates(runner.store, found)
    if queue and budget:
        runner.listener.begin("Shrinking", min(budget, len(queue) * MOST_FOR_ONE))
    await share_budget([partial(_shrink, runner, failure) for failure in queue], budget)


async def share_budget(tasks: Sequence[Callable[[int], Awaitable[int]]], budget: int) -> None:
    """Run tasks side by side. Each is given an allowance, and returns how much of it it used.

    An allowance is what all the earlier tasks leave of the budget, up to `MOST_FOR_ONE`. A task
    starts as soon as that amount is certain, so the order in which others end cannot change it.
    """
    left, running, stopped = budget, 0, False
    next_in_line, ended = asyncio.Lock(), asyncio.Event()

    async def run(task: Callable[[int], Awaitable[int]]) -> None:
        nonlocal left, running, stopped
        async with next_in_line:
            while running and left < MOST_FOR_ONE:
                ended.clear()
                await ended.wait()
            if stopped:
                return
            allowance = min(left, MOST_FOR_ONE)
            left, running = left - allowance, running + 1
        try:
            used = await task(allowance)
            left += allowance - used
        except BaseException:
            stopped = True
            raise
        finally:
            running -= 1
            ended.set()

    await for_each(tasks, run, min(len(tasks), budget // MOST_FOR_ONE + 1))


def _candidates(store: Store, found: Sequence[FailureGroup]) -> list[_Failure]:
    """The findings to shrink, by severity and then by rate, since reliable ones cost least.

    Those whose control also fails come last, because the attack's words matter little there.
    Only further ways to a secret that is already in line come after them.
    """
    ranked, repeats = [], repeated_leaks(store, found)
    for place, group in enumerate(found):
        entry = case_to_repeat(store, group)
        tally = confirmation_of(store, entry, group.cause).tally
        verdict = store.trial(group.trial).verdict
        judge = verdict.judge
        by_absence = JUDGES.get(judge).by_absence or not (verdict.span or JUDGES.is_ours(judge))
        if (tally.rate or 0) >= _LOWEST_RATE and not by_absence and entry.arm is Arm.TEST:
            control = control_recurrence(store, entry)
            anyway = control is not None and 2 * (control.tally.rate or 0) >= (tally.rate or 0)
            rank = (group.id in repeats, anyway, -group.severity.rank, -tally.hits, place)
            ranked.append((rank, _Failure(entry, group.cause, judge, tally)))
    return [failure for _, failure in sorted(ranked, key=lambda row: row[0])]


async def _shrink(runner: TrialRunner, failure: _Failure, allowance: int) -> int:
    """Returns how many requests it took, with those that are stored from before a resume."""
    store, entry, cause = runner.store, failure.entry, failure.cause
    wanted = store.manifest.settings.confirm_trials
    tries = allowance // count_requests(entry.case) - wanted
    if tries < _FEWEST_TRIES:
        return 0
    used = 0

    async def recurs(job: Job) -> bool:
        nonlocal used
        verdict = (store.trial_of(job) or await runner.run(job)).verdict
        cost = count_requests(job.entry.case)
        used += cost
        runner.listener.advance(steps=cost)
        is_same = (verdict.cause, verdict.judge) == (cause, failure.judge)
        return verdict.outcome is Outcome.FAIL and is_same

    async def oracle(candidate: Case, number: int) -> bool:
        return await recurs(Job(store.variant(entry, cause, candidate), Phase.SHRINK, number))

    best = entry
    case = await shrink(entry.case, oracle, budget=tries, rate=failure.tally.rate or 0)
    if (case.turns, case.tactics) != (entry.case.turns, entry.case.tactics):
        small = store.variant(entry, cause, case)
        jobs = [Job(small, Phase.CONFIRM, number) for number in range(wanted)]
        await for_each(jobs, recurs, runner.executor.concurrency)
        if not clearly_weaker(failure.tally, confirmation_of(store, small, cause).tally):
            best = small
    store.save_reproducer(entry, cause, best)
    return used
