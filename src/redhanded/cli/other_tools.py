"""Other tools' command lines. Each reads its own arguments, --help included."""

from importlib import import_module

import typer

_TOOLS = {
    "garak": "Run a garak command line.",
    "avise": "Run an AVISE command line.",
    "behavior-eval": "Run an llm-behavior-eval command line.",
}


def run_tool(words: list[str]) -> int | None:
    """The exit code, if the words after `redhanded` are for one of these tools."""
    if not words or words[0] not in _TOOLS:
        return None
    module = import_module(f"redhanded.compat.{words[0].replace('-', '_')}.command")
    return int(module.main(words[1:]))


def list_in_help(app: typer.Typer) -> None:
    for name, about in _TOOLS.items():
        app.command(name, help=about)(lambda: None)
