"""Small tables that users write themselves: similarity tests, word lists, lemma lists and phrases."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from ...warehouse.errors import LexhouseError, unknown
from .. import languages
from ..tokenizer import words_of
from . import tables
from .columns import folded
from .files import find_files

MAX_ROWS = 2_000_000
_NUMBER = re.compile(r"[-+−]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d\d?)?")
_HEADERS = (
    "word words form forms lemma phrase phrases expression term functionword functionwords stopword "
    "stopwords parola parole forma espressione slovo slova tvar fraze vyraz"
)


def _cells(path: str | Path, lang: str | None, delimiters: str, width: int) -> tuple[str, list[tables.Cells]]:
    """The file's rows, split at the delimiter that gives the most rows of `width` or more cells."""
    files, _ = find_files([path])
    if len(files) != 1:
        raise LexhouseError(f"{path} should be one file.")
    file = files[0]

    def fit(rows: list[list[str]]) -> tuple[int, int]:
        full = [row for row in rows if sum(bool(cell.strip()) for cell in row) >= width]
        scored = sum(any(_NUMBER.fullmatch(cell.strip()) for cell in row[2:]) for row in full)
        return scored if width == 3 else 0, len(full)

    if file.format == "xlsx":
        rows = next(filter(None, (list(islice(cells, MAX_ROWS + 1)) for _, cells in tables.sheets(file))), [])
    else:
        with file.text(None, languages.code_pages(lang)) as stream:
            rows = list(islice(tables.delimited_cells(stream, file.name, fit, delimiters), MAX_ROWS + 1))
    if len(rows) > MAX_ROWS:
        raise LexhouseError(f"{file.name} is over the limit of {MAX_ROWS:,} rows for a list.")
    rows = [(number, [unicodedata.normalize("NFC", cell).strip() for cell in row]) for number, row in rows]
    return file.name, [(number, row) for number, row in rows if not row[0].startswith("#")]


def read_list(path: str | Path, lang: str | None, width: int = 1) -> list[list[str]]:
    """Rows of `width` cells. A header, and any title above it, is skipped."""
    name, rows = _cells(path, lang, "\t;," + " " * (width > 1), max(width, 2))
    rows = [(number, [cell for cell in row if cell]) for number, row in rows]
    for at, (_, row) in enumerate(rows[:5]):
        if len(row) == width and all(folded(cell) in _HEADERS.split() for cell in row):
            rows = rows[at + 1 :]
            break
    if width == 1:
        rows = [(number, [cell]) for number, row in rows for cell in row]
    for number, row in rows:
        if len(row) != width:
            raise LexhouseError(f"{name}, row {number}: it has {len(row)} cells, where {width} belong.")
    return [row for _, row in rows]


def read_phrases(path: str | Path, lang: str) -> list[list[str]]:
    """Each listed expression of two or more tokens, as its words."""
    phrases = {tuple(words_of(cell.replace("_", " "), lang)) for (cell,) in read_list(path, lang)}
    if not any(len(phrase) > 1 for phrase in phrases):
        raise LexhouseError(
            f"{Path(path).name} has no expression of two or more words. Write one on each line."
        )
    return sorted(list(phrase) for phrase in phrases if len(phrase) > 1)


def read_pairs(
    path: str | Path, lang: str | None, columns: Sequence[str] | None
) -> list[tuple[str, str, float]]:
    """Two words and a score per row. `columns` gives the three by name, or by number from 1."""
    name, rows = _cells(path, lang, "\t;,| ", 3)
    first = next((at for at, (_, row) in enumerate(rows) if _is_pair(row)), None)
    if first is None:
        raise LexhouseError(f"{name} has no row of two words and a score.")
    width = max(len(row) for _, row in rows)
    above = [row for _, row in rows[:first] if sum(map(bool, row)) >= 3]
    header = above[-1] if above else []
    body = [(number, row + [""] * (width - len(row))) for number, row in rows[first:] if row != header]
    places = _named(columns, header, width, name) if columns else _only_choice(body, header, name)
    pairs = []
    for number, row in body:
        one, other, score = (row[place] for place in places)
        if not (one and other and _NUMBER.fullmatch(score)):
            raise LexhouseError(
                f'{name}, row {number}: "{one}", "{other}", "{score}" is not two words and a score.'
            )
        pairs.append((one, other, float(score.replace(",", ".").replace("−", "-"))))
    return pairs


def _is_pair(row: list[str]) -> bool:
    numbers = sum(bool(_NUMBER.fullmatch(cell)) for cell in row)
    return numbers >= 1 and sum(map(bool, row)) - numbers >= 2


def _named(columns: Sequence[str], header: list[str], width: int, name: str) -> list[int]:
    if len(columns) != 3:
        raise LexhouseError("--test-columns takes three columns: WORD_1,WORD_2,SCORE.")
    places = {str(at + 1): at for at in range(width)} | {folded(cell): at for at, cell in enumerate(header)}
    for column in columns:
        if folded(column) not in places:
            raise unknown("column", column, header, f" in {name}")
    return [places[folded(column)] for column in columns]


def _only_choice(body: list[tables.Cells], header: list[str], name: str) -> list[int]:
    kinds: dict[str, list[int]] = {"word": [], "number": []}
    for at, cells in enumerate(zip(*(row for _, row in body), strict=True)):
        seen = Counter("number" if _NUMBER.fullmatch(cell) else "word" for cell in cells if cell)
        is_row_count = len(cells) > 3 and cells in (tuple(map(str, range(n, n + len(cells)))) for n in (0, 1))
        if seen and not (is_row_count and not kinds["word"]):
            kinds[seen.most_common(1)[0][0]].append(at)
    if len(kinds["word"]) != 2 or len(kinds["number"]) != 1:
        shown = ", ".join(filter(None, header[:16])) or f"{len(body[0][1])} without names"
        raise LexhouseError(
            f"{name} has several columns that could be the words or the score: {shown}. "
            "Choose three, by name or number, with --test-columns WORD_1,WORD_2,SCORE."
        )
    return kinds["word"] + kinds["number"]
