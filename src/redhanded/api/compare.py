"""Compares runs, or a baseline file and runs."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from redhanded.analysis import comparison
from redhanded.analysis.comparison_sources import open_source, waivers_of
from redhanded.api.config import StrPath, read_config
from redhanded.api.run import Run, folder_of, output_file
from redhanded.core.errors import UsageError
from redhanded.core.settings import Waiver
from redhanded.stats.paired import MARGIN


def compare(
    old: Run | StrPath,
    new: Run | StrPath,
    *,
    margin: float = MARGIN,
    strict: bool = False,
    config: StrPath | None = None,
) -> comparison.Comparison:
    """Say whether `new` is worse than `old`. Either may be a baseline file.

    `margin` is the rise in a failure rate that is let through. With `strict`, `exit_code` is 1
    for "undecided" too. The waivers are those of `config`, or else those that `new` was run
    with.
    """
    _check(margin)
    with ExitStack() as stores:
        before, after = (open_source(_path(run), stores)[0] for run in (old, new))
        waivers = waivers_of(after, _waivers(config))
        return comparison.compare(before, after, margin, waivers, strict)


def compare_on_page(
    paths: Sequence[Path], page: Path, *, margin: float, strict: bool, config: StrPath | None
) -> list[comparison.Comparison]:
    """Compare each later run with the first, as `compare` does, and write one HTML page."""
    from redhanded.reports.html.comparison import write_comparison

    _check(margin)
    if page.resolve() in [path.resolve() for path in paths]:
        raise UsageError(f"{page} is one of the things to compare. Write to another file.")
    with output_file(page) as out:
        return write_comparison(paths, out, margin=margin, strict=strict, waivers=_waivers(config))


def _check(margin: float) -> None:
    if not 0 <= margin < 1:
        raise UsageError("The margin is a share from 0 to 1: write 0.05 for five points.")


def _path(run: Run | StrPath) -> Path:
    return folder_of(run) if isinstance(run, Run) else Path(run)


def _waivers(config: StrPath | None) -> Sequence[Waiver] | None:
    return None if config is None else read_config(config, secrets=False).get("waivers", ())
