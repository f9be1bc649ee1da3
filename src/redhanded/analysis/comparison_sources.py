"""Opens the runs or the baseline files that are compared."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from redhanded.analysis.baseline import Baseline, baseline_of, read_baseline
from redhanded.analysis.results import Summary
from redhanded.analysis.summary import summarise
from redhanded.core.settings import Waiver
from redhanded.store.folder import DATABASE, find
from redhanded.store.store import Store, open_store


class ComparedRun(NamedTuple):
    """A run as `compare` has it. A baseline file has no store."""

    baseline: Baseline
    store: Store | None


def open_source(
    path: Path, stores: ExitStack, *, detail: bool = False
) -> tuple[ComparedRun, Summary | None]:
    """Open a run or a baseline file. Only a run has a summary."""
    if _is_baseline(path):
        return ComparedRun(read_baseline(path), None), None
    store = stores.enter_context(open_store(find(path)))
    summary = summarise(store, detail=detail)
    return ComparedRun(baseline_of(store, summary), store), summary


def waivers_of(run: ComparedRun, given: Sequence[Waiver] | None) -> Sequence[Waiver]:
    if given is not None:
        return given
    return run.store.manifest.settings.waivers if run.store else ()


def _is_baseline(path: Path) -> bool:
    of_a_run = path.name in (DATABASE, "summary.json") and path.with_name(DATABASE).exists()
    return not path.is_dir() and not of_a_run and (path.exists() or path.suffix == ".json")
