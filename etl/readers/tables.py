"""Tables of cells: delimited text and spreadsheets. Articles, tests and word lists all come through here."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterator, Sequence
from datetime import date, datetime, time
from itertools import chain, islice
from typing import IO, Any

from ...warehouse.errors import LexhouseError
from .files import InputFile, lines_of
from .rows import MAX_ARTICLE, TOO_LONG, Row

Cells = tuple[int, list[str]]  # a row's number, from 1, and its cells
DELIMITERS = ",;\t|"
HEAD_ROWS = 40
MAX_SPREADSHEET = 4 * 2**30  # bytes, unpacked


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


def delimited_cells(
    stream: IO[str], name: str, fit: Callable[[list[list[str]]], Any], delimiters: str = DELIMITERS
) -> Iterator[Cells]:
    """The rows that are not empty, split at the delimiter whose first rows get the highest `fit`."""
    csv.field_size_limit(MAX_ARTICLE)
    lines = lines_of(stream, name)
    head = list(islice(lines, HEAD_ROWS))
    if head and (declared := re.fullmatch(r'"?sep=(.)"?\s*', head[0])):  # Excel's own hint
        head[0], delimiters = "\n", declared[1]

    def first_rows(delimiter: str) -> list[list[str]]:
        return [row for row in csv.reader((line[:20_000] for line in head), delimiter=delimiter) if any(row)]

    delimiter = max(delimiters, key=lambda each: fit(first_rows(each)))
    rows = _tab_separated if delimiter == "\t" else _separated
    number = 0
    try:
        for number, cells in enumerate(rows(chain(head, lines), delimiter), 1):
            if any(cell.strip() for cell in cells):
                yield number, cells
    except csv.Error as error:
        cause = (
            TOO_LONG
            if "limit" in str(error)
            else (
                "a quote is never closed, or stands alone inside a quoted cell, so the rows after it cannot be "
                'told apart. Write a quote inside a cell twice: "".'
            )
        )
        raise LexhouseError(f"{name}, row {number + 1}: {cause}") from error


def _separated(lines: Iterator[str], delimiter: str) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=delimiter, strict=True, skipinitialspace=True)


def _tab_separated(lines: Iterator[str], delimiter: str) -> Iterator[list[str]]:
    """Spreadsheets quote cells in TSV; most other programs do not, so that "Yes," he said is a plain cell."""
    for line in lines:
        bare = re.search(r'(?:^|\t)"(?:[^"]|"")*+"[^\t\n]', line)
        yield (
            line.rstrip("\n").split("\t")
            if bare
            else next(csv.reader(chain([line], lines), delimiter=delimiter, strict=True), [])
        )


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
        packed = io.BytesIO(stream.read(MAX_SPREADSHEET))
        if sum(each.file_size for each in zipfile.ZipFile(packed).infolist()) > MAX_SPREADSHEET:
            raise LexhouseError(
                f"{file.name} unpacks to over the limit of 4 GiB for a workbook. Save it as CSV."
            )
        try:
            book = openpyxl.load_workbook(packed, read_only=True, data_only=True)
        except Exception as error:
            raise damaged(error) from error
    for sheet in book.worksheets:
        if sheet.sheet_state == "visible":
            yield sheet.title, cells(sheet)


def under_header(cells: Iterator[Cells], fit: Callable[[Sequence[str]], int]) -> Iterator[Row]:
    """Rows named by the header: the first of the top rows that fits best. Rows above it are a title."""
    head = list(islice(cells, HEAD_ROWS))
    if not head:
        return
    at = max(range(len(head)), key=lambda each: fit(head[each][1]))
    if not fit(head[at][1]):
        at = next(i for i, (_, row) in enumerate(head) if _width(row) * 2 > max(_width(r) for _, r in head))
    header = head[at][1]
    names: list[str] = []
    for place, cell in enumerate(header, 1):
        name = cell.strip() or f"column_{place}"
        names.append(f"{name}_{place}" if name.casefold() in map(str.casefold, names) else name)
    for number, row in chain(head[at + 1 :], cells):
        if row == header:  # files that were joined end to end
            continue
        if _width(row) > len(names) or len(row) < _width(header):
            fault = f"it has {len(row)} cells, and the header has {len(names)}. A cell may lack its quotes."
            yield Row(number, {"cells": row}, fault=fault)
        else:
            yield Row(number, dict(zip(names, row, strict=False)))


def padded(cells: Iterator[Cells]) -> Iterator[Cells]:
    """A sheet does not store the empty cells that end a row."""
    width = 0
    for number, row in cells:
        width = max(width, len(row))
        yield number, row + [""] * (width - len(row))


def _width(row: Sequence[str]) -> int:
    return next((len(row) - back for back, cell in enumerate(reversed(row)) if cell.strip()), 0)
