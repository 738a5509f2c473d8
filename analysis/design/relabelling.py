"""p-values from dealing whole groups to the sides again and again, once for all the items that are tested together.

Each item's statistic is standardised over the relabellings, and p is the share of all items' relabelled statistics
that reach it (Storey and Tibshirani 2003). So the null keeps whatever one outlet's words have in common.
"""

import threading
from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray

from lexhouse.analysis.design.contrast import TINY, Centred
from lexhouse.analysis.design.units import Units
from lexhouse.settings import MIN_GROUPS

NULL_SIZE, FEWEST, MOST = (
    4_000_000,
    500,
    4000,
)  # statistics wanted in the null, and limits on the relabellings
LOWEST, HIGHEST, STEP = -10, 100, 0.005  # the histogram of z


class PooledNull:
    """The relabelled z of many items. Threads may add to it, in any order."""

    def __init__(self) -> None:
        self._counts, self._lock = np.zeros(_bin(float(HIGHEST)) + 1, np.int64), threading.Lock()

    def standardise(
        self, statistics: NDArray[np.float32], is_valid: NDArray[np.bool_]
    ) -> NDArray[np.float64]:
        """Take (items, 1 + relabellings) statistics, the real one first, into the null, and return each item's z.

        Only the relabellings under which the item would have been tested are valid.
        """
        z = standardised(statistics, is_valid)
        with self._lock:
            return _take_in(z, is_valid, self._counts)

    def p_values(self, z: NDArray[np.float64]) -> NDArray[np.float64]:
        """The count that reaches z is small where it matters, so we take its upper 99.9% Poisson limit."""
        reaching = np.cumsum(self._counts[::-1])[::-1]
        own = reaching[[_bin(each) for each in z.tolist()]]
        return np.minimum((np.sqrt(own) + 1.65) ** 2 / max(reaching[0], 1), 1)


@njit(cache=True)
def _bin(z: float) -> int:
    return int((min(z, HIGHEST) - LOWEST) / STEP) if z > LOWEST else 0


@njit(cache=True)
def _take_in(
    z: NDArray[np.float32], is_valid: NDArray[np.bool_], counts: NDArray[np.int64]
) -> NDArray[np.float64]:
    """Count the valid relabellings' z. Returns the real ones, or 0 for an item with too few valid relabellings."""
    real = np.zeros(len(z))
    for item in range(len(z)):
        n = 0
        for at in range(1, z.shape[1]):
            counts[_bin(np.float64(z[item, at]))] += is_valid[item, at]
            n += is_valid[item, at]
        real[item] = z[item, 0] if n >= FEWEST // 25 else 0
    return real


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def standardised(statistics: NDArray[np.float32], is_valid: NDArray[np.bool_]) -> NDArray[np.float32]:
    """Each statistic less its item's mean over the n valid relabellings, over their standard deviation.

    The real one has no part in those, so each of the others is taken out of them too: z becomes z / √(1 − z² / n).
    """
    z, (items, columns) = np.empty_like(statistics), statistics.shape
    for item in range(items):
        n, mean, variance = 0, 0.0, 0.0
        for at in range(1, columns):
            n += is_valid[item, at]
            mean += statistics[item, at] if is_valid[item, at] else 0.0
        n = max(n, 1)
        mean /= n
        for at in range(1, columns):
            variance += (statistics[item, at] - mean) ** 2 if is_valid[item, at] else 0.0
        scale = 1 / np.sqrt(variance / n + 1e-6)
        for at in range(columns):
            own = (statistics[item, at] - mean) * scale
            z[item, at] = own / np.sqrt(max(1 - own**2 / n, 0.01)) if at else own
    return z


def relabellings(units: Units, items: int, seed: int) -> NDArray[np.float32]:
    """(units, 1 + relabellings), 1 for side B. The first column is the real one.

    Each block's two units swap sides or not, and the other units are shuffled.
    """
    random, count = np.random.default_rng(seed), int(np.clip(NULL_SIZE // max(items, 1), FEWEST, MOST))
    labels = np.repeat(units.in_b[:, None], 1 + count, axis=1)
    single, first = units.partner < 0, np.flatnonzero(units.partner > np.arange(len(units)))
    labels[single, 1:] = random.permuted(labels[single, 1:], axis=0)
    labels[first, 1:] = random.random((len(first), count)) < 0.5
    labels[units.partner[first]] = ~labels[first]
    return labels.astype(np.float32)


def statistics(
    centred: Centred, labels: NDArray[np.float32], fewest: int = MIN_GROUPS
) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
    """Per item and column of `labels`: ‖Σ scores on B‖² over what the units' own spread would make it by chance.

    Dividing by that spread keeps the test right when one side is smaller, or varies more (Chung and Romano 2013).
    Also returns whether each side then has the `fewest` units that a test takes.
    """
    scores = centred.scores.astype(np.float32, copy=False)
    units, items, dimensions = scores.shape
    flat = scores.reshape(units, items * dimensions)
    if items == 1 and units < dimensions:  # the smaller product
        one, other = ((flat @ flat.T) @ labels)[None], labels[None]
    else:
        one = other = (flat.T @ labels).reshape(items, dimensions, labels.shape[1])
    return _over_chance(one, other, scores, centred.weights, centred.single_weights, labels, fewest)


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _over_chance(
    one: NDArray[np.float32], other: NDArray[np.float32], scores: NDArray[np.float32], weights: NDArray[Any],
    single: NDArray[Any], labels: NDArray[np.float32], fewest: int,
) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:  # fmt: skip
    """`statistics`, where the squared lengths are the products of `one` and `other`, summed over their middle axis."""
    (units, items, dimensions), columns = scores.shape, labels.shape[1]
    found, is_valid = np.zeros((items, columns), np.float32), np.empty((items, columns), np.bool_)
    share, spread, count = (
        np.empty(columns, np.float32),
        np.empty(columns, np.float32),
        np.empty(columns, np.float32),
    )
    for item in range(items):
        total, spreads, in_blocks, present = TINY, 0.0, 0.0, 0
        for unit in range(units):
            total += single[unit, item]
        for at in range(columns):  # each is summed over the units on B
            share[at] = spread[at] = count[at] = 0
        for unit in range(units):
            if weights[unit, item] == 0:
                continue
            square, own_share = np.float32(0), np.float32(single[unit, item] / total)
            for x in range(dimensions):
                square += scores[unit, item, x] ** 2
            is_single = single[unit, item] > 0
            own_spread = np.float32(is_single * float(square) / max(1 - float(own_share), 0.01))
            spreads, present = spreads + float(own_spread), present + 1
            in_blocks += 0 if is_single else float(square) / 2
            for at in range(columns):
                label = labels[unit, at]
                share[at] += label * own_share
                spread[at] += label * own_spread
                count[at] += label
        for row in range(one.shape[1]):
            for at in range(columns):
                found[item, at] += one[item, row, at] * other[item, row, at]
        for at in range(columns):
            found[item, at] /= max(
                spread[at] * (1 - 2 * share[at]) + spreads * share[at] ** 2 + in_blocks, TINY
            )
            is_valid[item, at] = (count[at] >= fewest) & (present - count[at] >= fewest)
    return found, is_valid
