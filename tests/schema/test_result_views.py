"""The views and macros over results, against worked examples, numpy and scipy."""

from itertools import combinations
from math import log

import numpy as np
import pytest
from scipy import stats
from scipy.sparse import csr_array
from scipy.spatial.distance import cosine

from lexhouse.schema.parts.comparisons import COMPARISON
from lexhouse.schema.parts.spaces import SPACE
from lexhouse.warehouse.database import in_memory
from lexhouse.warehouse.runs import Run
from lexhouse.warehouse.space_writer import store_space
from lexhouse.warehouse.spaces import Space

# Both sides have 1,000 words.
COUNTS = {
    "even": (400, 400),
    "close": (300, 290),
    "more": (290, 100),
    "rare": (5, 5),
    "a": (5, 0),
    "b": (0, 205),
}
SHIFTS = {"even": 3.0, "close": 1.0, "more": 3.0, "rare": 3.0}


@pytest.fixture(scope="module")
def shared():
    with in_memory() as session:
        yield session


@pytest.fixture
def session(shared):
    shared.execute("begin")
    for comparison, scale in (("c", 1), ("other", 3)):
        for word, (n_a, n_b) in COUNTS.items():
            own = {"comparison": comparison, "word": word}
            shared.insert_row("comparison_counts", **own, n_a=n_a, n_b=n_b * scale, is_content=word != "rare")
            status = "both" if word in SHIFTS else f"only_{word}"
            shared.insert_row("word_shifts", **own, status=status, shift=SHIFTS.get(word))
    yield shared
    shared.execute("rollback")


def store(session, name, words, matrix):
    space = Space(list(words), np.ones(len(words), np.int64), matrix)
    store_space(session, Run("train", SPACE, name, replace=True), space)


def test_the_gap_is_the_log_ratio_of_relative_frequencies(session):
    for comparison in ("c", "other"):
        gaps = dict(session.rows("select word, gap from gaps where comparison = ?", comparison))
        expected = {"even": 0, "close": log(30 / 29), "more": log(2.9), "rare": 0, "a": None, "b": None}
        assert gaps == pytest.approx(expected)


def test_a_hotspot_has_a_small_gap_and_a_large_shift_and_total(session):
    # The means are 2.5 and 447.5: "close" moved too little, "more" has a gap, and "rare" is rare.
    assert session.column("select word from shifts where comparison = 'c' and is_hotspot") == ["even"]


def test_keyness_is_the_g_test_against_the_sides_sizes(session):
    for row in session.records("from keyness where comparison = 'other'"):
        seen = np.array([row["n_a"], row["n_b"]])
        g = stats.power_divergence(seen, seen.sum() * np.array([0.25, 0.75]), lambda_="log-likelihood")
        assert row["log_likelihood"] == pytest.approx(g.statistic, abs=1e-9)
        assert row["log_ratio"] == pytest.approx(np.log2((seen[0] or 0.5) / 1000 / ((seen[1] or 0.5) / 3000)))
        assert (row["per_million_a"], row["per_million_b"]) == pytest.approx(
            (seen[0] * 1000, seen[1] * 1000 / 3)
        )


def test_top_words_are_each_sides_content_words_by_count(session):
    query = "select word from top_words where comparison = 'c' and side = ? order by rank"
    assert session.column(query, "a") == ["even", "close", "more", "a"]
    assert session.column(query, "b") == ["even", "close", "b", "more"]


def test_word_distances_are_cosine_distances_before_and_after(session):
    before, after = np.random.default_rng(1).normal(size=(2, len(COUNTS), 8)).astype(np.float32)
    store(session, "early", COUNTS, before), store(session, "late", COUNTS, after)
    Run("compare", COMPARISON, "c").store(
        session, {"comparisons": [{"space_before": "early", "space_after": "late"}]}
    )
    expected = []
    for one, two in combinations(["close", "even", "more"], 2):
        i, j = list(COUNTS).index(one), list(COUNTS).index(two)
        old, new = cosine(before[i], before[j]), cosine(after[i], after[j])
        scaled = (new - old) / log(abs(sum(COUNTS[one]) - sum(COUNTS[two])))
        expected.append(pytest.approx(("c", one, two, old, new, scaled), abs=1e-5))
    assert session.rows("from word_distances order by all") == expected
    assert session.rows("from distances('c', ['even', 'close', 'even', 'a'])") == expected[:1]


def test_measure_agreement_is_spearmans_rho_with_ties(session):
    draw = np.random.default_rng(2)
    x = draw.integers(0, 20, 300).astype(float)
    scores = {"local": x, "overlap": np.ones(300), "rsa": x + draw.integers(0, 30, 300)}
    scores |= {"up": np.arange(300.0), "wrapped": np.roll(np.arange(300.0), -40)}
    for measure, values in scores.items():
        words = list(map(str, range(300)))
        session.insert("measures", {"word": words, "value": values}, comparison="c", measure=measure)
    found = {row[1:3]: row[3:] for row in session.rows("from measure_agreement")}
    assert found["local", "rsa"][:2] == (300, pytest.approx(stats.spearmanr(x, scores["rsa"]).statistic))
    assert found["local", "overlap"][1] is None
    assert found["up", "wrapped"][2] == 60


@pytest.mark.parametrize("layout", [np.asarray, csr_array])
def test_similarity_and_neighbors_are_cosines(session, layout):
    draw, words = np.random.default_rng(3), [*"abcdefgh", "zero"]
    matrix = (draw.normal(size=(9, 12)) * (draw.random((9, 12)) < 0.5)).astype(np.float32)
    matrix[:, 0], matrix[8] = 0.1, 0
    store(session, "s", words, layout(matrix)), store(session, "decoy", words, matrix[::-1].copy())
    true = {
        (a, b): 1 - cosine(matrix[i], matrix[j])
        for i, a in enumerate(words[:8])
        for j, b in enumerate(words[:8])
    }

    def nearest(word):
        return sorted((b for a, b in true if a == word != b), key=lambda b: -true[word, b])[:3]

    assert session.rows("from neighbors('s', 'a', 3)") == [
        (b, pytest.approx(true["a", b], abs=1e-6)) for b in nearest("a")
    ]
    assert session.rows("select similarity('s', 'a', 'zero'), similarity('s', 'a', 'absent')") == [
        (None, None)
    ]
    assert session.rows("from neighbors('s', 'zero', 3)") == []
    assert session.rows("from neighbors('s', 'A', 3)") == session.rows("from neighbors('s', 'a', 3)")
    # The callers' columns have the very names of the macros' parameters and of the table's columns.
    asked = "(select space, word from vectors where space = 's' and word != 'zero')"
    rows = session.rows(f"select word, similarity(space, word, 'b') from {asked}")
    assert dict(rows) == pytest.approx({a: true[a, "b"] for a in words[:8]}, abs=1e-6)
    rows = session.rows(
        f"""select v.word, list(n.word order by similarity desc)
            from {asked} v, neighbors(v.space, v.word, 3) n group by 1"""
    )
    assert dict(rows) == {word: nearest(word) for word in words[:8]}


def test_sparse_words_that_share_no_column_have_similarity_zero(session):
    store(session, "s", "ab", csr_array(np.eye(2, dtype=np.float32)))
    assert session.value("select similarity('s', 'a', 'b')") == 0
