"""Judges recorded conversations, with no target."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from redhanded.api.config import StrPath, arguments, complete_settings, merge_settings, read_config
from redhanded.api.plugins import plugins_of
from redhanded.api.run import Run
from redhanded.api.run_folder import new_run
from redhanded.api.scan import execute_run, new_manifest
from redhanded.api.sync import blocking
from redhanded.core.app import User
from redhanded.core.errors import UsageError
from redhanded.core.settings import Settings
from redhanded.engine.no_target import NoTarget
from redhanded.engine.review import Logs, store_logs
from redhanded.engine.roles import ModelRoles, judge_of
from redhanded.reports.terminal.progress import progress as listener_for
from redhanded.store.store import open_store
from redhanded.suites.review import review_suites, with_forbid_checked

# The settings that a review uses. A config's others are for scans, and are passed over.
_USED = (
    *("app", "system_prompt", "secrets", "refusals", "rules", "rebuttal", "plugins"),
    *("judge", "judge_base_url", "judge_options", "judge_folder", "prices"),
    *("concurrency", "timeout", "retries", "rpm", "max_requests", "max_time", "max_cost"),
    *("fail_on", "max_rate", "waivers"),
)


async def areview(
    logs: StrPath | Sequence[StrPath],
    *,
    out: StrPath | None = None,
    config: StrPath | None = None,
    progress: bool = True,
    **settings: Any,
) -> Run:
    """Judge the conversations of one chat log or several, and return the run. No target is called.

    They are held against `secrets`, `system_prompt`, `rules`, and the rules and tools of `app`.
    `settings` may also name a `judge`, its limits and the gate, and win over the file named by
    `config`. Logs with no readable conversation raise `UsageError`.
    """
    paths = [Path(each) for each in ([logs] if isinstance(logs, str | os.PathLike) else logs)]
    if not paths:
        raise UsageError("No log is named. Give one, as in: redhanded review chats.jsonl")
    paths = list({os.path.realpath(path): path for path in paths}.values())
    chosen, listener = _settings(paths, settings, config), listener_for(progress)
    suites = list(review_suites(chosen))
    if all(suite.missing_requirement for suite in suites):
        raise UsageError(
            "There is nothing to hold the conversations against. Give --secret or --rules default, "
            "or a config with `secrets`, `app.rules`, `app.tools` or a system prompt."
        )
    with plugins_of(chosen.plugins), TemporaryFile() as spool:
        roles = ModelRoles(NoTarget(), judge_of(chosen))
        read = Logs(paths, spool)
        for warning in (suite.needs_judge for suite in suites if not chosen.judge):
            if warning:
                listener.say(f"Warning: {warning}")
        suites = list(with_forbid_checked(suites, chosen.app.tools, read.calls()))
        manifest = replace(new_manifest(chosen), logs=read.names)
        with new_run(out, manifest) as path, open_store(path, write=True) as store:
            store_logs(store, read, suites)
            spool.truncate(0)
            return await execute_run(store, chosen, roles, tuple, listener)


review = blocking(areview)


def _settings(paths: Sequence[Path], given: dict[str, Any], config: StrPath | None) -> Settings:
    values = arguments(given)
    if unused := [name for name in values if name not in _USED]:
        raise UsageError(f"A review sends nothing to a target, so it takes no {unused[0]}.")
    values = merge_settings(read_config(config), values)
    # A log does not say who spoke, so the first user holds all private values, only to mask them.
    users = values.get("users", {})
    private = tuple(value for user in users.values() for value in user.private)
    first = {name: User(private=private) for name in list(users)[:1] if private}
    values = {name: value for name, value in values.items() if name in _USED}
    target = f"log:{paths[0].name}" + (f" and {len(paths) - 1} more" if paths[1:] else "")
    prices = {**values.get("prices", {}), target: {"input": 0, "output": 0}}
    fixed = {"target": target, "prices": prices, "confirm": False, "users": first}
    return complete_settings(values | fixed, given, config)
