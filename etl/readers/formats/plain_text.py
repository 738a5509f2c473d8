"""Plain text: an article a file, or an article a line."""

from collections.abc import Iterator

from lexhouse.etl.readers.files import InputFile
from lexhouse.etl.readers.formats import Reader
from lexhouse.etl.readers.rows import MAX_ARTICLE, TOO_LONG, Row
from lexhouse.etl.text.wrapping import is_wrapped, unwrapped


def whole_file(file: InputFile) -> Iterator[Row]:
    with file.text() as stream:
        text = stream.read(MAX_ARTICLE + 1)
    fault = TOO_LONG if len(text) > MAX_ARTICLE else None
    yield Row(1, {"text": unwrapped(text) if not fault and is_wrapped(text[: 2**16]) else text}, fault=fault)


def each_line(file: InputFile) -> Iterator[Row]:
    return (Row(number, {"text": line}) for number, line in enumerate(file.lines(), 1) if line.strip())


def _is_one_text(file: InputFile) -> bool:
    return file.folder is not None or is_wrapped(file.head())


READERS = [
    Reader("text", (".txt",), whole_file, _is_one_text, rank=9, has_roles=True, is_document=True),
    Reader("lines", (".txt",), each_line, has_roles=True),
]
