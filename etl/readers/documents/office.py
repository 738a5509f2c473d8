"""The paragraphs of Word (DOCX) and OpenDocument (ODT) files, without headers, notes or deleted text."""

import zipfile
import zlib
from collections.abc import Iterator
from io import BytesIO

from lexhouse.etl.readers.documents import checks
from lexhouse.etl.readers.documents.safe_xml import Element, discard, elements, name_of
from lexhouse.etl.readers.files import InputFile

_WORD_MARKS = {"br": "\n", "cr": "\n", "tab": "\t", "noBreakHyphen": "-"}
_WORD_PARTS = [f"{{*}}{name}" for name in ("t", *_WORD_MARKS)]
_WORD_ASIDES = ("{*}Fallback", "{*}moveFrom")  # second copies of text boxes and of moved text
_ODT_MARKS = {"s": " ", "tab": "\t", "line-break": "\n"}
_ODT_ASIDES = ("{*}note", "{*}annotation", "{*}tracked-changes", "{*}table-of-content", "{*}desc", "{*}title")
_ODT_PARAGRAPHS = ("{*}p", "{*}h")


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
                if part.filename == "content.xml":
                    found, text_of = elements(file, stream, *_ODT_PARAGRAPHS), _odt_text
                else:
                    found, text_of = elements(file, stream, "{*}p"), _word_text
                for paragraph in found:
                    yield text_of(paragraph)
                    _forget(paragraph)
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError) as error:
        raise checks.damaged(file, "a DOCX or ODT file without a password", error) from error


def _forget(paragraph: Element) -> None:
    """Free it, and the empty shell of the paragraph before it."""
    discard(paragraph)
    before = paragraph.getprevious()
    if before is not None and before.tag == paragraph.tag:
        paragraph.getparent().remove(before)


def _word_text(paragraph: Element) -> str:
    parts = []
    for part in paragraph.iter(_WORD_PARTS):
        if part.text:
            parts.append(part)
        elif name_of(part.getparent()) == "r":  # a tab elsewhere is a tab stop
            part.text = _WORD_MARKS.get(name_of(part), "")
            parts.append(part)
    if not parts or next(paragraph.iterancestors(_WORD_ASIDES), None) is not None:
        return ""
    moved = {part for old in paragraph.iterchildren(_WORD_ASIDES) for part in old.iter(_WORD_PARTS)}
    return "".join([part.text for part in parts if part not in moved])


def _odt_text(paragraph: Element) -> str:
    if next(paragraph.iterancestors(_ODT_ASIDES), None) is not None:
        return ""
    for aside in list(paragraph.iter(_ODT_ASIDES)):
        discard(aside)
    for name, mark in _ODT_MARKS.items():
        for element in paragraph.iter(f"{{*}}{name}"):
            element.text = mark
    return "".join(paragraph.itertext())
