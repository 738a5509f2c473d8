"""Users' own SQL, and exports of a table or a query."""

from __future__ import annotations

import re
from pathlib import Path
from typing import TYPE_CHECKING

import duckdb

from lexhouse.errors import LexhouseError, unknown
from lexhouse.runtime.messages import note
from lexhouse.schema import install
from lexhouse.warehouse import runs, subcorpora
from lexhouse.warehouse.database import Database
from lexhouse.warehouse.session import Session, literal, quoted

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

# What reads a stored result, as opposed to the corpus.
_RESULT_NAMES = {table for _, tables in runs.RESULT_TABLES.values() for table in tables}


def run_sql(database: Database, query: str, write: bool, arrow: bool) -> pd.DataFrame | pa.Table:
    with database.write() if write else database.read() as session:
        statements = duckdb.extract_statements(query)
        if not statements:
            raise LexhouseError("The query is empty.")
        if any(each.type == duckdb.StatementType.TRANSACTION for each in statements):
            raise LexhouseError("The statements already run in one transaction. Leave out begin and commit.")
        _note_stale(session, query)
        try:
            frame = session.result(query, arrow=arrow)
        except duckdb.InvalidInputException as error:
            if "read-only mode" in str(error):
                raise LexhouseError("That would change the warehouse. Pass --write to allow it.") from error
            raise
        if write:
            subcorpora.refresh(session)
            runs.Run("sql", {"query": query}).record(session)
        return frame


def export(database: Database, what: str, path: Path, comparison: str | None) -> int:
    """Write a table, a view or a query's result, and return the number of rows."""
    from lexhouse.report.export.formats import write_file

    database.refuse_as_target(path)
    with database.read() as session:
        query = what.strip().rstrip(";")
        if re.fullmatch(r"\w+", query):
            tables = session.column("select table_name from information_schema.tables")
            if query.lower() not in map(str.lower, tables):
                raise unknown("table", query, tables)
            query = f"select * from {quoted(query)}"
        if [each.type for each in duckdb.extract_statements(query)] != [duckdb.StatementType.SELECT]:
            raise LexhouseError("Export takes the name of a table, or one query that selects.")
        columns = session.connection.sql(query).columns
        if comparison is not None:
            only_aligned = runs.find(session, "alignment", comparison) and not runs.find(
                session, "comparison", comparison
            )
            name = runs.choose(session, "alignment" if only_aligned else "comparison", comparison)["name"]
            if "comparison" not in columns:
                raise LexhouseError(
                    "--comparison filters on the column `comparison`, which this does not have."
                )
            query = f"select * from (\n{query}\n) where comparison = {literal(name)}"
        else:
            _note_stale(session, query)
        if re.fullmatch(r"\w+", what.strip()) and "rank" in columns:
            keys = [name for name in ("comparison", "word", "side", "rank", "q") if name in columns]
            query += " order by " + ", ".join(key for key in keys if key != "word" or "collocate" in columns)
        return write_file(session.stream(query, size=65_536), path)


def _note_stale(session: Session, query: str) -> None:
    stale = session.rows(
        "select kind, name from runs where is_stale and not is_dropped and kind != 'evaluation'"
    )
    if stale and _RESULT_NAMES.union(install.result_views()).intersection(re.findall(r"\w+", query.lower())):
        note(
            "Stale, because their inputs have changed: "
            + ", ".join(f'{kind} "{name}"' for kind, name in stale)
            + "."
        )
