"""Nexis exports, in both of their layouts and in any kind of file.

In both, the title, source and date have no labels, and are known by their places around the date line.
"""

from collections.abc import Iterator

from lexhouse.etl.readers.documents.nexis_numbered import is_numbered, numbered_rows
from lexhouse.etl.readers.documents.nexis_uni import is_uni, uni_rows
from lexhouse.etl.readers.documents.paragraphs import ENDINGS, opening
from lexhouse.etl.readers.files import InputFile
from lexhouse.etl.readers.formats import Reader
from lexhouse.etl.readers.rows import Row


def nexis_rows(file: InputFile) -> Iterator[Row]:
    return uni_rows(file) if is_uni(opening(file)) else numbered_rows(file)


def _is_nexis(file: InputFile) -> bool:
    return is_uni(opening(file)) or is_numbered(opening(file))


READERS = [Reader("nexis", ENDINGS, nexis_rows, _is_nexis, rank=3, has_roles=True)]
