"""The words just before and just after a word, as vectors. They carry its grammar and its phrases."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from lexhouse.analysis.design.contexts import Contexts, Usage, fetch_ahead
from lexhouse.runtime.arrays import unit_rows
from lexhouse.runtime.lanes import WIDTH, fma, load, padded, splat, store

DIMENSIONS = 2 * WIDTH


def adjacent_vectors(pooled: NDArray[np.float32], counts: NDArray[np.int64]) -> NDArray[np.float32]:
    """(vocabulary, 32): the pooled vectors on their principal axes over all tokens, at unit length.

    Function words count in full here. A word without a pooled vector keeps its zeros.
    """
    is_known = pooled.any(1)
    shares = (counts * is_known).astype(np.float32)
    shares /= max(float(shares.sum()), 1)
    centred = (pooled - np.einsum("w,wd->d", shares, pooled)) * np.expand_dims(is_known, 1)
    axes = np.linalg.eigh((centred.T * shares) @ centred)[1][:, -DIMENSIONS:]
    vectors = padded(len(pooled), DIMENSIONS)
    vectors[:] = unit_rows(centred @ axes)
    return vectors


def adjacent_rows(usage: Usage, contexts: Contexts, vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    """For each of the usage's articles, the mean vector of the word before, followed by that of the word after."""
    return _means(contexts.words, contexts.starts, usage.places, usage.owners, usage.articles, vectors)


@njit(cache=True, nogil=True, error_model="numpy")
def _means(
    words: NDArray[np.int32], starts: NDArray[np.int64], places: NDArray[np.uint32], owners: NDArray[np.int32],
    articles: NDArray[np.int32], vectors: NDArray[np.float32],
) -> NDArray[np.float32]:  # fmt: skip
    rows, i, zero = np.empty((len(articles), 2 * DIMENSIONS), np.float32), 0, splat(0)
    for row, article in enumerate(articles):
        while owners[i] < article:
            i += 1
        first, a, b, c, d = i, zero, zero, zero, zero
        while i < len(places) and owners[i] == article:
            fetch_ahead(words, places, i)
            at = np.int64(places[i])
            if at > starts[article] and words[at - 1] >= 0:
                before = words[at - 1] * DIMENSIONS
                a, b = (
                    fma(splat(1), load(vectors, before), a),
                    fma(splat(1), load(vectors, before + WIDTH), b),
                )
            if at + 1 < starts[article + 1] and words[at + 1] >= 0:
                after = words[at + 1] * DIMENSIONS
                c, d = fma(splat(1), load(vectors, after), c), fma(splat(1), load(vectors, after + WIDTH), d)
            i += 1
        for part, lanes in enumerate((a, b, c, d)):
            store(rows, (4 * row + part) * WIDTH, fma(splat(1 / (i - first)), lanes, zero))
    return rows
