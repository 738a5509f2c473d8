"""The size of the corpus and of its parts."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from lexhouse.errors import LexhouseError
from lexhouse.warehouse import subcorpora
from lexhouse.warehouse.records import find_comparison
from lexhouse.warehouse.session import Session, literal, quoted

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa


def stats(
    session: Session, subcorpus: str | None, comparison: str | None, by: Sequence[str], arrow: bool
) -> pd.DataFrame | pa.Table:
    """The Czech study's corpus table in four variants: for a subcorpus, each side, or the fields `by`."""
    if subcorpus is not None and comparison is not None:
        raise LexhouseError("Give a subcorpus or --comparison, not both.")
    if comparison is not None:
        values: list[Any] = [find_comparison(session, comparison).name]
        chosen = """select article_id, if(side = 'a', a, b) as name
                    from comparison_articles join comparisons using (comparison) where comparison = $1"""
    else:
        values = [subcorpora.resolve_optional(session, subcorpus)]
        chosen = "select article_id, coalesce($1, 'all') as name from members($1::varchar)"
    taken = ("subcorpus", "unit", "open_class", "articles", "tokens", "types", "part")
    parts = labels = joins = order = ""
    for at, field in enumerate(dict.fromkeys(by)):
        subcorpora.check_field(session, field)
        parts += f", 'value_{at}': f{at}.value"
        labels += f", part.value_{at} as {quoted(field + '_' * (field.lower() in taken))}"
        joins += f" left join (from article_fields where field = {literal(field)}) f{at} using (article_id)"
        by_size = "articles desc, " if len(by) == 1 else ""
        order += f"try_cast(part.value_{at} as double), {by_size}part.value_{at}, "
    return session.result(
        f"""with grouped as (select article_id, {{'name': name {parts}}} as part from ({chosen}) {joins})
            select part.name as subcorpus {labels}, * exclude (part) from corpus_table('grouped')
            order by part.name, {order} unit, open_class""",
        *values,
        arrow=arrow,
    )
