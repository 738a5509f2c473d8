"""Records that name their own fields: JSON Lines and JSON arrays."""

import json
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import IO, Any

from lexhouse.errors import LexhouseError
from lexhouse.etl.readers.columns import Columns
from lexhouse.etl.readers.files import BLOCK, InputFile
from lexhouse.etl.readers.formats import Reader
from lexhouse.etl.readers.layouts import is_known
from lexhouse.etl.readers.rows import MAX_ARTICLE, MAX_NESTING, TOO_LONG, Row

Roles = Callable[[tuple[str, ...]], dict[str, str]]
TOO_DEEP = f"its JSON is nested past the limit of {MAX_NESTING} levels."
_DECODER = json.JSONDecoder(strict=False)
_NOT_SPACE = re.compile(r"[^\s\ufeff]")
_WRAPPER_DEPTH = 3
_CITED = "includes"  # where an API puts what its results refer to
# Keys of a wrapped array that say nothing about its articles. Any other is kept, as the field json_key.
_PLAIN_KEYS = re.compile(
    "articles|children|statuses|articoli|[cč]l[aá]nky|data|docs|documents|items|records|results|rows", re.I
)


def json_rows(file: InputFile) -> Iterator[Row]:
    with file.text() as stream:
        yield from _rows(file, stream, Columns(file.options).roles)


def _rows(file: InputFile, stream: IO[str], roles: Roles) -> Iterator[Row]:
    first, _, rest = stream.read(4 * BLOCK).lstrip().partition("\n")
    stream.seek(0)
    first, rest = first.rstrip(), rest.lstrip()
    is_line = first.endswith("}") or (rest.startswith("{") and not first.endswith(("[", "{", ",", ":")))
    if rest and is_line and not first.startswith("["):
        yield from _line_rows(file.lines(), roles)
        return
    number = 0
    try:
        for number, record in enumerate(_Document(stream, roles).records(), 1):
            yield _row(number, record)
    except UnicodeError:
        raise
    except (ValueError, RecursionError, _TooLong) as error:
        raise LexhouseError(f"{file.name}, row {number + 1}: {_cause(error)}") from error


def _line_rows(lines: Iterable[str], roles: Roles) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        if not _NOT_SPACE.search(line):
            continue
        try:
            record = _DECODER.decode(line.removeprefix("\ufeff"))
        except (ValueError, RecursionError) as error:
            yield Row(number, {"line": line}, fault=_cause(error))
        else:
            yield from (_row(number, each) for each in _unwrapped(record, roles, is_alone=False))


def _cause(error: Exception) -> str:
    if isinstance(error, ValueError):
        return f"it is not JSON ({str(getattr(error, 'msg', error)).removesuffix(' starting at').removesuffix(' at')})."
    return TOO_LONG if isinstance(error, _TooLong) else TOO_DEEP


def _unwrapped(record: Any, roles: Roles, is_alone: bool) -> list[Any]:
    """The articles inside an object such as {"status": "ok", "articles": […]}, or else the object itself.

    A wrapper that is alone in its file may have a title of its own.
    """
    if not isinstance(record, dict):
        return [record]
    own = roles(tuple(record))
    has_text = "text" in own and not _arrays(record[own["text"]], "", 0)
    if has_text or is_known(record) or ("title" in own and not is_alone):
        return [record]
    arrays = _arrays(record, "", _WRAPPER_DEPTH)
    return [each for key, items in arrays for each in _articles(items, key, roles)] or [record]


def _arrays(value: Any, key: str, depth: int) -> list[tuple[str, list[Any]]]:
    """The arrays of objects at most `depth` keys down, each with its key."""
    if isinstance(value, dict) and depth:
        return [
            found for key, inner in value.items() if key != _CITED for found in _arrays(inner, key, depth - 1)
        ]
    return [(key, value)] if isinstance(value, list) and any(isinstance(v, dict) for v in value) else []


def _articles(items: Iterable[Any], key: str, roles: Roles) -> Iterator[Any]:
    """The items of a wrapped array, if any has a text or a title."""
    waiting, has_articles = [], False
    for item in items:
        if isinstance(item, dict):
            has_articles = (
                has_articles or is_known(item) or not roles(tuple(item)).keys().isdisjoint(("text", "title"))
            )
            item = item if _PLAIN_KEYS.fullmatch(key) else {"json_key": key} | item
        waiting.append(item)
        if has_articles:
            yield from waiting
            waiting.clear()


class _TooLong(Exception):
    pass


class _Document:
    """JSON of any size, decoded a value at a time. Unlike streaming parsers, `json` reads NaN."""

    def __init__(self, stream: IO[str], roles: Roles) -> None:
        self._stream, self._roles, self._text, self._at = stream, roles, "", 0

    def records(self) -> Iterator[Any]:
        is_first = True
        while opening := self._peek():
            if opening == "[":
                yield from (self._value() for _ in self._members("]"))
                continue
            try:
                record = self._value()
            except _TooLong:  # too long for an article, so a wrapper or nothing
                records = self._wrapped("", _WRAPPER_DEPTH)
                if (record := next(records, None)) is None:
                    raise
                yield from chain([record], records)
            else:
                yield from _unwrapped(record, self._roles, is_alone=is_first and not self._peek())
            is_first = False

    def _wrapped(self, key: str, depth: int) -> Iterator[Any]:
        if self._peek() == "[":
            yield from _articles((self._value() for _ in self._members("]")), key, self._roles)
        elif self._peek() == "{" and depth:
            for _ in self._members("}"):
                key = str(self._value())
                self._skip(":")
                records = self._wrapped(key, depth - 1)
                yield from deque(records, 0) if key == _CITED else records
        else:
            self._value()

    def _members(self, closing: str) -> Iterator[None]:
        """Stops before each member of the array or object that opens here."""
        self._at += 1
        while self._peek() != closing:
            yield
            if self._peek() != closing:
                self._skip(",")
        self._at += 1

    def _value(self) -> Any:
        self._peek()
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                is_cut = error.msg.startswith("Unterminated") or error.pos > len(self._text) - 20
                if not (is_cut and self._read_more()):
                    raise
            else:
                if end < len(self._text) - 20 or not self._read_more():  # a number may go on
                    self._at = end
                    return value

    def _skip(self, mark: str) -> None:
        if self._peek() != mark:
            raise ValueError(f"Expecting '{mark}'")
        self._at += 1

    def _peek(self) -> str:
        while not (found := _NOT_SPACE.search(self._text, self._at)):
            self._at = len(self._text)
            if not self._read_more():
                return ""
        self._at = found.start()
        return found[0]

    def _read_more(self) -> bool:
        held = len(self._text) - self._at
        if held > MAX_ARTICLE:
            raise _TooLong
        if more := self._stream.read(max(BLOCK, held)):
            self._text, self._at = self._text[self._at :] + more, 0
        return bool(more)


def _row(number: int, record: Any) -> Row:
    if not isinstance(record, dict):
        shown = "a list" if isinstance(record, list) else str(record)[:1000]
        return Row(number, {"value": shown}, fault='it is not an object such as {"text": "…"}.')
    level = [value for value in record.values() if isinstance(value, dict | list)]
    for _ in range(MAX_NESTING - 1):
        if not level:
            break
        inner = chain.from_iterable(each.values() if isinstance(each, dict) else each for each in level)
        level = [value for value in inner if isinstance(value, dict | list)]
    return Row(number, {}, fault=TOO_DEEP) if level else Row(number, record)


READERS = [Reader("json", (".json", ".jsonl", ".ndjson"), json_rows)]
