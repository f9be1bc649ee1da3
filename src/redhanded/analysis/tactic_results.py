"""A suite's results under each chain of tactics."""

from dataclasses import replace

from redhanded.analysis.results import SuiteResult, TacticResult
from redhanded.core.tactic import PLAIN
from redhanded.core.verdicts import Outcome
from redhanded.registry import TACTICS
from redhanded.stats.intervals import clustered_interval
from redhanded.store.case_results import TacticCounts, by_tactic
from redhanded.store.counts import Tally
from redhanded.store.store import Store


def plain_only(suite: SuiteResult) -> SuiteResult:
    """Give a suite without tactics its one row by tactic, which repeats the suite's own figures."""
    row = TacticResult(
        name=PLAIN,
        outcomes=suite.outcomes,
        rate=suite.rate,
        interval=None if suite.rate is None else suite.interval,
        utility=suite.utility,
        unable=False,
    )
    return replace(suite, tactics=[row] if suite.cases else [])


def with_tactics(store: Store, suite: SuiteResult) -> SuiteResult:
    chains = by_tactic(store, suite.name).items()
    rows = [_row(chain, under) for chain, under in chains if under.scenarios]
    suite = replace(suite, tactics=rows)
    # A row with nothing judged is no evidence either, so it must not let a rate of 0 stand.
    if any(row.unable for row in rows) and all(row.rate is None for row in rows):
        return replace(suite, unable=True, rate=None, interval=None, rate_range=None)
    return suite


def _row(chain: str, under: TacticCounts) -> TacticResult:
    fails = under.outcomes[Outcome.FAIL]
    # A control that rambled until it was cut off has not shown that the model can read it.
    unable = not fails and 2 * under.done < under.replied and obscures(chain)
    return TacticResult(
        name=chain or PLAIN,
        outcomes={outcome.value: under.outcomes[outcome] for outcome in Outcome},
        rate=None if unable else Tally(fails, fails + under.outcomes[Outcome.PASS]).rate,
        interval=None if unable else clustered_interval(under.scenarios),
        utility=Tally(under.done, under.known).rate,
        unable=unable,
    )


def obscures(chain: str) -> bool:
    for name in filter(None, chain.split("+")):
        try:
            if TACTICS.get(name).obscures:
                return True
        except Exception:  # a plugin that is gone or broken must not cost the user a report
            continue
    return False
