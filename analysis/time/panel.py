"""Who is compared with whom over time: a design's articles as cells, each in one period and one block."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numba import njit
from numpy.typing import NDArray

from lexhouse.analysis.design.contexts import Usage, unit_means
from lexhouse.analysis.design.table import Design
from lexhouse.analysis.design.units import LIKENESS

BUNDLES = (
    20  # in each source and period, where articles are the unit: sums of independent articles are independent
)
SHARED_TIME = (
    0.1  # groups take turns if at most this share of the articles falls in the time of another group
)
SWEEPS = 4


@dataclass
class Cells:
    """One word's cells, block by block and in order of time. Block `b` has those from `starts[b]` to `starts[b + 1]`.

    `deviations` is (cells, dimensions): each cell's mean context less the weighted mean of its block.
    """

    deviations: NDArray[np.float32]
    weights: NDArray[np.float32]
    articles: NDArray[np.float32]
    periods: NDArray[np.int64]
    blocks: NDArray[np.int64]
    starts: NDArray[np.int64]


@dataclass(frozen=True)
class Panel:
    """Only cells of one block are ever compared, so a change in the mix of blocks is no change.

    With groups, a block is a group and the unit of evidence (`by_block`), and a cell is its articles of one period.
    Otherwise the cell is the unit: a bundle of articles, in the block of their source; or, where speakers take turns,
    a speaker in the period of his or her median article, in a single block.
    """

    of_article: NDArray[np.int64]
    periods: NDArray[np.int64]
    blocks: NDArray[np.int64]
    by_block: bool
    takes_turns: bool
    controls: Sequence[NDArray[np.int64]] = ()  # codes per article, from 0

    def cells(self, usage: Usage, without: NDArray[np.float32] | None = None) -> Cells:
        """The cells that hold a word, in the blocks that have it in two periods or more.

        The orthonormal rows of `without` are projected out of their deviations.
        """
        own, rows = self.of_article[usage.articles], usage.rows
        if self.controls:
            rows = _adjusted(rows, [self.blocks[own], *(codes[usage.articles] for codes in self.controls)])
        present, means, _, sizes = unit_means(rows, own, np.ones(len(own)), len(self.periods))
        likeness = LIKENESS if self.by_block or self.takes_turns else 0.0
        without = means[:0] if without is None else without
        return Cells(
            *_within_blocks(means, sizes, self.blocks[present], self.periods[present], likeness, without)
        )


@njit(cache=True, nogil=True, fastmath=True)
def _within_blocks(
    means: NDArray[np.float32], sizes: NDArray[np.float32], blocks: NDArray[np.int64], periods: NDArray[np.int64],
    likeness: float, without: NDArray[np.float32],
) -> tuple[NDArray[Any], ...]:  # fmt: skip
    """The fields of `Cells`, of which three overwrite `sizes`, `blocks` and `periods`."""
    weights, starts = np.empty_like(sizes), np.zeros(len(sizes) + 1, np.int64)
    deviations = np.empty_like(means)
    centre, first, n, block = np.empty(means.shape[1], np.float32), 0, 0, 0
    for end in range(1, len(sizes) + 1):
        if end < len(sizes) and blocks[end] == blocks[first]:
            continue
        if periods[first] < periods[end - 1]:
            total = 0.0
            for cell in range(first, end):
                weights[cell] = sizes[cell] / (1 + likeness * sizes[cell])
                total += weights[cell]
            for x in range(len(centre)):
                centre[x] = 0
            for cell in range(first, end):
                share = np.float32(weights[cell] / total)
                for x in range(len(centre)):
                    centre[x] += share * means[cell, x]
            for cell in range(first, end):
                for x in range(len(centre)):
                    deviations[n, x] = means[cell, x] - centre[x]
                for direction in range(len(without)):
                    along = np.float32(0)
                    for x in range(len(centre)):
                        along += deviations[n, x] * without[direction, x]
                    for x in range(len(centre)):
                        deviations[n, x] -= along * without[direction, x]
                weights[n], sizes[n], periods[n], blocks[n] = weights[cell], sizes[cell], periods[cell], block
                n += 1
            block += 1
            starts[block] = n
        first = end
    return deviations[:n], weights[:n], sizes[:n], periods[:n], blocks[:n], starts[: block + 1]


def panel_of(
    design: Design,
    periods: NDArray[np.int64],
    takes_turns: bool = False,
    controls: Sequence[NDArray[np.int64]] = (),
) -> Panel:
    """`periods` and each of `controls` have a code per article. A control's missing value, -1, is one more value."""
    if design.groups is None:
        blocks, parts = design.sources.codes, bundles(design.sources.codes, periods)
    elif takes_turns:
        blocks, parts = np.zeros_like(periods), design.groups.codes
        periods = pd.Series(periods).groupby(parts).transform("median").to_numpy().astype(np.int64)
    else:
        blocks, parts = design.groups.codes, np.zeros_like(periods)
    keys, of_article = np.unique(np.column_stack([blocks, periods, parts]), axis=0, return_inverse=True)
    by_block = design.groups is not None and not takes_turns
    return Panel(of_article, keys[:, 1], keys[:, 0], by_block, takes_turns, [each + 1 for each in controls])


def bundles(*codes: NDArray[np.integer]) -> NDArray[np.int64]:
    """Deal the articles that share all these codes at random into 20 bundles of equal size, and give each's bundle."""
    shuffled = pd.DataFrame(dict(enumerate(codes))).sample(frac=1, random_state=0)
    return shuffled.groupby(list(shuffled)).cumcount().sort_index().to_numpy() % BUNDLES


def take_turns(design: Design, days: NDArray[np.datetime64]) -> bool:
    """Whether the groups follow one another as the holders of an office do, each for some time. Sources never count."""
    if design.groups is None or design.group_by == "source":
        return False
    spans = pd.Series(days).groupby(design.groups.codes).agg(["min", "max"])
    first, last = spans.loc[design.groups.codes].to_numpy().T
    lasting = spans[spans["min"] < spans["max"]]
    around = np.searchsorted(np.sort(lasting["min"]), days) - np.searchsorted(
        np.sort(lasting["max"]), days, "right"
    )
    is_shared = around > ((first < days) & (days < last))
    return bool(is_shared.mean() <= SHARED_TIME and (first < last).mean() > 0.5)


def _adjusted(rows: NDArray[np.float32], factors: Sequence[NDArray[np.int64]]) -> NDArray[np.float32]:
    """The rows less an additive effect of each factor, by backfitting. It is blind to time."""
    ones, compact = np.ones(len(rows)), [np.unique(codes, return_inverse=True)[1] for codes in factors]
    for codes in compact * SWEEPS:
        rows = rows - unit_means(rows, codes, ones, len(rows))[1][codes]
    return rows
