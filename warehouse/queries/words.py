"""All that a comparison holds about one word."""

from __future__ import annotations

from typing import TYPE_CHECKING

from lexhouse.warehouse.records import Comparison
from lexhouse.warehouse.results import Result
from lexhouse.warehouse.session import Listing, Session, records_of

if TYPE_CHECKING:
    import pandas as pd


def in_comparison(session: Session, comparison: Comparison, word: str) -> dict[str, pd.DataFrame | Listing]:
    """overview, collocates, neighbors, lines and stories."""
    name = comparison.name
    one = "where comparison = $1 and word = $2"
    tables = {
        "overview": session.part(
            f"""select k.*, d.* exclude (comparison, word), s.status, s.shift, s.gap, s.is_hotspot
                from keyness k left join differences d using (comparison, word)
                left join shifts s using (comparison, word) {one}""",
            name,
            word,
        ),
        "collocates": session.part(
            f"select * exclude (comparison, word) from distinctive_collocates {one} order by side, rank",
            name,
            word,
        ),
        "neighbors": _neighbors(session, comparison, word),
        "lines": session.part("select * exclude (word) from typical_lines($1, [$2])", name, word),
        "stories": session.part("from aligned_lines($1, $2, 3)", name, word),
    }
    if not records_of(tables["lines"]):  # too rare to be tested, so any lines will do
        tables["lines"] = session.part(*any_lines(comparison, word))
    return tables


def _neighbors(session: Session, comparison: Comparison, word: str) -> pd.DataFrame | Listing:
    if comparison.space_before is None:
        return session.part(
            "select '' as stage, 0::bigint as rank, '' as word, 0::double as similarity limit 0"
        )
    return session.part(
        """select stage, row_number() over (partition by stage order by similarity desc, word) as rank, word, similarity
           from (select 'before' as stage, * from neighbors($1, $3, 5)
                 union all select 'after', * from neighbors($2, $3, 5))
           order by stage desc, rank""",
        *comparison.spaces,
        word,
    )


def any_lines(comparison: Comparison, word: str) -> tuple[str, str, str]:
    """A query, with its values, for five lines of each side that are drawn at random."""
    query = """with hits as (
                   select *, row_number() over (partition by side order by hash(article_id, position)) as rank
                   from comparison_hits($1, $2) qualify rank <= 5
               )
               select side, rank, article_id, source, published, left_context, keyword, right_context, position
               from hits join concordance('hits', 12) using (article_id, position)
               join articles using (article_id) order by side, rank"""
    return query, comparison.name, word


def words_of(result: Result) -> tuple[str, str]:
    """A query, with its value, for the words that a comparison has counted or a trend has followed."""
    table = "comparison_counts" if isinstance(result, Comparison) else "trajectories"
    return f"select distinct word from {table} where {result.kind.name} = ?", result.name
