"""Terms, by which polarisation and slant tell sides apart: content words, and pairs of them that stand together."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack

from lexhouse.analysis.wording.expressions import adjacency
from lexhouse.warehouse.article_terms import article_terms, holding_articles
from lexhouse.warehouse.text import Text

MIN_HOLDING = 20  # articles, or a fifth of them if that is fewer


@dataclass
class Terms:
    """`counts` is (articles, terms)."""

    names: NDArray[np.object_]
    counts: csr_array


def count_terms(text: Text, words: NDArray[np.int32], only: NDArray[np.bool_] | None = None) -> Terms:
    """The terms that 20 articles hold. Names are none: they tell what a text is about, and who wrote it.

    `words` are the text's, with -1 for those to leave out. With `only`, a term must have one of those words.
    """
    size, least = len(text.vocabulary), min(MIN_HOLDING, len(text) // 5)
    is_fit = np.append(text.is_content & ~text.is_name & (text.counts >= least), False)
    is_wanted = is_fit[:-1] if only is None else is_fit[:-1] & only
    fits = is_fit[words]
    fits[:-1] &= fits[1:]
    places = np.flatnonzero(fits & adjacency(text))
    places = places[is_wanted[words[places]] | is_wanted[words[places + 1]]]
    pairs, pair_ids = np.unique(
        words[places].astype(np.int64) * size + words[places + 1], return_inverse=True
    )
    of_pairs = article_terms(pair_ids.astype(np.int32), np.searchsorted(places, text.starts), len(pairs))
    of_words = article_terms(words, text.starts, size)
    common = np.flatnonzero(holding_articles(of_pairs) >= least)
    single = np.flatnonzero(is_wanted & (holding_articles(of_words) >= least))
    spelled = np.array(text.vocabulary, object)
    names = np.concatenate(
        [spelled[single], spelled[pairs[common] // size] + " " + spelled[pairs[common] % size]]
    )
    return Terms(names, hstack([of_words[:, single], of_pairs[:, common]], format="csr"))
