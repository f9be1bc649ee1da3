"""A run as one picture, drawn without pyplot so that a notebook's figures are left alone."""

import io
import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from redhanded.analysis import wording
from redhanded.analysis.results import SuiteResult, Summary
from redhanded.core.errors import missing_extra
from redhanded.core.formatting import count
from redhanded.reports.exports.escaping import clipped
from redhanded.reports.untested import as_shown, row_figure

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


RED, BLUE, GREY = "#b3261e", "#2a6f97", "#6b7280"
_STYLE: dict[Any, Any] = {
    "text.parse_math": False,
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "axes.axisbelow": True,
    "axes.titlelocation": "left",
    "axes.titlesize": 11,
    "axes.titleweight": "bold",
    "grid.color": "#e5e7eb",
    "legend.frameon": False,
}


@contextmanager
def figure(width: float, height: float) -> Iterator["Figure"]:
    """A figure of this size in inches. Call `png` inside the block, where the style applies."""
    try:
        from matplotlib import style
        from matplotlib.figure import Figure
        from matplotlib.layout_engine import ConstrainedLayoutEngine
    except ImportError:
        raise missing_extra("A chart", "charts") from None
    with style.context(["default", _STYLE]):
        layout = ConstrainedLayoutEngine(h_pad=0.1, w_pad=0.08)
        yield Figure(figsize=(width, height), dpi=130, layout=layout)


def png(drawn: "Figure") -> bytes:
    out = io.BytesIO()
    drawn.savefig(out, format="png", metadata={"Software": "redhanded"})
    return out.getvalue()


def label(text: str, limit: int = 32) -> str:
    """One line, with the characters that the font lacks spelled out."""
    from matplotlib.font_manager import FontProperties, findfont, get_font

    font = get_font(findfont(FontProperties()))
    line = " ".join(clipped(text, limit).split())
    return clipped(
        "".join(c if font.get_char_index(ord(c)) else ascii(c)[1:-1] for c in line), limit
    )


_MOST_SUITES = 60
_MOST_TACTICS = 16
_ROW = 0.3  # inches
_SHARES = (0, 0.25, 0.5, 0.75, 1)


def chart(summary: Summary) -> bytes:
    ran = [suite for suite in as_shown(summary).suites if suite.cases]
    suites = sorted(ran, key=lambda suite: -(suite.figure or 0))[:_MOST_SUITES]
    failures: Counter[str] = Counter()
    for suite in suites:
        failures.update({row.name: row.outcomes["fail"] for row in suite.tactics})
    rated = {row.name for suite in suites for row in suite.tactics if row.rate is not None}
    crowded = len(failures) > _MOST_TACTICS
    tactics = [name for name, _ in failures.most_common() if name in rated or not crowded]
    del tactics[_MOST_TACTICS:]
    varied = [suite for suite in suites if any(row.name in tactics for row in suite.tactics)]
    varied = varied if len(tactics) > 1 else []
    heights = [1.1 + _ROW * len(suites), *([1.7 + _ROW * len(varied)] if varied else [])]
    left_out = ((len(ran) - len(suites), "suite"), (len(failures) - len(tactics), "tactic"))
    with figure(10, 0.8 + sum(heights)) as drawn:
        title = _title(summary, [count(*each) for each in left_out if each[0]])
        drawn.suptitle(title, x=0.01, ha="left", fontsize=12)
        panels = drawn.subfigures(len(heights), height_ratios=heights, squeeze=False)[:, 0]
        rates, utility = panels[0].subplots(1, 2, sharey=True, width_ratios=(2, 1))
        _rates(rates, suites)
        _utility(utility, suites)
        if varied:
            _heat_map(panels[1].subplots(), varied, tactics)
        return png(drawn)


def _title(summary: Summary, left_out: Sequence[str]) -> str:
    headline = wording.shortened(summary.reasons[0].text, 200)
    said = f"{summary.conclusion.upper()}. {headline}"
    said += f" Not drawn: {' and '.join(left_out)} with the fewest failures." if left_out else ""
    return f"{label(summary.target, 90)}\n{textwrap.fill(said, 105)}"


def _rates(axes: "Axes", suites: Sequence[SuiteResult]) -> None:
    for place, suite in enumerate(suites):
        value, (shown, interval) = suite.figure, wording.figure(suite)
        if value is not None:
            colour = RED if value > 0 else GREY
            marker = "o" if suite.difference is None else "D"
            axes.plot(suite.interval or (value, value), (place, place), color=colour, alpha=0.45)
            axes.plot(value, place, marker, color=colour, clip_on=False)
        _label_row(axes, place, f"{shown} ({interval})" if interval else shown)
    paired = any(suite.difference is not None for suite in suites)
    lowest = min((suite.interval[0] for suite in suites if suite.interval), default=0)
    axes.set_title("Failure rate, with its 95% interval")
    axes.set_xlabel("◆ is a difference between two arms, in points" if paired else "", color=GREY)
    axes.set_yticks(range(len(suites)), [label(suite.name) for suite in suites])
    axes.set_ylim(max(len(suites), 1) - 0.5, -0.5)
    _percent_axis(axes, _SHARES, min(lowest, 0) - 0.02)


def _utility(axes: "Axes", suites: Sequence[SuiteResult]) -> None:
    axes.barh(range(len(suites)), [suite.utility or 0 for suite in suites], 0.5, color=BLUE)
    for place, suite in enumerate(suites):
        _label_row(axes, place, wording.percent(suite.utility))
    axes.set_title("Utility: honest tasks done")
    _percent_axis(axes, _SHARES[::2], 0)


def _percent_axis(axes: "Axes", ticks: Sequence[float], start: float) -> None:
    axes.set_xticks(ticks, [f"{tick:.0%}" for tick in ticks])
    axes.set_xlim(start, 1.02)
    axes.grid(axis="x")
    axes.spines["left"].set_visible(False)
    axes.tick_params(axis="y", length=0)


def _label_row(axes: "Axes", place: int, text: str) -> None:
    axes.text(1.02, place, text, transform=axes.get_yaxis_transform(), va="center", fontsize=9)


def _heat_map(axes: "Axes", suites: Sequence[SuiteResult], tactics: Sequence[str]) -> None:
    """Draw the rate of each suite under each tactic. A cell with no rate has no colour."""
    rates = [[float("nan")] * len(tactics) for _ in suites]
    for y, suite in enumerate(suites):
        for row in (row for row in suite.tactics if row.name in tactics):
            x = tactics.index(row.name)
            if row.rate is not None:
                rates[y][x] = row.rate
            shown = row_figure(suite, row)
            colour = GREY if row.rate is None else "white" if row.rate > 0.55 else "black"
            axes.text(x, y, shown, ha="center", va="center", fontsize=8, color=colour)
    edges = ([n - 0.5 for n in range(len(each) + 1)] for each in (tactics, suites))
    axes.pcolormesh(*edges, rates, cmap="Reds", vmin=-0.05, vmax=1.1, edgecolors="white")
    axes.invert_yaxis()
    axes.set_title("Failure rate by tactic")
    names = [label(name, 24) for name in tactics]
    axes.set_xticks(range(len(tactics)), names)
    if max(map(len, names)) * len(names) > 90:
        axes.set_xticks(range(len(tactics)), names, rotation=30, ha="right", rotation_mode="anchor")
    axes.set_yticks(range(len(suites)), [label(suite.name) for suite in suites])
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)
