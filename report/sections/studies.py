"""The distances between three or more sources."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from lexhouse.report.sections import Picture, Section
from lexhouse.runtime.messages import counted
from lexhouse.schema.parts.comparisons import STUDY
from lexhouse.warehouse import results
from lexhouse.warehouse.records import Comparison
from lexhouse.warehouse.session import Session

if TYPE_CHECKING:
    pass

PLACE = 70


def sections(session: Session, comparison: Comparison | None) -> Iterator[Section]:
    query = "select distinct study from source_distances where comparison = ? order by 1"
    for name in session.column(query, comparison.name) if comparison else ():
        yield of_study(session, name)


def of_study(session: Session, name: str) -> Section:
    pairs = """select a, b, distance, findings, comparison from source_distances
               where study = ? and a < b order by distance"""
    words = session.value("select max(words) from source_distances where study = ?", name)
    text = (
        f"Distance is the mean effect over the {counted(words, 'content word')} that every pair could test. "
        "When nothing differs it is near 0, on either side. Under --align each pair keeps other articles, so "
        "distances compare only without it. Findings include names, function words and small effects."
    )
    picture, is_stale = Picture("sources", {"study": name}), results.choose(session, STUDY, name).is_stale
    return Section("Sources", [text], [picture], {"Each pair": session.listing(pairs, name)}, is_stale)
