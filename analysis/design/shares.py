"""Testing numbers under a design: a word's frequency, one wording's share of two, or a position on an axis."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csc_array, csr_array, issparse
from threadpoolctl import threadpool_limits

from lexhouse.analysis.design.contrast import TINY, centre, contrast, t_95
from lexhouse.analysis.design.corrections import q_values
from lexhouse.analysis.design.relabelling import PooledNull, relabellings, statistics
from lexhouse.analysis.design.table import Design
from lexhouse.analysis.design.units import Units, units_of
from lexhouse.runtime.arrays import stretches
from lexhouse.runtime.resources import in_parallel
from lexhouse.settings import MIN_GROUPS

BUNDLES = 400  # of articles, where those are the units: sums of independent articles are independent too
CELLS_AT_ONCE = 100_000


def compare_shares(design: Design, hits: Any, totals: Any, seed: int) -> pd.DataFrame:
    """Whether Σ hits / Σ totals differs between the sides, for each column of the sparse (articles, items) `hits`.

    `totals` is a matrix like it, in which an article should count about once: 1 if it has the item, with its own share
    or mean as the hit. For frequencies it is instead a vector of the articles' lengths.

    Gives a row per item: share_a, low_a, high_a and groups_a, the same for B; difference (B − A), low and high, with
    blocks compared within themselves; and z, p and q. Intervals are 95%. An item that fewer than 5 units on a side
    have a total for is not tested, and has NaN for the last three.
    """
    units, null = units_of(design, BUNDLES), PooledNull()
    labels = relabellings(units, hits.shape[1], seed)

    def test(part: tuple[NDArray[Any], NDArray[Any]]) -> pd.DataFrame:
        weights, means = part
        centred = centre(weights, means[..., None], units.partner)
        found = contrast(centred, units.in_b)
        difference = found.difference[:, 0]
        margin = t_95(found.freedom) * np.sqrt((found.errors[..., 0] ** 2).sum(0))
        values, is_valid = statistics(centred, labels)
        z = null.standardise(values, is_valid & is_valid[:, :1])
        columns = {
            f"{name}_{side}": column
            for side, own in (("a", ~units.in_b), ("b", units.in_b))
            for name, column in _mean_of(weights[own], means[own]).items()
        }
        columns |= {"difference": difference, "low": difference - margin, "high": difference + margin}
        return pd.DataFrame(columns | {"z": np.where(is_valid[:, 0], z, np.nan)})

    with threadpool_limits(1):
        table = pd.concat(in_parallel(test, _by_unit(design, units, hits, totals)), ignore_index=True)
    # Relabelling takes the units' errors to be symmetric. Those of a rare word in small units are not: most have none
    # of it, and agree for that reason alone. So z may not pass what independent articles would give, on χ²₁'s scale.
    ceiling = (table["difference"] ** 2 / _least_variance(design, hits, totals) - 1) / np.sqrt(2)
    table["z"] = table["z"].clip(upper=ceiling)
    tested = table["z"].dropna()
    table["p"] = pd.Series(p := null.p_values(tested.to_numpy()), tested.index)
    table["q"] = pd.Series(q_values(p), tested.index)
    return table


def shares_in(design: Design, chosen: NDArray[np.bool_], hits: Any, totals: Any) -> pd.DataFrame:
    """share, low, high and groups for each item, over the `chosen` articles alone; as in `compare_shares`.

    Where they have fewer than 5 groups, as one outlet's have, the article is the unit.
    """
    groups = None if design.groups is None else design.groups[chosen]
    groups = groups if groups is not None and groups.unique().size >= MIN_GROUPS else None
    own = Design(np.zeros(chosen.sum(), bool), design.sources[chosen], design.weights[chosen], groups)
    rows = np.flatnonzero(chosen)
    parts = _by_unit(
        own, units_of(own), csr_array(hits)[rows], (csr_array(totals) if issparse(totals) else totals)[rows]
    )
    return pd.concat((pd.DataFrame(_mean_of(*part)) for part in parts), ignore_index=True)


def _by_unit(
    design: Design, units: Units, hits: Any, totals: Any
) -> Iterator[tuple[NDArray[Any], NDArray[Any]]]:
    """The (units, items) weights and means, for some items at a time."""
    articles = np.arange(len(design.in_b), dtype=np.int32)
    plain, weighted = (
        csr_array((weights.astype(np.float32), (units.of_article.astype(np.int32), articles)))
        for weights in (np.ones(len(articles)), design.weights)
    )
    sums, counts, sizes = csc_array(weighted @ hits), weighted @ totals, plain @ totals
    if issparse(totals):
        counts, sizes = csc_array(counts), csc_array(sizes)
    step = CELLS_AT_ONCE // len(units) + 1
    for part in (slice(first, first + step) for first in range(0, max(hits.shape[1], 1), step)):
        own = sums[:, part].toarray()
        if issparse(totals):
            count = counts[:, part].toarray()
            weights = units.weights(count, sizes[:, part].toarray())
        else:  # a unit has as many observations as the word's overall frequency lets one expect
            count, rate = counts[:, None], own.sum(0) / max(counts.sum(), TINY)
            weights = units.weights(count * rate, sizes[:, None] * rate)
        yield weights.astype(float), own / np.maximum(count, TINY, dtype=float)


def _least_variance(design: Design, hits: Any, totals: Any) -> NDArray[Any]:
    """Per item, the variance that the difference would have if articles were independent and the sides alike."""
    hits, totals = csr_array(hits), csr_array(totals if issparse(totals) else totals[:, None]).astype(float)
    sums, squares, products = np.zeros((3, hits.shape[1]))
    for first, last in stretches(hits.indptr, 10 * CELLS_AT_ONCE):
        cells = slice(hits.indptr[first], hits.indptr[last])
        items, values = hits.indices[cells].astype(np.intp), hits.data[cells].astype(float)
        sums += np.bincount(items, values, len(sums))
        squares += np.bincount(items, values * values, len(sums))
        if totals.shape != hits.shape:
            values *= totals[first:last].toarray()[:, 0].repeat(np.diff(hits.indptr[first : last + 1]))
            products += np.bincount(items, values, len(sums))
    if totals.shape == hits.shape:
        products = hits.multiply(totals).sum(0)
    size = np.maximum(totals.sum(0), TINY)
    share = sums / size
    spread = (squares - 2 * share * products + share**2 * totals.power(2).sum(0)) / size
    sides = (design.weights * side for side in (~design.in_b, design.in_b))
    return np.maximum(
        spread * sum(each**2 @ totals / np.maximum((each @ totals) ** 2, TINY) for each in sides), TINY
    )


def _mean_of(weights: NDArray[Any], means: NDArray[Any]) -> dict[str, NDArray[Any]]:
    """The weighted mean of some units, with its interval by HC2 and Student's t. One unit gives no interval."""
    groups, shares = (weights > 0).sum(0), weights / np.maximum(weights.sum(0), TINY)
    mean = np.where(groups > 0, (shares * means).sum(0), np.nan)
    error = np.sqrt(((shares * (means - mean)) ** 2 / np.maximum(1 - shares, 0.01)).sum(0))
    freedom = np.maximum(1 / np.maximum((shares**2).sum(0), TINY) - 1, 1)
    margin = np.where(groups > 1, t_95(freedom) * error, np.nan)
    return {"share": mean, "low": mean - margin, "high": mean + margin, "groups": groups}
