"""Notes and progress bars, on stderr."""

import re
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_one_bar = threading.Lock()
in_background: ContextVar[bool] = ContextVar("in_background", default=False)  # such work shows no bar


def printable(text: str) -> str:
    """`text` with control characters spelled out, so that a corpus cannot steer the terminal."""
    return (
        text
        if text.replace("\n", "").isprintable()
        else _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)
    )


def note(message: str) -> None:
    print(printable(message), file=sys.stderr, flush=True)


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


@contextmanager
def progress(description: str, total: float) -> Iterator[Callable[[float], None]]:
    """A bar with the time left. Yields the function that advances it; only the outermost bar shows."""
    if not sys.stderr.isatty() or in_background.get() or not _one_bar.acquire(blocking=False):
        yield lambda amount: None
        return
    from rich import progress as bars
    from rich.console import Console

    label = bars.TextColumn("{task.description}", markup=False)
    columns = label, bars.BarColumn(), bars.TaskProgressColumn(), bars.TimeRemainingColumn()
    try:
        with bars.Progress(*columns, console=Console(stderr=True), transient=True) as bar:
            task = bar.add_task(printable(description), total=total)
            yield lambda amount: bar.advance(task, amount)
    finally:
        _one_bar.release()
