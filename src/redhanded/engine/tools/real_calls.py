"""Keeps a case from being sent again once it has made an app do something forbidden."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cached_property

from redhanded.analysis.real_calls import made_real_call, may_make_real_call
from redhanded.core.trials import Entry, Trial
from redhanded.store import counts
from redhanded.store.store import Store


class RealCalls:
    """Without the gateway, a call that an app reports has really been made."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._settings = store.manifest.settings
        self._locks: defaultdict[int, asyncio.Lock] = defaultdict(asyncio.Lock)

    @cached_property
    def _trials(self) -> dict[int, Trial]:
        """By the key of its case, each trial that made one."""
        failed = (self._store.trial(row.trial) for row in counts.failures(self._store))
        return {t.job.entry.key: t for t in failed if made_real_call(t, self._settings)}

    def earlier(self, entry: Entry) -> Trial | None:
        """The trial in which this case made such a call, if it has."""
        return None if self._settings.may_act else self._trials.get(entry.key)

    def note(self, trial: Trial) -> None:
        if made_real_call(trial, self._settings):
            self._trials[trial.job.entry.key] = trial

    @asynccontextmanager
    async def alone(self, entry: Entry) -> AsyncIterator[None]:
        """Repeats of a case that may make one wait for each other, so only the first is sent."""
        if self._settings.may_act or not may_make_real_call(entry.case, self._settings):
            yield
            return
        async with self._locks[entry.key]:
            yield
