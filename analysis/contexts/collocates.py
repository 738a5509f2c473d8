"""Which neighbouring words set one side's use of a word apart."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from lexhouse.analysis.design.contexts import WINDOW, fetch_ahead

KEPT = 10
MIN_ARTICLES = 3
# G² at p = 0.05 for a collocate, and at p = 0.001 for a phrase.
COLLOCATE_BAR, PHRASE_BAR = 3.84, 10.83


@njit(cache=True, nogil=True, error_model="numpy")
def distinctive(
    words: NDArray[np.int32],
    starts: NDArray[np.int64],
    places: NDArray[np.uint32],
    owners: NDArray[np.int32],
    in_b: NDArray[np.bool_],
    is_content: NDArray[np.bool_],
    x_log_x: NDArray[np.float64],
    scratch: NDArray[np.int32],
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Compare, between the sides, the shares of the word's articles in which each content word is near it.

    Returns rows of (side, rank, collocate, articles in A, articles in B), by G²; and the adjacent word
    whose share differs most, as (word, -1 if before or 1 if after, side), with word -1 if none does.
    `x_log_x` has x ln x for each number of articles. `scratch` is (3 × vocabulary, 3) zeros, and is left so.
    """
    touched = np.empty(min(len(scratch), len(places) * (2 * WINDOW + 2)) + 1, np.uint32)
    keys, n, sizes = np.empty(2 * WINDOW + 3, np.uint32), np.uint64(0), np.zeros(2, np.int64)
    for i in range(len(places)):  # no branch depends on a word, which the processor could not foresee
        fetch_ahead(words, places, i)
        at, article = np.int64(places[i]), owners[i]
        side, own, k = int(in_b[article]), words[at], np.uint64(0)
        sizes[side] += (i == 0) | (article != owners[i - 1])
        for other in range(max(starts[article], at - WINDOW), min(starts[article + 1], at + WINDOW + 1)):
            word = words[np.uint64(other)]
            counts = np.uint64((word >= 0) & (word != own) & is_content[word])
            keys[k] = 3 * word  # as a collocate
            k += counts
            if abs(other - at) == 1:
                keys[k] = 3 * word + 1 + (other > at)  # as the word before or after
                k += counts
        for j in range(k):
            key = keys[j]
            last, scratch[key, 2], touched[n] = scratch[key, 2], article + 1, key
            n += np.uint64(last == 0)
            scratch[key, side] += last != article + 1
    best, scores = np.zeros((2, KEPT + 1, 3), np.int64), np.zeros((2, KEPT + 1))
    phrase, widest = np.full(3, -1, np.int64), 0.0
    size_a, size_b = sizes[0], sizes[1]
    even = x_log_x[size_a + size_b] - x_log_x[size_a] - x_log_x[size_b]
    for nth in range(np.int64(n)):
        key = np.int64(touched[nth])
        a, b = scratch[key, 0], scratch[key, 1]
        scratch[key, 0] = scratch[key, 1] = scratch[key, 2] = 0
        apart = x_log_x[a] + x_log_x[b] + x_log_x[size_a - a] + x_log_x[size_b - b]
        score = 2 * (even + apart - x_log_x[a + b] - x_log_x[size_a + size_b - a - b])  # G²
        if (score < COLLOCATE_BAR) | (max(a, b) < MIN_ARTICLES):
            continue
        gap = a / size_a - b / size_b
        side = int(gap < 0)
        if (b if side else a) < MIN_ARTICLES:
            continue
        if key % 3 and score >= PHRASE_BAR and abs(gap) > widest:
            phrase[0], phrase[1], phrase[2], widest = key // 3, 2 * (key % 3) - 3, side, abs(gap)
        elif key % 3 == 0:
            rank = KEPT
            while rank and scores[side, rank - 1] < score:
                scores[side, rank] = scores[side, rank - 1]
                for part in range(3):
                    best[side, rank, part] = best[side, rank - 1, part]
                rank -= 1
            scores[side, rank], best[side, rank, 0], best[side, rank, 1], best[side, rank, 2] = (
                score,
                key // 3,
                a,
                b,
            )
    found, rows = np.empty((2 * KEPT, 5), np.int64), 0
    for side in range(2):
        for rank in range(KEPT):
            if scores[side, rank]:
                found[rows, 0], found[rows, 1] = side, rank + 1
                for part in range(3):
                    found[rows, 2 + part] = best[side, rank, part]
                rows += 1
    return found[:rows], phrase


@njit(cache=True, nogil=True)
def leanings(
    words: NDArray[np.int32], starts: NDArray[np.int64], places: NDArray[np.uint32], owners: NDArray[np.int32],
    listed: NDArray[np.int64],
) -> tuple[NDArray[np.int32], NDArray[np.float64]]:  # fmt: skip
    """The word's articles, and in each how many of B's `listed` collocates stand near it, less how many of A's."""
    articles, leaning = np.empty(len(places), np.int32), np.zeros(len(places))
    seen_in, n = np.full(len(listed), -1), 0
    for i in range(len(places)):
        at, article = np.int64(places[i]), owners[i]
        n += i == 0 or article != owners[i - 1]
        articles[n - 1] = article
        for other in range(max(starts[article], at - WINDOW), min(starts[article + 1], at + WINDOW + 1)):
            for row in range(len(listed)):
                if listed[row, 2] == words[other] and seen_in[row] != article:
                    seen_in[row] = article
                    leaning[n - 1] += 2 * listed[row, 0] - 1
    return articles[:n], leaning[:n]
