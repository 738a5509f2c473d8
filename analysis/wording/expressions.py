"""Expressions: the words and runs of words that recur in a text, each with its occurrences."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy.sparse import csr_array

from lexhouse.analysis.design.contexts import AHEAD
from lexhouse.runtime.arrays import offsets
from lexhouse.runtime.lanes import prefetch
from lexhouse.warehouse.text import Text

LONGEST = 4  # words
SIGNPOSTED = 64
MOSTLY = 0.75  # an expression is a fragment if this share of its uses lies inside one longer expression


@dataclass
class Expressions:
    """Each begins and ends with a content word. Expression `i` starts at `places[bounds[i]:bounds[i + 1]]`.

    Places are indices into the text's words, in ascending order. `starts` are the text's.
    """

    words: list[tuple[int, ...]]
    bounds: NDArray[np.int64]
    places: NDArray[np.int32]
    starts: NDArray[np.int64]
    cohesion: NDArray[np.float64]  # normalised PMI at its weakest joint; 1 for a single word
    is_fragment: NDArray[np.bool_]

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def counts(self) -> NDArray[np.int64]:
        return np.diff(self.bounds)

    @cached_property
    def lengths(self) -> NDArray[np.int64]:
        return np.array([len(each) for each in self.words], np.int64)

    def of(self, expression: int) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        """Its places, and the article of each."""
        places = self.places[self.bounds[expression] : self.bounds[expression + 1]]
        return places, np.searchsorted(self.starts, places, "right").astype(np.int32) - 1

    def by_article(self, chosen: NDArray[np.integer]) -> csr_array:
        """The (chosen, articles) matrix of counts."""
        size = int(np.minimum(self.counts[chosen], len(self.starts)).sum()) + 1
        articles, counts = np.empty(size, np.int32), np.zeros(size, np.float32)
        ends = _by_article(
            self.bounds,
            self.places,
            self.starts,
            _signposts(self.starts),
            chosen.astype(np.int64),
            articles,
            counts,
        )
        return csr_array(
            (counts[: ends[-1]], articles[: ends[-1]], ends), (len(chosen), len(self.starts) - 1)
        )


def adjacency(text: Text) -> NDArray[np.bool_]:
    """Per word of the text, whether the next follows at once, with no punctuation or left-out text between."""
    is_word = np.unpackbits(text.is_word, bitorder="little").view(bool)
    goes_on = np.append(is_word[1:], False)
    goes_on[text.token_starts[1:] - 1] = False
    is_word[text.token_starts[-1] :] = False
    return goes_on[is_word]


def find_expressions(
    text: Text, words: NDArray[np.int32], goes_on: NDArray[np.bool_], groups: NDArray[np.integer],
    fewest_articles: int, fewest_groups: int,
) -> Expressions:  # fmt: skip
    """Those of up to 4 words that are in enough articles and groups. `groups` has a code for each article.

    `words` are the text's, with -1 for those to leave out. Cohesion is ln(p(xy) / p(x)p(y)) / −ln p(xy) (Bouma 2009),
    at its lowest over the ways to part the expression into a start x and an end y that begins with a content word.
    """
    limits: tuple[Any, ...] = groups.astype(np.int32), fewest_articles, fewest_groups, len(text.vocabulary)
    is_wanted = np.append(text.is_content & (text.counts >= fewest_articles), False)
    bounds = offsets(replace(text, words=words).counts_in(np.arange(len(text))) * is_wanted[:-1])
    places = np.empty(bounds[-1], np.int32)
    _sort_by_word(words, is_wanted, bounds.copy(), places)
    signposts = _signposts(text.starts)
    found: list[tuple[int, ...]] = []
    parts: list[NDArray[np.int32]] = []
    count_of: dict[tuple[int, ...], int] = {}
    runs: list[tuple[int, ...]] = [()] * len(text.vocabulary)
    for length in range(LONGEST):
        parents, lasts, bounds = _extended(
            bounds, places, text.starts, signposts, words, goes_on, length, *limits
        )
        places.resize(bounds[-1], refcheck=False)
        runs = [(*runs[parent], last) for parent, last in zip(parents.tolist(), lasts.tolist(), strict=True)]
        counts, is_whole = np.diff(bounds), text.is_content[lasts]
        count_of.update(zip(runs, counts.tolist(), strict=True))
        found += [run for run, whole in zip(runs, is_whole, strict=True) if whole]
        parts.append(places[np.repeat(is_whole, counts)])
    counts, places = np.array([count_of[run] for run in found], np.int64), np.concatenate(parts)
    cohesion, inside = np.ones(len(found)), dict.fromkeys(found, 0)
    for at, (run, n) in enumerate(zip(found, counts.tolist(), strict=True)):
        for cut in range(1, len(run)):
            if run[:cut] in inside:
                inside[run[:cut]] = max(inside[run[:cut]], n)
            if run[cut:] in inside:
                inside[run[cut:]] = max(inside[run[cut:]], n)
                pmi = math.log(n * len(words) / (count_of[run[:cut]] * count_of[run[cut:]]))
                cohesion[at] = min(cohesion[at], pmi / math.log(len(words) / n))
    is_fragment = np.fromiter(inside.values(), np.int64) >= MOSTLY * counts
    return Expressions(found, offsets(counts), places, text.starts, cohesion, is_fragment)


def _signposts(starts: NDArray[np.int64]) -> NDArray[np.int32]:
    """The article of every 64th word."""
    return np.searchsorted(starts, np.arange(0, starts[-1], SIGNPOSTED), "right").astype(np.int32) - 1


@njit(inline="always")
def _article_of(place: int, starts: NDArray[np.int64], signposts: NDArray[np.int32]) -> int:
    article = np.int64(signposts[place // SIGNPOSTED])
    while starts[article + 1] <= place:
        article += 1
    return int(article)


@njit(cache=True, nogil=True)
def _by_article(
    bounds: NDArray[np.int64], places: NDArray[np.int32], starts: NDArray[np.int64], signposts: NDArray[np.int32],
    chosen: NDArray[np.int64], articles: NDArray[np.int32], counts: NDArray[np.float32],
) -> NDArray[np.int32]:  # fmt: skip
    """Fill the cells of a matrix, and return where each row starts among them."""
    ends, n = np.zeros(len(chosen) + 1, np.int32), 0
    for row, expression in enumerate(chosen):
        last = -1
        for at in range(bounds[expression], bounds[expression + 1]):
            article = _article_of(places[at], starts, signposts)
            n += article != last
            articles[n - 1] = last = article
            counts[n - 1] += 1
        ends[row + 1] = n
    return ends


@njit(cache=True, nogil=True)
def _sort_by_word(
    words: NDArray[np.int32], is_wanted: NDArray[np.bool_], free: NDArray[np.int64], places: NDArray[np.int32]
) -> None:
    """Write the places of each wanted word from its entry in `free` on."""
    for at, word in enumerate(words):
        if is_wanted[word]:
            places[free[word]] = at
            free[word] += 1


@njit(cache=True, nogil=True)
def _extended(
    bounds: NDArray[np.int64], places: NDArray[np.int32], starts: NDArray[np.int64], signposts: NDArray[np.int32],
    words: NDArray[np.int32], goes_on: NDArray[np.bool_], length: int, groups: NDArray[np.int32],
    fewest_articles: int, fewest_groups: int, size: int,
) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.int64]]:  # fmt: skip
    """From runs of `length` words, those of one more that are spread widely enough: the run that each extends, its
    last word, and its bounds. Their places overwrite the start of `places`.
    """
    most = len(places) // fewest_articles + 1
    parents, lasts, ends = np.empty(most, np.int64), np.empty(most, np.int64), np.zeros(most + 1, np.int64)
    counts, free, seen = np.zeros(size, np.int64), np.zeros(size, np.int64), np.empty(size + 1, np.int64)
    met_in, n, trial = np.zeros(groups.max() + 1, np.int64), 0, 0
    for run in range(len(bounds) - 1):
        own = places[bounds[run] : bounds[run + 1]]
        nexts, kinds = np.full(len(own), -1, np.int32), 0
        for i, at in enumerate(own):
            soon = places[min(bounds[run] + i + AHEAD, len(places) - 1)] + length
            prefetch(words, soon)
            prefetch(goes_on, soon)
            if length == 0 or goes_on[at + length - 1]:
                nexts[i] = words[at + length]
        for word in nexts:
            if word >= 0:
                seen[kinds] = word
                kinds += counts[word] == 0
                counts[word] += 1
        order, filled = np.empty(len(own), np.int32), 0  # its places, by their next word
        for word in seen[:kinds]:
            free[word] = filled
            filled += counts[word]
        for i, word in enumerate(nexts):
            if word >= 0:
                order[free[word]] = own[i]
                free[word] += 1
        for word in seen[:kinds]:
            first, counts[word] = free[word] - counts[word], 0
            if free[word] - first < fewest_articles:
                continue
            articles, spread, last, trial, end = 0, 0, -1, trial + 1, ends[n]
            for place in order[first : free[word]]:
                article = _article_of(place, starts, signposts)
                articles, last = articles + (article != last), article
                spread += met_in[groups[last]] != trial
                met_in[groups[last]] = trial
                places[end] = place
                end += 1
            if articles >= fewest_articles and spread >= fewest_groups:
                parents[n], lasts[n], ends[n + 1] = run, word, end
                n += 1
    return parents[:n], lasts[:n], ends[: n + 1]
