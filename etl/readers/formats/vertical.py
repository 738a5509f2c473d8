"""Vertical text: a token a line, with its lemma and tag, between lines of markup."""

import html
import re
import sys
import unicodedata
from array import array
from collections.abc import Callable, Generator, Iterable, Iterator
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from lexhouse.errors import LexhouseError, unknown
from lexhouse.etl.readers.ahead import read_ahead
from lexhouse.etl.readers.files import InputFile
from lexhouse.etl.readers.formats import Reader
from lexhouse.etl.readers.rows import MAX_TOKENS, TOO_LONG, Row
from lexhouse.etl.text.growing import Growing
from lexhouse.etl.text.lemmas import UNIVERSAL, Token, main_part
from lexhouse.etl.text.pieces import LINE_END, MAX_PIECES, Pieces
from lexhouse.etl.text.tagged_text import TaggedText
from lexhouse.etl.text.vocabulary import Vocabulary
from lexhouse.warehouse.tokens import GLUED, NEW_LINE, SPACE

_MARKUP = re.compile(r"<(/?)([A-Za-z][\w.:-]*+)(\s+[\w.:-]+=.*?| [^\t]*?|)(/?)>")
_ATTRIBUTE = re.compile(r"""(?<![\w.:-])([\w.:-]++)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"']+))""")
_ARTICLES = ("doc", "text", "article", "document", "opus", "speech")
# Elements that have attributes, but are never an article.
_NO_ARTICLE = re.compile(
    r"corpus|\w*corp|vertical|[psglqw]|lb|pb|lg|seg|head|title|name|ne|phr|hi|note|gap|sentence|paragraph"
)
_BETWEEN_TAGS = re.compile(r"(?<=>)[ \ufeff]*(?=<[/?!]?[A-Za-z])")
# A tag that is cut short, or a document element on a token's line.
_BROKEN = re.compile(rf"^<\w++ [^\t=]*+=[^\t]*+$|<(?i:{'|'.join(_ARTICLES)}) \w++=")
_NEEDS_CARE = re.compile("[<& \xa0]")
_LINES = ("p", "s", "l", "lb", "head", "title", *_ARTICLES)
_NO_VALUE = ("", "_", "<unknown>", "@card@")
_NO_SPACE_BEFORE = (",", ".", ";", ":", "!", "?", ")")
_AT_FIRST = 4  # blocks, which usually hold the articles that settle the language
_TOKEN, _SPACER, _ARTICLE, _OTHER = range(4)  # kinds of line; a spacer sets the next token's spacing


class _Markup(NamedTuple):
    """A document element's tag. A broken one has no element. CWB writes an attribute as <text_id 7>."""

    closes: str
    element: str
    attributes: dict[str, str]
    is_attribute: bool = False


def vertical_rows(file: InputFile) -> Iterator[Row]:
    """An article per innermost document element, with the attributes of all that enclose it."""
    name = file.name
    enclosing: dict[str, dict[str, str]] = {}
    left_open: set[str] = set()
    text, first = TaggedText(), 1
    for block, start, end, number, markup in _runs(file):
        if end > start:
            text.extend(block, start, end)
        if len(text.codes) > MAX_TOKENS:
            raise LexhouseError(f"{name}, line {first}: {TOO_LONG}")
        if markup is None:
            continue
        closes, element, attributes, is_attribute = markup
        if is_attribute and element in enclosing and attributes.keys().isdisjoint(enclosing[element]):
            enclosing[element] |= attributes
            continue
        if not element:
            raise LexhouseError(
                f"{name}, line {number}: a tag is cut short, or shares its line with a token."
            )
        if closes and element in left_open and element not in enclosing:
            raise LexhouseError(
                f"{name}, line {number}: this </{element}> ends one that holds another <{element}>. "
                "Give the inner one another name, such as <text> inside <doc>."
            )
        if element in enclosing and not (closes or is_attribute):
            left_open.add(element)
        # A bare <text> inside a <doc> is its body, not another article.
        if element in enclosing or not (closes or (enclosing and not attributes)):
            if text.codes:
                yield Row(first, _vertical_fields(enclosing), text)
            text, first = TaggedText(block.vocabulary), number
            while element in enclosing:  # its end tag, or the next one's start where end tags are left out
                enclosing.popitem()
            if not closes:
                enclosing[element] = dict(attributes)
    if text.codes:
        yield Row(first, _vertical_fields(enclosing), text)


def _runs(file: InputFile) -> Iterator[tuple[TaggedText, int, int, int, _Markup | None]]:
    """Stretches of a block's tokens, each with the line and the document element that ends it, if one does."""
    blocks = file.blocks()
    head = next(blocks, "")
    layout = _layout(file, head.split("\n"))
    lines, before = _DistinctLines(layout), 0
    for numbers, new, is_afresh in read_ahead(_numbered(chain([head], blocks)), _AT_FIRST):
        if is_afresh:
            lines = _DistinctLines(layout, lines.pending)
        text, elements, n_lines = lines.read(numbers, new)
        start = 0
        for end, line, markups in [*elements, (len(text.codes), 0, [None])]:
            for markup in markups:
                yield text, start, end, before + line + 1, markup
                start = end
        before += n_lines


def _numbered(blocks: Iterable[str]) -> Generator[tuple[NDArray[np.int32], list[str], bool]]:
    """Per block: its lines as numbered pieces, the lines that are new, and whether the numbers start again."""
    pieces = Pieces()
    for block in blocks:
        if is_afresh := pieces.count > MAX_PIECES:
            pieces = Pieces()
        yield *pieces.split(block.encode()), is_afresh


class _DistinctLines:
    """Parses each distinct line once."""

    def __init__(self, layout: "_Layout", pending: int = NEW_LINE) -> None:
        self.layout, self.vocabulary = layout, Vocabulary(is_small=False)
        self.pending = pending  # the spacing that markup has set for the next token, or SPACE
        self._markups: list[Any] = []
        # Per line, after the empty one: its kind, its spacing, and its place in the vocabulary or in `_markups`.
        self._lines = Growing(np.int32, [_SPACER, NEW_LINE, 0])

    def read(
        self, numbers: NDArray[np.int32], new: list[str]
    ) -> tuple[TaggedText, list[tuple[int, int, Any]], int]:
        """The tokens; (tokens before, line, tags) for each line with document elements; and the number of lines."""
        self._learn(new)
        lines = self._lines.values.reshape(-1, 3)
        codes, spacing, found, self.pending, n_lines = _follow(numbers, lines, self.pending)
        elements = [(end, line, self._markups[place]) for end, line, place in found.tolist()]
        return TaggedText(self.vocabulary, array("i", codes.tobytes()), bytearray(spacing)), elements, n_lines

    def _learn(self, lines: list[str]) -> None:
        cells: list[int] = []
        for line in lines:
            kind, spacing, value = _parse(self.layout, line)
            values: list[Any] = self.vocabulary.tokens if kind == _TOKEN else self._markups
            cells += kind, spacing, len(values)
            values.append(value)
        self._lines.extend(cells)


@njit(cache=True, nogil=True)
def _follow(
    numbers: NDArray[np.int32], lines: NDArray[np.int32], pending: int
) -> tuple[NDArray[np.int32], NDArray[np.uint8], NDArray[np.int32], int, int]:
    """From a block's pieces: its tokens' codes and spacing, its elements, the spacing left pending, and its lines."""
    codes, spacing = np.empty(len(numbers), np.int32), np.empty(len(numbers), np.uint8)
    elements = np.empty((len(numbers), 3), np.int32)
    n, n_elements, n_lines, line = 0, 0, 0, 0
    for number in numbers:
        if number != LINE_END:
            line = number + 1
            continue
        kind, own, place = lines[line, 0], lines[line, 1], lines[line, 2]
        if kind == _TOKEN:
            codes[n], spacing[n] = place, own if pending == SPACE else pending
            n, pending = n + 1, SPACE
        elif kind != _OTHER:
            pending = own
        if kind == _ARTICLE:
            elements[n_elements] = n, n_lines, np.int64(place)
            n_elements += 1
        n_lines, line = n_lines + 1, 0
    return codes[:n], spacing[:n], elements[:n_elements], pending, n_lines


def _vertical_fields(enclosing: dict[str, dict[str, str]]) -> dict[str, str]:
    fields: dict[str, str] = {}
    for attributes in enclosing.values():
        if "id" in fields:
            fields["parent_id"] = fields.pop("id")
        fields |= attributes
    return fields


class _Layout(NamedTuple):
    """The elements that hold articles, and which cells of a line hold the form, the lemma and the tag."""

    elements: frozenset[str]
    form: int
    lemma: int | None
    tag: int | None
    is_lempos: bool  # lemmas end in their word class, as in dog-n


def _layout(file: InputFile, lines: list[str]) -> _Layout:
    """Settled once for the file: one line cannot tell the lemma NATO from a tag."""
    words = [unicodedata.normalize("NFC", line).strip() for line in lines[:5000] if line[:1].isalnum()]
    if sum(" " in line and "\t" not in line for line in words) * 2 > len(words):
        raise LexhouseError(
            f"{file.name} is not vertical text, which has a token a line, with tabs between cells."
        )
    rows = [line.split("\t") for line in words if "\t" in line]
    form = int(sum(bool(re.fullmatch(r"\w?[\d.:_-]+", row[0])) for row in rows) > max(3, 0.9 * len(rows)))
    rows = [row for row in rows if row[form][:1].isalpha()]

    def share(at: int, test: Callable[[str, str], object]) -> float:
        cells = [(row[form], row[at]) for row in rows if at < len(row) and row[at] not in (*_NO_VALUE, "-")]
        return sum(bool(test(*each)) for each in cells) / max(1, len(cells))

    places = range(form + 1, min(12, max(map(len, rows), default=3)))
    tags = [at for at in places if share(at, _is_tag) > 0.5]
    others = [at for at in places if at not in tags]
    # A lower-cased or normalised form also starts as the form does, but differs from it less often.
    changes = {
        at: share(at, lambda a, b: a.lower() != b.lower() and "|" not in b)
        for at in others
        if share(at, _start_alike) > 0.3
    }
    most = max((each for each in changes.values() if each < 0.95), default=0)
    lemma = next(iter([at for at in changes if changes[at] >= 0.6 * most] + others[: len(rows) < 20]), None)
    tag = next((at for at in tags + others if at != lemma and at not in changes), None)
    if given := file.options.vertical_cells:
        names = [name.strip().lower() for name in given.split(",")]
        if "form" not in names or not set(names) <= {"form", "lemma", "tag", "-"}:
            raise LexhouseError(
                f'--vertical-cells lists form, lemma, tag and - (any other cell), not "{given}".'
            )
        form, (lemma, tag) = (
            names.index("form"),
            (names.index(n) if n in names else None for n in ("lemma", "tag")),
        )
    cells = {"form": form, "lemma": lemma, "tag": tag}
    file.remarks.add(", ".join(f"{name} from cell {at + 1}" for name, at in cells.items() if at is not None))
    is_lempos = lemma is not None and share(lemma, lambda _, cell: re.search(r".-[a-z]$", cell)) > 0.9
    return _Layout(_article_elements(file, lines), form, lemma, tag, is_lempos)


def _article_elements(file: InputFile, lines: list[str]) -> frozenset[str]:
    """The usual ones, or else the only other element with attributes; or the one named, and those around it."""
    tags = [
        tag
        for line in lines
        if "<" in line
        for tag in _tags(line.strip(" \ufeff\t"))
        if not (tag[0] or tag[3])
    ]
    names = [
        name.lower() if "=" in rest or not rest.strip() else name.lower().partition("_")[0]
        for _, name, rest, _ in tags
    ]
    described = list(dict.fromkeys(name for name, tag in zip(names, tags, strict=True) if tag[2].strip()))
    if given := (file.options.article_element or "").strip("<> ").lower():
        if given not in names:
            raise unknown("element", given, sorted(set(names)), f" at the top of {file.name}")
        return frozenset([given, *(name for name in names[: names.index(given)] if name in _ARTICLES)])
    others = [name for name in described if not _NO_ARTICLE.fullmatch(name)]
    if any(name in described or names.count(name) > 1 for name in _ARTICLES):
        return frozenset(_ARTICLES)
    others = others or [
        name for name in set(names) if names.count(name) > 1 and not _NO_ARTICLE.fullmatch(name)
    ]
    if len(others) > 1:
        raise LexhouseError(
            f"{file.name}: an article may be a <{'> or a <'.join(others)}>. Say which with --article-element."
        )
    return frozenset([*_ARTICLES, *others])


def _start_alike(form: str, cell: str) -> bool:
    return form[:2].lower() == cell[: len(form[:2])].lower()


def _is_tag(form: str, cell: str) -> bool:
    return cell in UNIVERSAL or (bool(re.match(r"[A-Z]|k\d", cell)) and not _start_alike(form, cell))


def _parse(layout: _Layout, line: str) -> tuple[int, int, Token | list[_Markup] | None]:
    """The line's kind, its spacing and what it holds."""
    if line[:1].isalpha() and not _NEEDS_CARE.search(line) and unicodedata.is_normalized("NFC", line):
        return _token(layout, line.split("\t"))
    line = line.strip(" \ufeff")
    if "<" in line and (tags := _tags(line.strip())):
        spacing, elements = SPACE, []
        for closes, element, attributes, is_empty in tags:
            element = element.lower()
            is_line = element in _LINES or element in layout.elements
            spacing = GLUED if element == "g" else NEW_LINE if is_line else spacing
            owner, _, key = element.partition("_")
            if element in layout.elements and not is_empty:
                pairs = _ATTRIBUTE.findall(attributes[:100_000])
                elements.append(_Markup(closes, element, {k: html.unescape("".join(v)) for k, *v in pairs}))
            elif owner in layout.elements and not (closes or is_empty):
                elements.append(_Markup("", owner, {key: html.unescape(attributes.strip())}, True))
        return _ARTICLE if elements else _OTHER if spacing == SPACE else _SPACER, spacing, elements
    if "<" in line and not line.startswith("<!") and _BROKEN.search(line):
        return _ARTICLE, SPACE, [_Markup("", "", {})]
    cells = [cell.strip() for cell in unicodedata.normalize("NFC", line).split("\t")]
    if "&" in line:
        cells = [html.unescape(cell) if ";" in cell else cell for cell in cells]
    while cells and not cells[0]:  # indented
        del cells[0]
    if not cells or line.startswith(("<?", "<!")):
        return _SPACER, NEW_LINE, None
    return _token(layout, cells)


def _token(layout: _Layout, cells: list[str]) -> tuple[int, int, Token]:
    form = (layout.form and _cell(cells, layout.form)) or cells[0]
    lemma, tag = _cell(cells, layout.lemma), _cell(cells, layout.tag)
    token = Token(form, lemma, None, tag and sys.intern(tag))
    if lemma and "|" in lemma and tag and lemma.count("|") == tag.count("|"):  # della is di|il
        parts = zip(lemma.split("|"), tag.split("|"), strict=True)
        token = main_part([Token(form, lemma or None, None, tag) for lemma, tag in parts])
    if token.lemma and layout.is_lempos:
        token = token._replace(lemma=re.sub(r"(?<=.)-[a-z]$", "", token.lemma))
    return _TOKEN, GLUED if form in _NO_SPACE_BEFORE else SPACE, token


def _tags(line: str) -> list[tuple[str, ...]]:
    """The parts of each tag, if the line has nothing else."""
    for parts in (_BETWEEN_TAGS.split(line), [line]):  # an attribute may hold ><
        found = [_MARKUP.fullmatch(part) for part in parts if not part.startswith(("<?", "<!"))]
        if all(found):
            return [each.groups() for each in found if each]
    return []


def _cell(cells: list[str], at: int | None) -> str | None:
    return cells[at] if at is not None and at < len(cells) and cells[at] not in _NO_VALUE else None


READERS = [Reader("vertical", (".vert", ".vrt", ".vertical"), vertical_rows)]
