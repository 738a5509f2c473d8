"""The paragraphs of Word (DOCX) and OpenDocument (ODT) files, without headers, notes or deleted text."""

import zipfile
import zlib
from collections.abc import Iterator
from io import BytesIO
from itertools import pairwise
from typing import IO

from lexhouse.etl.readers.documents import checks
from lexhouse.etl.readers.documents.safe_xml import Element, discard, elements, name_of
from lexhouse.etl.readers.files import InputFile

MAX_EMPTY = 100_000
_WORD_MARKS = {"br": "\n", "cr": "\n", "tab": "\t", "noBreakHyphen": "-"}
_WORD_ASIDES = ("{*}Fallback", "{*}moveFrom")  # second copies of text boxes and of moved text
_ODT_MARKS = {"s": " ", "tab": "\t", "line-break": "\n"}
_ODT_ASIDES = ("{*}note", "{*}annotation", "{*}tracked-changes", "{*}table-of-content", "{*}desc", "{*}title")


def office_paragraphs(file: InputFile) -> Iterator[str]:
    """In reading order, with \\n for a line break inside one."""
    try:
        with zipfile.ZipFile(BytesIO(checks.whole(file))) as archive:
            names = ("content.xml", "word/document.xml", "word/document2.xml")
            part = next((archive.getinfo(name) for name in names if name in archive.NameToInfo), None)
            if part is None:
                raise zipfile.BadZipFile("it holds no text document")
            if part.file_size > checks.MAX_DOCUMENT:  # zipfile never unpacks more than is stated here
                raise checks.too_large(file, checks.MAX_DOCUMENT)
            with archive.open(part) as stream:
                read = _odt_paragraphs if part.filename == "content.xml" else _word_paragraphs
                empty = 0
                for paragraph in read(file, stream):
                    empty = 0 if paragraph else empty + 1
                    if empty > MAX_EMPTY:
                        raise ValueError(f"it has over {MAX_EMPTY:,} empty paragraphs in a row")
                    yield paragraph
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError) as error:
        raise checks.damaged(file, "a DOCX or ODT file without a password", error) from error


def _forget(paragraph: Element) -> None:
    """Free it and all that came before it, unless it is in a box or note of a paragraph that is not yet read."""
    discard(paragraph)
    around = list(paragraph.iterancestors())
    if len(around) < 3 or not any(name_of(each) in ("p", "h") for each in around):
        for inner, outer in pairwise([paragraph, *around]):
            while inner.getprevious() is not None:
                del outer[0]


def _word_paragraphs(file: InputFile, stream: IO[bytes]) -> Iterator[str]:
    for element in elements(file, stream, "{*}p", "{*}moveFrom", *(f"{{*}}{name}" for name in _WORD_MARKS)):
        namespace, brace, name = element.tag.rpartition("}")
        text_tag = f"{namespace}{brace}t"
        if name == "p":
            is_copy = name_of(element.getparent()) != "body" and list(element.iterancestors(_WORD_ASIDES))
            yield "" if is_copy else "".join([part.text or "" for part in element.iter(text_tag)])
            _forget(element)
        elif name == "moveFrom":
            discard(element)
        elif name_of(element.getparent()) == "r":  # a tab elsewhere is a tab stop
            element.tag, element.text = text_tag, _WORD_MARKS[name]


def _odt_paragraphs(file: InputFile, stream: IO[bytes]) -> Iterator[str]:
    for paragraph in elements(file, stream, "{*}p", "{*}h"):
        yield _odt_text(paragraph)
        _forget(paragraph)


def _odt_text(paragraph: Element) -> str:
    if next(paragraph.iterancestors(_ODT_ASIDES), None) is not None:
        return ""
    for aside in list(paragraph.iter(_ODT_ASIDES)):
        discard(aside)
    for name, mark in _ODT_MARKS.items():
        for element in paragraph.iter(f"{{*}}{name}"):
            element.text = mark
    return "".join(paragraph.itertext())
