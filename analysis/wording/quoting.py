"""How often each side has a word inside quotation marks."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexhouse.runtime.arrays import ranges
from lexhouse.warehouse.session import Session
from lexhouse.warehouse.text import Text
from lexhouse.warehouse.tokens import choose_articles


def count_quoted(session: Session, text: Text, in_b: NDArray[np.bool_]) -> dict[str, Any]:
    """The rows of `quoted_counts`. `in_b` has the side of each of the text's articles."""
    choose_articles(session, text.article_ids)
    place, first, length = session.arrays(
        """select place, first_position, last_position - first_position + 1
           from quoted_spans join chosen using (article_id)"""
    )
    is_word, counts = np.unpackbits(text.is_word, bitorder="little").view(bool), {}
    for side, own in (("a", ~in_b[place]), ("b", in_b[place])):
        is_quoted = np.zeros(len(is_word), bool)
        is_quoted[ranges(text.token_starts[place[own]] + first[own], length[own])] = True
        counts[f"quoted_{side}"] = np.bincount(text.words[is_quoted[is_word]], minlength=len(text.vocabulary))
    words = np.flatnonzero(counts["quoted_a"] + counts["quoted_b"])
    return {"word": [text.vocabulary[word] for word in words]} | {
        name: n[words] for name, n in counts.items()
    }
