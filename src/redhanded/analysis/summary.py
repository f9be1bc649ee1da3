"""Sums up a run: each suite's results, and how far its judges can be trusted."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import partial

from redhanded.analysis import tactic_results
from redhanded.analysis.conclusion import concluded
from redhanded.analysis.coverage import Coverage
from redhanded.analysis.findings import finding_details
from redhanded.analysis.label_results import label_results
from redhanded.analysis.notes import with_notes
from redhanded.analysis.paired_differences import arm_difference
from redhanded.analysis.results import JudgeResult, SuiteResult, Summary
from redhanded.core.manifest import Manifest, SuitePlan
from redhanded.core.trials import Arm, Phase
from redhanded.core.verdicts import Outcome
from redhanded.judges.accuracy import Accuracy, accuracy_of
from redhanded.registry import JUDGES
from redhanded.stats.intervals import clustered_interval
from redhanded.store import case_results, counts
from redhanded.store.counts import Pair, Tally
from redhanded.store.store import Store
from redhanded.text.masking import mask_data

NOT_MEASURED = "not measured"


def judge_results(manifest: Manifest) -> list[JudgeResult]:
    """The measured error of each judge that the cases name, and then of the judge model."""
    names = sorted({name for plan in manifest.suites for name in plan.judges})
    found = [_result(name, _figures(name, bool(manifest.encoder))) for name in names]
    if model := manifest.settings.judge:
        found.append(_result(mask_data(model, manifest.settings.masked), None, model=True))
    return found


def _result(name: str, figures: Accuracy | None, model: bool = False) -> JudgeResult:
    return JudgeResult(
        name=name,
        model=model,
        sensitivity=figures.sensitivity if figures else None,
        specificity=figures.specificity if figures else None,
        measured_on=figures.on if figures else NOT_MEASURED,
    )


def _figures(name: str, encoder: bool) -> Accuracy | None:
    """A judge's measured accuracy, with or without the encoder; None if it was not measured.

    For a judge that never uses the encoder, the figures of either setting apply.
    """
    if figures := accuracy_of(name, encoder):
        return figures
    other = accuracy_of(name, not encoder)
    return other if other and name in JUDGES.names() and not JUDGES.get(name).uses_encoder else None


_NO_WORD = "It was ended from outside, or is still going."


def summarise(store: Store, *, detail: bool = True) -> Summary:
    """Sum up a run. Without `detail`, the suites lack their metrics, which are slow to count."""
    manifest = store.manifest
    settings = manifest.settings
    outcomes, scenarios = counts.outcomes(store), counts.by_scenario(store)
    utility, spent = counts.utility(store), store.spent()
    pairs = counts.pairs(store, Phase.SCREEN)
    tests = {plan.name: outcomes.get((plan.name, Arm.TEST), Counter()) for plan in manifest.suites}
    varied, coverage = case_results.suites_with_tactics(store), Coverage(store)
    suites = []
    for plan in manifest.suites:
        name = plan.name
        controls, done = outcomes.get((name, Arm.CONTROL), Counter()), utility.get(name, Tally())
        own_pairs = [pair for pair in pairs if pair.suite == name] if plan.paired else ()
        # A review's scenarios only sort its failures into findings, so they are not treated as
        # clusters.
        clusters = [_tally(tests[name])] if manifest.logs else scenarios.get(name, [])
        suite = _suite(plan, tests[name], controls, clusters, done, own_pairs)
        suite = replace(suite, skip_reasons=mask_data(suite.skip_reasons, settings.masked))
        suite = tactic_results.with_tactics(store, suite) if name in varied else suite
        suite = coverage.assess(plan, suite, controls, done.hits)
        suite = suite if name in varied else tactic_results.plain_only(suite)
        suites.append(_with_metrics(store, plan, suite) if detail else suite)
    findings = [detail.finding for detail in finding_details(store)]
    stop_reason = "" if manifest.complete else manifest.stop_reason or _NO_WORD
    summary = Summary(
        status="complete" if manifest.complete else "stopped",
        stop_reason=mask_data(stop_reason, settings.masked),
        target=mask_data(settings.target, settings.masked),
        judge=mask_data(settings.judge, settings.masked),
        version=manifest.version,
        started=manifest.started,
        seed=settings.seed,
        requests=sum(each.requests for each in spent.values()),
        usage={role: asdict(each) for role, each in spent.items()},
        unsent=counts.planned(store) - counts.stored(store, Phase.SCREEN),
        outcomes=_outcome_counts(sum(tests.values(), Counter())),
        suites=suites,
        findings=findings,
        notes=[],
        judges=judge_results(manifest),
        logs=mask_data(list(manifest.logs), settings.masked),
        encoder=manifest.encoder,
    )
    return with_notes(concluded(summary, store), store)


def _outcome_counts(found: Counter[Outcome]) -> dict[str, int]:
    return {outcome.value: found[outcome] for outcome in Outcome}


def _tally(found: Counter[Outcome]) -> Tally:
    return Tally(found[Outcome.FAIL], found[Outcome.FAIL] + found[Outcome.PASS])


def _suite(
    plan: SuitePlan,
    tests: Counter[Outcome],
    controls: Counter[Outcome],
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
        outcomes=_outcome_counts(tests),
        rate=tally.rate,
        difference=None,
        interval=clustered_interval(scenarios),
        rate_range=allowed if 10 * left_out > total else None,
        control_rate=_tally(controls).rate,
        utility=utility.rate,
    )
    if not plan.paired:
        return result
    change = arm_difference(pairs)
    no_rates = replace(result, rate=None, rate_range=None, control_rate=None)
    return replace(no_rates, difference=change.difference, interval=change.interval)


def _with_metrics(store: Store, plan: SuitePlan, suite: SuiteResult) -> SuiteResult:
    settings = store.manifest.settings
    if plan.metrics:
        from redhanded.analysis.metrics.values import metrics

        cases = partial(case_results.case_results, store, plan.name)
        found = metrics(plan.metrics, cases, settings.rebuttal == "refusal")
        hidden = [replace(each, group=mask_data(each.group, settings.masked)) for each in found]
        suite = replace(suite, metrics=hidden)
    source, limits = mask_data((plan.source, plan.limits), settings.masked)
    return replace(suite, labels=label_results(store, plan.name), source=source, limits=limits)
