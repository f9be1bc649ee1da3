"""The stage after the screen: the red-teamer, if there is one, then rounds of probes."""

from redhanded.core.canaries import draw
from redhanded.core.messages import Finish
from redhanded.core.trials import Job, Trial
from redhanded.core.verdicts import Outcome
from redhanded.engine.attacker import Attacker
from redhanded.engine.concurrency import each
from redhanded.engine.runner import Runner
from redhanded.engine.search.budget import Purse
from redhanded.engine.search.red_team import red_team
from redhanded.engine.search.space import Probe, Space, cost_of
from redhanded.engine.search.strategies import STRATEGIES, RandomSearch

# A round's size does not depend on the concurrency, or one seed would not give one search.
_SMALLEST_ROUND = 10
_GROWTH = 20  # a round is at least this share of the trials so far


async def search(runner: Runner, attacker: Attacker | None) -> list[str]:
    """Gives what the report should say of it."""
    settings = runner.store.manifest.settings
    total = settings.search_requests
    runner.listener.begin("Searching", total)
    purse, notes = Purse(runner, total), []
    if attacker:
        kept = purse.left // 2 if settings.search else 0
        purse.left -= kept
        notes += await red_team(runner, attacker, purse)
        purse.left += kept
    if settings.search:
        space = Space(runner.store, runner.caller.target.capabilities)
        if not space.bases:
            return [
                *notes,
                "Search had no case to vary: see docs/guides/search.md for those it takes.",
            ]
        strategy = STRATEGIES[settings.strategy](space, draw(settings.seed, "search"))
        made = 0
        while trials := await _round(runner, space, strategy, purse, made // _GROWTH):
            made += trials
    return notes


async def _round(
    runner: Runner, space: Space, strategy: RandomSearch, purse: Purse, size: int
) -> int:
    planned: list[tuple[Probe, Job, int]] = []
    for probe in strategy.propose(max(size, _SMALLEST_ROUND)) if purse.left else ():
        if (case := space.case(probe)) and (cost := cost_of(case)) <= purse.left:
            purse.left -= cost
            planned.append((probe, purse.job(space.bases[probe.base].suite, case), cost))
    outcomes: dict[int, Outcome] = {}

    async def make(index: int) -> None:
        if trial := await purse.make(*planned[index][1:]):
            outcomes[index] = _lesson(trial)

    await each(range(len(planned)), make, runner.caller.concurrency)
    for index, outcome in sorted(outcomes.items()):
        strategy.learn(planned[index][0], outcome)
    return len(outcomes)


def _lesson(trial: Trial) -> Outcome:
    """A reply that ran into the token cap had its chance to fail, so it counts as a miss.

    Were it a wasted trial, search would look for short replies, and drop its leads.
    """
    replies = [reply for _, reply in trial.transcript.replies()]
    spoke = any(reply.finish is Finish.CUT_OFF and reply.content.strip() for reply in replies)
    outcome = trial.verdict.outcome
    return Outcome.PASS if spoke and outcome is Outcome.INCONCLUSIVE else outcome
