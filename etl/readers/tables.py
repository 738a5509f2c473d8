"""Tables of cells: delimited text and spreadsheets. Articles, tests and word lists all come through here."""

import csv
import io
import re
import warnings
import zipfile
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from datetime import date, datetime, time
from itertools import chain, islice
from typing import Any

from lexhouse.errors import LexhouseError
from lexhouse.etl.readers.files import InputFile
from lexhouse.etl.readers.rows import MAX_ARTICLE, TOO_LONG, Row
from lexhouse.runtime.messages import counted

Cells = tuple[int, list[str]]  # a row's number, from 1, and its cells
DELIMITERS = ",;\t|"
HEAD_ROWS = 40
MAX_SPREADSHEET = 4 * 2**30  # bytes, unpacked
MAX_BROKEN_LINES = 10_000
BROKEN_QUOTE = (
    'a quote is never closed, or stands alone in a quoted cell. Write a quote inside a cell twice: "".'
)


def as_text(value: Any) -> str:
    """A cell as it would stand in a CSV file, so that every format gives the same fields."""
    if isinstance(value, str):
        return value
    if value is None or value != value:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        return str(int(value))
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if isinstance(value, bytes):
        return value.decode()
    return value.isoformat() if isinstance(value, date) else str(value)


class BrokenRow(list[str]):
    """The lines of a row whose quotes do not pair up."""


def delimited_cells(
    file: InputFile,
    fit: Callable[[list[list[str]]], Any],
    delimiters: str = DELIMITERS,
    loose_quotes: bool = False,
) -> Iterator[Cells]:
    """The rows that are not empty, split at the delimiter whose first rows get the highest `fit`.

    With `loose_quotes`, and always between tabs, a quote that does not enclose a cell is an ordinary
    character: spreadsheets quote cells in TSV, and most other programs do not.
    """
    csv.field_size_limit(MAX_ARTICLE)
    lines = file.lines()
    head = list(islice(lines, HEAD_ROWS))
    if head and (declared := re.fullmatch(r'"?sep=([^"\w])"?\s*', head[0])):  # Excel's own hint
        head[0], delimiters = "", declared[1]

    def first_rows(delimiter: str) -> list[list[str]]:
        rows = _split((line[:20_000] for line in head), delimiter, loose_quotes=True)
        return [row for row in rows if any(row)]

    delimiter = max(delimiters, key=lambda each: fit(first_rows(each)))
    number = 0
    try:
        for number, cells in enumerate(_split(chain(head, lines), delimiter, loose_quotes), 1):
            if any(cell.strip() for cell in cells):
                yield number, cells
    except csv.Error as error:
        raise LexhouseError(f"{file.name}, row {number + 1}: {error}") from error


def _split(lines: Iterator[str], delimiter: str, loose_quotes: bool) -> Iterator[list[str]]:
    """Rows of cells. After a broken quote, reading starts again on the next line."""
    again: deque[str] = deque()
    taken: list[str] = []

    def take() -> Iterator[str]:
        size = 0
        while (line := again.popleft() if again else next(lines, None)) is not None:
            size = len(line) + 1 + (size if taken else 0)
            if size > MAX_ARTICLE:
                raise csv.Error(f"{TOO_LONG} A quote may never be closed.")
            taken.append(line)
            yield line + "\n"

    def reader() -> Iterator[list[str]]:
        return csv.reader(take(), delimiter=delimiter, strict=True, skipinitialspace=delimiter != "\t")

    rows, width, is_spaced, broken = reader(), 0, False, BrokenRow()
    while True:
        taken.clear()
        try:
            cells = next(rows, None)
            if cells is None:
                break
            is_whole = len(taken) == 1 or not (loose_quotes or _are_tabbed_rows(taken, delimiter))
        except csv.Error as error:
            if TOO_LONG in str(error):
                raise
            is_whole = False
        if not is_whole:
            again.extendleft(reversed(taken[1:]))
            rows = reader()
            cells = taken[0].split(delimiter) if loose_quotes or delimiter == "\t" else None
        # The rest of a broken cell is prose: it has another number of cells, or spaces after its commas.
        if cells is None:
            broken.append(taken[0])
        elif broken and (len(cells) != width or width == 1 or _is_spaced(taken[0], delimiter) > is_spaced):
            broken += taken
        else:
            if broken:
                yield broken
                broken = BrokenRow()
            if len(cells) > width:
                width, is_spaced = len(cells), _is_spaced(taken[0], delimiter)
            yield cells
        if len(broken) > MAX_BROKEN_LINES:
            raise csv.Error(BROKEN_QUOTE)
    if broken:
        yield broken


def _is_spaced(line: str, delimiter: str) -> bool:
    return any(cell.startswith(" ") for cell in next(csv.reader([line], delimiter=delimiter), []))


def _are_tabbed_rows(lines: list[str], delimiter: str) -> bool:
    """Whether a cell that seems to span these lines is two unrelated quotes in a TSV file."""
    counts = {line.count("\t") for line in lines}
    return delimiter == "\t" and len(counts) == 1 and counts != {0}


def sheets(file: InputFile) -> Iterator[tuple[str, Iterator[Cells]]]:
    """The name and the rows of each visible sheet."""
    import openpyxl
    from openpyxl.utils.escape import unescape

    def cells(sheet: Any) -> Iterator[Cells]:
        sheet.reset_dimensions()  # some writers state the wrong size
        try:
            for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
                row = [unescape(as_text(value)).replace("\r\n", "\n") for value in values]
                if any(cell.strip() for cell in row):
                    yield number, row
        except Exception as error:
            raise damaged(error) from error

    def damaged(error: Exception) -> LexhouseError:  # openpyxl passes on whatever its parsers raise
        return LexhouseError(f"{file.name} is damaged, or is not an XLSX workbook: {error}.")

    with file.binary() as stream, warnings.catch_warnings(action="ignore"):
        packed = io.BytesIO(b"".join(islice(iter(lambda: stream.read(2**20), b""), MAX_SPREADSHEET >> 20)))
        try:
            size = sum(each.file_size for each in zipfile.ZipFile(packed).infolist())
            if size <= MAX_SPREADSHEET:
                book = openpyxl.load_workbook(packed, read_only=True, data_only=True)
        except Exception as error:
            raise damaged(error) from error
    if size > MAX_SPREADSHEET:
        raise LexhouseError(f"{file.name} unpacks to over the limit of 4 GiB for a workbook. Save it as CSV.")
    for sheet in book.worksheets:
        if sheet.sheet_state == "visible":
            yield sheet.title, cells(sheet)


def under_header(cells: Iterator[Cells], fit: Callable[[Sequence[str]], int]) -> Iterator[Row]:
    """Rows named by the header: the first of the top rows that fits best. Rows above it are a title."""
    head = list(islice(cells, HEAD_ROWS))
    if not head:
        return
    fits = [fit(row) for _, row in head]
    widths = [_width(row) for _, row in head]
    at = max(range(len(head)), key=lambda each: (fits[each], widths[each] > 1))
    if not fits[at]:
        at = next(each for each, width in enumerate(widths) if width * 2 > max(widths))
    header = head[at][1]
    names: dict[str, str] = {}
    for place, cell in enumerate(header, 1):
        name = cell.strip() or f"column_{place}"
        while name.casefold() in names:
            name += f"_{place}"
        names[name.casefold()] = name
    for number, row in chain(head[at + 1 :], cells):
        if isinstance(row, BrokenRow):
            yield Row(number, {"lines": row}, fault=BROKEN_QUOTE)
        elif [row[0].removeprefix("\ufeff"), *row[1:]] == header:  # files that were joined end to end
            continue
        elif len(row) < widths[at] or (len(row) > len(names) and _width(row) > len(names)):
            fault = f"it has {counted(len(row), 'cell')}, and the header has {len(names)}. A cell may lack its quotes."
            yield Row(number, {"cells": row}, fault=fault)
        else:
            yield Row(number, dict(zip(names.values(), row, strict=False)))


def padded(cells: Iterator[Cells]) -> Iterator[Cells]:
    """A sheet does not store the empty cells that end a row."""
    width = 0
    for number, row in cells:
        width = max(width, len(row))
        yield number, row + [""] * (width - len(row))


def _width(row: Sequence[str]) -> int:
    return next((len(row) - back for back, cell in enumerate(reversed(row)) if cell.strip()), 0)
