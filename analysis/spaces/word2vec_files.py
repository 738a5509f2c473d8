"""Spaces in word2vec's text and binary formats, through gensim."""

import hashlib
import re
import unicodedata
from pathlib import Path

import numpy as np

from lexhouse.errors import LexhouseError
from lexhouse.runtime.atomic import replacing
from lexhouse.runtime.resources import require_memory
from lexhouse.schema.parts.spaces import SPACE
from lexhouse.warehouse import runs
from lexhouse.warehouse.database import Database
from lexhouse.warehouse.records import find_space
from lexhouse.warehouse.space_writer import store_space
from lexhouse.warehouse.spaces import Space, read_space


def _is_binary(path: Path) -> bool:
    return ".bin" in [suffix.lower() for suffix in path.suffixes[-2:]]


def export_vectors(database: Database, name: str, path: Path) -> None:
    from gensim.models import KeyedVectors

    database.refuse_as_target(path)
    with database.read() as session:
        if find_space(session, name).is_sparse:
            raise LexhouseError(
                f'"{name}" is sparse, and word2vec files are dense. Train it with --dimensions, '
                "or export the table `vectors` to Parquet."
            )
        space = read_space(session, name)
    vectors = KeyedVectors(space.vectors.shape[1])
    vectors.add_vectors([re.sub(r"\s", "_", word) for word in space.words], space.vectors)
    with replacing(path) as draft:
        vectors.save_word2vec_format(str(draft), binary=_is_binary(path))


def import_vectors(database: Database, name: str, path: Path, limit: int | None, replace: bool) -> str:
    """A word's `n` is its count in the corpus, so that the rarest can be omitted as for any other space."""
    from gensim.models import KeyedVectors
    from gensim.utils import open as open_any

    if limit is not None and limit < 1:
        raise LexhouseError(f"--limit must be at least 1, not {limit}.")
    path = path.resolve()  # gensim would fetch a name that looks like an address
    with path.open("rb") as stream:
        digest = hashlib.file_digest(stream, "sha256").hexdigest()[:16]
    settings = {"method": "imported", "unit": "form", "file": path.name, "sha256": digest, "limit": limit}
    run = runs.Run("vectors import", SPACE, name, settings, replace=replace)
    with database.read() as session:
        if run.reusable(session):
            return name
        counts = dict(session.rows("select word, n from frequencies_in(null)"))
    try:
        with open_any(str(path), "rb") as stream:
            header = re.fullmatch(rb"\s*(\d+) (\d+)\s*", stream.readline(100))
        if header:
            require_memory(
                12 * min(int(header[1]), limit or 10**12) * int(header[2]),
                f"Importing {path.name} without --limit",
            )
        vectors = KeyedVectors.load_word2vec_format(
            str(path), binary=_is_binary(path), no_header=not header, limit=limit
        )
    except (ValueError, EOFError, OSError, TypeError, IndexError) as error:
        kind = "binary" if _is_binary(path) else "text (binary files end in .bin)"
        raise LexhouseError(f"{path.name} is not in word2vec's format for {kind}: {error}") from error
    rows: dict[str, int] = {}
    for word, row in vectors.key_to_index.items():
        rows.setdefault(unicodedata.normalize("NFC", word), row)
    matrix = vectors.vectors[list(rows.values())]
    if not matrix.size or not np.isfinite(matrix).all():
        raise LexhouseError(f"{path.name} has no vectors, or values that are not numbers.")
    space = Space(list(rows), np.array([counts.get(word.lower(), 0) for word in rows]), matrix)
    with database.write() as session:
        return store_space(session, run, space).name
