"""Delimited text as rows of cells, and finding a table's header. Articles and word lists both come through here."""

import csv
import re
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from lexhouse.errors import LexhouseError
from lexhouse.etl.readers.files import InputFile
from lexhouse.etl.readers.rows import MAX_ARTICLE, TOO_LONG, Row
from lexhouse.runtime.messages import counted

Cells = tuple[int, list[str]]  # a row's number, from 1, and its cells
DELIMITERS = ",;\t|"
HEAD_ROWS = 40
BROKEN_QUOTE = 'a quote is never closed, or stands alone in a quoted cell. Write one inside a cell twice: "".'


class BrokenRow(list[str]):
    """A line with stray quotes."""


class BareNA(str):
    """NA without quotes, which is how R writes an empty cell."""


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
        return list(filter(any, _split((line[:20_000] for line in head), delimiter, loose_quotes=True)))

    delimiter, number = max(delimiters, key=lambda each: fit(first_rows(each))), 0
    try:
        for number, cells in enumerate(_split(chain(head, lines), delimiter, loose_quotes), 1):
            if any(cell.strip() for cell in cells):
                yield number, cells
    except csv.Error as error:
        raise LexhouseError(f"{file.name}, row {number + 1}: {error}") from error


def _split(lines: Iterator[str], delimiter: str, loose_quotes: bool) -> Iterator[list[str]]:
    again: deque[str] = deque()  # lines that an ordinary quote had seemed to enclose
    taken: list[str] = []  # the lines of the present row

    def take() -> Iterator[str]:
        size = 0
        while (line := again.popleft() if again else next(lines, None)) is not None:
            size = len(line) + 1 + (size if taken else 0)
            if size > MAX_ARTICLE:
                raise csv.Error(f"{TOO_LONG} A quote may never be closed.")
            taken.append(line)
            yield line + "\n"

    while True:
        try:
            for cells in csv.reader(
                take(), delimiter=delimiter, strict=True, skipinitialspace=delimiter != "\t"
            ):
                tabs = {line.count("\t") for line in taken} if delimiter == "\t" else {0}
                if len(taken) > 1 and (loose_quotes or (len(tabs) == 1 and tabs != {0})):
                    break
                yield _with_bare_na(cells, "\n".join(taken), delimiter) if "NA" in cells else cells
                taken.clear()
            else:
                return
        except csv.Error as error:
            if TOO_LONG in str(error):
                raise
        if loose_quotes or delimiter == "\t":
            yield taken[0].split(delimiter)
        elif len(taken) == 1 and taken[0].count('"') % 2 == 0:
            yield BrokenRow(taken)
        else:  # where the row ends cannot be known
            raise csv.Error(BROKEN_QUOTE)
        again.extendleft(reversed(taken[1:]))
        taken.clear()


def _with_bare_na(cells: list[str], written: str, delimiter: str) -> list[str]:
    bare = re.sub(r'(?<![^,;|\t ])"(?:[^"]++|"")*+"', "", written).split(delimiter)
    is_bare = [cell.strip() == "NA" for cell in bare] if len(bare) == len(cells) else [True] * len(cells)
    return [BareNA(cell) if cell == "NA" and is_bare[at] else cell for at, cell in enumerate(cells)]


def header_place(rows: Sequence[list[str]], fit: Callable[[Sequence[str]], int]) -> int:
    """The first row, unless it is a title: narrower than a row with more known names, or with none itself."""
    at, fits, widths = 0, list(map(fit, rows)), list(map(_width, rows))
    for below, row in enumerate(rows):
        is_names = all(len(cell) < 80 for cell in row) and not any(map(str.isdigit, row))
        is_wider = widths[below] > widths[at] and fits[below] > fits[at] and (is_names or fits[below] > 1)
        is_under_title = is_names and widths[below] >= 2 * widths[at] and not fits[at]
        if is_wider or is_under_title or (not fits[at] and fits[below] * 2 > widths[below]):
            at = below
    return at


def under_header(cells: Iterator[Cells], fit: Callable[[Sequence[str]], int]) -> Iterator[Row]:
    """Rows named by the header. `fit` counts the known names in a row."""
    head = list(islice(cells, HEAD_ROWS))
    if not head:
        return
    at = header_place([row for _, row in head], fit)
    header, width = head[at][1], _width(head[at][1])
    names: dict[str, str] = {}
    for place, cell in enumerate(header, 1):
        name = cell.strip() or f"column_{place}"
        while name.casefold() in names:
            name += f"_{place}"
        names[name.casefold()] = name
    # Among codes such as US and MI, NA is one too.
    codes = {
        i for _, row in head[at + 1 :] for i, cell in enumerate(row) if re.fullmatch("(?!NA)[A-Z]{2}", cell)
    }
    for number, row in chain(head[at + 1 :], cells):
        if isinstance(row, BrokenRow):
            yield Row(number, {"lines": row}, fault=BROKEN_QUOTE)
        elif [row[0].removeprefix("\ufeff"), *row[1:]] == header:  # files that were joined end to end
            continue
        elif len(row) < width or (len(row) > len(names) and _width(row) > len(names)):
            fault = f"it has {counted(len(row), 'cell')}, and the header has {len(names)}. A cell may lack its quotes."
            yield Row(number, {"cells": row}, fault=fault)
        else:
            if "NA" in row:
                row = [
                    "" if isinstance(cell, BareNA) and i not in codes else str(cell)
                    for i, cell in enumerate(row)
                ]
            yield Row(number, dict(zip(names.values(), row, strict=False)))


def _width(row: Sequence[str]) -> int:
    return next((len(row) - back for back, cell in enumerate(reversed(row)) if cell.strip()), 0)
