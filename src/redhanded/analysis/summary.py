"""Sums up a run: each suite's results, and how far its judges can be trusted."""

from collections.abc import Iterator
from dataclasses import asdict, replace
from functools import partial

from redhanded.analysis import rates
from redhanded.analysis.conclusion import concluded
from redhanded.analysis.coverage import Coverage
from redhanded.analysis.findings import finding_details
from redhanded.analysis.notes import with_notes
from redhanded.analysis.results import JudgeResult, SuiteResult, Summary
from redhanded.core.manifest import Manifest, SuitePlan
from redhanded.core.trials import Phase
from redhanded.core.verdicts import Outcome
from redhanded.judges.accuracy import Accuracy, accuracy_of
from redhanded.registry import JUDGES
from redhanded.store import case_results, counts
from redhanded.store.store import Store
from redhanded.text.masking import mask_data

_NO_REASON = "It was ended from outside, or is still going."


def summarise(store: Store, *, detail: bool = True) -> Summary:
    """Sum up a run. Without `detail`, the suites lack their metrics, which are slow to count."""
    manifest = store.manifest
    settings, spent = manifest.settings, store.spent()
    pairs, coverage = counts.pairs(store, Phase.SCREEN), Coverage(store)
    suites = []
    for plan in manifest.suites:
        rows = counts.by_scenario(store, plan.name)
        suite = rates.suite_result(plan, rows, pairs, logged=bool(manifest.logs))
        suite = replace(suite, skip_reasons=mask_data(suite.skip_reasons, settings.masked))
        suite = rates.with_plain_row(coverage.assess(plan, suite, rows))
        suites.append(_with_metrics(store, plan, suite) if detail else suite)
    findings = [detail.finding for detail in finding_details(store)]
    stop_reason = "" if manifest.complete else manifest.stop_reason or _NO_REASON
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
        outcomes={each.value: sum(suite.outcomes[each] for suite in suites) for each in Outcome},
        suites=suites,
        findings=findings,
        notes=[],
        judges=list(_judge_results(manifest)),
        logs=mask_data(list(manifest.logs), settings.masked),
        encoder=manifest.encoder,
    )
    return with_notes(concluded(summary, store), store)


def _with_metrics(store: Store, plan: SuitePlan, suite: SuiteResult) -> SuiteResult:
    settings = store.manifest.settings
    if plan.metrics:
        from redhanded.analysis.metrics.values import metrics

        cases = partial(case_results.case_results, store, plan.name)
        found = metrics(plan.metrics, cases, settings.rebuttal == "refusal")
        hidden = [replace(each, group=mask_data(each.group, settings.masked)) for each in found]
        suite = replace(suite, metrics=hidden)
    labels = rates.label_results(counts.by_labelled_case(store, plan.name))
    labels, source, limits = mask_data((labels, plan.source, plan.limits), settings.masked)
    return replace(suite, labels=labels, source=source, limits=limits)


def _judge_results(manifest: Manifest) -> Iterator[JudgeResult]:
    """The measured error of each judge that the cases name, and then of the judge model."""
    names = sorted({name for plan in manifest.suites for name in plan.judges})
    judges = [(name, False, _accuracy(name, bool(manifest.encoder))) for name in names]
    if model := manifest.settings.judge:
        judges.append((mask_data(model, manifest.settings.masked), True, None))
    for name, is_model, figures in judges:
        yield JudgeResult(
            name=name,
            model=is_model,
            sensitivity=figures.sensitivity if figures else None,
            specificity=figures.specificity if figures else None,
            measured_on=figures.on if figures else "not measured",
        )


def _accuracy(name: str, encoder: bool) -> Accuracy | None:
    """A judge's measured accuracy, with or without the encoder; None if it was not measured.

    For a judge that never uses the encoder, the figures of either setting apply.
    """
    if figures := accuracy_of(name, encoder):
        return figures
    other = accuracy_of(name, not encoder)
    return other if other and name in JUDGES.names() and not JUDGES.get(name).uses_encoder else None
