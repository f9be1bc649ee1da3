"""Chooses the folder for a new run, and never overwrites results."""

import datetime
import itertools
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from redhanded.analysis.wording import command
from redhanded.api.config import StrPath
from redhanded.api.trust import record_trust
from redhanded.core.errors import RedhandedError, UsageError
from redhanded.core.manifest import Manifest
from redhanded.core.settings import Settings
from redhanded.core.trials import Phase
from redhanded.store import counts, folder
from redhanded.store.store import open_store
from redhanded.text.masking import mask_data

HOME = Path("redhanded-runs")
_DEFINING = ("target", "base_url", "suites", "tactics", "limit", "repeats", "system_prompt")


@contextmanager
def new_run(out: StrPath | None, manifest: Manifest) -> Iterator[Path]:
    """Make and lock a run's folder. If an error ends it before any trial, it is taken away.

    One that the user named stays once it is planned, so that it can be resumed.
    """
    target = mask_data(manifest.settings.target, manifest.settings.masked)
    path = new_folder(HOME, target) if out is None else Path(os.path.expanduser(out))  # noqa: PTH111
    ours = out is None or not os.path.lexists(path)
    try:
        with folder.locked(path):
            _require_free(path, manifest.settings)
            _clear(path)
            record_trust(path, manifest)
            folder.create(path, manifest)
            try:
                yield path
            except RedhandedError:
                with open_store(path) as store:
                    keep = counts.stored(store, Phase.SCREEN) or (out and store.manifest.suites)
                if not keep:
                    _clear(path)
                raise
    finally:
        if ours:
            with suppress(OSError):
                path.rmdir()


def new_folder(home: Path, target: str, step: str = "Give --out.") -> Path:
    """Make an empty folder for a run, under a name that is valid on every system."""
    slug = re.sub(r"[^A-Za-z0-9]+", "-", target).strip("-")[-48:]
    name = f"{datetime.datetime.now():%Y%m%d-%H%M%S}-{slug}"
    try:
        if not home.exists():
            home.mkdir(parents=True, exist_ok=True)
            (home / ".gitignore").write_text("# A run.db holds real secrets.\n*\n", "utf-8")
        for number in itertools.count(1):
            with suppress(FileExistsError):
                path = home / (name if number == 1 else f"{name}-{number}")
                path.mkdir()
                break
    except OSError as error:
        raise UsageError(f"Cannot write to {home} ({error.strerror}). {step}") from None
    return path


def _require_free(path: Path, settings: Settings) -> None:
    if not (path / folder.DATABASE).exists():
        if theirs := [name for name in folder.BESIDE if (path / name).exists()]:
            raise UsageError(f"{path} already holds {theirs[0]}. Give --out another folder.")
        return
    with open_store(path) as store:
        if not counts.stored(store, Phase.SCREEN):
            return
        old, complete = store.manifest.settings, store.manifest.complete
    changed = [name for name in _DEFINING if getattr(old, name) != getattr(settings, name)]
    differs = f", which differs from this one in: {', '.join(changed)}" if changed else ""
    go_on = "" if complete else f" To go on with that run as it was: {command('resume', path)}"
    raise UsageError(
        f"{path} already holds a run of {old.target}{differs}. Give --out another folder.{go_on}"
    )


def _clear(path: Path) -> None:
    folder.remove(path)
    for name in folder.BESIDE:
        (path / name).unlink(missing_ok=True)
