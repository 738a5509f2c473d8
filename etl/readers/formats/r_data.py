"""R's data frames, with dates as dates and factors and labelled values as their labels.

rdata parses the file. Its conversion is not used, since it pads every text to the length of the longest.
"""

import bz2
import gzip
import lzma
from collections.abc import Callable, Iterator
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache
from io import BytesIO
from math import isfinite
from typing import Any
from zoneinfo import ZoneInfo

from lexhouse.errors import LexhouseError
from lexhouse.etl.readers.columns import Columns
from lexhouse.etl.readers.documents import checks
from lexhouse.etl.readers.files import InputFile
from lexhouse.etl.readers.formats import Reader
from lexhouse.etl.readers.rows import Row

_PACKINGS: dict[bytes, Callable[..., Any]] = {b"\x1f\x8b": gzip.open, b"BZ": bz2.open, b"\xfd7": lzma.open}
_LATIN1, _UTF8 = 4, 8  # R's flags on a string
_Frame = dict[str, list[Any]]
_Object = Any  # rdata's RObject


def r_rows(file: InputFile) -> Iterator[Row]:
    """Every data frame with a known text or title column; failing that the first."""
    frames, fit = _frames(file), Columns(file.options).fit
    chosen = [name for name, frame in frames.items() if fit(list(frame))] or list(frames)[:1]
    if not chosen:
        raise LexhouseError(f"{file.name} holds no data frame. Make one in R, and save it with saveRDS().")
    if others := [name for name in frames if name not in chosen]:
        file.remarks.add(f"no text column in the data frames {', '.join(others)}")
    for name in chosen:
        table = {"table": name} if len(chosen) > 1 else {}
        for number, cells in enumerate(zip(*frames[name].values(), strict=True), 1):
            yield Row(number, table | dict(zip(frames[name], cells, strict=True)))


@lru_cache(1)
def _frames(file: InputFile) -> dict[str, _Frame]:
    rdata = checks.library("rdata", file)
    content = checks.whole(file, checks.MAX_TABLE)
    with checks.as_damage(file, "an R data file"):
        while unpack := _PACKINGS.get(content[:2]):  # rdata would unpack it without a limit
            with unpack(BytesIO(content)) as stream:
                if stream.seek(checks.MAX_TABLE + 1) > checks.MAX_TABLE:
                    raise checks.too_large(file, checks.MAX_TABLE)
                stream.seek(0)
                content = stream.read()
        parsed = rdata.parser.parse_data(content)
        encoding = file.options.encoding or parsed.extra.encoding or "utf-8"
        named = _pairs(parsed.object) if parsed.object.info.type.name == "LIST" else {"": parsed.object}
        return {
            name: _frame(each, encoding)
            for name, each in named.items()
            if "data.frame" in _attribute(each, "class", encoding)
        }


def _pairs(pairs: _Object) -> dict[str, _Object]:
    """A pair list, in which R keeps an object's attributes and a file's objects."""
    found = {}
    while pairs is not None and pairs.tag is not None:
        symbol = pairs.tag.referenced_object or pairs.tag
        found[symbol.value.value.decode(errors="replace")], pairs = pairs.value
    return found


def _attribute(of: _Object, name: str, encoding: str) -> list[Any]:
    found = _pairs(of.attributes).get(name)
    return [] if found is None else _values(found, encoding)


def _frame(frame: _Object, encoding: str) -> _Frame:
    """A column that is itself a data frame gives columns named as R prints them, such as user.name."""
    columns: _Frame = {}
    for name, column in zip(_attribute(frame, "names", encoding), frame.value, strict=True):
        if "data.frame" in _attribute(column, "class", encoding):
            columns |= {f"{name}.{inner}": cells for inner, cells in _frame(column, encoding).items()}
        elif not _attribute(column, "dim", encoding)[1:]:  # a matrix is no field
            columns[str(name)] = _cells(column, encoding)
    if len(set(map(len, columns.values()))) > 1:
        raise ValueError("its columns differ in length")
    return columns


def _cells(column: _Object, encoding: str) -> list[Any]:
    values, classes = _values(column, encoding), _attribute(column, "class", encoding)
    if "factor" in classes:
        levels = dict(enumerate(_attribute(column, "levels", encoding), 1))
        return [levels.get(code) for code in values]
    if "haven_labelled" in classes and (labels := _pairs(column.attributes).get("labels")):
        names = dict(zip(_values(labels, encoding), _attribute(labels, "names", encoding), strict=True))
        return [names.get(value, value) for value in values]
    if "Date" in classes:
        return [None if days is None else date(1970, 1, 1) + timedelta(days // 1) for days in values]
    if "POSIXct" in classes:
        name = next(iter(_attribute(column, "tzone", encoding)), "")
        zone = ZoneInfo(name) if name else UTC
        return [
            None if at is None else datetime.fromtimestamp(at, zone).replace(tzinfo=None) for at in values
        ]
    if "POSIXlt" in classes:
        parts = [_values(part, encoding) for part in column.value[3:6]]
        return [day and date(1900 + year, month + 1, day) for day, month, year in zip(*parts, strict=True)]
    return values


def _values(vector: _Object, encoding: str) -> list[Any]:
    """With None for NA. An element of a list is a list, or its only value."""
    match vector.info.type.name:
        case "STR":
            return [_string(each, encoding) for each in vector.value]
        case "VEC":
            elements = (_cells(each, encoding) for each in vector.value)
            return [each[0] if len(each) == 1 else each or None for each in elements]
        case "LGL" | "INT" | "REAL":
            return [each if each is not None and isfinite(each) else None for each in vector.value.tolist()]
    return []


def _string(string: _Object, encoding: str) -> str | None:
    if string.value is None:
        return None
    flags = string.info.gp
    return string.value.decode("utf-8" if flags & _UTF8 else "cp1252" if flags & _LATIN1 else encoding)


READERS = [Reader("r", (".rds", ".rdata", ".rda"), r_rows)]
