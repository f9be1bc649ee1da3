"""Where a user's SETs, connectors and evaluators are registered by id."""

import inspect
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

from redhanded.api.interop.inputs import module_of
from redhanded.core.errors import UsageError
from redhanded.core.formatting import excerpt, suggestion

C = TypeVar("C", bound=type)


class Registry:
    """A later class takes the place of an earlier one with the same id, built-in ones too."""

    def __init__(self, noun: str) -> None:
        self._noun = noun
        self._classes: dict[str, type] = {}

    def register(self, id: str) -> Callable[[C], C]:
        def add(cls: C) -> C:
            self._classes[id] = cls
            return cls

        return add

    def get(self, id: str) -> Any:
        if id not in self._classes:
            raise UsageError(
                f"There is no {self._noun} class with the id '{excerpt(id, 80)}'."
                f"{suggestion(id, self._classes)} Name the file that registers it: --plugin FILE."
            )
        return self._classes[id]

    def create(self, id: str, *args: Any, **kwargs: Any) -> Any:
        return self.get(id)(*args, **kwargs)

    def descriptions(self) -> dict[str, str]:
        return {id: str(getattr(cls, "description", "")) for id, cls in self._classes.items()}

    def list(self) -> list[str]:
        return [*self._classes]


set_registry = Registry("SET")
connector_registry = Registry("connector")
evaluator_registry = Registry("evaluator")


def load(files: Iterable[str]) -> None:
    """Run a user's files, each once, so that their classes are registered."""
    for file in files:
        if file not in files_in_use():
            module_of(file, Path(file).parent)


def files_in_use() -> list[str]:
    """The files of the user's registered classes, which a resume must load again."""
    files = (getattr(inspect.getmodule(cls), "__file__", None) for cls in custom_classes())
    return list(dict.fromkeys(str(Path(file).resolve()) for file in files if file))


def custom_classes() -> list[type]:
    registries = (set_registry, connector_registry, evaluator_registry)
    classes = (each.get(id) for each in registries for id in each.list())
    return [cls for cls in classes if not cls.__module__.startswith("redhanded.")]
