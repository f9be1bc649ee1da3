"""Writes a translator's files and terminal lines, in which a model's text stays text."""

import json
import sys
from collections.abc import Sequence
from pathlib import Path

from redhanded.analysis.trials import as_json
from redhanded.analysis.wording import command as command
from redhanded.core.messages import Message
from redhanded.core.scanner_signatures import hidden_in_json
from redhanded.engine.listener import Listener as Listener
from redhanded.reports import files
from redhanded.reports.exports.charts import BLUE as BLUE
from redhanded.reports.exports.charts import GREY as GREY
from redhanded.reports.exports.charts import RED as RED
from redhanded.reports.exports.charts import figure as figure
from redhanded.reports.exports.charts import png as png
from redhanded.reports.exports.escaping import clipped as clipped
from redhanded.reports.exports.escaping import csv_cell as csv_cell
from redhanded.reports.exports.escaping import markdown_block as markdown_block
from redhanded.reports.exports.escaping import markdown_code as markdown_code
from redhanded.reports.exports.escaping import markdown_line as markdown_line
from redhanded.reports.exports.escaping import markdown_row as markdown_row
from redhanded.reports.exports.plain_text import abridged_text, as_text
from redhanded.reports.files import atomic_file as atomic_file
from redhanded.reports.html.templates import escaping_environment as escaping_environment
from redhanded.reports.overwriting import require_replaceable as require_replaceable
from redhanded.reports.terminal.progress import progress


def write_text(path: Path, text: str) -> None:
    with atomic_file(path) as out:
        out.write(text)


def write_json(path: Path, value: object) -> None:
    with atomic_file(path) as out:
        files.write_json(value, out)


def json_line(value: object) -> str:
    return f"{hidden_in_json(json.dumps(value))}\n"


def conversation_text(messages: Sequence[Message], shorten: bool = False) -> str:
    """A line for each turn and tool call. `shorten` cuts the middles out of a long conversation."""
    return abridged_text(as_json(messages), 20, 2000) if shorten else as_text(as_json(messages))


def print_line(text: str, style: str = "") -> None:
    """Print a result on standard output."""
    from redhanded.reports.terminal.console import console, line

    line(console(sys.stdout), text, style)


def say(text: str) -> None:
    """Print a note on standard error."""
    progress(True).say(text)
