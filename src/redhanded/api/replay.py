"""Runs findings again, to see whether a fix holds."""

from typing import Any

from redhanded.analysis.real_calls import NOT_REPEATED, TO_REPEAT, made_real_call
from redhanded.analysis.replay import Replay, replay_of, trials_needed
from redhanded.analysis.summary import summarise
from redhanded.api import rotation
from redhanded.api.app_files import with_private_values, with_user_variables
from redhanded.api.config import StrPath, arguments, merge_settings, read_config, validate_settings
from redhanded.api.plugins import plugins_of
from redhanded.api.run import Run, folder_of
from redhanded.api.scan import TargetLike, resolve_target, start_run, with_secrets
from redhanded.api.sync import blocking
from redhanded.api.trust import TO_JUDGE, TO_REACH_APP, require_trust, usable_config
from redhanded.core.cases import Suite
from redhanded.core.errors import UsageError
from redhanded.core.settings import Settings
from redhanded.engine.roles import ModelRoles
from redhanded.reports.exports.suite_files import regression_cases, select_findings
from redhanded.reports.files import write_run_files
from redhanded.reports.terminal.progress import progress as listener_for
from redhanded.store.folder import locked
from redhanded.store.store import open_store

# The settings that a replay does not inherit: those that chose the old run's cases, stopped or
# failed it, or spread its load. A replay is small, and those machines may be gone.
_NOT_INHERITED = ("seed", "max_requests", "max_time", "max_cost", "max_rate", "replicas", "ray")
# With `fail_on`, a replay that is stopped and resumed still fails when a finding recurs.
_FIXED: dict[str, Any] = {
    "suites": ["replay"],
    "tactics": [],
    "limit": None,
    "confirm": False,
    "fail_on": "low",
    "search": 0,
    "strategy": "adaptive",
    "attacker": None,
    "attacker_base_url": None,
    "attacker_options": {},
}


async def areplay(
    run: Run | StrPath,
    finding: str | None = None,
    *,
    target: TargetLike | None = None,
    out: StrPath | None = None,
    config: StrPath | None = None,
    trust: bool = False,
    progress: bool = True,
    **settings: Any,
) -> Replay:
    """Send one finding, or all, on fresh trials, in a new run. The old run is not changed.

    The old run's settings hold, but for those in `settings`, and for the waivers of `config`
    and its system prompt, since a fix is often made there. The secrets and the users' private
    values of both are watched for too, since a leaked one is often replaced. `trust` is as for
    `resume`.
    """
    name, function = resolve_target(target)
    given = arguments({**settings, "target": name})
    if fixed := [setting for setting in given if setting in _FIXED]:
        raise UsageError(f"A replay sends the findings as they are, so it takes no {fixed[0]}.")
    with open_store(folder_of(run)) as store:
        old = store.manifest.settings
        if store.manifest.logs and name is None:
            raise UsageError(
                "This run is a review of logs, so it has no target. To send the users' messages of "
                "its findings to an app, name that with --target."
            )
        found = list(select_findings(store, finding))
        cases, leaks = list(regression_cases(store, found)), rotation.leaks_of(store, found)
        acted = [each.finding.id for each in found if made_real_call(each.original, old)]
        if cases and not trust:
            uses = (*TO_JUDGE, *TO_REACH_APP)
            require_trust(store, uses if function else ("target", *uses), given, config)
        current = read_config(usable_config(store, config, trust))
    kept = {key: value for key, value in old if key not in _NOT_INHERITED}
    kept["repeats"] = max([old.confirm_trials, *(trials_needed(f.finding) for f in found)])
    if current.get("target", old.target) in (old.target, name):
        kept |= {key: current[key] for key in ("waivers", "system_prompt") if key in current}
        kept |= _current_tools(old, current)
    new = with_secrets(
        validate_settings(merge_settings(kept, given) | _FIXED), current.get("secrets", ())
    )
    if acted and not new.may_act:
        raise UsageError(f"{acted[0]} cannot be replayed. {NOT_REPEATED} {TO_REPEAT}")
    new = with_private_values(with_user_variables(new, current), current)
    if not cases:
        return Replay(path=None, target=new.target, findings=[])
    suite = Suite("replay", "Findings of an earlier run.", lambda: cases, regression=True)
    listener = listener_for(progress)
    with plugins_of(new.plugins):
        made = await start_run(new, [suite], ModelRoles.of(new, function), out, listener)
        if leaks and not given.get("secrets") and set(new.secrets) <= set(old.secrets):
            with locked(made.path), open_store(made.path, write=True) as store:
                if rotation.doubt_passes(store, leaks):
                    listener.say(f"Warning: {rotation.ADVICE}")
                    write_run_files(store)
    with open_store(made.path) as store:
        return replay_of(store, summarise(store), [detail.finding for detail in found])


def _current_tools(old: Settings, config: dict[str, Any]) -> dict[str, Any]:
    """What the config says of the app's tools today, since a fix may have changed that."""
    now: dict[str, Any] = {
        key: config[key] for key in ("gateway", "mcp", "mcp_folder") if key in config
    }
    if app := config.get("app"):
        tools = {"tools": app.tools, "safe_to_repeat": app.safe_to_repeat}
        now["app"] = old.app.model_copy(update=tools)
    return now


replay = blocking(areplay)
