"""The units of evidence of a design: each group's articles on one side, and what each unit can tell."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexhouse.analysis.design.table import Design

# The correlation assumed between two articles of one group. It sets the weights, and no test's validity rests on it.
LIKENESS = 0.05
FAIR_SHARE = 0.1  # of a group's part in the two sides, which each must have for the group to be a block


@dataclass(frozen=True)
class Units:
    """A block is a group with a fair share on each side. Its two units are each other's `partner`; others have -1."""

    of_article: NDArray[np.int64]
    in_b: NDArray[np.bool_]
    partner: NDArray[np.int64]
    likeness: float

    def __len__(self) -> int:
        return len(self.in_b)

    def partners_among(self, some: NDArray[np.int64]) -> NDArray[np.int64]:
        """For some units in ascending order, the place of each one's partner among them, or -1."""
        place = np.full(len(self) + 1, -1)
        place[some] = np.arange(len(some))
        return place[self.partner[some]]

    def weights(self, totals: NDArray[Any], sizes: NDArray[Any]) -> NDArray[Any]:
        """w = n / (1 + ρn) for a unit of n observations, times their mean weight; `totals` sums their weights.

        That is the inverse of the variance of the unit's mean, so no outlet counts for more than 1 / ρ articles.
        """
        return totals / (1 + self.likeness * sizes)


def units_of(design: Design, most: int | None = None) -> Units:
    """Where the article is the unit, each is its own; or, with `most`, they make about so many random bundles."""
    in_b, n = design.in_b, len(design.in_b)
    if design.groups is None:
        size = max(1, min(n // most, int(np.bincount(in_b, minlength=2).min()) // 50)) if most else 1
        order = np.random.default_rng(0).permutation(n)
        codes = np.empty(n, np.int64)
        codes[order] = np.where(in_b[order], np.cumsum(in_b[order]), np.cumsum(~in_b[order])) - 1
        keys, of_article = np.unique(2 * (codes // size) + in_b, return_inverse=True)
        return Units(of_article, keys % 2 == 1, np.full(len(keys), -1), 0.0)
    keys, of_article, sizes = np.unique(
        2 * design.groups.codes.astype(np.int64) + in_b, return_inverse=True, return_counts=True
    )
    shares = sizes / np.bincount(in_b)[keys % 2]
    a = np.flatnonzero(keys[:-1] // 2 == keys[1:] // 2)
    a = a[np.minimum(shares[a], shares[a + 1]) >= FAIR_SHARE * (shares[a] + shares[a + 1])]
    partner = np.full(len(keys), -1)
    partner[a], partner[a + 1] = a + 1, a
    return Units(of_article, keys % 2 == 1, partner, LIKENESS)
