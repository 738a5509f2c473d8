"""Nexis exports, in both of their layouts and in any kind of file.

In both, the title, source and date have no labels, and are known by their places around the date line.
"""

from collections.abc import Iterator
from itertools import chain, islice

from lexhouse.etl.readers.documents.nexis_numbered import is_numbered, numbered_rows
from lexhouse.etl.readers.documents.nexis_uni import is_uni, stated_on_cover, uni_rows
from lexhouse.etl.readers.documents.paragraphs import ENDINGS, lines_of, opening, paragraphs
from lexhouse.etl.readers.files import InputFile
from lexhouse.etl.readers.formats import Reader
from lexhouse.etl.readers.rows import Row


def nexis_rows(file: InputFile) -> Iterator[Row]:
    found = iter(paragraphs(file))
    first = list(islice(found, 60))  # which mostly settles the layout, and saves opening the file again
    top, found = list(lines_of(first)), chain(first, found)
    if is_uni(top) or is_uni(opening(file)):
        return uni_rows(file, found, stated_on_cover(top))
    return numbered_rows(file, found)


def _is_nexis(file: InputFile) -> bool:
    return is_uni(opening(file)) or is_numbered(opening(file))


READERS = [Reader("nexis", ENDINGS, nexis_rows, _is_nexis, rank=3, has_roles=True)]
