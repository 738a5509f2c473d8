"""The classifier beside the plain scikit-learn pipeline, on the same text and folds."""

import numpy as np
from common import header, parser, row, timed, warehouse, word_lists
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from lexhouse.analysis.contexts import classification, comparison
from lexhouse.warehouse.database import Database
from lexhouse.warehouse.spelling import describe_comparison


def main():
    options = parser(__doc__)
    options.add_argument("--sides", nargs=2, required=True)
    given = options.parse_args()
    with warehouse(given.corpus) as wh:
        name = wh.compare(*given.sides, name="classifier", epochs=1, update_epochs=1).attrs["name"]
        with Database(wh.path).read() as session:
            material, _ = comparison.read_stored(session, describe_comparison(session, name))
    text, in_b = material.text, material.sides.in_b
    folds = classification.assign_folds(classification.bundles(text, None), in_b, 10, 1)
    ours, (scores, _) = timed(lambda: classification.cross_validate(text, in_b, folds))
    pipeline = make_pipeline(TfidfVectorizer(ngram_range=(1, 2)), LinearSVC())
    documents = list(map(" ".join, word_lists(text)))
    theirs, plain = timed(lambda: cross_val_score(pipeline, documents, in_b, cv=PredefinedSplit(folds)))
    header("Articles", "Accuracy", "The pipeline's", "Seconds", "The pipeline's", "Speed")
    row(len(text), scores["accuracy"].mean(), np.mean(plain), ours, theirs, theirs / ours)


if __name__ == "__main__":
    main()
