"""Keywords: whether one side uses a word more often, under the same design as the context test."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lexhouse.analysis.design.sample import Prepared
from lexhouse.analysis.design.shares import compare_shares
from lexhouse.settings import MIN_ARTICLES, MIN_GROUPS
from lexhouse.warehouse.article_terms import article_terms, holders


def compare_frequencies(prepared: Prepared, only: NDArray[np.bool_] | None = None) -> pd.DataFrame:
    """The rows of `keyword_tests`, with the word as its id, for the words in 10 articles and 5 groups in all.

    The weighted log ratio is log₂(A's frequency / B's), with 0.5 for a count of 0.
    """
    text, design, contexts = prepared.text, prepared.design, prepared.contexts
    size, codes = len(text.vocabulary), np.arange(len(text)) if design.groups is None else design.groups.codes
    order = np.argsort(codes, kind="stable")
    articles, groups = holders(contexts.words, text.starts, size, np.column_stack([order, codes[order]])).T
    is_tested = text.is_lexical & (articles >= MIN_ARTICLES) & (groups >= MIN_GROUPS)
    words = np.flatnonzero(is_tested if only is None else is_tested & only)
    counts = article_terms(contexts.words, text.starts, size, words)
    lengths = np.diff(text.starts) - np.diff(np.searchsorted(np.flatnonzero(contexts.words < 0), text.starts))
    table = compare_shares(design, counts, lengths.astype(np.float32), prepared.seed)
    least = 0.5 / np.maximum(np.bincount(design.in_b, lengths), 1)
    ratio = np.log2(table["share_a"].clip(lower=least[0]) / table["share_b"].clip(lower=least[1]))
    columns = {"word": words, "weighted_log_ratio": ratio, "keyness_z": table["z"]}
    return pd.DataFrame(columns | {"keyness_p": table["p"], "keyness_q": table["q"]}).dropna()
