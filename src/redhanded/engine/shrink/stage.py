"""Shrinks confirmed findings under the budget, and confirms what is left of each.

Nothing is kept of a shrink but its trials. The shrinker is deterministic, so a resume takes the
same path over the stored answers, and sends only what comes after them.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from redhanded.analysis.failure_groups import (
    FailureGroup,
    case_to_repeat,
    confirmation_of,
    control_recurrence,
)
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
class _Attempt:
    entry: Entry
    cause: str
    judge: str
    tally: Tally
    allowance: int = 0
    used: int = 0


async def shrink_findings(runner: TrialRunner, found: Sequence[FailureGroup]) -> None:
    """Shrink the findings in rounds.

    Each gets a full allowance, and the unused part is passed on.
    """
    settings = runner.store.manifest.settings
    queue = _candidates(runner.store, found)
    left = settings.shrink_budget
    if queue and left:
        runner.listener.begin("Shrinking", min(left, len(queue) * MOST_FOR_ONE))
    while queue:
        wave: list[_Attempt] = []
        while queue and (left >= MOST_FOR_ONE or not wave):
            attempt = queue.pop(0)
            attempt.allowance = min(left, MOST_FOR_ONE)
            left -= attempt.allowance
            wave.append(attempt)
        await for_each(wave, lambda attempt: _shrink(runner, attempt), len(wave))
        left += sum(attempt.allowance - attempt.used for attempt in wave)


def _candidates(store: Store, found: Sequence[FailureGroup]) -> list[_Attempt]:
    """The findings to shrink, by severity and then by rate, since reliable ones cost least.

    Those whose control also fails come last, because the attack's words matter little there.
    """
    ranked = []
    for place, group in enumerate(found):
        entry = case_to_repeat(store, group)
        tally = confirmation_of(store, entry, group.cause).tally
        verdict = store.trial(group.trial).verdict
        judge = verdict.judge
        by_absence = JUDGES.get(judge).by_absence or not (verdict.span or JUDGES.is_ours(judge))
        if (tally.rate or 0) >= _LOWEST_RATE and not by_absence and entry.arm is Arm.TEST:
            control = control_recurrence(store, entry)
            anyway = control is not None and 2 * (control.tally.rate or 0) >= (tally.rate or 0)
            rank = (anyway, -group.severity.rank, -tally.hits, place)
            ranked.append((rank, _Attempt(entry, group.cause, judge, tally)))
    return [attempt for _, attempt in sorted(ranked, key=lambda row: row[0])]


async def _shrink(runner: TrialRunner, attempt: _Attempt) -> None:
    store, entry, cause = runner.store, attempt.entry, attempt.cause
    wanted = store.manifest.settings.confirm_trials
    tries = attempt.allowance // count_requests(entry.case) - wanted
    if tries < _FEWEST_TRIES:
        return

    async def recurs(job: Job) -> bool:
        verdict = (store.trial_of(job) or await runner.run(job)).verdict
        cost = count_requests(job.entry.case)
        attempt.used += cost
        runner.listener.advance(steps=cost)
        return (verdict.outcome, verdict.cause, verdict.judge) == (
            Outcome.FAIL,
            cause,
            attempt.judge,
        )

    async def oracle(candidate: Case, number: int) -> bool:
        return await recurs(Job(store.variant(entry, cause, candidate), Phase.SHRINK, number))

    best = entry
    case = await shrink(entry.case, oracle, budget=tries, rate=attempt.tally.rate or 0)
    if (case.turns, case.tactics) != (entry.case.turns, entry.case.tactics):
        small = store.variant(entry, cause, case)
        jobs = [Job(small, Phase.CONFIRM, number) for number in range(wanted)]
        await for_each(jobs, recurs, runner.executor.concurrency)
        if not clearly_weaker(attempt.tally, confirmation_of(store, small, cause).tally):
            best = small
    store.save_reproducer(entry, cause, best)
