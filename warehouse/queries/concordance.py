"""Words and phrases in their lines."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from lexhouse.errors import LexhouseError, unknown
from lexhouse.runtime.messages import note
from lexhouse.warehouse import subcorpora
from lexhouse.warehouse.session import Session

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa


def kwic(
    session: Session, alternatives: Sequence[Sequence[str]], subcorpus: str | None, *,
    width: int, unit: str, sample: int | None, sort: str | None, seed: int, arrow: bool,
) -> pd.DataFrame | pa.Table:  # fmt: skip
    """Lines for any of the `alternatives`, each a list of words. A sample is the same for the same seed."""
    nearest_first = r"list_reverse(regexp_extract_all(lower(left_context), '[\pL\pN]+'))"
    orders = {
        None: "",
        "left": f"{nearest_first},",
        "right": r"regexp_extract_all(lower(right_context), '[\pL\pN]+'),",
    }
    if sort not in orders:
        raise LexhouseError(f'--sort is left or right, not "{sort}".')
    if not 0 <= width <= 200 or (sample is not None and not 1 <= sample <= 10**9):
        raise LexhouseError("--width must be from 0 to 200, and --sample from 1 to a billion.")
    if not alternatives or not all(alternatives):
        raise LexhouseError("Give a word or a phrase to look for.")
    subcorpus = subcorpora.resolve_optional(session, subcorpus)
    found = " union ".join(f"from occurrences(${4 + at}, $1::varchar, $2)" for at in range(len(alternatives)))
    drawn = f"order by hash(article_id, position, {int(seed)}) limit {int(sample)}" if sample else ""
    lines = session.result(
        f"""with hits as (from ({found}) {drawn})
            select article_id, source, published, left_context, keyword, right_context
            from concordance('hits', $3) join articles using (article_id)
            order by {orders[sort]} article_id, position""",
        subcorpus,
        unit,
        width,
        *map(list, alternatives),
        arrow=arrow,
    )
    if not len(lines):
        known = (
            "select distinct word from form_words(?) order by jaro_winkler_similarity(word, ?) desc limit 30"
        )
        for word in alternatives[0]:
            if "*" not in word and word not in (near := session.column(known, unit, word)):
                note(str(unknown("word", word, near)))
    return lines
