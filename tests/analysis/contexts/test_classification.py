import numpy as np
import pytest
from corpora import articles, text_of, two_sources, words_in, write_jsonl
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import PredefinedSplit, cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from lexhouse import LexhouseError
from lexhouse.analysis.contexts import classification


def test_scores_equal_the_plain_pipelines_on_the_same_folds():
    documents, in_b = words_in(two_sources()), np.arange(240) >= 120
    folds = classification.assign_folds(np.arange(240), in_b, 4, 1)
    scores, _ = classification.cross_validate(text_of(documents), in_b, folds)
    pipeline = make_pipeline(TfidfVectorizer(ngram_range=(1, 2)), LinearSVC())
    names = {"accuracy": "accuracy", "macro_precision": "precision_macro", "macro_recall": "recall_macro"}
    plain = cross_validate(
        pipeline, list(map(" ".join, documents)), in_b, cv=PredefinedSplit(folds), scoring=names
    )
    for name in names:
        assert scores[name].to_numpy() == pytest.approx(plain[f"test_{name}"])
    assert scores["baseline"].tolist() == [0.5] * 4


def test_copies_and_groups_never_straddle_a_fold():
    documents = words_in(articles("a", 60, 1))
    text = text_of(documents + [each[5:] for each in documents[:20]])
    groups = np.r_[np.arange(60) // 2, 30 + np.arange(20)]
    folds = classification.assign_folds(classification.bundles(text, groups), np.arange(80) % 60 >= 30, 5, 1)
    assert np.array_equal(folds[:20], folds[60:])
    assert np.array_equal(folds[:60:2], folds[1:60:2])
    assert set(folds) == set(range(5))


def test_features_come_from_the_prose_and_not_from_the_credits(empty):
    rows = two_sources(40)
    for row in rows[:40]:
        row["text"] = row["text"].replace(" of ", " whilst ") + "\n\nPhoto: Getty Images"
    empty.load(write_jsonl("t.jsonl", rows), lang="en")
    empty.compare("north", "south", align=False, dimensions=8, epochs=1)
    assert empty.classify(folds=4)["accuracy"].mean() > 0.8
    features = empty.sql("select feature from predictive_features where side = 'a' order by rank")["feature"]
    assert features[0] == "whilst"
    assert not features.str.contains("getty").any()
    with pytest.raises(LexhouseError, match=r"one side has 12\. Pass --folds 12"):
        empty.classify(folds=20, group_by="author", replace=True)


def test_two_versions_of_a_story_do_not_push_accuracy_below_chance(empty):
    a, b = articles("a", 100, 1), articles("b", 100, 2)
    for number, (one, other) in enumerate(zip(a, b, strict=True)):
        for row in (one, other):
            row["text"] = row["text"].replace(" the ", f" story{number} ").replace(" of ", f" place{number} ")
    empty.load(write_jsonl("t.jsonl", a + b), lang="en")
    empty.compare("a", "b", align=True, dimensions=8, epochs=1)
    assert 0.38 < empty.classify()["accuracy"].mean() < 0.62
