"""One expression's share of a set of alternatives, under a design."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array

from lexhouse.analysis.design.contrast import TINY, centre
from lexhouse.analysis.design.shares import BUNDLES, compare_shares
from lexhouse.analysis.design.table import Design
from lexhouse.analysis.design.units import units_of

LEAST_HABIT, MOST_HABIT = 0.02, 0.5


def article_shares(uses: Any, totals: Any) -> tuple[csr_array, csr_array]:
    """From (articles, items) counts of an expression and of its whole set: its share in each article, and 1 for each
    article that has any. So an article counts once, however often it repeats itself.
    """
    totals = csr_array(totals)
    return csr_array(uses * totals.power(-1)), totals.sign()


def disagreement(design: Design, shares: csr_array, present: csr_array) -> tuple[NDArray[Any], NDArray[Any]]:
    """Per item, how much the units of evidence differ, whichever side they are on; and its habit ρ.

    ρ is the correlation of two articles of one unit, by the method of moments (Paule and Mandel 1982). The first
    figure sums the reliability nρ / (1 + (n − 1)ρ) of each unit's share, so it is at most the number of units.
    As in the test, the two units of a block are compared only with each other.
    """
    units, articles = units_of(design, BUNDLES), np.arange(len(design.in_b))
    by_unit = csr_array((np.ones(len(articles), np.float32), (units.of_article, articles)))
    sizes = (by_unit @ present).toarray()
    means, total = (by_unit @ shares).toarray() / np.maximum(sizes, 1), np.maximum(sizes.sum(0), 1)
    variance = np.maximum((shares * shares).sum(0) / total - (shares.sum(0) / total) ** 2, 1e-6)
    habit, known = np.full(len(total), LEAST_HABIT), np.count_nonzero(sizes, axis=0)
    for _ in range(4):
        weights = sizes / (1 + (sizes - 1) * habit)
        centred = centre(weights, means[..., None], units.partner)
        singles = np.count_nonzero(centred.single_weights, axis=0)
        freedom = np.maximum(singles - 1, 0) + (known - singles) / 2
        excess = (centred.scores[..., 0] ** 2 / np.maximum(weights, TINY)).sum(0) / variance - freedom
        slope = (weights * (1 - 1 / np.maximum(sizes, 1))).sum(0) * freedom / np.maximum(known, 1)
        habit = (habit + excess / np.maximum(slope, 1)).clip(0, MOST_HABIT)
    return (sizes * habit / (1 + (sizes - 1) * habit)).sum(0), habit


def compare_preferences(design: Design, uses: Any, totals: Any, seed: int) -> pd.DataFrame:
    """`compare_shares` for the counts of `article_shares`, with the difference as A − B, and n_a, total_a and so on.

    Wording is much more a habit of an outlet than contexts are, so groups are weighted by each item's own ρ.
    """
    shares, present = article_shares(uses, totals)
    if likeness := units_of(design).likeness:
        habit = np.maximum(disagreement(design, shares, present)[1], LEAST_HABIT)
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
