"""Users' own SQL."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import duckdb

from lexhouse.errors import LexhouseError
from lexhouse.runtime.messages import note
from lexhouse.schema import definitions, parts
from lexhouse.warehouse import results, runs, subcorpora
from lexhouse.warehouse.database import Database
from lexhouse.warehouse.session import Named, Session

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

Parameters = Sequence[Any] | Mapping[str, Any]


def run_sql(
    database: Database,
    query: str,
    parameters: Parameters | None,
    frames: Mapping[str, Any],
    write: bool,
    arrow: bool,
) -> pd.DataFrame | pa.Table:
    """`parameters` fill the query's ?, $1 or $name, and each of `frames` is a table of its name."""
    if isinstance(parameters, str):
        raise LexhouseError(f"The parameters are a list or a dictionary, such as [{parameters!r}].")
    with database.write() if write else database.read(quick=True) as session:
        statements = session.connection.extract_statements(query)
        if not statements:
            raise LexhouseError("The query is empty.")
        if any(each.type == duckdb.StatementType.TRANSACTION for each in statements):
            raise LexhouseError("The statements already run in one transaction. Leave out begin and commit.")
        note_stale(session, query)
        _register(session, frames)
        values = [Named(parameters)] if isinstance(parameters, Mapping) else parameters
        try:
            frame = session.result(query, *(() if values is None else values), arrow=arrow)
        except duckdb.InvalidInputException as error:
            if "read-only mode" in str(error):
                raise LexhouseError("That would change the warehouse. Pass --write to allow it.") from error
            raise
        for name in frames:
            session.connection.unregister(name)
        if write:
            given = {"parameters": repr(parameters)[:1000]} if values is not None else {}
            given |= {"frames": ", ".join(frames)} if frames else {}
            database.mend(session, runs.record(session, "sql", {"query": query} | given))
            subcorpora.refresh(session)
        return frame


def _register(session: Session, frames: Mapping[str, Any]) -> None:
    taken = session.column("select lower(table_name) from information_schema.tables") if frames else []
    for name, frame in frames.items():
        if name.lower() in taken:  # the views would read the frame in the table's place
            raise LexhouseError(f'The warehouse has a table "{name}". Give the data frame another name.')
        session.connection.register(name, frame)


def note_stale(session: Session, query: str) -> None:
    """Name the stale results, if the query reads any result rather than only the corpus."""
    if stale := results.live(session, "is_stale and kind != 'evaluation'"):
        names = {table for kind in definitions.kinds().values() for table in kind.tables}
        names |= {each.name for each in definitions.statements() if each.script not in parts.CORPUS_SCRIPTS}
        if names.intersection(re.findall(r"\w+", query.lower())):
            note(f"Stale, because their inputs have changed: {', '.join(map(str, stale))}.")
