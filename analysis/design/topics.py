"""Topics learned from the text, blind to the sides: clusters of articles in the pooled space."""

import warnings

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.vq import kmeans2, vq
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits

from lexhouse.runtime.arrays import unit_rows
from lexhouse.runtime.products import product
from lexhouse.warehouse.article_terms import tf_idf

# Many fine topics would begin to tell the sides apart by their wording, and so hide what is sought.
ARTICLES_PER_TOPIC, MOST_TOPICS = 25, 30
FITTED_ON = 12_000  # articles
# One clustering cuts some themes in two and joins others. Two, of these relative sizes, blur such chance borders.
SIZES = (1 / 2, 1)


def learn_topics(counts: csr_array, vectors: NDArray[np.float32], seed: int) -> list[NDArray[np.int64]]:
    """A topic for each article, by each of two k-means clusterings, the coarser first.

    `counts` is (articles, words) and is overwritten. An article is the tf-idf sum of its words' `vectors`, centred
    and scaled to unit length.
    """
    points = unit_rows(product([tf_idf(counts)], vectors))
    points = unit_rows(points - points.mean(0))
    random, most = np.random.default_rng(seed), min(len(points) // ARTICLES_PER_TOPIC, MOST_TOPICS)
    fitted, topics = points[random.permutation(len(points))[:FITTED_ON]], []
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):  # of a cluster that ends up empty
        for size in SIZES:
            centres, _ = kmeans2(
                fitted, max(2, round(size * most)), minit="points", rng=random, check_finite=False
            )
            topics.append(vq(points, centres, check_finite=False)[0].astype(np.int64))
    return topics
