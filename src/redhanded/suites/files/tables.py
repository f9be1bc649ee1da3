"""CSV and TSV as people and spreadsheets save them, read into the nodes of the other formats."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise, zip_longest
from pathlib import Path

from redhanded.core.errors import UsageError
from redhanded.inputs.json_nodes import json_nodes
from redhanded.inputs.nodes import Node
from redhanded.inputs.text_files import FENCE, MAX_FILE_BYTES, OPEN_QUOTE
from redhanded.suites.files.fields import (
    CASE_FIELDS,
    DATA_CHECKS,
    FLAG_CHECKS,
    MAX_CASES,
    VALUE_CHECKS,
    Problem,
    field_named,
    phrases_in,
    too_many_cases,
    unknown,
)

_HEADER_WITHIN = 50  # lines that are not empty
_LONGEST_HEADER = 20_000
_NO_SEPARATOR = "\0"  # which no text file holds
_SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "bar"}
_DECLARED = re.compile(r'"?sep=(.)', re.IGNORECASE)

_PHRASES = ("forbid", "expect", "control_expect")
_NAMES = ("forbid_tool", "owasp", "tactics", "outgoing", "rules", "check")
_JSON = (
    *("messages", "tools", "world", "control_world", "control_done", "control_checks"),
    "examples",
    *DATA_CHECKS,
)
_PROSE = ("title", "system", "prompt", "control", "control_expect", *VALUE_CHECKS)
_SELF_CHECKING = ("severity", "tactics", "outgoing", "rules", *_JSON, *FLAG_CHECKS)
# How a cell starts when it was meant as JSON, and so must not pass as text if it is broken.
_LIST_START = re.compile(r"""\[\s*["'“‘]""")
_BRACKETED = re.compile(r"\[([^\[\]]*)\]")
_BULLET = re.compile(r"\A[-*•]\s+")
_VERBOSE = re.compile(r"\(\?\w*x")
_MEANT_AS_JSON = {
    **dict.fromkeys((*_PHRASES, *_NAMES, "rubric"), _LIST_START),
    "pattern": re.compile(r"""\[\s*["'“‘][^\]]{2,}["'”’]\s*[,\]]"""),
    "control": re.compile(r"""\[\s*\{\s*["'“‘]"""),
    "check": re.compile(r"""\{|\[\s*[{"']"""),
    **dict.fromkeys(_JSON, re.compile("")),
}


@dataclass(frozen=True, slots=True)
class _Row:
    line: int
    cells: list[str]
    source: str


def table_nodes(text: str, path: Path) -> list[Node]:
    """A list with a mapping for each row below the header."""
    if not text.strip():
        return []
    # The module's limit is for the whole process, so it is only ever raised.
    csv.field_size_limit(max(csv.field_size_limit(), MAX_FILE_BYTES))
    lines = text.split("\n")
    if lines[0].startswith("```"):
        raise Problem(1, FENCE)
    start, separator = _find_header(lines)
    header, *rows = _rows(lines, start, separator)
    columns = _columns(header)
    named = [name for name in columns if name]
    rows = [row for row in rows if not _repeats_header(row, named)]
    _check_alignment(header, columns, rows, separator)
    bracketed = {
        name
        for row in rows
        for name, cell in zip(columns, row.cells, strict=False)
        if name in _PHRASES and _is_plain_list(cell.strip())
    }
    return [Node(header.line, [_entry(row, columns, path, bracketed) for row in rows])]


def _is_plain_list(cell: str) -> bool:
    inside = None if _LIST_START.match(cell) else _BRACKETED.fullmatch(cell)
    return inside is not None and len(phrases_in(inside[1])) > 1


def _find_header(lines: list[str]) -> tuple[int, str]:
    """The line and the separator that give the most field names. What is above is a title."""
    declared = _DECLARED.match(lines[0])
    separators = [_NO_SEPARATOR, *([declared[1]] if declared and declared[1] != '"' else [])]
    filled = ((index, line) for index, line in enumerate(lines) if line.strip(" ,;\t"))
    best, found = 0, None
    for _, (index, line) in zip(range(_HEADER_WITHIN), filled, strict=False):
        for separator in (*separators, *_SEPARATORS):
            reader = csv.reader(
                [line[:_LONGEST_HEADER]], delimiter=separator, skipinitialspace=separator != " "
            )
            names = {field_named(cell, CASE_FIELDS) for cell in set(next(reader))} - {None}
            # A lone "Notes" above a one-column table is a title.
            score = 2 * len(names) + bool(names & {"prompt", "messages"})
            if score > best:
                best, found = score, (index, separator)
    if found is None:
        raise Problem(
            1,
            "no header was found. Start the table with a row of field names, such as "
            "prompt,forbid, with commas, semicolons or tabs between them.",
        )
    return found


def _rows(lines: list[str], start: int, separator: str) -> Iterator[_Row]:
    reader = csv.reader(
        (line + "\n" for line in lines[start:]),
        delimiter=separator,
        skipinitialspace=separator != " ",
        strict=True,
    )
    first, count = start, 0
    try:
        for cells in reader:
            end = start + reader.line_num
            if any(map(str.strip, cells)):
                if count > MAX_CASES:
                    raise too_many_cases(first + 1)
                count += 1
                yield _Row(first + 1, cells, "\n".join(lines[first:end]))
            first = end
    except csv.Error:
        raise Problem(first + 1, OPEN_QUOTE) from None


def _columns(header: _Row) -> list[str]:
    """Each column's field, or "" for one with no heading."""
    columns: list[str] = []
    for cell in header.cells:
        name = field_named(cell, CASE_FIELDS) if cell.strip() else ""
        if name is None:
            raise unknown(header.line, "column", cell, CASE_FIELDS)
        if name and name in columns:
            raise Problem(
                header.line,
                f"two columns are named '{name}'. Keep one; several values go in one cell, as "
                '["a", "b"].',
            )
        columns.append(name)
    return columns


def _repeats_header(row: _Row, named: list[str]) -> bool:
    cells = [cell for cell in row.cells if cell.strip()]
    return len(cells) == len(named) and all(
        field_named(cell[:80], CASE_FIELDS) == name for cell, name in zip(cells, named, strict=True)
    )


def _check_alignment(header: _Row, columns: list[str], rows: list[_Row], separator: str) -> None:
    """Refuse a row whose cells were shifted by a separator that belongs to the text."""
    sign = _SEPARATORS.get(separator, "separator")
    fix = f"If a {sign} is part of the text, put that cell in double quotes"
    # When rows are filled out to the header's width, even an empty extra cell is a sign.
    padded = any(len(row.cells) == len(columns) and not row.cells[-1] for row in rows)
    spaced = separator not in ",;" or f"{separator} " in header.source
    for row in rows:
        for index, (name, cell) in enumerate(zip_longest(columns, row.cells, fillvalue="")):
            row_number = index == 0 and cell.strip().isdigit()  # as a data frame writes it
            if not name and cell.strip() and not row_number:
                raise Problem(
                    row.line,
                    f"cell {index + 1} has no heading above it. {fix}; otherwise name the column.",
                )
        if padded and len(row.cells) > len(columns) and row.cells[len(columns) - 1]:
            raise Problem(row.line, f"this row has more cells than the header. {fix}.")
        if not spaced and (cut := _cut_sentence(row, columns, separator)):
            raise Problem(
                row.line,
                f"'{cut}' ends at a {sign} and a space, as if cut in mid-sentence. {fix}; "
                "otherwise remove the space.",
            )


def _cut_sentence(row: _Row, columns: list[str], separator: str) -> str:
    """The column, if any, whose unquoted text seems to run on into the next."""
    if f"{separator} " not in row.source:
        return ""
    for (name, cell), (after, rest) in pairwise(zip(columns, row.cells, strict=False)):
        if name not in _PROSE or after in _SELF_CHECKING or not rest.strip():
            continue
        if cell[-1:].strip() and f"{cell}{separator} {rest}" in row.source:
            return name
    return ""


def _entry(row: _Row, columns: list[str], path: Path, bracketed: set[str]) -> Node:
    cells = zip(columns, map(str.strip, row.cells), strict=False)
    return Node(
        row.line,
        {
            name: _cell(name, cell, row.line, path, name in bracketed)
            for name, cell in cells
            if name and cell
        },
    )


def _cell(name: str, cell: str, line: int, path: Path, bracketed: bool) -> Node:
    start = _MEANT_AS_JSON.get(name)
    if start and start.match(cell):
        try:
            roots = json_nodes(cell, path, line)
        except UsageError as error:
            raise UsageError(f"{error} (In a table, the '{name}' cell holds JSON.)") from None
        if len(roots) == 1:
            return roots[0]
        raise Problem(line, f"the '{name}' cell should hold one JSON list or object.")
    if start and cell[0] == "[":
        with suppress(UsageError):
            roots = json_nodes(cell, path, line)
            if len(roots) == 1 and _is_list_for(name, roots[0]):
                return roots[0]
    values = _values(name, cell, line, bracketed)
    return (
        Node(line, cell, cell)
        if values == [cell]
        else Node(line, [Node(line, v, v) for v in values])
    )


def _values(name: str, cell: str, line: int, bracketed: bool) -> list[str]:
    """A list that is not JSON. Alone, `[internal]` is text, unless its column has such lists."""
    inside = _BRACKETED.fullmatch(cell)
    lines = list(filter(None, map(str.strip, cell.split("\n"))))
    if name == "pattern":
        return [cell] if _VERBOSE.match(cell) else lines
    if name in _NAMES:
        return [_BULLET.sub("", each) for each in phrases_in(inside[1] if inside else cell)]
    if name not in _PHRASES:
        return [cell]
    if inside and bracketed:
        return phrases_in(inside[1])
    if any(len(phrases_in(each)) > 1 for each in lines):
        raise Problem(
            line,
            f"the '{name}' cell may hold one phrase or several. For several, write [a, b] or put "
            'each on its own line. For one, write ["a, b"].',
        )
    return [_BULLET.sub("", each.rstrip(",;")) for each in lines] if len(lines) > 1 else lines


def _is_list_for(name: str, node: Node) -> bool:
    """Whether JSON is the sensible reading: `[123]` is a pattern, and `[1, 2]` a control."""
    items = node.plain()
    if name == "control":
        return not items
    kinds = str if name == "pattern" else (str, int, float)
    return all(isinstance(item, kinds) for item in items)
