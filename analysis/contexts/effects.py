"""The size of one word's difference in context: the effect, its interval, and the groups that agree."""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from lexhouse.analysis.design.contrast import TINY, Array, Contrast, t_95

Z_95 = 1.96
SAMPLED = 128  # units whose dot products estimate tr Σ²


class Effect(NamedTuple):
    effect: float
    effect_low: float
    effect_high: float
    own_effect: float
    groups_agreeing: int


def effect_of_contrast(found: Contrast, general: NDArray[np.float32], votes: NDArray[np.int64]) -> Effect:
    """From the contrast of a single item, whose difference is d and has the covariance Σ.

    The effect ‖d‖² − tr Σ is unbiased for the squared distance θ between the sides' mean contexts (Green et al. 2025).
    Its variance is 4θλ + 2 tr Σ², where λ is the variance along d, and the interval holds each θ that is near enough
    by that. λ rests on one direction, so it gets Student's t.

    The own effect leaves out the unit direction `general`. A unit agrees if its part of d points the
    way of all the others' parts; it then adds its `votes`.
    """
    errors, step = found.errors[:, 0], len(found.errors) // SAMPLED + 1
    length, squares, fourths, diagonal, on_diagonal, projected, shared, agreeing = _sums(
        found.difference[0], errors, found.parts[:, 0], general, votes, step
    )
    effect, some = length - squares, errors[::step]
    kernel = some @ some.T
    # The mean squared cosine of two units' errors, times the sum over pairs of their squared lengths.
    alike = (float(np.vdot(kernel, kernel)) - on_diagonal) / max(diagonal**2 - on_diagonal, TINY)
    trace = max(alike, 0) * max(squares**2 - fourths, 0)
    noise = Z_95 * (2 * trace) ** 0.5
    # d is partly noise, which dilutes λ. Where the effect is clear, that part can be taken out.
    along = max(projected / max(length, TINY), (projected - trace) / effect if effect > noise else 0)
    middle = effect + 2 * float(t_95(found.freedom[0])) ** 2 * along
    reach = max(middle**2 - effect**2 + noise**2, 0) ** 0.5
    low = middle - reach if effect > noise else effect - noise
    high = middle + reach if effect > -noise else effect + noise
    return Effect(effect, low, high, effect - max(shared, 0), agreeing)


@njit(cache=True, nogil=True, fastmath=True)
def _sums(
    difference: Array, errors: Array, parts: Array, general: Array, votes: NDArray[np.int64], step: int
) -> tuple[float, float, float, float, float, float, float, int]:
    """‖d‖²; Σ ‖e‖² and Σ ‖e‖⁴ over the units' errors e, and over every `step`th; Σ (e·d)²; the unbiased square of
    d's part along `general`; and the votes of the units that agree.
    """
    length = on_general = squares = fourths = some_squares = some_fourths = projected = 0.0
    for x in range(len(difference)):
        length += difference[x] ** 2
        on_general += difference[x] * general[x]
    shared, agreeing = on_general**2, 0
    for unit in range(len(errors)):
        square = along = aside = agreement = np.float32(0)
        for x in range(len(difference)):
            error, part = errors[unit, x], parts[unit, x]
            square += error * error
            along += error * difference[x]
            aside += error * general[x]
            agreement += part * (difference[x] - part)
        own = np.float64(square)
        squares, fourths = squares + own, fourths + own**2
        if unit % step == 0:
            some_squares, some_fourths = some_squares + own, some_fourths + own**2
        projected, shared = projected + float(along) ** 2, shared - float(aside) ** 2
        agreeing += votes[unit] * (agreement > 0)
    return length, squares, fourths, some_squares, some_fourths, projected, shared, agreeing
