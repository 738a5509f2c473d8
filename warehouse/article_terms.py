"""Counting terms by article: the matrix behind alignment, LSA and the classifier."""

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy.sparse import csr_array

from lexhouse.runtime.arrays import offsets


def article_terms(terms: NDArray[np.int32], starts: NDArray[np.int64], size: int) -> csr_array:
    """The (articles, size) matrix of counts. Terms outside 0 to size - 1 are left out."""
    lengths, columns, counts = _article_terms(terms, starts, size)
    pointers = offsets(lengths).astype(np.int32 if len(columns) < 2**31 else np.int64)
    return csr_array((counts, columns, pointers), shape=(len(lengths), size))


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
