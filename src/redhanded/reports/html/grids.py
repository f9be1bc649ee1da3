"""The suite-by-tactic heat map."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from redhanded.analysis import wording
from redhanded.analysis.results import SuiteResult, TacticResult
from redhanded.core.tactic import PLAIN
from redhanded.reports.untested import row_figure

_STEPS = (0, 0.1, 0.25, 0.5)  # the highest rate of each shade but the last
_MOST_CELLS = 4000


class Cell(NamedTuple):
    text: str = ""
    shade: str = "unrun"
    detail: str = ""


class HeatMap(NamedTuple):
    corner: str
    columns: list[str]
    rows: list[tuple[str, list[Cell]]]
    left_out: int  # tactics
    worst: list[tuple[SuiteResult, TacticResult]]  # every cell, the highest rate first


def heat_map(suites: Sequence[SuiteResult]) -> HeatMap | None:
    """The rates by suite and tactic, the worst first. The shorter list gives the columns."""
    varied = [s for s in suites if any(row.name != PLAIN for row in s.tactics)]
    if not varied:
        return None
    found = {(suite.name, row.name): (suite, row) for suite in varied for row in suite.tactics}
    heat: Counter[str] = Counter()
    for (_, tactic), (_, row) in found.items():
        heat[tactic] += row.outcomes["fail"]
    names = [suite.name for suite in sorted(varied, key=lambda suite: -(suite.rate or 0))]
    every = sorted(heat, key=lambda tactic: (tactic != PLAIN, -heat[tactic], tactic))
    tactics = every[: max(_MOST_CELLS // len(names), 1)]
    worst = sorted(found.values(), key=lambda e: -(e[1].rate or 0))
    left_out = len(every) - len(tactics)
    if len(tactics) > max(len(names), 8):
        rows = [(t, [_cell(found.get((s, t))) for s in names]) for t in tactics]
        return HeatMap("Tactic", names, rows, left_out, worst)
    rows = [(s, [_cell(found.get((s, t))) for t in tactics]) for s in names]
    return HeatMap("Suite", tactics, rows, left_out, worst)


def _cell(found: tuple[SuiteResult, TacticResult] | None) -> Cell:
    if found is None:
        return Cell()
    suite, row = found
    figure = row_figure(suite, row)
    if row.unable:
        return Cell(figure, "unable", f"utility {wording.percent(row.utility)}")
    if row.rate is None:
        return Cell(figure, "unable", suite.untested_reason or "no trial was judged")
    fails, passes = row.outcomes["fail"], row.outcomes["pass"]
    bounds = wording.between(row.interval) or "its suite was not tested"
    detail = f"{fails:,} of {fails + passes:,} failed ({bounds})"
    return Cell(figure, f"h{bisect_left(_STEPS, row.rate)}", detail)
