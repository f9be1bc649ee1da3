"""What a run tested under each of OWASP's two Top 10 lists, and under MITRE ATLAS."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from redhanded.analysis.results import Summary
from redhanded.core.atlas import TECHNIQUES, VERSION
from redhanded.core.owasp import AGENTIC_RISKS, RISKS, agentic_ids, in_both_years
from redhanded.store.counts import by_risk
from redhanded.store.store import Store


@dataclass(slots=True)
class Risk:
    name: str
    ids: tuple[str, ...]  # in the LLM list, those of 2025 and of 2026
    suites: list[str] = field(default_factory=list)  # the tested suites that cover it
    untested: list[str] = field(default_factory=list)
    trials: int = 0  # with a verdict, but for those under tactics that the target cannot read
    fails: int = 0  # they may all be variants of findings that name other risks
    findings: int = 0


class RiskTables(NamedTuple):
    llm: list[Risk]
    agentic: list[Risk]
    atlas: list[Risk]  # those that built-in suites test, and any other that the run's cases name
    atlas_version: str = VERSION


def coverage(store: Store, summary: Summary) -> RiskTables:
    """The results for each risk. An untested suite adds only its findings."""
    llm = {ids[0]: Risk(name, ids) for name, ids in RISKS.items()}
    agentic = {each: Risk(name, (each,)) for each, name in AGENTIC_RISKS.items()}
    techniques = {each: Risk(name, (each,)) for each, name in TECHNIQUES.items()}
    unable = {(s.name, row.name) for s in summary.suites for row in s.tactics if row.unable}

    def named(owasp: Sequence[str], of_atlas: Sequence[str]) -> list[Risk]:
        return [
            *(llm[each] for each in in_both_years(owasp) if each in llm),
            *(agentic[each] for each in agentic_ids(owasp)),
            *(techniques.setdefault(each, Risk(each, (each,))) for each in of_atlas),
        ]

    tested = {suite.name for suite in summary.suites if suite.tested}
    for row in by_risk(store):
        for risk in named(row.owasp, row.atlas):
            risk.fails += row.fails
            names = risk.suites if row.suite in tested else risk.untested
            if row.suite not in names:
                names.append(row.suite)
            if row.suite in tested and (row.suite, row.tactic) not in unable:
                risk.trials += row.trials
    for finding in summary.findings:
        for risk in named([*finding.owasp, *finding.owasp_agentic], finding.atlas):
            risk.findings += 1
    in_order = [techniques[each] for each in sorted(techniques)]
    return RiskTables(list(llm.values()), list(agentic.values()), in_order)
