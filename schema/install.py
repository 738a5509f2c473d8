"""Creating the schema, and bringing an older file up to the current format."""

import re
import tomllib
from importlib.resources import files
from typing import Any

from duckdb import DuckDBPyConnection

# MIGRATIONS[n - 1] is the SQL that turns format n into format n + 1. Views, macros and comments are
# laid down again afterwards, so a change to those alone needs only an empty entry.
MIGRATIONS: list[str] = []
SCRIPTS = ("corpus.sql", "results.sql")


def current_format() -> int:
    return len(MIGRATIONS) + 1


def create(connection: DuckDBPyConnection) -> None:
    from lexhouse.schema.tables import create_statements

    for statement in create_statements():
        connection.execute(statement)
    connection.execute("insert into lexhouse_format values (?)", [current_format()])
    _define_views(connection)


def migrate(connection: DuckDBPyConnection, version: int) -> None:
    """Upgrade from format `version`, inside the caller's transaction."""
    for script in MIGRATIONS[version - 1 :]:
        connection.execute(script)
    connection.execute("update lexhouse_format set version = ?", [current_format()])
    _define_views(connection)


def comments() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("comments.toml").read_text("utf-8"))


def _define_views(connection: DuckDBPyConnection) -> None:
    for name in SCRIPTS:
        script = files(__package__).joinpath(name).read_text("utf-8")
        connection.execute(script.replace("\ncreate ", "\ncreate or replace "))
    words = comments()
    statements = []
    relations = connection.execute("""
        select table_name, any_value(table_type), list(column_name)
        from information_schema.columns join information_schema.tables using (table_catalog, table_name)
        where table_catalog = current_database() group by all""").fetchall()
    for name, kind, columns in relations:
        if name in words["relations"]:  # the others are the user's own
            statements.append((f"{'view' if kind == 'VIEW' else 'table'} {name}", words["relations"][name]))
            for column in columns:
                if comment := words["columns"].get(f"{name}.{column}", words["columns"].get(column)):
                    statements.append((f'column {name}."{column}"', comment))
    for name, comment in words["macros"].items():
        statements.append((f"macro {name}" if name == "similarity" else f"macro table {name}", comment))
    connection.execute(";".join(f"comment on {what} is $text${text}$text$" for what, text in statements))


def result_views() -> list[str]:
    """The names of the views and macros that read stored results."""
    return re.findall(
        r"^create \w+ (\w+)", files(__package__).joinpath("results.sql").read_text("utf-8"), re.MULTILINE
    )
