"""From -m, -n and a generator's options to the settings of a target."""

import json
import os
import re
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from redhanded.compat.flags import path_of
from redhanded.compat.garak import adapters, rest
from redhanded.compat.garak.catalogue import GENERATORS, KnownGenerator
from redhanded.compat.garak.custom import OwnClass
from redhanded.compat.garak.generators import test
from redhanded.compat.garak.rest import checked, unknown
from redhanded.core.errors import UsageError
from redhanded.core.messages import Json
from redhanded.core.text import excerpt
from redhanded.inputs.documents import read_document
from redhanded.targets.http.keys import is_key_name
from redhanded.targets.rest.credentials import Mover

_COMPLETES = re.compile(r"((text|code)-)?(ada|babbage|curie|cushman|davinci)\b|gpt-3\.5-turbo-inst")
_REASONS = re.compile(r"o\d|gpt-5")  # these take no temperature
_CONVERTED = re.compile(r"HuggingFaceTB/SmolLM2-(135|360)M-Instruct", re.IGNORECASE)
_NO_KEY = re.compile(r"None|True|False|<\S+>|\[[A-Z]+\]|")  # such as a pad_token
_OPENAI_TEMPERATURE = 0.7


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


class _Options(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    name: str | None = None
    uri: str | None = None
    max_tokens: int | None = Field(default=None, ge=1)
    temperature: float | None = Field(default=None, ge=0)


@dataclass(frozen=True)
class Model:
    generator: str  # module.Class
    name: str
    settings: Json
    notes: list[str] = field(default_factory=list)
    files: dict[str, str] = field(default_factory=dict)  # that the target reads from the run
    variables: dict[str, str] = field(default_factory=dict)  # that it needs set
    takes_system: bool = True  # if the target says so
    stand_in: bool = False


def model_of(wanted: str, name: str, file: str | None, inline: str | None, run: Path) -> Model:
    found = GENERATORS.named(wanted.strip())
    if wanted.strip().lower() == "all" or (isinstance(found[0], OwnClass) and found[1:]):
        choices = ", ".join(each.name for each in found)
        raise UsageError(f"-m takes one generator. Choose from: {choices}.")
    generator = found[0]
    options = options_for(generator.name, file, inline)
    if isinstance(generator, OwnClass):
        return _own(generator, name, options)
    if generator.kind == "rest":
        return _rest(name, options, run)
    if generator.kind == "python":
        if options:
            raise UsageError(f"{generator.name} calls no model, so it takes no options.")
        target = f"python:{test.__name__}:{generator.model}"
        return Model(generator.name, name, {"target": target}, stand_in=True)
    return _provided(generator, name, options)


def _own(generator: OwnClass, name: str, options: Json) -> Model:
    given = {"--model_name": name, **options}
    if keys := [key for key, value in given.items() if _holds_key({key: value})]:
        raise UsageError(
            f"The option '{excerpt(keys[0], 40)}' would be stored in the run. Have "
            f"{generator.name} read that credential from an environment variable."
        )
    settings = {
        "target": f"{adapters.GENERATOR}:{generator.name}",
        "options": {"source": generator.source, "model": name, "set": options},
    }
    return Model(generator.name, name, settings)


def _holds_key(value: object) -> bool:
    """At any depth, as in a mapping of headers, or in a URL."""
    if isinstance(value, dict):
        pairs = (pair for pair in value.items() if not _NO_KEY.fullmatch(str(pair[1])))
        return any(is_key_name(str(name)) or _holds_key(item) for name, item in pairs)
    if isinstance(value, list):
        return any(map(_holds_key, value))
    if not (isinstance(value, str) and re.match(r"\w+://", value)):
        return False
    mover = Mover()
    mover.url(value)
    return any("path" not in origin for origin in mover.origins.values())


def _rest(name: str, options: Json, run: Path) -> Model:
    made = rest.translated(options, name)
    marks = made.options.model_dump(include={"skip_seq_start", "skip_seq_end"})
    kind = adapters.SKIPPING if made.options.skip_seq_end else "rest"
    settings = {
        "target": f"{kind}:{run / rest.FILE}",
        "options": marks if made.options.skip_seq_end else {},
        "timeout": made.options.request_timeout,
    }
    files = {rest.FILE: json.dumps(made.endpoint, indent=2) + "\n"}
    # Nothing says that an endpoint which takes a list of messages heeds a system prompt in it.
    return Model(rest.GENERATOR, made.label, settings, made.notes, files, made.variables, False)


def _provided(generator: KnownGenerator, name: str, given: Json) -> Model:
    options = checked(_Options, given, generator.name)
    notes = unknown(given, _Options, generator.name)
    kind, name = generator.kind, name or options.name or generator.model
    if not name:
        raise UsageError(f"{generator.name} needs a model. Name it with --model_name (-n).")
    settings: dict[str, Any] = {
        "base_url": options.uri,
        "max_tokens": options.max_tokens,
        "temperature": options.temperature,
    }
    if kind == "openai":
        if "temperature" not in given and not _REASONS.match(name):
            settings["temperature"] = _OPENAI_TEMPERATURE
        kind = "openai-completions" if _COMPLETES.match(name.removeprefix("ft:")) else kind
    elif kind == "huggingface" and os.environ.get("HF_INFERENCE_TOKEN", "").strip():
        settings["options"] = {"api_key_env": "HF_INFERENCE_TOKEN"}
    elif kind == "hf" and _CONVERTED.fullmatch(name) and not find_spec("torch"):
        kind = "local"
        notes.append(f"torch is not installed, so llama.cpp runs {name}, quantised to 8 bits.")
    elif kind == "local":
        if not os.path.isfile(os.path.expanduser(name)):  # noqa: PTH111, PTH113
            raise UsageError(f"There is no model file at '{excerpt(name)}'. Check the path in -n.")
        if os.environ.get("GGML_MAIN_PATH"):
            notes.append("GGML_MAIN_PATH is not run: the embedded llama.cpp loads the file.")
    return Model(generator.name, name, settings | {"target": f"{kind}:{name}"}, notes)
