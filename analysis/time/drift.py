"""The drift that all words share, which is no finding about any of them. It is measured on a sample of words."""

import numpy as np
from numpy.typing import NDArray

from lexhouse.analysis.design.contexts import Usage
from lexhouse.analysis.design.contrast import TINY
from lexhouse.analysis.time.course import all_stretches
from lexhouse.analysis.time.panel import Panel
from lexhouse.analysis.time.scan import UNTESTED, scan
from lexhouse.analysis.time.uses import Uses

SAMPLED, MOST_DIRECTIONS = 600, 3


def shared_directions(
    uses: Uses, panel: Panel, periods: int, words: NDArray[np.int64]
) -> NDArray[np.float32]:
    """Up to 3 orthonormal rows: the directions in which the uses of all the words move together over the periods.

    Each of n words gives its (periods, dimensions) path, scaled to length 1. A singular vector of their sum is shared
    if it has more than the squared length n that unrelated paths would have in all directions together.
    """

    def path(usage: Usage) -> NDArray[np.float32]:
        cells = panel.cells(usage)
        weights = (cells.periods == np.arange(periods)[:, None]) * cells.weights
        sums = weights @ cells.deviations / np.sqrt(weights.sum(1, keepdims=True) + TINY)
        return np.asarray(sums / (np.linalg.norm(sums) + TINY), np.float32)

    paths = uses.for_each(_sample(words), path, "Finding the drift")
    _, lengths, directions = np.linalg.svd(sum(paths, np.zeros((periods, uses.width))), full_matrices=False)
    return directions[lengths**2 > len(paths) + 1][:MOST_DIRECTIONS].astype(np.float32)


def usual_effects(
    uses: Uses, panel: Panel, periods: int, words: NDArray[np.int64], directions: NDArray[np.float32]
) -> NDArray[np.float64]:
    """For each of `all_stretches`, the median word's effect outside these directions, or 0 if that is less."""
    stretches = all_stretches(periods)

    def effects_of(usage: Usage) -> NDArray[np.float32]:
        return scan(panel.cells(usage, directions), panel.by_block, stretches)[1].astype(np.float32)

    effects = uses.for_each(_sample(words), effects_of, "Measuring the drift") or [
        np.zeros(len(stretches), np.float32)
    ]
    return np.asarray(np.ma.median(np.ma.masked_equal(effects, UNTESTED), 0).filled(0).clip(0), float)


def _sample(words: NDArray[np.int64]) -> NDArray[np.int64]:
    step = len(words) // SAMPLED + 1
    return words[step // 2 :: step]
