"""One open connection: queries that Ctrl-C can stop, and bulk inserts."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import date
from typing import TYPE_CHECKING, Any, NamedTuple

from lexhouse.runtime.messages import note
from lexhouse.settings import plain

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa
    from duckdb import DuckDBPyConnection

# Types that Arrow hands over as raw bytes or in a shape that no file format has.
_AS_TEXT = {"interval", "bit", "bignum", "union", "time with time zone"}
# Types of which DuckDB and Arrow make the same Python values, but for dates beyond Python's range.
_PLAIN = {"varchar", "boolean", "smallint", "integer", "bigint", "hugeint", "float", "double", "date"}
_wants_listings = ContextVar("wants_listings", default=False)


class Listing(NamedTuple):
    """Rows to be shown, under their columns' headings."""

    columns: list[str]
    rows: list[tuple[Any, ...]]


@contextmanager
def as_listings() -> Iterator[None]:
    """For rows that will only be printed: inside, `Session.result` and `Session.part` may give a `Listing`."""
    token = _wants_listings.set(True)
    try:
        yield
    finally:
        _wants_listings.reset(token)


def wants_listings() -> bool:
    return _wants_listings.get()


def records_of(rows: pd.DataFrame | Listing) -> list[dict[str, Any]]:
    """Each row by its columns' names, with None for what is missing."""
    if isinstance(rows, Listing):
        return [dict(zip(rows.columns, row, strict=True)) for row in rows.rows]
    return list(rows.astype(object).where(rows.notna(), None).to_dict("records"))


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


class Named(dict[str, Any]):
    """A query's values by name, for $name. It stands alone, in the place of the values in order."""


def _bound(values: tuple[Any, ...]) -> list[Any] | dict[str, Any]:
    if values and isinstance(values[0], Named):
        return {name: plain(value) for name, value in values[0].items()}
    return list(map(plain, values))


class Session:
    def __init__(self, connection: DuckDBPyConnection) -> None:
        self.connection = connection
        self._said: set[str] = set()

    def note_once(self, message: str) -> None:
        if message not in self._said:
            self._said.add(message)
            note(message)

    def _call[Result](self, work: Callable[[], Result]) -> Result:
        """DuckDB ignores Ctrl-C, so it works in another thread while this one listens."""
        with ThreadPoolExecutor(1) as pool:
            try:
                return pool.submit(work).result()
            except KeyboardInterrupt:
                self.connection.interrupt()
                raise

    def rows(self, query: str, *values: Any) -> list[tuple[Any, ...]]:
        return self._call(lambda: self.connection.execute(query, _bound(values)).fetchall())

    def execute(self, query: str, *values: Any) -> None:
        self._call(lambda: self.connection.execute(query, _bound(values)))

    def listing(self, query: str, *values: Any) -> Listing:
        rows = self.rows(query, *values)
        return Listing([column[0] for column in self.connection.description], rows)

    def listings(self, query: str, *values: Any) -> defaultdict[Any, Listing]:
        """The other columns' rows for each value of the first column. Any other value has no rows."""
        (_, *columns), rows = self.listing(query, *values)
        found: defaultdict[Any, Listing] = defaultdict(lambda: Listing(columns, []))
        for row in rows:
            found[row[0]].rows.append(row[1:])
        return found

    def records(self, query: str, *values: Any) -> list[dict[str, Any]]:
        return records_of(self.listing(query, *values))

    def column(self, query: str, *values: Any) -> list[Any]:
        return [row[0] for row in self.rows(query, *values)]

    def value(self, query: str, *values: Any) -> Any:
        """The first column of the first row, or None."""
        return next(iter(self.column(query, *values)), None)

    def frame(self, query: str, *values: Any) -> pd.DataFrame:
        self.execute(query, *values)
        sums = [at for at, column in enumerate(self.connection.description) if str(column[1]) == "HUGEINT"]
        frame = self._call(self.connection.df)
        for at in sums:  # a sum of integers would otherwise arrive as a float
            if not frame.iloc[:, at].abs().gt(2**53).any():
                frame.isetitem(at, frame.iloc[:, at].astype("Int64").array)
        return frame

    def part(self, query: str, *values: Any) -> pd.DataFrame | Listing:
        """A data frame, or under `as_listings` a listing."""
        return self.listing(query, *values) if wants_listings() else self.frame(query, *values)

    def arrow(self, query: str, *values: Any) -> pa.Table:
        return self._table(self._relation(query, values))

    def _table(self, relation: Any) -> pa.Table:
        import pyarrow as pa

        return pa.table({}) if relation is None else self._call(relation.to_arrow_table)

    def result(self, query: str, *values: Any, arrow: bool) -> pd.DataFrame | pa.Table | Listing:
        """Arrow keeps every SQL type as it is, and spares a quick command the import of pandas.

        Under `as_listings`, rows of plain types spare it that of Arrow and numpy too.
        """
        if not arrow:
            return self.frame(query, *values)
        relation = self._relation(query, values)
        if wants_listings() and relation is not None:
            types = [kind.id for kind in relation.types]
            if _PLAIN.issuperset(types):
                rows = self._call(relation.fetchall)
                days = {row[at] for at, kind in enumerate(types) if kind == "date" for row in rows} - {None}
                if all(isinstance(day, date) and date.min < day < date.max for day in days):
                    return Listing(relation.columns, rows)
        return self._table(relation)

    def stream(self, query: str, *values: Any, size: int = 2**20) -> pa.RecordBatchReader:
        relation = self._relation(query, values)
        return self._call(lambda: relation.to_arrow_reader(size))

    def _relation(self, query: str, values: tuple[Any, ...]) -> Any:
        """None for a statement without rows."""
        relation = self._call(lambda: self.connection.sql(query, params=_bound(values)))
        if relation is None or _AS_TEXT.isdisjoint(kind.id for kind in relation.types):
            return relation
        columns = enumerate(zip(relation.columns, relation.types, strict=True), 1)
        return relation.project(
            ", ".join(
                f"#{at}{'::varchar' if kind.id in _AS_TEXT else ''} as {quoted(name)}"
                for at, (name, kind) in columns
            )
        )

    def arrays(self, query: str, *values: Any) -> Iterator[Any]:
        """Each column of the result as a numpy array."""
        return (column.to_numpy() for column in self.arrow(query, *values).columns)

    def insert(
        self,
        table: str,
        rows: pa.Table | pd.DataFrame | Mapping[str, Any] | list[dict[str, Any]],
        **constants: Any,
    ) -> None:
        """Append `rows`, given as columns or as records, with the same `constants` on each. NaN becomes null."""
        import pyarrow as pa

        if isinstance(rows, list):
            if not rows:
                return
            rows = {name: [row[name] for row in rows] for name in rows[0]}
        if not isinstance(rows, pa.Table):
            rows = pa.table({name: pa.array(column, from_pandas=True) for name, column in rows.items()})
        extra = "".join(f", ? as {quoted(name)}" for name in constants)
        # DuckDB holds on to a registered object until the transaction ends. Through a generator, the rows
        # are freed as soon as they have been read.
        batches = (batch for batch in rows.to_batches())
        self.connection.register("incoming", pa.RecordBatchReader.from_batches(rows.schema, batches))
        self.execute(f"insert into {table} by name select *{extra} from incoming", *constants.values())
        self.connection.unregister("incoming")

    def expect_bulk(self) -> None:
        """Commit straight to the file. DuckDB underrates texts and lists, and would write them to its log first."""
        self.execute("set checkpoint_threshold = '64KiB'")

    def insert_row(self, table: str, /, **values: Any) -> None:
        names, marks = ", ".join(map(quoted, values)), ", ".join("?" * len(values))
        self.execute(f"insert into {table} ({names}) values ({marks})", *values.values())
