"""Axes: where words lie between two poles."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from lexhouse.report.columns import section_lines
from lexhouse.report.sections import Picture, Reference, Section
from lexhouse.runtime.messages import q_text
from lexhouse.settings import MAX_Q
from lexhouse.warehouse.records import Comparison
from lexhouse.warehouse.session import Session

if TYPE_CHECKING:
    from pandas import DataFrame

PLACE = 25
VALUES_SHOWN = 20  # for each word
REFERENCES = [
    Reference(
        "An, J., Kwak, H. and Ahn, Y.-Y.", 2018,
        "SemAxis: a lightweight framework to characterize domain-specific word semantics beyond sentiment",
        "Proceedings of ACL",
    )
]  # fmt: skip


def _axes(session: Session, condition: str, *values: Any) -> list[dict[str, Any]]:
    return session.records(
        f"""select axes.*, is_stale from axes join runs on name = axis and kind = 'axis' and not is_dropped
            where {condition} order by run_id""",
        *values,
    )


def _section(session: Session, axis: dict[str, Any], word: str | None = None) -> Section:
    name, low, high = axis["axis"], ", ".join(axis["pole_low"]), ", ".join(axis["pole_high"])
    own = "axis = $1 and word = coalesce($2, word)"
    texts = [f"The axis {name} runs from {low} (negative) to {high} (positive). Intervals are 95%."]
    for test in session.records(f"from position_tests where {own} order by q, word", name, word):
        if test["q"] is None:
            texts.append(f"{test['word']}: too rare on a side to be tested.")
            continue
        pole = axis["pole_high" if test["difference"] > 0 else "pole_low"][0]
        verdict = (
            f"B's use lies nearer “{pole}” than A's" if test["q"] < MAX_Q else "no difference is established"
        )
        texts.append(
            f"{test['word']}: {verdict} (B − A {test['difference']:+.3f}, from {test['difference_low']:+.3f} to "
            f"{test['difference_high']:+.3f}; q {q_text(test['q'])})."
        )
    positions = session.listing(
        f"""select word, concat(upper(side) || ': ', value) as value, position::decimal(4, 3) as "on the axis",
                   low::decimal(9, 3) as low, high::decimal(9, 3) as high, articles
            from positions where {own}
            qualify row_number() over (partition by word order by articles desc, value) <= {VALUES_SHOWN}
            order by word, side, position""",
        name,
        word,
    )
    if session.value(f"select count(*) from positions where {own}", name, word) > len(positions.rows):
        texts.append(
            f"These are each word's {VALUES_SHOWN} values with the most articles; `positions` has all."
        )
    lines = """select value, article_id, position, left_context, keyword, right_context from axis_lines($1)
               where word = coalesce($2, word) and pole = $3 order by word, rank"""
    tables = {"Positions": positions} | {
        f"Nearest {words}": session.listing(lines, name, word, pole)
        for pole, words in (("low", low), ("high", high))
    }
    picture = Picture("positions", {"axis": name, "words": [word] if word else []})
    return Section(f"Axis {name}", texts, [picture], tables, axis["is_stale"], "positions")


def sections(session: Session, comparison: Comparison | None) -> Iterator[Section]:
    for axis in _axes(session, "comparison is not distinct from ?", comparison and comparison.name):
        yield _section(session, axis)


def about_words(session: Session, comparison: Comparison, words: list[str]) -> Iterator[tuple[str, Section]]:
    for axis in _axes(session, "comparison = ?", comparison.name):
        query = "select distinct word from positions where axis = ? and word in (select unnest(?::varchar[]))"
        for word in session.column(query, axis["axis"], words):
            yield word, _section(session, axis, word)


def methods(session: Session, comparison: Comparison | None) -> Iterator[str]:
    if _axes(session, "comparison is not distinct from ?", comparison and comparison.name):
        yield (
            "An axis is the direction from the mean vector of one pole's words to that of the other's, in the pooled "
            "space (An et al. 2018). A word's position is the cosine of its contexts with that direction, averaged "
            "within each article and then over the units of evidence."
        )


def _printed(session: Session, rows: DataFrame) -> list[str]:
    (axis,) = _axes(session, "axis = ?", rows.attrs["name"])
    return section_lines(_section(session, axis))


PRINTED = {"axis": _printed}
