"""Counting terms by article: the matrix behind alignment, LSA and the classifier."""

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy.sparse import csr_array

from lexhouse.runtime.arrays import offsets, row_lengths


def article_terms(terms: NDArray[np.int32], starts: NDArray[np.int64], size: int) -> csr_array:
    """The (articles, size) matrix of counts. Terms outside 0 to size - 1 are left out."""
    lengths, columns, counts = _article_terms(terms, starts, size)
    pointers = offsets(lengths).astype(np.int32 if len(columns) < 2**31 else np.int64)
    return csr_array((counts, columns, pointers), shape=(len(lengths), size))


def inverse_frequencies(articles: int, holding: NDArray[np.integer]) -> NDArray[np.float64]:
    """idf = 1 + ln((1 + n) / (1 + df)), for terms that `holding` of the n `articles` have; as in scikit-learn."""
    return 1 + np.log((1 + articles) / (1 + holding))


def tf_idf(counts: csr_array, idf: NDArray[np.floating] | None = None, sublinear: bool = True) -> csr_array:
    """Turn (articles, terms) counts, in place, into unit rows of (1 + ln tf) · idf, or of tf · idf.

    Without `idf`, it is that of these articles.
    """
    if idf is None:
        idf = inverse_frequencies(counts.shape[0], counts.count_nonzero(axis=0))
    if sublinear:
        np.log(counts.data, out=counts.data)
        counts.data += 1
    counts.data *= idf.astype(counts.dtype)[counts.indices]
    counts.data /= np.repeat(row_lengths(counts).clip(1e-30).astype(counts.dtype), np.diff(counts.indptr))
    return counts


@njit(cache=True, nogil=True)
def _article_terms(
    terms: NDArray[np.int32], starts: NDArray[np.int64], size: int
) -> tuple[NDArray[np.int64], NDArray[np.int32], NDArray[np.float32]]:
    # The pages of these that are never written take no memory.
    columns, counts = np.empty(len(terms), np.int32), np.empty(len(terms), np.float32)
    lengths, slot = np.zeros(len(starts) - 1, np.int64), np.full(size, -1, np.int64)
    n = 0
    for article in range(len(lengths)):
        first = n
        for term in terms[starts[article] : starts[article + 1]]:
            if 0 <= term < size:
                if slot[term] < first:
                    slot[term], columns[n], counts[n] = n, term, 0
                    n += 1
                counts[slot[term]] += 1
        lengths[article] = n - first
    return lengths, columns[:n], counts[:n]
