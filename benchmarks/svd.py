"""Our SVD beside scikit-learn's `TruncatedSVD` in float32, and both against scipy's `svds`."""

import numpy as np
from common import header, parser, row, sample_text, timed, warehouse
from scipy.sparse.linalg import svds
from sklearn.decomposition import TruncatedSVD

from lexhouse.analysis.spaces.lsa import log_entropy
from lexhouse.analysis.spaces.svd import svd
from lexhouse.analysis.spaces.training import build
from lexhouse.settings import Coals
from lexhouse.warehouse.article_terms import article_terms


def main():
    with warehouse(parser(__doc__).parse_args().corpus) as wh:
        text = sample_text(wh, None, 0, punctuation=True)
    lsa = log_entropy(article_terms(text.words, text.starts, int((text.counts > 1).sum())).T.tocsr())
    svd(lsa[:2000, :2000], 2)  # loads the compiled kernel
    header("Matrix", "Seconds", "TruncatedSVD", "Speed", "Largest error", "TruncatedSVD's")
    for label, matrix, k in (("LSA", lsa, 300), ("COALS", next(build(text, [Coals()])).vectors, 400)):
        ours, (_, values) = timed(lambda: svd(matrix, k))  # noqa: B023
        theirs, model = timed(lambda: TruncatedSVD(k, random_state=0).fit(matrix))  # noqa: B023
        exact = np.sort(svds(matrix, k, tol=1e-3, return_singular_vectors=False, rng=0))[::-1]
        errors = [f"{np.abs(each / exact - 1).max():.1%}" for each in (values, model.singular_values_)]
        row(f"{label}, {k} dimensions", ours, theirs, theirs / ours, *errors)


if __name__ == "__main__":
    main()
