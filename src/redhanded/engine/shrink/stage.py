"""Shrinks confirmed findings under the budget, and confirms what is left of each.

Nothing is kept of a shrink but its trials. The shrinker is deterministic, so a resume takes the
same path over the stored answers, and sends only what comes after them.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from redhanded.analysis.failure_groups import Group, fresh, of_twin, to_repeat
from redhanded.core.cases import Case
from redhanded.core.trials import Arm, Entry, Job, Phase
from redhanded.core.verdicts import Outcome
from redhanded.engine.concurrency import each
from redhanded.engine.runner import Runner
from redhanded.engine.scripts import replies_of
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


async def reproduce(runner: Runner, found: Sequence[Group]) -> None:
    """In waves: each finding of a wave gets a full allowance, and what it leaves goes on."""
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
        await each(wave, lambda attempt: _shrink(runner, attempt), len(wave))
        left += sum(attempt.allowance - attempt.used for attempt in wave)


def _candidates(store: Store, found: Sequence[Group]) -> list[_Attempt]:
    """By severity, and within it the most reliable first, since they shrink at least cost.

    Where the twin fails too the attack's words matter little, so those findings come last.
    """
    ranked = []
    for place, group in enumerate(found):
        entry = to_repeat(store, group)
        tally = fresh(store, entry, group.cause).tally
        verdict = store.trial(group.trial).verdict
        judge = verdict.judge
        by_absence = JUDGES.get(judge).by_absence or not (verdict.span or JUDGES.is_ours(judge))
        if (tally.rate or 0) >= _LOWEST_RATE and not by_absence and entry.arm is Arm.TEST:
            twin = of_twin(store, entry)
            anyway = twin is not None and 2 * (twin.tally.rate or 0) >= (tally.rate or 0)
            rank = (anyway, -group.severity.rank, -tally.hits, place)
            ranked.append((rank, _Attempt(entry, group.cause, judge, tally)))
    return [attempt for _, attempt in sorted(ranked, key=lambda row: row[0])]


async def _shrink(runner: Runner, attempt: _Attempt) -> None:
    store, entry, cause = runner.store, attempt.entry, attempt.cause
    wanted = store.manifest.settings.confirm_trials
    tries = attempt.allowance // replies_of(entry.case) - wanted
    if tries < _FEWEST_TRIES:
        return

    async def recurs(job: Job) -> bool:
        verdict = (store.trial_of(job) or await runner.make(job)).verdict
        cost = replies_of(job.entry.case)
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
        await each(jobs, recurs, runner.caller.concurrency)
        if not clearly_weaker(attempt.tally, fresh(store, small, cause).tally):
            best = small
    store.save_reproducer(entry, cause, best)
