"""CSV and TSV files."""

from collections.abc import Iterator

from lexhouse.etl.readers import tables
from lexhouse.etl.readers.columns import Columns
from lexhouse.etl.readers.files import InputFile
from lexhouse.etl.readers.formats import Reader
from lexhouse.etl.readers.rows import Row


def delimited_rows(file: InputFile) -> Iterator[Row]:
    columns = Columns(file.options)

    def fit(rows: list[list[str]]) -> tuple[int, int, int]:
        header = rows[tables.header_place(rows, columns.fit)] if rows else []
        alike = sum(len(row) == len(header) for row in rows)
        return columns.fit(header), alike * (len(header) > 1), len(header)

    return tables.under_header(tables.delimited_cells(file, fit), columns.fit)


def _has_header(file: InputFile) -> bool:
    """Excel's "Unicode text" is a .txt too. Prose has commas, so they need two known names."""
    columns, lines = Columns(file.options), file.head()[:2000].split("\n")[:10]
    headers = [
        (mark, columns.roles(tuple(line.split(mark))))
        for line in lines
        for mark in tables.DELIMITERS
        if mark in line
    ]
    return any({"text", "title"} & roles.keys() and len(roles) > (mark != "\t") for mark, roles in headers)


READERS = [
    Reader("csv", (".csv", ".tsv", ".tab"), delimited_rows),
    Reader("csv", (".txt",), delimited_rows, lambda file: not file.folder and _has_header(file), rank=8),
]
