"""One word's course: the change that fits it best, the size of that change, and where each period lies along it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexhouse.analysis.contexts.effects import effect_of_contrast
from lexhouse.analysis.design.contrast import TINY, Contrast, t_95
from lexhouse.analysis.time.panel import Cells
from lexhouse.runtime.arrays import unit_rows

RETURNS = 1.25  # a use came back if a stretch with an end has this many times the evidence of any without one
BRIEF = 1 / 15  # of the periods, or else one: no longer than a burst
RIDGE = 1e-6


class Course(NamedTuple):
    """The new use is from the period `first` up to `end`. `distances` is (periods, 3): value, low, high."""

    effect: float
    effect_low: float
    effect_high: float
    groups: int
    groups_agreeing: int
    first: int
    end: int
    pattern: str
    distances: NDArray[np.float64]


def all_stretches(periods: int) -> NDArray[np.int64]:
    """Each (first period, end) that a new use can have: it begins after the first period."""
    return np.ascontiguousarray(np.column_stack(np.triu_indices(periods, 1)) + 1)


def best_stretch(statistics: NDArray[np.float64], stretches: NDArray[np.int64]) -> int:
    """The place of the stretch that fits best. One with an end must be clearly better."""
    doubt = (1 - 1 / RETURNS) * np.abs(statistics) + 1e-9
    return int((statistics - doubt * (stretches[:, 1] < stretches.max())).argmax())


def pattern_of(seen: NDArray[np.int64], first: int, end: int, periods: int) -> str:
    """A stretch's `pattern`, as `changes` describes it. Only the periods in `seen` tell of the word's change."""
    brief, came_back = max(1, round(BRIEF * periods)), seen.max() >= end
    if min(end, int(seen.max()) + 1) - first <= brief:
        return "burst" if came_back else "recent"
    return "temporary" if came_back else "early" if first - seen.min() <= brief else "lasting"


def course(cells: Cells, by_block: bool, first: int, end: int, periods: int) -> Course:
    """The weighted least-squares difference between the stretch and the other periods, with a mean for each block.

    A cell's distance is its projection on that difference as the other units of evidence give it, so that noise does
    not lie along its own direction.
    """
    weights, blocks = cells.weights.astype(float), cells.blocks
    is_inside, totals = (cells.periods >= first) & (cells.periods < end), np.bincount(blocks, weights)
    side = is_inside - (np.bincount(blocks, weights * is_inside) / totals)[blocks]
    information = weights * side**2 / (weights @ side**2)
    parts = cells.deviations * (weights * side / (weights @ side**2)).astype(np.float32)[:, None]
    seen = cells.periods[information > 1e-12]
    difference, pull = parts.sum(0), weights / totals[blocks]
    if by_block:
        parts, information = (np.add.reduceat(each, cells.starts[:-1]) for each in (parts, information))
        leverage, directions = information, unit_rows(difference - parts)[blocks]
    else:
        leverage, directions = (
            information + pull,
            unit_rows(difference - parts / (1 - pull).astype(np.float32)[:, None]),
        )
    errors = parts - information.astype(np.float32)[:, None] * difference
    errors /= np.sqrt(1 - np.minimum(leverage, 0.99), dtype=np.float32)[:, None]
    tells, freedom = information > 1e-12, max(1 / (information @ information) - 2, 1)
    contrast = Contrast(difference[None], errors[tells, None], parts[tells, None], np.array([freedom]))
    size = effect_of_contrast(contrast, np.zeros_like(difference), np.ones(tells.sum(), np.int64))
    along = np.einsum("cd,cd->c", cells.deviations, directions)
    distances = _by_period(cells, along, np.bincount(seen[seen < first], minlength=periods) > 0)
    first, end = int(seen[seen >= first].min()), end if seen.max() >= end else periods
    return Course(
        size.effect, size.effect_low, size.effect_high, int(tells.sum()), size.groups_agreeing, first, end,
        pattern_of(seen, first, end, periods), distances,
    )  # fmt: skip


def _by_period(
    cells: Cells, values: NDArray[np.floating], is_before: NDArray[np.bool_]
) -> NDArray[np.float64]:
    """β and its interval in value = α of the block + β of the period, where β averages 0 over the periods before.

    A period without a cell, or which no block links to those before, has NaN.
    """
    weights, blocks, periods, count = cells.weights.astype(float), cells.blocks, cells.periods, len(is_before)
    table = np.bincount(blocks * count + periods, weights, (blocks[-1] + 1) * count).reshape(-1, count)
    totals, sizes, number = table.sum(1), table.sum(0), np.bincount(periods, minlength=count)
    values = values - (np.bincount(blocks, weights * values) / totals)[blocks]
    shares = table / totals[:, None]
    anchor = sizes * is_before / max(float(sizes @ is_before), TINY)
    # The term in `anchor` fixes the level. It adds 1 to every variance, which is taken off again.
    inverse = np.linalg.inv(np.diag(sizes + RIDGE * 1e-3) - table.T @ shares + np.outer(anchor, anchor))
    effects, spread = inverse @ np.bincount(periods, weights * values, count), inverse.diagonal() - 1
    squares = weights * (values - effects[periods] + (shares @ effects)[blocks]) ** 2
    freedom = max(len(values) - len(totals) - np.count_nonzero(number) + 1, 1)
    own = np.bincount(periods, squares, count) / np.maximum(number, 1) * len(values)
    margin = t_95(np.array(freedom)) * np.sqrt(np.maximum(own, squares.sum()) / freedom * spread.clip(0))
    found = effects[:, None] + margin[:, None] * [0, -1, 1]
    return np.where(((number > 0) & (spread < 1 / RIDGE))[:, None], found, np.nan)
