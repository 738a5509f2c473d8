"""The occurrences that show best how each side uses a word."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from lexhouse.analysis.design.contexts import Contexts, Usage, mean_contexts

TYPICAL = 5


def typical_places(usage: Usage, contexts: Contexts, in_b: NDArray[np.bool_]) -> NDArray[np.int64]:
    """(sides, 5) places, best first: those nearest to their own side's mean and furthest from the other's.

    The articles are chosen by their mean contexts, and then the best occurrence in each.
    """
    where = contexts.words, contexts.starts, usage.places, usage.owners
    return _typical(*where, contexts.vectors, usage.rows, usage.articles, in_b)


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _typical(
    words: NDArray[np.int32], starts: NDArray[np.int64], places: NDArray[np.uint32], owners: NDArray[np.int32],
    vectors: NDArray[np.float32], rows: NDArray[np.float32], articles: NDArray[np.int32], in_b: NDArray[np.bool_],
) -> NDArray[np.int64]:  # fmt: skip
    width = rows.shape[1]
    sums, sizes, directions = np.zeros((2, width), np.float32), np.zeros(2), np.empty((2, width), np.float32)
    for row in range(len(rows)):
        side = int(in_b[articles[row]])
        sizes[side] += 1
        for x in range(width):
            sums[side, x] += rows[row, x]
    for side in range(2):
        for x in range(width):
            directions[side, x] = 2 * sums[side, x] / sizes[side] - sums[1 - side, x] / sizes[1 - side]
    best, fits = np.full((2, TYPICAL + 1), articles[0]), np.full((2, TYPICAL + 1), -1e9)
    for row in range(len(rows)):
        side, rank = int(in_b[articles[row]]), TYPICAL
        fit = _dot(rows, row, directions, side)
        while rank and fits[side, rank - 1] < fit:
            best[side, rank], fits[side, rank] = best[side, rank - 1], fits[side, rank - 1]
            rank -= 1
        best[side, rank], fits[side, rank] = articles[row], fit
    found = np.empty((2, TYPICAL), np.int64)
    for side in range(2):
        for rank in range(TYPICAL):
            first = last = np.searchsorted(owners, best[side, rank])
            while last < len(owners) and owners[last] == owners[first]:
                last += 1
            own, highest = np.empty((last - first, width), np.float32), np.float32(-1e9)
            known = mean_contexts(words, starts, places[first:last], owners[first:last], vectors, False, own)
            for row in range(len(known)):
                fit = _dot(own, row, directions, side)
                if fit > highest:
                    found[side, rank], highest = places[first + known[row]], fit
    return found


@njit(inline="always")
def _dot(one: NDArray[np.float32], row: int, other: NDArray[np.float32], other_row: int) -> np.float32:
    product = np.float32(0)
    for x in range(one.shape[1]):
        product += one[row, x] * other[other_row, x]
    return product
