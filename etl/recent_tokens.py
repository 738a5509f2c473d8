"""The tokens that a load has just written, kept so that marking them need not read them back."""

import numpy as np
from numpy.typing import NDArray

from lexhouse.runtime.arrays import offsets
from lexhouse.runtime.resources import limits
from lexhouse.warehouse.session import Session
from lexhouse.warehouse.tokens import Tokens, read_tokens

SHARE = 16  # they take at most one part in so many of the memory


class RecentTokens:
    """Once they outgrow their share of the memory, all are let go."""

    def __init__(self) -> None:
        self._articles: dict[int, tuple[int, NDArray[np.int32], NDArray[np.int8]]] = {}
        self._room = limits().memory // SHARE

    def add(self, tokens: Tokens) -> None:
        self._room -= tokens.forms.nbytes + tokens.spacing.nbytes + 400 * len(tokens.article_ids)
        if self._room < 0:
            self._articles.clear()
            return
        starts = tokens.starts.tolist()
        for article_id, in_title, start, end in zip(
            tokens.article_ids.tolist(), tokens.title_tokens.tolist(), starts[:-1], starts[1:], strict=True
        ):
            self._articles[article_id] = in_title, tokens.forms[start:end], tokens.spacing[start:end]

    def read(self, session: Session, article_ids: NDArray[np.int32]) -> Tokens:
        """The articles' tokens, in the order given; from the warehouse, unless all of them are kept."""
        kept = list(filter(None, map(self._articles.get, article_ids.tolist())))
        if not kept or len(kept) < len(article_ids):
            return read_tokens(session, article_ids)
        in_title, forms, spacing = zip(*kept, strict=True)
        starts = offsets(np.fromiter(map(len, forms), np.int64, len(forms)))
        return Tokens(
            article_ids, starts, np.array(in_title, np.int32), np.concatenate(forms), np.concatenate(spacing)
        )
