"""Taking turns at a file within one process: many readers, or one writer."""

import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_changed = threading.Condition()
_readers: Counter[Path] = Counter()
_written: set[Path] = set()


@contextmanager
def turn(path: Path, to_write: bool, patience: float | None = None) -> Iterator[bool]:
    """Wait until no thread writes `path` and, in order to write, until none reads it.

    Yields False, and takes no turn, if that has not happened within `patience` seconds.
    """
    with _changed:
        is_free = _changed.wait_for(
            lambda: path not in _written and not (to_write and _readers[path]), patience
        )
        if is_free and to_write:
            _written.add(path)
        elif is_free:
            _readers[path] += 1
    if not is_free:
        yield False
        return
    try:
        yield True
    finally:
        with _changed:
            if to_write:
                _written.remove(path)
            else:
                _readers[path] -= 1
            _changed.notify_all()
