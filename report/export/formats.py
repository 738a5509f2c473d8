"""Writing a table in any format. Text stays text in each, and numbers stay numbers."""

import io
import json
import math
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date, datetime
from decimal import Decimal
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

import pyarrow as pa
from pyarrow import RecordBatchReader as Batches

from lexhouse.errors import LexhouseError
from lexhouse.runtime.atomic import replacing
from lexhouse.runtime.messages import number_text, printable

XLSX_ROWS, XLSX_CELL = 1_048_575, 32_767
# A spreadsheet would run such a cell as a formula.
_FORMULA, _PLAIN_NUMBER = r"^[\s\x{FEFF}]*[=+\-@]|^[\t\r]", r"^[-+]?\d+([.,]\d+)?$"
_NAMED = {"\\": "backslash", "~": "asciitilde", "^": "asciicircum", "`": "asciigrave", '"': "quotedbl"}
_NAMED |= {"<": "less", ">": "greater", "|": "bar"}
_LATEX = str.maketrans(
    {mark: rf"\text{name}{{}}" for mark, name in _NAMED.items()}
    | {mark: "\\" + mark for mark in "&%$#_{}"}
    | {mark: f"{{{mark}}}" for mark in "[]*"}  # at the start of a row, \\ would take them for its own
)
# pdfLaTeX stops at a character that it has no glyph for, so any but these prints as its code there.
_BEYOND_LATIN = r"[^\x00-\u0125\u0128-\u0137\u0139-\u013e\u0141-\u0148\u014a-\u0165\u0168-\u017e‘’“”„–—…]"
_LATEX_CHARACTER = (
    r"\providecommand{\lexchar}[2]{\ifdefined\Umathchar#1\else"
    r"\ifcsname u8:\detokenize{#1}\endcsname#1\else{[}U+#2{]}\fi\fi}%"
)


def write_file(batches: Batches, path: Path) -> int:
    """Write in the format of the path's ending, and return the number of rows."""
    writer = WRITERS.get(path.suffix.lower().lstrip("."))
    if writer is None:
        raise LexhouseError(f"{path.name}: the name must end in one of .{', .'.join(WRITERS)}.")
    rows = 0

    def counting() -> Iterator[pa.RecordBatch]:
        nonlocal rows
        try:
            for batch in batches:
                rows += len(batch)
                yield batch
        except (OSError, pa.ArrowException) as error:  # how Arrow passes on a query that fails late
            raise LexhouseError(f"{error}\nNothing was written.") from error

    with replacing(path) as draft, draft.open("wb") as stream:
        writer(Batches.from_batches(batches.schema, counting()), stream)
    return rows


def rendered(table: pa.Table, format: str) -> str:
    stream = io.BytesIO()
    WRITERS[format](table.to_reader(), stream)
    return stream.getvalue().decode()


def python_values(column: pa.Array | pa.ChunkedArray) -> list[Any]:
    try:
        return list(column.to_pylist())
    except (OverflowError, ValueError) as error:
        raise LexhouseError(
            f"A {column.type} value is out of range ({error}). Cast that column to text, with ::varchar."
        ) from error


def _rows(batches: Batches) -> Iterator[tuple[Any, ...]]:
    for batch in batches:
        yield from zip(*(python_values(_flat(column)) for column in batch.columns), strict=True)


def _is_number(kind: pa.DataType) -> bool:
    return bool(pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind))


def _flat(column: pa.Array) -> pa.Array:
    """Lists and structs as JSON, and other unusual values as text."""
    kind = column.type
    if (
        _is_number(kind)
        or kind in (pa.string(), pa.large_string(), pa.bool_(), pa.date32())
        or pa.types.is_timestamp(kind)
    ):
        return column
    show = _as_json if pa.types.is_nested(kind) else str
    return pa.array([None if value is None else show(value) for value in python_values(column)], pa.string())


def _as_json(value: Any) -> str:
    return json.dumps(_for_json(value), ensure_ascii=False, default=str)


def _for_json(value: Any) -> Any:
    """JSON has no NaN, no infinity and no decimals."""
    if isinstance(value, dict):
        return {key: _for_json(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_for_json(each) for each in value]
    if isinstance(value, Decimal):
        return int(value) if value == int(value) else float(value)
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _inert(column: pa.Array) -> pa.Array:
    """Text with an apostrophe before anything that a spreadsheet would run."""
    import pyarrow.compute as pc

    if column.type not in (pa.string(), pa.large_string()):
        return column
    is_live = pc.and_not(
        pc.match_substring_regex(column, _FORMULA), pc.match_substring_regex(column, _PLAIN_NUMBER)
    )
    return (
        pc.if_else(is_live, pc.utf8_replace_slice(column, 0, 0, "'"), column)
        if pc.any(is_live).as_py()
        else column
    )


def _delimited(delimiter: str) -> Callable[[Batches, IO[bytes]], None]:
    def write(batches: Batches, stream: IO[bytes]) -> None:
        from pyarrow import csv

        names = _inert(pa.array(batches.schema.names, pa.string())).to_pylist()
        is_plain = all(re.fullmatch(r"\w+", name) for name in names)
        header = names if is_plain else ['"' + name.replace('"', '""') + '"' for name in names]
        stream.write((delimiter.join(header) + "\n").encode())
        for batch in batches:
            columns = [_inert(_flat(column)) for column in batch.columns]
            csv.write_csv(
                pa.record_batch(columns, names),
                stream,
                csv.WriteOptions(include_header=False, delimiter=delimiter),
            )

    return write


def _json(batches: Batches, stream: IO[bytes]) -> None:
    names = batches.schema.names
    if repeated := [name for name in names if names.count(name) > 1]:
        raise LexhouseError(
            f'Two columns are called "{repeated[0]}", and JSON would lose one. Rename it with `as`.'
        )
    stream.write(b"[")
    rows = (row for batch in batches for row in zip(*map(python_values, batch.columns), strict=True))
    for number, row in enumerate(rows):
        stream.write((",\n" * bool(number) + _as_json(dict(zip(names, row, strict=True)))).encode())
    stream.write(b"]\n")


def _parquet(batches: Batches, stream: IO[bytes]) -> None:
    from pyarrow.parquet import ParquetWriter

    with ParquetWriter(stream, batches.schema) as writer:
        for batch in batches:
            writer.write_batch(batch)


def _for_xml(text: str) -> str:
    """XML cannot hold control characters; XLSX spells them _x001B_."""
    unfit = r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)"
    return re.sub(unfit, lambda found: f"_x{ord(found[0]):04X}_", text)


def _xlsx(batches: Batches, stream: IO[bytes]) -> None:
    from tempfile import gettempdir

    from lxml.etree import SerialisationError
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    rows = list(islice(_rows(batches), XLSX_ROWS + 1))
    texts = (value for row in [batches.schema.names, *rows] for value in row if isinstance(value, str))
    # Excel counts in UTF-16, and openpyxl cuts a cell by its length as it is spelled.
    long = (text for text in texts if len(text) > XLSX_CELL // 7)
    if len(rows) > XLSX_ROWS or any(len(_for_xml(text).encode("utf-16-le")) > 2 * XLSX_CELL for text in long):
        raise LexhouseError(
            f"A sheet holds {XLSX_ROWS:,} rows, and a cell {XLSX_CELL:,} characters; this has more. "
            "Export to .csv or .parquet, or select less."
        )
    book = Workbook(write_only=True)
    sheet = book.create_sheet("lexhouse")

    def cell(value: Any) -> Any:
        if (isinstance(value, date) and value.year < 1900) or (
            isinstance(value, int | Decimal) and not -(10**15) < value < 10**15
        ):
            value = str(value)  # Excel has no such dates, and would round such numbers
        if isinstance(value, datetime):
            return value.replace(tzinfo=None)
        if isinstance(value, float) and not math.isfinite(value):
            return None
        if not isinstance(value, str):
            return value
        text = WriteOnlyCell(sheet, _for_xml(value))
        text.data_type = "s"
        return text

    packed = io.BytesIO()
    try:
        for row in [batches.schema.names, *rows]:
            sheet.append([cell(value) for value in row])
        book.save(packed)
    except (OSError, SerialisationError) as error:  # the sheet is written to a temporary file first
        with suppress(Exception):  # left open, it fails again when it is collected
            sheet.close()
        raise OSError(f"the folder for temporary files, {gettempdir()}, has no room ({error})") from error
    stream.write(packed.getbuffer())


def _typeset(
    batches: Batches, text: Callable[[str], str], number: Callable[[str], str]
) -> Iterator[list[str]]:
    """The header and the rows, as escaped one-line strings."""

    def shown(value: Any) -> str:
        if isinstance(value, int | float | Decimal) and not isinstance(value, bool):
            return number(str(value) if isinstance(value, Decimal) else number_text(value))
        return "" if value is None else text(printable(" ".join(str(value).split())))

    yield [shown(name) for name in batches.schema.names]
    yield from ([shown(value) for value in row] for row in _rows(batches))


def _markdown(batches: Batches, stream: IO[bytes]) -> None:
    rows = _typeset(batches, lambda text: re.sub(r"[\\`*_\[\]<>|~&$]", r"\\\g<0>", text), str)
    rule = ["---:" if _is_number(kind) else "---" for kind in batches.schema.types]
    for row in chain([next(rows), rule], rows):
        stream.write(f"| {' | '.join(row)} |\n".encode())


def _latex(batches: Batches, stream: IO[bytes]) -> None:
    def number(text: str) -> str:
        return (
            "$" + re.sub(r"e([-+])0*(\d+)", r" \\times 10^{\1\2}", text) + "$"
            if re.search("[-e]", text)
            else text
        )

    def escaped(text: str) -> str:
        unjoined = re.sub(r"([-',])(?=\1)", r"\1{}", text.translate(_LATEX))  # -- and ,, are ligatures
        return re.sub(_BEYOND_LATIN, lambda m: rf"\lexchar{{{m[0]}}}{{{ord(m[0]):04X}}}", unjoined)

    rows = _typeset(batches, escaped, number)
    lines = (" & ".join(row) + r" \\" for row in rows)
    columns = "".join("r" if _is_number(kind) else "l" for kind in batches.schema.types)
    opening = [
        r"% Needs \usepackage{booktabs} and \usepackage[T1]{fontenc}.",
        _LATEX_CHARACTER,
        rf"\begin{{tabular}}{{{columns}}}",
    ]
    for line in chain(
        opening, [r"\toprule", next(lines), r"\midrule"], lines, [r"\bottomrule", r"\end{tabular}"]
    ):
        stream.write(f"{line}\n".encode())


WRITERS: dict[str, Callable[[Batches, IO[bytes]], None]] = {
    "csv": _delimited(","),
    "tsv": _delimited("\t"),
    "json": _json,
    "parquet": _parquet,
    "xlsx": _xlsx,
    "md": _markdown,
    "tex": _latex,
}
