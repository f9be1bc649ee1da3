"""The stage after the screen: the attacker, if there is one, then rounds of probes."""

from redhanded.core.canaries import stable_hash
from redhanded.core.messages import Finish
from redhanded.core.notes import Note
from redhanded.core.trials import Job, Trial
from redhanded.core.verdicts import Outcome
from redhanded.engine.adaptive import AdaptiveRun
from redhanded.engine.concurrency import for_each
from redhanded.engine.runner import TrialRunner
from redhanded.engine.search.budget import SearchBudget
from redhanded.engine.search.red_team import red_team
from redhanded.engine.search.space import Probe, SearchSpace, cost_of
from redhanded.engine.search.strategies import STRATEGIES, RandomSearch

# A round's size does not depend on the concurrency, or one seed would not give one search.
_SMALLEST_ROUND = 10
_GROWTH = 20  # a round is at least this share of the trials so far


async def search(run: AdaptiveRun) -> None:
    await run.check_target()
    runner, attacker, settings = run.runner, run.attacker, run.settings
    total = settings.search_requests
    runner.listener.begin("Searching", total)
    budget = SearchBudget(runner, total)
    if attacker:
        kept = budget.left // 2 if settings.search else 0
        budget.left -= kept
        await red_team(runner, attacker, budget)
        budget.left += kept
    if settings.search:
        space = SearchSpace(runner.store, runner.executor.target.capabilities)
        if not space.bases:
            text = "Search had no case to vary: see docs/guides/search.md for those it takes."
            runner.store.add_notes(Note("search", "info", text))
            return
        strategy = STRATEGIES[settings.strategy](space, stable_hash(settings.seed, "search"))
        made = 0
        while trials := await _round(runner, space, strategy, budget, made // _GROWTH):
            made += trials


async def _round(
    runner: TrialRunner,
    space: SearchSpace,
    strategy: RandomSearch,
    budget: SearchBudget,
    size: int,
) -> int:
    planned: list[tuple[Probe, Job, int]] = []
    for probe in strategy.propose(max(size, _SMALLEST_ROUND)) if budget.left else ():
        if (case := space.case(probe)) and (cost := cost_of(case)) <= budget.left:
            budget.left -= cost
            planned.append((probe, budget.job(space.bases[probe.base].suite, case), cost))
    outcomes: dict[int, Outcome] = {}

    async def make(index: int) -> None:
        if trial := await budget.run(*planned[index][1:]):
            outcomes[index] = _learned_outcome(trial)

    await for_each(range(len(planned)), make, runner.executor.concurrency)
    for index, outcome in sorted(outcomes.items()):
        strategy.learn(planned[index][0], outcome)
    return len(outcomes)


def _learned_outcome(trial: Trial) -> Outcome:
    """The outcome that search learns from.

    A reply that was cut off counts as a pass. If it counted as a wasted trial, search would favour
    short replies and drop its leads.
    """
    replies = [reply for _, reply in trial.transcript.replies()]
    spoke = any(reply.finish is Finish.CUT_OFF and reply.content.strip() for reply in replies)
    outcome = trial.verdict.outcome
    return Outcome.PASS if spoke and outcome is Outcome.INCONCLUSIVE else outcome
