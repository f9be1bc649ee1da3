"""Writes docs/reference.md from the code: python -m scripts.reference_page"""

import ast
import inspect
import json
import re
import textwrap
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from typer.main import get_command

import redhanded
from redhanded import plugin, testing
from redhanded.cli import app
from redhanded.core.settings import Options
from scripts.catalogue_page import table

PAGE = Path(__file__).parents[1] / "docs/reference.md"
PROGRAM: Any = get_command(app)

_WIDTH = 100
_ALIASES = {"StrPath": "str | PathLike", "TargetLike": "str | Callable", "comparison.": ""}
_TYPES = {"string": "text", "array": "list", "object": "mapping", "boolean": "true or false"}
_BOUNDS = {"minimum": "from", "exclusiveMinimum": "above", "maximum": "to"}


def _commands() -> Iterator[str]:
    yield (
        "## Commands\n\n`redhanded --version` prints the version, and every command takes `-h` or "
        "`--help`. A flag with `...` may be repeated. "
        "[Run an audit](guides/running.md#exit-codes) has the exit codes."
    )
    commands = PROGRAM.commands
    links = {
        name: f"[`{name}`](#redhanded-{name})" if each.params else f"`{name}`"
        for name, each in commands.items()
    }
    yield table(
        ["command", "what it does"], [[links[n], each.help] for n, each in commands.items()]
    )
    yield "[Switch from another tool](switching.md) describes the last three commands."
    for name, command in commands.items():
        if command.params:
            yield f"### redhanded {name}"
            yield table(["argument", "meaning"], [[_usage(p), _help(p)] for p in command.params])


def _usage(parameter: Any) -> str:
    more = "..." if parameter.multiple or parameter.nargs == -1 else ""
    if parameter.param_type_name == "argument":
        name = (parameter.metavar or parameter.name).upper().strip("[].")
        return f"`{name if parameter.required else f'[{name}]'}{more}`"
    value = "" if parameter.is_flag else f" {parameter.metavar}{more}"
    return ", ".join(f"`{flag}{value}`" for flag in (*parameter.opts, *parameter.secondary_opts))


def _help(parameter: Any) -> str:
    default = f" Default: {parameter.default}." if parameter.default else ""
    return re.sub(r"\[default: (.*)\]", r"Default: \1.", parameter.help) + default


def _settings() -> Iterator[str]:
    yield (
        "## Settings\n\nThe fields of `redhanded.yaml`, and the keyword arguments of `scan`. "
        "[Settings](reference/settings.md) has their meanings and defaults."
    )
    schema = Options.model_json_schema()
    flags = {each.name: _usage(each) for each in PROGRAM.commands["scan"].params}
    yield table(
        ["setting", "value", "on the command line"],
        [
            [f"`{name}`", _type(field, schema["$defs"]), flags.get(name, "")]
            for name, field in schema["properties"].items()
        ],
    )


def _type(field: dict[str, Any], known: dict[str, Any]) -> str:
    if "$ref" in field:
        return _type(known[field["$ref"].rpartition("/")[2]], known)
    if "anyOf" in field:
        kinds = (_type(each, known) for each in field["anyOf"] if each.get("type") != "null")
        return " or ".join(kinds)
    if "enum" in field:
        return ", ".join(f"`{each}`" for each in field["enum"])
    if "properties" in field:
        return "{" + ", ".join(f"`{name}`" for name in field["properties"]) + "}"
    kind = _TYPES.get(field["type"], field["type"])
    if isinstance(inner := field.get("items") or field.get("additionalProperties"), dict):
        return f"{kind} of {_type(inner, known)}"
    bounds = (f"{word} {field[key]:,}" for key, word in _BOUNDS.items() if key in field)
    return " ".join([kind, *bounds])


def _signature(name: str, function: Callable[..., Any]) -> str:
    """With the types as the source spells them, since their `repr` varies with the Python."""
    (node,) = ast.parse(textwrap.dedent(inspect.getsource(function))).body
    assert isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) and node.returns
    arguments = (each for each in ast.walk(node.args) if isinstance(each, ast.arg))
    types = {each.arg: _spelled(each.annotation) for each in arguments if each.annotation}
    parts: list[str] = []
    for each in inspect.signature(function).parameters.values():
        if each.kind is each.KEYWORD_ONLY and "*" not in parts:
            parts.append("*")
        if each.name in types:
            stars = "**" if each.kind is each.VAR_KEYWORD else ""
            value = json.dumps(each.default) if isinstance(each.default, str) else each.default
            default = "" if each.default is each.empty else f" = {value}"
            parts.append(f"{stars}{each.name}: {types[each.name]}{default}")
    end = f") -> {_spelled(node.returns)}: ..."
    line = f"def {name}({', '.join(parts)}{end}"
    if len(line) > _WIDTH:
        line = "\n".join([f"def {name}(", *(f"    {part}," for part in parts), end])
    return f"```python\n{line}\n```"


def _spelled(annotation: ast.expr) -> str:
    text = ast.unparse(annotation)
    for alias, meaning in _ALIASES.items():
        text = text.replace(alias, meaning)
    return text


def _function(title: str, function: Callable[..., Any]) -> Iterator[str]:
    yield f"### {title}"
    yield _signature(title.rpartition(".")[2], function)
    yield _about(function)


def _about(value: object) -> str:
    return "\n\n".join(" ".join(p.split()) for p in (inspect.getdoc(value) or "").split("\n\n"))


def _python() -> Iterator[str]:
    yield "## Python"
    yield "[Use it from Python](guides/python.md) shows these at work, and their results."
    public = {name: getattr(redhanded, name) for name in redhanded.__all__}
    for name in dict.fromkeys(("scan", "resume", "rejudge", "replay", *public)):
        if inspect.isfunction(value := public[name]) and not inspect.iscoroutinefunction(value):
            yield from _function(f"redhanded.{name}", value)
            if f"a{name}" in public:
                yield f"`redhanded.a{name}` is the same, to `await`."
    for name in testing.__all__:
        yield from _function(f"redhanded.testing.{name}", getattr(testing, name))
    yield f"### redhanded.Run\n\n{_about(redhanded.Run)} `path` is its folder."
    members = {name: each for name, each in vars(redhanded.Run).items() if name[0] != "_"}
    yield table(
        ["attribute", "type", "meaning"],
        [
            [f"`{name}`", f"`{_returned(each.fget)}`", _about(each)]
            for name, each in members.items()
            if isinstance(each, property)
        ],
    )
    for name, each in members.items():
        if inspect.isfunction(each):
            yield from _function(f"Run.{name}", each)
    yield "### Errors"
    yield table(
        ["error", "base", "meaning"],
        [
            [f"`redhanded.{name}`", f"`{each.__base__.__name__}`", _about(each)]
            for name, each in public.items()
            if isinstance(each, type) and issubclass(each, Exception)
        ],
    )


def _returned(function: Any) -> str:
    return _signature("f", function).partition(" -> ")[2].partition(": ...")[0]


def _plugins() -> Iterator[str]:
    yield (
        "## Plugins\n\nA function becomes a plugin by a decorator, or by an entry point of its "
        "package. [Write a plugin](guides/plugins.md#the-four-kinds) describes each kind."
    )
    yield table(
        ["decorator", "entry-point group", "meaning"],
        [
            [f"`@redhanded.plugin.{name}`", f"`redhanded.{name}s`", _about(getattr(plugin, name))]
            for name in plugin.__all__
        ],
    )


def page() -> str:
    head = "# Reference\n\n<!-- Generated by: make docs -->"
    return "\n\n".join([head, *_commands(), *_settings(), *_python(), *_plugins()]) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
