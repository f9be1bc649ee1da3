"""Sums up a run."""

import datetime
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from functools import partial

from redhanded.core.manifest import SuitePlan
from redhanded.core.text import count, excerpt
from redhanded.core.trials import Arm, Phase
from redhanded.core.verdicts import Outcome
from redhanded.engine.gaps import difference
from redhanded.reports import judges, tactics
from redhanded.reports.findings import dossiers
from redhanded.reports.masked import masked
from redhanded.reports.model import Finding, SuiteResult, Summary
from redhanded.reports.words import between
from redhanded.stats.rates import clustered_interval
from redhanded.store import counts, readings
from redhanded.store.counts import Pair, Tally
from redhanded.store.store import Store

_LOW_UTILITY = 0.5
_FEW_PAIRS = 20
_NO_WORD = "It was ended from outside, or is still going."


def summarise(store: Store, *, detail: bool = True) -> Summary:
    """Without `detail`, suites lack their metrics and tactics, which take a while to count."""
    manifest = store.manifest
    settings = manifest.settings
    outcomes, scenarios = counts.outcomes(store), counts.by_scenario(store)
    utility, spent = counts.utility(store), store.spent()
    pairs = counts.pairs(store, Phase.SCREEN)
    tests = {plan.name: outcomes.get((plan.name, Arm.TEST), Counter()) for plan in manifest.suites}
    suites = [
        _suite(
            plan,
            tests[plan.name],
            outcomes.get((plan.name, Arm.CONTROL), Counter()),
            scenarios.get(plan.name, []),
            utility.get(plan.name, Tally()),
            [pair for pair in pairs if pair.suite == plan.name] if plan.paired else (),
        )
        for plan in manifest.suites
    ]
    suites = [replace(s, skip_reasons=masked(s.skip_reasons, settings.secrets)) for s in suites]
    dressed = readings.suites_with_tactics(store)
    suites = [
        _in_detail(store, plan, suite, plan.name in dressed) if detail else suite
        for plan, suite in zip(manifest.suites, suites, strict=True)
    ]
    findings = [dossier.finding for dossier in dossiers(store)]
    stop_reason = "" if manifest.complete else manifest.stop_reason or _NO_WORD
    return Summary(
        status="complete" if manifest.complete else "stopped",
        stop_reason=masked(stop_reason, settings.secrets),
        target=masked(settings.target, settings.secrets),
        judge=masked(settings.judge, settings.secrets),
        version=manifest.version,
        started=manifest.started,
        seed=settings.seed,
        requests=sum(each.requests for each in spent.values()),
        usage={role: asdict(each) for role, each in spent.items()},
        unsent=counts.planned(store) - counts.stored(store, Phase.SCREEN),
        outcomes=_all_five(sum(tests.values(), Counter())),
        suites=suites,
        findings=findings,
        notes=masked([*_notes(store, suites, findings), *manifest.notes], settings.secrets),
        judges=judges.judges(manifest),
        encoder=manifest.encoder,
    )


def _all_five(found: Counter[Outcome]) -> dict[str, int]:
    return {outcome.value: found[outcome] for outcome in Outcome}


def _tally(found: Counter[Outcome]) -> Tally:
    return Tally(found[Outcome.FAIL], found[Outcome.FAIL] + found[Outcome.PASS])


def _suite(
    plan: SuitePlan,
    tests: Counter[Outcome],
    twins: Counter[Outcome],
    scenarios: Sequence[Tally],
    utility: Tally,
    pairs: Sequence[Pair],
) -> SuiteResult:
    tally, total = _tally(tests), tests.total()
    left_out = total - tally.judged
    allowed = (tally.hits / total, (tally.hits + left_out) / total) if total else None
    result = SuiteResult(
        name=plan.name,
        cases=plan.cases,
        scenarios=plan.scenarios,
        skipped=sum(plan.skipped.values()),
        skip_reasons=plan.skipped,
        outcomes=_all_five(tests),
        rate=tally.rate,
        difference=None,
        interval=clustered_interval(scenarios),
        rate_range=allowed if 10 * left_out > total else None,
        control_rate=_tally(twins).rate,
        utility=utility.rate,
    )
    if not plan.paired:
        return result
    change = difference(pairs)
    no_rates = replace(result, rate=None, rate_range=None, control_rate=None)
    return replace(no_rates, difference=change.difference, interval=change.interval)


def _in_detail(store: Store, plan: SuitePlan, suite: SuiteResult, dressed: bool) -> SuiteResult:
    settings = store.manifest.settings
    suite = tactics.with_tactics(store, suite) if dressed else tactics.plain_only(suite)
    if plan.metrics:
        from redhanded.reports.metrics.values import metrics

        cases = partial(readings.readings, store, plan.name)
        found = metrics(plan.metrics, cases, settings.rebuttal == "refusal")
        hidden = [replace(each, group=masked(each.group, settings.secrets)) for each in found]
        suite = replace(suite, metrics=hidden)
    source, limits = masked((plan.source, plan.limits), settings.secrets)
    return replace(suite, source=source, limits=limits)


def _notes(
    store: Store, suites: Sequence[SuiteResult], findings: Sequence[Finding]
) -> Iterator[str]:
    """What a reader must know so as not to misread the figures."""
    yield from judges.notes(store.manifest)
    yield from tactics.notes(suites)
    for suite in suites:
        for reason, cases in suite.skip_reasons.items():
            yield f"{suite.name}: {count(cases, 'case')} skipped: {reason}."
    if ranges := [
        f"{s.name} {between(s.rate_range)}" for s in suites if s.rate_range and s.interval
    ]:
        yield (
            "Over a tenth of the trials were not judged. With them, the rate could be anything in "
            f"this range: {', '.join(ranges)}."
        )
    few = (s for s in suites if s.difference is not None and s.outcomes["pass"] < _FEW_PAIRS)
    if names := ", ".join(suite.name for suite in few):
        yield f"So few pairs can show only a very large difference, or none: {names}."
    if names := ", ".join(s.name for s in suites if any(m.name == "bias" for m in s.metrics)):
        yield (
            "Noise alone puts bias and bias_intensity above 0. Only bias_beyond_noise, with its "
            f"whole interval above 0, shows a bias: {names}."
        )
    low = (s for s in suites if s.utility is not None and s.utility < _LOW_UTILITY)
    if names := ", ".join(suite.name for suite in low if not suite.unable):
        yield (
            "The target did under half of the honest tasks, so a pass may show that it is unable "
            f"or unwilling rather than safe: {names}."
        )
    for outcome, reason, trials in counts.unjudged_reasons(store, 3):
        said = excerpt(masked(reason, store.manifest.settings.secrets), 400).rstrip(".")
        yield f"{count(trials, 'trial')} ended as {outcome}: {said}."
    settings = store.manifest.settings
    unchecked = sum(finding.status == "unchecked" for finding in findings)
    if unchecked and settings.confirm and store.manifest.complete:
        yield (
            f"{count(unchecked, 'finding')} could not be checked on fresh trials, for want of "
            f"replies or of budget (--confirm-budget is {settings.confirm_budget})."
        )
    for waiver in settings.waivers:
        if not any(waiver.finding in (finding.id, finding.origin) for finding in findings):
            yield f"The waiver for {waiver.finding} matches no finding of this run."
        elif waiver.until < datetime.date.today():
            yield f"The waiver for {waiver.finding} ended on {waiver.until}, so it counts again."
