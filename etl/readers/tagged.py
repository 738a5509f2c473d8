"""Files that come tokenised and tagged: CoNLL-U and vertical text."""

import html
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from itertools import chain
from typing import NamedTuple

from ...warehouse.errors import LexhouseError
from ...warehouse.tokens import GLUED, NEW_LINE, SPACE
from ..lemmas import CLOSED, UNIVERSAL, Token
from .rows import MAX_ARTICLE, TOO_LONG, Row

MAX_TOKENS = MAX_ARTICLE // 4
_CONLLU_ID = re.compile(r"[0-9]{1,9}([-.][0-9]{1,9})?")
_CONLLU_FIELDS = ("source", "date", "title", "author", "speaker", "year", "genre")
_MARKUP = re.compile(r"<(/?)([A-Za-z][\w.:-]*+)(\s+[\w.:-]+=.*?| [^\t]*?|)(/?)>")
_ATTRIBUTE = re.compile(r"""(?<![\w.:-])([\w.:-]++)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"']+))""")
_ARTICLES = ("doc", "text", "article", "document", "opus")
_LINES = ("p", "s", "l", "lb", "head", "title", *_ARTICLES)
_NO_VALUE = ("", "_", "<unknown>", "@card@")


def conllu_rows(lines: Iterable[str], name: str) -> Iterator[Row]:
    """An article per `# newdoc`. Until the first of those, each sentence is an article."""
    row: Row | None = None
    in_document = False
    for number, comments, body in _sentences(lines, name):
        opens = any(key.startswith("newdoc") for key in comments)
        in_document = in_document or opens
        if row is None or opens or not in_document:
            if row:
                yield row
            row = Row(number, _conllu_fields(comments, in_document), [])
        assert row.tokens is not None
        try:
            row.tokens += _sentence_tokens(body)
        except LexhouseError as error:
            row.fault = row.fault or str(error)
        if len(row.tokens) > MAX_TOKENS:
            raise LexhouseError(f"{name}, line {row.number}: {TOO_LONG}")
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


def _sentence_tokens(body: list[tuple[int, str]]) -> list[Token]:
    """A range such as `della` stays one token, with the tags of its first content word, else its first."""
    tokens: list[Token] = []
    spacing, range_end, has_part = NEW_LINE, 0, False
    for number, line in body:
        cells = line.split("\t")
        if len(cells) != 10 or not _CONLLU_ID.fullmatch(cells[0]) or not cells[1].strip():
            raise LexhouseError(f"line {number} is not a CoNLL-U row of ten cells between tabs.")
        if "." in cells[0]:
            continue
        lemma, pos, tag = (None if cell in ("_", "") else cell for cell in cells[2:5])
        token = Token(cells[1], lemma, pos, tag, "Polarity=Neg" in cells[5], spacing)
        if "-" not in cells[0] and int(cells[0]) <= range_end:
            if not has_part or (tokens[-1].pos in CLOSED and pos not in CLOSED | {"AUX"}):
                tokens[-1] = token._replace(form=tokens[-1].form, spacing=tokens[-1].spacing)
            has_part = True
            continue
        if "-" in cells[0]:
            range_end, has_part = int(cells[0].split("-")[1]), False
        tokens.append(token)
        spacing = GLUED if "SpaceAfter=No" in cells[9] else SPACE
    return tokens


def vertical_rows(blocks: Iterator[list[str]], name: str) -> Iterator[Row]:
    """An article per innermost document element, with the attributes of all that enclose it."""
    head = next(blocks, [])
    token_of = lru_cache(2**20)(partial(_vertical_token, _layout(head, name)))
    opening = lru_cache(2**18)(lambda token, spacing: token._replace(spacing=spacing))
    enclosing: dict[str, dict[str, str]] = {}
    tokens: list[Token] = []
    first, spacing = 1, NEW_LINE
    for run, number, line in _runs(chain([head], blocks), token_of):
        if run:
            if spacing != SPACE:
                run[0], spacing = opening(run[0], spacing), SPACE
            tokens += run
            if len(tokens) > MAX_TOKENS:
                raise LexhouseError(f"{name}, line {first}: {TOO_LONG}")
        if line is None:
            continue
        markup = _MARKUP.fullmatch(line.strip())
        closes, element, attributes, is_empty = markup.groups() if markup else ("", "p", "", "")
        element = element.lower()
        spacing = GLUED if element == "g" else NEW_LINE if element in _LINES else spacing
        # A bare <text> inside a <doc> is its body, not another article.
        is_article = element in enclosing or not (closes or (enclosing and not attributes.strip()))
        if element in _ARTICLES and is_article and not is_empty:
            if tokens:
                yield Row(first, _vertical_fields(enclosing), tokens)
            tokens, first = [], number
            while element in enclosing:  # its end tag, or the next one's start where end tags are left out
                enclosing.popitem()
            if not closes:
                pairs = _ATTRIBUTE.findall(attributes[:100_000])
                enclosing[element] = {key: html.unescape("".join(value)) for key, *value in pairs}
    if tokens:
        yield Row(first, _vertical_fields(enclosing), tokens)


def _runs(
    blocks: Iterable[list[str]], token_of: Callable[[str], Token | None]
) -> Iterator[tuple[list[Token], int, str | None]]:
    """Stretches of tokens, each with the number and the text of the line that ends it, if one does."""
    before = 0
    for lines in blocks:
        found: list = [*map(token_of, lines), None]
        start = 0
        while start <= len(lines):
            end = found.index(None, start)
            yield found[start:end], before + end + 1, lines[end] if end < len(lines) else None
            start = end + 1
        before += len(lines)


def _vertical_fields(enclosing: dict[str, dict[str, str]]) -> dict[str, str]:
    fields: dict[str, str] = {}
    for attributes in enclosing.values():
        if "id" in fields:
            fields["parent_id"] = fields.pop("id")
        fields |= attributes
    return fields


class _Layout(NamedTuple):
    """Which cells of a line hold the lemma and the tag."""

    lemma: int | None
    tag: int | None
    is_lempos: bool  # lemmas end in their word class, as in dog-n


def _layout(lines: list[str], name: str) -> _Layout:
    """Settled once for the file: one line cannot tell the lemma NATO from a tag."""
    words = [unicodedata.normalize("NFC", line).strip() for line in lines[:5000] if line[:1].isalpha()]
    if sum(" " in line and "\t" not in line for line in words) * 2 > len(words):
        raise LexhouseError(
            f"{name} is not vertical text, which has a token a line, with tabs between cells."
        )
    rows = [line.split("\t") for line in words if "\t" in line]

    def mostly(at: int, test: Callable[[str, str], object], share: float = 0.5) -> bool:
        cells = [(row[0], row[at]) for row in rows if at < len(row) and row[at] not in _NO_VALUE]
        return sum(bool(test(*each)) for each in cells) > share * len(cells)

    places = range(1, min(12, max(map(len, rows), default=3)))
    tags = [at for at in places if mostly(at, _is_tag)]
    others = [at for at in places if at not in tags]
    alike = [at for at in others if mostly(at, _start_alike, 0.3)]
    # Some corpora put the lower-cased form before the lemma.
    changed = [at for at in alike if mostly(at, lambda form, cell: form.lower() != cell.lower(), 0.05)]
    lemma = next(iter(changed + alike + others[: len(rows) < 20]), None)
    tag = next((at for at in tags + others if at != lemma and at not in alike), None)
    is_lempos = lemma is not None and mostly(lemma, lambda _, cell: re.search(r".-[a-z]$", cell), 0.9)
    return _Layout(lemma, tag, is_lempos)


def _start_alike(form: str, cell: str) -> bool:
    return form[:2].lower() == cell[: len(form[:2])].lower()


def _is_tag(form: str, cell: str) -> bool:
    return cell in UNIVERSAL or (bool(re.match(r"[A-Z]|k\d", cell)) and not _start_alike(form, cell))


def _vertical_token(layout: _Layout, line: str) -> Token | None:
    """None for markup and for an empty line."""
    line = line.strip(" \ufeff")
    if "<" in line and (_MARKUP.fullmatch(line.strip()) or line.startswith(("<?", "<!"))):
        return None
    cells = [cell.strip() for cell in unicodedata.normalize("NFC", line).split("\t")]
    if "&" in line:
        cells = [html.unescape(cell) if ";" in cell else cell for cell in cells]
    while cells and not cells[0]:  # indented
        del cells[0]
    if not cells:
        return None
    lemma, tag = (
        cells[at] if at and at < len(cells) and cells[at] not in _NO_VALUE else None for at in layout[:2]
    )
    if lemma and layout.is_lempos:
        lemma = re.sub(r"(?<=.)-[a-z]$", "", lemma)
    spacing = GLUED if cells[0] in (",", ".", ";", ":", "!", "?", ")") else SPACE
    return Token(cells[0], lemma, None, tag, False, spacing)
