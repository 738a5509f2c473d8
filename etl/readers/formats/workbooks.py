"""Spreadsheets. Calamine reads them all; what it leaves out is taken from the file's own parts."""

import io
import re
import zipfile
from collections.abc import Iterator
from typing import Any

from lexhouse.errors import LexhouseError
from lexhouse.etl.readers import tables
from lexhouse.etl.readers.columns import Columns
from lexhouse.etl.readers.files import InputFile
from lexhouse.etl.readers.formats import Reader
from lexhouse.etl.readers.rows import Row, as_text

Merges = list[tuple[tuple[int, int], tuple[int, int]]]  # the first and the last cell, as row and column
ENDINGS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
MAX_SPREADSHEET = 4 * 2**30  # bytes, unpacked
_UNCOMPUTED = re.compile(
    rb'<c ((?:(?! t="str")[^<>])*)>(?:<f[^<>]*/>|<f[^<>]*>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>'
)
_ODS_ERROR = re.compile(
    rb'office:value-type="\w+"[^<>]* calcext:value-type="error"|table:formula="[^"]*"(?=/>)'
)
_ODS_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_FROM_1904 = re.compile(rb'date1904="(?:1|true)"|date-value="1904-|\x22\x00\x02\x00\x01\x00[\x0e\xb7]')


def workbook_rows(file: InputFile) -> Iterator[Row]:
    """Every sheet with a column for the text or the title; failing that, those with the first's header."""
    columns, (found, is_from_1904) = Columns(file.options), sheets(file)
    headers = {
        name: tuple(cells[tables.header_place([row for _, row in cells[: tables.HEAD_ROWS]], columns.fit)][1])
        for name, cells in found.items()
    }
    known = [name for name in found if {"text", "title"} & columns.roles(headers[name]).keys()]
    known = known or [name for name in found if headers[name] == next(iter(headers.values()))]
    if others := [name for name in found if name not in known]:
        file.remarks.add(f"no text column in the sheets {', '.join(others)}")
    for name in known:
        for row in tables.under_header(iter(found[name]), columns.fit):
            if len(known) > 1:
                row.fields.setdefault("sheet", name)
            date = columns.roles(tuple(row.fields)).get("date")
            if is_from_1904 and date and (days := re.fullmatch(r"(\d{5})(\.\d+)?", row.fields[date])):
                row.fields[date] = str(int(days[1]) + 1462)
            yield row


def sheets(file: InputFile) -> tuple[dict[str, list[tables.Cells]], bool]:
    """The rows of each visible sheet that has any, and whether the workbook counts its days from 1904."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    with file.binary() as stream:
        content = b"".join(stream.read(2**24) for _ in range(MAX_SPREADSHEET >> 24))
    try:
        parts = _parts(content, file.name)
        is_from_1904 = bool(
            _FROM_1904.search(parts.get("xl/workbook.xml") or parts.get("content.xml", content))
        )
        book = CalamineWorkbook.from_filelike(_with_gaps_filled(parts) if parts else io.BytesIO(content))
        merges = _ods_merges(parts["content.xml"]) if "content.xml" in parts else None
        found = {
            each.name: _cells(book, each.name, merges)
            for each in book.sheets_metadata
            if each.visible == SheetVisibleEnum.Visible and each.typ == SheetTypeEnum.WorkSheet
        }
    except (LexhouseError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a panic in Rust is no Exception
        raise LexhouseError(f"{file.name} is damaged, or is not a workbook: {error}.") from error
    return {name: cells for name, cells in found.items() if cells}, is_from_1904


def _parts(content: bytes, name: str) -> dict[str, bytes]:
    """The files inside a workbook. XLS has none."""
    if not content.startswith(b"PK"):
        return {}
    archive = zipfile.ZipFile(io.BytesIO(content))
    if sum(each.file_size for each in archive.infolist()) > MAX_SPREADSHEET:
        raise LexhouseError(f"{name} unpacks to over the limit of 4 GiB for a workbook. Save it as CSV.")
    return {each: archive.read(each) for each in archive.namelist()}


def _with_gaps_filled(parts: dict[str, bytes]) -> io.BytesIO:
    """The workbook with an error in each formula that has no value, which would otherwise read as empty."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, part in parts.items():
            if name.startswith("xl/worksheets/") and b"<f" in part:
                part = _UNCOMPUTED.sub(
                    lambda cell: b'<c %b t="str"><v>#FORMULA!</v></c>' % re.sub(rb't="\w+"', b"", cell[1]),
                    part,
                )
            elif name == "content.xml":
                part = _ODS_ERROR.sub(b'office:value-type="string" office:string-value="#FORMULA!"', part)
            archive.writestr(name, part)
    packed.seek(0)
    return packed


def _ods_merges(content: bytes) -> dict[str, Merges]:
    from lxml import etree

    found: dict[str, Merges] = {}
    if b"number-rows-spanned" not in content:
        return found
    root = etree.fromstring(content, etree.XMLParser(resolve_entities=False, huge_tree=True))
    for table in root.iter(f"{_ODS_TABLE}table"):
        merges, top = found.setdefault(table.get(f"{_ODS_TABLE}name", ""), []), 0
        for row in table.iter(f"{_ODS_TABLE}table-row"):
            left = 0
            for cell in row:
                if (rows := int(cell.get(f"{_ODS_TABLE}number-rows-spanned", 1))) > 1:
                    merges.append(((top, left), (top + rows - 1, left)))
                left += int(cell.get(f"{_ODS_TABLE}number-columns-repeated", 1))
            top += int(row.get(f"{_ODS_TABLE}number-rows-repeated", 1))
    return found


def _cells(book: Any, name: str, merges: dict[str, Merges] | None) -> list[tables.Cells]:
    """A merged cell holds for all its rows."""
    sheet = book.get_sheet_by_name(name, load_merged_cells=merges is None)
    grid = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    rows = [[as_text(getattr(cell, "value", cell)).replace("\r\n", "\n") for cell in row] for row in grid]
    filled = [(number, row) for number, row in enumerate(rows, 1) if any(cell.strip() for cell in row)]
    for (top, left), (bottom, _) in sheet.merged_cell_ranges if merges is None else merges.get(name, []):
        for row in rows[top + 1 : bottom + 1]:
            row[left : left + 1] = rows[top][left : left + 1]
    margin = sheet.start[1] if filled else 0
    return [(number, row[margin:]) for number, row in filled]


READERS = [Reader("xlsx", ENDINGS, workbook_rows)]
