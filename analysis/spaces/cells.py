"""Rewriting the cells of a large sparse matrix in double precision, a slab of rows at a time."""

from collections.abc import Callable

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy.sparse import csr_array

from lexhouse.runtime.arrays import stretches
from lexhouse.runtime.resources import in_parallel

Doubles = NDArray[np.float64]
Indices = NDArray[np.integer]
SLAB = 200_000


def _cells(matrix: csr_array, first: int, last: int) -> tuple[Doubles, Indices, Indices]:
    part = slice(matrix.indptr[first], matrix.indptr[last])
    rows = np.repeat(np.arange(first, last), np.diff(matrix.indptr[first : last + 1]))
    return matrix.data[part].astype(float), rows, matrix.indices[part]


def margins(matrix: csr_array, times_log: bool = False) -> tuple[Doubles, Doubles]:
    """The row sums and column sums of x, or of x ln x."""
    return _margins(matrix.indptr, matrix.indices, matrix.data, matrix.shape[1], times_log)


@njit(cache=True, nogil=True)
def _margins(
    pointers: Indices, indices: Indices, values: NDArray[np.float32], columns: int, times_log: bool
) -> tuple[Doubles, Doubles]:
    by_row, by_column = np.zeros(len(pointers) - 1), np.zeros(columns)
    for row in range(len(by_row)):
        total = 0.0
        for cell in range(pointers[row], pointers[row + 1]):
            value = np.float64(values[cell])
            if times_log:
                value *= 0.0 if value == 1 else np.log(value)
            total += value
            by_column[indices[cell]] += value
        by_row[row] = total
    return by_row, by_column


def entropies(matrix: csr_array, axis: int) -> Doubles:
    """−Σ p ln p of each row (axis 0) or column (axis 1), where p is a cell's share of it; 0 if it is empty."""
    totals = np.maximum(margins(matrix)[axis], 1)
    return np.log(totals) - margins(matrix, times_log=True)[axis] / totals


def rewritten(matrix: csr_array, rule: Callable[[Doubles, Indices, Indices], Doubles]) -> csr_array:
    """A new matrix of `rule(values, rows, columns)` for the non-zero cells, without those that become 0."""
    result = csr_array(
        (np.empty_like(matrix.data), matrix.indices.copy(), matrix.indptr.copy()), matrix.shape
    )

    def work(slab: tuple[int, int]) -> None:
        result.data[matrix.indptr[slab[0]] : matrix.indptr[slab[1]]] = rule(*_cells(matrix, *slab))

    list(in_parallel(work, stretches(matrix.indptr, SLAB)))
    result.eliminate_zeros()
    return result
