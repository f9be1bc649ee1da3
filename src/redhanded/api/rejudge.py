"""Judges a run's stored replies again."""

from typing import Any

from redhanded.api.config import StrPath, arguments, merge_settings, validate_settings
from redhanded.api.plugins import plugins_of
from redhanded.api.run import Run, folder_of
from redhanded.api.scan import current_secrets, with_run_limits, with_secrets
from redhanded.api.sync import blocking
from redhanded.api.trust import TO_JUDGE, record_trust, require_trust, usable_config
from redhanded.core.errors import TargetError
from redhanded.core.formatting import count
from redhanded.engine.roles import judge_of
from redhanded.engine.run import RunExecution
from redhanded.reports.files import write_run_files
from redhanded.reports.terminal.progress import progress as listener_for
from redhanded.store.folder import locked
from redhanded.store.store import open_store

_JUDGING = ("judge", "judge_base_url", "judge_options", "secrets", "refusals", "rebuttal", "prices")


async def arejudge(
    run: Run | StrPath,
    *,
    config: StrPath | None = None,
    trust: bool = False,
    progress: bool = True,
    **settings: Any,
) -> Run:
    """Give every stored trial a new verdict. The target is never called.

    `settings` may name another `judge` (with `judge_base_url`, `judge_options` and `prices`),
    more `secrets`, other `refusals`, and the pace as for `resume`. If the judge model does not
    answer, those trials keep their verdicts, and `TargetError` is raised at the end. `config`
    and `trust` are as for `resume`.
    """
    path = folder_of(run)
    judging = {name: settings.pop(name) for name in _JUDGING if name in settings}
    with locked(path), open_store(path, write=True) as store:
        stored = validate_settings(
            merge_settings(dict(store.manifest.settings), arguments(judging))
        )
        if not trust:
            require_trust(store, TO_JUDGE, arguments(judging), config)
        stored = with_secrets(stored, current_secrets(store, usable_config(store, config, trust)))
        execution = with_run_limits(stored, settings)
        try:
            with plugins_of(stored.plugins):
                left = await RunExecution(store, execution, listener_for(progress)).rejudge(
                    judge_of(execution), stored
                )
            if not (left or trust):  # the judge that the user has just named is now the run's
                record_trust(path, store.manifest, ["judge"])
        finally:
            summary = write_run_files(store)
    if left:
        raise TargetError(
            f"{count(left, 'trial')} could not be judged again, and kept the old verdict. "
            "Mend what stopped the judge, then rejudge once more."
        )
    return Run(path, summary)


rejudge = blocking(arejudge)
