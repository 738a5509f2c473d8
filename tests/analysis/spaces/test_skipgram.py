import sys
from importlib.util import find_spec

import numpy as np
import pytest
from corpora import TOPICS, articles, text_of, words_in

from lexhouse import LexhouseError
from lexhouse.analysis.spaces import shifts, skipgram, skipgram_rounds
from lexhouse.analysis.spaces.skipgram_native import _alias_table, _step
from lexhouse.runtime.resources import limited
from lexhouse.settings import SkipGram

NEEDS_GENSIM = pytest.mark.skipif(not find_spec("gensim"), reason="gensim has no build for this Python")
ENGINES = ["native", pytest.param("gensim", marks=NEEDS_GENSIM)]


def train(documents, **options):
    with limited(threads=1):
        settings = SkipGram(**{"dimensions": 24, "epochs": 4, "sample": 0} | options)
        return skipgram.train(text_of(documents), np.arange(len(documents)), settings)


def share_nearest_in_topic(space):
    unit = space.vectors / np.linalg.norm(space.vectors, axis=1, keepdims=True)
    nearest = dict(zip(space.words, (unit @ unit.T - 2 * np.eye(len(unit))).argmax(1), strict=True))
    return np.mean([space.words[nearest[word]] in [*topic, "bank"] for topic in TOPICS for word in topic])


@pytest.mark.parametrize(
    "options",
    [
        {},
        pytest.param({"engine": "gensim"}, marks=NEEDS_GENSIM),
        {"dimensions": 50, "negatives": 13},
        {"window": 30, "rate": 0.15},
        {"negatives": 1, "window": 2, "dimensions": 16},
    ],
)
def test_words_of_one_topic_become_neighbours(options):
    assert share_nearest_in_topic(train(words_in(articles("a", 150, 1)), **options)) > 0.97


@pytest.mark.parametrize("engine", ENGINES)
def test_on_one_thread_a_seed_fixes_the_result(engine):
    documents = words_in(articles("a", 20, 1))
    one, again, other = (train(documents, engine=engine, seed=seed).vectors for seed in (1, 1, 2))
    assert np.array_equal(one, again)
    assert not np.array_equal(one, other)


@pytest.mark.parametrize("copies", [2, 4])
def test_copies_that_learn_apart_give_one_good_space_on_any_number_of_threads(monkeypatch, copies):
    monkeypatch.setattr(skipgram_rounds, "TOKENS_FOR", {copies: 0})
    text, spaces = text_of(words_in(articles("a", 150, 1))), []
    for threads in (1, 3):
        with limited(threads=threads):
            settings = SkipGram(dimensions=24, epochs=6, sample=0)
            spaces.append(skipgram.train(text, np.arange(len(text)), settings, is_repeatable=True))
    assert np.array_equal(spaces[0].vectors, spaces[1].vectors)
    assert share_nearest_in_topic(spaces[0]) > 0.97


def test_unrelated_changes_add_up_and_repeated_ones_are_cut():
    model, copies = np.ones((2, 2), np.float32), np.float32([[[4, 1], [4, 1]], [[1, 5], [5, 1]]])
    skipgram_rounds._merge(model, copies, 0)
    assert model == pytest.approx(np.array([[4, 5], [6, 1]]))  # 3 and 4 in one direction count as 5


@pytest.mark.parametrize("engine", ENGINES)
def test_the_end_of_a_long_article_is_trained(engine):
    filler = [f"x{at % 50}" for at in range(25_000)]
    topics = [word for document in words_in(articles("a", 150, 1)) for word in document]
    assert share_nearest_in_topic(train([filler + topics], engine=engine)) > 0.95


@pytest.mark.parametrize("engine", ENGINES)
def test_an_update_follows_the_vocabulary_rules(engine):
    a = ["both", "old", "once", "split"] * 2 + ["both", "old", "once"] * 20
    b = ["both", "new"] * 20 + ["once", "both", "split", "split"]
    settings = SkipGram(engine=engine, dimensions=8, sample=0)
    text, sides = text_of([a, b]), np.eye(2, dtype=bool)
    before, after = shifts.train_and_update(text, *sides, settings, 5)
    table = shifts.shifts(before, after, shifts.counts(text, *sides)).set_index("word")
    assert table["status"].to_dict() == {"both": "both", "once": "both", "old": "only_a", "new": "only_b"}
    assert table["shift"].isna().to_dict() == {"both": False, "once": False, "old": True, "new": True}
    old, both = before.words.index("old"), before.words.index("both")
    assert np.array_equal(before.vectors[old], after.vectors[old])
    assert table["shift"]["both"] == pytest.approx(
        np.sqrt(((after.vectors[both] - before.vectors[both]) ** 2).sum())
    )
    assert dict(zip(after.words, after.counts, strict=True)) == {"both": 43, "old": 22, "once": 23, "new": 20}


@pytest.mark.parametrize("engine", ENGINES)
def test_every_word_of_a_long_article_moves(engine):
    space = train([["a", "b"] * 7000 + ["last", "words"] * 5], engine=engine, epochs=1, dimensions=4)
    start = train(
        [["a", "b"] * 7000 + ["last", "words"] * 5], engine=engine, epochs=1, dimensions=4, rate=0.01
    )
    assert (space.vectors != start.vectors).any(1).all()


def test_without_gensim_its_engine_is_refused(monkeypatch):
    monkeypatch.setitem(sys.modules, "gensim.models", None)
    with pytest.raises(LexhouseError, match="needs gensim"):
        train([["a", "b"] * 9], engine="gensim")


@NEEDS_GENSIM
def test_subsampling_matches_gensim():
    from gensim.models import Word2Vec

    counts = {"a": 90_000, "b": 9_000, "c": 900, "d": 90, "e": 10}
    model = Word2Vec(sample=1e-3, min_count=1)
    model.build_vocab_from_freq(counts)
    expected = [model.wv.get_vecattr(word, "sample_int") / 2**32 for word in counts]
    assert skipgram.keep_chances(np.array(list(counts.values())), 1e-3) == pytest.approx(expected, abs=1e-6)


def test_the_alias_table_draws_by_weight():
    weights = np.random.default_rng(0).zipf(1.5, 300) ** 0.75
    threshold, other = _alias_table(weights).T
    own = threshold / 2**32
    assert (own + np.bincount(other, 1 - own, 300)) / 300 == pytest.approx(weights / weights.sum(), abs=1e-8)


def test_a_step_follows_the_gradient_of_negative_sampling():
    random = np.random.default_rng(0)
    inner, outer = random.normal(0, 0.85, (2, 9, 32)).astype(np.float32)
    near, rows = np.array([4, 1, 0, 7]), np.array([2, 0, 5, 5, 8, 3])  # a negative may be drawn twice
    labels, rates = np.eye(16, dtype=np.float32)[0], np.full(16, 0.05, np.float32)
    dots = inner[near] @ outer[rows].T
    assert 0 < (abs(dots) >= 6).sum() < 12
    errors = 0.05 * (labels[:6] - 1 / (1 + np.exp(-dots))) * (abs(dots) < 6)
    expected_inner, expected_outer = inner.copy(), outer.copy()
    np.add.at(expected_inner, near, errors @ outer[rows])
    np.add.at(expected_outer, rows, errors.T @ inner[near])
    _step(
        inner, outer, near * 32, 4, rows * 32, 0, labels, rates, np.zeros((4, 16), np.float32), rows * 32, 0
    )
    assert inner == pytest.approx(expected_inner, abs=1e-4)
    assert outer == pytest.approx(expected_outer, abs=1e-4)


def test_a_stored_space_can_be_updated_and_is_left_as_it_was(loaded):
    loaded.train("skipgram", name="first", subcorpus="north", dimensions=16, sample=0, epochs=5)
    query = "select word, vector::varchar from vectors where space = 'first' order by 1"
    before = loaded.sql(query)
    made = loaded.train("skipgram", name="second", subcorpus="south", update="first")
    assert made["dimensions"][0] == 16
    assert loaded.sql(query).equals(before)
    assert loaded.neighbors("bank", space="first")["word"][0] in TOPICS[0]
    assert loaded.neighbors("bank", space="second")["word"][0] in TOPICS[1]
    with pytest.raises(LexhouseError, match="keeps the dimensions"):
        loaded.train("skipgram", name="third", update="first", dimensions=8)
