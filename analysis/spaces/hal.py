"""HAL, the Hyperspace Analogue to Language (Lund and Burgess 1996)."""

import numpy as np
from scipy.sparse import csr_array, hstack

from lexhouse.analysis.spaces.cells import entropies


def hal(before: csr_array, columns: int | None = None) -> csr_array:
    """A word's row of P followed by its column; with `columns`, only those of highest entropy."""
    matrix = hstack([before, before.T.tocsr()], "csr")
    if columns is None or columns >= matrix.shape[1]:
        return matrix
    return matrix[:, np.sort(np.argsort(-entropies(matrix, 1).round(9), kind="stable")[:columns])]
