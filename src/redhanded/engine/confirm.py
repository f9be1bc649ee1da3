"""Runs each finding's best case again on fresh trials, beside its control."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

from redhanded.analysis.failure_groups import FailureGroup, case_to_repeat
from redhanded.analysis.finding_variants import repeated_leaks
from redhanded.analysis.paired_differences import PairedDifference, paired_differences
from redhanded.core.trials import Entry, Job, Phase
from redhanded.engine.runner import TrialRunner
from redhanded.engine.scripts import count_requests
from redhanded.store.store import Store


async def confirm(runner: TrialRunner, found: Sequence[FailureGroup]) -> None:
    store = runner.store
    jobs = _within_budget(store, found)
    unsent = [job for job in jobs if store.trial_of(job) is None]
    if unsent:
        runner.listener.begin("Confirming", len(jobs), len(jobs) - len(unsent))
        await runner.run_all(unsent)


def _within_budget(store: Store, found: Sequence[FailureGroup]) -> list[Job]:
    """The confirmation trials for as many findings as the budget covers in full.

    Further ways to one secret come last, or dozens of them would leave other findings unchecked.
    """
    repeats = repeated_leaks(store, found)
    found = sorted(found, key=lambda group: group.id in repeats)
    settings = store.manifest.settings
    jobs: dict[str, Job] = {}
    left = settings.confirm_budget
    paired = (_pairs_again(store, paired) for paired in paired_differences(store))
    single = (
        _jobs(store, case_to_repeat(store, group), settings.confirm_trials) for group in found
    )
    for wanted in chain(paired, single):
        new = [job for job in wanted if job.id not in jobs]
        cost = sum(count_requests(job.entry.case) for job in new)
        if cost > left:
            continue
        left -= cost
        jobs.update((job.id, job) for job in new)
    return list(jobs.values())


def _jobs(store: Store, entry: Entry, trials: int) -> list[Job]:
    """The fresh trials of one case, with a trial of its control after every second one."""
    jobs = []
    for number in range(trials):
        jobs.append(Job(entry, Phase.CONFIRM, number))
        if entry.control is not None and number % 2:
            control = store.entry(entry.control)
            control = replace(control, case=replace(control.case, sampling=entry.case.sampling))
            jobs.append(Job(control, Phase.CONFIRM, number // 2))
    return jobs


def _pairs_again(store: Store, paired: PairedDifference) -> list[Job]:
    """The fresh trials of a paired finding.

    All its pairs are sent again, since picking the clearest would bias the difference. Each is sent
    as often as in the screen, if the budget allows.
    """
    settings = store.manifest.settings
    rounds = min(settings.repeats, max(settings.confirm_budget // (2 * len(paired.pairs)), 1))
    return [
        Job(store.entry(key), Phase.CONFIRM, number)
        for number in range(rounds)
        for pair in paired.pairs
        for key in (pair.control_key, pair.case_key)
    ]
