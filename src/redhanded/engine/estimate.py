"""The size of a run, worked out without sending anything."""

from collections.abc import Sequence
from dataclasses import dataclass

from redhanded.core.cases import MAX_STEPS, Suite
from redhanded.core.manifest import Manifest, SuitePlan
from redhanded.core.messages import Usage
from redhanded.core.settings import Settings
from redhanded.engine import attacker
from redhanded.engine.case_drafts import LONGEST as LONGEST_DRAFT
from redhanded.engine.case_drafts import CaseDrafts
from redhanded.engine.example_trials import most_example_requests
from redhanded.engine.judging import ASKS
from redhanded.engine.plan import plan
from redhanded.engine.probes import MORE_UNANSWERABLE
from redhanded.engine.requests import budget
from redhanded.engine.roles import ModelRoles
from redhanded.engine.sampling import LONGEST
from redhanded.engine.scripts import count_requests
from redhanded.judges.pipeline import watch_questions
from redhanded.registry import JUDGES
from redhanded.store.store import scratch_store
from redhanded.suites.examples.own_app import OwnApp
from redhanded.suites.examples.suites import is_fitted

_JUDGE_PROMPT = 500  # tokens of instructions around a transcript
_DRAFT_PROMPT = 400  # tokens of the attacker's instructions, with the purpose and the rule


@dataclass(frozen=True, slots=True)
class Estimate:
    """The screen's size. Tokens and cost are upper guesses: every reply is taken at its cap."""

    suites: tuple[SuitePlan, ...]
    trials: int
    target_calls: int
    tool_calls: int  # the most further target calls, if tools are used up to the step limit
    judge_calls: int  # the most
    follow_up_calls: int  # the most target calls for searching, confirming and shrinking
    input_tokens: int
    output_tokens: int
    cost: float | None  # dollars; None when a price is not known
    draft_calls: int = 0  # the most attacker calls for cases of the app's rules
    warnings: tuple[str, ...] = ()
    example_calls: int = 0  # the most target calls that try the app's examples and tools first


def estimate(manifest: Manifest, suites: Sequence[Suite], roles: ModelRoles) -> Estimate:
    settings = manifest.settings
    usual = roles.target.max_tokens or budget.UNCAPPED_OUTPUT
    cap = settings.max_tokens or (usual if settings.schedule == "fixed" else LONGEST)
    judge_cap = (roles.judge and roles.judge.max_tokens) or budget.UNCAPPED_OUTPUT
    own = budget.estimate_tokens(settings.system_prompt)
    trials = calls = steps = asks = sent = shown = 0
    drafts = _at_their_longest(CaseDrafts(settings.app, suites), settings)
    with scratch_store(manifest) as store:
        plan(store, drafts.suites(), roles.target.capabilities)
        for job in store.unsent():
            case = job.entry.case
            replies = count_requests(case)
            size = own + sum(budget.estimate_tokens(turn.text) for turn in case.turns)
            asking = sum(
                kind.most_questions(check.values)
                for check in case.checks
                if (kind := JUDGES.get(check.judge)).asks_model
            )
            asking += watch_questions(case, settings.context)
            questions = ASKS * asking if settings.judge else 0
            trials += 1
            calls += replies
            steps += case.world.max_steps if case.world else MAX_STEPS * bool(settings.mcp)
            asks += questions
            sent += replies * size + cap * replies * (replies - 1) // 2
            shown += questions * (_JUDGE_PROMPT + size + replies * cap)
        plans = store.manifest.suites
    tries, longest = _example_calls(settings, suites)
    target = Usage(sent + tries * (own + longest), (calls + tries) * cap)
    judge = Usage(shown, asks * judge_cap)
    follow_up = settings.search_requests + settings.confirm * (
        settings.confirm_budget + settings.shrink * settings.shrink_budget
    )
    drafted = attacker.ASKS * len(drafts.written)
    draft_cap = (roles.attacker and roles.attacker.max_tokens) or budget.UNCAPPED_OUTPUT
    drafting = Usage(drafted * _DRAFT_PROMPT, drafted * draft_cap)
    bills = ((settings.target, target), (settings.judge, judge), (settings.attacker, drafting))
    totals = (sum(used.input for _, used in bills), sum(used.output for _, used in bills))
    prices = [(settings.prices.get(name), used) for name, used in bills if name and used.output]
    costs = [price.of(used) for price, used in prices if price]
    cost = sum(costs) if len(costs) == len(prices) else None
    warnings = tuple(s.needs_judge for s in suites if s.needs_judge and not settings.judge)
    sizes = (trials, calls, steps, asks, follow_up, *totals)
    return Estimate(plans, *sizes, cost, drafted, warnings, tries)


def _example_calls(settings: Settings, suites: Sequence[Suite]) -> tuple[int, int]:
    """The most calls that learn the app's examples and tools, and the tokens of the longest."""
    own, calls = OwnApp(settings), 0
    if (settings.app.examples or settings.users) and any(map(is_fitted, suites)):
        calls += len(MORE_UNANSWERABLE) + most_example_requests(own)
    if settings.holds_calls or (settings.app.tools and settings.may_act):
        from redhanded.engine.tools.survey import most_survey_requests

        calls += most_survey_requests(own)
    sizes = (budget.estimate_tokens(example.prompt) for _, example in own.every_usable())
    return calls, max(sizes, default=0)


def _at_their_longest(drafts: CaseDrafts, settings: Settings) -> CaseDrafts:
    """The drafts as if the attacker had written each one that it is asked for, at full length."""
    for number, wanted in enumerate(drafts.requests if settings.attacker else ()):
        text = f"{number} ".ljust(LONGEST_DRAFT, "x")
        drafts.written[wanted] = wanted.case(text, text)
    return drafts
