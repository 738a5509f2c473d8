"""From any supported file to articles."""

import json
import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import date
from functools import cache
from itertools import chain, islice
from pathlib import PurePosixPath
from typing import Any

from ...warehouse.errors import LexhouseError
from ...warehouse.progress import note
from ...warehouse.settings import Loading
from .. import languages
from ..dates import AmbiguousDate, DateReader
from ..lemmas import Token
from . import records, tables, tagged
from .columns import Columns
from .files import FORMATS, InputFile, lines_of
from .rows import MAX_ARTICLE, MAX_TOKEN, TOO_LONG, Row

_SURROGATE = re.compile("[\ud800-\udfff]")
_BREAKS = ("", "\n", " ")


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
    tokens: list[Token] | None = None


class ArticleReader:
    """The articles of one file. A row that cannot be read goes to `reject`, with the cause."""

    def __init__(self, file: InputFile, options: Loading) -> None:
        self.file, self.options, self.columns = file, options, Columns(options)
        self.format = options.input_format or file.format
        if self.format is None:
            raise LexhouseError(
                f"{file.name}: the format cannot be told from the name. Use one of {', '.join(FORMATS)}, "
                "or pass --input-format."
            )
        self.lang = languages.code(options.lang) if options.lang else None
        self.roles: dict[str, str] = {}  # every column taken so far
        self._roles_of = cache(self.columns.roles)

    def sample(self) -> list[str]:
        """Texts from the top of the file that do not state their own language."""
        head = list(islice((row for row in self._rows() if not row.fault), 200))
        if head:
            names = list(dict.fromkeys(name for row in head for name in row.fields))
            self.columns.check(names, self.file.name, needs_text=head[0].tokens is None)
        texts = []
        for row in head:
            roles = self._roles_of(tuple(row.fields))
            if row.tokens is not None:
                texts.append(" ".join(token.form for token in row.tokens[:100]))
            elif self.options.lang or not row.fields.get(roles.get("lang", "")):
                texts += [
                    str(row.fields[roles[role]] or "")[:600] for role in ("title", "text") if role in roles
                ]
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
        for row in self._rows():
            if name := self._roles_of(tuple(row.fields)).get("date"):
                yield tables.as_text(row.fields[name])
        self.file.done = done

    def _rows(self) -> Iterator[Row]:
        file = self.file
        if self.format == "parquet":
            yield from records.parquet_rows(file)
        elif self.format == "xlsx":
            yield from self._workbook_rows()
        else:
            with file.text(self.options.encoding, languages.code_pages(self.lang)) as stream:
                kind = self.format
                if kind == "lines" and not self.options.input_format:  # Excel's "Unicode text" is a .txt too
                    first = [line.split("\t") for line in stream.read(2000).split("\n")[:10]]
                    kind = "csv" if any(len(row) > 1 and self.columns.fit(row) for row in first) else kind
                    stream.seek(0)
                if kind == "csv":
                    cells = tables.delimited_cells(stream, file.name, self._table_fit)
                    yield from tables.under_header(cells, self.columns.fit)
                elif kind == "json":
                    yield from records.json_rows(stream, file.name)
                elif kind == "text":
                    yield Row(1, {"id": file.inside or file.path.name, "text": stream.read(MAX_ARTICLE + 1)})
                elif kind == "lines":
                    lines = enumerate(lines_of(stream, file.name), 1)
                    yield from (Row(number, {"text": line}) for number, line in lines if line.strip())
                else:
                    read = tagged.conllu_rows if kind == "conllu" else tagged.vertical_rows
                    yield from read(lines_of(stream, file.name), file.name)

    def _table_fit(self, rows: list[list[str]]) -> tuple[int, int, int]:
        header = max(rows, key=self.columns.fit, default=[])
        return self.columns.fit(header), len(header), -sum(len(row) != len(header) for row in rows)

    def _workbook_rows(self) -> Iterator[Row]:
        """Every sheet with a header that we know; failing that the first, so that the error lists its columns."""
        found, others = False, []
        for name, cells in tables.sheets(self.file):
            head = list(islice(cells, tables.HEAD_ROWS))
            rows = tables.under_header(tables.padded(chain(head, cells)), self.columns.fit)
            if any(self.columns.fit(row) for _, row in head):
                found = True
                yield from rows
            elif head:
                others.append((name, rows))
        if others and not found:
            yield from others[0][1]
        elif others and self.roles:
            note(f"{self.file.name}: no text column in the sheets {', '.join(name for name, _ in others)}.")

    def _article(self, row: Row, dates: DateReader) -> Article:
        roles = self._roles_of(tuple(row.fields))
        self.roles |= roles
        fields = dict(row.fields)

        def take(role: str) -> str | None:
            value = fields.pop(roles[role]) if role in roles else None
            if isinstance(value, dict) and role == "source" and "name" in value:
                value = value["name"]
            if isinstance(value, list) and role == "text" and all(isinstance(each, str) for each in value):
                value = "\n\n".join(value)
            if isinstance(value, dict | list):
                raise LexhouseError(f'its "{roles[role]}" is a list or an object, where one value belongs.')
            return _clean(value) or None

        article = Article(
            self.file.name, row.number, "", "", take("id"), title=take("title"), text=take("text")
        )
        written = take("date") or ""
        article.published, article.precision = dates.read(written)
        if written and roles["date"].casefold() in ("year", "anno", "rok"):
            fields[roles["date"]] = written
        own_source, own_lang = take("source"), take("lang")
        article.source = _clean(self.options.source) or own_source or self._default_source()
        if own_source and own_source != article.source:
            fields["source_in_file"] = own_source
        if own_lang and self.options.lang:
            fields["lang_in_file"] = own_lang
        if row.tokens is not None:
            article.tokens = row.tokens
            article.text = (
                "".join([_BREAKS[token.spacing] + token.form for token in row.tokens]).strip() or None
            )
        if own_lang and not self.options.lang:
            article.lang = languages.code(own_lang)
        elif self.lang is None:
            raise LexhouseError(
                "it states no language, unlike the rows above it. Fill it in, or pass --lang."
            )
        elif row.tokens is not None:
            article.lang = self.lang
        else:
            article.lang = languages.stray_language(article.text or "", self.lang)
        for name, value in fields.items():
            nested = isinstance(value, dict | list)
            if kept := (
                json.loads(
                    _clean(json.dumps(value, ensure_ascii=False, default=str)), parse_constant=lambda _: None
                )
                if nested
                else _clean(value)
            ):
                article.meta[_clean(name).lower() or "unnamed"] = kept
        for text in (article.title, article.text):
            _check_lengths(text or "")
        return article

    def _default_source(self) -> str:
        """The file's name; for a text file in a folder, the name of the folder that it is in."""
        if self.format == "text" and self.file.folder:
            return _clean(PurePosixPath(self.file.name).parent.name)
        return _clean(self.file.plain_name.stem)


def _clean(value: Any) -> str:
    text = tables.as_text(value).strip()
    if not text.isascii():
        text.encode()  # raises on half of a surrogate pair
        text = unicodedata.normalize("NFC", text)
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _check_lengths(text: str) -> None:
    if len(text) > MAX_ARTICLE:
        raise LexhouseError(TOO_LONG)
    if len(text) > MAX_TOKEN and max(map(len, text.split())) > MAX_TOKEN:
        raise LexhouseError(f"it has a token over the limit of {MAX_TOKEN:,} characters without a space.")
