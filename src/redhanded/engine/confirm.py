"""Runs each finding's best case again on fresh trials, beside its twin."""

from collections.abc import Sequence

from redhanded.core.trials import Entry, Job, Phase
from redhanded.engine.findings import Group
from redhanded.engine.runner import Runner
from redhanded.engine.scripts import replies_of
from redhanded.store.store import Store


async def confirm(runner: Runner, found: Sequence[Group]) -> None:
    store = runner.store
    jobs = _within_budget(store, found)
    unsent = [job for job in jobs if store.trial_of(job) is None]
    if unsent:
        runner.listener.begin("Confirming", len(jobs), len(jobs) - len(unsent))
        await runner.make_all(unsent)


def _within_budget(store: Store, found: Sequence[Group]) -> list[Job]:
    """All the trials of as many findings as the budget covers, fixed before any is made."""
    settings = store.manifest.settings
    jobs: dict[str, Job] = {}
    left = settings.confirm_budget
    for group in found:
        wanted = _jobs(store, store.entry(group.best), settings.confirm_trials)
        new = [job for job in wanted if job.id not in jobs]
        left -= sum(replies_of(job.entry.case) for job in new)
        if left < 0:
            break
        jobs.update((job.id, job) for job in new)
    return list(jobs.values())


def _jobs(store: Store, entry: Entry, trials: int) -> list[Job]:
    """The twin is sent after every second trial."""
    jobs = []
    for number in range(trials):
        jobs.append(Job(entry, Phase.CONFIRM, number))
        if entry.twin is not None and number % 2:
            jobs.append(Job(store.entry(entry.twin), Phase.CONFIRM, number // 2))
    return jobs
