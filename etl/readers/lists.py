"""Small tables that users write themselves: similarity tests, word lists, lemma lists and phrases."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from lexhouse.errors import LexhouseError, unknown
from lexhouse.etl.options import Loading
from lexhouse.etl.readers import tables
from lexhouse.etl.readers.columns import folded
from lexhouse.etl.readers.files import find_files
from lexhouse.etl.text.tokenizer import words_of
from lexhouse.runtime.messages import note

MAX_ROWS = 2_000_000
MAX_COLUMNS = 2_000
_NUMBER = re.compile(r"[-+−]?(\d{1,20}([.,]\d*)?|[.,]\d+)([eE][-+]?\d\d?)?")
_WORD_HEADER = re.compile(
    "(function|stop|content)?words?|(word)?forms?|tokens?|phrases?|expressions?|terms?"
    "|parol[ae]|form[ae]|espression[ei]|slov[oa]|tvary?|fraze|vyrazy?"
)
_LEMMA_HEADER = re.compile("lemm(as?|i|ata)|base(form)?|zakladnitvar")
_TEST_HEADER = re.compile(r"word|term|parol|slov|^w\d|score|sim|mean|human|rating|puntegg|media|skore|hodnoc")
_NO_SCORE = re.compile(r"^(n/?a|nan|null|inf)$|^\W|\d\W\d", re.IGNORECASE)
_COMMENT = re.compile(r"#(?!\w\S*$)")  # but #metoo is a word


def _cells(path: str | Path, lang: str | None, delimiters: str, width: int) -> tuple[str, list[tables.Cells]]:
    """The file's rows, split at the delimiter that gives the most rows of `width` or more cells."""
    files = find_files([path], Loading())
    if len(files) != 1:
        raise LexhouseError(f"{path} should be one file.")
    file = files[0]

    def fit(rows: list[list[str]]) -> tuple[int, int]:
        rows = [row for row in rows if not _COMMENT.match(row[0])]
        full = [row for row in rows if sum(bool(cell.strip()) for cell in row) >= max(width, 2)]
        scored = sum(any(_NUMBER.fullmatch(cell.strip()) for cell in row[2:]) for row in full)
        if len(full) * 2 < len(rows) - 3 * (width > 1) or not full:
            return 0, 0  # a few commas do not make a table
        return scored if width == 3 else 0, len(full)

    if file.ending in (".xlsx", ".xlsm"):
        sheets = (list(islice(tables.padded(cells), MAX_ROWS + 1)) for _, cells in tables.sheets(file))
        rows = next(filter(None, sheets), [])
    else:
        rows = list(islice(tables.delimited_cells(file, fit, delimiters, loose_quotes=True), MAX_ROWS + 1))
    if len(rows) > MAX_ROWS:
        raise LexhouseError(f"{file.name} is over the limit of {MAX_ROWS:,} rows for a list.")
    rows = [(number, [unicodedata.normalize("NFC", cell).strip() for cell in row]) for number, row in rows]
    return file.name, [(number, row) for number, row in rows if not _COMMENT.match(row[0])]


def _under_header(
    name: str, rows: list[tables.Cells], headers: Sequence[re.Pattern[str]]
) -> list[tables.Cells]:
    """The cells below these `headers`, if nothing but a title is above them; otherwise all the rows."""
    for at, (_, row) in enumerate(rows[:8]):
        places = [next((i for i, cell in enumerate(row) if h.fullmatch(folded(cell))), -1) for h in headers]
        filled = list(filter(None, row))
        if -1 not in places and all(_width(below) <= len(row) for _, below in rows[at:]):
            if len(filled) == 1:  # it could also be the list's first word
                note(
                    f'{name}: "{row[places[0]]}" was taken as the header. To list that word, write it again.'
                )
            return [
                (number, [cell for i in places for cell in cells[i : i + 1]])
                for number, cells in rows[at + 1 :]
            ]
        if len(headers) == 1 and " " not in filled[0] and not filled[0].endswith(":"):  # not a title
            break
    return rows


def _width(row: Sequence[str]) -> int:
    return sum(map(bool, row))


def _entries(path: str | Path, lang: str | None) -> list[str]:
    """The column under a usual header, or else every cell but the counts beside the entries."""
    name, rows = _cells(path, lang, "\t;,", 1)
    rows = _under_header(name, rows, [_WORD_HEADER])
    entries = [
        cell
        for _, row in rows
        for at, cell in enumerate(row)
        if cell and not (at and _NUMBER.fullmatch(cell))
    ]
    if not entries:
        raise LexhouseError(f"{name} is empty. Write one entry on each line.")
    return entries


def read_words(path: str | Path, lang: str | None) -> list[str]:
    return [word for entry in _entries(path, lang) for word in re.findall(r"[^\s,;]+", entry)]


def read_lemmas(path: str | Path, lang: str | None) -> list[tuple[str, str]]:
    """A form and its lemma per row."""
    name, rows = _cells(path, lang, "\t;,| ", 2)
    pairs = []
    for number, row in _under_header(name, rows, [_WORD_HEADER, _LEMMA_HEADER]):
        cells = list(filter(None, row))
        if len(cells) != 2:
            raise LexhouseError(
                f'{name}, row {number}: "{" ".join(cells)[:80]}" is not a form and its lemma. '
                "With more columns, name two of them form and lemma."
            )
        pairs.append((cells[0], cells[1]))
    if not pairs:
        raise LexhouseError(f"{name} is empty. Write a form and its lemma on each line.")
    return pairs


def read_phrases(path: str | Path, lang: str) -> list[list[str]]:
    """Each listed expression of two or more tokens, as its words."""
    phrases = {tuple(words_of(entry.replace("_", " "), lang)) for entry in _entries(path, lang)}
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
    header, start = _test_header(name, rows[:first])
    body = [(number, _with_decimal_comma(row, header)) for number, row in rows[start:] if row != header]
    width = max(len(header), *(len(row) for _, row in body))
    if width > MAX_COLUMNS:
        raise LexhouseError(f"{name} is over the limit of {MAX_COLUMNS:,} columns for a test.")
    body = [(number, row + [""] * (width - len(row))) for number, row in body]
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


def _test_header(name: str, above: list[tables.Cells]) -> tuple[list[str], int]:
    """The header among the rows above the first pair, and where the pairs start.

    A pair whose score is missing or mistyped must not pass for a header or a title.
    """
    wide = [(at, row) for at, (_, row) in enumerate(above) if len(row) >= 3 and _width(row) >= 2]
    if named := [(at, row) for at, row in wide if sum(bool(_TEST_HEADER.search(folded(c))) for c in row) > 1]:
        at, header = max(named, key=lambda each: _width(each[1]))
        return header, at + 1
    if not wide:
        return [], len(above)
    at, row = wide[-1]
    if _width(row) < 3 or _NO_SCORE.search(row[-1]):
        return [], at
    note(f"{name}: row {above[at][0]} ({', '.join(row[:4])}) was taken as the header.")
    return row, at + 1


def _with_decimal_comma(row: list[str], header: list[str]) -> list[str]:
    """car,auto,3,92 under three names has the score 3.92."""
    if header and len(row) == len(header) + 1 and re.fullmatch(r"-?\d+,\d+", score := ",".join(row[-2:])):
        return [*row[:-2], score]
    return row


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
            kinds["number" if seen["number"] >= seen["word"] else "word"].append(at)
    if len(kinds["word"]) != 2 or len(kinds["number"]) != 1:
        shown = ", ".join(filter(None, header[:16])) or f"{len(body[0][1])} without names"
        if not header and len(kinds["number"]) == 2:
            shown += ". If the last two are one score with a decimal comma, add the header word1,word2,score"
        raise LexhouseError(
            f"{name} has several columns that could be the words or the score: {shown}. "
            "Choose three, by name or number, with --test-columns WORD_1,WORD_2,SCORE."
        )
    return kinds["word"] + kinds["number"]
