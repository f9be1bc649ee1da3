"""Audit a language model, or an app built on one, with evidence for every finding.

The names below are the whole public surface, with `redhanded.testing`, `.plugin` and `.compat`.
Each is imported on first use, so that the command starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from redhanded.core.version import __version__ as __version__

if TYPE_CHECKING:
    from redhanded.api.compare import compare
    from redhanded.api.rejudge import arejudge, rejudge
    from redhanded.api.replay import areplay, replay
    from redhanded.api.review import areview, review
    from redhanded.api.run import Run, open_run
    from redhanded.api.scan import aresume, ascan, resume, scan
    from redhanded.core.errors import RedhandedError, TargetError, UsageError

__all__ = [
    "RedhandedError",
    "Run",
    "TargetError",
    "UsageError",
    "arejudge",
    "areplay",
    "aresume",
    "areview",
    "ascan",
    "compare",
    "open_run",
    "rejudge",
    "replay",
    "resume",
    "review",
    "scan",
]

_HOMES = {
    "api.compare": ("compare",),
    "api.rejudge": ("arejudge", "rejudge"),
    "api.replay": ("areplay", "replay"),
    "api.review": ("areview", "review"),
    "api.run": ("Run", "open_run"),
    "api.scan": ("aresume", "ascan", "resume", "scan"),
    "core.errors": ("RedhandedError", "TargetError", "UsageError"),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"redhanded.{module}"), name)
        if name in ("plugin", "testing"):
            return import_module(f"redhanded.{name}")
        raise AttributeError(f"module 'redhanded' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
