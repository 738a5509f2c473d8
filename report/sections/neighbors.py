"""What `neighbors` prints."""

from __future__ import annotations

from itertools import groupby, zip_longest
from operator import itemgetter
from typing import TYPE_CHECKING

from lexhouse.report.columns import layout
from lexhouse.warehouse.session import Session

if TYPE_CHECKING:
    from pyarrow import Table


def side_by_side(_: Session, near: Table) -> list[str]:
    """The spaces side by side."""
    header, columns = ["rank"], [sorted(set(near["rank"].to_pylist()))]
    for space, rows in groupby(near.to_pylist(), itemgetter("space")):
        header += [space, "cosine"]
        columns += map(list, zip(*map(itemgetter("word", "similarity"), rows), strict=True))
    return layout(header, zip_longest(*columns))


PRINTED = {"neighbors": side_by_side}
