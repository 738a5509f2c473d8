"""Counting co-occurrences, once, for HAL, COALS and PPMI."""

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy.sparse import csr_array

from lexhouse.analysis.spaces.occurrences import Block, by_word
from lexhouse.runtime.arrays import offsets
from lexhouse.runtime.progress import progress
from lexhouse.runtime.resources import in_parallel, require_memory
from lexhouse.warehouse.text import Text


def count(text: Text, window: int, weights: str, *, rows: int, columns: int, both_sides: bool) -> csr_array:
    """P[a, b]: the sum of w(d) over every b that stands d ≤ window tokens before an a, in one article.

    w(d) is window + 1 − d, or 1 if `weights` is flat. With `both_sides` the result is P + Pᵀ. Only the first
    `rows` and `columns` words are counted, but the rest keep their places in the text.
    """
    weight = np.ones(window + 1) if weights == "flat" else window + 1.0 - np.arange(window + 1)

    def work(block: Block) -> tuple[NDArray[np.int64], NDArray[np.int32], NDArray[np.float32], int]:
        _, bounds, places, owners = block
        lengths, indices, values = _rows(
            text.words, text.starts, bounds, places, owners, weight, columns, both_sides
        )
        return lengths, indices.copy(), values.copy(), len(places)

    lengths, indices, values = [np.zeros(0, np.int64)], [np.zeros(0, np.int32)], [np.zeros(0, np.float32)]
    cells = 0
    with progress("Counting", text.counts[:rows].sum()) as advance:
        for *parts, done in in_parallel(work, by_word(text.words, text.starts, text.counts[:rows])):
            for whole, part in zip((lengths, indices, values), parts, strict=True):
                whole.append(part)  # type: ignore[attr-defined]
            cells += len(indices[-1])
            require_memory(text.words.nbytes + 20 * cells, "Counting co-occurrences")
            advance(done)
    pointers = offsets(np.concatenate(lengths)).astype(np.int32 if cells < 2**31 else np.int64)
    return csr_array((np.concatenate(values), np.concatenate(indices), pointers), shape=(rows, columns))


def corner(matrix: csr_array, rows: int, columns: int) -> csr_array:
    """The counts of the most frequent words, without a copy if that is all of them."""
    return matrix if matrix.shape == (rows, columns) else matrix[:rows, :columns]


@njit(cache=True, nogil=True)
def _rows(
    words: NDArray[np.int32],
    starts: NDArray[np.int64],
    bounds: NDArray[np.int64],
    places: NDArray[np.uint32],
    owners: NDArray[np.int32],
    weight: NDArray[np.floating],
    columns: int,
    both_sides: bool,
) -> tuple[NDArray[np.int64], NDArray[np.int32], NDArray[np.float32]]:
    window = len(weight) - 1
    most = min((len(bounds) - 1) * columns, 2 * window * len(places)) + 1
    indices, values = np.empty(most, np.int32), np.empty(most, np.float32)
    lengths, sums, n = np.zeros(len(bounds) - 1, np.int64), np.zeros(columns), 0
    for row in range(len(lengths)):
        first = n
        for i in range(bounds[row], bounds[row + 1]):
            at = np.int64(places[i])
            last = min(starts[owners[i] + 1], at + window + 1) if both_sides else at
            for other in range(max(starts[owners[i]], at - window), last):
                word = words[other]
                if word < columns and other != at:
                    indices[n] = word
                    n += sums[word] == 0
                    sums[word] += weight[abs(other - at)]
        for cell in range(first, n):
            values[cell], sums[indices[cell]] = sums[indices[cell]], 0
        lengths[row] = n - first
    return lengths, indices[:n], values[:n]
