"""Near words in stored spaces, and the distances between words in a comparison's two."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from lexhouse.errors import LexhouseError
from lexhouse.runtime.messages import note
from lexhouse.warehouse.records import find_comparison, find_space
from lexhouse.warehouse.session import Session
from lexhouse.warehouse.spelling import find_word

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa


def neighbors(
    session: Session, word: str, spaces: Sequence[str], comparison: str | None, k: int, arrow: bool
) -> pd.DataFrame | pa.Table:
    """space, rank, word and similarity. With no space named: the only comparison's two, or the only space."""
    import pyarrow as pa

    if not 1 <= k <= 10**9:
        raise LexhouseError(f"-k must be from 1 to a billion, not {k}.")
    names: list[str | None] = list(spaces)
    only_comparison = (
        "select count(*) = 2 and (select count(*) from comparisons) = 1 from spaces where has_vectors"
    )
    if comparison is not None or (not names and session.value(only_comparison)):
        about = find_comparison(session, comparison)
        names += about.spaces
    tables, errors = [], []
    for space in [find_space(session, name) for name in dict.fromkeys(names or [None])]:
        try:
            tables.append(_neighbors(session, space.name, find_word(session, word, space), k))
        except LexhouseError as error:
            errors.append(error)
    if not tables:
        raise errors[0]
    for missing in errors:
        note(str(missing))
    return pa.concat_tables(tables) if arrow else pa.concat_tables(tables).to_pandas()


def _neighbors(session: Session, space: str, word: str, k: int) -> pa.Table:
    near = session.arrow(
        """select $1 as space, row_number() over (order by similarity desc, word) as rank, *
           from neighbors($1, $2, $3) order by rank""",
        space,
        word,
        k,
    )
    if not len(near):
        note(f'"{word}" has no neighbours in "{space}": it shares no context with another word.')
    return near


def distances(session: Session, typed: Sequence[str], comparison: str | None) -> pd.DataFrame:
    """The pairs that changed most come first."""
    about = find_comparison(session, comparison)
    about.spaces  # noqa: B018  (refuses a comparison without them)
    order = "order by abs(normalised_difference) desc, word_1, word_2"
    if not typed:
        return session.frame(f"from word_distances where comparison = ? {order}", about.name)
    words = list(dict.fromkeys(find_word(session, word, about) for word in typed))
    placed = session.column(
        "select word from shifts where comparison = ? and word in ? and status = 'both'",
        about.name,
        words,
    )
    if missing := [word for word in words if word not in placed]:
        note(f"Too rare on one side to have a vector before and after: {', '.join(missing)}.")
    if len(placed) < 2:
        raise LexhouseError("Distances take at least two words that both sides use.")
    return session.frame(f"from distances(?, ?) {order}", about.name, words)
