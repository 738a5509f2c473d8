"""The correction for testing many items at once."""

import numpy as np
from numpy.typing import ArrayLike, NDArray


def q_values(p: ArrayLike) -> NDArray[np.float64]:
    """Benjamini and Hochberg's q for each p. scipy.stats has it too, but takes longer to import than many tests do."""
    values = np.asarray(p, float)
    order, q = np.argsort(-values), np.empty(len(values))
    q[order] = np.minimum.accumulate(values[order] * len(values) / np.arange(len(values), 0, -1))
    return q
