"""Factiva exports, as HTML or RTF, with or without the field codes of "Full Article plus Indexing".

Without codes, the lines above the text are known by their order, which is the same in every language:
section, headline, author, "877 words", date, time, source, its code, edition, page, language, copyright.
"""

import re
from collections.abc import Iterable, Iterator

from lexhouse.etl.readers.documents import checks, web_pages
from lexhouse.etl.readers.documents.news_fields import (
    Fields,
    add_field,
    article_row,
    date_of,
    is_byline,
    is_copyright,
    language_of,
    part_of_search,
)
from lexhouse.etl.readers.documents.paragraphs import (
    ENDINGS,
    Gathered,
    kind_of,
    lines_of,
    opening,
    paragraphs,
)
from lexhouse.etl.readers.documents.rtf import Bold
from lexhouse.etl.readers.documents.safe_xml import Element
from lexhouse.etl.readers.files import InputFile
from lexhouse.etl.readers.formats import Reader
from lexhouse.etl.readers.rows import Row

_CODES = {"HD": "title", "BY": "author", "SE": "section", "CLM": "column", "CR": "credit", "WC": "length"}
_CODES |= {"PD": "date", "ET": "time", "SN": "source", "SC": "source_code", "ED": "edition", "PG": "page"}
_CODES |= {"VOL": "volume", "LA": "stated_language", "CY": "copyright", "LP": "text", "TD": "text"}
_CODES |= {"ART": "graphic", "CX": "correction", "CT": "contact", "RF": "reference", "CO": "company"}
_CODES |= {"IN": "industry", "NS": "subject", "RE": "region", "PUB": "publisher", "AN": "id"}
_CODES |= {code: code.lower() for code in ("IPC", "IPD", "NGC", "GC", "DE", "SECT")}
_CODE = re.compile(rf"({'|'.join(_CODES)})(?:\s*\t\s*|$)")
_LENGTH = re.compile(r"\d[\d.,'’ \xa0]{0,8}[^\W\d_]{1,10}")
_TIME = re.compile(r"\d\d?[:.]\d\d\b.{0,12}")
# The source's code, the day on which it was added, and a serial number.
ID_LINE = re.compile(r"(?:AN\s+)?\S{1,12} ([\w-]{8}\d{8}[a-z0-9]{9})|Do[ck]ument\w? ([A-Z]{3,}\d\w+)")
_COMPANY = re.compile(r"(?i).*(?:[^.!?\"”»’']|\b(?:inc|ltd|co|corp|llc|plc|pty|[a-z]\.[a-z]|spa|srl)\.)")
_ARTICLES = "//div[contains(concat(' ', @class, ' '), ' article ')]"


def factiva_rows(file: InputFile) -> Iterator[Row]:
    number, after = 0, list[str]()
    articles = _html_articles(file, after) if kind_of(file) == "html" else _plain_articles(file, after)
    for number, (lines, body, lang) in enumerate(articles, 1):
        row = _coded_row(number, lines) if _is_coded(lines) else _plain_row(number, lines, body)
        if lang and "lang" not in row.fields:
            row.fields.pop("stated_language", None)
            row.fields["lang"] = lang
        yield row
    if not number:
        raise checks.damaged(file, "a Factiva export of full articles", "it has no article")
    # The search summary ends with the number found and a time. A download holds at most 100 of them.
    found = [match[1] for line in after[-6:] if (match := re.fullmatch(r"(?:\D+\t)?(\d[\d.,]{0,9})", line))]
    if found and (total := int(re.sub(r"\D", "", found[-1]))) > number:
        file.remarks.add(part_of_search(total))


_Article = tuple[list[str], range | None, str | None]  # its lines; which are the text, if known; its language


def _html_articles(file: InputFile, after: list[str]) -> Iterator[_Article]:
    """Also fills `after` with the cells of the search summary."""
    root = web_pages.page(file)
    for article in _article_elements(root):
        lines, body = list[str](), []
        for element, text in web_pages.blocks(article):
            kind = element.get("class", "")
            if "articleParagraph" in kind or element.tag == "pre":
                body.append(len(lines))
            if element.get("id") == "hd" or element.xpath("*[contains(@class, 'Headline')]"):
                text = Bold(text)
            lines.append(_Author(text) if "author" in kind.split() else text)
        lang = re.search(r"\b([a-z]{2})Article\b", article.get("class"))
        yield lines, range(body[0], body[-1] + 1) if body else None, lang and language_of(lang[1])
    after += [cell.text_content().strip() for cell in root.xpath("//tr[td[@class='label']]/td")]


class _Author(str):
    """The line that the page itself marks as the author's."""


def _article_elements(root: Element) -> list[Element]:
    return [each for each in root.xpath(_ARTICLES) if not each.xpath(f".{_ARTICLES}")]


def _plain_articles(file: InputFile, after: list[str]) -> Iterator[_Article]:
    """Also fills `after` with the lines under the last article."""
    lines = Gathered(file)
    for line in lines_of(paragraphs(file)):
        lines.add(line)
        if len(line) < 50 and ID_LINE.fullmatch(line):
            yield lines, None, None
            lines = Gathered(file)
    if _length_line(lines) is not None or any(map(_CODE.match, lines)):
        raise checks.cut_short(file, 'its last article has no "Document" line')
    after += lines


def _is_factiva(file: InputFile) -> bool:
    if kind_of(file) == "html":
        marks = ".//*[contains(@class, 'articleParagraph') or @id='hd' or @class='index']"
        articles = _article_elements(web_pages.page(file))
        return any(re.search(r"\b[a-z]{2,4}Article\b", a.get("class")) and a.xpath(marks) for a in articles)
    lines = opening(file)
    if _is_coded(lines):
        return True
    at = _length_line(lines)
    return at is not None and (
        any(map(ID_LINE.fullmatch, lines)) or any(map(is_copyright, lines[at + 5 : at + 12]))
    )


def _is_coded(lines: Iterable[str]) -> bool:
    return {"WC", "PD", "SN"} <= {match[1] for line in lines if (match := _CODE.match(line))}


def _coded_row(number: int, lines: list[str]) -> Row:
    fields, body, name = Fields(), [], None
    for line in lines:
        if match := _CODE.match(line):
            name, line = _CODES[match[1]], line[match.end() :]
        if name == "text" and line:
            body.append(line)
        elif name:
            add_field(fields, name, line)
    fields["id"] = fields.get("id", "").rpartition(" ")[2]
    fields["date"] = date_of(fields.get("date", "")) or fields.get("date", "")
    return article_row(number, fields, body)


def _length_line(lines: list[str]) -> int | None:
    """Where "877 words" stands, with the date under it."""
    places = (at for at, line in enumerate(lines[:-2]) if _LENGTH.fullmatch(line))
    return next((at for at in places if date_of(lines[at + 1])), None)


def _plain_row(number: int, lines: list[str], body: range | None) -> Row:
    length = _length_line(lines)
    if length is None:
        fault = "the article has no line with its length above one with a date."
        return Row(number, {"text": "\n\n".join(lines)}, fault=fault)
    fields = _above_length(lines[max(0, length - 6) : length], is_marked=body is not None)
    fields |= {"length": lines[length], "date": date_of(lines[length + 1]) or ""}
    if match := ID_LINE.fullmatch(lines[-1]):
        fields["id"], lines = match[1] or match[2], lines[:-1]
    source = length + 2 + bool(_TIME.fullmatch(lines[length + 2]))
    body = body or _text_lines(lines, source)
    fields["source"], *details = lines[source : body.start] or [""]
    if details and " " not in details[0] and not language_of(details[0]):
        fields["source_code"] = details.pop(0)
    notice = next((at for at, line in enumerate(details) if is_copyright(line)), len(details))
    add_field(fields, "copyright", " ".join(details[notice:]))
    if notice and (notice < len(details) or language_of(details[-1])):
        notice -= 1
        fields["stated_language"] = details[notice]
    add_field(fields, "edition", "; ".join(details[:notice]))
    end = max(body.stop, len(lines) - 1)  # a note on the author may follow the marked paragraphs
    add_field(fields, "publisher", " ".join(lines[end:]))
    return article_row(number, fields, lines[body.start : end])


def _above_length(lines: list[str], is_marked: bool) -> Fields:
    """The section, headline and author. `is_marked` says that an author would be marked as such."""
    # A table of contents, whose entries end in a page or in "(English)", may stand above the first article.
    entries = [at for at, line in enumerate(lines) if re.search(r"(\t|\.{4})\d+$|\d \w+, \(\w+\)$", line)]
    lines = lines[entries[-1] + 1 :] if entries else lines
    plain = [at for at, line in enumerate(lines) if at == 0 or not is_byline(line)]
    bold = [at for at, line in enumerate(lines) if isinstance(line, Bold)]
    if not lines:
        return {}
    title = max(bold or plain[:2], key=lambda at: len(lines[at]))
    fields = {"title": " ".join(lines[title].split())}
    add_field(fields, "section", lines[title - 1] if title else "")
    below = lines[title + 1 :]
    authors = [line for line in below if (isinstance(line, _Author) if is_marked else is_byline(line))]
    if not authors and not is_marked:
        authors = [line for line in below[:1] if line.istitle() and " " in line]
    add_field(fields, "author", "".join(authors[:1]))
    add_field(fields, "credit", "; ".join(line for line in below if line not in authors[:1]))
    return fields


def _text_lines(lines: list[str], source: int) -> range:
    """The lines between the copyright, or else the short lines under the source, and the publisher's name."""
    start = source + 1
    while start < len(lines) and not is_copyright(lines[start]):
        if len(lines[start]) > 60 or (lines[start].count(" ") > 3 and lines[start][-1] in ".!?"):
            break
        start += 1
        if language_of(lines[start - 1]) and len(lines[start - 1]) > 3:
            break
    while start < len(lines) and is_copyright(lines[start]):
        start += 1
    has_publisher = len(lines) > start + 1 and lines[-1].count(" ") < 9 and _COMPANY.fullmatch(lines[-1])
    return range(start, len(lines) - bool(has_publisher))


READERS = [Reader("factiva", ENDINGS, factiva_rows, _is_factiva, rank=4, has_roles=True)]
