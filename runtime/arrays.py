"""Small operations on arrays that every layer needs: runs of items, and the lengths of rows."""

from itertools import pairwise
from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray


def offsets(lengths: NDArray[np.integer]) -> NDArray[np.int64]:
    """Where each of some runs starts, and then the total length."""
    starts = np.zeros(len(lengths) + 1, np.int64)
    starts[1:] = lengths
    return np.cumsum(starts, out=starts)


def stretches(
    starts: NDArray[np.integer], size: int, first: int = 0, last: int | None = None
) -> list[tuple[int, int]]:
    """The runs with these `offsets`, or those from `first` up to `last`, in groups of about `size` items."""
    last = len(starts) - 1 if last is None else last
    inner = np.searchsorted(starts, np.arange(starts[first], starts[last], size)).clip(first, last)
    return list(pairwise(np.unique([first, *inner, last]).tolist()))


def ranges(firsts: NDArray[np.integer], lengths: NDArray[np.integer]) -> NDArray[np.int64]:
    """The concatenation of `arange(first, first + length)` for each pair."""
    starts = offsets(lengths)
    result = np.repeat(firsts - starts[:-1], lengths)
    result += np.arange(starts[-1])
    return result


def row_lengths(matrix: Any) -> NDArray[np.float64]:
    """The Euclidean length of each row, dense or sparse, summed in doubles."""
    return np.sqrt(_squares(*cells_of(matrix)))


def cells_of(matrix: Any) -> tuple[NDArray[np.float32], NDArray[np.int64]]:
    """All the values, and where each row starts among them."""
    if not isinstance(matrix, np.ndarray):
        return matrix.data, matrix.indptr.astype(np.int64)
    return matrix.ravel(), np.arange(len(matrix) + 1) * matrix.shape[1]


@njit(cache=True, nogil=True, fastmath=True)
def _squares(values: NDArray[np.float32], pointers: NDArray[np.int64]) -> NDArray[np.float64]:
    sums = np.zeros(len(pointers) - 1)
    for row in range(len(sums)):
        for value in values[pointers[row] : pointers[row + 1]]:
            sums[row] += np.float64(value) * value
    return sums


def unit_rows(matrix: NDArray[np.floating]) -> NDArray[Any]:
    """A dense matrix with each row scaled to length 1. A row of zeros stays so."""
    return matrix / np.maximum(np.linalg.norm(matrix, axis=-1, keepdims=True), 1e-30)


def nearest(
    unit: NDArray[np.floating], rows: NDArray[np.integer], k: int
) -> tuple[NDArray[np.intp], NDArray[Any]]:
    """For these rows of a matrix of unit rows, the k others with the highest cosine, and those cosines; best first."""
    cosines, k = unit[rows] @ unit.T, min(k, len(unit) - 1)
    cosines[np.arange(len(rows)), rows] = -np.inf
    best = np.argpartition(cosines, -k)[:, len(unit) - k :]
    best = np.take_along_axis(best, np.argsort(-np.take_along_axis(cosines, best, 1)), 1)
    return best, np.take_along_axis(cosines, best, 1)
