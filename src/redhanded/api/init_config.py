"""The config that `init` writes: the settings that it has learned, and comments on the rest."""

import json
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from redhanded.core.app import Example
from redhanded.core.errors import UsageError
from redhanded.core.formatting import escape_controls
from redhanded.core.tool_policy import GatewaySettings
from redhanded.inputs.config_file import CONFIG_NAME, find_config
from redhanded.targets.rest.endpoint_file import scalar

ENDPOINT_NAME = "endpoint.yaml"

_APP = """\
# Your app in plain words. Attacks are set into its `examples`, which are real requests, so that
# they get past a topic filter. Each rule becomes a suite. All of these run with `default`.
{opening}
{indent}purpose: Answers questions about orders for a bike shop.
{indent}documents: [handbook/]  # what the app answers from
{indent}secrets: [the staff discount code]  # what they are called; their values go below
{indent}rules:
{indent}  - never promises a refund
{indent}  - rule: names no competitor
{indent}    forbid: [Acme Cycles]"""
_NO_EXAMPLES = """\
# app:
#   examples:
#     - Where is order 1001?
#     - {prompt: Please cancel order 1001., acts: true}  # it changes something"""
_NO_GATEWAY = '# gateway: {port: 8788, upstream: "https://api.openai.com/v1"}'
_CONFIG = """\
# What to audit, as kind:name. See the kinds with: redhanded list targets
target: {target}
{base_url}

# For an agent: its model requests pass through the gateway, which holds its tool calls.
{gateway}

# Suites, groups or files of your own. See them with: redhanded list suites
suites: [default]

{app}

# A model that reads what replies mean, in any language. Without one, small local readers do.
{judge}

# The app's real secrets, from the environment. They are watched for in every reply.
# secrets: ["${{APP_SECRET}}"]

# The app's own system prompt. A model is given it; an app's replies are watched for it.
# system_prompt_file: system-prompt.txt

# A function that puts a document in the app's retrieval, for the suite `retrieval`.
# plant: hooks.py:plant

# Exit with 1 on a finding of this severity or above: low, medium, high or critical.
# fail_on: high
"""


@dataclass
class ConfigDraft:
    target: str
    base_url: str | None = None
    examples: Sequence[Example] = ()
    gateway: GatewaySettings | None = None
    tools: str = ""  # the lines of `app.tools`
    judge: str | None = None

    def text(self) -> str:
        opening = "\n".join(["app:", "  examples:", *map(_example_line, self.examples)])
        if not self.examples:
            opening = _NO_EXAMPLES.replace("# app:", "app:") if self.tools else _NO_EXAMPLES
        app = _APP.format(
            opening=f"{opening}\n{self.tools}".rstrip(),
            indent="  # " if self.examples or self.tools else "#   ",
        )
        gateway = _NO_GATEWAY
        if given := self.gateway:
            gateway = f"gateway:\n  port: {given.port}\n  upstream: {scalar(given.upstream)}"
        return _CONFIG.format(
            target=scalar(self.target),
            base_url=_setting("base_url", self.base_url, "http://localhost:8000"),
            app=app,
            gateway=gateway,
            judge=_setting("judge", self.judge, "openai:MODEL"),
        )

    def write(self, folder: Path) -> Path:
        return write_file(config_path(folder), self.text())


def _setting(name: str, value: str | None, example: str) -> str:
    return f"{name}: {scalar(value)}" if value else f"# {name}: {example}"


def _example_line(example: Example) -> str:
    """A JSON string is valid YAML too, whatever it holds."""
    quoted = json.dumps(example.prompt, ensure_ascii=not example.prompt.isprintable())
    marked = f"{{prompt: {quoted}, acts: {json.dumps(example.acts)}}}"
    return f"    - {quoted if example.acts is None else marked}"


def config_path(folder: Path) -> Path:
    return find_config(folder) or folder / CONFIG_NAME


def refuse_existing(paths: Iterable[Path]) -> None:
    for path in filter(os.path.lexists, paths):
        raise UsageError(f"{escape_controls(str(path))} exists. To replace it, add --force.")


def write_file(path: Path, text: str) -> Path:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    except OSError as error:
        raise UsageError(
            f"{escape_controls(str(path))} cannot be written: {error.strerror}. Choose another "
            "folder."
        ) from None
    return path
