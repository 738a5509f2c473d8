"""Can the sides be told apart? A linear SVM on tf-idf word 1- and 2-grams, cross-validated."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.cluster.hierarchy import DisjointSet
from scipy.sparse import coo_array, csr_array, hstack
from scipy.sparse.csgraph import connected_components

from lexhouse.analysis.design.controls import NONE
from lexhouse.analysis.design.groups import ARTICLE
from lexhouse.analysis.design.reprints import find_reprints
from lexhouse.analysis.design.sample import Sample, stored_sample
from lexhouse.errors import LexhouseError
from lexhouse.runtime.arrays import row_lengths
from lexhouse.runtime.progress import progress
from lexhouse.runtime.resources import in_parallel, limited, limits, require_memory
from lexhouse.schema.parts.checks import CLASSIFICATION
from lexhouse.settings import Classification
from lexhouse.warehouse import runs, subcorpora
from lexhouse.warehouse.article_terms import article_terms, inverse_frequencies, tf_idf
from lexhouse.warehouse.database import Database
from lexhouse.warehouse.inputs import Inputs
from lexhouse.warehouse.records import find_comparison
from lexhouse.warehouse.session import Session
from lexhouse.warehouse.text import Text

FEATURES = 50


def classify(database: Database, name: str | None, settings: Classification, replace: bool) -> str:
    """Store the classification of a comparison, and return its name."""
    with database.read() as session:
        comparison = find_comparison(session, name)
        field = settings.group_by or comparison.settings["group_by"]
        if field := None if field == ARTICLE else field:
            subcorpora.check_field(session, field)

    def read(session: Session) -> tuple[Sample, list[tuple[int, int]]]:
        query = (
            "select article_a, article_b from alignments where comparison = ? order by similarity desc, 1, 2"
        )
        return stored_sample(session, comparison, group_by=field or ARTICLE, control=[NONE]), session.rows(
            query, comparison.name
        )

    def compute(data: tuple[Sample, list[tuple[int, int]]]) -> runs.Rows:
        text, design, pairs = data[0].text, data[0].design, data[1]
        require_memory(80 * len(text.words), f"Classifying {len(text.words):,} words")
        labels = bundles(text, None if design.groups is None else design.groups.codes.astype(int))
        labels = with_stories(labels, text.article_ids, pairs, len(text) // (2 * settings.folds))
        scores, features = cross_validate(
            text, design.in_b, assign_folds(labels, design.in_b, settings.folds, settings.seed)
        )
        return {"classifications": scores, "predictive_features": features}

    inputs = Inputs([comparison.a, comparison.b], [comparison.run_id], fields=[field] if field else [])
    run = runs.Run(
        "classify", CLASSIFICATION, comparison.name, {}, [Classification(settings.seed, settings.folds, field)], inputs,
        owner=comparison.run_id, replace=replace,
    )  # fmt: skip
    return runs.make(database, run, read, compute).name


def bundles(text: Text, groups: NDArray[np.int64] | None) -> NDArray[np.int64]:
    """A label per article, shared by the copies of one text and by the members of one group."""
    n = len(text)
    links = [find_reprints(text).copy_of] + ([] if groups is None else [n + groups])
    graph = coo_array(
        (np.ones(n * len(links)), (np.tile(np.arange(n), len(links)), np.concatenate(links))), (2 * n, 2 * n)
    )
    return np.unique(connected_components(graph, directed=False)[1][:n], return_inverse=True)[1]


def with_stories(
    labels: NDArray[np.int64], article_ids: NDArray[np.int32], pairs: Sequence[tuple[int, int]], largest: int
) -> NDArray[np.int64]:
    """Join the bundles of aligned articles, most similar first, as long as none grows past `largest`.

    A model that has seen one side's version of a story would put the other version on that side too.
    """
    label_of, sizes = dict(zip(article_ids.tolist(), labels.tolist(), strict=True)), np.bincount(labels)
    joined = DisjointSet(range(len(sizes)))
    for pair in pairs:
        if all(article in label_of for article in pair):
            one, other = (joined[label_of[article]] for article in pair)
            if (size := sizes[one] + sizes[other]) <= largest and joined.merge(one, other):
                sizes[joined[one]] = size
    return np.unique([joined[label] for label in labels.tolist()], return_inverse=True)[1]


def assign_folds(
    labels: NDArray[np.int64], in_b: NDArray[np.bool_], folds: int, seed: int
) -> NDArray[np.int64]:
    """A fold per article. Each bundle, largest first, goes where its sides are least represented.

    scikit-learn's StratifiedGroupKFold does the like, but would make the whole classification half again as slow.
    """
    shares = np.column_stack([np.bincount(labels, side) / side.sum() for side in (~in_b, in_b)])
    if (fewest := np.count_nonzero(shares, axis=0).min()) < folds:
        raise LexhouseError(
            f"{folds} folds need {folds} distinct articles or groups on each side, and one side has {fewest}."
            + (f" Pass --folds {fewest}." if fewest > 1 else "")
        )
    order = np.random.default_rng(seed).permutation(len(shares))
    filled, fold_of = np.zeros((folds, 2)), np.empty(len(shares), np.int64)
    for bundle in order[np.argsort(-shares[order].sum(1), kind="stable")]:
        fold_of[bundle] = (filled @ shares[bundle]).argmin()
        filled[fold_of[bundle]] += shares[bundle]
    return fold_of[labels]


def ngram_counts(text: Text) -> tuple[csr_array, NDArray[np.int64]]:
    """The (articles, features) counts, and a key for each n-gram's column: first × (V + 1) + second + 1.

    An article's n-grams that no other has become one last column of the same length. A linear model
    cannot tell the difference, and it leaves a quarter of the columns.
    """
    size = len(text.vocabulary)
    pairs = text.words.astype(np.int64) * (size + 1)
    pairs[:-1] += text.words[1:] + 1
    codes, keys = pd.factorize(pairs)
    codes[text.starts[1:][np.diff(text.starts) > 0] - 1] = -1  # no pair spans two articles
    parts = (
        article_terms(text.words, text.starts, size),
        article_terms(codes.astype(np.int32), text.starts, len(keys)),
    )
    counts, keys = hstack(parts, "csr"), np.concatenate([np.arange(size) * (size + 1), keys])
    is_shared = counts.count_nonzero(axis=0) > 1
    own = counts[:, np.flatnonzero(~is_shared)]
    lengths, rows = row_lengths(own), np.arange(len(text), dtype=np.int32)
    merged = csr_array((lengths, (rows, rows)), (len(text), len(text)))
    merged.eliminate_zeros()
    return hstack([counts[:, np.flatnonzero(is_shared)], merged], "csr", np.float64), keys[is_shared]


def cross_validate(
    text: Text, in_b: NDArray[np.bool_], folds: NDArray[np.int64]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Scores per fold, and each side's most predictive features. The idf is fitted inside each fold."""
    from sklearn.metrics import precision_recall_fscore_support
    from sklearn.svm import LinearSVC

    counts, keys = ngram_counts(text)
    everywhere = counts.count_nonzero(axis=0)

    def one_fold(fold: int) -> tuple[dict[str, Any], NDArray[np.float64]]:
        held_out = folds == fold
        train, test = counts[np.flatnonzero(~held_out)], counts[np.flatnonzero(held_out)]
        frequency = everywhere - test.count_nonzero(axis=0)
        idf = inverse_frequencies(train.shape[0], frequency) * (frequency > 0)
        train, test = (tf_idf(matrix, idf, sublinear=False) for matrix in (train, test))
        model = LinearSVC(dual=True, random_state=0).fit(train, in_b[~held_out])
        truth, guess = in_b[held_out], model.predict(test)
        precision, recall, *_ = precision_recall_fscore_support(
            truth, guess, average="macro", zero_division=0
        )
        scores = {"fold": fold + 1, "articles": len(truth), "accuracy": np.mean(truth == guess)}
        scores |= {"macro_precision": precision, "macro_recall": recall}
        return scores | {"baseline": np.mean(truth == (in_b[~held_out].mean() > 0.5))}, model.coef_[
            0, : len(keys)
        ]

    rows, weights, numbers = [], np.zeros(len(keys)), np.unique(folds).tolist()
    threads = max(1, min(limits().threads, limits().memory // (60 * counts.nnz + 1)))
    with (
        limited(threads),
        warnings.catch_warnings(action="ignore"),
        progress("Classifying", len(numbers)) as advance,
    ):
        for scores, fitted in in_parallel(one_fold, numbers):
            rows.append(scores)
            weights += fitted / len(numbers)
            advance(1)
    features = []
    for side, toward in (("a", -weights), ("b", weights)):
        for rank, column in enumerate(np.argsort(-toward)[: min(FEATURES, (toward > 0).sum())], 1):
            first, second = divmod(keys[column], len(text.vocabulary) + 1)
            feature = text.vocabulary[first] + (f" {text.vocabulary[second - 1]}" if second else "")
            features.append((side, rank, feature, toward[column]))
    return pd.DataFrame(rows), pd.DataFrame(features, columns=["side", "rank", "feature", "weight"])
