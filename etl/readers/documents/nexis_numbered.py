"""The layout of the older Nexis and LexisNexis Academic, which starts each article with "1 of 10 DOCUMENTS"."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from lexhouse.errors import LexhouseError
from lexhouse.etl.readers.documents import checks, web_pages
from lexhouse.etl.readers.documents.news_fields import (
    Fields,
    add_field,
    date_of,
    is_copyright,
    miscount,
    part_of_search,
    year_of,
)
from lexhouse.etl.readers.documents.nexis_fields import (
    ABOVE,
    BELOW,
    LINK,
    START,
    is_closing,
    is_length,
    labelled,
    nexis_row,
    take_fields,
)
from lexhouse.etl.readers.documents.paragraphs import Gathered, kind_of
from lexhouse.etl.readers.files import InputFile
from lexhouse.etl.readers.rows import Row

_EDITION = re.compile(r"(?i)(?:.{0,40}\b)?([eé]dition|\w*ausgabe|editie|edizione|edición)\b.{0,25}")
_REQUEST = re.compile(r"(?i)[^\d:]{5,40}: ?[^\d:]*(?:do[ck]ument|item|element|élément)[^\d:]*: ?([\d, -]+)")
_ONE_DOWNLOAD = 200  # the old Nexis gave at least this many articles at once


def is_numbered(lines: list[str]) -> bool:
    """Whether a file's first lines have this layout's cover, or a first line with a date soon after."""
    if any(line.startswith(("Download Request:", "Print Request:")) for line in lines[:3]):
        return True
    starts = (at for at, line in enumerate(lines) if START.fullmatch(line))
    return any(lines[at].endswith("DOCUMENTS") or any(map(date_of, lines[at + 1 : at + 7])) for at in starts)


def numbered_rows(file: InputFile, paragraphs: Iterable[str]) -> Iterator[Row]:
    """The articles in the file's paragraphs, and a bad row if they are fewer than it states."""
    parts = _parts(file, paragraphs)
    _, cover = next(parts)
    numbers: list[int] = []
    total, were_closed, row = 0, True, None
    for start, article in parts:
        assert start is not None
        if row:
            were_closed = were_closed and _is_closed(row)
            yield row
        numbers.append(int(start[2]))
        total, row = int(start[3]), _row(len(numbers), article)
    if row is None:
        raise LexhouseError(f'{file.name} has no line such as "1 of 10 DOCUMENTS" or "End of Document".')
    stated, is_partial = _stated_count(file, cover), numbers[-1] < total
    lacks_end = not _is_closed(row) and (is_partial or were_closed)
    if kind_of(file) == "text" and stated is None and is_partial and "copyright" not in row.fields:
        lacks_end = True
    if lacks_end and kind_of(file) == "text":  # other kinds of file show by themselves that they are whole
        raise checks.cut_short(file, f"its last article, number {numbers[-1]}, has no closing fields")
    yield row
    if stated is None and numbers[0] == 1 and total <= _ONE_DOWNLOAD and len(numbers) % 25:
        stated = total
    if stated is None and len(numbers) < total:
        file.remarks.add(part_of_search(total))
    if stated is not None and len(numbers) < stated:
        yield miscount(stated, len(numbers))


def _is_closed(row: Row) -> bool:
    return not row.fields.keys().isdisjoint(["copyright", "lang", *BELOW.values()])


def _parts(file: InputFile, paragraphs: Iterable[str]) -> Iterator[tuple[re.Match[str] | None, list[str]]]:
    """The cover's paragraphs, and then each article's first line and paragraphs."""
    is_text = kind_of(file) == "text"
    start, part = None, Gathered(file)
    for paragraph in chain(paragraphs, [None]):
        match = paragraph and START.fullmatch(paragraph.strip("\ufeff \xa0\t\n\f"))
        # "Document 2 of 3" in an article's text is not the file's own way to number.
        if paragraph is None or (match and (start is None or bool(match[1]) == bool(start[1]))):
            found = _rejoined(part) if is_text else part
            yield start, [each.strip() for each in found if each.strip()]
            start, part = match or None, Gathered(file)
        else:
            part.add(paragraph)


def _rejoined(lines: list[str]) -> list[str]:
    """Paragraphs from lines wrapped at 80 columns. Centred and indented lines start a new line."""
    text = "\n".join(line.rstrip() for line in lines)
    text = re.sub(r"(?<=\S)\n(?=\S)", " ", re.sub(r"(?<=\w-)\n(?=\w)", "", text))
    return re.sub(r"\n[^\S\n]+", "\n", text).split("\n\n")


def _stated_count(file: InputFile, cover: list[str]) -> int | None:
    """From the page's own count, or from "Selected Items: 1-10, 15" on the cover.

    The M of "1 of M DOCUMENTS" is no such count: it is all that the search found.
    """
    if kind_of(file) == "html":
        for count in web_pages.page(file).xpath("//meta/@documents"):
            if re.fullmatch(r"\d{1,7}", count):
                return int(count)
    for paragraph in cover[:3]:
        if match := _REQUEST.match(paragraph):
            ranges = re.findall(r"(\d{1,7})(?: ?- ?(\d{1,7}))?", match[1])
            return sum(int(last or first) - int(first) + 1 for first, last in ranges)
    return None


def _row(number: int, article: list[str]) -> Row:
    """Source, date, title, fields, the text, more fields and the copyright."""
    article = [each for each in article if not LINK.fullmatch(each)]
    fields, rest = _centred_lines(article)
    # Up to the last known field, everything is title or field: "EXCLUSIVE: …" may be either.
    names = {at: field[0] for at, each in enumerate(rest[:12]) if (field := labelled(each))}
    known = [at for at, name in names.items() if name in ABOVE.values() or is_length(rest[at])]
    known = [at for at in known if sum(each not in names for each in range(at)) <= 3]
    if known:
        first = min(known[0], next(at for at in names if at or known[0] == 0))
        start = known[0] + 1
        while start in names and (start <= known[-1] or names[start] in ABOVE.values()):
            start += 1
    else:
        first = start = int(len(rest) > 1 and len(rest[0]) < 200 and not labelled(rest[1]))
    fields["title"] = " ".join(" ".join(rest[:first]).split())
    take_fields(fields, rest[first:start])
    text = rest[start:]
    end = _text_end(text)
    take_fields(fields, text[end:])
    return nexis_row(number, fields, text[:end])


def _centred_lines(article: list[str]) -> tuple[Fields, list[str]]:
    """The centred lines as fields, and the paragraphs under them."""
    for test in (date_of, year_of):
        for at, paragraph in enumerate(article[:4]):
            lines = paragraph.split("\n")
            dated = next((n for n, line in enumerate(lines) if (at or n) and test(line)), None)
            if dated is None:
                continue
            above = "\n".join([*article[:at], *lines[:dated]]).split("\n")
            fields = {"source": next((line for line in above if not is_copyright(line)), "")}
            fields["date"] = test(lines[dated]) or ""
            add_field(fields, "copyright", " ".join(filter(is_copyright, above)))
            rest, editions = article[at + 1 :], lines[dated + 1 :]
            while (
                len(rest) > 1
                and _EDITION.fullmatch(rest[0])
                and not labelled(rest[0])
                and not labelled(rest[1])
            ):
                editions.append(rest.pop(0))
            add_field(fields, "edition", " ".join(editions))
            return fields, rest
    return {"source": " ".join("".join(article[:1]).split())}, article[1:]


def _text_end(text: list[str]) -> int:
    """Where the text ends: at the first closing field of those at the end, or at captions above them."""
    end = len(text)
    while end and is_copyright(text[end - 1]):
        end -= 1
    at = end
    while at and labelled(text[at - 1]):
        at -= 1
        end = at if is_closing(text[at]) else end
    for at in range(1, end):
        field = text[at][:4].isupper() and labelled(text[at])
        if field and field[0] in ("graphic", "correction", "load_date") and is_closing(text[at]):
            return at
    return end
