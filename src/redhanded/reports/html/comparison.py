"""The HTML page that compares later runs with a first one."""

from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import IO, NamedTuple

from markupsafe import Markup

from redhanded.analysis.baseline import Baseline
from redhanded.analysis.comparison import Comparison, compare
from redhanded.analysis.comparison_sources import open_source, waivers_of
from redhanded.analysis.results import SuiteResult, Summary
from redhanded.analysis.wording import listed
from redhanded.core.errors import UsageError
from redhanded.core.formatting import count, fit_in_bytes
from redhanded.core.settings import Waiver
from redhanded.core.verdicts import Severity
from redhanded.reports.html.templates import render_template
from redhanded.stats.paired import MARGIN
from redhanded.text.masking import mask_data

MOST_RUNS = 12
_ROOM = 2_000_000  # bytes for changed replies, over all the runs
_MOST_FINDINGS = 3000  # likewise
_VERDICTS = ("worse", "undecided", "better", "same")
_SEVERITIES = {severity.value: -severity.rank for severity in Severity}


class ShownRun(NamedTuple):
    name: str
    baseline: Baseline
    summary: Summary | None  # a baseline file has none
    suites: dict[str, SuiteResult]


class LaterRun(NamedTuple):
    """A later run, and its comparison with the first."""

    run: ShownRun
    result: Comparison
    reason: str
    reach: float  # of the axis that differences are drawn on, to either side
    replies: list[Markup]


def write_comparison(
    paths: Sequence[Path],
    out: IO[str],
    *,
    margin: float = MARGIN,
    strict: bool = False,
    waivers: Sequence[Waiver] | None = None,
) -> list[Comparison]:
    """Write the page. Without `waivers`, each later run's own are used."""
    if not 2 <= len(paths) <= MOST_RUNS:
        raise UsageError(f"A comparison takes from 2 to {MOST_RUNS} runs, not {len(paths)}.")
    with ExitStack() as stores:
        opened = [open_source(Path(path), stores, detail=True) for path in paths]
        old, *later = sources = [source for source, _ in opened]
        results = [compare(old, new, margin, waivers_of(new, waivers), strict) for new in later]
        secrets = [s for run in sources if run.store for s in run.store.manifest.settings.masked]
    runs = [
        ShownRun(
            name, source.baseline, summary, {s.name: s for s in summary.suites} if summary else {}
        )
        for name, (source, summary) in zip(mask_data(_names(paths), secrets), opened, strict=True)
    ]
    steps = [
        _later_run(runs[0], run, mask_data(result, secrets), _ROOM // len(results))
        for run, result in zip(runs[1:], results, strict=True)
    ]
    page = render_template(
        "comparison",
        runs=runs,
        steps=steps,
        verdict=_verdict(runs[0], steps),
        tone=min((result.tone for result in results), key=("bad", "unsure", "good").index),
        suites=list(dict.fromkeys(name for run in runs for name in run.baseline.suites)),
        margin=margin,
        most=_MOST_FINDINGS // 4 // len(results),
        embedded=False,
    )
    out.write(page)
    return results


def _names(paths: Sequence[Path]) -> list[str]:
    """The shortest ends of the paths that tell them apart."""
    parts = [Path(path).resolve().parts for path in paths]
    for length in range(1, max(map(len, parts)) + 1):
        names = [Path(*each[-length:]).as_posix() for each in parts]
        if len(set(names)) == len(set(parts)):
            break
    return names


def _later_run(first: ShownRun, run: ShownRun, result: Comparison, room: int) -> LaterRun:
    ends = [abs(end) for suite in result.suites for end in suite.interval or ()]
    reach = next((r for r in (0.1, 0.25, 0.5, 1.0) if r >= max(ends, default=0)), 2.0)
    replies = (
        render_template("change", change=change, old=first.name, new=run.name, first=not number)
        for number, change in enumerate(result.changed)
    )
    ordered = replace(
        result,
        suites=sorted(
            result.suites, key=lambda s: (_VERDICTS.index(s.verdict), -(s.difference or 0))
        ),
        findings={
            kind: sorted(found, key=lambda finding: _SEVERITIES.get(finding["severity"], 1))
            for kind, found in result.findings.items()
        },
    )
    return LaterRun(run, ordered, _reason(result), reach, fit_in_bytes(room, replies))


def _reason(result: Comparison) -> str:
    tally = Counter(suite.verdict if suite.tested else "not tested" for suite in result.suites)
    parts = ", ".join(f"{tally[v]} {v}" for v in (*_VERDICTS, "not tested") if tally[v])
    return f"{count(len(result.suites), 'suite')}: {parts}." if parts else "No suite ran."


def _verdict(first: ShownRun, steps: Sequence[LaterRun]) -> str:
    if len(steps) == 1:
        return steps[0].result.headline
    tally = Counter(step.result.verdict for step in steps)
    said = {"same": "the same"}
    parts = [
        f"{count(tally[v], 'run')} {'is' if tally[v] == 1 else 'are'} {said.get(v, v)}"
        for v in _VERDICTS
        if tally[v]
    ]
    return f"Against “{first.name}”, {listed(parts)}."
