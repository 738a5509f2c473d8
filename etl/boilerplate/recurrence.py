"""What recurs in a source's articles: whole lines and sentences, and trigrams that keep to one kind of place."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numba import njit
from numpy.typing import NDArray

from lexhouse.etl.boilerplate.layout import Flags, Ints, Keys, Layout

MIN_STORIES = 5
EVIDENCE = 14  # −ln of the chance that a trigram keeps to its place by accident
LOYALTY = 0.7  # share of a trigram's occurrences that must be in its place


@dataclass
class Repeats:
    """Occurrences of recurring stretches: tokens `first` up to `end`, which begin in `sentence`."""

    layout: Layout
    sentence: Ints
    first: Ints
    end: Ints
    code: Ints  # equal for equal stretches
    stories: Ints  # how many stories hold the stretch

    def has(self, cue: re.Pattern[str]) -> Flags:
        """Per occurrence, whether its text holds the cue."""
        texts, which = self._texts
        return np.array([cue.search(text) is not None for text in texts], bool)[which]

    @cached_property
    def _texts(self) -> tuple[list[str], Ints]:
        _, one, which = np.unique(self.code, return_index=True, return_inverse=True)
        return [text.lower() for text in self.layout.spelled(self.first[one], self.end[one])], which


class Recurrence:
    """Counts in stories: copies of one article are one story, so that a reprint is no furniture."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.trigrams, self.keys = layout.hashes
        self.codes = pd.factorize(self.keys)[0]
        self.story = self._stories()[layout.article]  # per sentence

    def _stories(self) -> Ints:
        """Per article, the code of its longest sentence, apart from those far commoner than its others."""
        layout = self.layout
        log_count = np.log(np.bincount(self.codes))[self.codes]
        usual = np.bincount(layout.article, log_count * layout.length) / np.diff(layout.tokens.starts)
        is_typical = log_count <= usual[layout.article] + np.log(2)
        # The earliest of the longest, as one number: the length, less a fraction for the place.
        size = len(self.codes)
        rank = layout.length * is_typical * size - np.arange(size)
        best = np.maximum.reduceat(rank, np.flatnonzero(np.diff(layout.article, prepend=-1)))
        return pd.factorize(self.codes[-best % size])[0]

    def _count(self, codes: Ints, sentences: Ints) -> Ints:
        """Per code, how many stories hold it; 0 if it occurs fewer than MIN_STORIES times."""
        counts = np.bincount(codes)
        often, size = counts[codes] >= MIN_STORIES, max(len(counts), 1)
        pairs = pd.unique(self.story[sentences[often]] * size + codes[often])
        return np.bincount(pairs % size, minlength=len(counts))

    def _repeats(self, codes: Ints, first: Ints, last: Ints) -> Repeats:
        """Those of the runs of sentences from `first` to `last` that recur in bodies."""
        layout = self.layout
        stories = self._count(codes, first)[codes]
        own = (stories >= MIN_STORIES) & layout.is_body[first]
        first, last = first[own], last[own]
        return Repeats(layout, first, layout.first[first], layout.end[last], codes[own], stories[own])

    def lines(self) -> Repeats:
        starts = self.layout.line_starts
        return self._repeats(
            pd.factorize(np.add.reduceat(self.keys, starts[:-1]))[0], starts[:-1], starts[1:] - 1
        )

    def sentences(self) -> Repeats:
        every = np.arange(len(self.codes))
        return self._repeats(self.codes, every, every)

    def loyal_trigrams(self, places: Ints, evidence: NDArray[np.float64]) -> Repeats:
        """All occurrences of the trigrams that recur around the tokens `places`, and seldom elsewhere.

        `evidence` is, per sentence, −ln of the chance that a trigram would fall in such a place anyway.
        """
        layout = self.layout
        codes, distinct = pd.factorize(self.trigrams[places])
        sentences = layout.sentence_of(places)
        stories = self._count(codes, sentences)
        is_common = (stories >= MIN_STORIES) & (np.bincount(codes, evidence[sentences]) >= EVIDENCE)
        here, stories, distinct = np.bincount(codes)[is_common], stories[is_common], distinct[is_common]
        found = _likely(self.trigrams, distinct) if len(distinct) else places[:0]
        code = pd.Index(distinct).get_indexer(self.trigrams[found])
        found, code = found[code >= 0], code[code >= 0]
        is_loyal = (here >= LOYALTY * np.bincount(code, minlength=len(here)))[code]
        found, code = found[is_loyal], code[is_loyal]
        own = layout.sentence_of(found)
        first, end = np.maximum(found - 1, layout.first[own]), np.minimum(found + 2, layout.end[own])
        return Repeats(layout, own, first, end, code, stories[code])


@njit(cache=True, nogil=True)
def _likely(keys: Keys, wanted: Keys) -> Ints:
    """The places of the keys that share their top bits with a wanted one, which spares most the exact look-up."""
    sieve, places, n = np.zeros(2**18, np.bool_), np.empty(len(keys), np.int64), 0
    for key in wanted:
        sieve[key >> np.uint64(46)] = True
    for at in range(len(keys)):
        places[n] = at
        n += sieve[keys[at] >> np.uint64(46)]
    return places[:n]
