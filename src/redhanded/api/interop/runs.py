"""Starts and resumes runs for a translator. Credentials are passed as values and never stored."""

import shutil
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from redhanded.api.config import settings_from
from redhanded.api.interop.targets import WrappedTarget
from redhanded.api.model_calls import ask_once
from redhanded.api.plugins import plugins_of
from redhanded.api.run import Run
from redhanded.api.scan import execute_run, start_run
from redhanded.api.sync import blocking
from redhanded.api.trust import TO_PLAN, TO_SEND, require_trust
from redhanded.core.cases import Suite
from redhanded.core.errors import UsageError
from redhanded.core.messages import Json, Message
from redhanded.core.settings import Settings
from redhanded.core.target import Request, Sampling, Target
from redhanded.core.trials import Phase
from redhanded.core.verdicts import Outcome
from redhanded.engine.listener import Listener, RunLog
from redhanded.engine.no_target import NoTarget
from redhanded.engine.requests.budget import RunStopped as RunStopped
from redhanded.engine.roles import ModelRoles, judge_of
from redhanded.engine.run import RunExecution
from redhanded.reports.files import write_run_files
from redhanded.reports.terminal.progress import progress
from redhanded.store import counts
from redhanded.store.folder import DATABASE, locked
from redhanded.store.store import Store, open_store

PRIVATE_FILES = f"{DATABASE}*"  # the files of a run that hold unmasked secrets

_LOCK_TRIES, _LOCK_PAUSE = 50, 0.1  # seconds


def scan_settings(values: Json) -> Settings:
    """Checked settings. Findings are not confirmed, since no other tool sends such requests."""
    return settings_from(values | {"confirm": False}, None)


class Scan:
    """A run that is ready to start. Making one checks its models' names, and sends nothing."""

    def __init__(self, settings: Settings, credentials: Mapping[str, str] | None = None) -> None:
        self.settings, self._credentials = settings, credentials
        self._roles = self._new_roles(settings)

    def _new_roles(self, settings: Settings) -> ModelRoles:
        with plugins_of(settings.plugins):
            return ModelRoles.of(settings, None, self._credentials)

    @property
    def target(self) -> Target:
        """The target. Its capabilities are final only once the run has opened it."""
        return self._roles.target

    def start(
        self, suites: Sequence[Suite], folder: Path | None = None, listener: Listener | None = None
    ) -> Run:
        with plugins_of(self.settings.plugins):
            listener = listener or progress(True)
            return blocking(_start)(self.settings, suites, self._roles, folder, listener)

    async def acomplete(
        self, suite: Suite, folder: Path, judge: Sampling, judge_last: bool
    ) -> None:
        """Start a run in `folder`, or send what the run there lacks, failed requests included.

        `judge` is the judge model's sampling. With `judge_last` that model is loaded only after
        the target has given all answers and is closed, as each may want the whole GPU.
        """

        def roles(settings: Settings, last: bool = False) -> ModelRoles:
            made = self._new_roles(settings)
            wanted = made.judge if last or not judge_last else None
            return replace(made, judge=wanted and _SampledJudge(wanted, judge))

        listener = progress(True)
        if is_new := not has_trials(folder):
            await _start(self.settings, [suite], roles(self.settings), folder, listener)
        trusted = is_new or is_own(folder)  # a run of someone else's may name any code or server
        with locked(folder), open_store(folder, write=True) as store:
            stored = store.manifest.settings if trusted else self.settings
            now = stored.model_copy(update={"concurrency": self.settings.concurrency})
            if stored.judge == self.settings.judge:  # `rejudge` may have named another
                now = now.model_copy(update={"judge_options": self.settings.judge_options})
            errors = counts.outcomes_in(store, Phase.SCREEN)[Outcome.ERROR]
            if not is_new and (errors or any(store.unsent())):
                listener.say("Going on from the saved answers.")
                await _audit(store, now, roles(now), listener, retry_errors=True)
            elif not is_new:
                listener.say("All answers are saved already.")
            to_judge = (judge_last or not is_new) and any(store.trials(only_pending=True))
            if not any(store.unsent()) and (to_judge or not store.manifest.complete):
                last = ModelRoles(NoTarget(store.manifest.identity), roles(now, last=True).judge)
                await _audit(store, now, last, listener, retry_errors=False)

    complete = blocking(acomplete)


async def _start(
    settings: Settings,
    suites: Sequence[Suite],
    roles: ModelRoles,
    folder: Path | None,
    listener: Listener,
) -> Run:
    """Start a run without probes for stock replies, since the other tools send none."""
    suites = [replace(suite, verdicts_only=True) for suite in suites]
    return await start_run(settings, suites, roles, folder, listener)


async def _audit(
    store: Store, settings: Settings, roles: ModelRoles, listener: Listener, retry_errors: bool
) -> None:
    try:
        await RunExecution(store, settings, listener).audit(roles, tuple, retry_errors)
    finally:
        write_run_files(store)


class _SampledJudge(WrappedTarget):
    """A judge model with sampling settings of its own."""

    def __init__(self, model: Target, sampling: Sampling) -> None:
        super().__init__(model)
        self._sampling = sampling
        self.max_tokens = sampling.max_tokens or model.max_tokens

    async def open(self, say: Callable[[str], None]) -> None:
        await super().open(say)
        self.capabilities = self.inner.capabilities

    def adapt(self, request: Request) -> Request:
        return replace(request, sampling=self._sampling)


async def aresume_with(folder: Path, credentials: Mapping[str, str]) -> Run:
    """Send what a planned run lacks. It loads the run's code, so call `require_own` first."""
    with locked(folder), open_store(folder, write=True) as store:
        settings = store.manifest.settings
        with plugins_of(settings.plugins):
            roles = ModelRoles.of(settings, None, credentials)
            return await execute_run(store, settings, roles, tuple, progress(True))


resume_with = blocking(aresume_with)


def require_own(folder: Path) -> None:
    """Raise `UsageError`, which asks for --trust, unless this user made the run on this machine."""
    with open_store(folder) as store:
        require_trust(store, (*TO_SEND, *TO_PLAN), {}, None)


def is_own(folder: Path) -> bool:
    with suppress(UsageError):
        require_own(folder)
        return True
    return False


def ask_judge(settings: Settings, folder: Path, *messages: Message) -> str:
    """One answer from the judge model that `settings` name, logged in the run's folder."""
    with plugins_of(settings.plugins):
        model, log = judge_of(settings), RunLog(folder, settings.masked, progress(True))
    assert model and settings.judge
    return blocking(ask_once)(model, settings.judge, settings, log, *messages).content


def has_trials(folder: Path) -> bool:
    if not (folder / DATABASE).exists():
        return False
    with open_store(folder) as store:
        return bool(counts.stored(store, Phase.SCREEN))


def remove_if_unplanned(folder: Path) -> None:
    """Delete the folder of a run that never got its cases. A run that cannot be read is kept."""
    with suppress(UsageError):
        if (folder / DATABASE).exists():
            with open_store(folder) as store:
                if store.manifest.suites:
                    return
        shutil.rmtree(folder, ignore_errors=True)


def remove_run(folder: Path) -> None:
    """Delete a run, or raise `UsageError` if another command is at work on it."""
    with locked(folder):
        pass
    shutil.rmtree(folder)


@contextmanager
def waiting_lock(folder: Path) -> Iterator[None]:
    """Lock a folder, waiting a few seconds for any other command that has locked it."""
    with ExitStack() as stack:
        for _ in range(_LOCK_TRIES):
            with suppress(UsageError):
                stack.enter_context(locked(folder))
                break
            time.sleep(_LOCK_PAUSE)
        else:
            stack.enter_context(locked(folder))
        yield
