"""Loads the plugins in a user's own files."""

from collections.abc import Iterable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from redhanded.api.config import StrPath, arguments, read_config
from redhanded.core.errors import UsageError
from redhanded.core.plugins import noun_of
from redhanded.core.tactic import PLAIN
from redhanded.inputs.user_code import module_of
from redhanded.registry import (
    DRIVERS,
    JUDGES,
    SUITES,
    TACTICS,
    TARGETS,
    Registry,
    points,
    with_local,
)

# Suites come last, since their cases may name the others.
_REGISTRIES: dict[str, Registry[Any]] = {
    "target": TARGETS,
    "tactic": TACTICS,
    "judge": JUDGES,
    "driver": DRIVERS,
    "suite": SUITES,
}
_RESERVED = {("tactic", PLAIN), ("suite", "default"), ("suite", "all")}


def plugins_of(files: Iterable[str]) -> AbstractContextManager[None]:
    """A context in which the plugins of these files can be found by name."""
    functions: dict[tuple[str, str], object] = {}
    for file in dict.fromkeys(files):
        for key, function in _marked(file).items():
            taken = key in _RESERVED or key[1] in points(key[0])
            if taken or functions.setdefault(key, function) is not function:
                raise UsageError(
                    f"{file} has a {key[0]} named '{key[1]}', and that name is taken. "
                    "Rename the function."
                )
    made: dict[tuple[str, str], object] = {}
    with with_local(made):
        for kind, registry in _REGISTRIES.items():
            for (noun, name), function in functions.items():
                if noun == kind:
                    made[noun, name] = registry.adapted(name, function)
    return with_local(made)


def plugins_named(plugins: object, config: StrPath | None) -> AbstractContextManager[None]:
    """Like `plugins_of`, for the plugins that a command's flags and its config name."""
    values = read_config(config, secrets=False) | arguments({"plugins": plugins or None})
    return plugins_of(values.get("plugins", ()))


def _marked(file: str) -> dict[tuple[str, str], object]:
    module = module_of(file, Path(file).parent)
    found = {
        (noun, name.lower()): value
        for name, value in vars(module).items()
        if (noun := noun_of(value))
    }
    if not found:
        raise UsageError(
            f"{file} has no plugin. Mark a function in it with @redhanded.plugin.suite, .tactic, "
            ".judge or .target."
        )
    return found
