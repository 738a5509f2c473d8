"""What every verb starts from: the warehouse's path, the limits of a call, and reading a result back."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import wraps
from inspect import signature
from pathlib import Path
from textwrap import indent
from typing import TYPE_CHECKING, Any

from lexhouse.errors import LexhouseError, unknown
from lexhouse.runtime.progress import Listener, TerminalBar, reporting_to
from lexhouse.runtime.resources import limited, parse_size
from lexhouse.settings import flag

if TYPE_CHECKING:
    from pandas import DataFrame

    from lexhouse.warehouse.database import Database
    from lexhouse.warehouse.session import Session

File = str | os.PathLike[str]
Names = str | Sequence[str]  # an option that may repeat
# The lines of "Args:" that $SKIP_GRAM stands for in a verb's docstring.
_SKIP_GRAM = """\
min_count: Fewest occurrences for a word to get a vector.
window: Context words on each side.
dimensions: Length of the vectors.
epochs: Skip-gram's passes over the text.
negatives: Skip-gram's negative samples.
sample: Skip-gram's subsampling threshold; 0 keeps every token.
rate: Skip-gram's first learning rate.
engine: Our skip-gram kernel, or the paper's reference."""


class Verbs:
    def __init_subclass__(cls) -> None:
        for name, verb in list(vars(cls).items()):
            if not name.startswith("_"):
                verb.__doc__ = _with_shared_options(verb.__doc__ or "")
                setattr(cls, name, _naming_unknown_options(verb))

    def __init__(
        self, path: File | None = None, *, memory: str | None = None, threads: int | None = None,
        progress: Listener | None = None,
    ) -> None:  # fmt: skip
        self.path = (
            Path(path or os.environ.get("LEXHOUSE_WAREHOUSE") or "lexhouse.duckdb").expanduser().resolve()
        )
        self._memory, self._threads, self._progress = (
            parse_size(memory) if memory else None,
            threads,
            progress,
        )

    def __repr__(self) -> str:
        return f"lexhouse.open({str(self.path)!r})"

    @contextmanager
    def _database(self, threads: int | None = None) -> Iterator[Database]:
        """The warehouse, still closed, with the limits on threads and memory in force."""
        from lexhouse.warehouse.database import Database

        try:
            with (
                limited(self._threads if threads is None else threads, self._memory, libraries=True),
                reporting_to(self._progress or TerminalBar()),
            ):
                yield Database(self.path, _complete, _mend)
        except OSError as error:
            raise LexhouseError(
                f"{error.filename or 'A file'} cannot be used: {error.strerror or error}."
            ) from error

    @contextmanager
    def _reading(self) -> Iterator[Session]:
        with self._database() as database, database.read(quick=True) as session:
            yield session

    @contextmanager
    def _writing(self) -> Iterator[Session]:
        with self._database() as database, database.write() as session:
            yield session

    def _frame(self, query: str, *values: Any) -> DataFrame:
        with self._reading() as session:
            return session.frame(query, *values)

    def _named(self, query: str, name: str, *values: Any) -> DataFrame:
        """The rows of the result `name`, which is the query's first parameter and goes into the frame's `attrs`."""
        frame = self._frame(query, name, *values)
        frame.attrs["name"] = name
        return frame


def _with_shared_options(docstring: str) -> str:
    return re.sub(r"( +)\$SKIP_GRAM", lambda line: indent(_SKIP_GRAM, line[1]), docstring)


def _naming_unknown_options(verb: Callable[..., Any]) -> Callable[..., Any]:
    """A mistyped option is the user's mistake, so it gets a LexhouseError with a suggestion, not a TypeError."""

    @wraps(verb)
    def checked(self: Verbs, *arguments: Any, **options: Any) -> Any:
        _, *known = signature(verb).parameters
        for name in options.keys() - set(known):
            raise unknown("option", flag(name), map(flag, known), f" for {verb.__name__}")
        return verb(self, *arguments, **options)

    return checked


def _complete(session: Session) -> None:
    from lexhouse.etl import marks

    marks.complete(session)


def _mend(session: Session, run_id: int | None) -> None:
    from lexhouse.etl.edits import mend

    mend(session, run_id)
