"""The limits of files that are read whole, and the wording of what can be wrong with one."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from types import ModuleType

from lexhouse.errors import LexhouseError
from lexhouse.etl.readers.files import InputFile

MAX_DOCUMENT = 512 * 2**20  # bytes, unpacked
MAX_TABLE = 2 * 2**30


def whole(file: InputFile, limit: int | None = None) -> bytes:
    """The file's bytes, unless they are over the limit."""
    limit = limit or MAX_DOCUMENT
    with file.binary() as stream:
        content = stream.read(limit + 1) if file.size <= limit else None
    if content is None or len(content) > limit:
        raise too_large(file, limit)
    return content


def start(file: InputFile, size: int) -> bytes:
    """The file's first bytes."""
    with file.binary() as stream:
        return stream.read(size)


def too_large(file: InputFile, limit: int) -> LexhouseError:
    return LexhouseError(f"{file.name} is over the limit of {limit // 2**20:,} MiB, unpacked. Split it.")


def damaged(file: InputFile, kind: str, cause: object) -> LexhouseError:
    cause = str(cause)[:200].rstrip(".")
    return LexhouseError(f"{file.name} is damaged, or is not {kind}: {cause}. Download or save it again.")


@contextmanager
def as_damage(file: InputFile, kind: str) -> Iterator[None]:
    """Some libraries meet a damaged file with exceptions of any type, and warn of what needs no action."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except LexhouseError:
        raise
    except UnicodeError as error:
        raise LexhouseError(
            f"{file.name} is damaged, or its text is not in the encoding that it states ({error}). "
            "Give `load` the right one with --encoding."
        ) from error
    except Exception as error:
        raise damaged(file, kind, str(error) or type(error).__name__) from error


def cut_short(file: InputFile, sign: str) -> LexhouseError:
    return LexhouseError(f"{file.name} is cut short: {sign}. Download or save it again.")


def library(name: str, file: InputFile) -> ModuleType:
    """A library of the extra `formats`."""
    try:
        with warnings.catch_warnings(action="ignore"):  # of a network library that is never used
            return import_module(name)
    except ImportError:
        raise LexhouseError(
            f'Reading {file.name} needs {name}. In the lexhouse folder: pip install ".[formats]"'
        ) from None
