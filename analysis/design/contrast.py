"""The difference between two sides' weighted means, and its error.

Everything here takes many items at once: `weights` is (units, items), with 0 where a unit lacks the item, and `means`
is (units, items, dimensions). A block that has an item on both sides is compared within itself; all other units are
compared with each other.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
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
    paired = np.flatnonzero(partner >= 0)
    own, other = weights[paired], weights[partner[paired]]
    single = weights.copy()
    single[paired] *= other == 0
    mean = np.einsum("ui,uid->id", single, means) / np.maximum(single.sum(0), TINY)[:, None]
    scores = (means - mean) * single[..., None]
    scores[paired] += _harmonic(own, other)[..., None] * (means[paired] - means[partner[paired]])
    return Centred(weights, single, partner, scores)


def contrast(centred: Centred, in_b: NDArray[np.bool_]) -> Contrast:
    """The weighted least-squares difference, with a mean for the single units and one for each block."""
    single, scores, kind = centred.single_weights, centred.scores, centred.scores.dtype
    total = np.maximum(single.sum(0), TINY)
    # A block is counted once, at its unit on B.
    block = (
        _harmonic(centred.weights, centred.weights[centred.partner])
        * ((centred.partner >= 0) & in_b)[:, None]
    )
    side = np.where(block > 0, 1, (in_b[:, None] - single[in_b].sum(0) / total) * (single > 0)).astype(kind)
    weights = single + block
    information = weights * side**2
    size = np.maximum(information.sum(0), TINY)
    parts = scores * (side / size)[..., None]
    difference = parts.sum(0)
    leverage = np.minimum(information / size + single / total, 0.99)
    errors = (parts - (information / size)[..., None] * difference) / np.sqrt(1 - leverage)[..., None]
    return Contrast(
        difference, errors, parts, np.maximum(size**2 / np.maximum((information**2).sum(0), TINY) - 2, 1)
    )


def t_95(freedom: Array) -> Array:
    """The factor of a standard error that gives a 95% interval."""
    return special.stdtrit(freedom, 0.975)


def _harmonic(one: Array, other: Array) -> Array:
    return one * other / np.maximum(one + other, TINY)
