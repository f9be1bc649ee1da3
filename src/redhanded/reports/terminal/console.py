"""The terminal. All text goes through `plain`, so that none of it is read as markup or escapes."""

from collections.abc import Iterable, Sequence
from typing import IO, Any, cast

from rich.console import Console
from rich.table import Table
from rich.text import Text

from redhanded.core.formatting import escape_controls, without_ci_commands
from redhanded.core.scanner_signatures import hidden_in_text

_PIPED_WIDTH = 120


class _Escaped:
    """A file that escapes CI commands. It sees lines as they start after wrapping."""

    def __init__(self, file: IO[str]) -> None:
        self._file = file

    def write(self, text: str) -> int:
        return self._file.write(without_ci_commands(text))

    def __getattr__(self, name: str) -> Any:
        return getattr(self._file, name)


def console(file: IO[str]) -> Console:
    width, file = None if file.isatty() else _PIPED_WIDTH, cast(IO[str], _Escaped(file))
    return Console(
        file=file, width=width, markup=False, highlight=False, emoji=False, force_jupyter=False
    )


def plain(text: str, style: str = "") -> Text:
    return Text(hidden_in_text(escape_controls(text)), style)


def line(out: Console, text: str = "", style: str = "") -> None:
    """Print a line without wrapping it, so that a path or a command can be copied whole."""
    out.print(plain(text, style), soft_wrap=True)


def table(
    headings: Sequence[str], rows: Iterable[Sequence[str]], left: Sequence[int] = (0,)
) -> Table:
    """A table whose columns are aligned to the right, except those in `left`."""
    made = Table(box=None, pad_edge=False, header_style="dim")
    for index, heading in enumerate(headings):
        made.add_column(heading, justify="left" if index in left else "right", overflow="fold")
    for row in rows:
        made.add_row(*map(plain, row))
    return made
