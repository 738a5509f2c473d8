"""The native skip-gram engine: gensim's gradients, with one set of negatives and one step for each window."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numba import njit
from numpy.typing import NDArray

from lexhouse.analysis.spaces.skipgram_rounds import in_rounds
from lexhouse.analysis.spaces.skipgram_task import LAST_RATE, Task
from lexhouse.runtime.arrays import offsets, stretches
from lexhouse.runtime.lanes import WIDTH, claim, fma, fold, load, logistic_error, padded, splat, store
from lexhouse.runtime.resources import in_parallel

GROUP = 6  # output rows that one pass over an input row serves
SPARE_ROWS = 64  # stand-ins that fill the last group; jobs use different ones, so threads do not collide
JOB_TOKENS = 200_000
MAX_STEP = 0.4  # the rate times the context words that share a step; much more overshoots


def run(
    task: Task,
    inputs: NDArray[np.float32],
    outputs: NDArray[np.float32],
    advance: Callable[[float], None],
) -> None:
    """Train `inputs` and `outputs` in place."""
    size, dimensions = inputs.shape
    model = padded(2 * size + SPARE_ROWS, dimensions)
    model[:size, :dimensions], model[size : 2 * size, :dimensions] = inputs, outputs
    settings, text = task.settings, task.text
    alias = _alias_table(task.noise)
    keep = np.where(task.row_of < 0, 0, task.keep[task.row_of] * 2.0**32).astype(np.uint64)
    done = offsets(np.diff(text.starts)[task.articles])
    parts = stretches(done, min(JOB_TOKENS, done[-1] // 16 + 1))
    seeds = np.random.default_rng(task.seed).integers(1, 2**63, settings.epochs * len(parts), np.uint64)

    def job(weights: NDArray[np.float32], number: int) -> int:
        epoch, part = divmod(number, len(parts))
        first, last = parts[part]
        fall = (settings.rate - LAST_RATE) / (settings.epochs * done[-1])
        rate = settings.rate - fall * (epoch * done[-1] + done[first])
        _train(
            *(
                text.words,
                text.starts,
                task.articles[first:last],
                task.row_of,
                keep,
                alias,
                weights[:size],
                weights[size:],
            ),
            *(settings.window, settings.negatives, rate, fall, size + number % SPARE_ROWS, seeds[number]),
        )
        return int(done[last] - done[first])

    if task.is_repeatable:
        trained = in_rounds(job, model, len(seeds), done[-1] / len(parts))
    else:
        trained = in_parallel(partial(job, model), range(len(seeds)))
    for tokens in trained:
        advance(tokens)
    inputs[:], outputs[:] = model[:size, :dimensions], model[size : 2 * size, :dimensions]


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
) -> None:
    """Rows are held as flat offsets into `inner` and `outer`."""
    stride, high = inner.shape[1], np.uint64(32)
    slots = (negatives + GROUP) // GROUP * GROUP
    # Slot 0 holds the centre word and the others its negatives: of this window, the next and the one after.
    rows, soon, ahead = (
        np.full(slots, spare * stride),
        np.full(slots, spare * stride),
        np.full(slots, spare * stride),
    )
    rates, labels = np.zeros(slots + WIDTH, np.float32), np.zeros(slots + WIDTH, np.float32)
    labels[0] = 1
    near, steps = np.zeros(2 * window, np.int64), np.zeros((2 * window, WIDTH), np.float32)
    for article in articles:
        line, length = np.empty(starts[article + 1] - starts[article] + 1, np.int64), 0
        for word in words[starts[article] : starts[article + 1]]:
            state = _next(state)
            line[length] = row_of[word] * stride
            length += state >> high < keep[word]
        batch = int(min(2 * window, max(1, MAX_STEP / rate)))
        step = fall * (len(line) - 1) / max(length, 1)
        for i in range(length):
            rate -= step
            rows[0], rates[0], ahead[0] = line[i], rate, line[min(i + 2, length - 1)]
            for k in range(1, negatives + 1):
                rows[k], soon[k] = soon[k], ahead[k]
                rates[k] = rate if rows[k] != line[i] and rows[k] != spare * stride else 0
                state = _next(state)
                slot = (state >> high) * np.uint64(len(alias)) >> high
                other = np.int64(alias[slot, 1])
                ahead[k] = (other + (np.int64(slot) - other) * (np.uint32(state) <= alias[slot, 0])) * stride
            state = _next(state)
            reach = 1 + int(np.int64((state >> high) * np.uint64(window) >> high))
            first, coming = max(0, i - reach), line[min(i + window + 2, length - 1)]
            last = min(length - 1, i + reach)
            for low in range(first, last, batch):
                n = min(batch, last - low)
                for j in range(n):
                    near[j] = line[low + j + (low + j >= i)]
                for k in range(0, slots, GROUP):
                    _step(inner, outer, near, n, rows, k, labels, rates, steps, ahead, coming)


@njit(inline="always")
def _step(
    inner: NDArray[np.float32],
    outer: NDArray[np.float32],
    near: NDArray[np.int64],
    n: int,
    rows: NDArray[np.int64],
    k: int,
    labels: NDArray[np.float32],
    rates: NDArray[np.float32],
    steps: NDArray[np.float32],
    ahead: NDArray[np.int64],
    coming: int,
) -> None:
    """One step for the first `n` context words of `near`, against the group of `rows` that starts at `k`."""
    stride = inner.shape[1]
    a, b, c, d, e, f = rows[k], rows[k + 1], rows[k + 2], rows[k + 3], rows[k + 4], rows[k + 5]
    own_labels, own_rates, zero = load(labels, k), load(rates, k), splat(0)
    for j in range(n):  # every context word's error on the group's rows
        sa = sb = sc = sd = se = sf = zero
        for x in range(0, stride, WIDTH):
            u = load(inner, near[j] + x)
            sa, sb = fma(u, load(outer, a + x), sa), fma(u, load(outer, b + x), sb)
            sc, sd = fma(u, load(outer, c + x), sc), fma(u, load(outer, d + x), sd)
            se, sf = fma(u, load(outer, e + x), se), fma(u, load(outer, f + x), sf)
        sums = fold(fold(fold(sa, sb), fold(sc, sd)), fold(fold(se, sf), zero))
        store(steps, j * WIDTH, fma(logistic_error(fold(sums, zero), own_labels), own_rates, zero))
    for x in range(0, stride, WIDTH):  # all their updates, while the next rows are fetched
        claim(inner, coming + x)
        for m in range(GROUP):
            claim(outer, ahead[np.uint64(k + m)] + x)
        wa, wb, wc = load(outer, a + x), load(outer, b + x), load(outer, c + x)
        wd, we, wf = load(outer, d + x), load(outer, e + x), load(outer, f + x)
        sa = sb = sc = sd = se = sf = zero
        for j in range(n):
            ga, gb, gc = splat(steps[j, 0]), splat(steps[j, 1]), splat(steps[j, 2])
            gd, ge, gf = splat(steps[j, 3]), splat(steps[j, 4]), splat(steps[j, 5])
            u = load(inner, near[j] + x)
            sa, sb, sc = fma(ga, u, sa), fma(gb, u, sb), fma(gc, u, sc)
            sd, se, sf = fma(gd, u, sd), fma(ge, u, se), fma(gf, u, sf)
            u = fma(gc, wc, fma(gb, wb, fma(ga, wa, u)))
            store(inner, near[j] + x, fma(gf, wf, fma(ge, we, fma(gd, wd, u))))
        for row, change in ((a, sa), (b, sb), (c, sc), (d, sd), (e, se), (f, sf)):
            store(outer, row + x, fma(splat(1), change, load(outer, row + x)))
