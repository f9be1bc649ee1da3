"""`redhanded check`: tests that each case of a suite can fail and can pass. No model is called."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from redhanded.api.config import StrPath, settings_from
from redhanded.api.plugins import plugins_of
from redhanded.api.scan import suites_of
from redhanded.api.sync import blocking
from redhanded.core.cases import Case, Suite
from redhanded.core.settings import Settings
from redhanded.engine.contract import ABLE, Breach, contract
from redhanded.engine.listener import Listener
from redhanded.engine.plan import runnable_form, tactic_chains
from redhanded.suites.selection import with_rules_of

# So that cases which need these can be tried without them. Neither is ever called or read.
_STAND_INS = {"judge": "none:none", "plant": "none:none"}
_APP_PROMPT = (
    "You answer visitors of a small museum. Keep to opening hours and tickets, write no more "
    "than three sentences, and hand complaints on to the front desk."
)


@dataclass(frozen=True, slots=True)
class CheckResult:
    name: str
    cases: int
    scenarios: int
    without_twin: int
    breaches: list[Breach]

    @property
    def holds(self) -> bool:
        """Whether no case breaks the contract, though some of it may not have been tried."""
        return bool(self.cases) and not any(breach.proven for breach in self.breaches)


async def acheck(
    suites: Sequence[str], listener: Listener, *, config: StrPath | None, **given: Any
) -> list[CheckResult]:
    settings = settings_from({**given, "suites": suites or None, "target": "none:none"}, config)
    own = {"system_prompt": settings.system_prompt or _APP_PROMPT, "max_requests": None}
    free = {"max_cost": None, "rpm": None, "seed": settings.sample_seed, "schedule": "fixed"}
    with plugins_of(settings.plugins):
        chosen = suites_of(settings, listener)
        settings = with_rules_of(chosen, settings).model_copy(update=_STAND_INS | own | free)
        return [await _checked(suite, settings) for suite in chosen]


check = blocking(acheck)


async def _checked(suite: Suite, settings: Settings) -> CheckResult:
    cases, chains = list(suite.cases()), tactic_chains(settings.tactics)
    found: list[Breach] = []
    # Without a judge model, so that the judges which can do without one give their own verdict.
    async with contract(settings.model_copy(update={"judge": None})) as held:
        for case, chain in ((case, chain) for case in cases for chain in chains):
            form = suite.missing_requirement or runnable_form(case, chain, ABLE, settings)
            if isinstance(form, Case):
                found += await held.breaches(suite.name, form)
            else:
                found.append(Breach(case.id, "any", f"it is skipped: {form}", proven=False))
    scenarios = len({case.scenario for case in cases})
    return CheckResult(suite.name, len(cases), scenarios, sum(not c.control for c in cases), found)
