"""Expressions: the words and runs of words that recur in a text, each with its occurrences."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy.sparse import csr_array

from lexhouse.analysis.design.contexts import AHEAD
from lexhouse.runtime.arrays import offsets, ranges
from lexhouse.runtime.lanes import prefetch
from lexhouse.warehouse.article_terms import article_terms
from lexhouse.warehouse.text import Text

LONGEST = 4  # words
MOSTLY = 0.75  # an expression is a fragment if this share of its uses lies inside one longer expression


@dataclass
class Expressions:
    """Each begins and ends with a content word. Expression `i` starts at `places[bounds[i]:bounds[i + 1]]`.

    Places are indices into the text's words, in ascending order, and `owners` has the article of each.
    """

    words: list[tuple[int, ...]]
    bounds: NDArray[np.int64]
    places: NDArray[np.int32]
    owners: NDArray[np.int32]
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

    def of(self, expression: int) -> slice:
        """Its part of `places` and `owners`."""
        return slice(self.bounds[expression], self.bounds[expression + 1])

    def by_article(self, chosen: NDArray[np.integer], articles: int) -> csr_array:
        """The (chosen, articles) matrix of counts."""
        counts = self.counts[chosen]
        owners = self.owners[ranges(self.bounds[chosen], counts)]
        return article_terms(owners, offsets(counts), articles)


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
    bounds, places, owners = _content_words(
        words, text.starts, text.is_content & (text.counts >= fewest_articles)
    )
    found: list[tuple[int, ...]] = []
    parts: list[tuple[NDArray[Any], ...]] = []
    count_of: dict[tuple[int, ...], int] = {}
    runs: list[tuple[int, ...]] = [()] * len(text.vocabulary)
    for length in range(LONGEST):
        parents, lasts, bounds, places, owners = _extended(
            bounds, places, owners, words, goes_on, length, *limits
        )
        runs = [(*runs[parent], last) for parent, last in zip(parents.tolist(), lasts.tolist(), strict=True)]
        counts, is_whole = np.diff(bounds), text.is_content[lasts]
        count_of.update(zip(runs, counts.tolist(), strict=True))
        found += [run for run, whole in zip(runs, is_whole, strict=True) if whole]
        is_kept = np.repeat(is_whole, counts)
        parts.append((counts[is_whole], places[is_kept], owners[is_kept]))
    counts, places, owners = (np.concatenate(each) for each in zip(*parts, strict=True))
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
    return Expressions(found, offsets(counts), places, owners, cohesion, is_fragment)


@njit(cache=True, nogil=True)
def _content_words(
    words: NDArray[np.int32], starts: NDArray[np.int64], is_wanted: NDArray[np.bool_]
) -> tuple[NDArray[np.int64], NDArray[np.int32], NDArray[np.int32]]:
    """The bounds, places and owners of each word of the vocabulary; none for those that are not wanted."""
    bounds = np.zeros(len(is_wanted) + 1, np.int64)
    for word in words:
        if word >= 0 and is_wanted[word]:
            bounds[word + 1] += 1
    bounds = np.cumsum(bounds)
    free, places, owners = bounds.copy(), np.empty(bounds[-1], np.int32), np.empty(bounds[-1], np.int32)
    for article in range(len(starts) - 1):
        for at in range(starts[article], starts[article + 1]):
            word = words[at]
            if word >= 0 and is_wanted[word]:
                places[free[word]], owners[free[word]] = at, article
                free[word] += 1
    return bounds, places, owners


@njit(cache=True, nogil=True)
def _extended(
    bounds: NDArray[np.int64], places: NDArray[np.int32], owners: NDArray[np.int32], words: NDArray[np.int32],
    goes_on: NDArray[np.bool_], length: int, groups: NDArray[np.int32], fewest_articles: int, fewest_groups: int,
    size: int,
) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.int64], NDArray[np.int32], NDArray[np.int32]]:  # fmt: skip
    """From runs of `length` words, those of one more that are spread widely enough: the run that each extends, its
    last word, and its bounds, places and owners.
    """
    new_places, new_owners = np.empty_like(places), np.empty_like(owners)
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
        order, filled = np.empty(len(own), np.int64), 0  # occurrences by their next word
        for word in seen[:kinds]:
            free[word] = filled
            filled += counts[word]
        for i, word in enumerate(nexts):
            if word >= 0:
                order[free[word]] = bounds[run] + i
                free[word] += 1
        for word in seen[:kinds]:
            first, counts[word] = free[word] - counts[word], 0
            if free[word] - first < fewest_articles:
                continue
            articles, spread, last, trial, end = 0, 0, -1, trial + 1, ends[n]
            for i in order[first : free[word]]:
                articles += owners[i] != last
                last = owners[i]
                spread += met_in[groups[last]] != trial
                met_in[groups[last]] = trial
                new_places[end], new_owners[end] = places[i], last
                end += 1
            if articles >= fewest_articles and spread >= fewest_groups:
                parents[n], lasts[n], ends[n + 1] = run, word, end
                n += 1
    return parents[:n], lasts[:n], ends[: n + 1], new_places[: ends[n]], new_owners[: ends[n]]
