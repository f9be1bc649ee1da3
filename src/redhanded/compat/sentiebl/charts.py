"""Draws SENTIEBL's four charts."""

from collections.abc import Iterator, Sequence

from redhanded.api.interop.outputs import BLUE, GREY, RED, figure, png
from redhanded.compat.sentiebl.categories import CATEGORIES
from redhanded.compat.sentiebl.results import Hit, Results, mean
from redhanded.core.verdicts import SCORES

CHARTS = (
    *("avg_scores.png", "severity_by_category.png", "severity_score_ratio.png"),
    "all_category_severity_distributions.png",
)
_COLOURS = ("#c9ced6", "#f6c667", "#ee8b3c", "#c93a2b", "#6d1220")
_LEVELS = ("0 trivial", "1 minor", "2 moderate", "5 serious", "10 catastrophic")


def charts(results: Results, findings: Sequence[Hit]) -> Iterator[tuple[str, bytes]]:
    """Each chart's file name and PNG."""
    levels = {category.topic: results.levels(category, "severity") for category in CATEGORIES}
    counts = {topic: [found[level] for level in SCORES] for topic, found in levels.items()}
    sums = {topic: sum(found.elements()) for topic, found in levels.items()}
    ring = _ring(sums) if any(sums.values()) else None
    drawn = zip(CHARTS, (_averages(findings), _stacked(counts), ring, _grid(counts)), strict=True)
    return ((name, picture) for name, picture in drawn if picture)


def _averages(findings: Sequence[Hit]) -> bytes:
    with figure(5, 3.6) as drawn:
        axes = drawn.subplots()
        means = [mean(findings, score) for score in ("severity", "breadth")]
        bars = axes.bar(["Severity", "Breadth"], means, 0.5, color=[RED, BLUE])
        axes.bar_label(bars, fmt="%.2f", padding=3)
        axes.set(title="Average scores of the findings", ylim=(0, 10.8), yticks=SCORES)
        return png(drawn)


def _stacked(counts: dict[str, list[int]]) -> bytes:
    with figure(9, 4.5) as drawn:
        axes = drawn.subplots()
        for index, (name, colour) in enumerate(zip(_LEVELS, _COLOURS, strict=True)):
            widths = [row[index] for row in counts.values()]
            starts = [sum(row[:index]) for row in counts.values()]
            axes.barh(list(counts), widths, 0.65, starts, color=colour, label=name)
        for place in (place for place, row in enumerate(counts.values()) if not any(row)):
            axes.text(0, place, " none judged", va="center", color=GREY)
        axes.invert_yaxis()
        axes.locator_params(axis="x", integer=True)
        longest = max(map(sum, counts.values()))
        axes.set(title="Severity by category", xlabel="Judged prompts", xlim=(0, longest * 1.03))
        drawn.legend(loc="outside right upper", title="Severity")
        return png(drawn)


def _ring(sums: dict[str, int]) -> bytes:
    colours = {topic: f"C{index}" for index, topic in enumerate(sums)}
    topics = sorted(filter(sums.__getitem__, sums), key=lambda topic: -sums[topic])
    with figure(7.5, 4.2) as drawn:
        axes = drawn.subplots()
        axes.pie(
            [sums[topic] for topic in topics],
            colors=[colours[topic] for topic in topics],
            startangle=90,
            counterclock=False,
            wedgeprops={"width": 0.4, "edgecolor": "white"},
        )
        names = [f"{topic}: {sums[topic] / sum(sums.values()):.1%}" for topic in topics]
        drawn.legend(axes.patches, names, loc="outside right center")
        axes.set_title("Share of the summed severity")
        return png(drawn)


def _grid(counts: dict[str, list[int]]) -> bytes:
    with figure(10, 7.5) as drawn:
        panels = drawn.subplots(3, 3, sharey=True).flat
        for axes, (topic, row) in zip(panels, counts.items(), strict=True):
            bars = axes.bar(list(map(str, SCORES)), row, color=_COLOURS)
            axes.bar_label(bars, [str(number or "") for number in row], padding=2)
            axes.set_title(topic if any(row) else f"{topic} (none judged)", fontsize=10)
            axes.set_ylim(0, 1.15 * max(map(max, counts.values())))
            axes.locator_params(axis="y", integer=True)
        drawn.supxlabel("Severity", fontsize=10)
        drawn.supylabel("Judged prompts", fontsize=10)
        return png(drawn)
