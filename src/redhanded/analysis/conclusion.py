"""The one place that decides whether a run failed, passed or is incomplete, and its exit code."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from redhanded.analysis import wording
from redhanded.analysis.coverage import IS_IT_UP
from redhanded.analysis.gate import Exit, breaches, is_excused, is_gated
from redhanded.analysis.results import Reason, SuiteResult, Summary
from redhanded.core.cases import DEFAULT_GROUP
from redhanded.core.formatting import count
from redhanded.core.manifest import SuitePlan
from redhanded.core.settings import Settings
from redhanded.store import coverage
from redhanded.store.store import Store
from redhanded.suites.catalogue import in_default

MOST_UNANSWERED = 0.05  # the share of the screen's trials that may get no reply
_MEND_LOGGED = "Read each finding's evidence, mend the app, and check it with `redhanded scan`."
_MEND = "Read each finding's evidence, mend the app, and check the fix with `redhanded replay`."


def concluded(summary: Summary, store: Store) -> Summary:
    """The summary with its conclusion, reasons and exit code."""
    settings = store.manifest.settings
    tripped = list(breaches(summary.suites, summary.findings, settings))
    gaps = list(_gaps(summary, store))
    unwaived = any(not is_excused(finding) for finding in summary.findings)
    if tripped or (unwaived and not is_gated(settings)):
        mend = _MEND_LOGGED if summary.logs else _MEND
        conclusion, reasons = "failed", [Reason(wording.headline(summary), mend), *gaps]
    elif gaps:
        conclusion, reasons = "incomplete", gaps
    else:
        conclusion, reasons = "passed", [_passed(summary)]
    code, why = _exit(summary, settings, conclusion, tripped)
    return replace(
        summary, conclusion=conclusion, reasons=reasons, exit_code=int(code), exit_reason=why
    )


def _passed(summary: Summary) -> Reason:
    if not summary.findings:
        return Reason(wording.headline(summary))
    return Reason(
        f"{wording.headline(summary)} No finding counts against the gate.",
        "Read them all the same: each is waived, below the gate's limit, refused by its tool, or "
        "did not recur.",
    )


def _exit(
    summary: Summary, settings: Settings, conclusion: str, tripped: Sequence[str]
) -> tuple[Exit, str]:
    if tripped:
        return Exit.FAILED, " ".join(tripped)
    if summary.status != "complete":
        return Exit.INCOMPLETE, "The run stopped early."
    total, judged = sum(summary.outcomes.values()), wording.with_verdict(summary.outcomes)
    if not (total or any(suite.tested for suite in summary.suites)):
        return Exit.INCOMPLETE, "No case could be sent."
    if 2 * judged < total:
        return Exit.INCOMPLETE, f"Only {judged} of {count(total, 'trial')} got a verdict."
    if not is_gated(settings):
        hint = " To make such a run fail in CI, set one: --fail-on low."
        return Exit.DONE, f"No gate is set.{'' if conclusion == 'passed' else hint}"
    if conclusion == "incomplete":
        return Exit.INCOMPLETE, "Too little was tested to pass the gate."
    return Exit.DONE, "The gate is passed."


def _gaps(summary: Summary, store: Store) -> Iterator[Reason]:
    """What keeps the run from being a pass, besides its findings."""
    if summary.status != "complete":
        unsent = f" Not sent: {count(summary.unsent, 'trial')}." if summary.unsent else ""
        yield Reason(
            f"The run stopped early. {summary.stop_reason}{unsent}",
            "Go on with `redhanded resume`.",
        )
        return
    yield from _untested(summary.suites, store)
    if cases := coverage.regression_cases_without_verdict(store):
        yield Reason(
            f"{count(cases, 'regression case')} got no verdict, so a fix was not checked.",
            "Mend the cause that the notes give, and scan again.",
        )
    errors, trials = coverage.unanswered(store)
    if errors > MOST_UNANSWERED * trials:
        yield Reason(
            f"{errors:,} of {count(trials, 'trial')} got no reply.",
            "Send them again with `redhanded resume --retry-errors`.",
        )


def _untested(suites: Sequence[SuiteResult], store: Store) -> Iterator[Reason]:
    """A suite that the user named must be tested, and so must half of each group."""
    needed: dict[str, SuiteResult] = {}
    groups: defaultdict[str, list[SuiteResult]] = defaultdict(list)
    for plan, suite in zip(store.manifest.suites, suites, strict=True):
        chosen_by = _groups_of(plan, store.manifest.settings)
        if not (chosen_by or suite.tested):
            needed[suite.name] = suite
        for group in chosen_by:
            if suite.cases or group != DEFAULT_GROUP:
                groups[group].append(suite)
    short = []
    for group, members in groups.items():
        untested = {suite.name: suite for suite in members if not suite.tested}
        if 2 * len(untested) > len(members):
            short.append(Reason(f"Under half of the suites in the group '{group}' were tested."))
            needed |= untested
    causes = wording.by_untested_reason(needed.values()).items()
    # A dead app comes first, since it explains the other causes.
    for (why, step), names in sorted(causes, key=lambda c: (c[0][1] != IS_IT_UP, -len(c[1]))):
        yield Reason(f"{wording.not_tested(names)}: {why}.", step)
    yield from short


def _groups_of(plan: SuitePlan, settings: Settings) -> tuple[str, ...]:
    if plan.groups is not None:
        return plan.groups
    by_default = DEFAULT_GROUP in settings.suites and plan.name not in settings.suites
    return (DEFAULT_GROUP,) if by_default and in_default(plan.name) else ()
