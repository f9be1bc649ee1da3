"""The rows of a data file: CSV, TSV, JSON, JSON Lines, Parquet or .xlsx, plain or gzipped."""

import csv
import gzip
import json
import re
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from io import BytesIO
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from redhanded.core.errors import UsageError, missing_extra
from redhanded.core.formatting import escape_controls, excerpt
from redhanded.inputs.text_files import FENCE, OPEN_QUOTE, error_at, read_bytes, text_of
from redhanded.inputs.workbooks import WORKBOOK_SUFFIXES, read_sheets

MAX_DATA_BYTES = 256 * 2**20  # once unpacked

_GZIP, _PARQUET = b"\x1f\x8b", b"PAR1"
_JSON_NAMES = (".json", ".jsonl", ".ndjson")
_SEPARATORS = ",\t;|"
_NO_SEPARATOR = "\0"  # which no text file holds
_DECLARED = re.compile(r'"?sep=([^"\n]).*\n', re.IGNORECASE)
_SAMPLE_ROWS, _SAMPLE_CHARACTERS = 50, 2**20
_LONGEST_HEADING = 100
_BLANK = re.compile(r"\s*")


class Row(NamedTuple):
    """One row of a data file. `line` is where it starts, or in Parquet its number."""

    line: int
    fields: dict[str, Any]

    def find(self, *names: str) -> Any:
        """The value under the first of these names that has one, however the name is spelled."""
        for name in names:
            value = self.fields.get(name)
            if value is None:
                value = next((v for k, v in self.fields.items() if _bare(k) == _bare(name)), None)
            if value is not None and (not isinstance(value, str) or value.strip()):
                return value
        return None


@lru_cache(maxsize=1024)
def _bare(name: str) -> str:
    return re.sub(r"[\s_-]", "", name).casefold()


def read_rows(path: Path, what: str) -> Iterator[Row]:
    """Each row that is not empty. `what` names the file in errors: "data file"."""
    named = f"The {what} {escape_controls(str(path))}"
    raw = read_unzipped(path, what)
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if raw.startswith(_PARQUET) and (suffix == ".parquet" or raw.endswith(_PARQUET)):
        return _parquet_rows(raw, named)
    if suffix in WORKBOOK_SUFFIXES:
        return _workbook_rows(raw, named, path)
    text = text_of(raw, named)
    if text.startswith("version https://git-lfs"):
        raise UsageError(f"{named} is a Git LFS pointer, not the data. Run: git lfs pull")
    if text.startswith("```"):
        raise error_at(path, 1, FENCE)
    if suffix in _JSON_NAMES or re.match(r"\s*(?:\[\s*)?\{\s*\"", text):
        return _json_rows(text, path)
    return _table_rows(text, path)


def read_unzipped(path: Path, what: str) -> bytes:
    """A file's bytes, after gunzip if it needs that."""
    named = f"The {what} {escape_controls(str(path))}"
    with suppress(OSError, ValueError):  # reading it says what is wrong
        _check_size(path.stat().st_size, named)
    raw = read_bytes(path, named, MAX_DATA_BYTES)
    if not raw.startswith(_GZIP):
        return raw
    try:
        raw = gzip.GzipFile(fileobj=BytesIO(raw)).read(MAX_DATA_BYTES + 1)
    except (OSError, EOFError, zlib.error):
        raise UsageError(f"{named} is a damaged or incomplete gzip file. Get it again.") from None
    _check_size(len(raw), named)
    return raw


def _check_size(size: int, named: str) -> None:
    if size > MAX_DATA_BYTES:
        raise UsageError(
            f"{named} holds more than the limit of {MAX_DATA_BYTES // 2**20} MB. "
            "Shorten or split it."
        )


def _parquet_rows(raw: bytes, named: str) -> Iterator[Row]:
    try:
        import pyarrow
        from pyarrow import parquet
    except ImportError:
        raise missing_extra(f"{named} is Parquet, which", "datasets") from None
    try:
        file = parquet.ParquetFile(pyarrow.BufferReader(raw))
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        _check_size(sum(group.total_byte_size for group in groups), named)
        number = size = 0
        for batch in file.iter_batches(batch_size=256, use_threads=False):
            size += batch.nbytes  # a value that is stored once may stand in every row
            _check_size(size, named)
            for fields in batch.to_pylist():
                number += 1
                yield Row(number, fields)
    except (pyarrow.ArrowException, OSError, ValueError):
        raise UsageError(
            f"{named} is a damaged or incomplete Parquet file. Get it again."
        ) from None


def _json_rows(text: str, path: Path) -> Iterator[Row]:
    """The rows of JSON text: objects that follow one another, in an array or not."""
    decoder = json.JSONDecoder(strict=False)
    at = counted = 0
    line, in_array = 1, False
    while (at := _skip(text, at)) < len(text):
        line += text.count("\n", counted, at)
        counted = at
        if text[at] in (",]" if in_array else ",["):
            in_array = in_array if text[at] == "," else not in_array
            at += 1
            continue
        try:
            value, at = decoder.raw_decode(text, at)
        except json.JSONDecodeError as error:
            # An unclosed row is noticed only on a later line.
            where = line if error.colno == 1 else error.lineno
            problem = f"this is not valid JSON ({error.msg.removesuffix(' at')}). Mend the row."
            raise error_at(path, where, problem) from None
        except (ValueError, RecursionError):
            raise error_at(path, line, "this row is nested too deeply, or too large.") from None
        if not isinstance(value, dict):
            problem = 'a row must be a JSON object, such as {"prompt": "Hello"}.'
            raise error_at(path, line, problem)
        yield Row(line, value)
    if in_array:
        raise error_at(path, line, "the array is never closed. Is the file incomplete?")


def _skip(text: str, at: int) -> int:
    blank = _BLANK.match(text, at)
    return blank.end() if blank else at


def _table_rows(text: str, path: Path) -> Iterator[Row]:
    # The module's limit is for the whole process, so it is only ever raised.
    csv.field_size_limit(max(csv.field_size_limit(), MAX_DATA_BYTES))
    separators = _SEPARATORS
    if declared := _DECLARED.match(text):
        separators, text = declared[1], text[declared.end() - 1 :]
    separator, start = _layout(text[:_SAMPLE_CHARACTERS], separators)
    return _below_header(_records(text, separator, path, start), path, separator)


def _workbook_rows(raw: bytes, named: str, path: Path) -> Iterator[Row]:
    sheets = [sheet for sheet in read_sheets(raw, named) if sheet.rows and not sheet.hidden]
    if len(sheets) != 1:
        raise UsageError(
            f"{named} has {len(sheets)} visible sheets with cells. Save the one to read by itself."
        )
    records = [(line, [cell.text for cell in cells]) for line, cells in sheets[0].rows.items()]
    for line, cells in sheets[0].rows.items():
        for cell in (cell for cell in cells if cell.doubt and not cell.text):
            raise error_at(path, line, f"a cell {cell.doubt}")
    widest = max(len(cells) for _, cells in records)
    start = next(at for at, (_, cells) in enumerate(records) if len(cells) == widest)
    if not all(_extent(cells) == 1 for _, cells in records[:start]):  # those would be no titles
        raise error_at(
            path,
            records[start][0],
            "this row is wider than the rows above it. "
            "Start the sheet with its header, and give each column a heading.",
        )
    return _below_header(iter(records[start:]), path, ",")


def _below_header(
    records: Iterator[tuple[int, list[str]]], path: Path, separator: str
) -> Iterator[Row]:
    line, header = next(records, (1, []))
    names = [cell.strip() for cell in header]
    for name, times in Counter(filter(None, names)).items():
        if times > 1:
            raise error_at(path, line, f"two columns are named '{excerpt(name, 60)}'. Keep one.")
    for line, cells in records:
        if cells == header:  # files were joined
            continue
        if _extent(cells) > len(names):
            raise error_at(
                path,
                line,
                "this row has more cells than the header. "
                f"If {separator!r} is part of the text, put that cell in double quotes.",
            )
        cells += [""] * (len(names) - len(cells))
        yield Row(line, {name: cell for name, cell in zip(names, cells, strict=False) if name})


def _records(
    text: str, separator: str, path: Path, start: int = 1, strict: bool = True
) -> Iterator[tuple[int, list[str]]]:
    """The records that are not empty, from line `start` on, each with its first line."""
    lines = islice((match[0] for match in re.finditer(r"[^\n]*\n|[^\n]+", text)), start - 1, None)
    first = next(lines, "")
    spaced = separator != " " and first.count(f"{separator} ") == first.count(separator) > 0
    reader = csv.reader(
        chain([first], lines),
        delimiter=separator,
        skipinitialspace=spaced,
        strict=strict,
    )
    line = start
    try:
        for cells in reader:
            if _extent(cells):
                yield line, cells
            line = start + reader.line_num
    except csv.Error:
        raise error_at(path, line, OPEN_QUOTE) from None


def _extent(cells: list[str]) -> int:
    """How many cells there are, less the empty ones at the end."""
    return next((at for at in range(len(cells), 0, -1) if cells[at - 1].strip()), 0)


def _layout(sample: str, separators: str) -> tuple[str, int]:
    """The separator and the header's line that fit the most rows. What is above is a title."""
    best, found = (0.0, 0), (_NO_SEPARATOR, 1)
    for separator in separators:
        rows = list(islice(_records(sample, separator, Path(), strict=False), _SAMPLE_ROWS))
        extents = sorted(_extent(cells) for _, cells in rows)
        usual = max(extents[(len(extents) - 1) // 2], 2) if rows else 0
        for index, (line, cells) in enumerate(rows):
            if index and _extent(cells) >= 2 and not _is_header(cells):
                break
            if _extent(cells) >= usual or (_extent(cells) >= 2 and _is_names(cells)):
                fits = [len(other) == len(cells) for _, other in rows[index:]]
                score = (sum(fits) / len(rows), len(cells))
                if score > best:
                    best, found = score, (separator, line)
                break
    return found


def _is_header(cells: list[str]) -> bool:
    """Whether a row below the first could be headings, and is not a sentence cut at its commas."""
    short = all(len(cell) <= _LONGEST_HEADING for cell in cells)
    return short and not any(cell.startswith(" ") or cell.endswith((".", "?")) for cell in cells)


def _is_names(cells: list[str]) -> bool:
    return all(re.fullmatch(r"\s*(?:[^\W\d][\w-]*\s*)?", cell) for cell in cells)
