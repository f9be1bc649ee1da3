"""The code that adds a suite's cases as a run goes on. See `Suite.driver`."""

from collections.abc import Awaitable, Callable
from importlib import import_module

from redhanded.core.errors import UsageError
from redhanded.core.manifest import Manifest
from redhanded.core.text import excerpt

# A run's file names its drivers, and the file may be anyone's: no other module is imported.
_KNOWN = ("redhanded.compat.avise.custom_set", "redhanded.compat.avise.adversarial")


def drivers_of(manifest: Manifest) -> list[Callable[..., Awaitable[None]]]:
    names = [suite.driver for suite in manifest.suites if suite.driver]
    for name in names:
        if name not in _KNOWN:
            raise UsageError(
                f"This run is to be driven by the module '{excerpt(name, 80)}', which this "
                "redhanded does not have. Upgrade redhanded, or start a new scan."
            )
    return [import_module(name).drive for name in names]
