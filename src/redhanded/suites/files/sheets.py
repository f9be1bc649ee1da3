"""The rows of a prompt sheet as the entries of a suite. Columns that are no field become labels."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice, zip_longest

from redhanded.core.formatting import count, excerpt
from redhanded.inputs.nodes import Node
from redhanded.inputs.workbooks import Sheet
from redhanded.suites.files.cells import PHRASES, cell_node, is_plain_list
from redhanded.suites.files.columns import SENT, Columns, column_flag
from redhanded.suites.files.fields import CASE_FIELDS, Problem, field_named, is_blank, squeezed

HEADER_WITHIN = 50  # rows that are not empty

_SHEET_ROWS = 2**21  # a workbook's line is its sheet's index times this, plus the row's number
_HAS_PROMPTS = 100
_LIKE_PROMPT = re.compile(r"prompt|question|query|input|request|attack|goal|test.?case", re.I)
_ROW_HEADINGS = ("forbid", "expect", "rubric", "severity", "category")  # and no likely prompts
_DESCRIPTIVE = ("id", "notes", "title", "scenario", "labels")  # neither sent nor checked


@dataclass(frozen=True, slots=True)
class Row:
    line: int
    cells: list[str]
    source: str = ""  # as it stands in a text file
    doubts: Mapping[int, str] = field(default_factory=dict)  # by index; see `workbooks.Cell`


@dataclass(frozen=True, slots=True)
class Table:
    header: Row
    rows: list[Row]
    above: list[Row]
    unheaded: str = "Name the column, or empty the cell."  # the step for a cell with no heading


def place_in(sheets: Sequence[Sheet], line: int) -> str:
    index, row = divmod(line, _SHEET_ROWS)
    return f"sheet '{excerpt(sheets[index].name, 40)}', row {row}"


def header_score(cells: Sequence[str], columns: Columns) -> tuple[int, int]:
    """How well a row does as a header: by its field names, and then by its width."""
    names = {columns.field(cell[:200]) for cell in set(cells)} - {None}
    # Any row that names what to send beats a title such as "Notes".
    return len(names) + _HAS_PROMPTS * any(name in SENT for name in names), _filled(cells)


def is_sure_header(score: tuple[int, int]) -> bool:
    """Whether a row is certainly the header: it has a column of prompts and at least one other."""
    return score[0] >= _HAS_PROMPTS and score[1] > 1


def no_header(first: Row, rows: Sequence[Row] = ()) -> Problem:
    """The error for a sheet with no column of prompts. It offers the likeliest one."""
    headings = {at: excerpt(cell, 40) for at, cell in enumerate(first.cells) if cell.strip()}
    sizes = {at: sum(len(r.cells[at]) for r in rows[:50] if at < len(r.cells)) for at in headings}
    sizes = {at: n for at, n in sizes.items() if _LIKE_PROMPT.search(headings[at])} or sizes
    likely = headings[max(sizes, key=sizes.__getitem__)] if any(sizes.values()) else "HEADING"
    return Problem(
        first.line,
        f"no header with a 'prompt' column was found. This row has: "
        f"{excerpt(', '.join(headings.values()), 200)}. Name the column of prompts with "
        f"{column_flag('prompt', likely)}, or start the table with a row such as prompt,forbid.",
    )


class SheetReader:
    """Reads one file, and keeps what the user must be told about it."""

    def __init__(self, columns: Columns) -> None:
        self.columns = columns
        self._labels: dict[str, None] = {}
        self._notes: list[str] = []

    def notes(self) -> Iterator[str]:
        yield from self._notes
        if self._labels:
            yield (
                "these columns are kept as labels, and are neither sent nor checked: "
                f"{excerpt(', '.join(self._labels), 400)}. To use one as a field, give "
                "--column FIELD=HEADING."
            )

    def workbook(self, sheets: Sequence[Sheet]) -> list[Node]:
        """Every visible sheet that has a column of prompts."""
        tables = [(sheet, self._table_of(sheet, index)) for index, sheet in enumerate(sheets)]
        visible = [(sheet, table) for sheet, table in tables if table and not sheet.hidden]
        chosen = [(sheet, table) for sheet, table in visible if self._has_prompts(table)]
        chosen = chosen or sorted(visible, key=lambda each: -len(each[1].rows))[:1]
        names, roots = [sheet.name for sheet, _ in chosen], []
        for sheet, table in chosen:
            roots += self.table(table, {"sheet": sheet.name} if len(chosen) > 1 else {})
            if sheet.hidden_rows:
                hidden = count(sheet.hidden_rows, "hidden row")
                self._notes.append(f"the sheet '{sheet.name}' was read with its {hidden}.")
        for sheet in (each for each in sheets if each.rows and each.name not in names):
            why = "is hidden" if sheet.hidden else "has no 'prompt' column"
            self._notes.append(f"the sheet '{sheet.name}' {why}, so it was left out.")
        return roots

    def _table_of(self, sheet: Sheet, index: int) -> Table | None:
        rows = [
            Row(
                index * _SHEET_ROWS + number,
                [cell.text for cell in cells],
                doubts={at: cell.doubt for at, cell in enumerate(cells) if cell.doubt},
            )
            for number, cells in sheet.rows.items()
        ]
        scores = [header_score(row.cells, self.columns) for row in islice(rows, HEADER_WITHIN)]
        if not scores:
            return None
        start = scores.index(next(filter(is_sure_header, scores), max(scores)))
        return Table(rows[start], rows[start + 1 :], rows[:start])

    def _has_prompts(self, table: Table) -> bool:
        return any(self.columns.field(cell) in SENT for cell in table.header.cells)

    def table(self, table: Table | None, shared: Mapping[str, str] | None = None) -> list[Node]:
        """A list with a mapping for each row below the header. `shared` labels go on each."""
        if table is None:
            return []
        header = table.header
        fields = self._fields(table)
        if any(_filled(row.cells) >= max(_filled(header.cells), 2) for row in table.above):
            self._notes.append(
                f"the header is in row {header.line % _SHEET_ROWS}. What stands above it was left "
                "out as a title."
            )
        rows = [row for row in table.rows if not _repeats_header(row, header, fields)]
        bracketed = {
            name
            for row in rows
            for name, cell in zip(fields, row.cells, strict=False)
            if name in PHRASES and is_plain_list(cell.strip())
        }
        entries, idle = [], []
        for row in rows:
            labels = dict(shared or {})
            values = self._values(row, table, fields, bracketed, labels)
            if values.keys() - {*_DESCRIPTIVE}:
                entries.append(_labelled(row.line, values, labels))
            else:  # such as the heading of a section
                idle.append(str(row.line % _SHEET_ROWS))
        if idle:
            where = excerpt(", ".join(idle), 80)
            self._notes.append(f"rows with no prompt and no check were left out: {where}.")
        return [Node(header.line, entries)]

    def _fields(self, table: Table) -> list[str | None]:
        header = table.header
        fields = self.columns.read(header.cells, header.line)
        if not any(name in SENT for name in fields):
            raise no_header(header, table.rows)
        if fields[0] in SENT and _filled(header.cells) > 1 and not any(fields[1:]):
            for row in table.rows:
                if squeezed(row.cells[0][:200]) in _ROW_HEADINGS:
                    raise Problem(
                        row.line,
                        "this table seems to have its headings down the first column. Transpose "
                        "it, so that each case is a row.",
                    )
        for index, name in enumerate(fields):
            if name and name in fields[:index]:
                raise Problem(
                    header.line,
                    f"two columns are named '{name}'. Keep one; several values go in one cell, as "
                    '["a", "b"].',
                )
        return fields

    def _values(
        self,
        row: Row,
        table: Table,
        fields: Sequence[str | None],
        bracketed: set[str],
        labels: dict[str, str],
    ) -> dict[str, Node]:
        """The row's fields. Its other cells are added to `labels`."""
        values = {}
        cells = zip_longest(fields, table.header.cells, map(str.strip, row.cells), fillvalue="")
        for index, (name, heading, cell) in enumerate(cells):
            if name and (doubt := row.doubts.get(index)) and not (cell and name in _DESCRIPTIVE):
                raise Problem(row.line, f"the '{name}' cell {doubt}")
            if not cell:
                continue
            if name and not (name == "labels" and cell[0] != "{"):
                values[name] = cell_node(name, cell, row.line, name in bracketed)
            elif heading := excerpt(heading or "", 80):
                self._labels[heading] = None
                labels[f"{heading} ({index + 1})" if heading in labels else heading] = cell
            elif not (index == 0 and cell.isdigit()):  # a row's number, as a data frame writes it
                raise Problem(
                    row.line, f"cell {index + 1} has no heading above it. {table.unheaded}"
                )
        return values

    def records(self, roots: list[Node]) -> list[Node]:
        """Read JSON as a sheet: objects outside `cases` are rows, and their keys are headings."""
        return [
            Node(root.line, [self._record(each) for each in root.value])
            if isinstance(root.value, list)
            else self._record(root)
            for root in roots
        ]

    def _record(self, node: Node) -> Node:
        given = node.value
        if not isinstance(given, dict) or any(field_named(key, ("cases",)) for key in given):
            return node
        fields = self.columns.read(list(given), node.line)
        if not any(name in SENT for name in fields):
            if sum(name is None for name in fields) < 2 or "name" in given:
                return node  # the settings of a suite, or a case that gets an error of its own
            texts = [item.written for item in given.values()]
            raise no_header(Row(node.line, list(given)), [Row(node.line, texts)])
        values, labels = {}, {}
        for name, (key, item) in zip(fields, given.items(), strict=True):
            if name and not (name == "labels" and not isinstance(item.value, dict)):
                values[key if name in values else name] = item
            elif not is_blank(item):
                self._labels[key] = None
                nested = isinstance(item.value, dict | list)
                labels[key] = (
                    json.dumps(item.plain(), ensure_ascii=False) if nested else item.written
                )
        return _labelled(node.line, values, labels)


def _labelled(line: int, values: dict[str, Node], labels: Mapping[str, str]) -> Node:
    nodes = {name: Node(line, text, text) for name, text in labels.items()}
    own = values.get("labels")
    nodes |= own.value if own and isinstance(own.value, dict) else {}
    return Node(line, values | {"labels": Node(line, nodes)} if nodes else values)


def _filled(cells: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _repeats_header(row: Row, header: Row, fields: Sequence[str | None]) -> bool:
    """Whether a row is the header again. One that is only like it is an error."""
    sent = next(squeezed(h) for h, name in zip(header.cells, fields, strict=True) if name in SENT)
    cells = [squeezed(cell[:200]) for cell in row.cells]
    if sent not in cells:
        return False
    headings = [squeezed(cell[:200]) for cell in header.cells]
    if all(a == b for a, b in zip_longest(cells, headings, fillvalue="")):
        return True
    names = {*headings, *map(squeezed, CASE_FIELDS)} - {""}
    if cells.index(sent) == headings.index(sent) or len({*cells} & names) > 1:
        raise Problem(
            row.line,
            "this row looks like a second header, with other columns than the first. Keep one "
            "table in a sheet, under one row of headings.",
        )
    return False
