"""Sparse matrices times a dense one, on all threads."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy.sparse import csr_array

from lexhouse.runtime.arrays import stretches
from lexhouse.runtime.lanes import WIDTH, fma, load, padded, prefetch, splat, store
from lexhouse.runtime.resources import in_parallel

Matrix = NDArray[np.float32]
PANEL = 4 * WIDTH  # columns multiplied at once: their sums stay in registers, and their rows in cache
BAND = 2**15  # rows of a panel that are read at once


def product(
    factors: list[csr_array], dense: Matrix, advance: Callable[[float], None] = lambda _: None
) -> Matrix:
    """Multiply by each factor in turn, a panel of columns at a time, so that no middle result is ever whole.

    If `dense` has too few rows, the missing ones count as zeros.
    """
    result = np.empty((factors[-1].shape[0], dense.shape[1]), np.float32)
    panels = [padded(factors[0].shape[1], PANEL), *(padded(factor.shape[0], PANEL) for factor in factors)]
    for first in range(0, dense.shape[1], PANEL):
        width = min(PANEL, dense.shape[1] - first)
        panels[0][: len(dense), :width] = dense[:, first : first + width]
        for factor, source, target in zip(factors, panels, panels[1:], strict=False):
            _multiply(factor, source, target)
        result[:, first : first + width] = panels[-1][:, :width]
        advance(width)
    return result


def _multiply(factor: csr_array, source: Matrix, target: Matrix) -> None:
    """A band of the source's rows at a time, which stays in cache. That pays where a row's indices ascend."""
    target[:] = 0
    cursors, parts = factor.indptr[:-1].copy(), stretches(factor.indptr, max(10**6, factor.nnz // 64))
    for limit in range(BAND, len(source) + BAND, BAND):
        work = partial(
            _add_band, cursors, factor.indptr[1:], factor.indices, factor.data, source, target, limit
        )
        list(in_parallel(work, parts))


@njit(cache=True, nogil=True)
def _add_band(
    cursors: NDArray[np.int32],
    ends: NDArray[np.int32],
    indices: NDArray[np.int32],
    values: Matrix,
    source: Matrix,
    target: Matrix,
    limit: int,
    rows: tuple[int, int],
) -> None:
    """Go on through each row's cells, up to the first whose index reaches `limit`."""
    for row in range(rows[0], rows[1]):
        cell, own = cursors[row], row * PANEL
        if cell == ends[row] or indices[cell] >= limit:
            continue
        a, b = load(target, own), load(target, own + WIDTH)
        c, d = load(target, own + 2 * WIDTH), load(target, own + 3 * WIDTH)
        while cell < ends[row] and indices[cell] < limit:
            coming = indices[min(cell + 12, len(indices) - 1)] * PANEL
            for x in range(0, PANEL, WIDTH):
                prefetch(source, coming + x)
            value, at = splat(values[cell]), indices[cell] * PANEL
            a, b = fma(value, load(source, at), a), fma(value, load(source, at + WIDTH), b)
            c, d = fma(value, load(source, at + 2 * WIDTH), c), fma(value, load(source, at + 3 * WIDTH), d)
            cell += 1
        cursors[row] = cell
        for x, sums in enumerate((a, b, c, d)):
            store(target, own + x * WIDTH, sums)
