"""The size of one word's difference in context: the effect, its interval, and the groups that agree."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexhouse.analysis.design.contrast import TINY, Contrast, t_95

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
    difference, errors, parts = found.difference[0], found.errors[:, 0], found.parts[:, 0]
    squares, length = np.einsum("ud,ud->u", errors, errors), float(difference @ difference)
    effect = length - float(squares.sum())
    some = errors[:: len(errors) // SAMPLED + 1]
    kernel = some @ some.T
    diagonal, on_diagonal = float(np.trace(kernel)), float(np.square(kernel.diagonal()).sum())
    # The mean squared cosine of two units' errors, times the sum over pairs of their squared lengths.
    alike = (float(np.vdot(kernel, kernel)) - on_diagonal) / max(diagonal**2 - on_diagonal, TINY)
    trace = max(alike, 0) * float(squares.sum() ** 2 - squares @ squares)
    noise, projected = Z_95 * (2 * trace) ** 0.5, float(np.square(errors @ difference).sum())
    # d is partly noise, which dilutes λ. Where the effect is clear, that part can be taken out.
    along = max(projected / max(length, TINY), (projected - trace) / effect if effect > noise else 0)
    middle = effect + 2 * float(t_95(found.freedom[0])) ** 2 * along
    reach = max(middle**2 - effect**2 + noise**2, 0) ** 0.5
    low = middle - reach if effect > noise else effect - noise
    high = middle + reach if effect > -noise else effect + noise
    shared = float(difference @ general) ** 2 - float(np.square(errors @ general).sum())
    agrees = parts @ difference > np.einsum("ud,ud->u", parts, parts)
    return Effect(effect, low, high, effect - max(shared, 0), int(votes[agrees].sum()))
