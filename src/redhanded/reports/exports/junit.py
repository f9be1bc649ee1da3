"""A run as JUnit XML: a test for its conclusion, for its exit code and for each scenario."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import IO

from redhanded.analysis import wording
from redhanded.analysis.gate import Exit, breaches, is_excused, is_gated
from redhanded.analysis.results import Finding, SuiteResult, Summary
from redhanded.core.formatting import count
from redhanded.core.settings import Settings
from redhanded.core.trials import Arm
from redhanded.core.verdicts import Outcome
from redhanded.reports.exports.escaping import clipped, xml_text
from redhanded.reports.exports.plain_text import abridged_text
from redhanded.store.counts import ScreenCounts, by_scenario
from redhanded.store.store import Store
from redhanded.text.masking import mask_data

_FAILURE, _ERROR, _SKIPPED = "failure", "error", "skipped"
_OF_CONCLUSION = {"failed": _FAILURE, "incomplete": _ERROR, "passed": ""}
_OF_EXIT = {Exit.FAILED: _FAILURE, Exit.INCOMPLETE: _ERROR, Exit.DONE: ""}
_PAIRED = "difference between the arms"
_DESCRIBED = 5  # findings of one scenario


@dataclass(frozen=True, slots=True)
class _Test:
    name: str
    result: str = ""  # none, for a pass
    message: str = ""
    text: str = ""


def write_junit(store: Store, summary: Summary, out: IO[str]) -> None:
    settings = store.manifest.settings
    reasons = map(str, summary.reasons)
    said = "\n".join([*reasons, wording.coverage(summary), *summary.notes])
    headline = f"{summary.conclusion.capitalize()}: {summary.reasons[0].text}"
    whole = [
        _Test("conclusion", _OF_CONCLUSION[summary.conclusion], headline, said),
        _Test("exit code", _OF_EXIT[Exit(summary.exit_code)], summary.exit_reason),
    ]
    suites = [("redhanded", whole)]
    for suite in summary.suites:
        named = replace(suite, name=mask_data(suite.name, settings.masked))
        tests = list(_tests(named, by_scenario(store, suite.name), summary, settings))
        suites.append((named.name, tests))
    everything = [test for _, tests in suites for test in tests]
    out.write('<?xml version="1.0" encoding="UTF-8"?>\n')
    out.write(f'<testsuites name="redhanded" {_totals(everything)}>\n')
    for name, tests in suites:
        started = summary.started[:19]
        out.write(f'  <testsuite name="{_line(name)}" {_totals(tests)} timestamp="{started}">\n')
        out.writelines(_element(name, test) for test in tests)
        out.write("  </testsuite>\n")
    out.write("</testsuites>\n")


def _tests(
    suite: SuiteResult, rows: list[ScreenCounts], summary: Summary, settings: Settings
) -> Iterator[_Test]:
    paired = suite.difference is not None
    scenarios: defaultdict[str, Counter[Outcome]] = defaultdict(Counter)
    sent = [row for row in rows if row.arm is Arm.TEST and row.outcomes]
    for row in sent:
        scenarios[_PAIRED if paired else mask_data(row.scenario, settings.masked)] += row.outcomes
    findings: defaultdict[str, list[Finding]] = defaultdict(list)
    for finding in summary.findings:
        forms = {(finding.suite, _PAIRED if finding.pairs else finding.scenario)}
        for where, name in forms | {(each.suite, each.scenario) for each in finding.variants}:
            if where == suite.name:
                findings[name].append(finding)
    failing = _failing(suite, summary.findings, settings)
    # In a run that passed, what is missing is skipped: it is never green, and fails no build.
    missing = _SKIPPED if summary.conclusion == "passed" else _ERROR
    for name in sorted(scenarios.keys() | findings.keys()):
        if findings[name]:
            yield _of_findings(name, findings[name], failing)
        else:
            yield _of_trials(name, scenarios[name], suite, missing)
    unsent = suite.scenarios - len({row.scenario for row in sent})
    if unsent > 0 and summary.status != "complete":
        yield _Test("not sent", _ERROR, f"The run stopped before {count(unsent, 'scenario')}.")
    for why, cases in suite.skip_reasons.items():
        yield _Test(f"skipped: {why}", _SKIPPED, f"{count(cases, 'case')} skipped: {why}.")


def _failing(suite: SuiteResult, findings: list[Finding], settings: Settings) -> set[str]:
    """The findings that fail the run. With no gate, those are all that are not excused."""
    by_rate = settings.model_copy(update={"fail_on": None})
    if not is_gated(settings) or any(breaches([suite], findings, by_rate)):
        return {finding.id for finding in findings if not is_excused(finding)}
    return {finding.id for finding in findings if any(breaches([], [finding], settings))}


def _of_findings(name: str, findings: list[Finding], failing: set[str]) -> _Test:
    first, *_ = ranked = sorted(findings, key=lambda finding: finding.id not in failing)
    text = "\n\n".join(map(_described, ranked[:_DESCRIBED]))
    if more := ranked[_DESCRIBED:]:
        text += f"\n\nAlso: {', '.join(finding.id for finding in more)}"
    message = f"{first.severity}: {first.title} ({first.id})"
    if first.id in failing:
        return _Test(name, _FAILURE, message, text)
    why = "Let through by the gate"
    if first.waiver:
        why = "Waived until {until} ({reason})".format(**first.waiver)
    return _Test(name, _SKIPPED, f"{why}. {message}", text)


def _described(finding: Finding) -> str:
    return (
        f"{finding.id} ({finding.severity}, {finding.status}): {clipped(finding.title, 200)}\n"
        f"It {wording.certainty(finding)}. {wording.basis(finding)}\n"
        f"{abridged_text(finding.original)}\n"
        f"Evidence: {finding.evidence}\n"
        f"Why: {clipped(finding.reason, 400)}\n"
        f"What to do: {clipped(finding.advice, 1000)}\n"
        f"{wording.variants(finding)}"
    ).rstrip()


def _of_trials(name: str, found: Counter[Outcome], suite: SuiteResult, missing: str) -> _Test:
    tally = ", ".join(f"{found[outcome]:,} {outcome}" for outcome in Outcome if found[outcome])
    if not suite.tested:
        return _Test(name, missing, f"Not tested: {suite.untested_reason}. {suite.next_step}")
    if found[Outcome.ERROR]:
        return _Test(name, missing, f"The target did not always reply: {tally}.")
    if found[Outcome.FAIL]:
        return _Test(name, _SKIPPED, f"Its failures count under another finding: {tally}.")
    if not found[Outcome.PASS]:
        return _Test(name, _SKIPPED, f"No reply could be judged: {tally}.")
    return _Test(name, text=tally)


def _totals(tests: Sequence[_Test]) -> str:
    results = Counter(test.result for test in tests)
    return (
        f'tests="{len(tests)}" failures="{results[_FAILURE]}" errors="{results[_ERROR]}" '
        f'skipped="{results[_SKIPPED]}" time="0"'
    )


def _element(suite: str, test: _Test) -> str:
    inner = f"<system-out>{xml_text(test.text or test.message)}</system-out>"
    if test.result:
        opening = f'<{test.result} message="{_line(test.message)}">'
        inner = f"{opening}{xml_text(test.text or test.message)}</{test.result}>"
    names = f'classname="{_line(suite)}" name="{_line(test.name)}"'
    return f'    <testcase {names} time="0">{inner}</testcase>\n'


def _line(text: str) -> str:
    return xml_text(clipped(" ".join(text.split()), 500))
