"""Reads -G and --generator_options."""

import json
from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from redhanded.compat.given import path_of
from redhanded.core.errors import UsageError
from redhanded.core.messages import Json
from redhanded.core.text import excerpt, suggestion
from redhanded.inputs.documents import read_document
from redhanded.inputs.validation import complaint

M = TypeVar("M", bound=BaseModel)


def options_for(generator: str, file: str | None, inline: str | None) -> Json:
    """The options for `module.Class`. Those given inline win over the file's."""
    options: Json = {}
    if file is not None:
        if file.lstrip().startswith("{"):  # not shown, as it may hold a key
            raise UsageError("-G takes a file. Give JSON itself to --generator_options.")
        data = read_document(path_of(file), "generator option file").data
        options |= _within(data, generator, excerpt(file))
    if inline is not None:
        try:
            data = json.loads(inline)
        except (ValueError, RecursionError) as error:
            raise UsageError(f"--generator_options is not valid JSON ({error}). Mend it.") from None
        options |= _within(data, generator, "--generator_options")
    return options


def _within(data: Any, generator: str, where: str) -> Json:
    """Options stand under the module, under its class within that, or under `module.Class`."""
    module, _, name = generator.rpartition(".")
    shape = json.dumps({module: {name: {}}}).replace("{}", "{...}")
    wrong = UsageError(f"{where} has no options for {generator}. Write them as {shape}.")
    if not isinstance(data, dict) or not data.keys() & {module, generator}:
        raise wrong
    shared, dotted = data.get(module, {}), data.get(generator, {})
    if not (isinstance(shared, dict) and isinstance(dotted, dict)):
        raise wrong
    if not isinstance(own := shared.get(name, {}), dict):
        raise wrong
    return {key: value for key, value in shared.items() if key != name} | own | dotted


def checked(model: type[M], options: Mapping[str, Any], generator: str) -> M:
    try:
        return model.model_validate(options)
    except ValidationError as error:
        name, why = error.errors()[0]["loc"][0], complaint(error)
    raise UsageError(f"The option '{name}' of {generator} is wrong: {why}.")


def unknown(options: Iterable[str], model: type[BaseModel], generator: str) -> list[str]:
    """A warning for each option that has no meaning here."""
    return [
        f"Warning: {generator} has no option '{excerpt(str(name), 40)}', so it has no effect."
        f"{suggestion(str(name), model.model_fields)}"
        for name in options
        if name not in model.model_fields
    ]
