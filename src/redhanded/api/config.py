"""Makes a run's settings from `redhanded.yaml` and the arguments, which win over it."""

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from redhanded.api.app_files import with_app_files
from redhanded.core.errors import UsageError
from redhanded.core.formatting import excerpt, suggestion
from redhanded.core.settings import Options, Settings, Texts
from redhanded.core.validators import describe_invalid
from redhanded.inputs.config_file import CONFIG_NAME
from redhanded.inputs.secrets import resolve_secret
from redhanded.inputs.text_files import read_text
from redhanded.suites.catalogue import packs, rule_files
from redhanded.suites.selection import is_file

StrPath = str | os.PathLike[str]

MAX_SYSTEM_PROMPT = 2**20

_FILE_NAME = re.compile(r"\S+\.(txt|md|prompt)")
_NOT_A_PACK = (
    "`rules` (--rules) takes pattern packs, by name or file. A rule in plain words goes in "
    "redhanded.yaml under `app.rules`, as in: app: {rules: [never promises a refund]}"
)
_FLAGS = {
    "suites": "suite",
    "columns": "column",
    "checks": "check",
    "tactics": "tactic",
    "secrets": "secret",
    "refusals": "refusal",
    "plugins": "plugin",
    "replicas": "replica",
}
# A model, and the settings that say where it is: URL, options, and where its paths start.
MODELS = {
    "target": ("base_url", "options", "folder"),
    "judge": ("judge_base_url", "judge_options", "judge_folder"),
    "attacker": ("attacker_base_url", "attacker_options", "attacker_folder"),
}


class _ConfigFile(Options):
    system_prompt_file: str | None = None
    data: dict[str, str] | str = ""  # type: ignore[assignment]
    secrets: Texts = ()  # checked once their variables are filled in


def settings_from(given: Mapping[str, Any], config: StrPath | None) -> Settings:
    return complete_settings(merge_settings(read_config(config), arguments(given)), given, config)


def complete_settings(
    values: Mapping[str, Any], given: Mapping[str, Any], config: StrPath | None
) -> Settings:
    """Check merged values, and read the files that they name."""
    settings = validate_settings({**values, "sample_seed": values.get("seed", 0)})
    folders = {
        name: Path(config).parent if config and given.get(name) is None else Path()
        for name in ("app", "users")
    }
    settings = with_app_files(settings, folders["app"], folders["users"])
    if files := [path for name in settings.rules for path in _rule_files(name)]:
        from redhanded.judges.rules import read_packs

        return settings.model_copy(update={"rule_packs": read_packs(files)})
    return settings


def _rule_files(name: str) -> list[Path]:
    if name.lower() == "default":
        return []
    return (rule_files(name.lower()) if name.lower() in packs() else []) or [Path(name)]


def arguments(given: Mapping[str, Any]) -> dict[str, Any]:
    """Check a caller's settings, and resolve their paths and secrets. None means not given."""
    for name in given:
        if name not in Options.model_fields:
            raise UsageError(
                f"There is no setting '{excerpt(name, 40)}'."
                f"{suggestion(name, Options.model_fields)} docs/reference/settings.md lists them."
            )
    values = {name: value for name, value in given.items() if value is not None}
    if isinstance(prompt := values.get("system_prompt"), os.PathLike):
        values["system_prompt"] = _system_prompt(Path(prompt))
    elif isinstance(prompt, str) and _FILE_NAME.fullmatch(prompt):
        raise UsageError("system_prompt takes the text itself. For a file, give a Path.")
    if any(_is_plain_rule(rule, Path()) for rule in _listed(values.get("rules", ()))):
        raise UsageError(_NOT_A_PACK)
    if "secrets" in values:
        try:
            values["secrets"] = [resolve_secret(each) for each in _listed(values["secrets"])]
        except ValueError as error:
            raise UsageError(f"The setting secrets (--secret) is wrong: {error}.") from None
    return _anchored(values, Path())


def _is_plain_rule(value: object, folder: Path) -> bool:
    if not isinstance(value, str):
        return isinstance(value, Mapping)
    named_as_file = value.lower().endswith((".yaml", ".yml", ".json"))
    return len(value.split()) > 1 and not (named_as_file or os.path.lexists(folder / value))


def read_config(path: StrPath | None, *, secrets: bool = True) -> dict[str, Any]:
    """The settings that a file gives. Without `secrets`, their variables need not be set."""
    if path is None:
        return {}
    from redhanded.inputs.documents import read_document

    folder = Path(path).parent
    document = read_document(Path(path), "config file")
    rules = document.data.get("rules") if isinstance(document.data, dict) else None
    for index, rule in enumerate(_listed(rules)):
        if _is_plain_rule(rule, folder):
            raise document.error(["rules", index], _NOT_A_PACK)
    config = document.validate(_ConfigFile)
    values = {name: getattr(config, name) for name in config.model_fields_set}
    if name := values.pop("system_prompt_file", None):
        if config.system_prompt:
            raise document.error(["system_prompt_file"], "system_prompt is set too. Keep one.")
        values["system_prompt"] = _system_prompt(folder / name)
    elif _FILE_NAME.fullmatch(config.system_prompt):
        problem = "system_prompt takes the text itself. For a file, write system_prompt_file."
        raise document.error(["system_prompt"], problem)
    if not all(isinstance(suite, str) for suite in config.suites):
        from redhanded.suites.files.mappings import inline_suites

        values["suites"] = inline_suites(document)
    values["secrets"] = []
    for index, secret in enumerate(config.secrets if secrets else ()):
        try:
            values["secrets"].append(resolve_secret(secret))
        except ValueError as error:
            raise document.error(["secrets", index], f"{error}.") from None
    return _anchored({name: value for name, value in values.items() if value is not None}, folder)


def merge_settings(below: Mapping[str, Any], above: Mapping[str, Any]) -> dict[str, Any]:
    """Merge two layers of settings. `above` wins, except that secrets, options and data add up.

    A URL and options belong to a kind of model, so they are dropped if `above` names another kind.
    Replicas are dropped in the same way with their URL.
    """
    values = {**below, **above}
    for model, (url, options, _) in MODELS.items():
        kinds = {
            str(layer[model]).partition(":")[0] for layer in (below, above) if layer.get(model)
        }
        if len(kinds) > 1:
            values |= {url: above.get(url), options: above.get(options, {})}
        elif isinstance(above.get(options), dict):
            values[options] = {**below.get(options, {}), **above[options]}
    if below.get("base_url") not in (None, values.get("base_url")):
        values["replicas"] = above.get("replicas", ())
    if isinstance(above.get("data"), dict):
        values["data"] = {**below.get("data", {}), **above["data"]}
    secrets = [secret for layer in (below, above) for secret in _listed(layer.get("secrets", ()))]
    return {**values, "secrets": secrets}


def validate_settings(values: Mapping[str, Any]) -> Settings:
    if not values.get("target"):
        raise UsageError(
            "No target is named. Give one, as in: redhanded scan openai:gpt-5.4-mini. "
            f"Or write a {CONFIG_NAME} with: redhanded init"
        )
    try:
        return Settings.model_validate(values)
    except ValidationError as error:
        location = error.errors()[0]["loc"]
        if not location:
            problem = describe_invalid(error)
            raise UsageError(f"{problem[0].upper()}{problem[1:]}") from None
        name = str(location[0])
        if name in ("app", "users", "gateway", "mcp"):  # they have no flag
            place = "".join(f"[{s}]" if isinstance(s, int) else f".{s}" for s in location[1:])
            problem = describe_invalid(error).replace(
                "Extra inputs are not permitted", "no such field"
            )
            raise UsageError(
                f"The setting {name}{excerpt(place, 80)} is wrong: {problem}."
            ) from None
        flag = _FLAGS.get(name, name).replace("_", "-")
        raise UsageError(
            f"The setting {name} (--{flag}) is wrong: {describe_invalid(error)}."
        ) from None


def _anchored(values: dict[str, Any], folder: Path) -> dict[str, Any]:
    """Record where relative paths start, so that a run resumes from any folder."""
    places = {model: place for model, (_, _, place) in MODELS.items()}
    for name, place in (places | {"plant": "plant_folder", "mcp": "mcp_folder"}).items():
        if name in values:
            values[place] = str(folder.absolute())
    for setting in values.keys() & {"suites", "rules"}:
        values[setting] = [_name_or_path(name, folder) for name in _listed(values[setting])]
    if "plugins" in values:
        values["plugins"] = [_path(path, folder) for path in _listed(values["plugins"])]
    if "data" in values:
        given = values["data"] if isinstance(values["data"], Mapping) else {"*": values["data"]}
        values["data"] = {name: _path(path, folder) for name, path in given.items()}
    return values


def _name_or_path(name: object, folder: Path) -> object:
    if isinstance(name, os.PathLike) or (isinstance(name, str) and is_file(name)):
        return _path(name, folder)
    return name


def _path(path: object, folder: Path) -> object:
    if isinstance(path, str | os.PathLike) and str(path).strip():
        return str((folder / os.path.expanduser(path)).absolute())  # noqa: PTH111
    return path


def _listed(value: Any) -> Sequence[Any]:
    return list(value) if isinstance(value, list | tuple | set) else [value]


def _system_prompt(path: Path) -> str:
    if text := read_text(path, "system prompt", MAX_SYSTEM_PROMPT).strip():
        return text
    raise UsageError(f"The system prompt {path} is empty. Put the app's own prompt in it.")
