"""Telling page furniture from prose by shape, place and recurrence within a source. No phrase is known.

A topic recurs too, but anywhere in an article and inside ordinary sentences. So recurrence alone marks only
whole lines; a recurring trigram counts only if it keeps to a place where prose does not.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numba import njit
from numpy.typing import NDArray

from lexhouse.runtime.arrays import offsets, ranges
from lexhouse.warehouse.tokens import NEW_LINE, Tokens

MIN_ARTICLES = 5
LINE_SHARE = 0.002  # of a source's articles, for a line that is a whole sentence
TAG_SHARE = 0.01  # of a source's titles
EVIDENCE = 14  # −ln of the chance that a trigram keeps to its place by accident
LOYALTY = 0.7  # share of a trigram's occurrences that must be in its place
LONGEST_FRAGMENT, LONGEST_SIGN_OFF, EDGE = 60, 150, 8  # tokens
NO_PUNCTUATION, CAPITALS, MARKUP = "(no closing punctuation)", "(all capitals)", "(markup signs)"
_MIX = np.uint64(0x9E3779B97F4A7C15)
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]
Keys = NDArray[np.uint64]


@dataclass
class Shapes:
    """Per form id."""

    key: Keys  # a hash of the spelling, the same for all numbers
    has_lower: Flags
    has_upper: Flags
    starts_lower: Flags
    is_stop: Flags  # can end a sentence
    is_pause: Flags  # can end a line of prose or verse
    is_closer: Flags  # a closing quote or bracket
    is_markup: Flags  # a sign that prose has no use for, such as | or ©
    is_separator: Flags  # a dash, bar, slash, colon or bracket


@dataclass
class Marks:
    """Stretches to leave out, each in one line, and for each the tokens that show its pattern or a label."""

    rule: str
    lines: Ints
    first: Ints
    end: Ints
    pattern: tuple[Ints, Ints] | str


class Lines:
    """The lines of some articles. A body with no line breaks is cut into sentences instead."""

    def __init__(self, tokens: Tokens, sources: Ints, shapes: Shapes) -> None:
        self.tokens, self.shapes, forms = tokens, shapes, tokens.forms
        opens = tokens.spacing == NEW_LINE
        bodies = tokens.starts[:-1] + tokens.title_tokens
        breaks = np.diff(np.searchsorted(np.flatnonzero(opens), [bodies, tokens.starts[1:]]), axis=0)[0]
        flat = ranges(bodies[breaks == 1] + 1, (tokens.starts[1:] - bodies - 1)[breaks == 1])
        opens[flat] = (
            shapes.is_stop[forms[flat - 1]] & (tokens.spacing[flat] > 0) & ~shapes.starts_lower[forms[flat]]
        )
        self.first = np.flatnonzero(opens)
        self.end = np.append(self.first[1:], len(forms))
        self.length = self.end - self.first
        self.article = np.searchsorted(tokens.starts, self.first, "right") - 1
        self.is_title = self.first < bodies[self.article]
        self.source = sources[self.article]
        self.source_size = np.bincount(sources)[self.source]
        last = self.end - 1
        for _ in range(3):
            last -= shapes.is_closer[forms[last]] & (last > self.first)
        self.is_closed = shapes.is_pause[forms[last]]

    def count(self, flags: Flags) -> Ints:
        """Per line, how many tokens have a form with this flag."""
        return _count(self.tokens.forms, self.first, self.end, flags)

    def share_of_body(self, is_chosen: Flags, groups: Ints) -> NDArray[np.float64]:
        """Per line, the share of its group's body lines that are chosen."""
        body = ~self.is_title
        return (np.bincount(groups, is_chosen & body) / np.maximum(np.bincount(groups, body), 1))[groups]

    def whole(self, rule: str, lines: Ints, pattern: tuple[Ints, Ints] | str) -> Marks:
        return Marks(rule, lines, self.first[lines], self.end[lines], pattern)

    @cached_property
    def line_of(self) -> NDArray[np.int32]:
        return np.repeat(np.arange(len(self.first), dtype=np.int32), self.length)

    @cached_property
    def hashes(self) -> tuple[Keys, Keys]:
        """Per token, a hash of the source and of the token with its two neighbours; and per line, one of those."""
        return _hashes(self.tokens.forms, self.first, self.end, self.source, self.shapes.key)


def find(lines: Lines) -> Iterator[Marks]:
    """The marks of each rule, the most telling first. A line may be marked by several."""
    shapes, body = lines.shapes, ~lines.is_title
    repeated = _repeated_lines(lines)
    yield lines.whole(
        "repeated line", repeated, (lines.first[repeated], np.minimum(lines.end, lines.first + 12)[repeated])
    )

    # Verse, lists and text wrapped at a margin lack closing punctuation too, but nearly everywhere.
    is_prose = (lines.share_of_body(lines.is_closed, lines.source) >= 0.6) & (
        lines.share_of_body(lines.is_closed, lines.article) >= 0.25
    )
    runs_on = shapes.starts_lower[lines.tokens.forms[lines.first]]
    is_open = body & is_prose & ~lines.is_closed & ~np.append(runs_on[1:], False)
    yield _by_trigram(lines, "template", is_open, np.where(is_open, 3.0, 0.0))

    is_plain = body & ~is_open
    is_plain[repeated] = False
    plain_so_far = np.cumsum(is_plain)
    total = np.bincount(lines.article, is_plain)
    from_end = offsets(total.astype(np.int64))[lines.article + 1] - plain_so_far
    is_last = body & (from_end < 2) & (lines.length <= LONGEST_SIGN_OFF) & (total[lines.article] >= 5)
    yield _by_trigram(lines, "sign-off", is_last, np.log(np.maximum(total[lines.article] / 2, 1)))

    is_loud = body & (lines.count(shapes.has_lower) == 0) & (lines.count(shapes.has_upper) >= 3)
    is_loud &= lines.share_of_body(is_loud, lines.article) < 0.5
    yield lines.whole("shape", np.flatnonzero(is_loud), CAPITALS)
    yield lines.whole(
        "shape", np.flatnonzero(is_open & (lines.length <= LONGEST_FRAGMENT) & ~runs_on), NO_PUNCTUATION
    )

    is_marked = body & (lines.count(shapes.is_markup) > 0) & (lines.length <= LONGEST_SIGN_OFF)
    is_marked &= (lines.share_of_body(is_marked, lines.source) < 0.1) & (
        lines.share_of_body(is_marked, lines.article) < 0.25
    )
    yield lines.whole("shape", np.flatnonzero(is_marked), MARKUP)

    is_first = is_plain & (from_end == total[lines.article] - 1)
    yield _tags(lines, "dateline", is_first, at_end=False)
    yield _tags(lines, "title tag", lines.is_title, at_end=True)


def _articles_with(keys: Keys, articles: Ints) -> tuple[Ints, Keys, Ints]:
    """A code per key, the distinct keys, and in how many articles each is."""
    codes, distinct = pd.factorize(keys)
    return (
        codes,
        distinct,
        np.bincount(
            pd.unique(articles * len(distinct) + codes) % max(len(distinct), 1), minlength=len(distinct)
        ),
    )


def _repeated_lines(lines: Lines) -> Ints:
    """Body lines that stand, numbers aside, in many articles. Copies of one article count as one."""
    keys = lines.hashes[1]
    longest = pd.Series(lines.length).groupby(lines.article).idxmax().reindex(lines.article).to_numpy()
    codes, _, articles = _articles_with(keys, pd.factorize(keys[longest])[0])
    needed = np.maximum(MIN_ARTICLES, LINE_SHARE * lines.source_size * lines.is_closed)
    return np.flatnonzero(~lines.is_title & (articles[codes] >= needed))


def _loyal(lines: Lines, places: Ints, evidence: NDArray[np.float64]) -> tuple[Ints, Ints]:
    """All the places of the trigrams that recur in `places` and seldom elsewhere, with their article counts.

    `evidence` is, per place, −ln of the chance that a trigram of that article would fall there anyway.
    """
    trigrams = lines.hashes[0]
    codes, distinct, articles = _articles_with(trigrams[places], lines.article[lines.line_of[places]])
    is_common = (articles >= MIN_ARTICLES) & (np.bincount(codes, evidence, len(distinct)) >= EVIDENCE)
    here, articles = np.bincount(codes, minlength=len(distinct))[is_common], articles[is_common]
    likely = _likely(trigrams, distinct[is_common])
    which = pd.Index(distinct[is_common]).get_indexer(trigrams[likely])
    likely, which = likely[which >= 0], which[which >= 0]
    is_loyal = (here >= LOYALTY * np.bincount(which, minlength=len(here)))[which]
    return likely[is_loyal], articles[which[is_loyal]]


def _window(lines: Lines, places: Ints) -> tuple[Ints, Ints]:
    line = lines.line_of[places]
    return np.maximum(places - 1, lines.first[line]), np.minimum(places + 2, lines.end[line])


def _by_trigram(lines: Lines, rule: str, is_chosen: Flags, evidence: NDArray[np.float64]) -> Marks:
    """The chosen lines that hold a trigram which keeps to such lines, named for the commonest.

    A trigram that opens with a separator, as credits do, marks its other short lines too.
    """
    # A line's last token says how the line ends, which is how it may have been chosen.
    places = ranges(lines.first[is_chosen], lines.length[is_chosen] - 1)
    places, articles = _loyal(lines, places, evidence[lines.line_of[places]])
    line = lines.line_of[places]
    is_credit = lines.shapes.is_separator[lines.tokens.forms[_window(lines, places)[0]]]
    is_credit &= (
        (articles >= 2 * MIN_ARTICLES) & (lines.length[line] <= LONGEST_FRAGMENT) & ~lines.is_title[line]
    )
    places, articles = (each[is_chosen[line] | is_credit] for each in (places, articles))
    places = places[np.argsort(-articles, kind="stable")]
    marked, best = np.unique(lines.line_of[places], return_index=True)
    return lines.whole(rule, marked.astype(np.int64), _window(lines, places[best]))


def _tags(lines: Lines, rule: str, is_chosen: Flags, at_end: bool) -> Marks:
    """A recurring start or end that a separator sets off: "Washington (CNN)", "| Il Giornale"."""
    chosen = np.flatnonzero(is_chosen & (lines.length > EDGE // 2))
    reach = np.minimum(EDGE, lines.length[chosen] // 2)
    places = ranges(lines.end[chosen] - reach if at_end else lines.first[chosen] + 1, reach)
    places = places[lines.shapes.is_separator[lines.tokens.forms[places]]]
    # The trigram that has the separator at its inner end, and so says nothing of the text beyond it.
    places = np.minimum(places + 1, lines.end[lines.line_of[places]] - 1) if at_end else places - 1
    loyal, articles = _loyal(lines, places, np.full(len(places), 3.0))
    needed = TAG_SHARE * lines.source_size[lines.line_of[loyal]] * at_end
    places = np.intersect1d(places, loyal[articles >= needed])
    places = places if at_end else places[::-1]
    marked, inner = np.unique(lines.line_of[places], return_index=True)
    first, end = _window(lines, places[inner])
    span = (first, lines.end[marked]) if at_end else (lines.first[marked], end)
    return Marks(rule, marked.astype(np.int64), span[0], span[1], (first, end))


@njit(cache=True, nogil=True)
def _count(forms: NDArray[np.int32], first: Ints, end: Ints, flags: Flags) -> Ints:
    counts = np.empty(len(first), np.int64)
    for line in range(len(first)):
        n = 0
        for at in range(np.uint64(first[line]), np.uint64(end[line])):
            n += flags[np.uint32(forms[at])]
        counts[line] = n
    return counts


@njit(cache=True, nogil=True)
def _hashes(forms: NDArray[np.int32], first: Ints, end: Ints, source: Ints, keys: Keys) -> tuple[Keys, Keys]:
    """A line's edge is a neighbour."""
    trigrams, whole = np.empty(len(forms), np.uint64), np.empty(len(first), np.uint64)
    for line in range(len(first)):
        before, own, total = np.uint64(1), keys[forms[first[line]]], np.uint64(0)
        for at in range(first[line], end[line]):
            after = keys[forms[at + 1]] if at + 1 < end[line] else np.uint64(2)
            trigrams[at] = key = (before + own + np.uint64(source[line])) * _MIX + after
            before, own, total = own * _MIX, after, total + key * (key >> np.uint64(29))
        whole[line] = total
    return trigrams, whole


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
