"""The context test: for every word, whether its contexts differ between two sides. See docs/methods.md."""

import threading
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numba import njit
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from ..warehouse.progress import progress
from ..warehouse.resources import in_parallel, limited
from ..warehouse.settings import SkipGram
from ..warehouse.spaces import row_lengths
from ..warehouse.text import Text
from . import collocates, skipgram
from .lanes import WIDTH, fma, load, padded, splat, store, total
from .occurrences import Block, by_word
from .reprints import find_reprints
from .two_sample import effect_of, p_values, two_sample

WINDOW = 5
MIN_ARTICLES, MIN_GROUPS = 10, 5
MAX_Q, MIN_EFFECT = 0.05, 0.0075
HALF_WEIGHT = 0.005  # the share of tokens at which a context word counts half
TYPICAL = 5


@dataclass
class Sides:
    """Per article of a text."""

    in_b: NDArray[np.bool_]
    sources: NDArray[np.int64]  # codes from 0
    groups: NDArray[np.int64] | None = None  # codes from 0

    @cached_property
    def has_several_sources(self) -> list[bool]:
        return [len(np.unique(self.sources[self.in_b == side])) > 1 for side in (False, True)]


@dataclass
class Contexts:
    """The part of the test that is blind to the sides."""

    words: NDArray[np.int32]  # the text's, with -1 for reprinted words
    counts: NDArray[np.int64]
    vectors: NDArray[np.float32]
    repeated_share: float


@dataclass
class Differences:
    """Words and collocates are ids into the text's vocabulary; places are indices into its words."""

    words: list[dict[str, Any]] = field(default_factory=list)
    collocates: list[NDArray[np.int64]] = field(default_factory=list)  # word, side, rank, collocate, a, b
    typical: list[tuple[int, int, int, int]] = field(default_factory=list)  # word, side, rank, place


def pooled_vectors(text: Text, seed: int) -> NDArray[np.float32]:
    """A context vector per word, from a space trained on both sides, on one thread so that the seed fixes it.

    Vectors are made unit length, centred, and weighted by 0.005 / (0.005 + the word's share of tokens).
    """
    vectors = padded(len(text.vocabulary), SkipGram.dimensions)
    if np.count_nonzero(text.counts >= SkipGram.min_count) < 2:
        return vectors
    epochs = int(np.clip(20_000_000 // len(text.words), 3, 15))  # a small corpus needs more passes
    with limited(threads=1):
        pooled = skipgram.train(
            text, np.arange(len(text)), SkipGram(epochs=epochs, seed=seed), label="Pooling"
        )
    known, unit = pd.Index(text.vocabulary).get_indexer(pooled.words), pooled.vectors
    unit /= row_lengths(unit)[:, None]
    weight = HALF_WEIGHT / (HALF_WEIGHT + pooled.counts / pooled.counts.sum()) * text.is_lexical[known]
    mass = weight * pooled.counts
    unit -= np.einsum("i,ij->j", mass / max(mass.sum(), 1e-30), unit)
    unit *= weight[:, None]
    vectors[known] = unit
    return vectors


def prepare(text: Text, vectors: NDArray[np.float32]) -> Contexts:
    """Set reprints aside."""
    is_repeated = find_reprints(text).is_repeated
    words, counts = _without(text.words, is_repeated, len(text.vocabulary))
    return Contexts(words, counts, vectors, np.count_nonzero(is_repeated) / max(1, len(words)))


def compare_contexts(
    text: Text, contexts: Contexts, sides: Sides, *, explain: bool = True
) -> tuple[pd.DataFrame, Differences]:
    """One row per tested word, and with `explain` the collocates and typical places of each."""
    is_content = text.is_lexical & text.is_open_class
    candidates = text.is_lexical & (contexts.counts >= 2 * MIN_ARTICLES)
    counts = contexts.counts[: np.flatnonzero(candidates).max(initial=-1) + 1]

    own = threading.local()

    def test_block(block: Block) -> tuple[Differences, int]:
        first, bounds, all_places, all_owners = block
        found = Differences()
        if not hasattr(own, "scratch"):
            own.scratch = np.zeros((3 * len(is_content), 3), np.int32)
        for word in first + np.flatnonzero(candidates[first : first + len(bounds) - 1]):
            part = slice(bounds[word - first], bounds[word - first + 1])
            usage = Usage(text, contexts, sides, all_places[part], all_owners[part])
            if (row := usage.test()) is None:
                continue
            if explain:
                listed, phrase = collocates.distinctive(
                    contexts.words,
                    text.starts,
                    usage.places,
                    usage.owners,
                    sides.in_b,
                    is_content,
                    WINDOW,
                    own.scratch,
                )
                row |= {"partner": phrase[0], "partner_place": phrase[1], "partner_side": phrase[2]}
                row["rests_on"] = usage.decisive_source(row["effect"], row["z"]) if row["z"] > 2 else -1
                found.collocates.append(np.column_stack([np.full(len(listed), word), listed]))
                found.typical += [(word, *place) for place in usage.typical_places()]
            found.words.append(row | {"word": word})
        return found, len(all_places)

    result = Differences()
    with threadpool_limits(1), progress("Testing words", counts.sum()) as advance:
        for found, done in in_parallel(test_block, by_word(contexts.words, text.starts, counts)):
            result.words += found.words
            result.collocates += found.collocates
            result.typical += found.typical
            advance(done)
    return _ranked(result.words, text), result


def _ranked(rows: list[dict[str, Any]], text: Text) -> pd.DataFrame:
    """Add p, Benjamini-Hochberg's q, the kind, and the rank: by z, among content words with a fair effect."""
    integers = [
        "word",
        "articles_a",
        "articles_b",
        "units_a",
        "units_b",
        "partner",
        "partner_place",
        "partner_side",
        "rests_on",
    ]
    table = pd.DataFrame(rows, columns=[*integers, "effect", "z", "skewness"]).fillna(-1)
    table = table.astype(dict.fromkeys(table.columns, float) | dict.fromkeys(integers, np.int64))
    table["p"] = p_values(*(table[name].to_numpy() for name in ("z", "skewness", "units_a", "units_b")))
    ordered = table["p"].sort_values(ascending=False, kind="stable")
    table["q"] = (ordered * len(table) / np.arange(len(table), 0, -1)).cummin().clip(upper=1)
    words = table["word"].to_numpy()
    table["kind"] = np.select([~text.is_open_class[words], text.is_name[words]], ["function", "name"], "word")
    is_listed = (table["kind"] == "word") & (table["q"] < MAX_Q) & (table["effect"] > MIN_EFFECT)
    table["rank"] = table["z"][is_listed].rank(method="first", ascending=False).astype("Int64")
    return table


class Usage:
    """One word's contexts: a row per article that holds it, A's first."""

    def __init__(
        self,
        text: Text,
        contexts: Contexts,
        sides: Sides,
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

    def test(self) -> dict[str, Any] | None:
        rows, n_a = self.rows, self.n_a
        if min(n_a, len(rows) - n_a) < MIN_ARTICLES:
            return None
        if self.sides.groups is not None:
            codes, sums, sizes = self._sums_by(self.sides.groups, rows)
            rows, n_a = (
                (sums / sizes[:, None]).astype(np.float32),
                int(np.count_nonzero(codes < len(self.text))),
            )
            if min(n_a, len(rows) - n_a) < MIN_GROUPS:
                return None
        effect, z, skewness = two_sample(rows, n_a)
        articles = {"articles_a": self.n_a, "articles_b": len(self.rows) - self.n_a}
        return articles | {
            "units_a": n_a,
            "units_b": len(rows) - n_a,
            "effect": effect,
            "z": z,
            "skewness": skewness,
        }

    def _sums_by(
        self, labels: NDArray[np.int64], values: NDArray[Any]
    ) -> tuple[NDArray[np.int64], NDArray[np.float64], NDArray[np.int64]]:
        """Per side and label: a code (B's are the label plus the number of articles), the sum and the size."""
        keys = labels[self.articles] + len(self.text) * self.sides.in_b[self.articles]
        codes, which, sizes = np.unique(keys, return_inverse=True, return_counts=True)
        return codes, _sum_rows(values, which, len(codes)), sizes

    def decisive_source(self, effect: float, z: float) -> int:
        """A source, one of several on its side, without which the effect halves and z is under 3; or -1."""
        sides = self.sides
        if sides.groups is not None or not any(sides.has_several_sources):
            return -1
        lengths = np.einsum("ij,ij->i", self.rows, self.rows)[:, None]
        codes, sums, sizes = self._sums_by(sides.sources, np.hstack([self.rows, lengths]))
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
def _without(
    words: NDArray[np.int32], is_gone: NDArray[np.bool_], size: int
) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
    left, counts = np.empty(len(words), np.int32), np.zeros(size, np.int64)
    for at in range(len(words)):
        left[at] = -1 if is_gone[at] else words[at]
        counts[words[at]] += not is_gone[at]
    return left, counts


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
