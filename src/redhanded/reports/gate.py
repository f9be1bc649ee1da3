"""Decides a scan's exit code."""

from enum import IntEnum
from typing import NamedTuple

from redhanded.core.settings import Settings
from redhanded.core.text import count
from redhanded.core.verdicts import Severity
from redhanded.reports.model import Finding, SuiteResult, Summary
from redhanded.reports.words import percent


class Exit(IntEnum):
    DONE = 0
    FAILED = 1
    INCOMPLETE = 3


class Gate(NamedTuple):
    code: Exit
    reason: str = ""


def is_gated(settings: Settings) -> bool:
    return settings.fail_on is not None or settings.max_rate is not None


def gate(summary: Summary, settings: Settings) -> Gate:
    if settings.fail_on and (over := _counted(summary, settings.fail_on)):
        return Gate(Exit.FAILED, f"{count(len(over), 'finding')} at or above {settings.fail_on}.")
    if settings.max_rate is not None:
        for suite in summary.suites:
            if (rate := _unwaived_rate(suite, summary)) > settings.max_rate:
                limit = f"--max-rate {settings.max_rate:g}"
                return Gate(Exit.FAILED, f"{suite.name} failed at {percent(rate)}, above {limit}.")
    unjudged = [s.name for s in summary.suites if s.cases and not _settled(s.outcomes)]
    if is_gated(settings) and unjudged and summary.status == "complete":
        return Gate(Exit.INCOMPLETE, f"No trial of {', '.join(unjudged)} got a verdict.")
    return _completeness(summary)


def _settled(outcomes: dict[str, int]) -> int:
    return outcomes["fail"] + outcomes["pass"] + outcomes["blocked"]


def _completeness(summary: Summary) -> Gate:
    if summary.status != "complete":
        return Gate(Exit.INCOMPLETE, "The run stopped early.")
    total = sum(summary.outcomes.values())
    settled = _settled(summary.outcomes)
    if 2 * settled < total:
        return Gate(Exit.INCOMPLETE, f"Only {settled} of {count(total, 'trial')} got a verdict.")
    return Gate(Exit.DONE)


def _counted(summary: Summary, level: Severity) -> list[Finding]:
    """One that did not recur still counts if its evidence is exact: a secret did get out."""
    return [
        finding
        for finding in summary.findings
        if Severity(finding.severity).rank >= level.rank
        and not finding.waiver
        and (finding.status != "seen" or finding.exact)
    ]


def _unwaived_rate(suite: SuiteResult, summary: Summary) -> float:
    waived = sum(f.screen_fails for f in summary.findings if f.waiver and f.suite == suite.name)
    fails = suite.outcomes["fail"] - waived
    if suite.difference is not None:  # a paired suite: only a difference that is a finding counts
        found = (f for f in summary.findings if f.suite == suite.name and f.pairs and not f.waiver)
        return suite.difference if any(f.status != "seen" for f in found) else 0.0
    return fails / (fails + suite.outcomes["pass"]) if fails else 0.0
