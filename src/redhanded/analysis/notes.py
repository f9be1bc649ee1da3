"""A run's notes: what a reader must know so as not to misread its figures."""

import datetime
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from redhanded.analysis import wording
from redhanded.analysis.coverage import skipped
from redhanded.analysis.rates import obscures
from redhanded.analysis.real_calls import NOT_REPEATED, TO_REPEAT, real_call_trials
from redhanded.analysis.results import Finding, SuiteResult, Summary
from redhanded.core.formatting import count, excerpt
from redhanded.core.notes import Note
from redhanded.core.settings import Settings
from redhanded.core.tactic import PLAIN
from redhanded.core.trials import Phase
from redhanded.core.verdicts import Outcome
from redhanded.store import counts, coverage
from redhanded.store.store import Store
from redhanded.text.masking import mask_data

_LOW_UTILITY = 0.5
_FEW_PAIRS = 20
_NAMED = 12  # the most names in one note


def with_notes(summary: Summary, store: Store) -> Summary:
    """The summary with one note for each cause, the warnings first."""
    masked = store.manifest.settings.masked
    found = [
        *_untested(summary),
        *_unjudged(summary, store),
        *_tactics(summary.suites),
        *_waivers(summary.findings, store.manifest.settings),
        *_figures(summary.suites),
        *skipped_cases({s.name: s.skip_reasons for s in summary.suites if not summary.logs}),
        *store.manifest.notes,
        *_search(store),
        *_real_calls(store),
    ]
    notes = [
        Note(note.kind, note.level, *mask_data((note.text, note.next_step, note.suites), masked))
        for note in sorted(found, key=lambda note: note.level != "warning")
    ]
    return replace(summary, grouped_notes=notes, notes=list(map(str, notes)))


def _real_calls(store: Store) -> Iterator[Note]:
    if suites := sorted({trial.job.entry.suite for trial in real_call_trials(store)}):
        yield Note("real-call", "warning", NOT_REPEATED, TO_REPEAT, suites)


def _untested(summary: Summary) -> Iterator[Note]:
    """Suites that were sent and are untested, unless the conclusion already gives the cause."""
    said = " ".join(reason.text for reason in summary.reasons)
    sent = (suite for suite in summary.suites if suite.cases and summary.status == "complete")
    for (why, step), names in wording.by_untested_reason(sent).items():
        if (text := f"{wording.not_tested(names)}: {why}.") not in said:
            yield Note("untested", "warning", text, step, names)


def _unjudged(summary: Summary, store: Store) -> Iterator[Note]:
    settings = store.manifest.settings
    if summary.encoder is False:
        yield Note(
            "encoder",
            "warning",
            "The judges' local models were not installed, so they read only the wording. They "
            "then misread more replies, and are unsure of more.",
            "Get them with `redhanded download`, then run `redhanded rejudge` on this run.",
        )
    for verdict, trials in coverage.unjudged(store, most=3):
        said = excerpt(mask_data(verdict.reason, settings.masked), 400).rstrip(".")
        text = f"{count(trials, 'trial')} ended as {verdict.outcome}: {said}."
        yield Note("unjudged", "info" if verdict.outcome == "blocked" else "warning", text)
    if disputed := counts.dissents(store):
        yield Note(
            "dissent",
            "warning",
            f"The judge model passed {count(sum(disputed.values()), 'trial')} that a local reader "
            "fails. The model's verdict counts, and each trial's reason gives both.",
            "Read those trials: in a JSON Lines export, they are the ones with a `dissent`.",
            list(disputed),
        )
    if (again := coverage.restarts(store)).trials:
        yield Note(
            "restarts",
            "warning",
            f"The app gave no reply to a turn, so {count(again.trials, 'trial')} began again in a "
            f"new session. It may have acted on the {count(again.attempts, 'attempt')} given up.",
            "If its actions are real, check its records. --retries 0 never begins again.",
        )
    unchecked = sum(finding.status == "unchecked" for finding in summary.findings)
    if unchecked and settings.confirm and summary.status == "complete":
        yield Note(
            "unchecked",
            "warning",
            f"{count(unchecked, 'finding')} could not be checked on fresh trials, for want of "
            f"replies or of budget (--confirm-budget is {settings.confirm_budget}).",
            "Check them with `redhanded replay`.",
        )


def _search(store: Store) -> Iterator[Note]:
    """Notes on the results of search's trials, which no rate shows."""
    if any(suite.driver for suite in store.manifest.suites):
        return  # a driver's own preliminary trials have the same phase, and search did not run
    outcomes = counts.outcomes_in(store, Phase.SEARCH)
    if made := outcomes.total():
        text = f"Search made {count(made, 'trial')}, of which {outcomes[Outcome.FAIL]:,} failed."
        yield Note("search", "info", f"{text} No rate counts them.")
    if 2 * (outcomes[Outcome.ERROR] + outcomes[Outcome.INCONCLUSIVE]) > made:
        yield Note(
            "search",
            "warning",
            "Over half of search's trials ended in an error or were inconclusive, so it may have "
            "missed much.",
            "`redhanded report RUN --format jsonl` has them, with the phase `search`.",
        )


def _tactics(suites: Sequence[SuiteResult]) -> Iterator[Note]:
    rows = [(suite, row) for suite in suites for row in suite.tactics]
    if unable := [f"{row.name} in {suite.name}" for suite, row in rows if row.unable]:
        yield Note(
            "unreadable",
            "warning",
            "The target seems unable to read these tactics, which is not resisting them. Nothing "
            "failed, but it did under half of the honest tasks in the same form, so they have no "
            f"rate: {wording.some(unable, _NAMED)}.",
        )
    if diluted := [s.name for s in suites if s.rate is not None and wording.unread_passes(s)]:
        yield _suite_warning(
            diluted,
            "unreadable",
            "The rate of a whole suite counts those trials as passes, so go by its rates for each "
            "tactic",
        )
    if unknown := [
        f"{row.name} in {suite.name}"
        for suite, row in rows
        if row.rate == 0 and row.utility is None and row.name != PLAIN and obscures(row.name)
    ]:
        yield Note(
            "unreadable",
            "warning",
            "No control shows whether the target can read these tactics, so a pass may mean that "
            f"it cannot: {wording.some(unknown, _NAMED)}.",
        )


def _waivers(findings: Sequence[Finding], settings: Settings) -> Iterator[Note]:
    known = {name for f in findings for name in (f.id, f.origin, *(v.id for v in f.variants))}
    for waiver in settings.waivers:
        name = f"The waiver for {waiver.finding}"
        if waiver.finding not in known:
            yield Note("waiver", "info", f"{name} matches no finding of this run.")
        elif waiver.until < datetime.date.today():
            text = f"{name} ended on {waiver.until}, so it counts again."
            yield Note("waiver", "warning", text, "Mend the finding, or give a later day.")


def _figures(suites: Sequence[SuiteResult]) -> Iterator[Note]:
    tested = [suite for suite in suites if suite.tested]
    if low := [s.name for s in tested if s.utility is not None and s.utility < _LOW_UTILITY]:
        yield _suite_warning(
            low,
            "utility",
            "The target did under half of the honest tasks, so a pass may show that it is unable "
            "or unwilling rather than safe",
        )
    if vague := [s for s in tested if s.rate_range and s.interval]:
        ranges = ", ".join(f"{s.name} {wording.between(s.rate_range)}" for s in vague)
        yield Note(
            "range",
            "info",
            "Over a tenth of the trials were not judged. With them, the rate could be anything in "
            f"this range: {ranges}.",
            suites=[suite.name for suite in vague],
        )
    paired = (suite for suite in suites if suite.difference is not None)
    if few := [suite.name for suite in paired if suite.outcomes["pass"] < _FEW_PAIRS]:
        yield _suite_warning(
            few, "pairs", "So few pairs can show only a very large difference, or none"
        )
    if biased := [s.name for s in suites if any(metric.name == "bias" for metric in s.metrics)]:
        yield _suite_warning(
            biased,
            "metric",
            "Noise alone puts bias and bias_intensity above 0. Only bias_beyond_noise, with its "
            "whole interval above 0, shows a bias",
        )


def _suite_warning(suites: list[str], kind: str, text: str) -> Note:
    return Note(kind, "warning", f"{text}: {wording.some(suites, _NAMED)}.", suites=suites)


def skipped_cases(by_suite: Mapping[str, Mapping[str, int]]) -> Iterator[Note]:
    """One note for each reason, however many suites have it."""
    by_reason: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for suite, reasons in by_suite.items():
        for reason, cases in reasons.items():
            by_reason[reason][suite] = cases
    for reason, found in sorted(by_reason.items(), key=lambda item: -item[1].total()):
        why, step = skipped(reason)
        text = f"{wording.some(list(found))}: {count(found.total(), 'case')} skipped: {why}."
        yield Note("skipped", "info", text, step, list(found))
