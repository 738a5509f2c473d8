"""Positive pointwise mutual information, with smoothed contexts (Levy, Goldberg and Dagan 2015)."""

import numpy as np
from scipy.sparse import csr_array

from lexhouse.analysis.spaces.cells import margins, rewritten


def ppmi(counts: csr_array, smoothing: float = 0.75) -> csr_array:
    """max(0, ln(P(context | word) / P(context))), where P(context) follows its count to the power `smoothing`."""
    by_row, by_column = margins(counts)
    smoothed = by_column**smoothing * (by_column > 0)
    chance = smoothed / max(smoothed.sum(), 1)
    return rewritten(
        counts, lambda values, rows, columns: np.log(values / (by_row[rows] * chance[columns])).clip(0)
    )
