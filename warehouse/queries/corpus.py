"""The size of the corpus and of its parts."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from lexhouse.errors import LexhouseError
from lexhouse.warehouse import subcorpora
from lexhouse.warehouse.records import find_comparison
from lexhouse.warehouse.session import Session, quoted

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa


def stats(
    session: Session, subcorpus: str | None, comparison: str | None, by: str | None, arrow: bool
) -> pd.DataFrame | pa.Table:
    """The Czech study's corpus table in four variants: for a subcorpus, each side, or each value of `by`."""
    if subcorpus is not None and comparison is not None:
        raise LexhouseError("Give a subcorpus or --comparison, not both.")
    if comparison is not None:
        values: list[Any] = [find_comparison(session, comparison).name]
        chosen = """select article_id, if(side = 'a', a, b) as name
                    from comparison_articles join comparisons using (comparison) where comparison = $1"""
    else:
        values = [subcorpora.resolve_optional(session, subcorpus)]
        chosen = "select article_id, coalesce($1, 'all') as name from members($1::varchar)"
    if by is not None:
        subcorpora.check_field(session, by)
    taken = ("subcorpus", "unit", "open_class", "articles", "tokens", "types", "part")
    label = f", part.value as {quoted(by + '_' * (by.lower() in taken))}" if by else ""
    return session.result(
        f"""with grouped as (
                select article_id, {{'name': name, 'value': value}} as part
                from ({chosen}) left join (from article_fields where field = $2) using (article_id)
            )
            select part.name as subcorpus {label}, * exclude (part) from corpus_table('grouped')
            order by part.name, try_cast(part.value as double), articles desc, part.value, unit, open_class""",
        *values,
        by,
        arrow=arrow,
    )
