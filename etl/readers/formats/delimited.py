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
        header = max(rows, key=columns.fit, default=[])
        return columns.fit(header), len(header), -sum(len(row) != len(header) for row in rows)

    return tables.under_header(tables.delimited_cells(file, fit), columns.fit)


def _has_header(file: InputFile) -> bool:
    """Excel's "Unicode text" is a .txt too. Prose has commas, so they need two known names."""
    return not file.folder and any(
        mark in line and Columns(file.options).fit(line.split(mark)) > (mark != "\t")
        for line in file.head()[:2000].split("\n")[:10]
        for mark in tables.DELIMITERS
    )


READERS = [
    Reader("csv", (".csv", ".tsv", ".tab"), delimited_rows),
    Reader("csv", (".txt",), delimited_rows, _has_header, rank=8),
]
