"""Whether two sets of vectors have the same mean.

The effect is Σ c_ij x_i·x_j over i ≠ j, where c is 1/(n_a(n_a − 1)) within A, the like within B, and
−1/(n_a n_b) across. Its variance and skewness over all relabellings have closed forms, so p needs no shuffling.
"""

from math import comb, perm

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy import special

EXACT_UP_TO = 256


def two_sample(rows: NDArray[np.float32], n_a: int) -> tuple[float, float, float]:
    """Effect, z and the null's skewness for `rows[:n_a]` against the rest. Equal rows give (0, 0, 0)."""
    n, n_b = len(rows), len(rows) - n_a
    rows, lengths, gap, squares_a, squares_b = _centred(rows, n_a)
    # The sides' sums are now opposite, and `gap` is the squared length of each.
    effect = (
        (gap - squares_a) / (n_a * (n_a - 1)) + (gap - squares_b) / (n_b * (n_b - 1)) + 2 * gap / (n_a * n_b)
    )
    square, cube, triangle = _kernel_sums(rows, lengths)
    if square <= 1e-10 * n * n:
        return 0.0, 0.0, 0.0
    own_square, own_cube, own_triangle = _design_sums(n_a, n_b)
    variance = 2 * own_square * square / (n * (n - 3))
    third = sum(
        ways * (s * own_cube + t * own_triangle) * (s * cube + t * triangle) / perm(n, corners)
        for ways, corners, s, t in _THREE_EDGES
    )
    # Relabelling assumes that the sides spread alike. If the smaller spreads more, the error is larger.
    spread_a, spread_b = (squares_a - gap / n_a) / (n_a - 1), (squares_b - gap / n_b) / (n_b - 1)
    pooled = ((n_a - 1) * spread_a + (n_b - 1) * spread_b) / (n - 2)
    widening = (spread_a / n_a + spread_b / n_b) / (pooled * (1 / n_a + 1 / n_b)) if pooled > 1e-9 else 1
    return effect, effect / (variance**0.5 * max(1, widening)), third / variance**1.5


@njit(cache=True, nogil=True, fastmath=True)
def _centred(
    rows: NDArray[np.float32], n_a: int
) -> tuple[NDArray[np.float32], NDArray[np.float64], float, float, float]:
    """The rows less their mean; their squared lengths; that of A's sum; and the total of those lengths on A and B."""
    n, width = rows.shape
    sums, mean = np.zeros((2, width)), np.empty(width, np.float32)
    for row in range(n):
        side = int(row >= n_a)
        for x in range(width):
            sums[side, x] += rows[row, x]
    gap = squares_a = squares_b = 0.0
    for x in range(width):
        mean[x] = both = (sums[0, x] + sums[1, x]) / n
        gap += (sums[0, x] - n_a * both) ** 2
    centred, lengths = np.empty_like(rows), np.empty(n)
    for row in range(n):
        length = np.float32(0)
        for x in range(width):
            centred[row, x] = rows[row, x] - mean[x]
            length += centred[row, x] ** 2
        lengths[row] = length
        squares_a, squares_b = squares_a + lengths[row] * (row < n_a), squares_b + lengths[row] * (row >= n_a)
    return centred, lengths, gap, squares_a, squares_b


# Every shape that three edges can make: in how many ways, on how many corners, and its sum over distinct
# corners as multiples of Σ K_ij³ and Σ K_ij K_jk K_ki, when K has a zero diagonal and zero row sums.
_THREE_EDGES = (
    *((4, 2, 1, 0), (24, 3, -1, 0), (8, 3, 0, 1), (6, 4, 2, 0)),
    *((8, 4, 2, 0), (24, 4, 1, -1), (12, 5, -4, 2), (1, 6, 16, -8)),
)


def _design_sums(n_a: int, n_b: int) -> tuple[float, float, float]:
    """Σ c², Σ c³ and tr c³; the last from c's eigenvalues."""
    a, b, across = 1 / (n_a * (n_a - 1)), 1 / (n_b * (n_b - 1)), 1 / (n_a * n_b)
    triangle = (1 / n_a + 1 / n_b) ** 3 - (n_a - 1) * a**3 - (n_b - 1) * b**3
    return a + b + 2 * across, a**2 + b**2 - 2 * across**2, triangle


def _kernel_sums(rows: NDArray[np.float32], lengths: NDArray[np.float64]) -> tuple[float, float, float]:
    """Σ K², Σ K³ and tr K³ for the dot products K, U-centred to have a zero diagonal and zero row sums."""
    n = len(rows)
    if n <= EXACT_UP_TO:
        shift = (lengths / (n - 2) - lengths.sum() / (2 * (n - 1) * (n - 2))).astype(np.float32)
        kernel = rows @ rows.T
        kernel += shift
        kernel += shift[:, None]
        np.fill_diagonal(kernel, 0)
        squares = kernel * kernel
        return (
            float(np.vdot(kernel, kernel)),
            float(np.vdot(squares, kernel)),
            float(np.vdot(kernel @ kernel.T, kernel)),
        )
    # With many rows, work on the (d, d) matrix. Σ K³ then matters little, and a sample gives it.
    gram = rows.T @ rows
    weighted = rows * np.sqrt(lengths, dtype=np.float32)[:, None]
    square = (
        float(np.vdot(gram, gram))
        - (lengths @ lengths) * n / (n - 2)
        + lengths.sum() ** 2 / ((n - 1) * (n - 2))
    )
    triangle = float(np.vdot(gram @ gram - 3 * (weighted.T @ weighted), gram)) + 2 * (lengths**3).sum()
    sample = rows[np.arange(EXACT_UP_TO) * (n - 1) // (EXACT_UP_TO - 1)]
    kernel = sample @ sample.T
    np.fill_diagonal(kernel, 0)
    cube = float(np.vdot(kernel * kernel, kernel)) * perm(n, 2) / perm(EXACT_UP_TO, 2)
    return float(square), cube, float(triangle)


def p_values(
    z: NDArray[np.float64], skewness: NDArray[np.float64], n_a: NDArray[np.int64], n_b: NDArray[np.int64]
) -> NDArray[np.float64]:
    """The upper tail of z, from the heavier of two laws that match its first three moments.

    One is a chi-square. It is too light far out, where findings are decided, when one direction dominates.
    The other puts all the skewness in one direction: a scaled χ²₁ plus a normal. p is never less than the
    chance of the one most extreme relabelling.
    """
    skewness = np.clip(skewness, 1e-3, None)
    freedom = 8 / skewness**2
    p = special.chdtrc(freedom, np.maximum(freedom + z * np.sqrt(2 * freedom), 0))
    scale = np.minimum(np.cbrt(skewness / 8), 0.7)
    far = np.flatnonzero(p < 0.02)
    nodes, weights = np.polynomial.hermite_e.hermegauss(60)
    rest = z[far, None] - np.sqrt(1 - 2 * scale[far, None] ** 2) * nodes
    mixed = special.chdtrc(1, np.maximum(rest / scale[far, None] + 1, 0)) @ weights / weights.sum()
    p[far] = np.maximum(p[far], mixed)
    floor = [
        (1 + (a == b)) / comb(a + b, a) if min(a, b) < 40 else 0
        for a, b in zip(n_a.tolist(), n_b.tolist(), strict=True)
    ]
    return np.maximum(p, floor)
