"""A word's use as a trend measures it: its context, and beside that the word just before it and the one just after.

Searching for the turning point, and only within groups, costs much evidence. The two next words win that back: a
context sums ten words, so it all but drowns them, and they are what most changes of use alter first.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lexhouse.analysis.contexts.adjacent import adjacent_rows, adjacent_vectors
from lexhouse.analysis.design.contexts import Contexts, Usage
from lexhouse.analysis.design.sample import Prepared

LENGTH = 0.7  # of each neighbour's vector; a context has the length 1


@dataclass
class Uses:
    """`vectors` is (vocabulary, 32): what a word adds as a neighbour."""

    contexts: Contexts
    vectors: NDArray[np.float32]

    @property
    def width(self) -> int:
        return int(self.contexts.vectors.shape[1] + 2 * self.vectors.shape[1])

    def for_each[Result](
        self, words: NDArray[np.integer], work: Callable[[Usage], Result], step: str
    ) -> list[Result]:
        """As `Contexts.for_each`, with the mean vectors of the words before and after appended to each row."""

        def widened(usage: Usage) -> Result:
            rows = np.concatenate([usage.rows, adjacent_rows(usage, self.contexts, self.vectors)], axis=1)
            return work(Usage(usage.word, rows, usage.articles, usage.places, usage.owners))

        return self.contexts.for_each(words, widened, step)


def uses_of(prepared: Prepared) -> Uses:
    """Numbers and single letters add nothing: dates would change the neighbours of every word that has them."""
    text = prepared.text
    vectors = adjacent_vectors(prepared.pooled.vectors * text.is_lexical[:, None], text.counts)
    return Uses(prepared.contexts, (LENGTH * vectors).astype(np.float32))
