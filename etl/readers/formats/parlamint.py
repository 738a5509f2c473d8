"""ParlaMint as TEI, text, CoNLL-U and vertical text: an article for each speech, with the same fields in all."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from lexhouse.etl.readers.documents import checks
from lexhouse.etl.readers.documents.news_fields import language_of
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
from lexhouse.etl.readers.documents.speakers import Speakers
from lexhouse.etl.readers.documents.tei_corpus import parts_of, rows_of_parts
from lexhouse.etl.readers.documents.tei_text import content
from lexhouse.etl.readers.files import InputFile
from lexhouse.etl.readers.formats import Reader
from lexhouse.etl.readers.formats.conllu import conllu_rows
from lexhouse.etl.readers.formats.vertical import vertical_rows
from lexhouse.etl.readers.rows import Row

Fields = dict[str, str]

# The forms of one sitting, the richest first, with the endings of their folders in a release.
_FORMS = {".ana.xml": ".TEI.ana", ".conllu": ".conllu", ".vert": ".vert", ".xml": ".TEI", ".txt": ".txt"}
# A parliament with several languages also has a CoNLL-U file for each.
_SPLIT_BY = ("ca", "es", "eu", "fi", "fr", "gl", "nl", "ru", "sv", "uk")
_TABLES = ("-meta-en.tsv", "-meta.tsv")
# Any other column keeps its name, less "speaker_". A sitting's title is not one of its speeches' words.
_RENAMED = {"speaker_name": "speaker", "speaker_id": "speaker_id", "body": "chamber", "house": "chamber"}
_RENAMED |= {"title": "sitting_title", "from": "date", "to": "last_day", "text_id": "sitting_id"}
_ROLES = {"#chair": "Chairperson", "#regular": "Regular", "#guest": "Guest"}
_CHAMBERS = {"#parla.lower": "Lower house", "#parla.upper": "Upper house", "#parla.uni": "Unicameralism"}
_MEETINGS = ("term", "session", "meeting", "sitting")
_CORPUS = re.compile(r"ParlaMint-[A-Z]{2}(?:-[A-Z]{2})?(-en)?(?![a-zA-Z])")
_NOTE = re.compile(r" ?\[\[(?:[^\[]|\[(?!\[))*?\]\](?!\])")


def _speech(row: Row, file: InputFile, given: Fields) -> Row:
    """The row with ParlaMint's fields under our names, and with the corpus as its source."""
    fields = {
        _RENAMED.get(name.lower()) or name.lower().removeprefix("speaker_"): value
        for name, value in (given | row.fields).items()
        if value != "-" or name == "text"
    }
    fields["speaker"] = fields.get("speaker") or fields.get("speaker_id", "")
    lang = language_of(fields.pop("lang", ""))
    if corpus := _CORPUS.match(fields.get("id", "")) or _CORPUS.match(file.plain_name.name):
        corpus = _CORPUS.match(file.plain_name.name) or corpus  # a translation keeps the original's ids
        fields["source"], lang = corpus[0], "en" if corpus[1] else lang
    return replace(row, fields=fields | {"lang": lang} if lang else fields)


def _stem(file: InputFile) -> str:
    """The sitting's name."""
    return file.plain_name.stem.removesuffix(".ana").removesuffix(f"-{_language_in_name(file)}")


def _language_in_name(file: InputFile) -> str | None:
    last = file.plain_name.stem.rpartition("-")[2]
    return last if file.ending == ".conllu" and last in _SPLIT_BY else None


def _tables(file: InputFile) -> list[InputFile]:
    return list(filter(None, (file.sibling(_stem(file) + ending) for ending in _TABLES)))


def _table_of(file: InputFile) -> dict[str, Fields]:
    """The rows of the sitting's table, by the speech's id. It has no quoting."""
    found = {}
    for table in _tables(file)[:1]:
        lines = ((number, line.split("\t")) for number, line in enumerate(table.lines(), 1) if line.strip())
        _, names = next(lines, (0, []))
        for number, cells in lines:
            if len(cells) != len(names) or "ID" not in names:
                raise checks.damaged(table, "a ParlaMint table", f"line {number} lacks an ID or other cells")
            fields = dict(zip(names, cells, strict=True))
            found[fields.pop("ID")] = fields
    return found


def _joined(file: InputFile, rows: Iterator[Row]) -> Iterator[Row]:
    """Each speech with its row of the table, which must list just these speeches."""
    table, number = _table_of(file), 0
    lang = _language_in_name(file)
    missing = dict.fromkeys(() if lang else table)
    if not table:
        file.remarks.add("with no speakers where a sitting has no -meta.tsv beside it")
    for row in rows:
        number, speech = row.number, row.fields.get("id", "")
        missing.pop(speech, None)
        if table and speech not in table:
            row.fault = row.fault or f'the table of this sitting has no speech "{speech[:100]}".'
        if lang:
            row.fields["lang"] = lang
        yield _speech(row, file, table.get(speech) or _date_in_name(file))
    # A speech of notes alone has no sentences, so only the last one's absence shows that CoNLL-U is cut short.
    if missing and (file.ending == ".txt" or next(reversed(table)) in missing):
        fault = f'it lacks {len(missing):,} of the speeches in its table, such as "{next(iter(missing))}".'
        yield Row(number + 1, {}, fault=f"{fault} It may be cut short.")


def _date_in_name(file: InputFile) -> Fields:
    match = re.search(r"_(\d{4}-\d\d-\d\d)", file.plain_name.name)
    return {"date": match[1]} if match else {}


def _text_rows(file: InputFile) -> Iterator[Row]:
    """A line holds an id, a tab and the speech, with the stenographers' notes in [[double brackets]]."""
    for number, line in enumerate(file.lines(), 1):
        if line.strip():
            speech, tab, text = line.partition("\t")
            fault = None if tab else "it has no tab between an id and a speech."
            yield Row(number, {"id": speech, "text": _NOTE.sub("", text)}, fault=fault)


def _vertical_rows(file: InputFile) -> Iterator[Row]:
    yield from (_speech(row, file, {}) for row in vertical_rows(file))
    if sum(block.count("<speech ") - block.count("</speech>") for block in file.blocks()):
        raise checks.cut_short(file, "a <speech> is not closed")


def _tei_rows(file: InputFile) -> Iterator[Row]:
    if name_of(root_of(file)) in ("TEI", "teiCorpus"):
        yield from _sitting_rows(file)
        yield from rows_of_parts(file, _sitting_rows)


def _sitting_rows(file: InputFile) -> Iterator[Row]:
    """Speakers come from the file's own header, else from the corpus's lists, else from the sitting's table."""
    own, sitting, number = Speakers(), Fields(), 0
    speakers, table = None, {}
    with file.binary() as stream:
        for element in elements(file, stream, "{*}teiHeader", "{*}u"):
            if name_of(element) == "teiHeader":
                sitting = _date_in_name(file) | _sitting_fields(element)
                for each in element.iter("{*}person", "{*}org", "{*}relation"):
                    own.add(each)
                continue
            if speakers is None:
                speakers = own if own.people else _speakers_of(file)
                table = {} if speakers.people else _table_of(file)
                if not speakers.people and not table:
                    file.remarks.add("with no party, since the corpus's -listPerson.xml is not there")
            number += 1
            speech, who = element.get(XML_ID, ""), element.get("who", "").lstrip("#")
            role = next((_ROLES[each] for each in element.get("ana", "").split() if each in _ROLES), "")
            fields = table.get(speech) or sitting | speakers.fields(who, sitting.get("date", "")) | {
                "role": role
            }
            fields = {name: value for name, value in fields.items() if name != "Lang"}
            own_fields = {"id": speech, "speaker_id": who, "lang": _language(element)}
            own_fields["text"], tagged = content(element)
            yield _speech(Row(number, own_fields, tagged), file, fields)
            discard(element)


def _language(speech: Element) -> str:
    """That of its first paragraph, which may be stated further out."""
    first = speech.find("{*}seg")
    inner = speech if first is None else first
    return next(filter(None, (each.get(XML_LANG) for each in (inner, *inner.iterancestors()))), "")


def _sitting_fields(header: Element) -> Fields:
    document = header.getparent()
    fields = {"text_id": "" if document is None else document.get(XML_ID, "").removesuffix(".ana")}
    titles = header.findall("*/{*}titleStmt/{*}title")
    subtitles = [each for each in titles if each.get("type") == "sub"] or titles
    fields["title"] = words_in(
        next((each for each in subtitles if each.get(XML_LANG) == "en"), [*subtitles, None][0])
    )
    for date in header.findall("*/{*}settingDesc//{*}date")[:1]:
        fields["date"] = (date.get("when") or date.get("from") or "")[:10]
    for meeting in header.iterfind("*/{*}titleStmt/{*}meeting"):
        kinds = meeting.get("ana", "").split()
        for kind in _CHAMBERS.keys() & kinds:
            fields["body"] = _CHAMBERS[kind]
        fields |= {
            kind: meeting.get("n") or words_in(meeting) for kind in _MEETINGS if f"#parla.{kind}" in kinds
        }
    return fields


class _Lists(tuple[InputFile, ...]):
    """Files that are equal to others at the same places, as long as they have not changed."""

    def _key(self) -> tuple[object, ...]:
        return tuple((file.location, file.size, file.path.stat().st_mtime_ns) for file in self)

    def __hash__(self) -> int:
        return hash(self._key())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Lists) and self._key() == other._key()


def _speakers_of(file: InputFile) -> Speakers:
    """From the lists beside the sitting or a folder above it. Before ParlaMint 3 they are in the root file."""
    corpus = _stem(file).partition("_")[0]
    for folder in ("", "../"):
        for name in dict.fromkeys([corpus, corpus.removesuffix("-en")]):
            for endings in (("-listPerson.xml", "-listOrg.xml"), (".xml",), (".ana.xml",)):
                lists = [file.sibling(folder + name + ending) for ending in endings]
                if lists[0] and lists[0].location != file.location:
                    speakers = _read_speakers(_Lists(filter(None, lists)))
                    if speakers.people:
                        if not speakers.organisations:
                            file.remarks.add(f"with no party, since {name}-listOrg.xml is not there")
                        return speakers
    return Speakers()


@lru_cache(4)
def _read_speakers(lists: _Lists) -> Speakers:
    speakers = Speakers()
    for file in lists:
        speakers.read(file)
    return speakers


def _companions(file: InputFile) -> list[InputFile]:
    """Its tables, the poorer forms of the same sitting, and the corpus's description."""
    stem, forms = _stem(file), list(_FORMS)
    own = next((form for form in forms if file.plain_name.name.lower().endswith(form)), forms[-1])
    poorer = forms[forms.index(own) + 1 :]
    names = [stem + ending for ending in (*poorer, *_TABLES, "-ana-meta-en.tsv", "-ana-meta.tsv")]
    if corpus := _CORPUS.match(stem):
        year = file.location.parent.name
        beside = {form: ("", f"../../{corpus[0]}{folder}/{year}/") for form, folder in _FORMS.items()}
        names += [beside[form][1] + stem + form for form in poorer]
        if own in forms[:2] and not _language_in_name(file):
            names += [f"{folder}{stem}-{lang}.conllu" for folder in beside[".conllu"] for lang in _SPLIT_BY]
        names += [folder + name for folder in ("", "../") for name in ("00README.txt", "README.txt")]
    parts = parts_of(file).values() if file.ending == ".xml" else ()
    return list(filter(None, [*map(file.sibling, names), *parts]))


def _is_tei(file: InputFile) -> bool:
    """Also the lists of people and terms, which have no speeches, and other TEI whose text is of utterances."""
    root = root_of(file)
    if root is None:
        return False
    if name_of(root) in ("listPerson", "listOrg", "taxonomy"):
        return True
    return name_of(root) in ("TEI", "teiCorpus") and (
        root.get(XML_ID, file.plain_name.name).startswith("ParlaMint")
        or "#parla." in root.get("ana", "")
        or root.find(".//{*}u[@who]") is not None
    )


def _has_table(file: InputFile) -> bool:
    if file.plain_name.name.startswith("ParlaMint-") and "_" in file.plain_name.name:
        return True
    return any("ID" in table.head().partition("\n")[0].split("\t") for table in _tables(file))


def _is_vertical(file: InputFile) -> bool:
    return bool(re.search(r'(?m)^<speech [^\n]*\bspeaker_(id|name|party|role)="', file.head()))


READERS = [
    Reader("parlamint", endings, rows, recognises, rank=-1, companions=_companions, has_roles=True)
    for endings, rows, recognises in (
        ((".xml",), _tei_rows, _is_tei),
        ((".txt",), lambda file: _joined(file, _text_rows(file)), _has_table),
        ((".conllu",), lambda file: _joined(file, conllu_rows(file)), _has_table),
        ((".vert", ".vrt"), _vertical_rows, _is_vertical),
    )
]
