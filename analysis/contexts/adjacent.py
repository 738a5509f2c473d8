"""The words just before and just after a word, as vectors. They carry its grammar and its phrases."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from lexhouse.analysis.design.contexts import Contexts, Usage
from lexhouse.runtime.arrays import unit_rows

DIMENSIONS = 32


def adjacent_vectors(pooled: NDArray[np.float32], counts: NDArray[np.int64]) -> NDArray[np.float32]:
    """(vocabulary, 32): the pooled vectors on their principal axes over all tokens, at unit length.

    Function words count in full here. A word without a pooled vector keeps its zeros.
    """
    is_known = pooled.any(1)
    shares = (counts * is_known).astype(np.float32)
    shares /= max(float(shares.sum()), 1)
    centred = (pooled - np.einsum("w,wd->d", shares, pooled)) * np.expand_dims(is_known, 1)
    axes = np.linalg.eigh((centred.T * shares) @ centred)[1][:, -DIMENSIONS:]
    return unit_rows(centred @ axes)


def adjacent_rows(usage: Usage, contexts: Contexts, vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    """For each of the usage's articles, the mean vector of the word before, followed by that of the word after."""
    return _means(contexts.words, contexts.starts, usage.places, usage.owners, usage.articles, vectors)


@njit(cache=True, nogil=True, fastmath=True)
def _means(
    words: NDArray[np.int32], starts: NDArray[np.int64], places: NDArray[np.uint32], owners: NDArray[np.int32],
    articles: NDArray[np.int32], vectors: NDArray[np.float32],
) -> NDArray[np.float32]:  # fmt: skip
    rows, i = np.zeros((len(articles), 2, DIMENSIONS), np.float32), 0
    for row, article in enumerate(articles):
        while owners[i] < article:
            i += 1
        first = i
        while i < len(places) and owners[i] == article:
            for side in range(2):
                at = np.int64(places[i]) + 2 * side - 1
                if starts[article] <= at < starts[article + 1] and words[at] >= 0:
                    word = words[at]
                    for x in range(DIMENSIONS):
                        rows[row, side, x] += vectors[word, x]
            i += 1
        share = np.float32(1 / (i - first))
        for side in range(2):
            for x in range(DIMENSIONS):
                rows[row, side, x] *= share
    return rows.reshape(len(articles), 2 * DIMENSIONS)
