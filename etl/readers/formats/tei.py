"""TEI files: an article for each <TEI>, with the fields of its header, ELTeC's among them."""

import re
from collections.abc import Iterator

from lexhouse.etl.readers.documents.news_fields import date_of, language_of
from lexhouse.etl.readers.documents.safe_xml import (
    XML_ID,
    XML_LANG,
    Element,
    discard,
    elements,
    name_of,
    root_of,
    words_in,
)
from lexhouse.etl.readers.documents.tei_corpus import parts_of, rows_of_parts
from lexhouse.etl.readers.documents.tei_text import content
from lexhouse.etl.readers.files import InputFile
from lexhouse.etl.readers.formats import Reader
from lexhouse.etl.readers.rows import Row

ENDINGS = (".xml", ".tei")
_ELTEC = {"authorGender": "author_gender", "size": "size", "timeSlot": "time_slot"}
_ELTEC |= {"reprintCount": "reprint_count", "canonicity": "reprint_count"}
_EDITION_IN_TITLE = re.compile(r"(?i)\s*[:(][^:()]{0,30}\bELTeC\b[^:()]{0,30}\)?$")


def tei_rows(file: InputFile) -> Iterator[Row]:
    yield from _own_rows(file)
    yield from rows_of_parts(file, lambda part: _own_rows(part, part.plain_name.name))


def _own_rows(file: InputFile, default_id: str = "") -> Iterator[Row]:
    with file.binary() as stream:
        for number, document in enumerate(elements(file, stream, "{*}TEI", "{*}TEI.2"), 1):
            fields = _header_fields(document)
            if document.getparent() is not None:
                default_id = f"{file.plain_name.name}#{number}"
            fields["id"] = document.get(XML_ID) or default_id
            text = document.find("{*}text")
            tagged = None
            if text is not None:
                for matter in list(text.iter("{*}front", "{*}back")):
                    discard(matter)
                fields["text"], tagged = content(text)
            yield Row(number, {"text": "", **fields}, tagged)
            discard(document)


def _header_fields(document: Element) -> dict[str, str]:
    header = document.find("{*}teiHeader")
    if header is None:
        return {}
    titles = header.findall("*/{*}titleStmt/{*}title")
    title = next((each for each in titles if each.get("type") == "main"), titles[0] if titles else None)
    fields = {
        "title": _EDITION_IN_TITLE.sub("", words_in(title)),
        "author": "; ".join(map(_author, header.iterfind("*/{*}titleStmt/{*}author"))),
        "date": _date(header),
    }
    for element in header.iterfind("*/{*}textDesc/*"):
        if name := _ELTEC.get(name_of(element)):
            fields[name] = element.get("key", "")
    # The root's language is often only the header's.
    stated = [each.get(XML_LANG) for each in document.iterfind("{*}text")]
    stated += [each.get("ident") for each in header.iterfind("*/{*}langUsage/{*}language")]
    if document.get(XML_LANG) in stated[1:]:
        stated.insert(1, document.get(XML_LANG))
    if lang := language_of(next(filter(None, stated), document.get(XML_LANG, ""))):
        fields["lang"] = lang
    return fields


def _author(author: Element) -> str:
    parts = [" ".join(map(words_in, author.iter(f"{{*}}{name}"))) for name in ("surname", "forename")]
    return ", ".join(parts) if all(parts) else words_in(author)


def _date(header: Element) -> str:
    """That of the first edition, else of the writing, else of the printed source; never that of the file."""
    sources = header.findall("*/{*}sourceDesc/*")
    first = [each for each in sources if each.get("type") == "firstEdition"]
    printed = [each for each in sources if each.get("type") != "digitalSource"]
    for place in [*first, *header.iterfind("*/{*}creation"), *printed, *header.iterfind("*/{*}settingDesc")]:
        for date in place.iter("{*}date", "{*}origDate"):
            given = date.get("when") or date.get("from") or date.get("notBefore") or ""
            if match := re.match(r"[12]\d{3}(-\d\d){0,2}", given):
                return match[0]
            year = re.search(r"\b[12]\d{3}\b", words_in(date))
            if year:
                return date_of(words_in(date)) or year[0]
    return ""


def _is_tei(file: InputFile) -> bool:
    return name_of(root_of(file)) in ("TEI", "TEI.2", "teiCorpus", "teiCorpus.2")


def _parts(file: InputFile) -> list[InputFile]:
    return list(filter(None, parts_of(file).values()))


READERS = [Reader("tei", ENDINGS, tei_rows, _is_tei, companions=_parts, has_roles=True, is_document=True)]
