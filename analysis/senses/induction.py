"""From the vectors of a word's uses to its graded change and its senses.

Vectors are (uses, 2, dimensions): the word's own, and the mean of the other words in its line.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import fcluster, linkage

Floats = NDArray[np.float32]
CONTEXT = 0.5  # the weight of the line beside the word, in the graded change
FEWEST = 5  # uses on each side, for a graded change; and articles, for a sense
MOST_SENSES, SMALLEST_SHARE, ROUNDS = 6, 0.08, 6
# The least gap between two senses, and for the languages whose default encoder has its own. See docs/senses.md.
GAP, GAPS = 0.1, {"en": 0.09}


def standardise(vectors: Floats, basis: Floats) -> Floats:
    """Less the mean of `basis`, over the standard deviation of its words: a few dimensions would swamp the rest."""
    return np.asarray((vectors - basis.mean(0)) / np.maximum(basis[:, 0].std(0), 1e-6), np.float32)


def directions(vectors: Floats, context: float) -> Floats:
    """(uses, dimensions), of unit length: the word's vector plus `context` times its line's."""
    return _unit(vectors[:, 0] + np.float32(context) * vectors[:, 1])


def graded_change(vectors: Floats, in_b: NDArray[np.bool_], weights: NDArray[np.float64]) -> float:
    """2 d(A, B) − (d(A, A) + d(B, B)) / 2, for the weighted mean cosine distance d between two different uses.

    That is the average pairwise distance between the sides (Giulianelli et al. 2020), which also grows with mere
    polysemy, plus its excess over the distance within them, which does not. NaN if a side has under 5 uses.
    """
    if min(in_b.sum(), (~in_b).sum()) < FEWEST:
        return np.nan
    distances = 1 - _mean_cosines(_cosines(directions(vectors, CONTEXT)), in_b.astype(np.int64), weights)
    return float(2 * distances[0, 1] - np.trace(distances) / 2)


def find_senses(vectors: Floats, articles: NDArray[np.int64], gap: float) -> NDArray[np.int64]:
    """Each use's sense, from 0 for the commonest. Sides and dates are not seen.

    Ward's method gives 6 clusters of the sums of word and line. Then, in turns, each use moves to its nearest cluster
    and the two closest clusters merge, until all are large enough and `gap` apart. The gap is w^(2/3) l^(1/3), for
    the `_distances` w of the word's vectors and l of the lines'. It takes both: a construction ("last month", "a
    month") changes mostly the word's vector, and a topic mostly the line's.
    """
    if len(vectors) < 2 * FEWEST:
        return np.zeros(len(vectors), np.int64)
    rows = directions(vectors, 1)
    cosines = _cosines(rows)
    # A model with marks gives one vector, which stands for both.
    word, line = (_cosines(_unit(vectors[:, part])) for part in (0, int(vectors[:, 1].any())))
    senses = fcluster(linkage(rows, "ward"), MOST_SENSES, "maxclust")
    while (senses := _moved(cosines, senses)).any():
        gaps = _distances(word, senses) ** (2 / 3) * _distances(line, senses) ** (1 / 3)
        np.fill_diagonal(gaps, np.inf)
        sizes = np.bincount(senses)
        spread = np.array([len(set(articles[senses == sense])) for sense in range(len(sizes))])
        if len(small := np.flatnonzero((sizes < SMALLEST_SHARE * len(rows)) | (spread < FEWEST))):
            one = small[sizes[small].argmin()]
        elif gaps.min() < gap:
            one = gaps.min(1).argmin()
        else:
            return np.argsort(np.argsort(-sizes, kind="stable"))[senses]
        senses[senses == one] = gaps[one].argmin()
    return senses


def typicality_ranks(vectors: Floats, senses: NDArray[np.int64]) -> NDArray[np.int64]:
    """Each use's place within its sense, from 1, by its cosine with the sense's mean."""
    rows, ranks = directions(vectors, 1), np.zeros(len(vectors), np.int64)
    for sense in np.unique(senses):
        own = np.flatnonzero(senses == sense)
        ranks[own[np.argsort(-rows[own] @ rows[own].mean(0), kind="stable")]] = 1 + np.arange(len(own))
    return ranks


def _unit(rows: Floats) -> Floats:
    return np.asarray(rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-12))


def _distances(cosines: Floats, clusters: NDArray[np.int64]) -> NDArray[np.float64]:
    """(clusters, clusters): the mean cosine within the two less that between them, or 0.

    That is half the unbiased squared distance between their means.
    """
    means = _mean_cosines(cosines, clusters, np.ones(len(clusters)))
    return np.asarray((np.add.outer(np.diag(means), np.diag(means)) / 2 - means).clip(0))


def _cosines(rows: Floats) -> Floats:
    """Between all uses, with 0 for a use and itself."""
    cosines = rows @ rows.T
    np.fill_diagonal(cosines, 0)
    return cosines


def _mean_cosines(
    cosines: Floats, clusters: NDArray[np.int64], weights: NDArray[np.float64]
) -> NDArray[np.float64]:
    """(clusters, clusters), over pairs of different uses."""
    members = np.eye(clusters.max() + 1)[clusters] * weights[:, None]
    pairs = np.outer(members.sum(0), members.sum(0)) - np.diag((members**2).sum(0))
    return np.asarray(members.T @ cosines @ members / np.maximum(pairs, 1e-12))


def _moved(cosines: Floats, clusters: NDArray[np.int64]) -> NDArray[np.int64]:
    """Spherical k-means, in which a use does not count towards its own cluster's mean. Numbers the clusters from 0."""
    for _ in range(ROUNDS):
        clusters = np.unique(clusters, return_inverse=True)[1]
        members = np.eye(clusters.max() + 1)[clusters]
        near = cosines @ members / np.maximum(members.sum(0) - members, 1)
        within = (near * members).sum(0) / members.sum(0)
        clusters = np.where(within > 1e-6, near / np.sqrt(np.maximum(within, 1e-6)), -np.inf).argmax(1)
    return np.unique(clusters, return_inverse=True)[1]
