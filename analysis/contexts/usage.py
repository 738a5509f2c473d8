"""One word's contexts on two sides: how they differ, which source carries that, and where it shows best."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from lexhouse.analysis.contexts.two_sample import effect_of, two_sample
from lexhouse.analysis.design.table import Design
from lexhouse.runtime.lanes import WIDTH, fma, load, splat, store, total
from lexhouse.warehouse.text import Text

WINDOW = 5
MIN_ARTICLES, MIN_GROUPS = 10, 5
TYPICAL = 5


@dataclass
class Contexts:
    """The part of the test that is blind to the sides."""

    words: NDArray[np.int32]  # the text's, with -1 for reprinted words
    counts: NDArray[np.int64]
    vectors: NDArray[np.float32]
    repeated_share: float


class Evidence(NamedTuple):
    articles_a: int
    articles_b: int
    units_a: int
    units_b: int
    effect: float
    z: float
    skewness: float
    own_effect: float


class Usage:
    """One word's contexts: a row per article that holds it, A's first."""

    def __init__(
        self,
        text: Text,
        contexts: Contexts,
        sides: Design,
        places: NDArray[np.uint32],
        owners: NDArray[np.int32],
    ) -> None:
        self.text, self.contexts, self.sides, self.places, self.owners = text, contexts, sides, places, owners
        rows, firsts = self._rows(places, owners)
        order = np.argsort(sides.in_b[owners[firsts]], kind="stable")
        self.rows, self.articles = rows[order], owners[firsts[order]]
        self.n_a = len(order) - int(np.count_nonzero(sides.in_b[self.articles]))

    def _rows(
        self, places: NDArray[np.uint32], owners: NDArray[np.int32], merge: bool = True
    ) -> tuple[NDArray[np.float32], NDArray[np.int64]]:
        return _mean_contexts(
            self.contexts.words, self.text.starts, places, owners, self.contexts.vectors, merge
        )

    def test(self, general: NDArray[np.float32]) -> Evidence | None:
        """None if a side has too few articles or groups. The own effect leaves out the direction `general`."""
        rows, n_a = self.rows, self.n_a
        articles = n_a, len(rows) - n_a
        if min(articles) < MIN_ARTICLES:
            return None
        if self.sides.groups is not None:
            codes, sums, sizes = self._sums_by(self.sides.groups.codes, rows)
            rows, n_a = (sums / sizes[:, None]).astype(np.float32), int(np.sum(codes < len(self.text)))
            if min(n_a, len(rows) - n_a) < MIN_GROUPS:
                return None
        effect, z, skewness = two_sample(rows, n_a)
        a, b = np.split((rows @ general).astype(float), [n_a])
        shared = effect_of(a.sum(keepdims=True), a @ a, len(a), b.sum(keepdims=True), b @ b, len(b))
        return Evidence(*articles, len(a), len(b), effect, z, skewness, effect - max(shared, 0))

    def _sums_by(
        self, labels: NDArray[np.int64], values: NDArray[Any]
    ) -> tuple[NDArray[np.int64], NDArray[np.float64], NDArray[np.int64]]:
        """Per side and label: a code (B's are the label plus the number of articles), the sum and the size."""
        keys = labels[self.articles].astype(int) + len(self.text) * self.sides.in_b[self.articles]
        codes, which, sizes = np.unique(keys, return_inverse=True, return_counts=True)
        return codes, _sum_rows(values, which, len(codes)), sizes

    def decisive_source(self, effect: float, z: float) -> int:
        """A source, one of several on its side, without which the effect halves and z is under 3; or -1."""
        sides = self.sides
        if sides.groups is not None or not any(sides.has_several_sources):
            return -1
        lengths = np.einsum("ij,ij->i", self.rows, self.rows)[:, None]
        codes, sums, sizes = self._sums_by(sides.sources.codes, np.hstack([self.rows, lengths]))
        in_b, lowest, source = codes >= len(self.text), effect / 2, -1
        for side in np.flatnonzero(sides.has_several_sources):
            own = in_b == side
            n_own, n_other, other = sizes[own].sum(), sizes[~own].sum(), sums[~own].sum(0)
            rest, left = sums[own].sum(0) - sums[own], np.maximum(n_own - sizes[own], 2)
            without = effect_of(rest[:, :-1], rest[:, -1], left, other[:-1], other[-1], n_other)
            error = effect / z * (1 / left + 1 / n_other) / (1 / n_own + 1 / n_other)
            without[without >= 3 * error] = np.inf
            without[left < MIN_ARTICLES // 2] = -np.inf
            if without.min() < lowest:
                lowest, source = without.min(), codes[own][without.argmin()] % len(self.text)
        return int(source)

    def typical_places(self) -> list[tuple[int, int, int]]:
        """(side, rank, place) of the occurrences nearest to their own side's mean and furthest from the other's."""
        parts = slice(0, self.n_a), slice(self.n_a, None)
        means = [self.rows[part].mean(0) for part in parts]
        found = []
        for side, part in enumerate(parts):
            direction = 2 * means[side] - means[1 - side]
            best = self.articles[part][np.argsort(self.rows[part] @ -direction, kind="stable")[:TYPICAL]]
            firsts, lasts = np.searchsorted(self.owners, [best, best + 1]).tolist()
            for rank, (first, last) in enumerate(zip(firsts, lasts, strict=True), 1):
                if last - first > 1:
                    rows, kept = self._rows(self.places[first:last], self.owners[first:last], merge=False)
                    first += kept[(rows @ direction).argmax()]
                found.append((side, rank, int(self.places[first])))
        return found


@njit(cache=True, nogil=True)
def _sum_rows(rows: NDArray[np.float32], which: NDArray[np.int64], size: int) -> NDArray[np.float64]:
    sums = np.zeros((size, rows.shape[1]))
    for i in range(len(rows)):
        for x in range(rows.shape[1]):
            sums[which[i], x] += rows[i, x]
    return sums


@njit(cache=True, nogil=True, error_model="numpy")
def _mean_contexts(
    words: NDArray[np.int32],
    starts: NDArray[np.int64],
    places: NDArray[np.uint32],
    owners: NDArray[np.int32],
    vectors: NDArray[np.float32],
    merge: bool,
) -> tuple[NDArray[np.float32], NDArray[np.int64]]:
    """A context is the unit sum of the vectors around an occurrence. With `merge`, an article's are averaged.

    The average is not scaled to unit length again: that would make a word that is merely repeated more
    often within articles look different. Also returns each row's first occurrence, as an index into `places`.
    """
    stride = vectors.shape[1]
    size = min(len(places), len(starts)) if merge else len(places)
    rows, firsts = np.empty((size, stride), np.float32), np.empty(size, np.int64)
    context, around, one = np.empty(stride, np.float32), np.empty(2 * WINDOW, np.int64), splat(1)
    n = seen = 0
    for i in range(len(places)):
        at, article, k = np.int64(places[i]), owners[i], 0
        for other in range(max(starts[article], at - WINDOW), min(starts[article + 1], at + WINDOW + 1)):
            if other != at and words[other] >= 0:
                around[k] = words[other] * stride
                k += 1
        squares = splat(0)
        for x in range(0, stride, WIDTH):
            lanes = splat(0)
            for j in range(k):
                lanes = fma(one, load(vectors, around[j] + x), lanes)
            store(context, x, lanes)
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
    return rows[:n], firsts[:n]
