"""How expressions are used, blind to the sides: what each means, and which words stand next to it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from lexhouse.analysis.design.contexts import WINDOW
from lexhouse.analysis.design.sample import Prepared
from lexhouse.analysis.wording.expressions import Expressions
from lexhouse.runtime.arrays import offsets, ranges, unit_rows

SAMPLE = 300  # occurrences of an expression
RIDGE = 1e-3


@dataclass
class Profiles:
    """A unit row for each expression.

    `before` and `after` have the square root of each word's share of the places next to it, with punctuation as one
    more word. So the product of two rows is Bhattacharyya's overlap: 1 for the same neighbours, 0 for none in common.
    `before_article` looks past a function word that an expression mostly follows, as "the" in "the Pentagon".
    """

    meanings: NDArray[np.float32]
    before: csr_array
    after: csr_array
    before_article: csr_array


def profiles_of(
    prepared: Prepared, expressions: Expressions, goes_on: NDArray[np.bool_], chosen: NDArray[np.int64]
) -> Profiles:
    """The profiles of the `chosen` expressions, from an even sample of their occurrences.

    The pooled space has no vectors for runs of words. So a linear map from the mean contexts of single words to their
    vectors is fitted, and applied to all (Khodak et al. 2018). A single word adds its own vector to that.
    """
    words, size = prepared.contexts.words, len(prepared.text.vocabulary)
    counts, lengths = expressions.counts[chosen], expressions.lengths[chosen]
    taken = np.minimum(counts, SAMPLE)
    row = np.repeat(np.arange(len(chosen)), taken)
    nth = ranges(np.zeros_like(taken), taken) * counts[row] // taken[row]
    firsts = expressions.places[expressions.bounds[chosen][row] + nth]
    lasts = firsts + lengths[row] - 1

    def shares(neighbours: NDArray[np.int32], each: int = 1) -> csr_array:
        parts = np.repeat((1 / taken).astype(np.float32), taken * each), neighbours % (size + 1)
        return csr_array((*parts, offsets(taken * each)), (len(chosen), size + 1))

    def mean(rows: csr_array, vectors: NDArray[np.float32]) -> NDArray[np.float32]:
        return np.asarray(rows @ np.pad(vectors, ((0, 1), (0, 0))))

    def adjacent(neighbours: NDArray[np.int32]) -> csr_array:
        rows = shares(neighbours)
        rows.sum_duplicates()
        return rows

    previous, earlier = (np.where(goes_on[firsts - step], words[firsts - step], -1) for step in (1, 2))
    before = adjacent(previous)
    after = adjacent(np.where(goes_on[lasts], words.take(lasts + 1, mode="clip"), -1))
    usual, is_usual = np.full(len(chosen), -1), np.flatnonzero(before.data > 0.5)
    usual[np.repeat(np.arange(len(chosen)), np.diff(before.indptr))[is_usual]] = before.indices[is_usual]
    is_article: NDArray[np.bool_] = (
        (previous == usual[row]) & (previous >= 0) & ~prepared.text.is_content.take(previous)
    )
    before_article = adjacent(np.where(is_article, earlier, previous))
    steps = range(1, WINDOW + 1)
    window = [words.take(at, mode="clip") for step in steps for at in (firsts - step, lasts + step)]
    around = mean(shares(np.stack(window, 1).ravel(), 2 * WINDOW), prepared.contexts.vectors)

    is_single = np.equal(lengths, 1)
    singles = [expressions.words[each][0] for each in chosen[is_single]]
    vectors = prepared.pooled.vectors
    vectors = unit_rows(vectors - vectors[singles].mean(0) * np.any(vectors, axis=1, keepdims=True))
    contexts = np.hstack([around, mean(before, vectors), mean(after, vectors)])
    contexts -= contexts[is_single].mean(0)
    weighted = contexts[is_single].T * taken[is_single].astype(np.float32)
    squares = weighted @ contexts[is_single]
    squares += np.eye(len(squares)) * (RIDGE * np.trace(squares) / len(squares) + 1e-9)
    meanings = unit_rows(contexts @ np.linalg.solve(squares, weighted @ vectors[singles]))
    meanings[is_single] = unit_rows(meanings[is_single] + vectors[singles])
    return Profiles(meanings.astype(np.float32), before.sqrt(), after.sqrt(), before_article.sqrt())
