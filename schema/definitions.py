"""How `parts/` declares tables and kinds of result, and what it has declared.

Tables have no keys: those make loading tokens eight times slower, and block renames and deletes.
"""

import pkgutil
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from pathlib import Path

from lexhouse.schema import parts
from lexhouse.settings import MAX_Q

# Column types, by SQLAlchemy's names. It is slow to import, and needed only to install.
TEXT, BOOL, JSON, DATE, TIME = "Text", "Boolean", "JSON", "Date", "DateTime"
SHORT, INT, LONG, DOUBLE = "SmallInteger", "Integer", "BigInteger", "Double"
TEXTS, INTS, FLOATS = "Text[]", "Integer[]", "REAL[]"
FOLDER = Path(parts.__file__).parent


@dataclass(frozen=True)
class TableDefinition:
    name: str
    comment: str
    types: dict[str, str]


@dataclass(frozen=True)
class Kind:
    """A kind of stored result.

    `key` has the columns that say which result a row belongs to. A single one holds its name, or is `run_id`; several
    hold the settings of those names. `version` is the method's: raise it when the same settings would give another
    result. A result goes with its `owner`, and a shared one once nothing is built on it. `made_by` is the command
    that makes a result which users name and drop themselves.
    """

    name: str
    key: tuple[str, ...]
    version: int
    owner: "Kind | None"
    is_shared: bool
    made_by: str | None
    tables: list[str] = field(default_factory=list, compare=False)


@dataclass(frozen=True)
class Statement:
    """A view or a macro."""

    name: str
    type: str  # view, macro or macro table
    parameters: str
    comment: str
    sql: str
    script: str


_kinds: dict[str, Kind] = {}
_tables: dict[str, TableDefinition] = {}
_meanings: dict[str, str] = {}


def kind(
    name: str, *, key: str | tuple[str, ...], version: int = 1, owner: Kind | None = None,
    is_shared: bool = False, made_by: str | None = None,
) -> Kind:  # fmt: skip
    """Declare a kind of result. Its tables name it."""
    _kinds[name] = Kind(name, (key,) if isinstance(key, str) else key, version, owner, is_shared, made_by)
    return _kinds[name]


def table(name: str, of: Sequence[Kind], comment: str, /, **columns: str | tuple[str, str]) -> None:
    """Declare a table, whose rows go when a result of a kind in `of` does.

    A column is a type and its meaning, or a type alone if `columns.toml` has the meaning.
    """
    types = {column: each if isinstance(each, str) else each[0] for column, each in columns.items()}
    _tables[name] = TableDefinition(name, comment, types)
    describe(name, **{column: each[1] for column, each in columns.items() if not isinstance(each, str)})
    for each in of:
        each.tables.append(name)


def describe(relation: str, /, **meanings: str) -> None:
    """Give the meaning of some columns of a view or table."""
    _meanings.update({f"{relation}.{column}": meaning for column, meaning in meanings.items()})


@cache
def _read_parts() -> None:
    for module in pkgutil.iter_modules(parts.__path__):
        import_module(f"{parts.__name__}.{module.name}")


def kinds() -> dict[str, Kind]:
    _read_parts()
    return _kinds


def tables() -> dict[str, TableDefinition]:
    _read_parts()
    return _tables


def meanings() -> dict[str, str]:
    """The meaning of columns, by "relation.column" or by the column's name alone."""
    import tomllib

    _read_parts()
    return tomllib.loads((FOLDER.parent / "columns.toml").read_text("utf-8")) | _meanings


def statements() -> list[Statement]:
    """The views and macros, each after those that it builds on."""
    found = []
    for script in dict.fromkeys([*parts.FIRST_SCRIPTS, *sorted(path.stem for path in FOLDER.glob("*.sql"))]):
        text = (FOLDER / f"{script}.sql").read_text("utf-8").replace("$MAX_Q", str(MAX_Q))
        pattern = r"((?:^--:.*\n)*)^create (view|macro) (\w+)(\(.*?\))? as( table)?\b(?s:.*?);$"
        for match in re.finditer(pattern, text, re.MULTILINE):
            comment = " ".join(match[1].replace("--:", "").split())
            sql = match[0].removeprefix(match[1])
            found.append(
                Statement(match[3], match[2] + (match[5] or ""), match[4] or "", comment, sql, script)
            )
    return found
