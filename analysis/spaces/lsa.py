"""LSA, Latent Semantic Analysis (Deerwester et al. 1990), before its SVD."""

import numpy as np
from scipy.sparse import csr_array

from lexhouse.analysis.spaces.cells import entropies, rewritten


def log_entropy(counts: csr_array) -> csr_array:
    """Weight a (words, articles) matrix by log2(1 + f) * (1 + sum(p ln p) / ln n).

    A word spread evenly over all n articles gets weight 0. With one article, every weight is 1.
    """
    n = counts.shape[1]
    weight = (1 - entropies(counts, 0) / np.log(n)).round(12) if n > 1 else np.ones(counts.shape[0])
    return rewritten(counts, lambda values, rows, _: np.log2(1 + values) * weight[rows])
