"""A corpus warehouse for linguists and media researchers. Start with `lexhouse.open()`."""

import os
from collections.abc import Callable

from lexhouse.api import Warehouse
from lexhouse.errors import LexhouseError
from lexhouse.runtime.caches import ensure_cache_folder

ensure_cache_folder()

__version__ = "0.2.0"
__all__ = ["LexhouseError", "Warehouse", "open"]


def open(
    path: str | os.PathLike[str] | None = None,
    *,
    memory: str | None = None,
    threads: int | None = None,
    progress: Callable[[str, float], None] | None = None,
) -> Warehouse:
    """The warehouse at `path`, else at $LEXHOUSE_WAREHOUSE, else `lexhouse.duckdb`.

    No connection is held between calls. `memory`, such as "8GiB", and `threads` cap what each call may use.
    `progress` is called with the name of a long step and the share that is done, in place of the terminal's bar.
    """
    return Warehouse(path, memory=memory, threads=threads, progress=progress)
