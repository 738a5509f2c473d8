"""The difference between two sides' weighted means, and its error.

Everything here takes many items at once: `weights` is (units, items), with 0 where a unit lacks the item, and `means`
is (units, items, dimensions). A block that has an item on both sides is compared within itself; all other units are
compared with each other.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy import special

Array = NDArray[Any]
TINY = 1e-20


@dataclass
class Centred:
    """The units' means as deviations, which do not depend on the sides.

    A single unit deviates from the weighted mean of all single ones. The two units of a block deviate from their own
    weighted mean. `scores` is weight × deviation, so its sum over one side is the evidence for a difference.
    """

    weights: Array
    single_weights: Array  # 0 for the units of blocks
    partner: NDArray[np.int64]
    scores: Array


@dataclass
class Contrast:
    """`difference` is B − A, (items, dimensions). The outer products of `errors`, summed over the units, estimate its
    covariance (HC2; MacKinnon and White 1985), with `freedom` degrees of freedom. `parts` sum to it.
    """

    difference: Array
    errors: Array
    parts: Array
    freedom: Array


def centre(weights: Array, means: Array, partner: NDArray[np.int64]) -> Centred:
    kind = np.promote_types(weights.dtype, means.dtype)
    weights = np.ascontiguousarray(weights, kind)
    single, scores = centred_scores(weights, np.ascontiguousarray(means, kind), partner)
    return Centred(weights, single, partner, scores)


def contrast(centred: Centred, in_b: NDArray[np.bool_]) -> Contrast:
    """The weighted least-squares difference, with a mean for the single units and one for each block."""
    return Contrast(
        *_contrast(centred.weights, centred.single_weights, centred.partner, centred.scores, in_b)
    )


def t_95(freedom: Array) -> Array:
    """The factor of a standard error that gives a 95% interval."""
    return special.stdtrit(freedom, 0.975)


@njit(inline="always")
def _harmonic(one: float, other: float) -> float:
    return one * other / max(one + other, TINY)


@njit(cache=True, nogil=True, fastmath=True)
def centred_scores(weights: Array, means: Array, partner: NDArray[np.int64]) -> tuple[Array, Array]:
    """`centre` for kernels: the single weights, and the scores."""
    (units, items, dimensions), kind = means.shape, means.dtype.type
    single, totals = np.empty_like(weights), np.full(items, TINY)
    for unit in range(units):
        for item in range(items):
            is_paired = partner[unit] >= 0 and weights[partner[unit], item] > 0
            single[unit, item] = 0 if is_paired else weights[unit, item]
            totals[item] += single[unit, item]
    mean, scores = np.zeros((items, dimensions), means.dtype), np.empty_like(means)
    for unit in range(units):
        for item in range(items):
            share = kind(single[unit, item] / totals[item])
            for x in range(dimensions):
                mean[item, x] += share * means[unit, item, x]
    for unit in range(units):
        for item in range(items):
            weight, other = single[unit, item], partner[unit]
            if other >= 0 and weight == 0:
                weight = kind(_harmonic(weights[unit, item], weights[other, item]))
                for x in range(dimensions):
                    scores[unit, item, x] = weight * (means[unit, item, x] - means[other, item, x])
            else:
                for x in range(dimensions):
                    scores[unit, item, x] = weight * (means[unit, item, x] - mean[item, x])
    return single, scores


@njit(cache=True, nogil=True, fastmath=True)
def _contrast(
    weights: Array, single: Array, partner: NDArray[np.int64], scores: Array, in_b: NDArray[np.bool_]
) -> tuple[Array, Array, Array, Array]:
    (units, items, dimensions), kind = scores.shape, scores.dtype.type
    total, on_b = np.full(items, TINY), np.zeros(items)
    for unit in range(units):
        for item in range(items):
            total[item] += single[unit, item]
            on_b[item] += single[unit, item] * in_b[unit]
    side, information = np.zeros((units, items)), np.zeros((units, items))
    size, squares = np.full(items, TINY), np.full(items, TINY)
    for unit in range(units):
        for item in range(items):
            if single[unit, item] > 0:
                side[unit, item] = in_b[unit] - on_b[item] / total[item]
                information[unit, item] = single[unit, item] * side[unit, item] ** 2
            elif partner[unit] >= 0 and in_b[unit]:  # a block is counted once, at its unit on B
                information[unit, item] = _harmonic(weights[unit, item], weights[partner[unit], item])
                side[unit, item] = information[unit, item] > 0
            size[item] += information[unit, item]
            squares[item] += information[unit, item] ** 2
    difference = np.zeros((items, dimensions), scores.dtype)
    errors, parts, freedom = np.empty_like(scores), np.empty_like(scores), np.empty(items)
    for unit in range(units):
        for item in range(items):
            factor = kind(side[unit, item] / size[item])
            for x in range(dimensions):
                parts[unit, item, x] = factor * scores[unit, item, x]
                difference[item, x] += parts[unit, item, x]
    for unit in range(units):
        for item in range(items):
            share = kind(information[unit, item] / size[item])
            factor = kind(1 / np.sqrt(1 - min(share + single[unit, item] / total[item], 0.99)))
            for x in range(dimensions):
                errors[unit, item, x] = factor * (parts[unit, item, x] - share * difference[item, x])
    for item in range(items):
        freedom[item] = max(size[item] ** 2 / squares[item] - 2, 1)
    return difference, errors, parts, freedom
