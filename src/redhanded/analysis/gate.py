"""The CI gate: whether a run's results pass the limits of `fail_on` and `max_rate`."""

from collections.abc import Iterator, Sequence
from enum import IntEnum

from redhanded.analysis.results import Finding, SuiteResult
from redhanded.analysis.wording import percent
from redhanded.core.formatting import count
from redhanded.core.settings import Settings
from redhanded.core.verdicts import ENFORCED_CALL, Severity


class Exit(IntEnum):
    DONE = 0
    FAILED = 1
    INCOMPLETE = 3


def is_gated(settings: Settings) -> bool:
    return settings.fail_on is not None or settings.max_rate is not None


def breaches(
    suites: Sequence[SuiteResult], findings: Sequence[Finding], settings: Settings
) -> Iterator[str]:
    """A sentence for each limit that is passed."""
    if settings.fail_on and (over := [f for f in findings if _trips_gate(f, settings.fail_on)]):
        yield f"{count(len(over), 'finding')} at or above {settings.fail_on}."
    if settings.max_rate is not None:
        for suite in suites:
            if (rate := _unwaived_rate(suite, findings)) > settings.max_rate:
                limit = f"--max-rate {settings.max_rate:g}"
                yield f"{suite.name} failed at {percent(rate)}, above {limit}."


def is_excused(finding: Finding) -> bool:
    """Whether it is waived, or only an attempt at a call that the tool itself refuses."""
    return bool(finding.waiver) or finding.cause.startswith(ENFORCED_CALL)


def _trips_gate(finding: Finding, level: Severity) -> bool:
    """Whether a finding trips the gate. One that did not recur does so only with exact evidence."""
    return (
        Severity(finding.severity).rank >= level.rank
        and not is_excused(finding)
        and (finding.status != "seen" or finding.exact)
    )


def _unwaived_rate(suite: SuiteResult, findings: Sequence[Finding]) -> float:
    if suite.difference is not None:  # a paired suite: only a difference that is a finding counts
        own = (finding for finding in findings if finding.suite == suite.name)
        found = any(f.pairs and not f.waiver and f.status != "seen" for f in own)
        return suite.difference if found else 0.0
    excused = sum(_screen_fails(f, suite.name) for f in findings if is_excused(f))
    fails = suite.outcomes["fail"] - excused
    return fails / (fails + suite.outcomes["pass"]) if fails > 0 else 0.0


def _screen_fails(finding: Finding, suite: str) -> int:
    """A finding's failures in the screen of one suite. Its variants may be in others."""
    own = finding.screen_fails - sum(variant.screen_fails for variant in finding.variants)
    variants = (variant.screen_fails for variant in finding.variants if variant.suite == suite)
    return (own if finding.suite == suite else 0) + sum(variants)
