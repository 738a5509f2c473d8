"""From any supported file to articles."""

import json
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property, lru_cache
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import Any

from lexhouse.errors import LexhouseError
from lexhouse.etl.options import Loading
from lexhouse.etl.readers import tables
from lexhouse.etl.readers.columns import Columns
from lexhouse.etl.readers.files import InputFile, find_files
from lexhouse.etl.readers.formats import Reader, reader_for, readers
from lexhouse.etl.readers.rows import MAX_ARTICLE, MAX_TOKEN, TOO_LONG, Row
from lexhouse.etl.text import languages
from lexhouse.etl.text.dates import AmbiguousDate, DateReader
from lexhouse.etl.text.tagged_text import TaggedText
from lexhouse.runtime.messages import counted, note

_JSON = json.JSONEncoder(ensure_ascii=False, sort_keys=True)
_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass
class Article:
    file: str
    row: int
    source: str
    lang: str
    external_id: str | None = None
    published: date | None = None
    precision: str | None = None
    title: str | None = None
    text: str | None = None
    meta: dict[str, Any] = field(default_factory=dict)
    tagged: TaggedText | None = None

    @cached_property
    def utf8(self) -> tuple[bytes, bytes]:
        """The title and the text."""
        return (self.title or "").encode(), (self.text or "").encode()

    @cached_property
    def meta_json(self) -> str:
        return _JSON.encode(self.meta)


class ArticleReader:
    """The articles of one file. A row that cannot be read goes to `reject`, with the cause."""

    def __init__(self, file: InputFile, format: Reader) -> None:
        self.file, self.format = file, format
        self.options = options = file.options
        self.columns = Columns(options, format.has_roles)
        self.lang = languages.code(options.lang) if options.lang else None
        self.roles: dict[str, str] = {}  # every column taken so far
        self._roles_of = lru_cache(1000)(self.columns.roles)
        self._inside = PurePosixPath(file.inside or file.plain_name).parts
        # A text file's source is the subfolder that it is under, unless that is a year or the like.
        self._in_subfolder = len(self._inside) > 1 and not _is_number(self._inside[0]) and not options.source
        self.uses_default_source = False

    @property
    def is_in_folder(self) -> bool:
        """Whether the file is one of a folder's texts."""
        return self.format.is_document and self.file.folder is not None

    @property
    def label(self) -> str:
        if not self.is_in_folder:
            return self.file.name
        return f"{self.file.folder}/{self._inside[0]}" if self._in_subfolder else str(self.file.folder)

    @cached_property
    def default_source(self) -> str:
        return _clean(PurePosixPath(self.label).name if self.is_in_folder else self.file.plain_name.stem)

    @property
    def origin(self) -> Path:
        """The folder in which the default source's name was found, leaving out years and the like."""
        up = len(self._inside) - self._in_subfolder if self.is_in_folder else 0
        folder = self.file.path.absolute().parent
        if self.file.folder:
            folder = self.file.location.parents[min(up, len(self.file.location.parents) - 1)]
        return Path(*(part for part in folder.parts if not _is_number(part)))

    def sample(self) -> list[str]:
        """Texts from the top of the file that do not state their own language."""
        head = list(islice((row for row in self._rows() if not row.fault), 200))
        if head:
            names = list(dict.fromkeys(name for row in head for name in row.fields))
            self.columns.check(names, self.file.name, needs_text=head[0].tagged is None)
        texts = []
        for row in head:
            found = {role: row.fields[name] for role, name in self._roles_of(tuple(row.fields)).items()}
            if found.get("lang") and not self.options.lang:
                continue
            if row.tagged is not None:
                texts.append(" ".join(token.form for token in row.tagged.tokens[:100]))
            else:
                texts += [str(found.get(role) or "")[:600] for role in ("title", "text")]
        return [_SURROGATE.sub("", text) for text in texts if text.strip()]

    def articles(self, reject: Callable[[Row, str], None]) -> Iterator[Article]:
        dates = DateReader(self.options.date_order, self._date_column)
        for row in self._rows():
            try:
                if row.fault:
                    raise LexhouseError(row.fault)
                article = self._article(row, dates)
            except AmbiguousDate as error:
                raise LexhouseError(f"{self.file.name}, row {row.number}: {error}") from error
            except LexhouseError as error:
                reject(row, str(error))
            except UnicodeError:
                reject(row, "it holds half of a character, or bytes that are not text.")
            else:
                yield article

    def _date_column(self) -> Iterator[str]:
        done = self.file.done
        try:
            for row in self._rows():
                if name := self._roles_of(tuple(row.fields)).get("date"):
                    yield str(row.fields[name])
        finally:
            self.file.done = done

    def _rows(self) -> Iterator[Row]:
        for row in self.format.rows(self.file):
            if self.format.is_document and not row.fields.get("id"):
                row.fields["id"] = "/".join(
                    [*self._inside[self._in_subfolder : -1], self.file.plain_name.name]
                )
            yield row

    def _article(self, row: Row, dates: DateReader) -> Article:
        roles = self._roles_of(tuple(row.fields))
        self.roles |= roles
        fields = dict(row.fields)
        own = {
            role: _one_value(fields.pop(name), role, name) for role, name in roles.items() if name in fields
        }
        text = own.get("text")
        if row.tagged is not None:
            text = row.tagged.written() or None
        if fault := _too_long(own.get("title") or "") or _too_long(text or ""):
            raise LexhouseError(fault)
        published, precision = dates.read(own.get("date") or "")
        if published and roles["date"].casefold() in ("year", "anno", "rok"):
            fields[roles["date"]] = published.year
        source = _clean(self.options.source) or own.get("source")
        if own.get("source") not in (None, source):
            fields["source_in_file"] = own["source"]
        if own.get("lang") and self.options.lang:
            fields["lang_in_file"] = own["lang"]
        self.uses_default_source |= not source
        is_empty = not text and not own.get("title")
        lang = "" if is_empty else self._language(own.get("lang"), text if row.tagged is None else None)
        return Article(
            file=self.file.name,
            row=row.number,
            source=source or self.default_source,
            lang=lang,
            external_id=own.get("id"),
            published=published,
            precision=precision,
            title=own.get("title"),
            text=text,
            meta=_meta(fields),
            tagged=row.tagged,
        )

    def _language(self, stated: str | None, text: str | None) -> str:
        if stated and not self.options.lang:
            return languages.code(stated)
        if self.lang is None:
            raise LexhouseError("it states no language, and the rows above it do not tell. Pass --lang.")
        return languages.Languages(self.lang, True).of([text or ""], [""])[0]


def article_readers(paths: Sequence[str | Path], options: Loading) -> list[ArticleReader]:
    """A reader for each file to load. In folders and archives, files of no known format are left out."""
    formats = {file: reader_for(file) for file in find_files(paths, options)}
    claimed = {
        companion.location
        for file, format in formats.items()
        if format and format.companions
        for companion in format.companions(file)
    }
    formats = {file: format for file, format in formats.items() if file.location not in claimed}
    strangers = [file for file, format in formats.items() if not format]
    for file in strangers:
        if not file.folder:
            names = ", ".join(sorted({each.name for each in readers()}))
            raise LexhouseError(
                f"{file.name} is in no format that we know. --input-format is one of {names}."
            )
    if strangers:
        shown = ", ".join(file.name for file in strangers[:5])
        note(f"Skipping {counted(len(strangers), 'file')} of no known format: {shown}.")
    if len(strangers) == len(formats):
        raise LexhouseError("There is no file to load.")
    return [ArticleReader(file, format) for file, format in formats.items() if format]


def _is_number(name: str) -> bool:
    return bool(re.fullmatch(r"[\d_ -]+", name))


def _one_value(value: Any, role: str, name: str) -> str | None:
    """Also from the likes of {"name": "CNN", "url": …} and {"$oid": …}, and from a list of paragraphs."""
    if isinstance(value, dict) and role == "source" and "name" in value:
        value = value["name"]
    elif isinstance(value, dict) and len(value) == 1:
        (value,) = value.values()
    elif isinstance(value, list) and role == "text" and all(isinstance(each, str) for each in value):
        value = "\n\n".join(value)
    if isinstance(value, dict | list):
        raise LexhouseError(f'its "{name}" is a list or an object, where one value belongs.')
    text = _clean(value)
    if role == "id" and text[:-2].isdecimal():  # pandas saves 7 as 7.0 in a column with gaps
        return text.removesuffix(".0")
    return text or None


def _meta(fields: dict[str, Any]) -> dict[str, Any]:
    meta = {}
    for name, value in fields.items():
        if isinstance(value, dict | list):
            written = _clean(json.dumps(value, ensure_ascii=False, default=str))
            value = json.loads(written, parse_constant=lambda _: None)
        else:
            value = _clean(value)
        if value:
            meta[_clean(name).lower() or "unnamed"] = value
    return meta


def _clean(value: Any) -> str:
    text = tables.as_text(value).strip()
    if not text.isascii():
        text.encode()  # raises on half of a surrogate pair
        text = unicodedata.normalize("NFC", text)
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _too_long(text: str) -> str | None:
    if len(text) > MAX_ARTICLE:
        return TOO_LONG
    step = MAX_TOKEN // 2  # a token past the limit covers one of these stretches whole
    has_gap = any(text.find(" ", at, at + step) < 0 for at in range(0, len(text) - step, step))
    if has_gap and max(map(len, text.split()), default=0) > MAX_TOKEN:
        return f"it has a token over the limit of {MAX_TOKEN:,} characters without a space."
    return None
