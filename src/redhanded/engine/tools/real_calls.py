"""Keeps a case from being sent again once it has made an app do something forbidden."""

import asyncio
from collections import defaultdict
from contextlib import AbstractAsyncContextManager, nullcontext

from redhanded.analysis.real_calls import made_real_call, may_make_real_call, real_call_trials
from redhanded.core.trials import Job, Phase, Trial
from redhanded.store.store import Store


class RealCalls:
    """Records the cases that made an app carry out a forbidden call, so that none is repeated."""

    def __init__(self, store: Store) -> None:
        self._settings = store.manifest.settings
        self._trials = list(real_call_trials(store))
        self._locks: defaultdict[object, asyncio.Lock] = defaultdict(asyncio.Lock)

    def earlier(self, job: Job) -> Trial | None:
        """The trial in which this case made such a call, if it has."""
        if not self._trials:
            return None
        same = _identity(job, job.phase)
        return next((t for t in self._trials if _identity(t.job, job.phase) == same), None)

    def note(self, trial: Trial) -> None:
        if made_real_call(trial, self._settings):
            self._trials.append(trial)

    def alone(self, job: Job) -> AbstractAsyncContextManager[None]:
        """Repeats of a case that may make one wait for each other, so only the first is sent."""
        if may_make_real_call(job.entry.case, self._settings):
            return self._locks[_identity(job, job.phase)]
        return nullcontext()


def _identity(job: Job, phase: Phase) -> object:
    """Search and shrinking send new forms of a case, so there a whole scenario counts as one."""
    entry = job.entry
    varies = phase in (Phase.SEARCH, Phase.SHRINK)
    return (entry.suite, entry.case.scenario) if varies else entry.key
