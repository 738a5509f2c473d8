from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from corpora import TOPICS, topic_pairs, write_jsonl
from scipy import stats

from lexhouse import LexhouseError
from lexhouse.analysis.evaluation import grid, similarity
from lexhouse.analysis.evaluation import scoring as evaluation
from lexhouse.analysis.spaces import training

GRID = """
min_count = 1
spaces = [
    { method = "hal", window = [1, 2] },
    { method = "coals", dimensions = 10 },
    { method = "skipgram", dimensions = 16, epochs = 3, sample = 0, name = "sg" },
]
"""


def test_correlations_and_pearsons_interval_agree_with_scipy():
    random = np.random.default_rng(0)
    human = random.integers(5, size=40).astype(float)
    model = human[:, None] + random.normal(size=(40, 1)) + random.normal(size=(40, 3)) * [0, 0, 8]
    model[:, 1] = human + (model[:, 0] - human)[::-1]  # the same errors on other pairs
    found = evaluation.correlations(human, model)
    for at, column in enumerate(model.T):
        expected = stats.pearsonr(human, column)
        assert found["pearson"][at] == pytest.approx(expected.statistic)
        assert (found["ci_low"][at], found["ci_high"][at]) == pytest.approx(
            expected.confidence_interval(), abs=1e-6
        )
        assert found["spearman"][at] == pytest.approx(stats.spearmanr(human, column).statistic)
    assert found["is_tied"].tolist() == [True, True, False]
    assert found["is_best"].sum() == 1


def test_the_rarest_word_goes_first_and_missing_pairs_count_as_omitted():
    names = [f"w{n}" for n in range(14)]
    pairs = {"word_1": ["rare", "rare", *names[2:]], "word_2": "common", "human": np.arange(14.0)}
    one = pd.DataFrame(pairs | {"n_1": [1, 1, *range(20, 32)], "n_2": 99, "cosine": np.arange(14.0) ** 2})
    other = one.assign(cosine=[*np.arange(13.0), np.nan])
    steps = evaluation.series({"one": one, "other": other}, "t").query("space == 'one'")
    assert steps[["omitted", "pairs"]].to_numpy().tolist() == [[1, 13], [3, 11], [4, 10]]
    assert steps["pearson"].iloc[2] == pytest.approx(
        stats.pearsonr(np.arange(3, 13), np.arange(3, 13) ** 2)[0]
    )


@pytest.mark.parametrize(
    ("name", "size"), {"rg65": 65, "mc30": 30, "WordSim-353": 353, "simlex999": 999, "rg-cs": 55}.items()
)
def test_the_built_in_tests_have_their_published_sizes(name, size):
    if size > 100:
        pytest.importorskip("gensim")
    assert len(similarity.built_in(name).pairs) == size


def test_without_gensim_its_tests_are_refused(monkeypatch):
    monkeypatch.setattr(similarity, "find_spec", lambda _: None)
    with pytest.raises(LexhouseError, match="give its file to --test"):
        similarity.built_in("simlex999")


def test_rg_cs_counts_omitted_pairs_from_65(empty):
    words = similarity.built_in("rg-cs").words
    lines = [f"{word} {at} 1 {at % 7}" for at, word in enumerate(words)]
    Path("v.txt").write_text("\n".join(lines), "utf-8")
    empty.import_vectors("given", "v.txt")
    assert empty.evaluate(test="rg-cs").loc[0, ["omitted", "pairs"]].tolist() == [10, 55]


def test_forms_and_lemmas_can_be_scored_each_on_their_own_pairs(empty):
    empty.load(write_jsonl("t.jsonl", [{"text": "The cat, dog, hen and pig chase the rats."}]), lang="en")
    for unit in ("form", "lemma"):
        empty.train("hal", name=unit, unit=unit, min_count=1)
    Path("t.txt").write_text("cat dog 3\ndog hen 2\nhen pig 0\ncat pig 1\nrat cat 4\n")
    for separate, expected in ((False, {"form": 4, "lemma": 4}), (True, {"form": 4, "lemma": 5})):
        assert (
            dict(empty.evaluate(test="t.txt", separate_units=separate)[["space", "pairs"]].values) == expected
        )


def test_rg_cs_is_labelled_and_has_no_pair_of_one_word(capsys):
    assert all(one != other for one, other, _ in similarity.built_in("rg-cs").pairs)
    assert "model translation, with the English raters' scores" in capsys.readouterr().err


def test_a_space_of_topics_scores_high_and_its_missing_words_are_named(loaded, cli):
    with topic_pairs("pairs.tsv").open("a") as file:
        file.write(f"unicorn\t{TOPICS[0][0].upper()}\t2\n")
    loaded.train("ppmi")
    first = loaded.evaluate(test="pairs.tsv").iloc[0]
    assert (first["omitted"], first["pairs"]) == (1, 32)
    assert first["pearson"] > 0.95
    assert "Missing words: unicorn." in cli("evaluate", "--test", "pairs.tsv").stdout
    assert len(loaded.runs().query("kind == 'evaluation'")) == 1


def test_a_word_paired_with_itself_is_left_out_and_named(loaded, cli):
    word = TOPICS[0][0]
    with topic_pairs("pairs.tsv").open("a") as file:
        file.write(f"{word}\t{word}\t4\n")
    loaded.train("ppmi")
    assert loaded.evaluate(test="pairs.tsv").loc[0, ["omitted", "pairs"]].tolist() == [1, 32]
    assert f"distinct vectors: {word}–{word}." in cli("evaluate", "--test", "pairs.tsv").stdout


def test_a_test_word_is_found_through_its_lemma(empty):
    rows = [{"text": "Cats chase mice. Dogs chase cats. Birds eat seeds. Mice eat seeds and dogs bark."}]
    empty.load(write_jsonl("t.jsonl", rows), lang="en")
    empty.train("hal", unit="lemma", min_count=1)
    Path("t.txt").write_text("Cats dog 3\nmice birds 2\nseeds cat 0\ndogs bird 1\n")
    empty.evaluate(test="t.txt")
    assert empty.sql("select n_1 from pair_scores order by human desc")["n_1"].tolist() == [2, 2, 2, 2]


def test_the_krcmar_preset_has_the_studys_spaces():
    names = [plan.name for plan in grid.read_plans("krcmar", None, "")]
    assert (len(names), sum(name.startswith("form-") for name in names)) == (39, 15)
    assert {
        "lemma-n-hal-m2-s1",
        "lemma-hal-r14",
        "form-n-lsa",
        "lemma-coals-m2-r7",
        "form-coals-m2-d4",
    } <= set(names)


def test_a_grid_scores_as_train_and_evaluate_do_and_keeps_no_vectors(loaded):
    Path("grid.toml").write_text(GRID)
    table = (
        loaded.grid(config="grid.toml", test=topic_pairs("pairs.tsv"))
        .query("omitted == 0")
        .set_index("space")
    )
    assert set(table.index) == {"form-hal-s1", "form-hal-s2", "form-coals-d0.1", "sg"}
    assert loaded.sql("from vectors").empty
    loaded.train("hal", window=2, min_count=1)
    assert loaded.evaluate("hal", test="pairs.tsv")["pearson"][0] == pytest.approx(
        table["pearson"]["form-hal-s2"]
    )
    with pytest.raises(LexhouseError, match="--keep-vectors"):
        loaded.neighbors("bank", space="sg")
    loaded.grid(config="grid.toml", test="pairs.tsv", keep_vectors=True)
    assert loaded.neighbors(TOPICS[3][0], space="sg")["word"][0] in TOPICS[3]


def test_an_interrupted_grid_resumes(loaded, monkeypatch):
    Path("grid.toml").write_text(GRID)
    built = []

    def build(text, methods):
        built.extend(methods)
        if len(built) == 3:
            raise KeyboardInterrupt
        return training.build(text, methods)

    monkeypatch.setattr(grid, "build", build)
    with pytest.raises(KeyboardInterrupt):
        loaded.grid(config="grid.toml", test=topic_pairs("pairs.tsv"), threads=1)
    assert loaded.grid(config="grid.toml", test="pairs.tsv")["space"].nunique() == 4
    assert len(built) == 5


def test_a_test_in_another_language_is_refused_before_any_space_is_built(loaded):
    with pytest.raises(LexhouseError, match="in its language"):
        loaded.grid(test="rg-cs")
    assert loaded.sql("from spaces").empty
