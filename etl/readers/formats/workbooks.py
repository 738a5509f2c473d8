"""Spreadsheets."""

from collections.abc import Iterator
from itertools import chain, islice

from lexhouse.etl.readers import tables
from lexhouse.etl.readers.columns import Columns
from lexhouse.etl.readers.files import InputFile
from lexhouse.etl.readers.formats import Reader
from lexhouse.etl.readers.rows import Row
from lexhouse.runtime.messages import note


def workbook_rows(file: InputFile) -> Iterator[Row]:
    """Every sheet with a known header; failing that the first, so that the error lists its columns."""
    fit = Columns(file.options).fit
    known: dict[str, Iterator[Row]] = {}
    others: dict[str, Iterator[Row]] = {}
    for name, cells in tables.sheets(file):
        if head := list(islice(cells, tables.HEAD_ROWS)):
            rows = tables.under_header(tables.padded(chain(head, cells)), fit)
            (known if any(fit(row) for _, row in head) else others)[name] = rows
    for name, rows in known.items() or list(others.items())[:1]:
        for row in rows:
            if len(known) > 1:
                row.fields.setdefault("sheet", name)
            yield row
    if known and others:
        note(f"{file.name}: no text column in the sheets {', '.join(others)}.")


READERS = [Reader("xlsx", (".xlsx", ".xlsm"), workbook_rows)]
