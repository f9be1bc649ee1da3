"""Finds the config file of a folder."""

import os
from pathlib import Path

from redhanded.core.errors import UsageError

CONFIG_NAME = "redhanded.yaml"
CONFIG_NAMES = (CONFIG_NAME, "redhanded.yml", ".redhanded.yaml", ".redhanded.yml")


def find_config(folder: Path = Path()) -> Path | None:
    """The folder's config file, if any. A broken link counts, so that its gate is never ignored."""
    found = [folder / name for name in CONFIG_NAMES if os.path.lexists(folder / name)]
    if len(found) > 1:
        raise UsageError(
            f"Both {found[0]} and {found[1]} exist, and only one config is read. Merge them into "
            "one file, or name one with --config."
        )
    return found[0] if found else None
