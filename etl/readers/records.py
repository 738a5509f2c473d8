"""Records that name their own fields: JSON Lines, JSON arrays and Parquet."""

import json
from collections.abc import Iterator
from itertools import chain
from typing import IO, Any

from ...warehouse.errors import LexhouseError
from .files import InputFile, lines_of
from .rows import MAX_ARTICLE, MAX_NESTING, TOO_LONG, Row

TOO_DEEP = f"its JSON is nested past the limit of {MAX_NESTING} levels."


def json_rows(stream: IO[str], name: str) -> Iterator[Row]:
    opening = stream.read(4096).lstrip()
    stream.seek(0)
    # An array, or objects that are spread over several lines, can only be read as a stream.
    if opening.startswith("[") or opening.split("\n")[0].strip() == "{":
        yield from _streamed(stream, name, "item" if opening.startswith("[") else "")
        return
    for number, line in enumerate(lines_of(stream, name), 1):
        if line.isspace():
            continue
        try:
            yield _row(number, json.loads(line, strict=False))
        except RecursionError:
            yield Row(number, {"line": line}, fault=TOO_DEEP)
        except ValueError as error:
            yield Row(number, {"line": line}, fault=f"it is not JSON ({getattr(error, 'msg', error)}).")


def _streamed(stream: IO[str], name: str, prefix: str) -> Iterator[Row]:
    import ijson

    ready = ijson.sendable_list()
    parser = ijson.items_coro(ready, prefix, use_float=True, multiple_values=True)
    number = pending = 0
    try:
        for piece in chain(iter(lambda: stream.read(2**16), ""), [None]):
            if piece is None:
                parser.close()
            elif (pending := pending + len(piece)) > MAX_ARTICLE:
                raise LexhouseError(f"{name}, row {number + 1}: {TOO_LONG}")
            elif "[" * 1000 in piece:
                raise LexhouseError(f"{name}, row {number + 1}: {TOO_DEEP}")
            else:
                parser.send(piece.encode())
            for number, record in enumerate(ready, number + 1):  # noqa: B020
                pending = 0
                yield _row(number, record)
            ready.clear()
    except (ijson.JSONError, UnicodeError) as error:
        cause = str(error).strip().split("\n")[0]
        raise LexhouseError(f"{name}, row {number + len(ready) + 1}: it is not JSON ({cause}).") from error


def _row(number: int, record: Any) -> Row:
    if not isinstance(record, dict):
        return Row(
            number,
            {"value": str(record)[:1000] if not isinstance(record, list) else "a list"},
            fault='it is not an object such as {"text": "…"}.',
        )
    level = [value for value in record.values() if isinstance(value, dict | list)]
    for _ in range(MAX_NESTING - 1):
        if not level:
            break
        inner = chain.from_iterable(each.values() if isinstance(each, dict) else each for each in level)
        level = [value for value in inner if isinstance(value, dict | list)]
    return Row(number, {}, fault=TOO_DEEP) if level else Row(number, record)


def parquet_rows(file: InputFile) -> Iterator[Row]:
    import pyarrow as pa
    from pyarrow.parquet import ParquetFile

    with file.binary() as stream:
        try:
            records = chain.from_iterable(
                batch.to_pylist() for batch in ParquetFile(stream).iter_batches(512)
            )
            for number, record in enumerate(records, 1):
                yield _row(number, {k: v for k, v in record.items() if not k.startswith("__index_level_")})
        except (pa.ArrowException, UnicodeError, OverflowError) as error:
            raise LexhouseError(f"{file.name} is damaged, or is not a Parquet file: {error}") from error
