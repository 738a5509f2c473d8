"""Checksums of input files, as a run's settings hold them for `runs --script`."""

import hashlib
from pathlib import Path


def checksums(*files: str | Path) -> dict[str, str]:
    """The SHA-256 of each file, by its absolute path."""
    found = {}
    for path in (Path(file).expanduser().resolve() for file in files):
        with path.open("rb") as stream:
            found[str(path)] = hashlib.file_digest(stream, "sha256").hexdigest()
    return found
