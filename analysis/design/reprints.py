"""Reprints and near-copies: which words have been seen before, and in which article."""

from dataclasses import dataclass

import numpy as np
from numba import njit
from numpy.typing import NDArray

from lexhouse.runtime.lanes import claim
from lexhouse.runtime.resources import in_parallel, limits
from lexhouse.warehouse.text import Text

RUN = 8
# One changed word breaks every long run in a headline, so short articles are also matched on short runs.
SHORT_ARTICLE, SHORT_RUN = 40, 4
AHEAD = 24  # runs, by which a slot is fetched before it is probed
_BASE, _MIX = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xD6E8FEB86659FD93)


@dataclass
class Reprints:
    is_repeated: NDArray[np.bool_]  # per word of the text
    copy_of: NDArray[np.int64]  # per article: the one that most of it repeats, or itself


def find_reprints(text: Text) -> Reprints:
    """A run of 8 words counts the first time only, and an article that is mostly repeated not at all.

    The articles are read in an order that ignores their sides, so the rule cannot make the sides differ.
    """
    order = np.random.default_rng(0).permutation(len(text))
    lengths = np.diff(text.starts)
    is_repeated, copy_of = np.zeros(len(text.words), bool), np.arange(len(text))
    for articles, run in ((order[lengths[order] <= SHORT_ARTICLE], SHORT_RUN), (order, RUN)):
        marks = is_repeated if run == RUN else np.zeros(len(text.words), bool)
        origins = _mark(text, articles, run, marks)
        for article in np.flatnonzero(origins >= 0):
            part = slice(text.starts[article], text.starts[article + 1])
            if 2 * np.count_nonzero(marks[part]) > lengths[article]:
                is_repeated[part], copy_of[article] = True, origins[article]
    return Reprints(is_repeated, copy_of)


def _mark(text: Text, articles: NDArray[np.int64], run: int, marks: NDArray[np.bool_]) -> NDArray[np.int64]:
    """Mark the repeated runs. The hashes are dealt into parts, so that each part's table fits in memory."""
    size = int(np.diff(text.starts)[articles].sum())
    parts = max(2, -(-size * 12 * limits().threads // (limits().memory // 8)))
    slots = size * 3 // 2 // parts + min(size, 100_000) + 1

    def work(part: int) -> NDArray[np.int64]:
        return _seen_before(
            text.words, text.starts, articles, run, part, parts, np.zeros(slots, np.uint64), marks
        )

    origins, votes = np.full(len(text), -1), np.full(len(text), -1)
    for candidates, lead in in_parallel(work, range(parts)):
        better = (candidates >= 0) & (lead > votes)
        origins[better], votes[better] = candidates[better], lead[better]
    return origins


@njit(cache=True, nogil=True)
def _seen_before(
    words: NDArray[np.int32],
    starts: NDArray[np.int64],
    articles: NDArray[np.int64],
    run: int,
    part: int,
    parts: int,
    table: NDArray[np.uint64],
    marks: NDArray[np.bool_],
) -> NDArray[np.int64]:
    """A slot holds half of a run's hash, and its first article. Returns each article's majority vote."""
    half, low = np.uint64(32), np.uint64(0xFFFFFFFF)
    result = np.zeros((2, len(starts) - 1), np.int64)
    result[0] = -1
    for article in articles:
        first, last = starts[article], starts[article + 1]
        width = min(run, last - first)
        rolling, oldest = np.uint64(0), np.uint64(1)
        for _ in range(width):
            oldest *= _BASE
        # Hashing apart from probing lets the processor overlap the probes' cache misses.
        keys, ends, n = np.empty(last - first + 1, np.uint64), np.empty(last - first + 1, np.int64), 0
        for at in range(first, last):
            rolling = rolling * _BASE + np.uint64(words[at] + 1)
            if at - first >= width:
                rolling -= oldest * np.uint64(words[at - width] + 1)
            key = (rolling ^ rolling >> half) * _MIX
            keys[n], ends[n] = (key ^ key >> half) * _MIX, at + 1
            n += at - first >= width - 1 and np.int64((key >> half) * np.uint64(parts) >> half) == part
        for i in range(n):
            claim(table, np.int64((keys[min(i + AHEAD, n - 1)] >> half) * np.uint64(len(table)) >> half))
            slot = np.int64((keys[i] >> half) * np.uint64(len(table)) >> half)
            while table[slot] != 0 and table[slot] & low != keys[i] & low:
                slot = slot + 1 if slot + 1 < len(table) else np.int64(0)
            if table[slot] == 0:
                table[slot] = np.uint64(article + 1) << half | keys[i] & low
                continue
            marks[ends[i] - width : ends[i]] = True
            origin = np.int64(table[slot] >> half) - 1
            if origin != article:
                if result[1, article] == 0:
                    result[0, article] = origin
                result[1, article] += 1 if origin == result[0, article] else -1
    return result
