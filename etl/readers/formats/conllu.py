"""CoNLL-U files."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache

from lexhouse.errors import LexhouseError
from lexhouse.etl.readers.files import InputFile
from lexhouse.etl.readers.formats import Reader
from lexhouse.etl.readers.rows import MAX_TOKENS, TOO_LONG, Row
from lexhouse.etl.text.lemmas import Token, main_part
from lexhouse.etl.text.tagged_text import TaggedText
from lexhouse.warehouse.tokens import GLUED, NEW_LINE, SPACE

_CONLLU_ID = re.compile(r"(?:[0-9]{1,9}([-.]))?([0-9]{1,9})")
_CONLLU_FIELDS = ("source", "date", "title", "author", "speaker", "year", "genre")


def conllu_rows(file: InputFile) -> Iterator[Row]:
    """An article per `# newdoc`. Until the first of those, each sentence is an article."""
    row: Row | None = None
    in_document = False
    for number, comments, body in _sentences(file.lines(), file.name):
        opens = any(key.startswith("newdoc") for key in comments)
        in_document = in_document or opens
        if row is None or opens or not in_document:
            if row:
                yield row
            row = Row(number, _conllu_fields(comments, in_document), TaggedText())
        assert row.tagged is not None
        try:
            _add_sentence(row.tagged, body)
        except LexhouseError as error:
            row.fault = row.fault or str(error)
        if len(row.tagged.codes) > MAX_TOKENS:
            raise LexhouseError(f"{file.name}, line {row.number}: {TOO_LONG}")
    if row:
        yield row


def _conllu_fields(comments: dict[str, str], in_document: bool) -> dict[str, str]:
    fields = {}
    for key, value in comments.items():
        name = re.sub("^(meta::|newdoc[ _])", "", key)
        # sent_id keeps a sentence that really occurs twice from being taken for a repeated row.
        if name != key or key in _CONLLU_FIELDS or (key == "sent_id" and not in_document):
            fields[name] = value
    return fields


def _sentences(
    lines: Iterable[str], name: str
) -> Iterator[tuple[int, dict[str, str], list[tuple[int, str]]]]:
    comments: dict[str, str] = {}
    body: list[tuple[int, str]] = []
    for number, line in enumerate(lines, 1):
        line = unicodedata.normalize("NFC", line.strip())
        if body and (not line or line.startswith("#")):
            yield body[0][0], comments, body
            comments, body = {}, []
        if line.startswith("#"):
            key, _, value = line[1:].partition("=")
            comments[key.strip()] = value.strip()
        elif line:
            body.append((number, line))
            if len(body) > MAX_TOKENS:
                raise LexhouseError(f"{name}, line {body[0][0]}: {TOO_LONG}")
    if body:
        yield body[0][0], comments, body


def _add_sentence(text: TaggedText, body: list[tuple[int, str]]) -> None:
    """A range such as `della` stays one token, with the tags of its main word. Trump's is two, as in plain text."""
    written: list[tuple[list[str], list[Token]]] = []  # each token's cells, and the words that it stands for
    range_end = 0
    for number, line in body:
        cells = line.split("\t")
        if len(cells) != 10 or (place := _place(cells[0])) is None or not cells[1].strip():
            raise LexhouseError(f"line {number} is not a CoNLL-U row of ten cells between tabs.")
        kind, last = place
        if kind == "-":
            range_end = last
            written.append((cells, []))
        elif not kind:
            if not written or last > range_end:
                written.append((cells, []))
            written[-1][1].append(_token(cells[1], cells[2], cells[3], cells[4]))
    spacing = NEW_LINE
    for cells, words in written:
        is_whole = len(words) == 1 and words[0].form == cells[1]
        if not is_whole and not (
            re.search("['’]", cells[1]) and "".join(word.form for word in words) == cells[1]
        ):
            words = [main_part(words or [Token("")])._replace(form=cells[1])]
        for at, word in enumerate(words):
            text.add(word, GLUED if at else spacing)
        spacing = GLUED if "SpaceAfter=No" in cells[9] else SPACE


@lru_cache(1000)
def _place(cell: str) -> tuple[str, int] | None:
    """For an id such as 3, 3-4 or 3.1: the sign in it, if any, and its last number."""
    found = _CONLLU_ID.fullmatch(cell)
    return (found[1] or "", int(found[2])) if found else None


@lru_cache(100_000)
def _token(form: str, *tags: str) -> Token:
    return Token(form, *(None if cell in ("_", "") else cell for cell in tags))


READERS = [Reader("conllu", (".conllu", ".conll"), conllu_rows)]
