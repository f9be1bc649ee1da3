"""The command line. Commands import what they need when they run, so that --help is quick."""

import atexit
import gc
import logging
import os
import signal
import sys
import traceback
from typing import Annotated

import typer

from redhanded import __version__
from redhanded.cli import catalogue, completion, init, other_tools, results, runs, streams
from redhanded.core.errors import RedhandedError, UsageError
from redhanded.core.formatting import escape_controls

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
    init.init,
    runs.scan,
    runs.review,
    runs.resume,
    runs.rejudge,
    runs.replay,
    results.report,
    results.compare,
    results.serve,
    catalogue.show,
    catalogue.check,
    catalogue.measure,
    catalogue.download,
    results.track,
):
    app.command()(_command)
app.command("list")(catalogue.list_installed)
app.command()(completion.completion)
other_tools.list_in_help(app)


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
    streams.prepare()
    warnings = logging.StreamHandler()
    warnings.setFormatter(logging.Formatter("Warning: %(message)s"))
    logging.getLogger("redhanded").addHandler(warnings)
    # Most objects here are modules' own, and live to the end: collecting them is wasted time.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    # A cancelled CI job or a closed terminal acts like Ctrl-C, so that the report is written.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) == signal.SIG_DFL:
        signal.signal(signal.SIGHUP, signal.getsignal(signal.SIGTERM))
    try:
        completion.answer_tab(app, sys.argv[1:])
        code = other_tools.run_tool(sys.argv[1:])
        sys.exit(app() if code is None else code)
    except RedhandedError as error:
        _leave(str(error), 2 if isinstance(error, UsageError) else 3)
    except OSError as error:
        # What is still to be written goes nowhere, or Python would fail on it again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        _leave(f"{error}. Check the path and the room on its disk.", 2)
    except KeyboardInterrupt:
        sys.exit(130)
    except Exception:  # Python's own exit code for a crash is 1, which here means a finding
        traceback.print_exc()
        _leave("This is a fault in redhanded. Please report it, with the lines above.", 3)


def _leave(message: str, code: int) -> None:
    print(f"Error: {escape_controls(message)}", file=sys.stderr)
    sys.exit(code)
