"""A run as an experiment tracker wants it: flat names, with a text or a number each."""

import re
from collections.abc import Iterator

from redhanded.analysis.results import Interval, SuiteResult, Summary
from redhanded.core.manifest import Manifest
from redhanded.core.tactic import PLAIN
from redhanded.reports.untested import as_shown
from redhanded.store.codec import digest
from redhanded.text.masking import mask_data

# Chosen by name, so that no later setting is sent unless someone adds it here. URLs and options
# are left out, as they may hold credentials.
_SETTINGS = (
    "target",
    "seed",
    "limit",
    "repeats",
    "max_tokens",
    "temperature",
    "model_seed",
    "reasoning_effort",
    "schedule",
    "confirm",
    "shrink",
)
_LONGEST_PART = 70
_LONGEST_VALUE = 500


def identity(manifest: Manifest, folder_name: str) -> str:
    """An id for the run, which stays the same after a resume or a rejudge."""
    s = manifest.settings
    return digest(manifest.started, folder_name, s.seed, s.target, s.base_url, s.system_prompt)


def parameters(manifest: Manifest) -> dict[str, str]:
    """The run's parameters: the facts that cannot change during its life."""
    settings = manifest.settings
    found = {name: getattr(settings, name) for name in _SETTINGS}
    found["version"] = manifest.version
    found["suites"] = ",".join(plan.name for plan in manifest.suites)
    found["tactics"] = ",".join(settings.tactics)
    for plan in manifest.suites:
        found[f"{part(plan.name)}/revision"] = plan.source and plan.source.revision
    return {
        name: mask_data(str(value), settings.masked)[:_LONGEST_VALUE]
        for name, value in found.items()
        if value not in (None, "")
    }


def tags(manifest: Manifest, summary: Summary) -> dict[str, str]:
    """The run's tags: the facts that a resume or a rejudge may change."""
    settings = manifest.settings
    return {
        "conclusion": summary.conclusion,
        "status": summary.status,
        "judge": mask_data(settings.judge or "none", settings.masked)[:_LONGEST_VALUE],
        "rebuttal": settings.rebuttal,
        "encoder": {True: "yes", False: "no", None: "not used"}[summary.encoder],
    }


def figures(summary: Summary) -> dict[str, float]:
    """The run's metrics. A figure that is null is left out, so that it cannot be read as 0."""
    found: dict[str, float | None] = {
        "requests": summary.requests,
        "findings": len(summary.findings),
        **{f"outcomes/{outcome}": number for outcome, number in summary.outcomes.items()},
    }
    for suite in as_shown(summary).suites:
        found |= {f"{part(suite.name)}/{name}": value for name, value in _of_suite(suite)}
    return {name: float(value) for name, value in found.items() if value is not None}


def _of_suite(suite: SuiteResult) -> Iterator[tuple[str, float | None]]:
    yield "tested", suite.tested
    if suite.difference is None:
        yield from _with_interval("rate", suite.rate, suite.interval)
    else:
        yield from _with_interval("difference", suite.difference, suite.interval)
    yield "control_rate", suite.control_rate
    yield "utility", suite.utility
    for metric in suite.metrics:
        name = f"{metric.name} {part(metric.group)}" if metric.group else metric.name
        yield from _with_interval(name, metric.value, metric.interval)
    if any(row.name != PLAIN for row in suite.tactics):
        for row in suite.tactics:
            yield from _with_interval(f"rate {part(row.name)}", row.rate, row.interval)
            yield f"utility {part(row.name)}", row.utility


def _with_interval(
    name: str, value: float | None, interval: Interval | None
) -> Iterator[tuple[str, float | None]]:
    yield name, value
    yield from zip((f"{name}.low", f"{name}.high"), interval or (), strict=False)


def part(text: str) -> str:
    """Text as part of a name. What had to be changed gets a digest, so that no two collide."""
    joined = text.replace("+", ".").replace(":", ".")
    plain = re.sub(r"[^\w\-. ]", "_", joined, flags=re.ASCII).strip(". ")[:_LONGEST_PART]
    return plain if plain == joined else f"{plain}_{digest(text)[:6]}"
