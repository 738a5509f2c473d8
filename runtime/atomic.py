"""Writing a file so that it appears whole or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import mkdtemp

from lexhouse.errors import LexhouseError

_scratch_folders: set[str] = set()


@contextmanager
def scratch_folder(parent: Path | None = None) -> Iterator[Path]:
    folder = mkdtemp(prefix=".lexhouse-", dir=parent)
    _scratch_folders.add(folder)
    try:
        yield Path(folder)
    finally:
        shutil.rmtree(folder, ignore_errors=True)
        _scratch_folders.discard(folder)


def discard_scratch() -> None:
    """For a process that is about to exit without unwinding its threads."""
    for folder in list(_scratch_folders):
        shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path to write. It takes the place of `path` only if the block ends without an error."""
    path = path.expanduser().resolve()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with scratch_folder(path.parent) as folder:
            draft = folder / path.name
            yield draft
            with draft.open("rb+") as written:
                os.fsync(written.fileno())
            if path.exists():
                shutil.copymode(path, draft)
            os.replace(draft, path)
    except OSError as error:
        raise LexhouseError(
            f"{path} cannot be written: {error.strerror or error}. What was there is unchanged."
        ) from error
