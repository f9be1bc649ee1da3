"""Opens what a comparison is given: a run's folder, or a baseline file."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from redhanded.analysis.baseline import baseline_of, read_baseline
from redhanded.analysis.comparison_sources import Source
from redhanded.analysis.results import Summary
from redhanded.analysis.summary import summarise
from redhanded.core.settings import Waiver
from redhanded.store.folder import DATABASE, find
from redhanded.store.store import open_store


def open_source(
    path: Path, stores: ExitStack, *, detail: bool = False
) -> tuple[Source, Summary | None]:
    """A baseline file has no summary."""
    if _is_baseline(path):
        return Source(read_baseline(path), None), None
    store = stores.enter_context(open_store(find(path)))
    summary = summarise(store, detail=detail)
    return Source(baseline_of(store, summary), store), summary


def waivers_of(run: Source, given: Sequence[Waiver] | None) -> Sequence[Waiver]:
    if given is not None:
        return given
    return run.store.manifest.settings.waivers if run.store else ()


def _is_baseline(path: Path) -> bool:
    of_a_run = path.name in (DATABASE, "summary.json") and path.with_name(DATABASE).exists()
    return not path.is_dir() and not of_a_run and (path.exists() or path.suffix == ".json")
