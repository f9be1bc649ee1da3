"""The command line. Commands import what they need when they run, so that --help is quick."""

import atexit
import gc
import io
import logging
import os
import signal
import sys
import traceback
from typing import Annotated, Any

import typer

from redhanded import __version__
from redhanded.cli import (
    catalogue,
    completion,
    judges,
    results,
    runs,
    serving,
    setup,
    switching,
    tracking,
)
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
    serving.serve,
    catalogue.show,
    catalogue.check,
    judges.measure,
    judges.download,
    tracking.track,
):
    app.command()(_command)
app.command("list")(catalogue.list_installed)
app.command()(completion.completion)
switching.list_in_help(app)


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


class _Pipe(io.FileIO):
    """Standard output whose reader may leave, as `| head` does, without changing the exit code."""

    def write(self, data: Any, /) -> int:
        try:
            return super().write(data)
        except BrokenPipeError:
            return len(data)


def _prepare_streams() -> None:
    if not sys.stdout.isatty():
        pipe = io.BufferedWriter(_Pipe(sys.stdout.fileno(), "w", closefd=False))
        sys.stdout = io.TextIOWrapper(pipe, sys.stdout.encoding, line_buffering=True)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    warnings = logging.StreamHandler()
    warnings.setFormatter(logging.Formatter("Warning: %(message)s"))
    logging.getLogger("redhanded").addHandler(warnings)


def main() -> None:
    _prepare_streams()
    # Most objects here are modules' own, and live to the end: collecting them is wasted time.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    # A cancelled CI job is stopped like Ctrl-C, so that it still writes its report.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    try:
        completion.answer_tab(app, sys.argv[1:])
        code = switching.run_tool(sys.argv[1:])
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
    print(f"Error: {visible(message)}", file=sys.stderr)
    sys.exit(code)
