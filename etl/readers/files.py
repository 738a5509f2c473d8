"""Finding the files behind a path, and opening them: folders, archives, compression and encodings."""

import bz2
import codecs
import glob
import io
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path, PurePosixPath
from typing import IO, Any

from charset_normalizer import from_bytes
from isal import igzip, isal_zlib

from lexhouse.errors import LexhouseError
from lexhouse.etl.readers.rows import MAX_ARTICLE, TOO_LONG

COMPRESSIONS: dict[str, Callable[..., Any]] = {".gz": igzip.open, ".bz2": bz2.open, ".xz": lzma.open}
FORMATS = {
    **dict.fromkeys([".csv", ".tsv", ".tab"], "csv"),
    **dict.fromkeys([".json", ".jsonl", ".ndjson"], "json"),
    **dict.fromkeys([".xlsx", ".xlsm"], "xlsx"),
    **dict.fromkeys([".parquet", ".pq"], "parquet"),
    **dict.fromkeys([".conllu", ".conll"], "conllu"),
    **dict.fromkeys([".vert", ".vrt", ".vertical"], "vertical"),
    ".txt": "lines",
}
HEAD = 4 * 2**20  # bytes that settle the encoding
BLOCK = 2**18  # characters read at a time
_DAMAGE: tuple[Any, ...] = (
    OSError,
    EOFError,
    zlib.error,
    isal_zlib.error,
    lzma.LZMAError,
    zipfile.BadZipFile,
)
_NAME_ENCODING = "Save it as UTF-8, or give `load` the right one with --encoding."


@dataclass
class InputFile:
    path: Path
    member: str | None = None  # its name inside the zip archive at `path`
    folder: str | None = None  # the name of the folder or archive that it was found in
    inside: str | None = None  # its path from there
    archive: zipfile.ZipFile | None = field(default=None, repr=False)
    encoding: str | None = None  # what it was last read as
    done: Callable[[], float] = field(default=lambda: 0.0, repr=False)  # share read so far

    @property
    def name(self) -> str:
        return f"{self.folder}/{self.inside}" if self.folder else self.path.name

    @property
    def plain_name(self) -> PurePosixPath:
        """The file's own name, without a compression's ending."""
        name = PurePosixPath(self.member or self.path.name)
        return PurePosixPath(name.stem if name.suffix.lower() in COMPRESSIONS else name.name)

    @property
    def location(self) -> Path:
        """Where it is, as if an archive were a folder."""
        return self.path.absolute() / (self.member or "")

    @property
    def format(self) -> str | None:
        found = FORMATS.get(self.plain_name.suffix.lower())
        return "text" if found == "lines" and self.folder else found

    @property
    def size(self) -> int:
        if self.archive and self.member:
            return self.archive.getinfo(self.member).file_size
        return self.path.stat().st_size

    @contextmanager
    def binary(self) -> Iterator[IO[bytes]]:
        with ExitStack() as stack:
            try:
                raw = self.archive.open(self.member) if self.archive and self.member else self.path.open("rb")
            except (
                RuntimeError,
                ValueError,
                *_DAMAGE,
            ) as error:  # also a password, or an unknown compression
                raise LexhouseError(f"{self.name} cannot be opened: {error}.") from error
            stack.enter_context(raw)
            size = max(1, self.size)
            self.done = lambda: 1.0 if raw.closed else raw.tell() / size
            unpack = COMPRESSIONS.get(self.location.suffix.lower())
            try:
                yield stack.enter_context(unpack(raw)) if unpack else raw
            except _DAMAGE as error:
                raise LexhouseError(
                    f"{self.name} is damaged, or is not what its name says: {error}."
                ) from error

    @contextmanager
    def text(self, encoding: str | None, code_page: str) -> Iterator[IO[str]]:
        """The file as text, with every kind of line end read as \\n."""
        encoding = encoding or self._detected(code_page)
        with self.binary() as stream:
            try:
                self.encoding = codecs.lookup(encoding).name
                text = io.TextIOWrapper(stream, "utf-8-sig" if self.encoding == "utf-8" else encoding)
            except LookupError:
                raise LexhouseError(f'"{encoding}" is not an encoding. Try utf-8 or cp1250.') from None
            try:
                yield text
            except UnicodeError as error:
                raise LexhouseError(
                    f"{self.name} is not all in the encoding {self.encoding} ({error}). {_NAME_ENCODING}"
                ) from error

    def _detected(self, code_page: str) -> str:
        with self.binary() as stream:
            head = stream.read(HEAD)
        if len(head) == HEAD:
            end = max(head.rfind(b"\n"), 0) or head.rfind(b" ")
            head = head[: end + end % 2]
        # In order of preference: by looks alone, a short UTF-8 file can pass for the code page,
        # and a list of accented words for no text at all.
        allowed = ["utf_8", "utf_16", code_page]
        matches = from_bytes(head, cp_isolation=allowed, threshold=100.0, preemptive_behaviour=False)
        best = min(matches, key=lambda match: allowed.index(match.encoding), default=None)
        if best is None or str(best).count("\0", 0, 1000) * 10 > min(len(head), 1000):
            raise LexhouseError(f"{self.name} is not text in a usual encoding. {_NAME_ENCODING}")
        if best.encoding == code_page:
            # One cut character must not turn every other accent of a UTF-8 file into two wrong letters.
            whole = len(head.decode(errors="ignore")) - len(head.decode("ascii", errors="ignore"))
            if whole > head.decode(errors="replace").count("\ufffd"):
                raise LexhouseError(f"{self.name} is UTF-8 with damaged characters. {_NAME_ENCODING}")
        return best.encoding


def blocks_of(stream: IO[str], name: str) -> Iterator[str]:
    """The stream's lines, many at a time and each with its end. Never holds one far past the limit."""
    number = 0
    while block := stream.read(BLOCK):
        rest = stream.readline(MAX_ARTICLE + 1)
        number += block.count("\n") + 1
        if len(block) - block.rfind("\n") - 1 + len(rest) > MAX_ARTICLE:
            raise LexhouseError(f"{name}, line {number}: {TOO_LONG}")
        block = block.removeprefix("\ufeff") + rest
        yield block if block.endswith("\n") else block + "\n"


def lines_of(stream: IO[str], name: str) -> Iterator[str]:
    return chain.from_iterable(block.split("\n")[:-1] for block in blocks_of(stream, name))


def find_files(paths: Sequence[str | Path]) -> tuple[list[InputFile], list[str]]:
    """The files to read, and the names of those in folders and archives that are of no known format."""
    found: list[InputFile] = []
    for given in paths:
        path = Path(given).expanduser()
        matches = [path] if path.exists() else [Path(match) for match in sorted(glob.glob(str(path)))]
        if not matches:
            raise LexhouseError(f"There is no file or folder {given}.")
        for path in matches:
            if path.is_dir():
                for each in sorted(filter(Path.is_file, path.rglob("*"))):
                    inside = each.relative_to(path).as_posix()
                    if not _is_hidden(inside):
                        found += _members(InputFile(each, folder=path.resolve().name, inside=inside))
            else:
                found += _members(InputFile(path))
    strangers = [file.name for file in found if file.folder and not file.format]
    return [file for file in found if file.format or not file.folder], strangers


def _members(file: InputFile) -> list[InputFile]:
    if not file.path.is_file():
        raise LexhouseError(f"{file.path} is not a regular file. Save the input to a file first.")
    if file.path.suffix.lower() != ".zip":
        return [file]
    try:
        archive = zipfile.ZipFile(file.path)
    except (NotImplementedError, ValueError, *_DAMAGE) as error:
        raise LexhouseError(f"{file.name} is damaged, or is not a zip archive.") from error
    names = sorted({name for name in archive.namelist() if name[-1:] not in "/" and not _is_hidden(name)})
    if len(names) == 1:  # a compressed file, not a folder
        return [InputFile(file.path, names[0], archive=archive)]
    tops = {name.partition("/")[0] for name in names}
    folder = tops.pop() if len(tops) == 1 else file.path.stem  # a folder that was zipped whole keeps its name
    return [InputFile(file.path, name, folder, name.removeprefix(f"{folder}/"), archive) for name in names]


def _is_hidden(name: str) -> bool:
    return any(part.startswith((".", "~$", "__MACOSX")) for part in PurePosixPath(name).parts)
