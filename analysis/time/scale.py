"""A scale from side A to side B, learned from the wording of their groups. See docs/time.md."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.utils.extmath import randomized_svd

from lexhouse.analysis.time.polarization import Speakers

THEMES, FITTED_ON = 100, 10_000  # directions that are played down; articles that they are learned from
RIDGE = 0.05  # of the mean eigenvalue
BATCHES = 10  # of groups, which the jackknife leaves out in turn

Array = NDArray[Any]


@dataclass
class Learner:
    """`rows` are the articles' unit tf-idf vectors. Only those with a positive weight are on a side.

    `themes` has the main directions in which all articles differ, which are mostly topic and genre. Each counts for
    its `damping` only: the variance of the last, over its own.
    """

    rows: csr_array
    speakers: Speakers
    weights: Array
    themes: Array
    damping: Array

    def scales(self, is_used: NDArray[np.bool_]) -> tuple[Array, Array]:
        """The (terms, 1 + 10) weights that these articles give, and each scale's value midway between the sides.

        A scale is the ridge regression of the side on the groups' mean rows, in which both sides weigh the same. The
        first takes all groups, and each of the others leaves out a batch.
        """
        articles = np.flatnonzero(is_used & (self.weights > 0))
        units, own = np.unique(self.speakers.of_article[articles], return_inverse=True)
        totals, sides = np.bincount(own, self.weights[articles]), units % 2
        shares = (self.weights[articles] / totals[own]).astype(np.float32)
        means = (csr_array((shares, (own, articles)), (len(units), len(is_used))) @ self.rows).toarray()
        damped = means - means @ self.themes.T * (1 - self.damping) @ self.themes
        kernel, mass = (
            (damped @ means.T).astype(float),
            totals / (1 + self.speakers.likeness * np.bincount(own)),
        )
        batches = np.where(sides, np.cumsum(sides), -np.cumsum(1 - sides)) % BATCHES
        batches[np.bincount(sides)[sides] == 1] = BATCHES
        fits = [_ridge(kernel, sides, mass * (batches != batch)) for batch in range(-1, BATCHES)]
        duals, weights = (np.column_stack(each).astype(np.float32) for each in zip(*fits, strict=True))
        scales = damped.T @ duals
        middles = ((scores := means @ scales) * weights).sum(0)
        # A scale fits the noise of its own groups, and more so on the side with fewer. New groups would lean away from
        # that side, so the middle is where the groups lie on the scales that left them out.
        unseen = (scores - middles)[np.arange(len(units)), (1 + batches) % (1 + BATCHES)]
        return scales, middles + unseen @ weights[:, 0]


def learner_of(rows: csr_array, speakers: Speakers, weights: Array, seed: int) -> Learner:
    """The themes are singular vectors of the rows, blind to the sides: at most one for every 10 articles or terms."""
    some = rows[np.random.default_rng(seed).permutation(rows.shape[0])[:FITTED_ON]]
    _, lengths, themes = randomized_svd(
        some, min(THEMES, min(some.shape) // 10 + 1), n_iter=2, random_state=seed
    )
    return Learner(rows, speakers, weights, themes, (lengths[-1] / lengths) ** 2)


def _ridge(kernel: Array, sides: NDArray[np.int64], mass: Array) -> tuple[Array, Array]:
    """The units' dual coefficients, which sum to 0; and their weights, which sum to ½ on each side."""
    weights = mass / np.bincount(sides, mass)[sides] / 2
    root, centring = np.sqrt(weights), np.eye(len(mass)) - weights
    system = centring @ kernel @ centring.T * root * root[:, None]
    system += np.diag(np.full(len(mass), RIDGE * np.trace(system) / np.count_nonzero(mass) + 1e-12))
    return centring.T @ (root * np.linalg.solve(system, root * (2 * sides - 1))), weights
