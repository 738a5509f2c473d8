"""A word's contexts: a vector for each article that holds it, in the pooled space."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from lexhouse.analysis.spaces.occurrences import Block, by_word
from lexhouse.runtime.lanes import WIDTH, fma, load, padded, prefetch, splat, store, total
from lexhouse.runtime.progress import progress
from lexhouse.runtime.resources import in_parallel

WINDOW = 5
BATCH = 64  # occurrences whose windows are listed at once
AHEAD = 24  # occurrences, by which the text is fetched before it is read


@dataclass
class Usage:
    """One word. `rows` is (articles, dimensions), for `articles` in ascending order.

    `places` are its occurrences, as indices into the text's words, and `owners` the article of each. The next word's
    rows overwrite these.
    """

    word: int
    rows: NDArray[np.float32]
    articles: NDArray[np.int32]
    places: NDArray[np.uint32]
    owners: NDArray[np.int32]


@dataclass
class Contexts:
    """A text as the tests see it, which is blind to the sides."""

    words: NDArray[
        np.int32
    ]  # the text's, with -1 for those that are reprinted or stand near a source's own name
    starts: NDArray[np.int64]
    counts: NDArray[np.int64]  # per word of the vocabulary, among `words`
    vectors: NDArray[np.float32]  # per word: what it adds to a context

    def for_each[Result](
        self, words: NDArray[np.integer], work: Callable[[Usage], Result], step: str
    ) -> list[Result]:
        """`work(usage)` for each of these word ids, in their order, on all threads. `step` names the progress."""
        place_of = np.full(len(self.counts) + 1, -1, np.int32)
        place_of[words] = np.arange(len(words))

        def one_block(block: Block) -> tuple[list[Result], int]:
            first, bounds, places, owners = block
            done, room = [], padded(min(np.diff(bounds).max(), len(self.starts)), self.vectors.shape[1])
            for word, (low, high) in zip(words[first:], pairwise(bounds.tolist()), strict=False):
                where = places[low:high], owners[low:high]
                firsts = mean_contexts(self.words, self.starts, *where, self.vectors, True, room)
                done.append(work(Usage(int(word), room[: len(firsts)], where[1][firsts], *where)))
            return done, len(places)

        found, counts = [], self.counts[words]
        with threadpool_limits(1), progress(step, counts.sum()) as advance:
            for done, places in in_parallel(
                one_block, by_word(self.words, self.starts, counts, place_of=place_of)
            ):
                found += done
                advance(places)
        return found

    def of_occurrences(
        self, places: NDArray[np.uint32], owners: NDArray[np.int32]
    ) -> tuple[NDArray[np.float32], NDArray[np.int64]]:
        """The unit context of each occurrence that has one, and the index of each such occurrence."""
        rows = padded(len(places), self.vectors.shape[1])
        known = mean_contexts(self.words, self.starts, places, owners, self.vectors, False, rows)
        return rows[: len(known)], known


@njit(cache=True, nogil=True, fastmath=True)
def unit_means(
    rows: NDArray[np.float32], unit_of_row: NDArray[np.int64], weights: NDArray[np.float64], units: int
) -> tuple[NDArray[np.int64], NDArray[np.float32], NDArray[np.float32], NDArray[np.float32]]:
    """The units that have rows, in ascending order; the weighted mean of each, its sum of weights, and its rows."""
    place, n = np.zeros(units, np.int64), 0
    for unit in unit_of_row:
        n += place[unit] == 0
        place[unit] += 1
    present, sizes, totals = np.empty(n, np.int64), np.empty(n, np.float32), np.zeros(n, np.float32)
    means, n = np.zeros((n, rows.shape[1]), np.float32), 0
    for unit in range(units):
        if place[unit]:
            present[n], sizes[n], place[unit] = unit, place[unit], n
            n += 1
    for row in range(len(rows)):
        totals[place[unit_of_row[row]]] += weights[row]
    for row in range(len(rows)):
        at = place[unit_of_row[row]]
        share = np.float32(weights[row] / totals[at])
        for x in range(rows.shape[1]):
            means[at, x] += share * rows[row, x]
    return present, means, totals, sizes


@njit(inline="always")
def fetch_ahead(words: NDArray[Any], places: NDArray[np.uint32], i: int) -> None:
    """A word's places are scattered over the text, so start fetching the window of one that soon follows `i`."""
    at = np.int64(places[min(i + AHEAD, len(places) - 1)])
    prefetch(words, at - WINDOW)
    prefetch(words, at + WINDOW)


@njit(cache=True, nogil=True, error_model="numpy")
def mean_contexts(
    words: NDArray[np.int32],
    starts: NDArray[np.int64],
    places: NDArray[np.uint32],
    owners: NDArray[np.int32],
    vectors: NDArray[np.float32],
    merge: bool,
    rows: NDArray[np.float32],
) -> NDArray[np.int64]:
    """Fill `rows` with contexts, and return each row's first occurrence, as an index into `places`.

    A context is the unit sum of the vectors around an occurrence. With `merge`, an article's are averaged. The average
    is not scaled to unit length again: that would make a word that is merely repeated more often within articles look
    different. The vectors' length is a multiple of 64.
    """
    stride, firsts = vectors.shape[1], np.empty(len(rows), np.int64)
    context, one, n, seen = np.empty(stride, np.float32), splat(1), 0, 0
    # The flat offsets of the vectors around the next few occurrences, and how many each has.
    around, sizes = np.zeros((BATCH + 2, 2 * WINDOW + 1), np.int64), np.zeros(BATCH + 2, np.int64)
    for i in range(len(places)):
        for coming in range(i, min(i + BATCH + 2, len(places)) if i % BATCH == 0 else i):
            fetch_ahead(words, places, coming)
            at, article, slot, k = (
                np.int64(places[coming]),
                owners[coming],
                np.uint64(coming - i),
                np.uint64(0),
            )
            for other in range(max(starts[article], at - WINDOW), min(starts[article + 1], at + WINDOW + 1)):
                word = words[np.uint64(other)]
                around[slot, k] = word * stride
                k += np.uint64((other != at) & (word >= 0))
            sizes[slot] = k
        article, slot, squares = owners[i], np.uint64(i % BATCH), splat(0)
        for x in range(0, stride, 4 * WIDTH):
            a = b = c = d = splat(0)
            for j in range(sizes[slot]):
                row, soon = around[slot, j] + x, around[slot + np.uint64(2), j] + x
                for part in range(4):
                    prefetch(vectors, soon + part * WIDTH)
                a, b = fma(one, load(vectors, row), a), fma(one, load(vectors, row + WIDTH), b)
                c, d = (
                    fma(one, load(vectors, row + 2 * WIDTH), c),
                    fma(one, load(vectors, row + 3 * WIDTH), d),
                )
            for part, lanes in enumerate((a, b, c, d)):
                store(context, x + part * WIDTH, lanes)
                squares = fma(lanes, lanes, squares)
        if total(squares) < 1e-12:
            continue
        if n == 0 or not merge or article != owners[firsts[n - 1]]:
            firsts[n], n, seen = i, n + 1, 0
        seen += 1
        share, rest = splat(1 / (seen * np.sqrt(total(squares)))), splat(1 - 1 / seen)
        for x in range(0, stride, WIDTH):
            so_far = load(rows, (n - 1) * stride + x) if seen > 1 else splat(0)
            store(rows, (n - 1) * stride + x, fma(share, load(context, x), fma(rest, so_far, splat(0))))
    return firsts[:n]
