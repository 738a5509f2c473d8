"""Tables for the terminal, and the same rows as CSV or JSON."""

from __future__ import annotations

import re
import shutil
import sys
import textwrap
from collections.abc import Collection, Iterable, Sequence
from datetime import date, datetime, time
from decimal import Decimal
from functools import cache, partial
from types import NoneType
from typing import TYPE_CHECKING, Any

from rich.cells import cell_len, set_cell_size

from lexhouse.runtime.messages import is_q, number_text, printable, q_text
from lexhouse.warehouse.session import Listing

if TYPE_CHECKING:
    import pyarrow as pa
    from pandas import DataFrame

    from lexhouse.report.sections import Section
    from lexhouse.warehouse.session import Session

_ASCII = re.compile(r"[\x00-\x7f]+")


def say(*lines: str) -> None:
    print(printable("\n".join(lines)))


def screen_width() -> int | None:
    """None when the output is a file or a pipe, where nothing should be cut."""
    return shutil.get_terminal_size().columns if sys.stdout.isatty() else None


def show(rows: DataFrame | pa.Table | Listing, format: str = "table") -> None:
    if isinstance(rows, Listing):
        return say(*layout(*rows))
    import pyarrow as pa

    from lexhouse.report.export.formats import python_values, rendered

    table = rows if isinstance(rows, pa.Table) else _from_pandas(rows)
    if format == "table":
        say(*layout(table.column_names, zip(*map(python_values, table.columns), strict=True)))
    else:
        text = rendered(table, format)
        sys.stdout.write(printable(text) if sys.stdout.isatty() else text)


def _from_pandas(frame: DataFrame) -> pa.Table:
    import pyarrow as pa

    columns = [pa.array(frame.iloc[:, at], from_pandas=True) for at in range(frame.shape[1])]
    return pa.table([_days_if_whole(column) for column in columns], names=list(map(str, frame.columns)))


def _days_if_whole(column: Any) -> Any:
    """pandas has no dates, only times."""
    if str(column.type).startswith("timestamp") and all(
        each is None or each.time() == time() for each in column.unique().to_pylist()
    ):
        return column.cast("date32")
    return column


def cell(value: Any) -> str:
    if isinstance(value, str):
        return printable(value.replace("\n", " ¶ "))
    if value is None:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return number_text(value)
    if isinstance(value, list):
        return ", ".join(map(cell, value))
    return value.isoformat(" ", "seconds") if isinstance(value, datetime) else printable(str(value))


def _q_cell(value: Any) -> str:
    return q_text(value) if isinstance(value, float) and 0 <= value <= 1 else cell(value)


def layout(
    header: Sequence[str], rows: Iterable[Sequence[Any]], to_right: Collection[str] = ("left_context",)
) -> list[str]:
    """Aligned lines. Numbers go to the right, and on a narrow screen the widest text is cut."""
    columns = list(zip(*rows, strict=True)) or [() for _ in header]
    types = [set(map(type, column)) for column in columns]
    is_number = [not own.isdisjoint((int, float, Decimal)) for own in types]
    texts = list(map(_texts, header, columns, types))
    text_widths = list(map(_widths, texts))
    widths = [min(max(own.values()), 2000) for own in text_widths]
    room = screen_width()
    # A line's contexts are what it is read for, so they may stay four times as wide as other text.
    shares = [4 if name.endswith("_context") else 2 if name == "keyword" else 1 for name in header]
    while room and sum(widths) + 2 * (len(widths) - 1) > room:
        can_shrink = [at for at, width in enumerate(widths) if width > 12 and not is_number[at]]
        if not can_shrink:
            break
        widths[max(can_shrink, key=lambda at: widths[at] / shares[at])] -= 1
    fitted = [
        map(cache(partial(_fit, width, own, number or name in to_right, bool(room))), column)
        for name, column, width, own, number in zip(
            header, texts, widths, text_widths, is_number, strict=True
        )
    ]
    lines = ["  ".join(row).rstrip() for row in zip(*fitted, strict=True)]
    return [*lines[:1], "  ".join("─" * width for width in widths), *lines[1:]]


def _texts(heading: str, values: Sequence[Any], types: set[type]) -> list[str]:
    """The heading and each value as text. Of these types, equal values read alike, and many repeat."""
    write = _q_cell if is_q(heading) else cell
    return [cell(heading), *map(cache(write) if types <= {str, int, date, NoneType} else write, values)]


def _widths(texts: list[str]) -> dict[str, int]:
    """The cells that each text takes. Measuring is slow, and needless where every character takes one."""
    beyond_ascii = set(_ASCII.sub("", "".join(text for text in texts if not text.isascii())))
    odd = {character for character in beyond_ascii if cell_len(character) != 1}
    return {
        text: len(text) if not odd or text.isascii() or odd.isdisjoint(text) else cell_len(text)
        for text in texts
    }


def _fit(width: int, text_widths: dict[str, int], to_right: bool, may_cut: bool, text: str) -> str:
    spare = width - text_widths[text]
    if spare >= 0 or not may_cut:
        return " " * spare + text if to_right else text + " " * spare
    return (
        "…" + set_cell_size(text[::-1], width - 1)[::-1] if to_right else set_cell_size(text, width - 1) + "…"
    )


def paragraphs(*texts: str) -> list[str]:
    width = screen_width() or 10**6
    return [line for text in texts for line in textwrap.wrap(text, width, subsequent_indent="  ") or [""]]


def with_notes(rows: Iterable[str], notes: Iterable[str]) -> list[str]:
    """Each row of a table, and under it its note, if it has one, indented and wrapped to the screen."""
    wrap = textwrap.TextWrapper(screen_width() or 10**6, " " * 8, " " * 10).wrap
    return [line for row, note in zip(rows, notes, strict=True) for line in (row, *wrap(note))]


def table(session: Session, query: str, *values: Any) -> list[str]:
    """A query's result as aligned lines."""
    return layout(*session.listing(query, *values))


def section_lines(section: Section) -> list[str]:
    """A section's sentences and tables, for the terminal."""
    lines = paragraphs(*section.texts)
    for caption, listing in section.tables.items():
        if listing.rows:
            lines += ["", *paragraphs(f"{caption}:"), *layout(*listing)]
    return lines
