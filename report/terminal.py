"""Printing a text in place of a plain table."""

from __future__ import annotations

from collections.abc import Callable
from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..warehouse.database import Database
from ..warehouse.session import Session
from .table import layout, say

if TYPE_CHECKING:
    from pandas import DataFrame


def neighbors(_: Session, frame: DataFrame) -> list[str]:
    """The spaces side by side."""
    header, columns = ["rank"], [sorted(set(frame["rank"].tolist()))]
    for space, rows in frame.groupby("space", sort=False):
        header += [str(space), "cosine"]
        columns += [rows["word"].tolist(), rows["similarity"].tolist()]
    return layout(header, zip_longest(*columns))


def tell(path: Path, text: Callable[..., list[str]], *arguments: Any) -> None:
    """Print the lines of `text(session, *arguments)`, after closing the file: a pager may keep us waiting."""
    with Database(path).read() as session:
        lines = text(session, *arguments)
    say(*lines)
