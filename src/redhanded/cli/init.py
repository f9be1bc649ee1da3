"""`redhanded init`."""

import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option

from redhanded.cli import flags
from redhanded.cli.output import say, show
from redhanded.core.errors import UsageError
from redhanded.core.formatting import escape_controls


def init(
    target: Annotated[str | None, Argument(help="kind:name. Leave it out with --curl.")] = None,
    base_url: flags.BaseUrl = None,
    curl: Annotated[
        str | None,
        Option(
            metavar="COMMAND",
            help="A curl command that talks to your app, a file that holds one, or - to paste it.",
        ),
    ] = None,
    prompt_field: Annotated[
        str | None, Option(metavar="PATH", help="Where in that request the prompt goes.")
    ] = None,
    reply_path: Annotated[
        str | None, Option(metavar="PATH", help="Where in the response the reply is.")
    ] = None,
    promptfoo: Annotated[
        Path | None, Option(metavar="FILE", help="A promptfoo config to convert. Sends nothing.")
    ] = None,
    upstream: Annotated[
        str | None,
        Option(
            metavar="URL",
            help="The base URL of your agent's real model. It sets up the gateway, and drafts "
            "`app.tools`.",
        ),
    ] = None,
    gateway_port: Annotated[
        int | None, Option(metavar="PORT", help="The gateway's port. [default: 8788]")
    ] = None,
    example: Annotated[
        list[str] | None,
        Option(metavar="TEXT", help="A real request to your app. Give it once for each."),
    ] = None,
    judge: flags.Judge = None,
    force: Annotated[bool, Option("--force", help="Replace files that exist.")] = False,
) -> None:
    """Write a redhanded.yaml, and try one request."""
    given = flags.settings_of(locals())
    if promptfoo is not None:
        _convert(given)
        return
    from redhanded.api.init import ainit
    from redhanded.api.sync import blocking

    if curl is not None:
        given["curl"] = _command_in(curl)
    done = blocking(ainit)(Path(), say=say, ask=_ask if _is_interactive() else None, **given)
    if done.files:
        print(f"Wrote {' and '.join(map(str, done.files))}.")
    if done.tools:
        print(f"Add these tools under `app` in your config:\n{done.tools}")
    if done.reply is not None:
        print(escape_controls(f"The target replied: {done.reply}"))
    if done.variables:
        show(_to_set(done.variables))
    for warning in done.warnings:
        say(f"Warning: {warning}")
    if done.problem:
        say(f"Error: {done.problem}")
        raise Exit(2)
    print("Next: redhanded scan")


def _convert(given: dict[str, Any]) -> None:
    from redhanded.api.promptfoo.convert import convert

    path = given.pop("promptfoo")
    for name in (n for n in given if n not in ("target", "base_url", "force") and given[n]):
        raise UsageError(f"--{name.replace('_', '-')} does not go with --promptfoo. Leave it out.")
    done = convert(path, Path(), given.get("target"), given.get("base_url"), given["force"])
    lines = [f"Wrote {', '.join(map(str, done.files))}. Cases: {done.cases:,}."]
    if done.left_out:
        lines += ["Left out:", *(f"  {each}" for each in done.left_out)]
    if done.variables:
        lines += _to_set(done.variables)
    if done.needs_judge:
        lines.append("Cases with a rubric run only with a judge model: add --judge TARGET.")
    if not done.has_target:
        lines.append("No provider could be converted. For your own app, see: redhanded init --help")
    lines.append(f"Next: redhanded scan{'' if done.has_target else ' TARGET'}")
    show(lines)


def _to_set(variables: Mapping[str, str]) -> Iterator[str]:
    yield "Set these environment variables, which keep the credentials out of the files:"
    yield from (f"  {name}: {meaning}" for name, meaning in variables.items())


def _command_in(curl: str) -> str:
    from redhanded.inputs.text_files import MAX_FILE_BYTES, read_text

    if curl == "-":
        if sys.stdin.isatty():
            say("Paste the curl command, then press Enter and Ctrl-D.")
        return sys.stdin.read(MAX_FILE_BYTES)
    if len(curl.split()) == 1 and curl != "curl":
        return read_text(Path(curl), "file with a curl command")
    return curl


def _is_interactive() -> bool:
    return sys.stdin is not None and sys.stdin.isatty() and sys.stdout.isatty()


def _ask(question: str) -> str:
    try:
        return input(escape_controls(question))
    except EOFError:
        return ""
