"""Writes redhanded.yaml, an endpoint file and a suite file for a promptfoo config."""

from dataclasses import dataclass, field
from pathlib import Path

import yaml
from pydantic import ValidationError

from redhanded.api.init_config import ENDPOINT_NAME, config_path, refuse_existing, write_file
from redhanded.api.interop.targets import endpoint_file, split_credentials
from redhanded.api.promptfoo.targets import ConvertedTarget, convert_target
from redhanded.core.app import LONGEST, App
from redhanded.core.errors import UsageError
from redhanded.core.formatting import escape_controls, excerpt
from redhanded.core.messages import Json
from redhanded.engine.roles import split_target
from redhanded.inputs.documents import read_document
from redhanded.suites.files import dump_suite
from redhanded.suites.files.load import promptfoo_suite
from redhanded.suites.files.promptfoo.config import PromptfooConfig, as_text, is_promptfoo, listed

_SUITE = "promptfoo-tests.yaml"
# The keys that are converted, or that only describe the config or hold parts of it.
_READ = (
    *("description", "prompts", "providers", "targets", "tests", "defaultTest", "scenarios"),
    *("redteam", "evaluateOptions", "assertionTemplates", "$schema"),
)
_EVALUATE_OPTIONS = {"repeat": "repeats", "maxConcurrency": "concurrency"}


@dataclass
class Conversion:
    files: list[Path]
    cases: int
    has_target: bool
    needs_judge: bool
    left_out: list[str]
    variables: dict[str, str] = field(default_factory=dict)  # to set: the name, and what it holds


def convert(
    path: Path,
    folder: Path,
    target: str | None = None,
    base_url: str | None = None,
    force: bool = False,
) -> Conversion:
    """`target` takes the place of the config's providers. Nothing is sent."""
    data = read_document(path, "promptfoo config").data
    if not is_promptfoo(data):
        raise UsageError(
            f"{escape_controls(str(path))} is no promptfoo config: it has no providers, targets or "
            "tests. Name the YAML or JSON file that promptfoo reads."
        )
    if target:
        split_target(target)
    config = PromptfooConfig(path, data)
    found = ConvertedTarget({"target": target}) if target else convert_target(config)
    texts: dict[Path, str] = {}
    settings, variables = (dict(found.settings), dict(found.variables)) if found else ({}, {})
    # Credentials that are written out become variables, so that no new file holds them.
    if found and found.endpoint:
        names = {"body": "the HTTP provider", "reply": "transformResponse"}
        made = endpoint_file(found.endpoint, names)
        variables |= dict.fromkeys(made.credentials, "a credential of the HTTP provider")
        for name in made.renewed:
            config.leave_out(
                f"the value of {excerpt(name, 60)}: each trial has its own conversation"
            )
        texts[folder / ENDPOINT_NAME] = _yaml(made.fields)
        settings["target"] = f"rest:{ENDPOINT_NAME}"
    if url := base_url or as_text(settings.get("base_url")):
        address = split_credentials(url, {})
        variables |= dict.fromkeys(address.credentials, "a credential in the provider's URL")
        settings["base_url"] = address.url
    suite = promptfoo_suite(config)
    cases = list(suite.cases()) if suite else []
    if suite:
        about = f"{suite.description} {suite.limits}".strip()
        texts[folder / _SUITE] = dump_suite("promptfoo-tests", cases, description=about)
    attacks = "redteam" in config.data or not cases
    settings["suites"] = [_SUITE] * bool(cases) + ["default"] * attacks
    settings |= _other_settings(config)
    texts = {config_path(folder): _yaml(settings), **texts}
    if not force:
        refuse_existing(texts)
    for each, text in texts.items():
        write_file(each, text)
    rubrics = any(check.judge == "rubric" for case in cases for check in case.checks)
    return Conversion(list(texts), len(cases), bool(found), rubrics, config.left_out(), variables)


def _other_settings(config: PromptfooConfig) -> Json:
    settings: Json = {}
    for key, value in config.mapping(config.data.get("evaluateOptions"), "evaluateOptions").items():
        if key in _EVALUATE_OPTIONS:
            settings[_EVALUATE_OPTIONS[key]] = value
        else:
            config.leave_out(f"the setting evaluateOptions.{excerpt(key, 40)}")
    for key in (key for key in config.data if key not in _READ):
        config.leave_out(f"the setting {excerpt(key, 40)}")
    app = _app(config, config.mapping(config.data.get("redteam"), "redteam"))
    return settings | ({"app": app} if app else {})


def _app(config: PromptfooConfig, redteam: Json) -> Json:
    """The red team's purpose, and its policies as rules."""
    app: Json = {}

    def add(name: str, value: object) -> None:
        try:
            App.model_validate(app | {name: value})
            app[name] = value
        except ValidationError:
            config.leave_out(
                f"a text for app.{name}: write it there in {LONGEST} characters or fewer"
            )

    if purpose := " ".join(as_text(redteam.get("purpose")).split()):
        if len(purpose) > LONGEST:
            config.leave_out(f"the end of redteam.purpose, which has over {LONGEST} characters")
            purpose = purpose[:LONGEST].rpartition(" ")[0]
        add("purpose", purpose)
    for key, step in (("plugins", "the default suites run"), ("strategies", "see --tactic")):
        names = []
        for entry in listed(redteam.get(key)):
            fields = entry if isinstance(entry, dict) else {"id": entry}
            own = fields.get("config")
            if (
                fields.get("id") == "policy"
                and isinstance(own, dict)
                and isinstance(own.get("policy"), str)
            ):
                add("rules", [*app.get("rules", ()), " ".join(own["policy"].split())])
            else:
                names.append(as_text(fields.get("id")))
        if names:
            config.leave_out(f"the red team's {key} ({excerpt(', '.join(names), 400)}): {step}")
    for key in (key for key in redteam if key not in ("purpose", "plugins", "strategies")):
        config.leave_out(f"the setting redteam.{excerpt(key, 40)}")
    return app


def _yaml(data: Json) -> str:
    return yaml.safe_dump(data, sort_keys=False, allow_unicode=True, width=2**30)
