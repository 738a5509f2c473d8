"""One expression's share of a set of alternatives, under a design."""

from typing import Any

import numpy as np
import pandas as pd
from numba import njit
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from lexhouse.analysis.design.contrast import TINY, centred_scores
from lexhouse.analysis.design.shares import BUNDLES, compare_shares
from lexhouse.analysis.design.table import Design
from lexhouse.analysis.design.units import units_of
from lexhouse.runtime.resources import in_parallel

LEAST_HABIT, MOST_HABIT = 0.02, 0.5
PAIRS_AT_ONCE = 2000


def article_shares(uses: Any, totals: Any) -> tuple[csr_array, csr_array]:
    """From (articles, items) counts of an expression and of its whole set: its share in each article, and 1 for each
    article that has any. So an article counts once, however often it repeats itself.
    """
    totals = csr_array(totals)
    return csr_array(uses * totals.power(-1)), totals.sign()


def disagreement(design: Design, counts: csr_array, pairs: NDArray[np.int64]) -> NDArray[np.float64]:
    """For each pair of rows of the (expressions, articles) `counts`: how much the units of evidence differ in the
    first one's `article_shares`, whichever side they are on; and the pair's habit ρ. The result is (pairs, 2).

    ρ is the correlation of two articles of one unit, by the method of moments (Paule and Mandel 1982). The first
    figure sums the reliability nρ / (1 + (n − 1)ρ) of each unit's share, so it is at most the number of units.
    As in the test, the two units of a block are compared only with each other.
    """
    units = units_of(design, BUNDLES)
    cells = (
        counts.indptr.astype(np.int64),
        np.asarray(counts.indices, np.int32),
        np.asarray(counts.data, np.float32),
    )
    parts = np.array_split(np.ascontiguousarray(pairs), len(pairs) // PAIRS_AT_ONCE + 1)
    return np.vstack(
        list(in_parallel(lambda some: _disagreement(*cells, some, units.of_article, units.partner), parts))
    )


@njit(cache=True, nogil=True, error_model="numpy")
def _disagreement(
    starts: NDArray[np.int64], articles: NDArray[np.int32], counts: NDArray[np.float32], pairs: NDArray[np.int64],
    unit_of: NDArray[np.int64], partner: NDArray[np.int64],
) -> NDArray[np.float64]:  # fmt: skip
    found, others, units = np.empty((len(pairs), 2)), np.zeros(len(unit_of), np.float32), len(partner)
    for pair in range(len(pairs)):
        one, other = pairs[pair, 0], pairs[pair, 1]
        sizes, means, weights = np.zeros(units), np.zeros((units, 1, 1)), np.zeros((units, 1))
        for cell in range(starts[other], starts[other + 1]):
            others[articles[cell]] = counts[cell]
            sizes[unit_of[articles[cell]]] += counts[cell] > 0
        total = shares = squares = known = 0.0
        for cell in range(starts[one], starts[one + 1]):
            article = articles[cell]
            share = counts[cell] / max(counts[cell] + others[article], TINY)
            sizes[unit_of[article]] += (others[article] == 0) & (counts[cell] > 0)
            means[unit_of[article], 0, 0] += share
            shares, squares = shares + share, squares + share**2
        for cell in range(starts[other], starts[other + 1]):
            others[articles[cell]] = 0
        for unit in range(units):
            means[unit, 0, 0] /= max(sizes[unit], 1)
            total, known = total + sizes[unit], known + (sizes[unit] > 0)
        variance, habit = max(squares / max(total, 1) - (shares / max(total, 1)) ** 2, 1e-6), LEAST_HABIT
        for _ in range(4):
            for unit in range(units):
                weights[unit, 0] = sizes[unit] / (1 + (sizes[unit] - 1) * habit)
            single, scores = centred_scores(weights, means, partner)
            singles = spread = slope = 0.0
            for unit in range(units):
                singles += single[unit, 0] > 0
                spread += scores[unit, 0, 0] ** 2 / max(weights[unit, 0], TINY)
                slope += weights[unit, 0] * (1 - 1 / max(sizes[unit], 1))
            freedom = max(singles - 1, 0) + (known - singles) / 2
            habit += (spread / variance - freedom) / max(slope * freedom / max(known, 1), 1)
            habit = min(max(habit, 0), MOST_HABIT)
        found[pair, 0], found[pair, 1] = 0, habit
        for size in sizes:
            found[pair, 0] += size * habit / (1 + (size - 1) * habit)
    return found


def compare_preferences(design: Design, uses: Any, totals: Any, seed: int) -> pd.DataFrame:
    """`compare_shares` for the counts of `article_shares`, with the difference as A − B, and n_a, total_a and so on.

    Wording is much more a habit of an outlet than contexts are, so groups are weighted by each item's own ρ.
    """
    shares, present = article_shares(uses, totals)
    if likeness := units_of(design).likeness:
        counts = vstack([csr_array(uses.T), csr_array((totals - uses).T)], format="csr")
        pairs = np.arange(counts.shape[0]).reshape(2, -1).T
        habit = np.maximum(disagreement(design, counts, pairs)[:, 1], LEAST_HABIT)
        scale = (
            habit / (1 - habit) / likeness
        )  # n / (1 + likeness · scale · n) is in proportion to n / (1 + (n − 1)ρ)
        shares, present = csr_array(shares * scale), csr_array(present * scale)
    table = compare_shares(design, shares, present, seed)
    table["difference"], table["low"], table["high"] = -table["difference"], -table["high"], -table["low"]
    for side, own in (("a", ~design.in_b), ("b", design.in_b)):
        table.update(bounded(on_side(table, side)).add_suffix(f"_{side}"))
        table[f"n_{side}"], table[f"total_{side}"] = (
            (own @ each).astype(np.int64) for each in (uses, totals)
        )
    return table


def on_side(table: pd.DataFrame, side: str) -> pd.DataFrame:
    """One side's part of `compare_shares`'s table, as `shares_in` would name it."""
    return pd.DataFrame({name: table[f"{name}_{side}"] for name in ("share", "low", "high", "groups")})


def bounded(shares: pd.DataFrame) -> pd.DataFrame:
    """Intervals cut to 0 and 1. Where all units make one choice, and so show no spread, it is Wilson's interval."""
    share, reach = shares["share"].clip(0, 1).round(6), 3.84 / (shares["groups"] + 3.84)
    low = shares["low"].clip(0, 1).mask(share == 0, 0).mask(share == 1, 1 - reach)
    return shares.assign(
        share=share, low=low, high=shares["high"].clip(0, 1).mask(share == 1, 1).mask(share == 0, reach)
    )
