"""What recurs in a source's articles: whole lines and sentences, and trigrams that keep to one kind of place."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numba import njit
from numpy.typing import NDArray

from lexhouse.etl.boilerplate.layout import STARTS_LOWER, WORD, Flags, Ints, Keys, Layout
from lexhouse.etl.numbering import MIX, numbered

MIN_STORIES = 5
EVIDENCE = 14  # −ln of the chance that a trigram keeps to its place by accident
LOYALTY = 0.7  # share of a trigram's occurrences that must be in its place
LONGEST_OPENING = 12  # tokens


@dataclass
class Repeats:
    """Occurrences of recurring stretches: tokens `first` up to `end`, which begin in `sentence`."""

    layout: Layout
    sentence: Ints
    first: Ints
    end: Ints
    code: Ints  # equal for equal stretches
    stories: Ints  # how many stories hold the stretch
    _found: dict[str, Flags] = field(default_factory=dict)  # per cue and distinct stretch

    def has(self, cue: str) -> Flags:
        """Per occurrence, whether its text holds the regular expression."""
        texts, which = self._texts
        if cue not in self._found:
            self._found[cue] = pc.match_substring_regex(texts, cue).to_numpy(zero_copy_only=False)
        return self._found[cue][which]

    @cached_property
    def _texts(self) -> tuple[pa.Array, Ints]:
        _, one, which = np.unique(self.code, return_index=True, return_inverse=True)
        return pc.utf8_lower(self.layout.spelled(self.first[one], self.end[one])), which


class Recurrence:
    """Counts in stories: copies of one article are one story, so that a reprint is no furniture."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.trigrams, self.keys = _hashes(
            layout.tokens.forms, layout.first, layout.end, layout.part, layout.shapes.key
        )
        self.story = self._stories()[layout.article]  # per sentence

    def _stories(self) -> Ints:
        """Per article, a number for its longest sentence, apart from those far commoner than its others."""
        layout, size = self.layout, len(self.keys)
        common, codes = _common(self.keys)
        log_count = np.zeros(size)
        log_count[common] = np.log(np.bincount(codes))[codes]
        usual = np.bincount(layout.article, log_count * layout.length) / np.diff(layout.tokens.starts)
        is_typical = log_count <= usual[layout.article] + np.log(2)
        # The earliest of the longest, as one number: the length, less a fraction for the place.
        rank = layout.length * is_typical * size - np.arange(size)
        best = np.maximum.reduceat(rank, np.flatnonzero(np.diff(layout.article, prepend=-1)))
        return numbered(self.keys[-best % size])[0]

    def _count(self, codes: Ints, sentences: Ints) -> Ints:
        """Per code, how many stories hold it."""
        size = codes.max(initial=0) + 1
        return np.bincount(numbered(self.story[sentences] * size + codes)[1] % size)

    def _repeats(self, keys: Keys, sentence: Ints, end: Ints, share: float = 0) -> Repeats:
        """Those of the stretches from the start of `sentence` up to the token `end` that recur in bodies."""
        layout = self.layout
        common, codes = _common(keys)
        sentence, end = sentence[common], end[common]
        stories = self._count(codes, sentence)[codes]
        own = (stories >= np.maximum(MIN_STORIES, share * layout.part_size[sentence])) & layout.is_body[
            sentence
        ]
        return Repeats(layout, sentence[own], layout.first[sentence[own]], end[own], codes[own], stories[own])

    def lines(self) -> Repeats:
        starts = self.layout.line_starts
        return self._repeats(
            np.add.reduceat(self.keys, starts[:-1]), starts[:-1], self.layout.end[starts[1:] - 1]
        )

    def sentences(self) -> Repeats:
        return self._repeats(self.keys, np.arange(len(self.keys)), self.layout.end)

    def openings(self, share: float) -> Repeats:
        """Starts of sentences that stop before a capitalised word, in this share of a source's articles or more."""
        layout, forms = self.layout, self.layout.tokens.forms
        return self._repeats(
            *_openings(forms, layout.bits, layout.first, layout.end, layout.part, layout.shapes.key), share
        )

    def loyal_trigrams(
        self, places: Ints, evidence: NDArray[np.float64], among: Ints | None = None
    ) -> Repeats:
        """All occurrences of the trigrams that recur around the tokens `places`, and seldom elsewhere.

        `evidence` is, per sentence, −ln of the chance that a trigram would fall in such a place anyway. `among`
        are all the places where these trigrams can be, if that is known.
        """
        layout = self.layout
        common, codes = _common(self.trigrams[places])
        sentences = layout.sentence_of(places[common])
        stories, here = self._count(codes, sentences), np.bincount(codes)
        is_evident = (stories >= MIN_STORIES) & (np.bincount(codes, evidence[sentences]) >= EVIDENCE)
        distinct = numbered(self.trigrams[places[common]])[1][is_evident]
        here, stories = here[is_evident], stories[is_evident]
        found = (
            _likely(self.trigrams, distinct)
            if among is None
            else among[_likely(self.trigrams[among], distinct)]
        )
        code = numbered(np.append(distinct, self.trigrams[found]))[0][len(distinct) :]
        found, code = found[code < len(distinct)], code[code < len(distinct)]
        is_loyal = (here >= LOYALTY * np.bincount(code, minlength=len(here)))[code]
        found, code = found[is_loyal], code[is_loyal]
        own = layout.sentence_of(found)
        first, end = np.maximum(found - 1, layout.first[own]), np.minimum(found + 2, layout.end[own])
        return Repeats(layout, own, first, end, code, stories[code])


def _common(keys: Keys) -> tuple[Ints, Ints]:
    """The places of the keys that occur MIN_STORIES times or more, and their codes, in order of appearance."""
    places = _crowded(keys, len(keys).bit_length() + 1)
    codes = numbered(keys[places])[0]
    is_common = np.bincount(codes) >= MIN_STORIES
    return places[is_common[codes]], (np.cumsum(is_common) - 1)[codes[is_common[codes]]]


@njit(cache=True, nogil=True)
def _hashes(forms: NDArray[np.int32], first: Ints, end: Ints, part: Ints, keys: Keys) -> tuple[Keys, Keys]:
    """Per token, a hash of its part and trigram (the token with its neighbours); per sentence, one of those.

    A sentence's edge is a neighbour. Unsigned indices spare numba's check for negative ones.
    """
    trigrams, whole = np.empty(len(forms), np.uint64), np.empty(len(first), np.uint64)
    for each in range(len(first)):
        own, found = forms[first[each] : end[each]], trigrams[first[each] : end[each]]
        before, middle, total = np.uint64(1), keys[np.uint32(own[0])], np.uint64(0)
        for at in range(len(own)):
            after = keys[np.uint32(own[np.uint32(at + 1)])] if at + 1 < len(own) else np.uint64(2)
            found[at] = key = (before + middle + np.uint64(part[each])) * MIX + after
            before, middle, total = middle * MIX, after, total + key * (key >> np.uint64(29))
        whole[each] = total
    return trigrams, whole


@njit(cache=True, nogil=True)
def _crowded(keys: Keys, width: int) -> Ints:
    """The places of the keys that share their `width` top bits with enough others: few of all, quickly."""
    counts, shift = np.zeros(1 << width, np.uint8), np.uint64(64 - width)
    for key in keys:
        counts[key >> shift] = min(counts[key >> shift] + 1, MIN_STORIES)
    places, n = np.empty(len(keys), np.int64), 0
    for at in range(len(keys)):
        places[n] = at
        n += counts[keys[at] >> shift] == MIN_STORIES
    return places[:n]


@njit(cache=True, nogil=True)
def _openings(
    forms: NDArray[np.int32], bits: NDArray[np.uint16], first: Ints, end: Ints, part: Ints, keys: Keys
) -> tuple[Keys, Ints, Ints]:
    """Each capitalised word near the start of a sentence: a hash of what precedes, the sentence, and its place."""
    sentences, places = np.empty(len(forms), np.int64), np.empty(len(forms), np.int64)
    hashes, n = np.empty(len(forms), np.uint64), np.uint64(0)
    for each in range(len(first)):
        total = np.uint64(part[each])
        for at in range(
            np.uint64(first[each] + 1), np.uint64(min(first[each] + LONGEST_OPENING + 1, end[each]))
        ):
            total = (total + keys[np.uint32(forms[at - np.uint64(1)])]) * MIX
            sentences[n], places[n], hashes[n] = each, at, total
            n += np.uint64(bits[at] & (WORD | STARTS_LOWER) == WORD)
    return hashes[:n], sentences[:n], places[:n]


@njit(cache=True, nogil=True)
def _likely(keys: Keys, wanted: Keys) -> Ints:
    """The places of the keys that share their top bits with a wanted one, which spares most the exact look-up."""
    sieve, places, n = np.zeros(2**18, np.bool_), np.empty(len(keys), np.int64), 0
    for key in wanted:
        sieve[key >> np.uint64(46)] = True
    for at in range(len(keys)):
        if sieve[keys[at] >> np.uint64(46)]:
            places[n] = at
            n += 1
    return places[:n]
