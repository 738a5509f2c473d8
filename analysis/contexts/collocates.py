"""Which neighbouring words set one side's use of a word apart."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

KEPT = 10
MIN_ARTICLES = 3
# G² at p = 0.05 for a collocate, and at p = 0.001 for a phrase.
COLLOCATE_BAR, PHRASE_BAR = 3.84, 10.83


@njit(cache=True, nogil=True)
def distinctive(
    words: NDArray[np.int32],
    starts: NDArray[np.int64],
    places: NDArray[np.uint32],
    owners: NDArray[np.int32],
    in_b: NDArray[np.bool_],
    is_content: NDArray[np.bool_],
    window: int,
    scratch: NDArray[np.int32],
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Compare, between the sides, the shares of the word's articles in which each content word is near it.

    Returns rows of (side, rank, collocate, articles in A, articles in B), by G²; and the adjacent word
    whose share differs most, as (word, -1 if before or 1 if after, side), with word -1 if none does.
    `scratch` is (3 × vocabulary, 3) zeros, and is left so.
    """
    touched, n, sizes = np.empty(min(len(scratch), len(places) * (2 * window + 2)), np.int64), 0, np.zeros(2)
    for i in range(len(places)):
        at, article = np.int64(places[i]), owners[i]
        side = int(in_b[article])
        sizes[side] += i == 0 or article != owners[i - 1]
        for other in range(max(starts[article], at - window), min(starts[article + 1], at + window + 1)):
            word = words[other]
            if word < 0 or word == words[at] or not is_content[word]:
                continue
            for role in range(1 + (abs(other - at) == 1)):  # as a collocate, then as the word before or after
                key = 3 * word + role * (1 + (other > at))
                if scratch[key, 2] == 0:
                    touched[n] = key
                    n += 1
                if scratch[key, 2] != article + 1:
                    scratch[key, 2] = article + 1
                    scratch[key, side] += 1
    best, scores = np.zeros((2, KEPT + 1, 3), np.int64), np.zeros((2, KEPT + 1))
    phrase, widest = np.full(3, -1, np.int64), 0.0
    for key in touched[:n]:
        a, b = scratch[key, 0], scratch[key, 1]
        scratch[key, 0] = scratch[key, 1] = scratch[key, 2] = 0
        gap = a / sizes[0] - b / sizes[1]
        side = int(gap < 0)
        if (b if side else a) < MIN_ARTICLES:
            continue
        score = _likelihood(a, sizes[0]) + _likelihood(b, sizes[1]) - _likelihood(a + b, sizes[0] + sizes[1])
        if key % 3 and score >= PHRASE_BAR and abs(gap) > widest:
            phrase[0], phrase[1], phrase[2], widest = key // 3, 2 * (key % 3) - 3, side, abs(gap)
        elif key % 3 == 0 and score >= COLLOCATE_BAR:
            rank = KEPT
            while rank and scores[side, rank - 1] < score:
                scores[side, rank] = scores[side, rank - 1]
                for k in range(3):
                    best[side, rank, k] = best[side, rank - 1, k]
                rank -= 1
            scores[side, rank], best[side, rank, 0], best[side, rank, 1], best[side, rank, 2] = (
                score,
                key // 3,
                a,
                b,
            )
    found, n = np.empty((2 * KEPT, 5), np.int64), 0
    for side in range(2):
        for rank in range(KEPT):
            if scores[side, rank]:
                found[n, 0], found[n, 1] = side, rank + 1
                for k in range(3):
                    found[n, 2 + k] = best[side, rank, k]
                n += 1
    return found[:n], phrase


@njit(cache=True, nogil=True)
def leanings(
    words: NDArray[np.int32], starts: NDArray[np.int64], places: NDArray[np.uint32], owners: NDArray[np.int32],
    listed: NDArray[np.int64], window: int,
) -> tuple[NDArray[np.int32], NDArray[np.float64]]:  # fmt: skip
    """The word's articles, and in each how many of B's `listed` collocates stand near it, less how many of A's."""
    articles, leaning = np.empty(len(places), np.int32), np.zeros(len(places))
    seen_in, n = np.full(len(listed), -1), 0
    for i in range(len(places)):
        at, article = np.int64(places[i]), owners[i]
        n += i == 0 or article != owners[i - 1]
        articles[n - 1] = article
        for other in range(max(starts[article], at - window), min(starts[article + 1], at + window + 1)):
            for row in range(len(listed)):
                if listed[row, 2] == words[other] and seen_in[row] != article:
                    seen_in[row] = article
                    leaning[n - 1] += 2 * listed[row, 0] - 1
    return articles[:n], leaning[:n]


@njit(cache=True)
def _likelihood(hits: float, size: float) -> float:
    """Twice the binomial log-likelihood at its maximum."""
    if hits == 0 or hits == size:
        return 0.0
    return 2 * (hits * np.log(hits / size) + (size - hits) * np.log(1 - hits / size))
