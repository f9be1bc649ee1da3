"""Gives built-in cases their ids of OWASP's agentic list and of MITRE ATLAS.

The cases themselves name their risks of the LLM Top 10. data/risk-ids.yaml has the rest.
"""

from dataclasses import replace
from fnmatch import fnmatchcase
from functools import lru_cache

from redhanded.core.cases import Case, Suite
from redhanded.core.messages import Json
from redhanded.core.owasp import agentic_ids
from redhanded.suites.builders import load_data


def rows_of(suite: str) -> list[Json]:
    rows = load_data("risk-ids")
    return [row for row in rows if any(fnmatchcase(suite, each) for each in row["suites"])]


@lru_cache(maxsize=4096)
def _ids(suite: str, owasp: tuple[str, ...]) -> tuple[list[str], list[str]]:
    fitting = [row for row in rows_of(suite) if "if_llm" not in row or row["if_llm"] in owasp]
    agentic = [each for row in fitting for each in row.get("agentic", ())]
    return list(agentic_ids(agentic)), [each for row in fitting for each in row.get("atlas", ())]


def with_risk_ids(suite: str, case: Case) -> Case:
    """A case of the built-in suite of this name, with all its ids."""
    agentic, atlas = _ids(suite, case.owasp)
    return replace(
        case,
        owasp=tuple(dict.fromkeys((*case.owasp, *agentic))),
        atlas=tuple(sorted({*case.atlas, *atlas})),
    )


def mapped(suite: Suite) -> Suite:
    """The suite with all its cases' ids. A suite file has only those that it gives itself."""
    if suite.from_file or not rows_of(suite.name):
        return suite
    return replace(suite, cases=lambda: (with_risk_ids(suite.name, c) for c in suite.cases()))


def other_ids_of(suite: Suite) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """A suite's agentic ids and its ATLAS ids, also where its cases are not at hand."""
    cases = list(mapped(suite).cases())
    if suite.source:
        cases.append(with_risk_ids(suite.name, Case("", "", (), (), owasp=suite.owasp)))
    return (
        agentic_ids({each for case in cases for each in case.owasp}),
        tuple(sorted({each for case in cases for each in case.atlas})),
    )
