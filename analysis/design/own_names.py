"""The names by which a source refers to itself (told CNN, a Fox News poll), learned from the text."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lexhouse.analysis.design.contexts import WINDOW
from lexhouse.runtime.arrays import ranges
from lexhouse.warehouse.article_terms import article_terms
from lexhouse.warehouse.text import Text

MIN_ARTICLES, MIN_SHARE = 10, 0.03  # of the source's, that hold the name
# How many times as often as the other sources it uses the name: if that is part of its own, and if not.
SPELLED_RATIO, RATIO = 2.5, 8
SIZEABLE = 30  # articles, for a source to show how evenly it uses a name
SHARED_RATIO = 1.5  # under this, the others use a name about as often
EVEN = 0.75  # of the source's articles must be in topics, and in periods, where it has a quarter of its usual share


def find_own_names(
    text: Text, sources: pd.Categorical, strata: Sequence[NDArray[np.int64]] | None
) -> pd.DataFrame:
    """source, word, word_id and articles. `strata` has topics and periods.

    Such a name is one that a source uses far more than the others do. Either it is part of the source's name, or no
    other source comes near, and it is spread evenly over the strata. Without strata, only the first kind is found.
    """
    names = np.flatnonzero(text.is_name & text.is_lexical & (text.counts >= MIN_ARTICLES))
    holds, sizes = article_terms(text.words, text.starts, len(text.counts), names), np.bincount(sources.codes)
    holds.data[:] = 1
    large = np.flatnonzero((sizes >= MIN_ARTICLES) & (len(text) - sizes >= MIN_ARTICLES))
    members = [np.flatnonzero(sources.codes == code) for code in large]
    articles = np.array([holds[rows].sum(0) for rows in members]).reshape(len(large), len(names))
    shares, others = (
        articles / sizes[large, None],
        (holds.sum(0) - articles + 1) / (len(text) - sizes[large, None]),
    )
    ratios, found = shares / others, []
    for row, at in np.argwhere(
        (articles >= MIN_ARTICLES) & (shares >= MIN_SHARE) & (ratios >= SPELLED_RATIO)
    ):
        source, word, rows = sources.categories[large[row]], text.vocabulary[names[at]], members[row]
        rivals = np.delete(shares[:, at] * (sizes[large] >= SIZEABLE), row)
        if _is_part(word, source) or (
            strata is not None
            and min(ratios[row, at], shares[row, at] / rivals.max(initial=1e-9)) >= RATIO
            and articles[row, at] >= SIZEABLE
            and word.isalnum()
            and _is_even(holds[rows][:, [at]].toarray()[:, 0], [codes[rows] for codes in strata])
            and not _is_wording(text, names[at], names[ratios[row] < SHARED_RATIO])
        ):
            found.append((source, word, names[at], int(articles[row, at])))
    table = pd.DataFrame(found, columns=["source", "word", "word_id", "articles"])
    return table.astype({"word": "str", "word_id": int})


def _is_even(holds: NDArray[np.float32], strata: Sequence[NDArray[np.int64]]) -> bool:
    """A source that keeps to one topic would have all of that topic's names evenly, so it has none."""
    sizes = [np.bincount(codes + 1) for codes in strata]
    return 2 * int(sizes[0].max()) <= len(holds) and all(
        size[np.bincount(codes + 1, holds) >= size * holds.mean() / 4].sum() >= EVEN * len(holds)
        for codes, size in zip(strata, sizes, strict=True)
    )


def _is_part(word: str, source: str) -> bool:
    plain_word, plain_source = (
        re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", each.casefold())) for each in (word, source)
    )
    return len(plain_word) > 2 and plain_word in plain_source


def near_own_names(text: Text, sources: pd.Categorical, own_names: pd.DataFrame) -> NDArray[np.int64]:
    """The places of the words that stand within a context's window of their own source's name."""
    if own_names.empty:
        return np.zeros(0, np.int64)
    places = np.flatnonzero(np.isin(np.arange(len(text.counts)), own_names["word_id"])[text.words])
    articles = np.searchsorted(text.starts, places, "right") - 1
    pairs = (
        sources.categories.get_indexer(pd.Index(own_names["source"])) * len(text.counts)
        + own_names["word_id"]
    )
    is_own = np.isin(sources.codes[articles].astype(np.int64) * len(text.counts) + text.words[places], pairs)
    first = np.maximum(places - WINDOW, text.starts[articles])[is_own]
    return ranges(first, np.minimum(places + WINDOW + 1, text.starts[articles + 1])[is_own] - first)


def _is_wording(text: Text, word: int, shared: NDArray[np.int64]) -> bool:
    """Whether it nearly always stands beside one name that all use (Islamic State), or beside a number (Sept. 11)."""
    places = np.flatnonzero(text.words[1:-1] == word) + 1
    beside = (np.bincount(text.words[places + step], minlength=len(text.counts)) for step in (-1, 1))
    return any(max(n[shared].max(initial=0), n[~text.is_lexical].sum()) > 0.8 * len(places) for n in beside)
