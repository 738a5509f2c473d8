"""The text of a PDF file, without running heads and page numbers."""

import re
from collections import Counter
from contextlib import closing

from lexhouse.errors import LexhouseError
from lexhouse.etl.readers.documents import checks
from lexhouse.etl.readers.files import InputFile
from lexhouse.etl.readers.rows import MAX_ARTICLE, TOO_LONG
from lexhouse.etl.text.wrapping import unwrapped
from lexhouse.runtime.messages import counted

MAX_PAGES = 20_000
_EDGE = 3  # lines at the top and at the foot of a page that may be running heads
_FEW = 80  # characters, which a scanner's stamp or a page number may put on a scanned page


def pdf_pages(file: InputFile) -> list[list[str]]:
    """Each page's lines. A file whose pages are mostly pictures is refused."""
    pages, scanned = _pages(file)
    if scanned * 2 > len(pages):
        raise LexhouseError(
            f"{file.name} is a scanned PDF: its pages are pictures, without text. "
            "Run it through text recognition (OCR) first, for example with ocrmypdf."
        )
    if scanned:
        file.remarks.add(f"without the text of {counted(scanned, 'scanned page')} of {file.name}")
    return pages


def running_text(pages: list[list[str]]) -> str:
    """A line for each paragraph, with split words whole."""
    return unwrapped("\n".join(line for page in _without_running_heads(pages) for line in page))


def _pages(file: InputFile) -> tuple[list[list[str]], int]:
    """Each page's lines, and how many pages are pictures."""
    pdfium = checks.library("pypdfium2", file)
    content = checks.whole(file)
    if b"%PDF" in content[:1024] and b"%%EOF" not in content[-2048:]:  # PDFium would read what is left
        raise checks.cut_short(file, "it has no %%EOF at its end")
    pages, scanned, size = [], 0, 0
    try:
        with closing(pdfium.PdfDocument(content)) as document:
            if len(document) > MAX_PAGES:
                raise LexhouseError(f"{file.name} is over the limit of {MAX_PAGES:,} pages. Split it.")
            for page in document:
                text = page.get_textpage().get_text_range()
                size += len(text)
                if size > MAX_ARTICLE:
                    raise LexhouseError(f"{file.name}: {TOO_LONG}")
                if len(text.strip()) < _FEW:
                    width, height = page.get_size()
                    pictures = (
                        each.get_bounds() for each in page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE])
                    )
                    area = sum((right - left) * (top - foot) for left, foot, right, top in pictures)
                    scanned += area > (0.5 * width * height if text.strip() else 0)
                # PDFium marks a hyphen at the end of a line, and leaves out the line break.
                lines = re.sub("[\ufffe\x02]", "-\n", text).splitlines()
                pages.append([line.strip() for line in lines if line.strip()])
                page.close()
    except pdfium.PdfiumError as error:
        raise checks.damaged(file, "a PDF file without a password", error) from error
    return pages, scanned


def _without_running_heads(pages: list[list[str]]) -> list[list[str]]:
    """Drop lines at a page's edge that are a bare number, or that recur there on many pages, numbers aside."""

    def shape(line: str) -> str:
        return re.sub(r"\d+", "0", line)

    def running(lines: list[str]) -> int:
        places = enumerate(map(shape, lines[:_EDGE]))
        return next((at for at, line in places if line not in heads), min(_EDGE, len(lines)))

    counts = Counter(line for page in pages for line in set(map(shape, page[:_EDGE] + page[-_EDGE:])))
    # Left and right pages may have different heads.
    heads = {line for line, count in counts.items() if count >= max(min(3, len(pages)), 2, 0.35 * len(pages))}
    heads |= {"0", "- 0 -", "– 0 –"}
    return [page[running(page) : len(page) - running(page[::-1])] for page in pages]
