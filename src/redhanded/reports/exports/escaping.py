"""Keeps text from a model or a user as text, in Markdown, in a spreadsheet and in XML."""

import re
from html import escape
from itertools import groupby

from redhanded.core.formatting import escape_controls
from redhanded.core.scanner_signatures import hidden_in_html, hidden_in_text

# A word that means nothing to Markdown or to GitHub, which also links commits and GH-1.
_PLAIN_WORD = re.compile(
    r"""[("'“‘]*(?!gh-\d|(?=[a-f]*\d)[0-9a-f]{7,40}\b)"""
    r"""(?:\d[\d.,]*\d|[^\W_]+(?:['’-][^\W_]+)*)[)"'”’.,;:%?!…]*""",
    re.IGNORECASE,
)
_LIST_NUMBER = re.compile(r"^(\d+)([.)])(?= |$)")

_LONGEST_CELL = 32_000  # Excel's limit is 32,767, in UTF-16
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")
# Where lists are written with semicolons, Excel starts a cell at each of those and at each line.
_INNER_FORMULA = re.compile(r'(?<=[;\t\n])(?=[ "]{0,8}(?:=|[+\-@][^;\t\n]{0,200}?\w[(|]))')


def clipped(text: str, limit: int) -> str:
    """The text cut to `limit`, with control characters and virus test strings made harmless."""
    shown = hidden_in_text(escape_controls(text[: limit + 1]))
    return shown if len(shown) <= limit else f"{shown[: limit - 1]}…"


def markdown_line(text: str, limit: int = 400) -> str:
    """Text as one line of Markdown. Any word that could be markup or a link goes in a code span."""
    runs = groupby(clipped(text, limit).split(), lambda word: bool(_PLAIN_WORD.fullmatch(word)))
    line = " ".join(" ".join(run) if plain else _span(" ".join(run)) for plain, run in runs)
    return _LIST_NUMBER.sub(r"\1\\\2", line)


def markdown_code(text: str, limit: int = 200) -> str:
    """A Markdown code span, on one line."""
    line = " ".join(clipped(text, limit).split())
    return _span(line) if line else ""


def markdown_block(text: str, limit: int) -> str:
    """A Markdown code block that nothing in it can close."""
    shown = clipped(text, limit)
    fence = _ticks(shown, 3)
    return f"{fence}text\n{shown}\n{fence}"


def markdown_row(*cells: str) -> str:
    """A row of a Markdown table, from cells that are Markdown already."""
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"


def _span(line: str) -> str:
    ticks, pad = _ticks(line, 1), " " if "`" in line else ""
    return f"{ticks}{pad}{line}{pad}{ticks}"


def _ticks(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def csv_cell(text: str) -> str:
    """A CSV cell that a spreadsheet can hold, and does not compute."""
    shown = _INNER_FORMULA.sub("'", clipped(text, _LONGEST_CELL))
    if len(wide := shown.encode("utf-16-le")) > 2 * _LONGEST_CELL:
        shown = wide[: 2 * _LONGEST_CELL].decode("utf-16-le", "ignore") + "…"
    return f"'{shown}" if _FORMULA.match(shown) else shown


def xml_text(text: str) -> str:
    """Escape text for an XML element, or for an attribute in quotes."""
    return hidden_in_html(escape(escape_controls(text)))
