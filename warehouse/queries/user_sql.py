"""Users' own SQL."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

import duckdb

from lexhouse.errors import LexhouseError
from lexhouse.runtime.messages import note
from lexhouse.schema import definitions, parts
from lexhouse.warehouse import results, runs, subcorpora
from lexhouse.warehouse.database import Database
from lexhouse.warehouse.session import Session

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa


def run_sql(database: Database, query: str, write: bool, arrow: bool) -> pd.DataFrame | pa.Table:
    with database.write() if write else database.read() as session:
        statements = duckdb.extract_statements(query)
        if not statements:
            raise LexhouseError("The query is empty.")
        if any(each.type == duckdb.StatementType.TRANSACTION for each in statements):
            raise LexhouseError("The statements already run in one transaction. Leave out begin and commit.")
        note_stale(session, query)
        try:
            frame = session.result(query, arrow=arrow)
        except duckdb.InvalidInputException as error:
            if "read-only mode" in str(error):
                raise LexhouseError("That would change the warehouse. Pass --write to allow it.") from error
            raise
        if write:
            subcorpora.refresh(session)
            runs.record(session, "sql", {"query": query})
        return frame


def note_stale(session: Session, query: str) -> None:
    """Name the stale results, if the query reads any result rather than only the corpus."""
    if stale := results.live(session, "is_stale and kind != 'evaluation'"):
        names = {table for kind in definitions.kinds().values() for table in kind.tables}
        names |= {each.name for each in definitions.statements() if each.script not in parts.CORPUS_SCRIPTS}
        if names.intersection(re.findall(r"\w+", query.lower())):
            note(f"Stale, because their inputs have changed: {', '.join(map(str, stale))}.")
