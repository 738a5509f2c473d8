"""Where each word stands in a text."""

from collections.abc import Iterator

import numpy as np
from numba import njit
from numpy.typing import NDArray

from lexhouse.runtime.arrays import offsets, stretches
from lexhouse.runtime.resources import limits

# Word `first + i` stands at `places[bounds[i]:bounds[i + 1]]`, and `owners` gives the article of each place.
Block = tuple[int, NDArray[np.int64], NDArray[np.uint32], NDArray[np.int32]]


def by_word(
    words: NDArray[np.int32],
    starts: NDArray[np.int64],
    counts: NDArray[np.int64],
    size: int = 200_000,
    place_of: NDArray[np.int32] | None = None,
) -> Iterator[Block]:
    """Blocks of about `size` places, for the words whose exact `counts` are given, in order.

    Those are the first words, or else those to which `place_of` gives a place among the counts; it ends in a -1.
    The text is scanned once for as many blocks as the memory limit has room for.
    """
    bounds = offsets(counts)
    for first, last in stretches(bounds, limits().memory // 128):
        places, owners = _index(words, starts, place_of, first, bounds[first : last + 1] - bounds[first])
        for low, high in stretches(bounds, size, first, last):
            part = slice(bounds[low] - bounds[first], bounds[high] - bounds[first])
            yield low, bounds[low : high + 1] - bounds[low], places[part], owners[part]


@njit(cache=True, nogil=True)
def _index(
    words: NDArray[np.int32],
    starts: NDArray[np.int64],
    place_of: NDArray[np.int32] | None,
    first: int,
    bounds: NDArray[np.int64],
) -> tuple[NDArray[np.uint32], NDArray[np.int32]]:
    places, owners, free = np.empty(bounds[-1], np.uint32), np.empty(bounds[-1], np.int32), bounds.copy()
    for article in range(len(starts) - 1):
        for at in range(starts[article], starts[article + 1]):
            word = (words[at] if place_of is None else place_of[words[at]]) - first
            if 0 <= word < len(bounds) - 1:
                places[free[word]], owners[free[word]] = at, article
                free[word] += 1
    return places, owners
