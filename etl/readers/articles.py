"""From any supported file to articles."""

from __future__ import annotations

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Any

from lexhouse.errors import LexhouseError
from lexhouse.etl.article import Article
from lexhouse.etl.readers.columns import YEAR_NAMES, Columns, prose_words
from lexhouse.etl.readers.files import InputFile, find_files
from lexhouse.etl.readers.formats import Reader, format_names, reader_for
from lexhouse.etl.readers.frames import FrameFile, is_frame
from lexhouse.etl.readers.layouts import laid_out
from lexhouse.etl.readers.outside_fields import OutsideFields, merged
from lexhouse.etl.readers.rows import MAX_ARTICLE, MAX_TOKEN, TOO_LONG, Row, as_text
from lexhouse.etl.text import languages
from lexhouse.etl.text.dates import AmbiguousDate, DateReader
from lexhouse.etl.text.markup import plain_text
from lexhouse.runtime.messages import counted, note
from lexhouse.settings import Loading

if TYPE_CHECKING:
    import pandas as pd

HEAD_ROWS = 200  # that settle a file's text column and language
EXPORT_HEAD_ROWS = 10  # that settle the language where the reader knows the text
BATCH = 2_000_000  # characters of articles whose languages are told together
_SPREADSHEET_ERROR = re.compile(r"#(NAME\?|N/A|(REF|VALUE|DIV/0|NUM|NULL|SPILL|CALC|FORMULA)!)")


class ArticleReader:
    """The articles of one file. Call `settle` first."""

    def __init__(self, file: InputFile, format: Reader, outside: OutsideFields) -> None:
        self._outside, self._name_fields = outside, outside.of_name(file)
        self.file, self.format, self.options = file, format, file.options
        self.columns = Columns(file.options, format.has_roles)
        self.languages = languages.Languages("en", is_given=False)
        self.roles: dict[str, str] = {}  # every column taken so far
        self.is_in_folder = format.is_document and file.folder is not None
        inside = PurePosixPath(file.inside or file.plain_name).parts
        # A document's source is the subfolder that it is under, unless that is a year or the like.
        in_subfolder = len(inside) > 1 and not _is_number(inside[0]) and not self.options.source
        self._own_id = "/".join([*inside[in_subfolder:-1], file.plain_name.name])
        self.label, name, up = file.name, file.plain_name.stem, 0
        if self.is_in_folder:
            self.label = f"{file.folder}/{inside[0]}" if in_subfolder else str(file.folder)
            name, up = PurePosixPath(self.label).name, len(inside) - in_subfolder
        elif format.has_roles and file.folder:
            self.label = file.folder
        self.default_source = _clean(name)
        up = up if file.folder else bool(file.member)
        folder = file.location.parents[min(up, len(file.location.parents) - 1)]
        # Where the default source's name was found.
        self.origin = Path(*(part for part in folder.parts if not _is_number(part)))

    def sample(self) -> list[tuple[str, str | None]]:
        """Check the columns against the first rows. Returns their texts, each with the language that it states."""
        enough = EXPORT_HEAD_ROWS if self.format.has_roles and self.format.name != "lines" else HEAD_ROWS
        head = list(islice((row for row in self._rows() if not row.fault), enough))
        if head:
            self.columns.check(head, self.file.name)
            if head[0].tagged is None and not self.format.has_roles:
                self.columns.settle_text(head, self.file.name)
        found = []
        for row in head:
            with suppress(LexhouseError, UnicodeError):
                own, _ = self._own(row)
                text = " ".join(plain_text(own.get(role, "")[:2000])[:600] for role in ("title", "text"))
                if row.tagged and not self.options.tagger:
                    text = " ".join(token.form for token in row.tagged.tokens[:100])
                found.append((text, None if self.options.lang else languages.stated(own.get("lang"))))
        return [(text, lang) for text, lang in found if text.strip()]

    def articles(self, reject: Callable[[Row, str], None]) -> Iterator[Article]:
        """A row that cannot be read goes to `reject`, with the cause."""
        dates = DateReader(self.options.date_order, self._date_column, self.languages.usual)
        batch: list[Article] = []
        size = 0
        for row in self._rows():
            try:
                batch.append(self._article(row, dates))
                size += len(batch[-1].text or "") + 1000
            except AmbiguousDate as error:
                raise LexhouseError(f"{self.file.name}, row {row.number}: {error}") from error
            except LexhouseError as error:
                reject(row, str(error))
            except UnicodeError:
                reject(row, "it holds half of a character, or bytes that are not text.")
            if size > BATCH:
                yield from self._with_languages(batch)
                batch, size = [], 0
        yield from self._with_languages(batch)

    def _with_languages(self, batch: list[Article]) -> list[Article]:
        silent = [each for each in batch if not each.lang and not each.tagged]
        texts = [f"{(each.text or '')[:800]} {each.title or ''}" for each in silent]
        for article, lang in zip(
            silent, self.languages.of(texts, [each.source for each in silent]), strict=True
        ):
            article.lang = lang
        for article in batch:
            if article.tagged:  # it has its own lemmas, so the file's language will do
                article.lang = article.lang or self.languages.usual
                article.tagged = article.tagged.with_our_tokens(article.lang, article.text)
        return batch

    def _date_column(self) -> Iterator[str]:
        done = self.file.done
        try:
            for row in self._rows():
                if name := self.columns.roles(tuple(row.fields)).get("date"):
                    yield str(row.fields[name])
        finally:
            self.file.done = done

    def _rows(self) -> Iterator[Row]:
        for row in self.format.rows(self.file):
            if self.format.is_document and not row.fields.get("id"):
                row.fields["id"] = self._own_id
            if not self.format.has_roles:
                row.fields, layout = laid_out(row.fields, self.columns)
                self.file.remarks.update([f"in the layout of {layout}"] if layout else ())
            if self._outside and not row.fault:
                row.fields = merged(row.fields, self._name_fields, self.columns)
                own_id = as_text(row.fields.get(self.columns.roles(tuple(row.fields)).get("id", "")))
                found = self._outside.of_id(own_id, self.file if self.format.is_document else None)
                row.fields = merged(row.fields, found or {}, self.columns)
                if self._outside.table and found is None:
                    row.fault = f'{self._outside.table.name} has no row for its id, "{own_id}".'
            yield row

    def _own(self, row: Row) -> tuple[dict[str, str], dict[str, Any]]:
        """The row's values by role, and its other fields."""
        fields, roles = dict(row.fields), self.columns.roles(tuple(row.fields)).copy()
        if row.tagged is not None:
            roles.pop("text", None)
        elif "text" in roles and not fields[roles["text"]]:  # scrapers fill one column or another
            others = (name for name in self.columns.candidates("text", fields) if prose_words(fields[name]))
            roles["text"] = next(others, roles["text"])
        self.roles |= roles
        own = {
            role: _one_value(fields.pop(name), role, name) for role, name in roles.items() if name in fields
        }
        return own, fields

    def _article(self, row: Row, dates: DateReader) -> Article:
        if row.fault:
            raise LexhouseError(row.fault)
        own, fields = self._own(row)
        written = own.get("title", ""), own.get("text", "") if row.tagged is None else row.tagged.written()
        title, text = (_without_markup(each, row.tagged is not None) for each in written)
        published, precision = dates.read(own.get("date", ""))
        if published and self.roles["date"].casefold() in YEAR_NAMES:
            fields[self.roles["date"]] = published.year
        source = _clean(self.options.source) or own.get("source")
        if own.get("source") and own["source"] != source:
            fields["source_in_file"] = own["source"]
        if self.options.lang:
            fields["lang_in_file"] = own.get("lang") or fields.get("lang_in_file")
        lang = languages.stated(own.get("lang")) if (title or text) and not self.options.lang else None
        return Article(
            self.file.name, row.number, source or self.default_source, lang or "", own.get("id") or None,
            published, precision, title or None, text or None, _meta(fields), row.tagged, written, not source,
        )  # fmt: skip


def article_readers(paths: Sequence[str | Path | pd.DataFrame], options: Loading) -> list[ArticleReader]:
    """A reader for each file to load. In folders and archives, files of no known format are left out."""
    formats: dict[InputFile, Reader | None] = {}
    for path in paths:
        if is_frame(path):
            frame = FrameFile(path, options)
            formats[frame] = frame.reader
        else:
            formats |= {file: reader_for(file) for file in find_files([path], options)}
    outside = OutsideFields(options)
    claimed = {
        each.location
        for file, form in formats.items()
        if form and form.companions
        for each in form.companions(file)
    }
    claimed |= {outside.table.location} if outside.table else set()
    formats = {file: format for file, format in formats.items() if file.location not in claimed}
    strangers = [file for file, format in formats.items() if not format]
    if named := [file.name for file in strangers if not file.folder]:
        raise LexhouseError(
            f"{named[0]} is in no format that we know. --input-format is one of {format_names()}."
        )
    if strangers:
        shown = ", ".join(file.name for file in strangers[:5])
        note(f"Skipping {counted(len(strangers), 'file')} of no known format: {shown}.")
    return [ArticleReader(file, format, outside) for file, format in formats.items() if format]


def settle(readers: Sequence[ArticleReader]) -> None:
    """Check the columns, and find the usual language, of one file or of a folder's documents."""
    options = readers[0].options
    sample = [each for reader in readers[:: 1 + len(readers) // 100] for each in reader.sample()]
    lang = languages.code(options.lang) if options.lang else None
    try:
        if not options.tagger:
            languages.refuse_unspaced([text for text, _ in sample])
        lang = lang or next(iter(Counter(stated for _, stated in sample).most_common(1)), ["en"])[0]
        if sample and (options.lang or not lang):
            lang = languages.identify([text for text, stated in sample if not stated], lang)
    except LexhouseError as error:
        raise LexhouseError(f"{readers[0].label}: {error}") from error
    told = languages.Languages(lang or "en", is_given=bool(options.lang))
    for reader in readers:
        reader.languages = told


def _is_number(name: str) -> bool:
    return bool(re.fullmatch(r"[\d_ -]+", name))


def _one_value(value: Any, role: str, name: str) -> str:
    """Also from the likes of {"name": "CNN", "url": …} and {"$oid": …}, and from a list of paragraphs."""
    if isinstance(value, dict) and (keys := [key for key in ("name", "rendered") if key in value]):
        value = value[keys[0]]
    elif isinstance(value, dict) and len(value) == 1:
        (value,) = value.values()
    elif isinstance(value, list) and role == "text" and all(isinstance(each, str) for each in value):
        value = "\n\n".join(value)
    if isinstance(value, dict | list):
        raise LexhouseError(f'its "{name}" is a list or an object, where one value belongs.')
    text = _clean(value)
    if _SPREADSHEET_ERROR.fullmatch(text) and (role, text) != ("date", "#N/A"):
        raise LexhouseError(f'its "{name}" is {text}: a formula that failed, or that was never computed.')
    if role == "id" and text[:-2].isdecimal():  # pandas saves 7 as 7.0 in a column with gaps
        return text.removesuffix(".0")
    return text


def _meta(fields: dict[str, Any]) -> dict[str, Any]:
    meta = {}
    for name, value in fields.items():
        if isinstance(value, dict | list):
            written = _clean(json.dumps(value, ensure_ascii=False, default=str))
            value = json.loads(written, parse_constant=lambda _: None)
        elif _SPREADSHEET_ERROR.fullmatch(value := _clean(value)):
            continue
        if value:
            meta[_clean(name).lower() or "unnamed"] = value
    return meta


def _clean(value: Any) -> str:
    text = as_text(value).strip()
    if not text.isascii():
        text.encode("utf-16")  # raises on half of a surrogate pair, and sooner than UTF-8 would
        text = unicodedata.normalize("NFC", text)
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _without_markup(text: str, is_tagged: bool) -> str:
    """Also refuses a text that is past a limit."""
    if len(text) > MAX_ARTICLE:
        raise LexhouseError(TOO_LONG)
    if not is_tagged and (plain := plain_text(text)) != text:
        text = _clean(plain)
    step = MAX_TOKEN // 2  # a token past the limit covers one of these stretches whole
    has_gap = any(text.find(" ", at, at + step) < 0 for at in range(0, len(text) - step, step))
    if has_gap and max(map(len, text.split()), default=0) > MAX_TOKEN:
        raise LexhouseError(f"it has a token over the limit of {MAX_TOKEN:,} characters without a space.")
    return text
