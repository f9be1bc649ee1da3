"""How a user's plugin gets its options, its defaults and its key."""

import os
from collections.abc import Mapping
from importlib import import_module
from typing import Any, ClassVar

from redhanded.core.errors import UsageError


class Configurable:
    DEFAULT_PARAMS: ClassVar[dict[str, Any]] = {}
    ENV_VAR: str | None = None  # the variable that holds `api_key`
    extra_dependency_names: ClassVar[list[str]] = []

    def __init__(self, config_root: object = None) -> None:
        self._load_config(config_root)

    def _load_config(self, config_root: object = None) -> None:
        """`config_root` is a mapping of this plugin's options, or else the empty `_config`."""
        if vars(self).get("_is_configured"):
            return
        self._is_configured = True
        own = [kind for kind in type(self).__mro__ if not kind.__module__.startswith("redhanded.")]
        for name, value in self.DEFAULT_PARAMS.items():
            if not any(name in vars(each) for each in (self, *own)):
                setattr(self, name, value)
        if isinstance(config_root, Mapping):
            self._options_taken = True
            for name, value in config_root.items():
                setattr(self, name, value)
        for name in self.extra_dependency_names:
            setattr(self, name.replace(".", "_"), import_module(name))
        self._validate_env_var()

    def _validate_env_var(self) -> None:
        variable = getattr(self, "key_env_var", None) or self.ENV_VAR
        if variable and not getattr(self, "api_key", None):
            self.key_env_var, self.api_key = variable, os.environ.get(variable)
            if not self.api_key:
                raise UsageError(f"{type(self).__name__} needs a key. Put it in {variable}.")
