"""How far apart two sides' wording is in each period, after Gentzkow, Shapiro and Taddy (2019).

Their measure is the chance of guessing the side from one term: π = ½ + Σ (a − b)² / 8p, over the terms' frequencies a
and b on the sides and p on both. With x for a unit's frequencies and K = Σ x x′ / p for two units, Σ (a − b)² / p is

    mean K within A + mean K within B − 2 mean K between A and B,

where only pairs from different groups count. No unit's noise then meets itself, so little text adds nothing to π.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array

from lexhouse.analysis.design.contrast import TINY, t_95
from lexhouse.analysis.design.table import Design
from lexhouse.analysis.design.units import LIKENESS
from lexhouse.analysis.time.panel import bundles

OWN_GROUPS, SHARED = 200, 100  # the largest groups stand alone, and the rest are dealt into so many
BATCHES = 40  # of groups, which the jackknife leaves out in turn
PRIOR = 20  # occurrences' worth of a term's overall frequency, in a period's p
UNLINKED = 1e-3  # the weight of a period's own value against a link's
CARRIERS = 20

Array = NDArray[Any]


@dataclass(frozen=True)
class Speakers:
    """Those who are followed over time. Unit 2g is group g on side A, and 2g + 1 on B; the largest group is 0."""

    of_article: NDArray[np.int64]
    likeness: float


@dataclass(frozen=True)
class Baseline:
    """Each term's frequency over all periods: overall, and in each stratum of what is held equal, such as a topic."""

    overall: Array
    by_stratum: Array
    length: float  # terms in the median article


@dataclass
class Period:
    """The `units` that have terms in one period, their weights, their (units, units) K, and `polarizing_terms`."""

    units: NDArray[np.int64]
    weights: Array
    kernel: Array
    carriers: pd.DataFrame


def speakers_of(design: Design, periods: NDArray[np.int64]) -> Speakers:
    """Without groups, they are bundles of each source's articles on one side, so that sources are followed too."""
    if design.groups is None:
        own = 2 * design.sources.codes.astype(np.int64) + design.in_b
        groups = bundles(own, periods) * (own.max() + 1) + own
    else:
        groups = design.groups.codes
    places = np.argsort(np.argsort(-np.bincount(groups), kind="stable"))[groups]
    places = np.where(places < OWN_GROUPS, places, OWN_GROUPS + places % SHARED)
    return Speakers(2 * places + design.in_b, 0.0 if design.groups is None else LIKENESS)


def baseline_of(counts: csr_array, strata: NDArray[np.int64]) -> Baseline:
    """From all periods' (articles, terms) counts, and a code from 0 for each article."""
    sums = (
        csr_array((np.ones(len(strata), np.float32), (strata, np.arange(len(strata))))) @ counts
    ).toarray()
    length = max(float(np.median(counts.sum(1))), 1)
    return Baseline(sums.sum(0) / sums.sum(), sums / np.maximum(sums.sum(1, keepdims=True), 1), length)


def measure_period(
    counts: csr_array, speakers: Speakers, weights: Array, strata: NDArray[np.int64], baseline: Baseline
) -> Period:
    """From one period's (articles, terms) counts, and its articles' weights and strata.

    K is of what a unit's strata do not explain. The weights give both sides the same strata, so that leaves a − b as it
    is; but the units' own subjects would else be taken off as noise that the weights have already removed.
    """
    has_terms = np.flatnonzero(lengths := counts.sum(1))
    units, rows = np.unique(speakers.of_article[has_terms], return_inverse=True)
    shares = weights[has_terms] / np.bincount(rows, (weights * lengths)[has_terms])[rows]
    rates = (csr_array((shares, (rows, has_terms)), (len(units), len(lengths))) @ counts).toarray()
    mixes = csr_array(
        (shares * lengths[has_terms], (rows, strata[has_terms])), (len(units), len(baseline.by_stratum))
    )
    sizes = np.minimum(lengths[has_terms] / baseline.length, 1)  # a short article counts as part of one
    own = np.bincount(rows, weights[has_terms] * sizes) / (1 + speakers.likeness * np.bincount(rows, sizes))
    scale = (counts.sum(0) + PRIOR) / (lengths.sum() + PRIOR / baseline.overall)
    rest, others = (
        (rates - mixes.toarray() @ baseline.by_stratum) / np.sqrt(scale),
        units[:, None] // 2 != units // 2,
    )
    kernel = rest @ rest.T * others
    # What all units share in this period is taken off by the others' mean, in which a unit's own noise has no part.
    shared = kernel @ own / np.maximum(others @ own, TINY)
    return Period(
        units, own, (kernel - shared - shared[:, None]) * others, _carriers(units, own, rates, scale)
    )


def _carriers(units: NDArray[np.int64], weights: Array, rates: Array, scale: Array) -> pd.DataFrame:
    """Each side's terms, by what they would add to π if their gap were two standard errors less."""
    shares = np.array([weights * (units % 2 == side) for side in (0, 1)])
    shares /= np.maximum(shares.sum(1, keepdims=True), TINY)
    a, b = means = shares @ rates
    variance = ((shares**2 / np.maximum(1 - shares, 0.01)).sum(0) @ (rates - means[units % 2]) ** 2).clip(0)
    sure = (np.abs(a - b) - 2 * np.sqrt(variance)).clip(0) ** 2 / scale
    table = pd.DataFrame({
        "term": np.arange(len(a)), "side": np.where(b > a, "b", "a"), "part": ((a - b) ** 2 - variance) / 8 / scale,
        "per_million_a": 1e6 * a, "per_million_b": 1e6 * b, "sure": sure,
    })[sure > 0]  # fmt: skip
    table["rank"] = table.pop("sure").groupby(table["side"]).rank(method="first", ascending=False).astype(int)
    return table[table["rank"] <= CARRIERS]


def link(periods: list[Period], times: Array) -> tuple[pd.DataFrame, dict[str, float]]:
    """π in each period with its 95% band; and the `rise` of a straight line over the `times`, with its interval.

    Each two periods are compared among the groups that are in both, with the same weights, and the values are those
    that fit these links best, as in a multilateral price index. So a change in who is there is no change in π.
    Errors are by a jackknife over the groups.
    """
    size = max(each.units.max(initial=0) for each in periods) + 1
    weights = np.zeros((len(periods), size))
    for row, each in zip(weights, periods, strict=True):
        row[each.units] = each.weights
    batch = np.arange(size) // 2 % BATCHES
    kept = np.vstack([np.ones(size), batch != np.unique(batch[weights.any(0)])[:, None]])
    found = [
        _among(each, kept[:, None] * np.minimum(own, weights))
        for each, own in zip(periods, weights, strict=True)
    ]
    values, precision = (
        np.stack(each, 1) for each in zip(*found, strict=True)
    )  # (replicates, period, linked to)
    at = np.arange(len(periods))
    unlinked, own = values[:, at, at], precision[:, at, at] * UNLINKED + 1e-9
    system = np.eye(len(at)) * (precision.sum(2) + own)[..., None] - precision
    pulls = (precision * (values - values.transpose(0, 2, 1))).sum(2) + own * unlinked
    linked = np.linalg.solve(system, pulls[..., None])[..., 0]
    freedom = np.array([
        min(row.sum() ** 2 / max(row @ row, TINY) for row in (each[::2], each[1::2])) - 1 for each in weights
    ]).clip(1)  # fmt: skip
    centred = times - np.average(times, weights=own[0])
    rise = linked @ (own[0] * centred) / (own[0] @ centred**2) * np.ptp(times)
    table = pd.DataFrame(_interval(0.5 + linked, freedom), ["value", "low", "high"]).T
    ends = _interval(rise, np.median(freedom))
    return table.assign(unlinked=0.5 + unlinked[0]), dict(
        zip(("rise", "rise_low", "rise_high"), ends, strict=True)
    )


def _among(period: Period, weights: Array) -> tuple[Array, Array]:
    """π − ½ under each of many (..., all units) weights, and its precision: 0 without two groups on each side."""
    units = period.units
    a, b = (weights[..., units] * (units % 2 == side) for side in (0, 1))
    others = (units[:, None] // 2 != units // 2).astype(float)
    pairs = [(a, a), (b, b), (a, b)]
    sums, counts = (
        np.array([(one @ matrix * other).sum(-1) for one, other in pairs])
        for matrix in (period.kernel, others)
    )
    is_known = counts.min(0) > 0
    within_a, within_b, between = sums / np.maximum(counts, TINY)
    precision = 1 / (1 / np.sqrt(counts[:2] + TINY)).sum(0)
    return (within_a + within_b - 2 * between) / 8 * is_known, precision * is_known


def _interval(replicates: Array, freedom: Array) -> list[Any]:
    """The first of the replicates, and the ends of its 95% interval by the jackknife of the others."""
    margin = t_95(freedom) * np.sqrt((len(replicates) - 2) * replicates[1:].var(0))
    return [replicates[0], replicates[0] - margin, replicates[0] + margin]
