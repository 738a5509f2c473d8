"""p-values from dealing whole groups to the sides again and again, once for all the items that are tested together.

Each item's statistic is standardised over the relabellings, and p is the share of all items' relabelled statistics
that reach it (Storey and Tibshirani 2003). So the null keeps whatever one outlet's words have in common.
"""

import threading
from typing import Any

import numpy as np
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
        self._counts, self._lock = np.zeros(self._bin(np.array(HIGHEST)) + 1, np.int64), threading.Lock()

    def standardise(self, statistics: NDArray[Any], is_valid: NDArray[np.bool_]) -> NDArray[np.float64]:
        """Take (1 + relabellings, items) statistics, the real one first, into the null, and return each item's z.

        Only the relabellings under which the item would have been tested are valid.
        """
        z = standardised(statistics, is_valid)
        counts = np.bincount(self._bin(z[1:][is_valid[1:]]))
        with self._lock:
            self._counts[: len(counts)] += counts
        return np.where(is_valid[1:].sum(0) < FEWEST // 25, 0, z[0]).astype(float)

    def p_values(self, z: NDArray[np.float64]) -> NDArray[np.float64]:
        """The count that reaches z is small where it matters, so we take its upper 99.9% Poisson limit."""
        reaching = np.cumsum(self._counts[::-1])[::-1]
        return np.minimum((np.sqrt(reaching[self._bin(z)]) + 1.65) ** 2 / max(reaching[0], 1), 1)

    @staticmethod
    def _bin(z: NDArray[Any]) -> Any:
        return ((z.clip(LOWEST, HIGHEST) - LOWEST) / STEP).astype(np.int64)


def standardised(statistics: NDArray[Any], is_valid: NDArray[np.bool_]) -> NDArray[Any]:
    """Each statistic less its item's mean over the n valid relabellings, over their standard deviation.

    The real one has no part in those, so each of the others is taken out of them too: z becomes z / √(1 − z² / n).
    """
    n = np.maximum(is_valid[1:].sum(0), 1).astype(np.float32)
    deviations = statistics - np.einsum("ri,ri->i", statistics[1:], shares := is_valid[1:] / n)
    z = deviations / np.sqrt(np.einsum("ri,ri,ri->i", deviations[1:], deviations[1:], shares) + 1e-6)
    z[1:] /= np.sqrt(np.maximum(1 - z[1:] ** 2 / n, 0.01))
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
    """Per column of `labels` and item: ‖Σ scores on B‖² over what the units' own spread would make it by chance.

    Dividing by that spread keeps the test right when one side is smaller, or varies more (Chung and Romano 2013).
    Also returns whether each side then has the `fewest` units that a test takes.
    """
    scores, single = centred.scores.astype(np.float32, copy=False), centred.single_weights
    units, items, dimensions = scores.shape
    if items == 1 and units < dimensions:  # the smaller product
        lengths = np.einsum("ur,ur->r", (scores[:, 0] @ scores[:, 0].T) @ labels, labels)[:, None]
    else:
        sums = (labels.T @ scores.reshape(units, items * dimensions)).reshape(
            labels.shape[1], items, dimensions
        )
        lengths = np.einsum("rid,rid->ri", sums, sums)
    shares, squares = single / np.maximum(single.sum(0), TINY), np.einsum("uid,uid->ui", scores, scores)
    spreads, present = squares * (single > 0) / np.maximum(1 - shares, 0.01), centred.weights > 0
    on_b = labels.T @ np.hstack([shares, spreads, present], dtype=np.float32)
    share, spread, count = on_b[:, :items], on_b[:, items : 2 * items], on_b[:, 2 * items :]
    chance = spread * (1 - 2 * share) + spreads.sum(0) * share**2 + (squares * (single == 0)).sum(0) / 2
    return lengths / np.maximum(chance, TINY), (count >= fewest) & (present.sum(0) - count >= fewest)
