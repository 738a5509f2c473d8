"""Finding the files behind a path, and opening them: folders, archives, compression and encodings."""

import bz2
import codecs
import glob
import io
import lzma
import os
import posixpath
import shutil
import tarfile
import tempfile
import zlib
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import cached_property, lru_cache, partial
from itertools import count
from pathlib import Path, PurePosixPath
from typing import IO, Any
from zipfile import BadZipFile, ZipFile

from isal import igzip, isal_zlib

from lexhouse.errors import LexhouseError
from lexhouse.etl.readers.rows import MAX_ARTICLE, TOO_LONG
from lexhouse.etl.text import languages
from lexhouse.runtime.messages import note
from lexhouse.settings import Loading

COMPRESSIONS: dict[str, Callable[..., Any]] = {".gz": igzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_TAR_ENDINGS = (".tar", ".tgz", ".tbz2", ".txz")
HEAD = 4 * 2**20  # bytes that settle the encoding
BLOCK = 2**18  # characters read at a time
LARGEST_BLOCK = 4  # times BLOCK
_DAMAGE: tuple[Any, ...] = (OSError, EOFError, zlib.error, isal_zlib.error, lzma.LZMAError, BadZipFile)
_NAME_ENCODING = "Save it as UTF-8, or give `load` the right one with --encoding."


@dataclass(eq=False)
class InputFile:
    """A file on disk or in an archive, which may be compressed."""

    path: Path
    options: Loading = field(default_factory=Loading)
    member: str | None = None  # its name inside the zip archive at `path`
    folder: str | None = None  # the name of the folder or archive that it was found in
    inside: str | None = None  # its path from there
    archive: ZipFile | None = field(default=None, repr=False)
    encoding: str | None = None  # what it was last read as
    remarks: set[str] = field(default_factory=set)  # on how it was read, for the user
    done: Callable[[], float] = field(default=lambda: 0.0, repr=False)  # share read so far

    @property
    def name(self) -> str:
        return f"{self.folder}/{self.inside}" if self.folder else self.path.name

    @cached_property
    def plain_name(self) -> PurePosixPath:
        """The file's own name, without a compression's ending."""
        name = PurePosixPath(self.member or self.path.name)
        return PurePosixPath(name.stem if name.suffix.lower() in COMPRESSIONS else name.name)

    @property
    def location(self) -> Path:
        """Where it is, as if an archive were a folder."""
        return Path(os.path.abspath(self.path / (self.member or "")))

    @cached_property
    def ending(self) -> str:
        return self.plain_name.suffix.lower()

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
            except (RuntimeError, ValueError, *_DAMAGE) as error:  # also a password
                raise LexhouseError(f"{self.name} cannot be opened: {error}.") from error
            stack.enter_context(raw)
            self.done = partial(_share_read, raw, max(1, self.size))
            unpack = COMPRESSIONS.get(self.location.suffix.lower())
            try:
                yield stack.enter_context(unpack(raw)) if unpack else raw
            except _DAMAGE as error:
                raise LexhouseError(
                    f"{self.name} is damaged, or is not what its name says: {error}."
                ) from error

    def sibling(self, relative: str) -> "InputFile | None":
        """The file at this path from this file's folder, such as ../people.xml, in the same archive if any."""
        if not self.archive:
            path = self.path.parent / relative
            return InputFile(path, self.options) if path.is_file() else None
        member = posixpath.normpath(posixpath.join(posixpath.dirname(self.member or ""), relative))
        is_there = member in self.archive.NameToInfo
        return InputFile(self.path, self.options, member, archive=self.archive) if is_there else None

    def siblings(self, pattern: str) -> list["InputFile"]:
        """The same for a pattern with * in its last part. It lists the folder, so it costs more."""
        folder, last = posixpath.split(pattern)
        if self.archive:
            names = {posixpath.basename(name) for name in self.archive.namelist()}
        else:
            names = {path.name for path in (self.path.parent / folder).glob("*")}
        found = (
            self.sibling(posixpath.join(folder, name)) for name in sorted(names) if fnmatchcase(name, last)
        )
        return list(filter(None, found))

    def head(self) -> str:
        """The first 65,536 characters of a text file."""
        return _head(self)

    def blocks(self) -> Generator[str]:
        """The lines, many at a time and each with its end. Never holds one far past the limit.

        The blocks grow, so that the top of a file is quick to look at.
        """
        number, sizes = 0, (BLOCK * min(1 + nth // 2, LARGEST_BLOCK) for nth in count())
        with self.text() as stream:
            while block := stream.read(next(sizes)):
                rest = stream.readline(MAX_ARTICLE + 1)
                number += block.count("\n") + 1
                if len(block) - block.rfind("\n") - 1 + len(rest.removesuffix("\n")) > MAX_ARTICLE:
                    raise LexhouseError(f"{self.name}, line {number}: {TOO_LONG}")
                block = block.removeprefix("\ufeff") + rest
                yield block if block.endswith("\n") else block + "\n"

    def lines(self) -> Iterator[str]:
        """The lines without their ends."""
        with self.text() as stream:
            for number, line in enumerate(iter(partial(stream.readline, MAX_ARTICLE + 2), ""), 1):
                if len(line := line.removesuffix("\n")) > MAX_ARTICLE:
                    raise LexhouseError(f"{self.name}, line {number}: {TOO_LONG}")
                yield line if number > 1 else line.removeprefix("\ufeff")

    @contextmanager
    def text(self) -> Iterator[IO[str]]:
        """The file as text, with every kind of line end read as \\n."""
        encoding = self.encoding or self.options.encoding or self._detected()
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

    def _detected(self) -> str:
        """UTF-8 that is only damaged stays UTF-8, so that it is refused rather than read as a code page."""
        with self.binary() as stream:
            head = stream.read(HEAD)
        as_utf8 = codecs.utf_8_decode(head, "ignore")
        accented = len(as_utf8[0]) - len(as_utf8[0].encode("ascii", "ignore"))
        if as_utf8[1] - len(as_utf8[0].encode()) <= accented and head.count(0) * 10 <= len(head):
            return "utf-8"
        import chardet

        among = languages.usual_encodings(self.options.lang and languages.code(self.options.lang))
        if found := chardet.detect(
            head, max_bytes=HEAD, prefer_superset=True, include_encodings=among, no_match_encoding=None
        )["encoding"]:
            return found
        raise LexhouseError(f"{self.name} is not text in a usual encoding. {_NAME_ENCODING}")


def _share_read(stream: IO[bytes], size: int) -> float:
    try:
        return stream.tell() / size
    except ValueError:  # it is closed, as another thread may do at any time
        return 1.0


@lru_cache(1)
def _head(file: InputFile) -> str:
    with file.text() as stream:
        return stream.read(2**16)


def find_files(paths: Sequence[str | Path], options: Loading) -> list[InputFile]:
    """The files at these paths and patterns, and in these folders and archives, except the hidden ones."""
    found: list[InputFile] = []
    for given in paths:
        path = Path(given).expanduser()
        matches = [path] if path.exists() else [Path(match) for match in sorted(glob.glob(str(path)))]
        if not matches:
            raise LexhouseError(f"There is no file or folder {given}.")
        for path in matches:
            if path.is_dir():
                for each in _walk(path, set()):
                    found += _members(
                        InputFile(each, options, None, path.resolve().name, each.relative_to(path).as_posix())
                    )
            else:
                found += _members(InputFile(path, options))
    return found


def _walk(folder: Path, seen: set[Path]) -> Iterator[Path]:
    """Links are followed, but no folder is entered twice."""
    seen.add(folder.resolve())
    try:
        paths = sorted(path for path in folder.iterdir() if not _is_hidden(path.name))
    except OSError as error:
        raise LexhouseError(f"The folder {folder} cannot be read: {error.strerror}.") from error
    for path in paths:
        if path.is_file():
            yield path
        elif not path.is_dir():
            note(f"Skipping {path}, which is a broken link or no regular file.")
        elif path.resolve() not in seen:
            yield from _walk(path, seen)


def _members(file: InputFile) -> list[InputFile]:
    if not file.path.is_file():
        raise LexhouseError(f"{file.path} is not a regular file. Save the input to a file first.")
    is_tar = file.ending in _TAR_ENDINGS
    if file.path.suffix.lower() != ".zip" and not is_tar:
        return [file]
    try:
        archive = _as_zip(file) if is_tar else ZipFile(file.path)
    except (NotImplementedError, ValueError, KeyError, tarfile.TarError, *_DAMAGE) as error:
        raise LexhouseError(f"{file.name} is damaged, or is not an archive: {error}.") from error
    names = sorted({name for name in archive.namelist() if name[-1:] not in "/" and not _is_hidden(name)})
    if len(names) == 1:  # a compressed file, not a folder
        return [InputFile(file.path, file.options, names[0], archive=archive)]
    tops = {name.partition("/")[0] for name in names}
    folder = (
        tops.pop() if len(tops) == 1 else file.plain_name.stem
    )  # a folder that was zipped whole keeps its name
    return [
        InputFile(file.path, file.options, name, folder, name.removeprefix(f"{folder}/"), archive)
        for name in names
    ]


def _as_zip(file: InputFile) -> ZipFile:
    """A tar archive's files, in a scratch file that has no name and allows them to be read in any order."""
    scratch = tempfile.TemporaryFile()  # noqa: SIM115
    with tarfile.open(file.path) as tar, ZipFile(scratch, "w") as archive:
        for member in tar:
            if member.isdir() or _is_hidden(name := posixpath.normpath(f"/{member.name}").lstrip("/")):
                continue
            if member.issym() or member.issparse() or not (content := tar.extractfile(member)):
                note(f"Skipping {file.name}/{name}, which is a link or no regular file.")
                continue
            with archive.open(name, "w", force_zip64=True) as copy:
                shutil.copyfileobj(content, copy)
        tar.fileobj.seek(tar.offset)
        if tar.fileobj.read(512) != bytes(512):  # tarfile takes a cut or a damaged header for the end
            raise EOFError("it ends early")
        while tar.fileobj.read(2**20):  # a compression's checksum comes last
            pass
    return ZipFile(scratch)


def _is_hidden(name: str) -> bool:
    return any(part.startswith((".", "~$", "__MACOSX")) for part in PurePosixPath(name).parts)
