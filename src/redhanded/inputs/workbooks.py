"""The sheets of an Excel workbook, with each cell as the text that it shows."""

import datetime
import re
import warnings
import zipfile
from collections import defaultdict
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from io import BytesIO
from typing import Any, NamedTuple

from redhanded.core.errors import UsageError

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")
MAX_UNPACKED_BYTES = 100 * 2**20

_EXACT_BELOW = 10**15  # a spreadsheet keeps 15 digits of a number
_AS_TEXT = "Format the cell as text, and type it again."
_UNCALCULATED = "is a formula with no stored result. Open the workbook, recalculate it and save it."
# Number formats that read the same everywhere: 007, 1.50, $1,200 and 15%.
_SIMPLE_FORMAT = re.compile(r"([$€£]?)(#,##)?(0{1,20})(?:\.(0{1,9}))?(%?)")


class Cell(NamedTuple):
    """`doubt` says why `text` may not be what the sheet shows, after the words "the cell"."""

    text: str
    doubt: str = ""


@dataclass(frozen=True)
class Sheet:
    name: str
    hidden: bool
    rows: dict[int, list[Cell]]  # those that are not empty, by their number
    hidden_rows: int  # how many of those are hidden or filtered out


def read_sheets(raw: bytes, named: str) -> list[Sheet]:
    """Read a workbook's sheets. `named` starts an error: "The suite file x"."""
    import openpyxl

    try:
        with zipfile.ZipFile(BytesIO(raw)) as archive, warnings.catch_warnings():
            if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise UsageError(
                    f"{named} holds more than the limit of {MAX_UNPACKED_BYTES // 2**20} MB once "
                    "unpacked. Split it, or save the sheet as CSV."
                )
            warnings.simplefilter("ignore")  # of drawings and styles, which are not read
            # Programs that write formulas without working them out store 0, and set this flag.
            stale = b'fullCalcOnLoad="1"' in archive.read("xl/workbook.xml")
            results, sources = (
                openpyxl.load_workbook(BytesIO(raw), data_only=only, keep_links=False).worksheets
                for only in (True, False)
            )
    except UsageError:
        raise
    except Exception:  # the library lets through whatever its zip and XML readers raise
        raise UsageError(
            f"{named} is damaged, has a password, or is no .xlsx workbook. Open it, and save it "
            "again as .xlsx with no password, or as CSV."
        ) from None
    return [_sheet(*pair, stale) for pair in zip(results, sources, strict=True)]


def _sheet(results: Any, sources: Any, stale: bool) -> Sheet:
    # The public iterator makes a cell for each gap, up to the last cell that has a style.
    cells = {
        place: _cell(cell, sources._cells[place].data_type == "f", stale)
        for place, cell in results._cells.items()
    }
    filled: defaultdict[int, dict[int, Cell]] = defaultdict(dict)
    for (row, column), cell in cells.items():
        if cell.text.strip() or cell.doubt:
            filled[row][column] = cell
    for merged in results.merged_cells.ranges:  # a merged cell belongs to each of its rows
        if top := filled.get(merged.min_row, {}).get(merged.min_col):
            for row in filter(filled.__contains__, range(merged.min_row, merged.max_row + 1)):
                filled[row][merged.min_col] = top
    rows = {
        number: [row.get(column, Cell("")) for column in range(1, max(row) + 1)]
        for number, row in sorted(filled.items())
    }
    hidden_rows = sum(row.hidden for at, row in results.row_dimensions.items() if at in rows)
    return Sheet(results.title, results.sheet_state != "visible", rows, hidden_rows)


def _cell(cell: Any, is_formula: bool, stale: bool) -> Cell:
    from openpyxl.utils.escape import unescape

    value = cell.value
    if is_formula and ((value is None and cell.data_type != "str") or (stale and value == 0)):
        return Cell("", _UNCALCULATED)
    if value is None:
        return Cell("")
    if cell.data_type == "e":
        return Cell(str(value), f"holds the error {value}. Mend its formula. {_AS_TEXT}")
    if isinstance(value, str):
        return Cell(re.sub(r"\r\n?", "\n", unescape(value)))
    if isinstance(value, bool):
        return Cell(str(value).upper())
    if isinstance(value, int | float):
        return _number(value, re.sub(r'["\\]|_.', "", cell.number_format.partition(";")[0]))
    return _date(value, re.sub(r'["\\]|;@$', "", cell.number_format.lower()))


def _number(value: float, form: str) -> Cell:
    number = Decimal(f"{value:.15g}")
    if not abs(value) < _EXACT_BELOW:
        return Cell(str(value), f"is a number of over 15 digits, which loses its end. {_AS_TEXT}")
    if form.lower() in ("general", "@"):
        return Cell(f"{number:f}")
    if value < 0 or not (simple := _SIMPLE_FORMAT.fullmatch(form)):
        return Cell(f"{number:f}", f"is a number in a format of its own. {_AS_TEXT}")
    currency, grouped, digits, decimals, percent = simple.groups("")
    step = Decimal(1).scaleb(-len(decimals))
    shown = (number * (100 if percent else 1)).quantize(step, ROUND_HALF_UP)
    whole, point, rest = format(shown, ",f" if grouped else "f").partition(".")
    return Cell(f"{currency}{whole.zfill(len(digits))}{point}{rest}{percent}")


def _date(value: object, form: str) -> Cell:
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        value = value.date()
    if form == "yyyy-mm-dd":
        return Cell(str(value)[:10])
    return Cell(str(value), f"is a date or a time, whose spelling is not stored. {_AS_TEXT}")
