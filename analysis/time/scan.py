"""The evidence that a word's use in a stretch of periods differs from that in all the others.

In block b, let D_b be the sum of weight × deviation over the stretch's cells. It is h_b times the block's difference,
where h_b = W_in W_out / (W_in + W_out) for the sums of weights inside and outside. With S = Σ D_b, the statistic is

    by block:  (‖S‖² − Σ ‖D_b‖²) / (max(σ², τ²) √(Σ_{b≠c} h_b h_c))
    by cell:   ‖S‖² / (what the cells' own spread would make it) − 1

The first sums only products of two different groups, so one group's change alone has the mean 0. σ² is the cells'
variance, and τ² that of the groups' differences around the common one: it discounts groups that each go their own way.
"""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from lexhouse.analysis.time.panel import Cells
from lexhouse.settings import MIN_ARTICLES, MIN_GROUPS

UNTESTED = -1e9
NO_DRAWS = np.zeros((0, 1), np.float32)


def scan(
    cells: Cells, by_block: bool, stretches: NDArray[np.int64], draws: NDArray[np.float32] = NO_DRAWS
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """(1 + relabellings, stretches) statistics, the real ones first; and each stretch's unbiased squared difference.

    A stretch is a first period and an end. Each row of `draws`, which are uniform, shuffles every block's cells over
    their periods. Values are `UNTESTED` unless 10 articles and 5 units of evidence lie both inside and outside.
    """
    return _scan(
        cells.deviations,
        cells.weights,
        cells.articles,
        cells.periods,
        cells.starts,
        by_block,
        stretches,
        draws,
    )


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _scan(
    deviations: NDArray[np.float32], weights: NDArray[np.float32], articles: NDArray[np.float32],
    periods: NDArray[np.int64], starts: NDArray[np.int64], by_block: bool, stretches: NDArray[np.int64],
    draws: NDArray[np.float32],
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:  # fmt: skip
    (n, width), blocks, span = deviations.shape, len(starts) - 1, stretches.max()
    longest = 0
    for block in range(blocks):
        longest = max(longest, starts[block + 1] - starts[block])
    # Products of the cells' scores within each block; by cell, only each one's own, freed of its pull on the mean.
    products, variance = np.zeros((n, longest if by_block else 1)), 0.0
    ranks = np.zeros((blocks, span + 1), np.int64)  # of a block's first cell in or after each period
    for block in range(blocks):
        first, end, total = starts[block], starts[block + 1], 0.0
        for cell in range(first, end):
            total += weights[cell]
            for period in range(periods[cell] + 1, span + 1):
                ranks[block, period] += 1
        for cell in range(first, end):
            for other in range(first if by_block else cell, end if by_block else cell + 1):
                dot = np.float32(0)
                for x in range(width):
                    dot += deviations[cell, x] * deviations[other, x]
                product = dot * weights[cell] * weights[other]
                if by_block:
                    products[cell, other - first] = product
                else:
                    products[cell, 0] = product / (1 - weights[cell] / total)
                variance += (cell == other) * dot * weights[cell] / (n - blocks)

    found, order = np.full((1 + len(draws), len(stretches)), UNTESTED), np.arange(n)
    effects = found[0].copy()
    sums, running, tallies = (
        np.zeros((span + 1, width), np.float32),
        np.zeros((longest + 1, 3)),
        np.zeros((8, len(stretches))),
    )
    square = np.zeros((longest + 1 if by_block else 1, longest + 1))  # running sums of `products`, both ways
    for draw in range(len(found)):
        sums[:], tallies[:] = 0, 0
        for block in range(blocks):
            first, size = starts[block], starts[block + 1] - starts[block]
            for at in range(first + 1, first + size if draw else 0):
                other = first + int(draws[draw - 1, at % draws.shape[1]] * (at - first + 1))
                order[at], order[other] = order[other], order[at]
            for at in range(size):
                cell, period = order[first + at], periods[first + at] + 1
                weight, row, into = weights[cell], deviations[cell], sums[period]
                for x in range(width):
                    into[x] += weight * row[x]
                running[at + 1, 0] = running[at, 0] + weight
                running[at + 1, 1] = running[at, 1] + articles[cell]
                running[at + 1, 2] = running[at, 2] + products[cell, 0]
                along = 0.0
                for other in range(size if by_block else 0):
                    along += products[cell, order[first + other] - first]
                    square[at + 1, other + 1] = square[at, other + 1] + along
            for k in range(len(stretches)):
                low, high = ranks[block, stretches[k, 0]], ranks[block, stretches[k, 1]]
                if not 0 < high - low < size:
                    continue
                share = (running[high, 0] - running[low, 0]) / running[size, 0]
                h, inside = share * (1 - share) * running[size, 0], running[high, 1] - running[low, 1]
                if by_block:
                    own = square[high, high] - 2 * square[low, high] + square[low, low]
                else:
                    own = (running[high, 2] - running[low, 2]) * (1 - 2 * share) + running[size, 2] * share**2
                tallies[0, k] += own
                tallies[1, k] += own / h
                tallies[2, k] += h
                tallies[3, k] += h * h
                tallies[4, k] += inside
                tallies[5, k] += running[size, 1] - inside
                tallies[6, k] += 1 if by_block else high - low
                tallies[7, k] += 1 if by_block else size - high + low
        for period in range(span):
            for x in range(width):
                sums[period + 1, x] += sums[period, x]
        for k in range(len(stretches)):
            if (
                min(tallies[4, k], tallies[5, k]) < MIN_ARTICLES
                or min(tallies[6, k], tallies[7, k]) < MIN_GROUPS
            ):
                continue
            length, upto, before = np.float32(0), sums[stretches[k, 1]], sums[stretches[k, 0]]
            for x in range(width):
                length += (upto[x] - before[x]) ** 2
            own, h = tallies[0, k], tallies[2, k]
            if draw == 0:
                effects[k] = (length - own) / (h * h - by_block * tallies[3, k])
            if by_block:
                spread = max(variance, (tallies[1, k] - length / h) / (tallies[6, k] - 1), 1e-12)
                found[draw, k] = (length - own) / spread / np.sqrt(h * h - tallies[3, k])
            else:
                found[draw, k] = (length - own) / max(own, 1e-12)
    return found, effects
