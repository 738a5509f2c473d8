"""The tokens of some articles, as arrays."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from numba import njit
from numpy.typing import NDArray

from lexhouse.runtime.arrays import offsets
from lexhouse.runtime.resources import require_memory
from lexhouse.warehouse.session import Session

GLUED, SPACE, NEW_LINE = 0, 1, 2


@dataclass
class Tokens:
    """Article `i` is `forms[starts[i]:starts[i + 1]]`; its first `title_tokens[i]` are the title."""

    article_ids: NDArray[np.int32]
    starts: NDArray[np.int64]
    title_tokens: NDArray[np.int32]
    forms: NDArray[np.int32]
    spacing: NDArray[np.int8]

    def part(self, first: int, last: int) -> "Tokens":
        """Articles `first` up to `last`, without a copy of their tokens."""
        inside, starts = slice(self.starts[first], self.starts[last]), self.starts[first : last + 1]
        own = self.article_ids[first:last], starts - starts[0], self.title_tokens[first:last]
        return Tokens(*own, self.forms[inside], self.spacing[inside])


def member_ids(session: Session, subcorpus: str | None) -> NDArray[np.int32]:
    (ids,) = session.arrays("select article_id from members(?) order by 1", subcorpus)
    return np.asarray(ids, np.int32)


def choose_articles(session: Session, article_ids: NDArray[np.int32]) -> None:
    """Make `chosen(article_id, place)` available to the session's queries."""
    places = np.arange(len(article_ids), dtype=np.int32)
    session.connection.register("chosen", pa.table({"article_id": article_ids, "place": places}))


def read_tokens(session: Session, article_ids: NDArray[np.int32]) -> Tokens:
    """The articles' tokens, in the order given. Rows are put in place by position, so SQL need not sort."""
    choose_articles(session, article_ids)
    lengths, title_tokens = session.arrays(
        "select n_tokens, title_tokens from chosen join articles using (article_id) order by place"
    )
    starts = offsets(lengths)
    require_memory(8 * starts[-1], f"Reading {starts[-1]:,} tokens")
    forms, spacing = np.empty(starts[-1], np.int32), np.empty(starts[-1], np.int8)
    start_of = np.zeros(article_ids.max(initial=0) + 1, np.int64)
    start_of[article_ids] = starts[:-1]
    query = "select article_id, position, form_id, spacing from tokens semi join chosen using (article_id)"
    for batch in session.stream(query):
        article, position, form, space = (column.to_numpy() for column in batch.columns)
        _put(article, position, form, space, start_of, forms, spacing)
    return Tokens(article_ids, starts, np.array(title_tokens, np.int32), forms, spacing)


@njit(cache=True, nogil=True)
def _put(
    article: NDArray[np.int32], position: NDArray[np.int32], form: NDArray[np.int32], space: NDArray[np.int16],
    start_of: NDArray[np.int64], forms: NDArray[np.int32], spacing: NDArray[np.int8],
) -> None:  # fmt: skip
    for row in range(len(article)):
        place = start_of[article[row]] + position[row]
        if not 0 <= place < len(forms):
            raise IndexError("A token lies outside its article.")
        forms[place], spacing[place] = form[row], space[row]
