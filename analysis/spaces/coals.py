"""COALS, the Correlated Occurrence Analogue to Lexical Semantics (Rohde, Gonnerman and Plaut 2006)."""

import numpy as np
from scipy.sparse import csr_array

from lexhouse.analysis.spaces.cells import Doubles, Indices, margins, rewritten


def coals(counts: csr_array) -> csr_array:
    """√max(φ, 0), where φ = (T·C − r·c) / √(r(T − r)·c(T − c)) for total T, row sum r and column sum c.

    Zeros stay zero. A row or column that holds the whole total has no correlation, and gets 0.
    """
    by_row, by_column = margins(counts)
    total = by_row.sum()

    def rule(values: Doubles, rows: Indices, columns: Indices) -> Doubles:
        r, c = by_row[rows], by_column[columns]
        spread = np.sqrt(r * (total - r) * c * (total - c))
        return np.sqrt(np.maximum(total * values - r * c, 0) / np.maximum(spread, 1))

    return rewritten(counts, rule)
