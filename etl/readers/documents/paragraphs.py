"""The paragraphs of a file, whichever of DOCX, ODT, RTF, HTML and plain text it is."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice

from lexhouse.errors import LexhouseError
from lexhouse.etl.readers.documents import checks, rtf, web_pages
from lexhouse.etl.readers.documents.office import office_paragraphs
from lexhouse.etl.readers.files import InputFile
from lexhouse.etl.readers.rows import MAX_ARTICLE, TOO_LONG

ENDINGS = (".docx", ".odt", ".rtf", ".doc", ".txt", *web_pages.ENDINGS)
_OPENING = 500  # paragraphs; enough to get past a table of contents


def kind_of(file: InputFile) -> str | None:
    """office, rtf, html or text. Nexis names RTF files .doc; a true .doc is none of these."""
    if file.ending in web_pages.ENDINGS:
        return "html"
    if file.ending not in (".docx", ".odt", ".rtf", ".doc"):
        return "text"
    first = checks.start(file, 100)
    if rtf.SIGNATURE in first:
        return "rtf"
    if file.ending == ".rtf":
        raise checks.damaged(file, "an RTF file", "it does not start with {\\rtf")
    return "office" if file.ending != ".doc" or first.startswith(b"PK") else None


def paragraphs(file: InputFile) -> Iterable[str]:
    """With \\n for a line break inside one, and empty ones left in. In plain text, they are the lines."""
    match kind_of(file):
        case "office":
            return office_paragraphs(file)
        case "rtf":
            return rtf.rtf_paragraphs(file)
        case "html":
            return (text for _, text in web_pages.blocks(web_pages.page(file)))
        case "text":
            return file.lines()
    raise LexhouseError(f"{file.name} is in Word's old format. Save it as DOCX.")


@lru_cache(1)
def opening(file: InputFile) -> list[str]:
    """The first lines that are not empty, by which an export is recognised."""
    match kind_of(file):
        case None:
            return []
        case "text":
            first: Iterable[str] = [file.head()]
        case "rtf":
            first = rtf.rtf_paragraphs(file, at_most=400_000)
        case _:
            first = islice(paragraphs(file), 2 * _OPENING)
    return list(islice(lines_of(first), _OPENING))


def lines_of(found: Iterable[str]) -> Iterator[str]:
    """The paragraphs' lines that are not empty, stripped. The first line of a bold paragraph stays bold."""
    for paragraph in found:
        kind = type(paragraph)
        for line in paragraph.split("\n"):
            if line := line.strip():
                yield kind(line)
                kind = str


class Gathered(list[str]):
    """The paragraphs of one article, which may not pass the limit."""

    def __init__(self, file: InputFile) -> None:
        self._file, self._size = file, 0

    def add(self, paragraph: str) -> None:
        self._size += len(paragraph) + 1
        if self._size > MAX_ARTICLE:
            raise LexhouseError(f"{self._file.name}: {TOO_LONG}")
        self.append(paragraph)
