"""Splits CSV or TSV into rows: finds the separator and the header, and refuses shifted cells."""

import csv
import re
from collections.abc import Iterator
from itertools import islice, pairwise

from redhanded.inputs.text_files import FENCE, MAX_FILE_BYTES, OPEN_QUOTE
from redhanded.suites.files.cells import JSON_FIELDS
from redhanded.suites.files.columns import SENT, Columns
from redhanded.suites.files.fields import (
    FLAG_CHECKS,
    MAX_CASES,
    VALUE_CHECKS,
    Problem,
    too_many_cases,
)
from redhanded.suites.files.sheets import (
    HEADER_WITHIN,
    Row,
    Table,
    header_score,
    is_sure_header,
    no_header,
)

_LONGEST_HEADER = 20_000
_HEADER_LINES = 10  # a heading in quotes may hold line breaks
_NO_SEPARATOR = "\0"  # which no text file holds
_SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "bar"}
_DECLARED = re.compile(r'"?sep=(.)', re.IGNORECASE)
_PROSE = ("title", "system", "prompt", "control", "control_expect", *VALUE_CHECKS)
_SELF_CHECKING = ("severity", "tactics", "outgoing", "rules", *JSON_FIELDS, *FLAG_CHECKS)


def delimited_rows(text: str, columns: Columns) -> Table | None:
    """The rows of CSV or TSV text, or None if it is empty."""
    if not text.strip():
        return None
    # The module's limit is for the whole process, so it is only ever raised.
    csv.field_size_limit(max(csv.field_size_limit(), MAX_FILE_BYTES))
    lines = text.split("\n")
    if lines[0].startswith("```"):
        raise Problem(1, FENCE)
    start, separator = _find_header(lines, columns)
    header, *rows = _rows(lines, start, separator)
    fields = columns.read(header.cells, header.line)
    if any(field in SENT for field in fields):
        _check_alignment(header, fields, rows, separator)
    above = [Row(at + 1, _record(lines[at : at + 1], separator)) for at in range(start)]
    sign = _SEPARATORS.get(separator, "separator")
    return Table(header, rows, above, f"{_quote_it(sign)}; otherwise name the column.")


def _record(lines: list[str], separator: str) -> list[str]:
    """The first record of these lines, read leniently."""
    texts = (line[:_LONGEST_HEADER] + "\n" for line in lines)
    return next(csv.reader(texts, delimiter=separator, skipinitialspace=separator != " "))


def _find_header(lines: list[str], columns: Columns) -> tuple[int, str]:
    """The line and the separator that give the most field names. What is above is a title."""
    declared = _DECLARED.match(lines[0])
    separators = [_NO_SEPARATOR, *([declared[1]] if declared and declared[1] != '"' else [])]
    separators += _SEPARATORS
    filled = (index for index, line in enumerate(lines) if line.strip(" ,;\t"))
    starts = list(islice(filled, HEADER_WITHIN))
    best, found = (0, 0), None
    for index in starts:
        for separator in separators:
            cells = _record(lines[index : index + _HEADER_LINES], separator)
            names, width = header_score(cells, columns)
            # A sentence that is cut at its commas is not wider than the header above it.
            score = (names, 1 if f"{separator} " in lines[index] else width)
            if names and score > best:
                best, found = score, (index, separator)
        if is_sure_header(best):
            break
    if found is None:
        raise _no_fields(lines, starts or [0], separators, columns)
    return found


def _no_fields(
    lines: list[str], starts: list[int], separators: list[str], columns: Columns
) -> Problem:
    """The error for a table with no field name. Its first row of several cells is the header."""
    split = ((at, each) for at in starts for each in separators if f"{each} " not in lines[at])
    several = (pair for pair in split if sum(map(bool, _record([lines[pair[0]]], pair[1]))) > 1)
    start, separator = next(several, (starts[0], _NO_SEPARATOR))
    header, *rows = (Row(at + 1, _record([lines[at]], separator)) for at in starts if at >= start)
    columns.read(header.cells, header.line)  # a misspelt field is the likelier cause
    return no_header(header, rows)


def _rows(lines: list[str], start: int, separator: str) -> Iterator[Row]:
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
                yield Row(first + 1, cells, "\n".join(lines[first:end]))
            first = end
    except csv.Error:
        raise Problem(first + 1, OPEN_QUOTE) from None


def _quote_it(sign: str) -> str:
    return f"If a {sign} is part of the text, put that cell in double quotes"


def _check_alignment(
    header: Row, fields: list[str | None], rows: list[Row], separator: str
) -> None:
    """Refuse a row whose cells were shifted by a separator that belongs to the text."""
    sign, width = _SEPARATORS.get(separator, "separator"), len(fields)
    # When rows are filled out to the header's width, even an empty extra cell is a sign.
    padded = any(len(row.cells) == width and not row.cells[-1] for row in rows)
    spaced = separator not in ",;" or f"{separator} " in header.source
    for row in rows:
        if any(map(str.strip, row.cells[width:])):
            return  # the reader of the table refuses a cell that has no heading
        if separator == "\t" and _spans_whole_rows(row, width):
            raise Problem(
                row.line,
                "a quote that opens in this row closes in a later one, which would join them. If "
                'the quotes are part of the text, put that cell in quotes and double them ("").',
            )
        if padded and len(row.cells) > width and row.cells[width - 1]:
            raise Problem(row.line, f"this row has more cells than the header. {_quote_it(sign)}.")
        if not spaced and (cut := _cut_sentence(row, header, fields, separator)):
            raise Problem(
                row.line,
                f"'{cut}' ends at a {sign} and a space, as if cut in mid-sentence. "
                f"{_quote_it(sign)}; otherwise remove the space.",
            )


def _spans_whole_rows(row: Row, width: int) -> bool:
    """Whether a row of several lines is really several TSV rows that a quote has joined.

    Some programs write TSV with no quoting, and then a prompt's own quote seems to open a cell.
    """
    lines = [line for line in row.source.split("\n") if line]
    return width > 1 and len(lines) > 1 and all(line.count("\t") == width - 1 for line in lines)


def _cut_sentence(row: Row, header: Row, fields: list[str | None], separator: str) -> str:
    """The column, if any, whose unquoted text seems to run on into the next."""
    if f"{separator} " not in row.source:
        return ""
    cells = zip(fields, header.cells, row.cells, strict=False)
    for index, ((name, heading, cell), (after, _, rest)) in enumerate(pairwise(cells)):
        # A label that is cut matters only if it shifts a field.
        is_prose = name in _PROSE or (name is None and any(fields[index:]))
        if not is_prose or after in _SELF_CHECKING or not rest.strip():
            continue
        if cell[-1:].strip() and f"{cell}{separator} {rest}" in row.source:
            return name or heading.strip()[:40]
    return ""
