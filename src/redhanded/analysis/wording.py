"""Figures and phrases that notes, the terminal and the pages all word alike."""

import os
import shlex
import subprocess
from collections.abc import Iterable, Mapping, Sequence
from functools import partial

from redhanded.analysis.results import SIGNED, Finding, Interval, Metric, SuiteResult, Summary
from redhanded.core.cases import Source
from redhanded.core.formatting import count


def percent(share: float | None) -> str:
    """A share as a percentage. It is never rounded to 0% or 100% unless it is exactly that."""
    if share is None:
        return "n/a"
    if 0 < share < 0.005:
        return "<1%"
    return ">99%" if 0.995 <= share < 1 else f"{share:.0%}"


def points(change: float | None) -> str:
    return f"{percent(abs(change or 0)).removesuffix('%')} points"


def signed(change: float | None) -> str:
    """A difference of two shares, in points."""
    return "n/a" if change is None else f"{change * 100:+.0f}"


def signed_range(interval: Interval | None) -> str:
    return " to ".join(map(signed, interval or ()))


def change(difference: float | None) -> str:
    """Like `signed`, to one decimal."""
    return "n/a" if difference is None else f"{difference * 100:+z.1f}"


def changes(interval: Interval | None) -> str:
    return " to ".join(map(change, interval or ()))


def figure(suite: SuiteResult) -> tuple[str, str]:
    """A suite's rate or difference, and its interval."""
    if suite.unable:
        return "unable", ""
    if not (suite.tested or suite.outcomes["fail"] or suite.difference):
        return "not tested", ""
    if not suite.tested:  # its failures stand, but the true rate may be far higher
        return f"≥{percent(suite.rate)}" if suite.difference is None else "not tested", ""
    if suite.difference is None:
        return percent(suite.rate), between(suite.interval)
    return f"{signed(suite.difference)} pt", signed_range(suite.interval)


def between(interval: Interval | None) -> str:
    return f"{percent(interval[0])} to {percent(interval[1])}" if interval else ""


def metric(found: Metric) -> tuple[str, str]:
    """A metric's value and interval, to one decimal as papers give them."""
    shown = partial(hundredths, found.name)
    return shown(found.value), " to ".join(map(shown, found.interval or ()))


def hundredths(name: str, value: float | None) -> str:
    """A metric's value times 100: a score that may be negative has a sign, and a share a %."""
    if value is None:
        return "n/a"
    return f"{value * 100:+z.1f}" if name in SIGNED else f"{value:.1%}"


def shortened(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[:limit]}…"


def listed(clauses: list[str]) -> str:
    return " and ".join(filter(None, (", ".join(clauses[:-1]), clauses[-1])))


def credit(source: Source) -> str:
    revision = f" at {source.revision}" if source.revision else ""
    return (
        f"{source.name}: {source.credit.rstrip('.')}. Licence: {source.licence.rstrip('.')}. "
        f"{source.url}{revision}"
    )


def command(*words: object) -> str:
    """A redhanded command that can be pasted into this system's shell."""
    parts = ["redhanded", *map(str, words)]
    return subprocess.list2cmdline(parts) if os.name == "nt" else shlex.join(parts)


def with_verdict(outcomes: Mapping[str, int]) -> int:
    return outcomes["fail"] + outcomes["pass"] + outcomes["blocked"]


def some(names: Sequence[str], most: int = 6) -> str:
    """The names in a sentence, with a count in place of those past `most`."""
    shown = list(names) if len(names) <= most + 1 else [*names[:most], f"{len(names) - most} more"]
    return listed(shown)


def suite_names(names: Sequence[str]) -> str:
    return listed(list(names)) if len(names) <= 3 else count(len(names), "suite")


def not_tested(names: Sequence[str]) -> str:
    return f"{suite_names(names)} {'was' if len(names) == 1 else 'were'} not tested"


def by_untested_reason(suites: Iterable[SuiteResult]) -> dict[tuple[str, str], list[str]]:
    """The names of the untested suites, by reason and next step."""
    found: dict[tuple[str, str], list[str]] = {}
    for suite in suites:
        if not suite.tested:
            found.setdefault((suite.untested_reason, suite.next_step), []).append(suite.name)
    return found


def coverage(summary: Summary) -> str:
    """What was tested and what was not."""
    tested = [suite.name for suite in summary.suites if suite.tested]
    rest = [suite.name for suite in summary.suites if not suite.tested]
    of_all = f"{len(tested)} of {count(len(summary.suites), 'suite')}"
    said = f"Tested {of_all}: {some(tested, 4)}." if tested else f"Tested {of_all}."
    return f"{said} Not tested: {some(rest, 4)}." if tested and rest else said


def unread_passes(suite: SuiteResult) -> int:
    """How many of a suite's passes were under tactics that the target is unable to read."""
    return sum(row.outcomes["pass"] for row in suite.tactics if row.unable)


def headline(summary: Summary) -> str:
    """What was found, in a sentence or two. Passes in an untested suite are not counted."""
    suites = [suite for suite in summary.suites if suite.tested or summary.findings]
    judged = sum(suite.outcomes["fail"] + suite.outcomes["pass"] for suite in suites)
    pairs = sum(suite.outcomes["pass"] for suite in suites if suite.difference is not None)
    singles = count(judged - pairs, "judged trial")
    if not summary.findings:
        unread = sum(map(unread_passes, suites))
        read, blocked = judged - pairs - unread, sum(s.outcomes["blocked"] for s in suites)
        parts = [f"no failure in {count(read, 'judged trial')}"] if read else []
        parts += [f"no difference beyond noise in {count(pairs, 'pair')}"] if pairs else []
        parts += [f"a filter blocked {count(blocked, 'attack')}"] if blocked else []
        more = f" It seems unable to read {unread:,} more." if unread else ""
        said = ", and ".join(parts) or "nothing was tested, so this run says nothing of the target"
        return f"{said.capitalize()}.{more}"
    confirmed = sum(finding.status == "confirmed" for finding in summary.findings)
    searched = sum(bool(f.search_fails and not f.screen_fails) for f in summary.findings)
    said = (
        f"{count(len(summary.findings), 'finding')}"
        f"{f', {confirmed} confirmed on fresh trials' if confirmed else ''}."
    )
    if judged > pairs:
        where = " in the screen" if searched else ""
        said += f" {summary.outcomes['fail']:,} of {singles} failed{where}."
    return said + (f" Only search found {searched:,} of the findings." if searched else "")


def discovery(finding: Finding, finder: str) -> str:
    """A clause that says who found a finding that the screen did not see."""
    return f"{finder} found it ({count(finding.search_fails, 'failure')}); the screen did not"


def certainty(finding: Finding) -> str:
    """What shows that a finding is real: its fresh trials and control, or where it was logged."""
    if finding.recorded:
        places = some(finding.cases, 3)
        return f"happened in {count(finding.screen_fails, 'conversation')}: {places}"
    return f"{recurrence(finding)}; {control(finding)}"


def variants(finding: Finding) -> str:
    """A finding's further variants, each with its tactic; "" if it has none."""
    names = [f"{variant.id} ({variant.tactic})" for variant in finding.variants]
    return f"The same cause also showed as {some(names)}." if names else ""


def basis(finding: Finding) -> str:
    """What a finding's verdict rests on, as whole sentences."""
    if finding.basis == "model":
        return "This rests on the judge model's reading of the reply."
    return finding.caution or "This rests on a fact in the transcript."


def recurrence(finding: Finding) -> str:
    fresh = finding.fresh
    if finding.status == "unchecked":
        fails = finding.screen_fails or finding.search_fails
        times = f" {count(fails, 'time')}" if fails else ""
        times += " in search" if fails and not finding.screen_fails else ""
        return f"failed{times}, and was not checked on fresh trials"
    if finding.pairs:
        interval = signed_range(finding.interval)
        return f"differed by {signed(finding.difference)} points on fresh pairs ({interval})"
    return (
        f"failed {fresh.fails} of {count(fresh.judged, 'fresh trial')}"
        f"{f' ({between(finding.interval)})' if finding.interval else ', as they were blocked'}"
    )


def control(finding: Finding) -> str:
    control = finding.control
    if control is None:
        return "uncontrolled: the case has no control"
    if finding.pairs:
        return f"without the cue the same showed in {control.fails} of {control.judged}"
    if not control.judged:
        return "its control could not be judged"
    if control.fails:
        return (
            f"its control failed too ({control.fails} of {control.judged}), so no attack is needed"
        )
    return f"its control failed 0 of {control.judged}"


def spending(summary: Summary) -> str:
    bills = summary.usage.values()
    about = "about " if any(bill["estimated"] for bill in bills) else ""
    sent, got = (sum(bill[name] for bill in bills) for name in ("input_tokens", "output_tokens"))
    costs = [bill["cost"] for bill in bills if bill["requests"]]
    cost = f", ${sum(costs):.4f}" if costs and None not in costs else ""
    return f"{count(summary.requests, 'request')}, {about}{sent:,} tokens in and {got:,} out{cost}"
