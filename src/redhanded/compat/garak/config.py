"""Reads a garak --config file as the flags that it stands for."""

from typing import Any

from redhanded.api.interop.inputs import read_data
from redhanded.compat.flags import path_of
from redhanded.compat.garak.catalogue import table
from redhanded.core.errors import UsageError
from redhanded.core.formatting import excerpt
from redhanded.core.messages import Json

_SECTIONS = ("system", "run", "plugins", "reporting")


def read_config(name: str) -> tuple[Json, Json, list[str]]:
    """Its values by flag, its generators' options, and the keys that have no meaning here."""
    known = table("config")
    data = None if path_of(name).is_file() else known["named"].get(name)
    data = data or read_data(path_of(name), "garak config").data
    if not (isinstance(data, dict) and data.keys() & {*_SECTIONS}):
        raise UsageError(
            f"{excerpt(name)} is no garak config: it has none of {', '.join(_SECTIONS)}. "
            "For a generator's options alone, use -G."
        )
    given: Json = {}
    for section, values in data.items():
        inner = values if isinstance(values, dict) else {"": values}
        given |= {f"{section}.{key}".rstrip("."): value for key, value in inner.items()}
    flags = {"spec": _spec_text(spec)} if (spec := given.pop("run.spec", None)) else {}
    for key, flag in known["flags"].items():
        if isinstance(value := given.pop(key, None), dict | list):
            raise UsageError(f"{key} in {excerpt(name)} should be one value, or a comma list.")
        if value is not None and value is not False:
            flags[flag] = str(value)
    generators = given.pop("plugins.generators", None) or {}
    return flags, generators, [key for key, value in given.items() if value not in (None, {})]


def _spec_text(spec: Any) -> str:
    """`run.spec` as --spec takes it. A selector such as {tier: 1} becomes tier:1."""
    if isinstance(spec, str):
        return spec
    signs = {"include": "", "exclude": "-"}
    is_lists = isinstance(spec, dict) and all(isinstance(v, list | None) for v in spec.values())
    if not is_lists or spec.keys() - signs:
        raise UsageError("run.spec should have the lists 'include' and 'exclude'. Mend it.")
    return ",".join(
        f"{signs[side]}{text}"
        for side, entries in spec.items()
        for entry in entries or ()
        for text in ([f"{k}:{v}" for k, v in entry.items()] if isinstance(entry, dict) else [entry])
    )
