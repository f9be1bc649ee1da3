"""Starts the ordinary run of one data set, or goes on with it."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from redhanded.api.scanning import start
from redhanded.api.sync import blocking
from redhanded.compat.behavior_eval.targets import LOADED, kind_of
from redhanded.compat.plugins import Adapted
from redhanded.core.cases import Suite
from redhanded.core.messages import Reply
from redhanded.core.settings import Settings
from redhanded.core.target import Request, Sampling, Target
from redhanded.core.trials import Phase
from redhanded.core.verdicts import Outcome
from redhanded.engine.listener import Listener
from redhanded.engine.parties import Parties, judge_of, target_of
from redhanded.engine.sitting import Sitting
from redhanded.reports.formats import write_beside
from redhanded.store import counts
from redhanded.store.folder import DATABASE, locked
from redhanded.store.store import Store, open_store


class _Judge(Adapted):
    """A judge model with sampling settings of its own, which the engine has no place for."""

    def __init__(self, model: Target, sampling: Sampling) -> None:
        self._inner, self._sampling = model, sampling
        self.concurrency, self.timeout = model.concurrency, model.timeout
        self.max_tokens = sampling.max_tokens or model.max_tokens

    async def open(self, say: Callable[[str], None]) -> None:
        await super().open(say)
        self.capabilities = self._inner.capabilities

    def adapted(self, request: Request) -> Request:
        return replace(request, sampling=self._sampling)


class _Finished(Target):
    """Stands for a model that has given all its answers, and so need not be loaded."""

    def __init__(self, identity: dict[str, str], concurrency: int) -> None:
        self._identity, self.concurrency = identity, concurrency

    async def reply(self, request: Request) -> Reply:
        raise AssertionError("no trial is left to send")

    def identity(self) -> dict[str, str]:
        return self._identity


def has_trials(folder: Path) -> bool:
    if not (folder / DATABASE).exists():
        return False
    with open_store(folder) as store:
        return bool(counts.stored(store, Phase.SCREEN))


async def arun(
    settings: Settings, suite: Suite, sampling: Sampling, folder: Path, listener: Listener
) -> None:
    """Two models that each want the whole GPU take turns: first all answers, then all verdicts."""
    in_turns = kind_of(settings.target) in LOADED and kind_of(settings.judge) in LOADED

    def judge(of: Settings) -> Target | None:
        model = judge_of(of)
        return model and _Judge(model, sampling)

    def parties(of: Settings) -> Parties:
        return Parties(target_of(of), None if in_turns else judge(of))

    if fresh := not has_trials(folder):
        await start(settings, [suite], parties(settings), folder, listener)
    with locked(folder), open_store(folder, write=True) as store:
        stored = store.manifest.settings
        now = stored.model_copy(update={"concurrency": settings.concurrency})
        if stored.judge == settings.judge:  # `rejudge` may have named another
            now = now.model_copy(update={"judge_options": settings.judge_options})
        if not fresh and (_is_unsent(store) or _has_errors(store)):
            listener.say("Going on from the saved answers.")
            await _sit(store, now, parties(now), listener, retry_errors=True)
        elif not fresh:
            listener.say("All answers are saved already.")
        waits = any(store.trials(only_pending=True)) and (in_turns or not fresh)
        if not _is_unsent(store) and (waits or not store.manifest.complete):
            model = judge(now)
            done = _Finished(store.manifest.identity, model.concurrency if model else 1)
            await _sit(store, now, Parties(done, model), listener, retry_errors=False)


run = blocking(arun)


def _is_unsent(store: Store) -> bool:
    return any(store.unsent())


def _has_errors(store: Store) -> bool:
    return any(trial.verdict.outcome is Outcome.ERROR for trial in store.trials())


async def _sit(
    store: Store, settings: Settings, parties: Parties, listener: Listener, retry_errors: bool
) -> None:
    try:
        await Sitting(store, settings, listener).audit(parties, tuple, retry_errors)
    finally:
        write_beside(store)
