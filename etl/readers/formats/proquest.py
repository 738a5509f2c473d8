"""ProQuest's "Text only" exports: records between lines of underscores, with a paragraph for each field."""

import re
from collections.abc import Iterator

from lexhouse.etl.readers.documents import checks
from lexhouse.etl.readers.documents.news_fields import (
    Fields,
    article_row,
    date_of,
    field_name,
    label_table,
    miscount,
    year_of,
)
from lexhouse.etl.readers.documents.paragraphs import Gathered
from lexhouse.etl.readers.files import InputFile
from lexhouse.etl.readers.formats import Reader
from lexhouse.etl.readers.rows import Row

_KNOWN = label_table(
    {
        "text": "full text,volltext,texte intégral,testo completo,texto completo,volledige tekst,texto integral",
        "title": "titel,titre,titolo,título",
        "source": "publication title,publication,titel der publikation,publikationstitel,titre de publication,"
        "titre de la publication,titolo pubblicazione,titolo della pubblicazione,título de publicación,"
        "título de la publicación,título da publicação,publicatietitel",
        "date": "publication date,publikationsdatum,erscheinungsdatum,veröffentlichungsdatum,date de publication,"
        "data di pubblicazione,data pubblicazione,fecha de publicación,data de publicação,publicatiedatum",
        "publication_year": "erscheinungsjahr,publikationsjahr,année de publication,anno di pubblicazione,"
        "año de publicación,ano de publicação",
        "author": "autor,auteur,autore",
        "section": "abschnitt,bereich,rubrik,rubrique,sezione,sección,seção,sectie",
        "stated_language": "language of publication,publikationssprache,sprache der publikation,"
        "langue de publication,lingua di pubblicazione,idioma de la publicación,idioma de publicação",
        "abstract": "kurzfassung,zusammenfassung,résumé,resumen,resumo,samenvatting",
        "subject": "thema,sujet,soggetto,materia,assunto,onderwerp",
        "links": "liens,enlaces,link,collegamenti",
        "credit": "crédit,crédito",
        "copyright": "droits d'auteur",
    }
)
_RULE = re.compile(r"\s*_{20,}\s*")
_FIELD = re.compile(r"([^\W\d](?:[^\W\d]|[ \xa0'’/()-]){1,60}?)\s?:(?:\s+|$)")
_ID = re.compile(r"(?im)^[^:\n]{0,25}proquest[^:\n]{0,25}:\s*(\d+)\s*$")
_NUMBER = re.compile(r"(?i)do[ck]umento? \d+ \w{1,3} (\d{1,7})")
_NO_TEXT = re.compile(r"(?i)(not|none) available\.?|nicht verfügbar\.?|n[oe]\w* (\w+ )?disponib\w+\.?")


def proquest_rows(file: InputFile) -> Iterator[Row]:
    number, stated = 0, None
    for record in _records(file):
        blocks = [block.strip() for block in re.split(r"\n{2,}", record) if block.strip()]
        if match := _NUMBER.fullmatch(blocks[0]):
            stated, blocks = int(match[1]), blocks[1:]
        number += 1
        yield _row(number, blocks)
    if not number:
        raise checks.damaged(file, "a ProQuest export", "it has no record with a ProQuest document ID")
    if stated not in (None, number):
        yield miscount(stated or 0, number)


def _records(file: InputFile) -> Iterator[str]:
    """Those with an id. The search, the contents, the bibliography and the footer have none."""
    lines, has_text, has_id = Gathered(file), False, False
    for line in file.lines():
        if not _RULE.fullmatch(line):
            lines.add(line)
            has_text, has_id = has_text or _name(line) == "text", has_id or bool(_ID.match(line))
        elif has_id or not has_text:  # a rule inside an article's text ends nothing
            if has_id:
                yield "\n".join(lines)
            lines, has_text, has_id = Gathered(file), False, False
    rest = "\n".join(lines)
    is_footer = "ProQuest" in rest and "/docview/" not in rest and not has_text
    if has_id:
        yield rest
    elif rest.strip() and not is_footer:
        raise checks.cut_short(file, "its last record has no ProQuest document ID")


def _name(block: str) -> str | None:
    match = _FIELD.match(block)
    return field_name(match[1], _KNOWN) if match else None


def _row(number: int, blocks: list[str]) -> Row:
    """The title, a few fields, the full text, and then all the fields."""
    names = [None, *map(_name, blocks[1:])]
    unlisted = [at for at, name in enumerate(names) if name and name not in _KNOWN.values()]
    longest = max(unlisted, key=lambda at: len(blocks[at]), default=None)
    if "text" not in names and longest and len(re.findall(r"\w\w\.\s", blocks[longest])) > 5:
        names[longest] = "text"  # sentences, under a label that is not listed
    values = [
        block.partition(":")[2].strip() if name else block for name, block in zip(names, blocks, strict=False)
    ]
    start = end = len(blocks)
    if "text" in names:
        start = names.index("text")
        while end > start + 1 and names[end - 1]:
            end -= 1
        # The text's own last paragraphs may start as fields do: "Smith: Thank you."
        while end < len(blocks) and names[end] not in _KNOWN.values() and values[end][-1:] in '.!?”"':
            end += 1
    fields: Fields = {"title": " ".join("".join(blocks[:1]).split())}
    for at in (*range(start), *range(end, len(blocks))):
        if match := _ID.fullmatch(blocks[at]):
            fields["id"] = match[1]
        elif (name := names[at]) and name != "links" and not _NO_TEXT.fullmatch(values[at]):
            fields[name] = " ".join(values[at].split())
    if "source" not in fields and ("text" not in names or start == longest):
        fault = "its labels are in a language that is not known. Export it with the interface in English."
        return Row(number, dict(fields), fault=fault)
    written = fields.get("date", "")
    fields["date"] = date_of(written) or year_of(written) or fields.get("publication_year", "")
    fields["source"], _, fields["place"] = fields.get("source", "").partition("; ")
    lines = "\n".join([*values[start : start + 1], *blocks[start + 1 : end]]).split("\n")
    body = [line.strip() for line in lines if line.strip() and not _NO_TEXT.fullmatch(line.strip())]
    if body and _name(body[-1]) == "credit":
        fields["credit"] = body.pop().partition(":")[2]
    return article_row(number, fields, body)


def _is_proquest(file: InputFile) -> bool:
    head = file.head()
    if "_" * 20 not in head:
        return False
    lines = head.split("\n")
    return any(map(_RULE.fullmatch, lines)) and (
        bool(_ID.search(head))
        or "/docview/" in head
        or (bool(_RULE.match(head)) and any(_name(line) == "text" for line in lines))
    )


READERS = [Reader("proquest", (".txt",), proquest_rows, _is_proquest, rank=2, has_roles=True)]
