"""Files that come tokenised and tagged: CoNLL-U and vertical text."""

import html
import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache

from ...warehouse.errors import LexhouseError
from ...warehouse.tokens import GLUED, NEW_LINE, SPACE
from ..lemmas import CLOSED, UNIVERSAL, Token
from .rows import MAX_ARTICLE, TOO_LONG, Row

_MARKUP = re.compile(r"<(/?)([A-Za-z][\w.:-]*)((?:\s[^\t]*?)?)(/?)>")
_ATTRIBUTE = re.compile(r"""([\w.:-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"']+))""")
_ARTICLES = ("doc", "text", "article", "document", "opus")
_LINES = ("p", "s", "l", "lb", "head")
MAX_TOKENS = MAX_ARTICLE // 4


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
            row = Row(number, {}, [])
            if given := comments.get("newdoc id", comments.get("newdoc_id")):
                row.fields["id"] = given
            for key, value in comments.items():
                if key.startswith(("meta::", "newdoc ")) and key != "newdoc id":
                    row.fields[re.sub("^(meta::|newdoc )", "", key)] = value
                elif key in ("source", "date", "title", "author", "speaker", "year", "genre"):
                    row.fields[key] = value
        assert row.tokens is not None
        try:
            row.tokens += _sentence_tokens(body)
        except LexhouseError as error:
            row.fault = row.fault or str(error)
        if len(row.tokens) > MAX_TOKENS:
            raise LexhouseError(f"{name}, line {row.number}: {TOO_LONG}")
    if row:
        yield row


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
        if (
            len(cells) != 10
            or not re.fullmatch(r"[0-9]{1,9}([-.][0-9]{1,9})?", cells[0])
            or not cells[1].strip()
        ):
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


def vertical_rows(lines: Iterable[str], name: str) -> Iterator[Row]:
    """An article per innermost document element, with the attributes of all that enclose it."""
    enclosing: list[tuple[str, dict[str, str]]] = []
    tokens: list[Token] = []
    first, spacing = 1, NEW_LINE
    token_of = cache(_vertical_token)

    def finished() -> Row:
        fields: dict[str, str] = {}
        for element, attributes in enclosing:
            if "id" in fields and element != enclosing[0][0]:
                fields["parent_id"] = fields.pop("id")
            fields |= attributes
        return Row(first, fields, tokens)

    for number, line in enumerate(lines, 1):
        markup = _MARKUP.fullmatch(line.strip()) if line[0] in "< " else None
        if markup is None:
            if token := token_of(line, spacing):
                tokens.append(token)
                spacing = SPACE
                if len(tokens) > MAX_TOKENS:
                    raise LexhouseError(f"{name}, line {first}: {TOO_LONG}")
            elif line.isspace():
                spacing = NEW_LINE
            continue
        closes, element, attributes, is_empty = markup[1], markup[2].lower(), markup[3], markup[4]
        if element == "g":
            spacing = GLUED
        elif element in _LINES:
            spacing = NEW_LINE
        elif element in _ARTICLES and not is_empty:
            if tokens:
                yield finished()
            tokens, first, spacing = [], number, NEW_LINE
            opened = [each for each, _ in enclosing]
            if element in opened:  # its end tag, or the next one's start tag where end tags are left out
                del enclosing[opened.index(element) :]
            if not closes:
                pairs = _ATTRIBUTE.findall(attributes[:100_000])
                enclosing.append((element, {key: html.unescape("".join(value)) for key, *value in pairs}))
    if tokens:
        yield finished()


def _vertical_token(line: str, spacing: int) -> Token | None:
    """Form, lemma and tag; or form, tag and lemma, as TreeTagger writes them."""
    cells = [cell.strip() for cell in unicodedata.normalize("NFC", line).split("\t")]
    if not cells[0] or ("\t" not in line and cells[0].startswith(("<?", "<!"))):
        return None
    form, lemma, tag = (_unescaped(cell) for cell in [*cells, "", ""][:3])
    if _is_tag(lemma) and lemma != form.upper() and not _is_tag(tag):
        lemma, tag = tag, lemma
    if spacing == SPACE and form in (",", ".", ";", ":", "!", "?", ")"):
        spacing = GLUED
    lemma = "" if lemma in ("_", "<unknown>", "@card@") else lemma
    return Token(form, lemma or None, tag=tag if tag not in ("", "_") else None, spacing=spacing)


def _unescaped(cell: str) -> str:
    return html.unescape(cell) if cell.endswith(";") or "&amp;" in cell else cell


def _is_tag(cell: str) -> bool:
    return cell in UNIVERSAL or bool(re.fullmatch(r"[A-Z][A-Z$]{1,4}(:\w+)?|[A-Z]\S*--\S*", cell))
