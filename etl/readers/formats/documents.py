"""Word, OpenDocument, RTF, PDF and HTML files that are one text each."""

import re
from collections.abc import Iterator

from lexhouse.errors import LexhouseError
from lexhouse.etl.readers.documents import checks, web_pages
from lexhouse.etl.readers.documents.paragraphs import Gathered, kind_of, paragraphs
from lexhouse.etl.readers.documents.pdf import pdf_pages, running_text
from lexhouse.etl.readers.files import InputFile
from lexhouse.etl.readers.formats import Reader
from lexhouse.etl.readers.rows import Row
from lexhouse.etl.text.wrapping import is_wrapped, unwrapped

_STATED_DATES = {"extensive_search": False, "original_date": True}  # no guess from a year in the footer
_BESIDE_A_PAGE = re.compile(r"(_files?|-Dateien|_fichiers|_archivos|_bestanden|_soubory)/")
# Exports in a kind of file that their readers do not take, with the kind to download instead.
_EXPORTS = {
    "Nexis": (
        [r"(?i)\b(load-date|length):\s", r"(?m)\bEnd of Document\b|^ *\d+ of \d+ DOCUMENTS"],
        "Word (DOCX)",
    ),
    "Factiva": ([r"\bDo[ck]ument\w? \w{8}\d{8}[a-z0-9]{9}\b"], "HTML or RTF"),
    "ProQuest": ([r"ProQuest document (ID:|link)"], "text (TXT)"),
}


def word_processor_rows(file: InputFile) -> Iterator[Row]:
    found = Gathered(file)
    for paragraph in paragraphs(file):
        found.add(paragraph.strip())
    text = "\n".join(found)
    _refuse_export(file, text)
    # Text that was pasted from a PDF has a paragraph for each line.
    yield Row(1, {"text": unwrapped(text) if is_wrapped(text) else "\n\n".join(filter(None, found))})


def pdf_rows(file: InputFile) -> Iterator[Row]:
    pages = pdf_pages(file)
    _refuse_export(file, "\n".join(map("\n".join, pages)))
    yield Row(1, {"text": running_text(pages)})


def page_rows(file: InputFile) -> Iterator[Row]:
    """The page's main text without its menus and comments, and the fields that its markup states."""
    trafilatura = checks.library("trafilatura", file)
    tree = web_pages.page(file)
    _refuse_export(file, tree.text_content())
    found = trafilatura.bare_extraction(
        tree, include_comments=False, with_metadata=True, date_extraction_params=_STATED_DATES
    )
    if found is None:
        yield Row(1, {"text": ""})
        return
    lines = [line.strip() for line in (found.text or "").split("\n") if line.strip()]
    body = lines[1:] if lines[:1] == [found.title] else lines
    fields = {"title": found.title, "date": found.date, "author": found.author, "url": found.url}
    yield Row(1, fields | {"site": found.sitename, "text": "\n\n".join(body)})


def _is_page(file: InputFile) -> bool:
    """Not the frames and advertisements that a browser saves in a folder beside a page."""
    return not _BESIDE_A_PAGE.search(file.inside or "")


def _refuse_export(file: InputFile, text: str) -> None:
    """Its many articles would become one, with their labels as words."""
    for database, (signs, better) in _EXPORTS.items():
        if not file.options.input_format and all(re.search(sign, text) for sign in signs):
            raise LexhouseError(
                f"{file.name} is a {database} export whose articles cannot be told apart. Download them as "
                f"{better}, or pass --input-format document to load it as one text."
            )


READERS = [
    Reader("document", endings, rows, recognises, rank=9, has_roles=True, is_document=True)
    for endings, rows, recognises in (
        ((".docx", ".odt", ".rtf"), word_processor_rows, None),
        ((".doc",), word_processor_rows, lambda file: not file.folder or kind_of(file) is not None),
        ((".pdf",), pdf_rows, None),
        (web_pages.ENDINGS, page_rows, _is_page),
    )
]
