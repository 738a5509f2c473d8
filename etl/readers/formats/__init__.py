"""The table of readers. A new format is one new module here, and nothing else.

Every module of this package is imported at each load, so it imports heavy libraries inside its functions.
It lists what it reads in `READERS`:

    def film_rows(file: InputFile) -> Iterator[Row]:
        with file.text() as stream:
            yield Row(1, {"text": spoken_lines(stream)})

    READERS = [Reader("film", (".srt",), film_rows, has_roles=True, is_document=True)]

`InputFile` hides archives, compression and encodings: it has `binary()`, `text()`, `lines()`, `head()`,
`sibling()`, `siblings()`, the load's `options`, and `remarks` for the user. `rows` may be called several times
for one file, and left unfinished. It raises `LexhouseError`, naming the file, if the file is damaged, and sets
`Row.fault` if only one record is. `articles.py` then cleans and dates the rows, and holds them to the limits.
"""

import pkgutil
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from importlib import import_module

from lexhouse.errors import LexhouseError
from lexhouse.etl.readers.files import InputFile
from lexhouse.etl.readers.rows import Row


@dataclass(frozen=True)
class Reader:
    """One format.

    Attributes:
        name: Its name for --input-format.
        endings: In lower case, with the dot.
        rows: The file's records, in order.
        recognises: A cheap test of a file with one of the endings, usually of `file.head()`. A reader that
            has one takes the files that pass it, ahead of the ending's reader that has none.
        rank: Of two readers that recognise a file, the lower rank takes it.
        companions: The files that belong to this one, such as its metadata. They are not loaded themselves.
        has_roles: The fields text, title, source, date, id and lang are just that, and no other field is
            taken for one of them unless an option names it. A date is a `date`, or text as people write it.
        is_document: A file is one article. Its id is its path, and in a folder its source is the subfolder,
            unless the row has its own.
    """

    name: str
    endings: tuple[str, ...]
    rows: Callable[[InputFile], Iterator[Row]]
    recognises: Callable[[InputFile], bool] | None = None
    rank: int = 0
    companions: Callable[[InputFile], Iterable[InputFile]] | None = None
    has_roles: bool = False
    is_document: bool = False


@cache
def readers() -> list[Reader]:
    """All readers, in the order in which they are offered a file."""
    modules = [import_module(f"{__name__}.{each.name}") for each in pkgutil.iter_modules(__path__)]
    found = [reader for module in modules for reader in getattr(module, "READERS", ())]
    return sorted(found, key=lambda reader: (reader.recognises is None, reader.rank))


def format_names() -> str:
    return ", ".join(sorted({each.name for each in readers()}))


def reader_for(file: InputFile) -> Reader | None:
    """The reader that --input-format names, or else the first that takes the file."""
    name = file.options.input_format
    named = [each for each in readers() if name in (None, each.name)]
    if not named:
        raise LexhouseError(f'--input-format is one of {format_names()}, not "{name}".')
    fitting = [each for each in named if file.ending in each.endings]
    if name:  # a folder's pictures stay out, and one name may stand for a reader per ending
        is_stranger = file.folder and not any(file.ending in each.endings for each in readers())
        return None if is_stranger else (fitting or named)[0]
    return next((each for each in fitting if each.recognises is None or each.recognises(file)), None)
