"""`explain`: the frames of all that has been computed for one word."""

import pandas as pd

from lexhouse.report.sections import gather
from lexhouse.warehouse.queries.words import in_comparison
from lexhouse.warehouse.records import find_comparison
from lexhouse.warehouse.session import Session
from lexhouse.warehouse.spelling import find_word


def explain(session: Session, typed: str, name: str | None) -> dict[str, pd.DataFrame]:
    comparison = find_comparison(session, name)
    word = find_word(session, typed, comparison)
    parts = in_comparison(session, comparison, word)
    for section in gather("about_word", session, comparison, word):
        if section.part and section.tables:
            columns, rows = next(iter(section.tables.values()))
            parts[section.part] = pd.DataFrame(rows, columns=columns)
    return parts
