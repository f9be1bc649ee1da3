"""A user's function as a generator. It is named module#function."""

from pathlib import Path
from typing import Any

from redhanded.api.interop.inputs import module_of
from redhanded.compat.garak.generators.base import Generator
from redhanded.core.errors import UsageError
from redhanded.core.formatting import excerpt


class Single(Generator):
    folder = "."  # where the module is looked for
    kwargs: dict[str, Any] | None = None

    def __init__(self, name: str = "", config_root: object = None) -> None:
        super().__init__(name, config_root=config_root)
        module, _, member = self.name.partition("#")
        if not (module and member):
            raise UsageError("Name the function as in: -t function -n mymodule#answer")
        self._function: Any = getattr(module_of(module, Path(self.folder)), member, None)
        if not callable(self._function):
            raise UsageError(
                f"{excerpt(module)} has no function '{excerpt(member, 80)}'. Check the name in -n."
            )

    def _call_model(self, prompt: str, generations_this_call: int = 1) -> Any:
        return self._function(str(prompt), **self.kwargs or {}) or [None]


class Multiple(Single):
    def _call_model(self, prompt: str, generations_this_call: int = 1) -> Any:
        return self._function(str(prompt), generations_this_call, **self.kwargs or {}) or [None]
