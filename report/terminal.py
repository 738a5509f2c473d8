"""Printing a text in place of a plain table."""

from __future__ import annotations

from collections.abc import Callable
from itertools import groupby, zip_longest
from operator import itemgetter
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lexhouse.report.table import layout, say
from lexhouse.warehouse.database import Database
from lexhouse.warehouse.session import Session

if TYPE_CHECKING:
    from pyarrow import Table


def neighbors(_: Session, table: Table) -> list[str]:
    """The spaces side by side."""
    header, columns = ["rank"], [sorted(set(table["rank"].to_pylist()))]
    for space, rows in groupby(table.to_pylist(), itemgetter("space")):
        header += [space, "cosine"]
        columns += map(list, zip(*map(itemgetter("word", "similarity"), rows), strict=True))
    return layout(header, zip_longest(*columns))


def tell(path: Path, text: Callable[..., list[str]], *arguments: Any) -> None:
    """Print the lines of `text(session, *arguments)`, after closing the file: a pager may keep us waiting."""
    with Database(path).read() as session:
        lines = text(session, *arguments)
    say(*lines)
