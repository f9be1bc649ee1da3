"""Finds a user's own probe, detector or generator class."""

import inspect
from dataclasses import dataclass
from importlib.machinery import PathFinder
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from redhanded.api.interop.inputs import module_of
from redhanded.compat.garak.detectors.base import Detector
from redhanded.compat.garak.generators.base import Generator
from redhanded.compat.garak.probes.base import Probe
from redhanded.core.errors import UsageError
from redhanded.core.formatting import excerpt, suggestion

_BASES: dict[str, type] = {"probe": Probe, "detector": Detector, "generator": Generator}
_CHANGE = "In its imports, write redhanded.compat.garak in place of garak."
# What it means that a user's file cannot import a module whose name starts like this.
_MISSING = {
    "garak'": f"still imports garak. {_CHANGE}",
    f"{__package__}.harnesses": "has a harness plugin, which cannot run. Use -p and -d.",
    f"{__package__}.evaluators": "has an evaluator plugin, which cannot run. Set --eval_threshold.",
    f"{__package__}.": "imports a part of garak that is not translated. A class can build only "
    "on the bases in probes.base, detectors.base and generators.base.",
}


@dataclass(frozen=True)
class CustomClass:
    """Where a user's class is. A run stores this, to find the class again from any folder."""

    name: str  # module.Class
    source: str  # a file, or the name of a module
    folder: str

    def load(self) -> Any:
        module, name = module_of(self.source, Path(self.folder)), self.name.rpartition(".")[2]
        if not hasattr(module, name):
            raise UsageError(f"{self.source} no longer has the class {name}. Put it back.")
        return getattr(module, name)


def find_module(noun: str, name: str, installed: bool) -> tuple[str, str] | None:
    """The module's source and the class's name (or "") that a name means. Nothing is imported."""
    if not all(part.isidentifier() and len(part) < 200 for part in name.split(".")):
        return None
    start, _, last = name.rpartition(".")
    candidates = [(name, ""), (start, last)] if start else [(name, "")]
    for module, member in candidates:
        for folder in (Path.cwd() / f"{noun}s", Path.cwd()):
            if (path := folder.joinpath(*module.split(".")).with_suffix(".py")).is_file():
                return str(path), member
    return next((each for each in candidates if installed and _is_installed(each[0])), None)


def _is_installed(module: str) -> bool:
    top, *rest = module.split(".")
    try:
        spec = find_spec(top)
    except ValueError:
        return False
    for part in rest:
        folders = spec and spec.submodule_search_locations
        spec = PathFinder.find_spec(part, list(folders)) if folders else None
    return bool(spec and spec.origin)


def classes_in(noun: str, name: str, source: str, member: str) -> list[CustomClass]:
    """The named class, or else the module's own active ones, in the order of its text."""
    folder, base = Path.cwd(), _BASES[noun]
    try:
        module = module_of(source, folder)
    except UsageError as error:
        for missing, problem in _MISSING.items():
            if f"No module named '{missing}" in str(error):
                raise UsageError(f"{source} {problem}") from None
        raise
    classes = {
        key: value
        for key, value in vars(module).items()
        if inspect.isclass(value) and issubclass(value, base)
    }
    if member in classes:
        return [CustomClass(name, source, str(folder))]
    active = [
        CustomClass(f"{name}.{key}", source, str(folder))
        for key, value in classes.items()
        if value.__module__ == module.__name__ and getattr(value, "active", True)
    ]
    if active and not member:
        return active
    what = f"class '{excerpt(member, 80)}'" if member else "active class"
    raise UsageError(
        f"{source} has no {what} that builds on {base.__module__}.{base.__name__}."
        f"{suggestion(member, classes) or f' {_CHANGE}'}"
    )
