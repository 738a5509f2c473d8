"""`export`: from a table's name or a query to a file."""

import re
from pathlib import Path

import duckdb

from lexhouse.errors import LexhouseError, unknown
from lexhouse.report.export.formats import write_file
from lexhouse.schema.parts.alignments import ALIGNMENT
from lexhouse.schema.parts.comparisons import COMPARISON
from lexhouse.warehouse import results
from lexhouse.warehouse.database import Database
from lexhouse.warehouse.queries.user_sql import note_stale
from lexhouse.warehouse.session import literal, quoted


def export(database: Database, what: str, path: Path, comparison: str | None) -> int:
    """Write a table, a view or a query's result, and return the number of rows."""
    database.refuse_as_target(path)
    with database.read() as session:
        query = what.strip().rstrip(";")
        if re.fullmatch(r"\w+", query):
            tables = session.column("select table_name from information_schema.tables")
            if query.lower() not in map(str.lower, tables):
                raise unknown("table", query, tables)
            query = f"select * from {quoted(query)}"
        if [each.type for each in session.connection.extract_statements(query)] != [
            duckdb.StatementType.SELECT
        ]:
            raise LexhouseError("Export takes the name of a table, or one query that selects.")
        columns = session.connection.sql(query).columns
        if comparison is not None:
            only_aligned = results.find(session, ALIGNMENT, comparison) and not results.find(
                session, COMPARISON, comparison
            )
            name = results.choose(session, ALIGNMENT if only_aligned else COMPARISON, comparison).name
            if "comparison" not in columns:
                raise LexhouseError(
                    "--comparison filters on the column `comparison`, which this does not have."
                )
            query = f"select * from (\n{query}\n) where comparison = {literal(name)}"
        else:
            note_stale(session, query)
        if re.fullmatch(r"\w+", what.strip()) and "rank" in columns:
            keys = [name for name in ("comparison", "word", "side", "rank", "q") if name in columns]
            query += " order by " + ", ".join(key for key in keys if key != "word" or "collocate" in columns)
        return write_file(session.stream(query, size=65_536), path)
