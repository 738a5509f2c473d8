"""Progress of long steps, reported to a callback."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, SupportsFloat

from lexhouse.runtime.messages import printable

Listener = Callable[[str, float], None]  # takes the step's name, and the share that is done, from 0 to 1
_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


@contextmanager
def reporting_to(listener: Listener | None) -> Iterator[None]:
    """Send the progress of the code inside, in this thread, to `listener`."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


@contextmanager
def progress(step: str, total: SupportsFloat) -> Iterator[Callable[[float], None]]:
    """Yield a function that adds to what is done of `total`. Steps inside this one are not reported.

    The listener gets 0 first, and 1 last and only then, even if the step fails.
    """
    listener, done = _listener.get() or (lambda *_: None), 0.0

    def advance(amount: float) -> None:
        nonlocal done
        done += amount
        if done < float(total):
            listener(step, float(done) / float(total))

    listener(step, 0.0)
    try:
        with reporting_to(None):
            yield advance
    finally:
        listener(step, 1.0)


class TerminalBar:
    """The default listener: a bar with the time left, if stderr is a terminal."""

    def __init__(self) -> None:
        self._bar: Any = None

    def __call__(self, step: str, share: float) -> None:
        if self._bar is None and share < 1 and sys.stderr.isatty():
            from rich import progress as bars
            from rich.console import Console

            label = bars.TextColumn("{task.description}", markup=False)
            columns = label, bars.BarColumn(), bars.TaskProgressColumn(), bars.TimeRemainingColumn()
            self._bar = bars.Progress(*columns, console=Console(stderr=True), transient=True)
            self._bar.add_task(printable(step), total=1)
            self._bar.start()
        if self._bar is not None:
            self._bar.update(self._bar.task_ids[0], completed=share)
            if share >= 1:
                self._bar.stop()
                self._bar = None
