"""Small tables that users write themselves: similarity tests, word lists, lemma lists and phrases."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import compress, count, islice
from pathlib import Path

from lexhouse.errors import LexhouseError, unknown
from lexhouse.etl.readers import tables
from lexhouse.etl.readers.columns import folded
from lexhouse.etl.readers.files import find_files
from lexhouse.etl.readers.formats import workbooks
from lexhouse.etl.text.tokenizer import words_of
from lexhouse.runtime.messages import note
from lexhouse.settings import Loading

MAX_ROWS = 2_000_000
_NUMBER = re.compile(r"[-+−]?(\d{1,20}([.,]\d*)?|[.,]\d+)([eE][-+]?\d\d?)?")
_WORD = "(function|stop|content)?words?|(word)?forms?|tokens?|phrases?|expressions?|terms?"
_WORD += "|parol[ae]|form[ae]|espression[ei]|slov[oa]|tvary?|fraze|vyrazy?"
_LEMMA = "lemm(as?|i|ata)|base(form)?|zakladnitvar"
_TEST_HEADER = re.compile(r"word|term|parol|slov|^w\d|score|sim|mean|rating|puntegg|skore")
_NO_SCORE = re.compile(r"^(n/?a|nan|null|inf|)$|^\W|\d\W\d", re.IGNORECASE)
_COMMENT = re.compile(r"#(?!\w\S*$)")  # but #metoo is a word


def _table(
    path: str | Path, lang: str | None, delimiters: str, headers: Sequence[str] = ()
) -> list[tables.Cells]:
    """The file's rows. If one at the top has all these `headers`, only the cells below them."""
    files = find_files([path], Loading(lang=lang))
    if len(files) != 1:
        raise LexhouseError(f"{path} should be one file.")
    file = files[0]

    def fit(rows: list[list[str]]) -> int:  # a few commas do not make a table
        split = sum(len(row) > 1 for row in rows)
        return split if split * 2 >= sum(not _COMMENT.match(row[0]) for row in rows) else 0

    if file.ending in workbooks.ENDINGS:
        rows = next(iter(workbooks.sheets(file)[0].values()), [])
    else:
        rows = list(islice(tables.delimited_cells(file, fit, delimiters, loose_quotes=True), MAX_ROWS + 1))
    if len(rows) > MAX_ROWS:
        raise LexhouseError(f"{file.name} is over the limit of {MAX_ROWS:,} rows for a list.")
    rows = [(number, [unicodedata.normalize("NFC", cell).strip() for cell in row]) for number, row in rows]
    rows = [(number, row) for number, row in rows if not _COMMENT.match(row[0])]
    for at, (_, row) in enumerate(rows[:8] if headers else []):
        places = [
            next((i for i, cell in enumerate(row) if re.fullmatch(h, folded(cell))), -1) for h in headers
        ]
        if -1 not in places:
            if len(row) == 1:
                note(f'{file.name}: "{row[0]}" was taken as the header. To list that word, write it again.')
            return [(n, [cell for i in places for cell in cells[i : i + 1]]) for n, cells in rows[at + 1 :]]
        if len(headers) == 1 and not re.search(" |:$", "".join(row)):  # an entry, not a title
            break
    return rows


def _entries(path: str | Path, lang: str | None) -> list[str]:
    """The column under a usual header, or else every cell but the counts beside the entries."""
    rows = _table(path, lang, "\t;,", [_WORD])
    entries = [
        cell
        for _, row in rows
        for at, cell in enumerate(row)
        if cell and not (at and _NUMBER.fullmatch(cell))
    ]
    if not entries:
        raise LexhouseError(f"{Path(path).name} is empty. Write one entry on each line.")
    return entries


def read_words(path: str | Path, lang: str | None) -> list[str]:
    return [word for entry in _entries(path, lang) for word in re.findall(r"[^\s,;]+", entry)]


def read_phrases(path: str | Path, lang: str) -> list[list[str]]:
    """Each listed expression of two or more tokens, as its words."""
    phrases = {tuple(words_of(entry.replace("_", " "), lang)) for entry in _entries(path, lang)}
    if longer := sorted(list(phrase) for phrase in phrases if len(phrase) > 1):
        return longer
    raise LexhouseError(f"{Path(path).name} has no expression of two or more words. Write one on each line.")


def read_lemmas(path: str | Path, lang: str | None) -> list[tuple[str, str]]:
    """A form and its lemma per row."""
    rows = [
        (number, list(filter(None, row))) for number, row in _table(path, lang, "\t;,| ", [_WORD, _LEMMA])
    ]
    for number, cells in rows or [(1, [])]:
        if len(cells) != 2:
            raise LexhouseError(
                f'{Path(path).name}, row {number}: "{" ".join(cells)[:80]}" is not a form and its lemma. '
                "With more columns, name two of them form and lemma."
            )
    return [(form, lemma) for _, (form, lemma) in rows]


def read_pairs(
    path: str | Path, lang: str | None, columns: Sequence[str] | None
) -> list[tuple[str, str, float]]:
    """Two words and a score per row. `columns` gives the three by name, or by number from 1."""
    name, rows = Path(path).name, _table(path, lang, "\t;,| ")
    is_pair = (_places(row, True) and _places(row, False)[1:] for _, row in rows)
    if (first := next(compress(count(), is_pair), None)) is None:
        raise LexhouseError(f"{name} has no row of two words and a score.")
    # The header is the row with names above the first pair. One whose score is mistyped must not pass for it.
    above = [at for at in range(first) if len(rows[at][1]) > 2 and sum(map(bool, rows[at][1])) > 1]
    named = [at for at in above if sum(bool(_TEST_HEADER.search(folded(cell))) for cell in rows[at][1]) > 1]
    at = (named or above or [first])[-1]
    header = rows[at][1] if named or (above and not _NO_SCORE.search(rows[at][1][-1])) else []
    if header and not named:
        note(f"{name}: row {rows[at][0]} ({', '.join(header[:4])}) was taken as the header.")
    rows = [(number, row) for number, row in rows[at:] if row != header]
    places, pairs = _test_columns(name, header, [row for _, row in rows[:50]], columns), []
    for number, row in rows:
        if len(header) == 3 and len(row) == 4 and row[3].isdigit():  # a decimal comma between commas
            row = [*row[:2], ",".join(row[2:])]
        one, other, score = ("".join(row[place : place + 1]) for place in places)
        if not (one and other and _NUMBER.fullmatch(score)):
            raise LexhouseError(
                f'{name}, row {number}: "{one}", "{other}", "{score}" is not two words and a score.'
            )
        pairs.append((one, other, _score(score)))
    return pairs


def read_ratings(
    path: str | Path, lang: str | None, columns: Sequence[str] | None
) -> list[tuple[str, float]]:
    """A word and a score per row. `columns` gives the two by name, or by number from 1.

    By default they are the first column of words, and the one column of numbers that has more than two values.
    """
    name, rows = Path(path).name, _table(path, lang, "\t;,| ")
    first = next((at for at, (_, row) in enumerate(rows) if _places(row, True) and _places(row, False)), -1)
    if first < 0:
        raise LexhouseError(f"{name} has no row of a word and a score.")
    header, rows = rows[first - 1][1] if first else [], rows[first:]
    top = rows[0][1]
    if columns:
        found = _named(columns, name, header, len(top))
    else:  # a number before the word counts the rows
        word = _places(top, False)[0]
        numbers = [at for at in _places(top, True) if at > word] or _places(top, True)
        graded = [at for at in numbers if len({"".join(row[at : at + 1]) for _, row in rows}) > 2]
        found = [word, *(graded or numbers)]
    if len(found) != 2:
        raise LexhouseError(
            f"{name} has several columns that could be the word or the score: {', '.join((header or top)[:16])}. "
            "Choose two, by name or number, with --test-columns WORD,SCORE."
        )
    ratings = []
    for number, row in rows:
        if len(header) == 2 and len(row) == 3 and row[2].isdigit():  # a decimal comma between commas
            row = [row[0], ",".join(row[1:])]
        entry, score = ("".join(row[place : place + 1]) for place in found)
        if not (entry and _NUMBER.fullmatch(score)):
            raise LexhouseError(f'{name}, row {number}: "{entry}", "{score}" is not a word and a score.')
        ratings.append((entry, _score(score)))
    return ratings


def _score(cell: str) -> float:
    return float(cell.replace(",", ".").replace("−", "-"))


def _named(columns: Sequence[str], name: str, header: list[str], width: int) -> list[int]:
    places = {str(at + 1): at for at in range(width)} | {folded(cell): at for at, cell in enumerate(header)}
    if missing := [column for column in columns if folded(column) not in places]:
        raise unknown("column", missing[0], header, f" in {name}")
    return [places[folded(column)] for column in columns]


def _places(row: list[str], of_numbers: bool) -> list[int]:
    return [at for at, cell in enumerate(row) if cell and bool(_NUMBER.fullmatch(cell)) == of_numbers]


def _test_columns(
    name: str, header: list[str], top: list[list[str]], given: Sequence[str] | None
) -> list[int]:
    if given:
        found = _named(given, name, header, len(top[0]))
    elif len(header) == 3 and _places(top[0], False)[:2] == [0, 1]:
        found = [0, 1, 2]
    else:  # a number before the words counts the rows
        row = max(top, key=lambda row: len(_places(row, True)))
        words, numbers = _places(row, False), _places(row, True)
        found = words + (numbers[1:] if numbers[0] == 0 and len(numbers) > 1 else numbers)
    if len(found) != 3:
        hint = (
            "no header. If the last two are one score with a decimal comma, add the header word1,word2,score"
        )
        raise LexhouseError(
            f"{name} has several columns that could be the words or the score: {', '.join(header[:16]) or hint}. "
            "Choose three, by name or number, with --test-columns WORD_1,WORD_2,SCORE."
        )
    return found
