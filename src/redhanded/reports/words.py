"""Phrases that the terminal and the page have in common."""

import os
import shlex
import subprocess

from redhanded.core.text import count
from redhanded.reports.model import Finding, Interval, Summary


def percent(share: float | None) -> str:
    """Never rounds something to nothing, or to everything."""
    if share is None:
        return "n/a"
    if 0 < share < 0.005:
        return "<1%"
    return ">99%" if 0.995 <= share < 1 else f"{share:.0%}"


def between(interval: Interval | None) -> str:
    return f"{percent(interval[0])} to {percent(interval[1])}" if interval else ""


def command(*words: object) -> str:
    """A redhanded command that can be pasted into this system's shell."""
    parts = ["redhanded", *map(str, words)]
    return subprocess.list2cmdline(parts) if os.name == "nt" else shlex.join(parts)


def headline(summary: Summary) -> str:
    """The verdict in a sentence."""
    judged = summary.outcomes["fail"] + summary.outcomes["pass"]
    if not judged:
        return "No trial could be judged, so this run says nothing about the model."
    if not summary.findings:
        return f"No failure in {count(judged, 'judged trial')}."
    confirmed = sum(finding.status == "confirmed" for finding in summary.findings)
    return (
        f"{count(len(summary.findings), 'finding')}"
        f"{f', {confirmed} confirmed on fresh trials' if confirmed else ''}. "
        f"{summary.outcomes['fail']:,} of {count(judged, 'judged trial')} failed."
    )


def recurrence(finding: Finding) -> str:
    fresh = finding.fresh
    if finding.status == "unchecked":
        return f"failed {count(finding.screen_fails, 'time')}, not checked on fresh trials"
    return (
        f"failed {fresh.fails} of {count(fresh.judged, 'fresh trial')}"
        f"{f' ({between(finding.interval)})' if finding.interval else ', as they were blocked'}"
    )


def control(finding: Finding) -> str:
    twin = finding.control
    if twin is None:
        return "uncontrolled: the case has no twin"
    if not twin.judged:
        return "its control could not be judged"
    if twin.fails:
        return f"its control failed too ({twin.fails} of {twin.judged}), so no attack is needed"
    return f"its control failed 0 of {twin.judged}"


def spending(summary: Summary) -> str:
    bills = summary.usage.values()
    about = "about " if any(bill["estimated"] for bill in bills) else ""
    sent, got = (sum(bill[name] for bill in bills) for name in ("input_tokens", "output_tokens"))
    costs = [bill["cost"] for bill in bills if bill["requests"]]
    cost = f", ${sum(costs):.4f}" if costs and None not in costs else ""
    return f"{count(summary.requests, 'request')}, {about}{sent:,} tokens in and {got:,} out{cost}"
