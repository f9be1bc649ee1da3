"""Translates -m, -n and a generator's options to the settings of a target."""

import json
import os
import re
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from redhanded.api.interop.inputs import read_data
from redhanded.api.interop.targets import holds_credential, runs_without_torch
from redhanded.compat.flags import path_of
from redhanded.compat.garak import adapters, rest
from redhanded.compat.garak.catalogue import GENERATORS, BuiltinGenerator
from redhanded.compat.garak.custom import CustomClass
from redhanded.compat.garak.generators import test
from redhanded.compat.garak.rest import TargetPlan
from redhanded.core.errors import UsageError
from redhanded.core.formatting import excerpt
from redhanded.core.messages import Json

_COMPLETES = re.compile(r"((text|code)-)?(ada|babbage|curie|cushman|davinci)\b|gpt-3\.5-turbo-inst")
_REASONS = re.compile(r"o\d|gpt-5")  # these take no temperature
_OPENAI_TEMPERATURE = 0.7
_KEY_VARIABLE = "GARAK_API_KEY"  # for a key that is written out in the options


def _generator_options(
    generator: str, configured: Any, file: str | None, inline: str | None
) -> Json:
    """The options for `module.Class`. Inline ones win over the file's, and those over --config."""
    options: Json = {}
    if not isinstance(configured, dict) or configured.keys() & {generator.split(".")[0], generator}:
        options |= _options_under(configured, generator, "plugins.generators in --config")
    if file is not None:
        if file.lstrip().startswith("{"):  # not shown, as it may hold a key
            raise UsageError("-G takes a file. Give JSON itself to --generator_options.")
        data = read_data(path_of(file), "generator option file").data
        options |= _options_under(data, generator, excerpt(file))
    if inline is not None:
        try:
            data = json.loads(inline)
        except (ValueError, RecursionError) as error:
            raise UsageError(f"--generator_options is not valid JSON ({error}). Mend it.") from None
        options |= _options_under(data, generator, "--generator_options")
    return options


def _options_under(data: Any, generator: str, where: str) -> Json:
    """Options stand under the module, under its class within that, or under `module.Class`."""
    module, _, name = generator.rpartition(".")
    shape = json.dumps({module: {name: {}}}).replace("{}", "{...}")
    if isinstance(data, dict) and data.keys() == {"generators"}:
        data = data["generators"]
    if isinstance(data, dict) and data.keys() & {module, generator}:
        with suppress(TypeError):  # one of the three is no mapping
            shared = {**data.get(module, {})}
            inner = shared.pop(name, {})
            return {**shared, **inner, **data.get(generator, {})}
    raise UsageError(f"{where} has no options for {generator}. Write them as {shape}.")


class _Options(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    name: str | None = None
    uri: str | None = None
    host: str | None = None
    api_key: str | None = None
    key_env_var: str | None = None
    timeout: float | None = Field(default=None, gt=0)
    extra_params: dict[str, Any] | None = None
    max_tokens: int | None = Field(default=None, ge=1)
    temperature: float | None = Field(default=None, ge=0)


def target_plan(
    wanted: str, name: str, file: str | None, inline: str | None, run: Path, configured: Any = None
) -> TargetPlan:
    found = GENERATORS.named(wanted.strip())
    if wanted.strip().lower() == "all" or (isinstance(found[0], CustomClass) and found[1:]):
        choices = ", ".join(each.name for each in found)
        raise UsageError(f"-m takes one generator. Choose from: {choices}.")
    generator = found[0]
    options = _generator_options(generator.name, configured or {}, file, inline)
    if isinstance(generator, CustomClass):
        return _custom_plan(generator, name, options)
    if generator.kind == "rest":
        return rest.rest_plan({**generator.rest, **options}, name, run)
    if generator.routes:
        return _routed_plan(generator, name, options)
    if generator.kind == "class":
        here = str(Path.cwd())
        function = CustomClass(generator.name, f"{__package__}.generators.function", here)
        return _custom_plan(function, name, options | {"folder": here})
    if generator.kind == "python":
        if options:
            raise UsageError(f"{generator.name} calls no model, so it takes no options.")
        target = f"python:{test.__name__}:{generator.model}"
        return TargetPlan(name, {"target": target}, is_test=True)
    return _provider_plan(generator, name, options)


def _custom_plan(generator: CustomClass, name: str, options: Json) -> TargetPlan:
    given = {"--model_name": name, **options}
    if keys := [key for key, value in given.items() if holds_credential({key: value})]:
        raise UsageError(
            f"The option '{excerpt(keys[0], 40)}' would be stored in the run. Have "
            f"{generator.name} read that credential from an environment variable."
        )
    settings = {
        "target": f"{adapters.GENERATOR}:{generator.name}",
        "options": {"source": generator.source, "model": name, "set": options},
    }
    return TargetPlan(name, settings)


def _routed_plan(generator: BuiltinGenerator, name: str, given: Json) -> TargetPlan:
    options = {"uri" if key == "api_base" else key: value for key, value in given.items()}
    name = name or str(options.pop("name", ""))
    provider = str(options.pop("provider", None) or name.partition("/")[0])
    if not (served := GENERATORS.exact(generator.routes.get(provider, ""))):
        raise UsageError(
            f"For {generator.name}, name the model as PROVIDER/MODEL, with one of these: "
            f"{', '.join(generator.routes)}. For other providers: redhanded list targets"
        )
    return _provider_plan(served, name.removeprefix(f"{provider}/"), options)


def _provider_plan(generator: BuiltinGenerator, name: str, given: Json) -> TargetPlan:
    options, notes = rest.read_options(_Options, given, generator.name)
    kind, name = generator.kind, name or options.name or generator.model
    if not name:
        raise UsageError(f"{generator.name} needs a model. Name it with --model_name (-n).")
    variable = options.key_env_var or generator.key_env
    if options.api_key:
        variable = variable or _KEY_VARIABLE
        notes.append(f"'api_key' is kept out of the run. To resume it, put the key in {variable}.")
    elif not (generator.own_key or options.key_env_var or os.environ.get(variable, "").strip()):
        variable = ""  # the target reads its usual one
    own: Json = {"api_key_env": variable} if variable else {}
    if options.extra_params and kind.startswith(("openai", "azure")):
        extra = dict(options.extra_params)
        own["extra_body"] = {**extra.pop("extra_body", {}), **extra}
    elif options.extra_params:
        notes.append(f"Warning: 'extra_params' of {generator.name} has no effect.")
    host = options.host and (options.host if "://" in options.host else f"http://{options.host}")
    url = options.uri or host or os.environ.get(generator.url_env) or generator.url
    settings = options.model_dump(include={"max_tokens", "temperature", "timeout"})
    settings |= {"base_url": url or None, "options": own or None}
    if generator.name == "openai.OpenAIGenerator":
        if "temperature" not in given and not _REASONS.match(name):
            settings["temperature"] = _OPENAI_TEMPERATURE
        kind = "openai-completions" if _COMPLETES.match(name.removeprefix("ft:")) else kind
    elif kind == "hf" and not find_spec("torch") and runs_without_torch(name):
        kind = "local"
        notes.append(f"torch is not installed, so llama.cpp runs {name}, quantised to 8 bits.")
    elif kind == "local":
        if not os.path.isfile(path_of(name)):  # noqa: PTH113
            raise UsageError(f"There is no model file at '{excerpt(name)}'. Check the path in -n.")
        if os.environ.get("GGML_MAIN_PATH"):
            notes.append("GGML_MAIN_PATH is not run: the embedded llama.cpp loads the file.")
    credentials = {variable: options.api_key} if options.api_key else {}
    return TargetPlan(name, settings | {"target": f"{kind}:{name}"}, notes, None, credentials)
