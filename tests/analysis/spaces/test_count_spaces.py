import shutil

import numpy as np
import pytest
from corpora import text_of, write_jsonl
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array, random_array

import lexhouse
from lexhouse.analysis.spaces import cooccurrence, svd
from lexhouse.analysis.spaces.training import build
from lexhouse.runtime import products
from lexhouse.runtime.resources import limited
from lexhouse.settings import Coals, Hal, Lsa, Ppmi, Words
from lexhouse.warehouse.article_terms import article_terms
from lexhouse.warehouse.database import Database
from lexhouse.warehouse.text import read_text
from lexhouse.warehouse.tokens import member_ids

WOODCHUCK = (
    "how much wood would a woodchuck chuck , if a woodchuck could chuck wood ? "
    "as much wood as a woodchuck would , if a woodchuck could chuck wood ."
)
DEERWESTER = [
    "human interface computer",
    "computer user system response time survey",
    "interface user system eps",
    "human system system eps",
    "user response time",
    "trees",
    "trees graph",
    "trees graph minors",
    "survey graph minors",
]
documents = st.lists(st.lists(st.sampled_from("abcdefgh"), max_size=30), min_size=1, max_size=6).map(
    lambda drawn: [list("aabbab"), *drawn]
)


def built(documents, method):
    (space,) = build(text_of(documents), [method])
    return space.words, space.vectors.toarray() if space.is_sparse else space.vectors


def stored_cosine(wh, one, other):
    return wh.sql(f"select similarity('s', '{one}', '{other}')").iloc[0, 0]


def train_on(wh, texts, method, **options):
    wh.load(write_jsonl("t.jsonl", [{"text": text} for text in texts]), lang="en")
    wh.train(method, name="s", min_count=1, **options)


def test_hal_gives_the_worked_example(empty):
    words, matrix = built([["the", "horse", "raced", "past", "the", "barn", "fell", "."]], Hal(min_count=1))
    row = dict(zip(words, matrix[words.index("barn")], strict=False))
    assert {w: n for w, n in row.items() if n} == {"horse": 2, "raced": 3, "past": 4, "the": 6}
    train_on(empty, ["The horse raced past the barn fell."], "hal")
    assert stored_cosine(empty, "horse", "barn") == pytest.approx(0.380076, abs=5e-7)
    assert stored_cosine(empty, "raced", "past") == pytest.approx(0.720577, abs=5e-7)


def test_coals_gives_the_worked_example(empty):
    text = text_of([WOODCHUCK.split()])
    size = len(text.vocabulary)
    assert cooccurrence.count(text, 4, "linear", rows=size, columns=size, both_sides=True).sum() == 560
    words, matrix = built([WOODCHUCK.split()], Coals(min_count=1))
    assert matrix[words.index("a"), words.index("woodchuck")] == pytest.approx(0.310, abs=5e-4)
    assert matrix[words.index("wood"), words.index("much")] == pytest.approx(0.358, abs=5e-4)
    train_on(empty, [WOODCHUCK], "coals")
    assert stored_cosine(empty, "chuck", "could") == pytest.approx(0.694766, abs=5e-7)
    assert stored_cosine(empty, "wood", "woodchuck") == pytest.approx(0.164509, abs=5e-7)


def test_lsa_gives_the_worked_example(empty):
    text = text_of([title.split() for title in DEERWESTER])
    _, values = svd.svd(article_terms(text.words, text.starts, 12).T.tocsr(), 9)
    assert values.round(2).tolist() == [3.34, 2.54, 2.35, 1.64, 1.50, 1.31, 0.85, 0.56, 0.36]
    train_on(empty, DEERWESTER, "lsa", dimensions=2)
    assert stored_cosine(empty, "human", "user") == pytest.approx(0.448859, abs=5e-7)
    assert stored_cosine(empty, "human", "minors") == pytest.approx(-0.587139, abs=5e-7)


def naive_counts(documents, words, window, weights):
    before = np.zeros((len(words), len(words)))
    for document in documents:
        for i, a in enumerate(document):
            for d in range(1, min(window, i) + 1):
                if a in words and document[i - d] in words:
                    before[words.index(a), words.index(document[i - d])] += (
                        window + 1 - d if weights == "linear" else 1
                    )
    return before


counting = {
    "window": st.integers(1, 6),
    "weights": st.sampled_from(["linear", "flat"]),
    "min_count": st.integers(1, 3),
}


@given(documents, st.builds(Hal, **counting))
def test_hal_agrees_with_a_dense_reference(documents, method):
    words, matrix = built(documents, method)
    before = naive_counts(documents, words, method.window, method.weights)
    assert np.array_equal(matrix, np.hstack([before, before.T]))


@given(documents, st.integers(1, 3))
def test_hal_keeps_the_columns_of_highest_entropy(documents, columns):
    def entropies(matrix):
        shares = matrix / np.maximum(matrix.sum(0), 1)
        return np.sort(-(shares * np.log(np.where(shares > 0, shares, 1))).sum(0))

    whole, kept = (built(documents, Hal(columns=each))[1] for each in (None, columns))
    assert entropies(kept) == pytest.approx(entropies(whole)[-columns:], abs=1e-5)


@given(documents, st.builds(Coals, **counting, columns=st.integers(2, 9), dimensions=st.none()))
def test_coals_agrees_with_a_dense_reference(documents, method):
    words, matrix = built(documents, method)
    before = naive_counts(documents, words, method.window, method.weights)
    table = (before + before.T)[:, : method.columns]
    total, r, c = table.sum(), table.sum(1, keepdims=True), table.sum(0)
    with np.errstate(all="ignore"):
        phi = np.nan_to_num((total * table - r * c) / np.sqrt(r * (total - r) * c * (total - c)))
    assert matrix == pytest.approx(np.sqrt(phi.clip(0)), abs=1e-6)


@given(documents, st.builds(Ppmi, **counting))
def test_ppmi_agrees_with_a_dense_reference(documents, method):
    words, matrix = built(documents, method)
    before = naive_counts(documents, words, method.window, method.weights)
    table = before + before.T
    context = table.sum(0) ** 0.75 / (table.sum(0) ** 0.75).sum()
    with np.errstate(all="ignore"):
        expected = np.nan_to_num(np.log(table / table.sum(1, keepdims=True) / context)).clip(0)
    assert matrix == pytest.approx(expected, abs=1e-6)


@given(documents, st.sampled_from([0.0, 0.5, 1.0]))
def test_lsa_agrees_with_a_dense_reference(documents, power):
    words, vectors = built(documents, Lsa(min_count=1, power=power))
    counts = np.array([[document.count(word) for document in documents] for word in words], float)
    shares = counts / counts.sum(1, keepdims=True)
    weight = 1 + (shares * np.log(np.where(shares > 0, shares, 1))).sum(1) / np.log(len(documents))
    left, values, _ = np.linalg.svd(np.log2(1 + counts) * weight[:, None], full_matrices=False)
    expected = (left * values**power)[:, values > 1e-4]
    assert vectors @ vectors.T == pytest.approx(expected @ expected.T, abs=2e-3)


@pytest.mark.parametrize("shape", [(2500, 1200), (1200, 2500)])
def test_the_randomised_svd_is_near_the_exact_one(shape):
    noise = random_array(shape, density=0.01, rng=np.random.default_rng(0), dtype=np.float32)
    matrix = csr_array(noise * (1 + np.arange(shape[1], dtype=np.float32)) ** -0.5)
    left, values = svd.svd(matrix, 30)
    exact_left, exact, _ = np.linalg.svd(matrix.toarray(), full_matrices=False)
    assert values == pytest.approx(exact[:30], rel=0.01)
    assert np.abs((left[:, :5] * exact_left[:, :5]).sum(0)) == pytest.approx(1, abs=1e-3)


def test_a_product_in_bands_equals_scipys(monkeypatch):
    monkeypatch.setattr(products, "BAND", 16)
    random = np.random.default_rng(0)
    ordered = csr_array(random_array((40, 100), density=0.2, rng=random, dtype=np.float32))
    dense = random.random((100, 70), np.float32)
    for matrix in (ordered, ordered[:, random.permutation(100)]):  # a row's indices need not ascend
        assert products.product([matrix], dense) == pytest.approx(matrix @ dense, rel=1e-5)


def test_the_randomised_svd_stops_at_the_rank():
    random = np.random.default_rng(0)
    matrix = csr_array(np.tile(random.random((1500, 3), np.float32), 400))
    assert svd.svd(matrix, 20)[1] == pytest.approx(np.linalg.svd(matrix.toarray())[1][:3], rel=1e-3)


def test_spaces_that_share_counts_equal_those_built_alone():
    documents = [list("abcabdaefbgcaahbcd"), list("ccdbaeab")]
    methods = [Coals(min_count=1), Coals(min_count=3, columns=2), Ppmi(min_count=2, window=4)]
    for shared, method in zip(build(text_of(documents), methods), methods, strict=True):
        assert np.array_equal(shared.vectors.toarray(), built(documents, method)[1])


def test_counts_do_not_depend_on_the_memory_limit():
    text = text_of([np.random.default_rng(0).zipf(1.5, 60_000).clip(max=99).astype(str).tolist()])
    whole = cooccurrence.count(text, 3, "flat", rows=99, columns=99, both_sides=False)
    with limited(memory=10**6):
        in_passes = cooccurrence.count(text, 3, "flat", rows=99, columns=99, both_sides=False)
    assert whole.sum() == 3 * 60_000 - 6
    assert np.array_equal(whole.toarray(), in_passes.toarray())


@settings(max_examples=8)
@given(
    st.lists(
        st.lists(st.sampled_from(["cat", "Dog", "dog", "the", ",", "ox."]), min_size=3, max_size=20),
        min_size=1,
        max_size=4,
    )
)
def test_the_counting_function_equals_the_cooccurrences_view(templates, documents):
    wh = lexhouse.open(shutil.copy(templates("empty"), "p.duckdb"))
    rows = [{"id": at, "text": " ".join(["cat", "ox", *words])} for at, words in enumerate(documents)]
    wh.load(write_jsonl("t.jsonl", rows), lang="en")
    with Database(wh.path).read() as session:
        text = read_text(session, member_ids(session, None), Words())
        view = {row[:2]: row[2] for row in session.rows("select word, context, n from cooccurrences")}
    size = len(text.vocabulary)
    counts = cooccurrence.count(text, 5, "flat", rows=size, columns=size, both_sides=True).todok()
    assert view == {(text.vocabulary[a], text.vocabulary[b]): n for (a, b), n in counts.items()}


def test_function_words_close_the_gap_and_rare_words_leave_it(empty):
    train_on(empty, ["cat of the dog", "cat rare dog"], "hal", window=1, open_class=True)
    empty.train("hal", name="m2", window=1, open_class=True, min_count=2)
    cells = empty.sql("select space, list_sum(vector) as n from vectors where word = 'dog' order by space")
    assert cells["n"].tolist() == [1, 2]
