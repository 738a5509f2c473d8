"""The names by which a source refers to itself (told CNN, a Fox News poll), learned from the text."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array

from lexhouse.warehouse.text import Text

MIN_ARTICLES, MIN_SHARE = 10, 0.03  # of the source's, that hold the name
# How many times as often as the other sources it uses the name: if that is part of its own, and if not.
SPELLED_RATIO, RATIO = 2.5, 8
SHARED_RATIO = 1.5  # under this, the others use a name about as often
EVEN = 0.75  # of the source's articles must be in topics, and in periods, where it has a quarter of its usual share


def find_own_names(
    text: Text, counts: csr_array, sources: pd.Categorical, strata: Sequence[NDArray[np.int64]] | None
) -> pd.DataFrame:
    """source, word, word_id and articles. `counts` is (articles, words), and `strata` has topics and periods.

    Such a name is one that a source uses far more than the others do, and that is either part of the source's name or
    spread evenly over the strata. Without strata, only the first kind is found.
    """
    names = np.flatnonzero(text.is_name & text.is_lexical & (text.counts >= MIN_ARTICLES))
    holds = csr_array(counts[:, names] > 0, dtype=np.float32)
    everywhere, sizes, found = holds.sum(0), np.bincount(sources.codes), []
    for code in np.flatnonzero((sizes >= MIN_ARTICLES) & (len(text) - sizes >= MIN_ARTICLES)):
        source, rows = sources.categories[code], np.flatnonzero(sources.codes == code)
        own = holds[rows]
        articles = own.sum(0)
        ratio = articles / len(rows) / ((everywhere - articles + 1) / (len(text) - len(rows)))
        for at in np.flatnonzero(
            (articles >= max(MIN_ARTICLES, MIN_SHARE * len(rows))) & (ratio >= SPELLED_RATIO)
        ):
            word = text.vocabulary[names[at]]
            if _is_part(word, source) or (
                strata is not None
                and ratio[at] >= RATIO
                and all(_is_even(own[:, [at]].toarray()[:, 0], codes[rows]) for codes in strata)
                and not _varies_a_shared_name(text, names[at], names[ratio < SHARED_RATIO])
            ):
                found.append((source, word, names[at], int(articles[at])))
    return pd.DataFrame(found, columns=["source", "word", "word_id", "articles"]).astype(
        {"word": "str", "word_id": int}
    )


def _is_part(word: str, source: str) -> bool:
    plain_word, plain_source = (
        re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", each.casefold())) for each in (word, source)
    )
    return len(plain_word) > 2 and plain_word in plain_source


def _varies_a_shared_name(text: Text, word: int, shared: NDArray[np.int64]) -> bool:
    """Whether it nearly always stands beside a name that all use, as Islamic does beside State: a choice of wording."""
    places = np.flatnonzero(text.words[1:-1] == word) + 1
    return any(
        np.bincount(text.words[places + step], minlength=len(text.counts))[shared].max(initial=0)
        > 0.8 * len(places)
        for step in (-1, 1)
    )


def _is_even(holds: NDArray[np.float32], codes: NDArray[np.int64]) -> bool:
    sizes = np.bincount(codes + 1)
    return bool(sizes[np.bincount(codes + 1, holds) >= sizes * holds.mean() / 4].sum() >= EVEN * len(holds))
