"""How expressions are used, blind to the sides: what each means, and which words stand next to it."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from lexhouse.analysis.design.contexts import WINDOW, fetch_ahead
from lexhouse.analysis.design.sample import Prepared
from lexhouse.analysis.wording.expressions import Expressions
from lexhouse.runtime.arrays import offsets, ranges, row_lengths, unit_rows
from lexhouse.runtime.products import product
from lexhouse.runtime.resources import in_parallel
from lexhouse.warehouse.article_terms import article_terms

SAMPLE = 300  # occurrences of an expression
RIDGE = 1e-3
BLOCK, AT_ONCE = 500, 10_000  # expressions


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
    lengths, taken = expressions.lengths[chosen], np.minimum(expressions.counts[chosen], SAMPLE)
    windows, blocks = [], []
    for part in _parts(chosen, AT_ONCE):  # their windows take much memory
        found = list(in_parallel(partial(_neighbours, prepared, expressions, goes_on), _parts(part, BLOCK)))
        windows.append(
            product([vstack([each[0] for each in found], format="csr")], prepared.contexts.vectors)
        )
        blocks += [each[1:] for each in found]
    before, after, before_article = (vstack(each, format="csr") for each in zip(*blocks, strict=True))

    is_single = np.equal(lengths, 1)
    singles = [expressions.words[each][0] for each in chosen[is_single]]
    vectors = prepared.pooled.vectors - prepared.pooled.vectors[singles].mean(0)
    vectors *= (prepared.pooled.vectors.any(1) / row_lengths(vectors).clip(1e-30)).astype(np.float32)[:, None]
    contexts = np.hstack([np.vstack(windows), product([before], vectors), product([after], vectors)])
    contexts -= contexts[is_single].mean(0)
    weighted = contexts[is_single].T * taken[is_single].astype(np.float32)
    squares = weighted @ contexts[is_single]
    squares += np.eye(len(squares)) * (RIDGE * np.trace(squares) / len(squares) + 1e-9)
    meanings = unit_rows(contexts @ np.linalg.solve(squares, weighted @ vectors[singles]))
    meanings[is_single] = unit_rows(meanings[is_single] + vectors[singles])
    for rows in (before, after, before_article):
        np.sqrt(rows.data, out=rows.data)
    return Profiles(meanings.astype(np.float32), before, after, before_article)


def _parts(items: NDArray[np.int64], size: int) -> list[NDArray[np.int64]]:
    return np.array_split(items, len(items) // size + 1)


def _neighbours(
    prepared: Prepared, expressions: Expressions, goes_on: NDArray[np.bool_], chosen: NDArray[np.int64]
) -> tuple[csr_array, csr_array, csr_array, csr_array]:
    """How often each word stands, per occurrence: in the window, before, after, and before the usual article.

    Each is (chosen, vocabulary + 1). The last column is for punctuation, and for text that is left out.
    """
    size, counts = len(prepared.text.vocabulary), expressions.counts[chosen]
    taken = np.minimum(counts, SAMPLE)
    row = np.repeat(np.arange(len(chosen)), taken)
    nth = ranges(np.zeros_like(taken), taken) * counts[row] // taken[row]
    firsts = expressions.places[expressions.bounds[chosen][row] + nth].astype(np.uint32)
    window, (earlier, previous, following) = _around(
        prepared.contexts.words, goes_on, firsts, expressions.lengths[chosen][row], size
    )

    def shares(neighbours: NDArray[np.int32], each: int = 1) -> csr_array:
        rows = article_terms(neighbours, offsets(taken * each), size + 1)
        rows.data /= np.repeat(taken.astype(np.float32), np.diff(rows.indptr))
        return rows

    before = shares(previous)
    usual, is_usual = np.full(len(chosen), -1), np.flatnonzero(before.data > 0.5)
    usual[np.searchsorted(before.indptr, is_usual, "right") - 1] = before.indices[is_usual]
    is_article = (previous == usual[row]) & ~np.append(prepared.text.is_content, True)[previous]
    return (
        shares(window, 2 * WINDOW),
        before,
        shares(following),
        shares(np.where(is_article, earlier, previous)),
    )


@njit(cache=True, nogil=True)
def _around(
    words: NDArray[np.int32], goes_on: NDArray[np.bool_], firsts: NDArray[np.uint32], lengths: NDArray[np.int64],
    none: int,
) -> tuple[NDArray[np.int32], NDArray[np.int32]]:  # fmt: skip
    """The 10 words around each occurrence, in one array; and rows of the words 2 before, 1 before and 1 after."""
    window, beside = np.empty(2 * WINDOW * len(firsts), np.int32), np.empty((3, len(firsts)), np.int32)
    for i in range(len(firsts)):
        fetch_ahead(words, firsts, i)
        fetch_ahead(goes_on, firsts, i)
        first, own = np.int64(firsts[i]), 2 * WINDOW * i
        last = first + lengths[i] - 1
        for step in range(WINDOW):
            left, right = (
                words[first - 1 - step if first > step else 0],
                words[min(last + 1 + step, len(words) - 1)],
            )
            window[own + 2 * step] = left if left >= 0 else none
            window[own + 2 * step + 1] = right if right >= 0 else none
        beside[0, i] = window[own + 2] if goes_on[first - 2] else none
        beside[1, i] = window[own] if goes_on[first - 1] else none
        beside[2, i] = window[own + 1] if goes_on[last] else none
    return window, beside
