"""The labelled fields of Nexis articles, which its two layouts share."""

import re
from collections.abc import Iterable

from lexhouse.etl.readers.columns import folded
from lexhouse.etl.readers.documents.news_fields import (
    Fields,
    add_field,
    article_row,
    date_of,
    field_name,
    is_copyright,
    label_table,
)
from lexhouse.etl.readers.rows import Row

# Labels follow the language of the source as well as that of the interface, so one file may have several.
ABOVE = label_table(
    {
        "author": "byline,autor,auteur,autore,firma,signature,verfasser",
        "section": "rubrik,rubrique,rubriek,sectie,sezione,rubrica,sección,seção,abschnitt,ressort",
        "length": "länge,longueur,lunghezza,lengte,longitud,extensión,tamanho,délka",
        "highlight": "encart,insert,samenvatting,sommario,destacado",
        "dateline": "datumszeile,origine-depeche",
        "headline": "title,titre,titel,kop,titolo,título,überschrift",
        "credit": "source,quelle,bron,fonte,fuente",
        "edition": "ausgabe,editie,edizione,edición",
    }
)
BELOW = label_table(
    {
        "load_date": "update,date-chargement,laad-datum,ladedatum,data-caricamento,fecha-carga",
        "stated_language": "language,sprache,langue,lingua,taal,idioma",
        "publication_type": "pub-type,type-publication,publikationstyp,publicatietype,tipo-pubblicazione",
        "document_type": "type-document,dokumenttyp,dokument-typ",
        "journal_code": "zeitungs-code,code-revue",
        "graphic": "grafik,graphique,grafico,gráfico,afbeelding,illustratie",
        "correction": "korrektur,rectificatif",
        "correction_date": "correction-date",
        "subject": "sujet,thema,onderwerp,argomento,tema",
        "url": "url",
    }
)
_KNOWN = ABOVE | BELOW
_FIELD = re.compile(r"([^\W\d_](?:[^\W\d]|[ -]){1,30}?)[ \xa0]?:(\s|$)")
_LENGTH = re.compile(r"(?i)[^:]{2,30}:\s*\d[\d., \xa0]*(words?|wörter|mots|parole|woorden|pala[bv]ras|slov)")
CORRECTED = "Correction Appended"
_CAPTION = re.compile(r"(?i)(photo|foto|map|chart|drawing|graph)s?:")
_TEXT_LABEL = re.compile(r"(?:BODY|TEXT|FULL TEXT|VOLLEDIGE TEKST)(?::\s*|$)")
_NO_TITLE = re.compile(r"(?i)no headline in original")
LINK = re.compile(
    r"(?i)link to (image|pdf)|pdf-file of this document|link zum pdf-dokument|original gesamtseiten-pdf"
    r"|bekijk de oorspronkelijke pagina.{0,60}|return to list"
)

START = re.compile(
    r"(?i)(?:focus - )?(?:(do[ck]umento?) )?(\d{1,7}) [a-z]{1,3}(?: de)? (\d{1,7})(?(1)| do[ck]ument\w{0,2})"
)
_CLASSIFICATION = re.compile(r"(Cl|Kl)ass?ifi(cation|kation|zierung|cazione|catie|cación|cação)")


def labelled(paragraph: str) -> tuple[str, str] | None:
    """The name and value, if it starts as a field does: in capitals, with a no-break space, or known."""
    match = _FIELD.match(paragraph)
    if match and (match[1].isupper() or match[2] == "\xa0" or folded(match[1]) in _KNOWN):
        return field_name(match[1], _KNOWN), paragraph[match.end() :]
    return None


def is_length(paragraph: str) -> bool:
    """Whether it is the field "Length: 355 words", which every article has."""
    return bool(_LENGTH.fullmatch(paragraph) or re.fullmatch(r"\w+ ?:\xa0\d+ \w+", paragraph[:50]))


def take_fields(fields: Fields, found: Iterable[str], name: str = "note") -> None:
    """Paragraphs without a label go on with the field before them, or with `name`."""
    for paragraph in found:
        if paragraph == CORRECTED:
            continue
        if is_copyright(paragraph):
            name = "copyright"
        elif (field := labelled(paragraph)) and (name != "graphic" or not _CAPTION.match(paragraph)):
            name, paragraph = field
        elif is_heading(paragraph):
            name, paragraph = field_name(paragraph, _KNOWN), ""
        add_field(fields, name, paragraph)


def is_heading(paragraph: str) -> bool:
    """Whether it is the one word over captions, a correction or the index terms."""
    return len(paragraph) < 20 and (
        BELOW.get(folded(paragraph)) in ("graphic", "correction")
        or bool(_CLASSIFICATION.fullmatch(paragraph))
    )


def nexis_row(number: int, fields: Fields, body: list[str]) -> Row:
    """The article's row, with what stands in its body but is not its text moved to fields."""
    body = [paragraph for paragraph in body if not LINK.fullmatch(paragraph)]
    body = _without_tail(fields, _without_abstract(fields, body))
    title = fields.get("title", "").removesuffix(f" - {CORRECTED}")
    fields["title"] = title if title and not _NO_TITLE.fullmatch(title) else fields.pop("headline", "")
    if not fields.get("date"):
        # Nexis adds an article within days, unless it is from a back file, which the copyright's year shows.
        added = date_of(fields.get("load_date", ""))
        if added and added[:4] in fields.get("copyright", ""):
            fields["date"], fields["date_from"] = added, "load_date"
    return article_row(number, fields, body)


def _without_abstract(fields: Fields, body: list[str]) -> list[str]:
    """Also without the label over the text. An abstract that has no text under it is the text."""
    has_abstract = body[:1] == ["ABSTRACT"]
    for at, paragraph in enumerate(body[: 10 if has_abstract else 1]):
        if label := _TEXT_LABEL.match(paragraph):
            add_field(fields, "abstract", " ".join(body[1:at]))
            return list(filter(None, [paragraph[label.end() :], *body[at + 1 :]]))
    return body[1:] if has_abstract else body


def _without_tail(fields: Fields, body: list[str]) -> list[str]:
    """Without the captions, the titles of other articles and the address at its end."""
    end = len(body)
    if "Related Articles" in body[-10:]:
        end = body.index("Related Articles", -10)
        fields["related"] = "; ".join(body[end + 1 :])
    while end > 1 and _CAPTION.match(body[end - 1]):
        end -= 1
        add_field(fields, "graphic", body[end])
    if end and re.fullmatch(r"https?://\S+", body[end - 1]):
        end -= 1
        fields["url"] = body[end]
    return body[:end]


def is_closing(paragraph: str) -> bool:
    """Whether a labelled paragraph is a field, where "SMITH: Thank you." and "UPDATE: He resigned." are text."""
    label, _, value = paragraph.partition(":")
    is_date = len(value) < 50 and not value.endswith(".") and date_of(value.strip())
    is_known = folded(label) in BELOW and folded(label) != "update"
    return bool(value.startswith("\xa0") or is_known or is_date)
