"""A word's use as a trend measures it: its context, and beside that the word just before it and the one just after.

Searching for the turning point, and only within groups, costs much evidence. The two next words win that back: a
context sums ten words, so it all but drowns them, and they are what most changes of use alter first.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numba import njit
from numpy.typing import NDArray

from lexhouse.analysis.design.contexts import Contexts, Result, Usage
from lexhouse.analysis.design.sample import Prepared
from lexhouse.runtime.arrays import unit_rows

DIMENSIONS, LENGTH = 32, 0.7  # of each neighbour's vector; a context has the length 1


@dataclass
class Uses:
    """`vectors` is (vocabulary, 32): what a word adds as a neighbour."""

    contexts: Contexts
    vectors: NDArray[np.float32]

    @property
    def width(self) -> int:
        return int(self.contexts.vectors.shape[1] + 2 * self.vectors.shape[1])

    def for_each(
        self, words: NDArray[np.integer], work: Callable[[Usage], Result], step: str
    ) -> list[Result]:
        """As `Contexts.for_each`, with the mean vectors of the words before and after appended to each row."""
        text = self.contexts.words, self.contexts.starts

        def widened(usage: Usage) -> Result:
            beside = _beside(*text, usage.places, usage.owners, usage.articles, self.vectors)
            return work(replace(usage, rows=np.hstack([usage.rows, beside])))

        return self.contexts.for_each(words, widened, step)


def uses_of(prepared: Prepared) -> Uses:
    """A neighbour's vector is its pooled one, on the principal axes of the text. Numbers and letters add none."""
    text, pooled = prepared.text, prepared.pooled.vectors
    known = np.flatnonzero(pooled.any(1) & text.is_lexical)
    weights, vectors = text.counts[known].astype(np.float32), np.zeros((len(pooled), DIMENSIONS), np.float32)
    centred = pooled[known] - weights @ pooled[known] / max(weights.sum(), 1)
    axes = np.linalg.eigh(centred.T @ (centred * weights[:, None]))[1][:, -DIMENSIONS:]
    vectors[known] = LENGTH * unit_rows(centred @ axes)
    return Uses(prepared.contexts, vectors)


@njit(cache=True, nogil=True, fastmath=True)
def _beside(
    words: NDArray[np.int32], starts: NDArray[np.int64], places: NDArray[np.uint32], owners: NDArray[np.int32],
    articles: NDArray[np.int32], vectors: NDArray[np.float32],
) -> NDArray[np.float32]:  # fmt: skip
    width, end = vectors.shape[1], 0
    rows = np.zeros((len(articles), 2 * width), np.float32)
    for row, article in enumerate(articles):
        while owners[end] < article:
            end += 1
        first = end
        while end < len(owners) and owners[end] == article:
            end += 1
        share = np.float32(1 / (end - first))
        for i in range(first, end):
            for side in range(2):
                at = np.int64(places[i]) + 2 * side - 1
                if starts[article] <= at < starts[article + 1] and words[at] >= 0:
                    for x in range(width):
                        rows[row, side * width + x] += share * vectors[words[at], x]
    return rows
