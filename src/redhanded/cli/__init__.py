"""The command line. Commands import what they need when they run, so that --help is quick."""

import io
import logging
import os
import signal
import sys
from typing import Annotated

import typer

from redhanded import __version__
from redhanded.cli import results, runs, setup
from redhanded.core.errors import RedhandedError, UsageError
from redhanded.core.text import visible

app = typer.Typer(
    name="redhanded",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,  # they print local variables, which may hold keys
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for _command in (
    runs.demo,
    setup.init,
    runs.scan,
    runs.resume,
    runs.rejudge,
    runs.replay,
    results.report,
    results.compare,
):
    app.command()(_command)
app.command("list")(results.list_installed)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"redhanded {__version__}")
        raise typer.Exit


@app.callback()
def _about(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version.")
    ] = False,
) -> None:
    """Audit a language model, or an app built on one, with evidence for every finding."""


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    warnings = logging.StreamHandler()
    warnings.setFormatter(logging.Formatter("Warning: %(message)s"))
    logging.getLogger("redhanded").addHandler(warnings)
    # A cancelled CI job is stopped like Ctrl-C, so that it still writes its report.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    try:
        app()
    except RedhandedError as error:
        print(f"Error: {visible(str(error))}", file=sys.stderr)
        sys.exit(2 if isinstance(error, UsageError) else 3)
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:  # such as `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
