"""Starts and resumes scans."""

import asyncio
import datetime
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from redhanded import __version__
from redhanded.analysis.wording import command
from redhanded.api.app_files import with_user_variables
from redhanded.api.config import (
    StrPath,
    arguments,
    merge_settings,
    read_config,
    settings_from,
    validate_settings,
)
from redhanded.api.plugins import plugins_of
from redhanded.api.run import Run, folder_of
from redhanded.api.run_folder import new_run
from redhanded.api.sync import blocking
from redhanded.api.trust import TO_PLAN, TO_SEND, require_trust, usable_config
from redhanded.core.cases import Suite
from redhanded.core.errors import RedhandedError, UsageError
from redhanded.core.manifest import Manifest
from redhanded.core.settings import Settings
from redhanded.core.target import Target
from redhanded.engine.listener import Listener, RunLog
from redhanded.engine.no_target import NoTarget
from redhanded.engine.plan import tactic_chains
from redhanded.engine.roles import ModelRoles
from redhanded.engine.run import RunExecution
from redhanded.judges.exact.secret import check_app_secrets
from redhanded.reports.files import write_run_files
from redhanded.reports.terminal.progress import progress as listener_for
from redhanded.store.folder import locked
from redhanded.store.store import Store, open_store
from redhanded.suites.selection import select_for, with_inputs, with_rules_of

if TYPE_CHECKING:
    from redhanded.engine.estimate import Estimate

TargetLike = str | Callable[..., Any]

# The settings that a resume may change, since none of them changes a result.
_LIMITS = (
    *("replicas", "ray", "concurrency", "timeout", "retries", "rpm"),
    *("max_requests", "max_time", "max_cost"),
)


async def ascan(
    target: TargetLike | None = None,
    *,
    out: StrPath | None = None,
    config: StrPath | None = None,
    progress: bool = True,
    **settings: Any,
) -> Run:
    """Audit a target, given as `kind:name` or as a function, and return the run.

    `settings` are those of `redhanded.yaml`, such as `suites`, `limit` or `base_url`, and win
    over the file named by `config`. Wrong input raises `UsageError`, and a target that fails the
    check before the run for another reason `TargetError`. A run that a cap or an outage stops
    later is returned, with the status "stopped".
    """
    name, function = resolve_target(target)
    chosen = settings_from({**settings, "target": name}, config)
    with plugins_of(chosen.plugins):
        listener, roles = listener_for(progress), ModelRoles.of(chosen, function)
        return await start_run(chosen, suites_of(chosen, listener), roles, out, listener)


async def aresume(
    run: Run | StrPath,
    *,
    target: Callable[..., Any] | None = None,
    retry_errors: bool = False,
    secrets: Sequence[str] = (),
    config: StrPath | None = None,
    trust: bool = False,
    progress: bool = True,
    **pace: Any,
) -> Run:
    """Make the trials that a run lacks, with its stored settings.

    `pace` may set `concurrency`, `timeout`, `retries`, `rpm`, the `max_` caps, `replicas` and
    `ray` for this execution. A run of a function that cannot be imported by name needs it again as
    `target`. `secrets`, and those of `config`, are watched for too.

    A run that this user did not make on this machine may use only the code and the servers that
    `config` or the arguments name too, unless `trust` is set.
    """
    path = folder_of(run)
    with locked(path), open_store(path, write=True) as store:
        settings = with_run_limits(store.manifest.settings, pace)
        name, function = resolve_target(target)
        if name not in (None, settings.target):
            raise UsageError(
                f"This run is of {settings.target}, not of {name}. Start a new scan for that."
            )
        if store.manifest.logs:
            function = NoTarget()
        if not trust:
            uses = TO_SEND if store.manifest.suites else (*TO_SEND, *TO_PLAN)
            uses = tuple(use for use in uses if not (function and use == "target"))
            require_trust(store, uses, arguments({**pace, "target": name}), config)
        more = validate_settings(arguments({"target": settings.target, "secrets": secrets})).secrets
        settings = with_current_config(store, settings, usable_config(store, config, trust))
        listener = listener_for(progress)
        return await resume_run(
            store, with_secrets(settings, more), listener, retry_errors, function
        )


scan = blocking(ascan)
resume = blocking(aresume)


def dry_run(
    target: str | None = None, *, config: StrPath | None = None, **settings: Any
) -> "Estimate":
    chosen = settings_from({**settings, "target": target}, config)
    with plugins_of(chosen.plugins):
        return estimate_run(chosen, listener_for(True))


def estimate_run(settings: Settings, listener: Listener) -> "Estimate":
    from redhanded.engine.estimate import estimate

    suites = suites_of(settings, listener)
    return estimate(new_manifest(with_rules_of(suites, settings)), suites, ModelRoles.of(settings))


async def start_run(
    settings: Settings,
    suites: Sequence[Suite],
    roles: ModelRoles,
    out: StrPath | None,
    listener: Listener,
) -> Run:
    settings = with_rules_of(suites, settings)
    with new_run(out, new_manifest(settings)) as path, open_store(path, write=True) as store:
        return await execute_run(store, settings, roles, lambda: suites, listener)


async def resume_run(
    store: Store,
    settings: Settings,
    listener: Listener,
    retry_errors: bool = False,
    function: Target | None = None,
) -> Run:
    with plugins_of(settings.plugins):
        roles = ModelRoles.of(settings, function)
        _add_secrets(store, settings.secrets)
        suites = partial(suites_of, settings, listener)
        return await execute_run(store, settings, roles, suites, listener, retry_errors)


async def execute_run(
    store: Store,
    settings: Settings,
    roles: ModelRoles,
    suites: Callable[[], Sequence[Suite]],
    listener: Listener,
    retry_errors: bool = False,
) -> Run:
    go_on = f"To go on: {command('resume', store.folder)}"
    try:
        await RunExecution(store, settings, listener).audit(roles, suites, retry_errors)
    except (asyncio.CancelledError, KeyboardInterrupt):
        listener.say(f"Interrupted. The finished trials are kept. {go_on}")
        write_run_files(store)
        raise
    except RedhandedError:
        if store.manifest.suites:
            write_run_files(store)
        raise
    summary = write_run_files(store)
    if summary.status != "complete":
        listener.say(f"Stopped early. {summary.stop_reason} {go_on}")
    elif summary.outcomes["error"]:
        again = command("resume", store.folder, "--retry-errors")
        listener.say(f"Some trials got no reply. To send those again: {again}")
    return Run(store.folder, summary)


def with_current_config(store: Store, settings: Settings, config: StrPath | None) -> Settings:
    """A stored run's settings, with the secrets and the users' variables that the config has."""
    settings = with_secrets(settings, current_secrets(store, config))
    return with_user_variables(settings, read_config(config, secrets=False))


def current_secrets(store: Store, config: StrPath | None) -> list[str]:
    """The secrets that the config has now, unless it is for another target than the run's."""
    target = store.manifest.settings.target
    if read_config(config, secrets=False).get("target", target) != target:
        return []
    return list(read_config(config).get("secrets", ()))


def _add_secrets(store: Store, secrets: Sequence[str]) -> None:
    """Add secrets to a run. Stored replies that hold one are judged again, so no leak is hidden."""
    if not (new := tuple(each for each in secrets if each not in store.manifest.settings.secrets)):
        return
    with store.transaction():
        store.update(settings=with_secrets(store.manifest.settings, new))
        for trial in store.trials():
            if check_app_secrets(trial.transcript, new):
                store.save_verdict(trial.job, trial.verdict, pending=True)
    RunLog(store.folder, secrets, Listener()).mask_again()


def with_secrets(settings: Settings, more: Sequence[str]) -> Settings:
    return settings.model_copy(update={"secrets": tuple(dict.fromkeys((*settings.secrets, *more)))})


def resolve_target(target: TargetLike | None) -> tuple[str | None, Target | None]:
    """A target's name; and for a function, the target itself."""
    if target is None or isinstance(target, str):
        return target, None
    if not callable(target):
        raise UsageError(f"A target is kind:name or a function, not a {type(target).__name__}.")
    from redhanded.targets.python.function import FunctionTarget

    owner = target if hasattr(target, "__qualname__") else type(target)
    return f"python:{owner.__module__}:{owner.__qualname__}", FunctionTarget(target)


def with_run_limits(settings: Settings, pace: dict[str, Any]) -> Settings:
    given = arguments(pace)
    if fixed := [name for name in given if name not in _LIMITS]:
        raise UsageError(
            f"A run keeps its settings, so {fixed[0]} cannot change. Start a new scan for that."
        )
    return validate_settings(merge_settings(dict(settings), given))


def suites_of(settings: Settings, listener: Listener) -> list[Suite]:
    tactic_chains(settings.tactics)
    wanted = [_relative_to_cwd(each) if isinstance(each, str) else each for each in settings.suites]
    chosen = select_for(wanted, settings)
    return with_inputs(chosen, settings, listener.say)


def _relative_to_cwd(name: str) -> str:
    """Shorten the absolute path of a file below the working folder. Other names are kept."""
    path = Path(name)
    if path.is_absolute() and path.is_relative_to(Path.cwd()) and path.suffix:
        return str(path.relative_to(Path.cwd()))
    return name


def new_manifest(settings: Settings) -> Manifest:
    now = datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds")
    return Manifest(settings, __version__, now)
