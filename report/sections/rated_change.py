"""A comparison's measures against people's ratings of change."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import PurePath
from typing import TYPE_CHECKING

from lexhouse.report.columns import section_lines
from lexhouse.report.sections import Section, evaluations
from lexhouse.schema.parts.senses import CHANGE_EVALUATION
from lexhouse.warehouse import results
from lexhouse.warehouse.records import Comparison
from lexhouse.warehouse.session import Session

if TYPE_CHECKING:
    from pandas import DataFrame

PLACE = evaluations.PLACE - 1  # so that `evaluate` is printed from here


def _scores(session: Session, comparison: str, ratings: str, is_stale: bool = False) -> Section:
    own = "from change_evaluations where comparison = ? and ratings = ?"
    table = session.listing(
        f"""select measure, words, spearman as "Spearman", spearman_low as "95% from", spearman_high as "to",
                   pearson as "Pearson" {own} order by spearman desc, measure""",
        comparison,
        ratings,
    )
    name, rated = PurePath(ratings).name, session.value(f"select rated {own}", comparison, ratings)
    text = f"{name} rates {rated:,} words. Each measure of {comparison} is scored on those that it has a value for."
    return Section(
        f"Rated change: {name}", [text], tables={"Agreement with the ratings": table}, is_stale=is_stale
    )


def sections(session: Session, comparison: Comparison | None) -> Iterator[Section]:
    if comparison:
        for each in results.live(
            session, "kind = ? and owner = ?", CHANGE_EVALUATION.name, comparison.run_id
        ):
            yield _scores(session, comparison.name, each.settings["ratings"], each.is_stale)


def _printed(session: Session, rows: DataFrame) -> list[str]:
    if "ratings" in rows:
        return section_lines(_scores(session, rows["comparison"][0], rows["ratings"][0]))
    return evaluations.PRINTED["evaluate"](session, rows)


PRINTED = {"evaluate": _printed}
