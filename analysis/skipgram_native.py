"""The native skip-gram engine: gensim's updates, with one set of negatives for each window."""

from collections.abc import Callable

import numpy as np
from numba import njit
from numpy.typing import NDArray

from ..warehouse.resources import in_parallel
from ..warehouse.tokens import offsets
from .lanes import WIDTH, fma, load, padded, prefetch, splat, store, total
from .skipgram_lesson import LAST_RATE, Lesson

GROUP = 6  # output rows that one pass over an input row serves
SPARE_ROWS = 64  # stand-ins that fill the last group; jobs use different ones, so threads do not collide
JOB_TOKENS = 200_000
_SIGMOID = (1 / (1 + np.exp(6 - (np.arange(1024) + 0.5) * 12 / 1024))).astype(np.float32)


def run(
    lesson: Lesson,
    inputs: NDArray[np.float32],
    outputs: NDArray[np.float32],
    advance: Callable[[float], None],
) -> None:
    """Train `inputs` and `outputs` in place."""
    size, dimensions = inputs.shape
    inner, outer = padded(size, dimensions), padded(size + SPARE_ROWS, dimensions)
    inner[:, :dimensions], outer[:size, :dimensions] = inputs, outputs
    settings, text = lesson.settings, lesson.text
    alias = _alias_table(lesson.noise)
    keep = np.where(lesson.row_of < 0, 0, lesson.keep[lesson.row_of] * 2.0**32).astype(np.uint64)
    done = offsets(np.diff(text.starts)[lesson.articles])
    step = min(JOB_TOKENS, done[-1] // 16 + 1)
    cuts = np.unique([*np.searchsorted(done, np.arange(0, done[-1], step)), len(lesson.articles)])
    seeds = np.random.default_rng(lesson.seed).integers(
        1, 2**63, settings.epochs * (len(cuts) - 1), np.uint64
    )

    def job(number: int) -> int:
        epoch, part = divmod(number, len(cuts) - 1)
        first, last = cuts[part], cuts[part + 1]
        fall = (settings.rate - LAST_RATE) / (settings.epochs * done[-1])
        rate = settings.rate - fall * (epoch * done[-1] + done[first])
        _train(
            *(text.words, text.starts, lesson.articles[first:last], lesson.row_of, keep, alias, inner, outer),
            *(
                settings.window,
                settings.negatives,
                rate,
                fall,
                size + number % SPARE_ROWS,
                seeds[number],
                _SIGMOID,
            ),
        )
        return int(done[last] - done[first])

    for tokens in in_parallel(job, range(len(seeds))):
        advance(tokens)
    inputs[:], outputs[:] = inner[:, :dimensions], outer[:size, :dimensions]


def _alias_table(weights: NDArray[np.floating]) -> NDArray[np.uint32]:
    """Vose's table: column 0 is a 32-bit threshold, and column 1 the row that is drawn above it."""
    scaled = (weights * len(weights) / weights.sum()).tolist()
    other = list(range(len(scaled)))
    small, large = [i for i in other if scaled[i] < 1], [i for i in other if scaled[i] >= 1]
    while small and large:
        low, high = small.pop(), large[-1]
        other[low] = high
        scaled[high] -= 1 - scaled[low]
        if scaled[high] < 1:
            small.append(large.pop())
    return np.column_stack([np.clip(scaled, 0, 1) * 0xFFFFFFFF, other]).astype(np.uint32)


@njit(cache=True)
def _next(state: np.uint64) -> np.uint64:
    state ^= state << np.uint64(13)
    state ^= state >> np.uint64(7)
    return state ^ (state << np.uint64(17))


@njit(cache=True)
def _error(dot: np.float32, label: np.float32, sigmoid: NDArray[np.float32]) -> np.float32:
    if not abs(dot) < np.float32(5.9999):
        return np.float32(0)
    return label - sigmoid[np.uint32((dot + np.float32(6)) * np.float32(1024 / 12))]


@njit(cache=True, nogil=True, error_model="numpy")
def _train(
    words: NDArray[np.int32],
    starts: NDArray[np.int64],
    articles: NDArray[np.int64],
    row_of: NDArray[np.int32],
    keep: NDArray[np.uint64],
    alias: NDArray[np.uint32],
    inner: NDArray[np.float32],
    outer: NDArray[np.float32],
    window: int,
    negatives: int,
    rate: float,
    fall: float,
    spare: int,
    state: np.uint64,
    sigmoid: NDArray[np.float32],
) -> None:
    stride, high, none = inner.shape[1], np.uint64(32), np.float32(0)
    slots = (negatives + GROUP) // GROUP * GROUP
    # Slot 0 holds the centre word and the others its negatives, as offsets into `outer`.
    rows, ahead = np.full(slots, spare * stride), np.full(slots, spare * stride)
    rates = np.zeros(slots, np.float32)
    for article in articles:
        line, length = np.empty(starts[article + 1] - starts[article] + 1, np.int64), 0
        for word in words[starts[article] : starts[article + 1]]:
            state = _next(state)
            line[length] = row_of[word] * stride
            length += state >> high < keep[word]
        step = fall * (len(line) - 1) / max(length, 1)
        for i in range(length):
            rate -= step
            rows[0], rates[0] = line[i], rate
            for k in range(1, negatives + 1):  # drawn a window ahead, so that they are in cache when used
                rows[k] = ahead[k]
                rates[k] = rate if rows[k] != line[i] and rows[k] != spare * stride else 0
                state = _next(state)
                slot = (state >> high) * np.uint64(len(alias)) >> high
                drawn = np.int64(slot) if np.uint32(state) <= alias[slot, 0] else np.int64(alias[slot, 1])
                ahead[k] = drawn * stride
                for x in range(0, stride, WIDTH):
                    prefetch(outer, ahead[k] + x)
            for x in range(0, stride, WIDTH):
                prefetch(outer, line[min(i + 1, length - 1)] + x)
                prefetch(inner, line[min(i + window + 1, length - 1)] + x)
            state = _next(state)
            reach = 1 + int(np.int64((state >> high) * np.uint64(window) >> high))
            for k in range(0, slots, GROUP):
                a, b, c, d, e, f = rows[k], rows[k + 1], rows[k + 2], rows[k + 3], rows[k + 4], rows[k + 5]
                for j in range(max(0, i - reach), min(length, i + reach + 1)):
                    if j == i:
                        continue
                    v = line[j]
                    sa = sb = sc = sd = se = sf = splat(0)
                    for x in range(0, stride, WIDTH):
                        u = load(inner, v + x)
                        sa, sb = fma(u, load(outer, a + x), sa), fma(u, load(outer, b + x), sb)
                        sc, sd = fma(u, load(outer, c + x), sc), fma(u, load(outer, d + x), sd)
                        se, sf = fma(u, load(outer, e + x), se), fma(u, load(outer, f + x), sf)
                    gradients = (
                        (a, splat(_error(total(sa), np.float32(k == 0), sigmoid) * rates[k])),
                        (b, splat(_error(total(sb), none, sigmoid) * rates[k + 1])),
                        (c, splat(_error(total(sc), none, sigmoid) * rates[k + 2])),
                        (d, splat(_error(total(sd), none, sigmoid) * rates[k + 3])),
                        (e, splat(_error(total(se), none, sigmoid) * rates[k + 4])),
                        (f, splat(_error(total(sf), none, sigmoid) * rates[k + 5])),
                    )
                    for x in range(0, stride, WIDTH):
                        u = moved = load(inner, v + x)
                        for row, gradient in gradients:
                            w = load(outer, row + x)
                            moved = fma(gradient, w, moved)
                            store(outer, row + x, fma(gradient, u, w))
                        store(inner, v + x, moved)
