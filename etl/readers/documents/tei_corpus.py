"""A TEI corpus whose root file lists its parts with <xi:include>."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from operator import truediv
from pathlib import PurePosixPath

from lexhouse.errors import LexhouseError
from lexhouse.etl.readers.documents.safe_xml import Element, discard, elements, name_of, root_of
from lexhouse.etl.readers.files import InputFile
from lexhouse.etl.readers.rows import Row


def parts_of(file: InputFile) -> dict[str, InputFile | None]:
    """The texts that a root file includes, by their paths; None for one that is not there.

    In a folder there are none: the texts that are there get loaded by themselves.
    """
    if file.folder or name_of(root_of(file)) != "teiCorpus":
        return {}
    parts = {}
    with file.binary() as stream:
        for element in elements(file, stream, "{*}include", "{*}TEI"):
            if name_of(element) == "include" and name_of(element.getparent()) == "teiCorpus":
                parts[element.get("href")] = _included(file, element)
            discard(element)
    return parts


def rows_of_parts(file: InputFile, rows: Callable[[InputFile], Iterator[Row]]) -> Iterator[Row]:
    """The rows of each included text, and a bad row for each that is missing."""
    parts = parts_of(file)
    for number, (path, part) in enumerate(parts.items(), 1):
        if part is None:
            yield Row(number, {"file": path}, fault=f"it includes {path}, which is not there.")
        else:
            part.remarks = file.remarks
            yield from rows(part)
        file.done = partial(truediv, number, len(parts))


def _included(file: InputFile, include: Element) -> InputFile | None:
    """The file that a corpus's <xi:include> names, if it is there. It must lie under the corpus's folder."""
    href = include.get("href") or ""
    if not href or re.search(r"^/|[:\\]", href) or ".." in PurePosixPath(href).parts:
        raise LexhouseError(
            f'{file.name} includes "{href[:200]}", and only files under its own folder are read. '
            "Load that file by itself."
        )
    return file.sibling(href)
