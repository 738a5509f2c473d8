"""Spaces in word2vec's text and binary formats, which GloVe and fastText's .vec files share."""

import bz2
import gzip
import lzma
import re
import unicodedata
import zlib
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from lexhouse.errors import LexhouseError
from lexhouse.runtime.atomic import replacing
from lexhouse.runtime.checksums import checksums
from lexhouse.runtime.messages import counted, note
from lexhouse.runtime.resources import require_memory
from lexhouse.schema.parts.spaces import SPACE
from lexhouse.warehouse import runs
from lexhouse.warehouse.database import Database
from lexhouse.warehouse.records import find_space
from lexhouse.warehouse.space_writer import store_space
from lexhouse.warehouse.spaces import Space, read_space

FASTTEXT_MODEL = (793712314).to_bytes(4, "little")  # how such a file starts
LONGEST_LINE = 2**20  # bytes
BAD_SHARE = 0.02  # of the entries; with more, the file is in another format or encoding
_OPENERS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
# A word, and its vector unless that cannot be read.
Entry = tuple[bytes, NDArray[np.float32] | None]


def _is_binary(path: Path) -> bool:
    return ".bin" in [suffix.lower() for suffix in path.suffixes[-2:]]


def _open(path: Path, mode: str) -> IO[bytes]:
    stream: IO[bytes] = _OPENERS.get(path.suffix.lower(), open)(path, mode)
    return stream


def export_vectors(database: Database, name: str, path: Path) -> None:
    database.refuse_as_target(path)
    with database.read() as session:
        if find_space(session, name).is_sparse:
            raise LexhouseError(
                f'"{name}" is sparse, and word2vec files are dense. Train it with --dimensions, '
                "or export the table `vectors` to Parquet."
            )
        space = read_space(session, name)
    words, dimensions = space.vectors.shape
    is_binary, numbers = (
        _is_binary(path),
        b" ".join([b"%.9g"] * dimensions),
    )  # nine digits keep a float exactly
    with replacing(path) as draft, _open(draft, "wb") as stream:
        stream.write(b"%d %d\n" % (words, dimensions))
        for word, vector in zip(space.words, space.vectors.astype("<f4"), strict=True):
            values = vector.tobytes() if is_binary else numbers % tuple(vector.tolist())
            stream.write(b"%b %b\n" % (re.sub(r"\s", "_", word).encode(), values))


def import_vectors(database: Database, name: str, path: Path, limit: int | None, replace: bool) -> str:
    """A word's `n` is its count in the corpus, so that the rarest can be omitted as for any other space."""
    if limit is not None and limit < 1:
        raise LexhouseError(f"--limit must be at least 1, not {limit}.")
    path = path.expanduser().resolve()
    digest = checksums(path)[str(path)]
    settings = {
        "method": "imported",
        "unit": "form",
        "file": path.name,
        "sha256": digest[:16],
        "limit": limit,
    }
    run = runs.Run("vectors import", SPACE, name, settings, replace=replace)
    with database.read() as session:
        if run.reusable(session):
            return name
        counts = dict(session.rows("select word, n from frequencies_in(null)"))
    run.settings["checksums"] = {
        str(path): digest
    }  # only now, so that a file that has moved is the same input
    try:
        with _open(path, "rb") as stream:
            vectors = _good_vectors(_entries(stream, path, limit), path.name)
    except (ValueError, EOFError, OSError, zlib.error, lzma.LZMAError) as error:
        kind = "binary" if _is_binary(path) else "text (binary files end in .bin)"
        raise LexhouseError(f"{path.name} is not in word2vec's format for {kind}: {error}") from error
    words, matrix = list(vectors), np.stack(list(vectors.values()))
    del vectors
    space = Space(words, np.array([counts.get(word.lower(), 0) for word in words]), matrix)
    with database.write() as session:
        return store_space(session, run, space).name


def _entries(stream: IO[bytes], path: Path, limit: int | None) -> Iterator[Entry]:
    """The first line gives the numbers of words and dimensions, except in GloVe's text files."""
    first = stream.readline(LONGEST_LINE).removeprefix(b"\xef\xbb\xbf")
    if first.startswith(FASTTEXT_MODEL):
        raise LexhouseError(
            f"{path.name} is a fastText model, not a list of vectors. Import the .vec file that comes with it."
        )
    lines: Iterator[bytes] = filter(bytes.strip, iter(lambda: stream.readline(LONGEST_LINE), b""))
    if header := re.fullmatch(rb"\s*(\d+)\s+(\d+)\s*", first):
        wanted, dimensions = min(int(header[1]), limit or 10**12), int(header[2])
        require_memory(12 * max(wanted, 1) * dimensions, f"Importing {path.name} without --limit")
    elif _is_binary(path):
        raise ValueError("its first line is not the numbers of words and dimensions.")
    else:
        lines, wanted, dimensions = chain([first], lines), limit or 10**12, len(first.split()) - 1
    if dimensions < 1:
        raise ValueError("it has no vectors.")
    entries = _binary_entries(stream, dimensions) if _is_binary(path) else _text_entries(lines, dimensions)
    found = 0
    for entry in islice(entries, wanted):
        found += 1
        yield entry
    if header and found < wanted:
        raise ValueError(f"it is cut off after {found:,} of its {int(header[1]):,} words.")


def _text_entries(lines: Iterator[bytes], dimensions: int) -> Iterator[Entry]:
    """What stands before a line's numbers is its word, spaces and all."""
    for line in lines:
        cells = line.split()
        word, values = cells[:-dimensions], cells[-dimensions:]
        has_more_numbers = len(word) > 1 and re.fullmatch(rb"-?\d+\.\d+(e.*)?", word[-1])
        try:
            vector = np.fromiter(map(float, values), np.float32) if word and not has_more_numbers else None
        except ValueError:
            vector = None
        yield b" ".join(word or cells[:1]), vector


def _binary_entries(stream: IO[bytes], dimensions: int) -> Iterator[Entry]:
    waiting, size = b"", 4 * dimensions
    while len(waiting) < LONGEST_LINE + size and (more := stream.read(LONGEST_LINE)):
        waiting, at = waiting + more, 0
        while 0 <= (end := waiting.find(b" ", at)) < len(waiting) - size:
            yield waiting[at:end].lstrip(b"\n"), np.frombuffer(waiting[end + 1 : end + 1 + size], "<f4")
            at = end + 1 + size
        waiting = waiting[at:]


def _good_vectors(entries: Iterator[Entry], file: str) -> dict[str, NDArray[np.float32]]:
    """Each word's first vector. A few entries that cannot be read are left out, with a note."""
    vectors: dict[str, NDArray[np.float32]] = {}
    bad, spaced = [], []
    for written, vector in entries:
        word = unicodedata.normalize("NFC", written.decode(errors="replace"))
        if vector is None or "\ufffd" in word or not np.isfinite(vector).all():
            bad.append(word[:40])
            continue
        if " " in word:
            spaced.append(word := word.replace(" ", "_"))
        vectors.setdefault(word, vector)
    faults = (
        f'{counted(len(bad), "entry", "entries")} with broken UTF-8 or numbers, such as "{"".join(bad[:1])}"'
    )
    if not vectors or len(bad) > max(2, BAD_SHARE * len(vectors)):
        raise ValueError(f"it has {faults}." if bad else "it has no vectors.")
    if bad:
        note(f"{file}: left out {faults}.")
    if spaced:
        note(f'{file}: {counted(len(spaced), "word")} had spaces, which became _, as in "{spaced[0]}".')
    return vectors
