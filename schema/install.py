"""Bringing a file to the current schema, whether it is new, of an older format, or has older views."""

import hashlib
from functools import cache
from typing import Any

from duckdb import DuckDBPyConnection

from lexhouse.schema import definitions
from lexhouse.schema.migrations import MIGRATIONS, NAMES_IN_FORMAT_1
from lexhouse.settings import MAX_Q


def current_format() -> int:
    return len(MIGRATIONS) + 1


@cache
def digest() -> str:
    """A hash of the definitions. A file that has another is installed again when it is opened."""
    folder = definitions.FOLDER
    paths = sorted([*folder.glob("*.py"), *folder.glob("*.sql"), folder.parent / "columns.toml"])
    text = "".join(path.read_text("utf-8") for path in paths) + str(MAX_Q)
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def install(connection: DuckDBPyConnection, stored: dict[str, Any] | None = None) -> dict[str, str]:
    """Lay the schema down, in the caller's transaction. `stored` is the row of `lexhouse_format`, if there is one.

    Returns the new name of each of the user's own tables and views whose name lexhouse now needs.
    """
    statements = definitions.statements()
    names = [*definitions.tables(), *(each.name for each in statements if each.type == "view")]
    renamed = _make_room(connection, names, stored.get("names", NAMES_IN_FORMAT_1)) if stored else {}
    _add_missing_tables(connection)
    for script in MIGRATIONS[stored["version"] - 1 :] if stored else ():
        connection.execute(script)
    connection.execute("\n".join(each.sql.replace("create", "create or replace", 1) for each in statements))
    _comment(connection, statements)
    connection.execute("delete from lexhouse_format")
    connection.execute("insert into lexhouse_format values (?, ?, ?)", [current_format(), digest(), names])
    return renamed


def _relations(connection: DuckDBPyConnection) -> dict[str, tuple[str, list[str]]]:
    """Per name in lower case: whether it is a table or a view, and its columns."""
    rows = connection.execute("""
        select lower(table_name), if(table_name in (select view_name from duckdb_views()), 'view', 'table'),
               list(column_name)
        from duckdb_columns() where database_name = current_database() and schema_name = 'main' and not internal
        group by all""").fetchall()
    return {name: (kind, columns) for name, kind, columns in rows}


def _make_room(connection: DuckDBPyConnection, names: list[str], ours: list[str]) -> dict[str, str]:
    present, renamed = _relations(connection), {}
    for name in sorted(present.keys() & set(names) - set(ours)):
        renamed[name] = f"my_{name}"
        while renamed[name] in present:
            renamed[name] += "_"
        connection.execute(f"alter {present[name][0]} {name} rename to {renamed[name]}")
    return renamed


def _add_missing_tables(connection: DuckDBPyConnection) -> None:
    import sqlalchemy
    from sqlalchemy.dialects.postgresql.base import PGDialect
    from sqlalchemy.schema import CreateColumn, CreateTable

    def column(name: str, type_name: str) -> Any:
        single = getattr(sqlalchemy, type_name.removesuffix("[]"))
        return sqlalchemy.Column(name, sqlalchemy.ARRAY(single) if type_name.endswith("[]") else single)

    metadata, dialect, present = sqlalchemy.MetaData(), PGDialect(paramstyle="qmark"), _relations(connection)
    for name, declared in definitions.tables().items():
        table = sqlalchemy.Table(name, metadata, *(column(*each) for each in declared.types.items()))
        if name not in present:
            connection.execute(str(CreateTable(table).compile(dialect=dialect)))
            continue
        for each in table.columns:
            if each.name not in present[name][1]:
                connection.execute(f"alter table {name} add {CreateColumn(each).compile(dialect=dialect)}")


def _comment(connection: DuckDBPyConnection, statements: list[definitions.Statement]) -> None:
    """A view's column without a meaning of its own takes the one that its name has in general, or in a table."""
    meanings, present = definitions.meanings(), _relations(connection)
    by_name = {name.rpartition(".")[2]: meaning for name, meaning in meanings.items()} | meanings
    comments = {("table", name): table.comment for name, table in definitions.tables().items()}
    comments |= {(each.type, each.name): each.comment for each in statements if each.comment}
    for kind, name in list(comments):
        for column in present[name][1] if kind in ("table", "view") else ():
            if meaning := meanings.get(f"{name}.{column}", by_name.get(column)):
                comments["column", f'{name}."{column}"'] = meaning
    connection.execute(
        ";".join(f"comment on {kind} {name} is $text${text}$text$" for (kind, name), text in comments.items())
    )
