from collections import Counter

import numpy as np
import pytest
from corpora import design_of, text_of, write_jsonl
from scipy.sparse import csr_array

from lexhouse import LexhouseError
from lexhouse.analysis.wording.endings import Endings
from lexhouse.analysis.wording.expressions import adjacency, find_expressions
from lexhouse.analysis.wording.preferences import compare_preferences, disagreement
from lexhouse.report.sections import printer
from lexhouse.warehouse.database import Database


def test_each_fact_is_one_row_and_opposites_are_none(worded):
    found = worded.choices()
    pairs = {
        (a.removesuffix("s"), b.removesuffix("es")) for a, b in zip(found.word_a, found.word_b, strict=True)
    }
    assert pairs == {("sofa", "couch"), ("motor car", "automobile")}
    assert list(found["rank"]) == [1, 2]
    assert ((found.low_a < 0.88) & (found.high_a > 0.82) & (found.low_b < 0.18) & (found.high_b > 0.12)).all()
    assert len(worded.sql("from choice_tests where same_as is not null and word_a like 'sofa%'"))


def test_a_choice_is_shown_in_lines_of_each_side(worded):
    lines = worded.sql("from choice_lines('ns') join choices using (rank) where word_b = 'automobile'")
    assert set(zip(lines.side, lines.source.str[:5], lines.keyword, strict=True)) == {
        ("a", "north", "motor car"),
        ("b", "south", "automobile"),
    }
    with Database(worded.path).read() as session:
        assert "motor car" in "\n".join(printer("choices")(session, worded.choices()))
    assert list(worded.explain("automobile")["choices"]["more in A"]) == ["motor car"]


def test_expressions_are_counted_as_by_hand():
    random = np.random.default_rng(0)
    documents = [random.choice(["cat", "dog", "the", "owl"], 30).tolist() for _ in range(20)]
    text = text_of(documents)
    found = find_expressions(text, text.words, adjacency(text), np.arange(20) % 6, 8, 5)
    runs = [
        (at, tuple(d[i : i + n]))
        for at, d in enumerate(documents)
        for n in (1, 2, 3, 4)
        for i in range(31 - n)
    ]
    expected = {
        run: n
        for run, n in Counter(run for _, run in runs).items()
        if "the" not in (run[0], run[-1])
        and len(holding := {at for at, each in runs if each == run}) >= 8
        and len({at % 6 for at in holding}) >= 5
    }
    spelled = [tuple(text.vocabulary[word] for word in run) for run in found.words]
    assert dict(zip(spelled, found.counts, strict=True)) == expected


def test_regular_endings_make_forms_of_one_word():
    stems = ["vlád", "žen", "škol", "knih"]
    endings = Endings(
        [stem + ending for stem in stems for ending in ("a", "ou", "ami")] + ["velmi", "velice"]
    )
    assert endings.are_forms("debatou", "debatami")
    assert not endings.are_forms("velmi", "velice")
    assert not endings.are_forms("vláda", "škola")


def test_what_is_tested_does_not_depend_on_which_side_a_group_is_on():
    random, groups = np.random.default_rng(0), np.arange(400) % 20
    one = random.poisson(random.random((20, 6))[groups] * 2)
    counts = csr_array(np.vstack([one.T, random.poisson(1, (6, 400))]))
    pairs = np.arange(12).reshape(2, 6).T
    dealt = [
        disagreement(design_of(random.permutation(20)[groups] < 8, groups), counts, pairs)[:, 0]
        for _ in range(2)
    ]
    assert dealt[0].min() > 0
    assert dealt[0] == pytest.approx(dealt[1])


def test_an_article_counts_once_and_unanimity_still_has_an_interval():
    uses, totals = np.array([[50.0]] + [[0]] * 19), np.array([[50.0]] + [[1]] * 19)
    row = compare_preferences(design_of(np.arange(20) >= 10), csr_array(uses), csr_array(totals), 1).iloc[0]
    assert (row.share_a, row.n_a, row.total_a) == (pytest.approx(0.1), 50, 59)
    assert (row.share_b, row.high_b) == (0, pytest.approx(0.2775, abs=1e-3))  # Wilson's, for 0 of 10


def test_the_users_alternatives_are_tested_by_side(worded):
    rows = worded.choices("sofa*", "couch*").set_index(["side", "expression"])
    assert rows["share"]["a", "sofa*"] == pytest.approx(0.85, abs=0.05)
    assert rows["share"]["b", "sofa*"] == pytest.approx(0.15, abs=0.05)
    assert rows["n"]["b", "couch*"] == len(worded.kwic("couch*", subcorpus="side=south"))
    assert rows["q"].max() < 0.01


def test_the_users_alternatives_are_counted_by_fields_without_a_comparison(empty):
    texts = [
        ("x", 2001, "Gli immigrati clandestini e gli immigrati."), ("x", 2001, "Un immigrato disse: «clandestini»."),
        ("y", 2002, "Immigrati clandestini sbarcano."),
    ]  # fmt: skip
    rows = [{"source": source, "date": f"{year}-01-01", "text": text} for source, year, text in texts]
    empty.load(write_jsonl("it.jsonl", rows), lang="it")
    table = empty.choices("immigrat*", "immigrati clandestini", by="source,year")
    assert table[["source", "year", "n", "share"]].to_numpy().tolist() == [
        ["x", "2001", 2, 0.75], ["x", "2001", 1, 0.25], ["y", "2002", 0, 0], ["y", "2002", 1, 1],
    ]  # fmt: skip
    assert list(empty.choices("clandestini", "sbarcano", by="source", voice="quoted").n) == [1, 0]
    assert empty.choices("nessuno", "niente", by="source").empty
    for expressions, options, message in [
        (["a", "b"], {}, "--by FIELD"), (["a", "a"], {"by": "source"}, "two or more"), ([], {"by": "year"}, "Name two"),
        (["a", "b"], {"by": "sourse"}, "source"),
    ]:  # fmt: skip
        with pytest.raises(LexhouseError, match=message):
            empty.choices(*expressions, **options)


def test_phrases_are_the_words_that_keep_together(worded):
    found = worded.phrases()
    assert found.phrase[0] == "motor car"
    assert found.n[0] == pytest.approx(len(worded.kwic("motor car")), abs=3)  # less chance reprints


def test_the_quoted_share_of_a_word_is_given_for_each_side(empty):
    texts = {
        "x": 'He called it "an amnesty, a plain amnesty" today. The amnesty passed.',
        "y": "An amnesty came.",
    }
    empty.load(
        write_jsonl("q.jsonl", [{"source": key, "text": text} for key, text in texts.items()]), lang="en"
    )
    empty.compare("x", "y", shift=False)
    assert empty.explain("amnesty")["voice"].to_numpy().tolist() == [["a", 3, 2, 2 / 3], ["b", 1, 0, 0]]
    empty.sql("delete from quoted_counts", write=True)  # as in a comparison of format 1
    assert list(empty.explain("amnesty")["voice"].quoted) == [2, 0]


def test_figures_name_the_words_that_are_asked_for(worded):
    (axes,) = worded.plot("choices", words="automobile").axes
    assert [label.get_text() for label in axes.get_yticklabels()] == ["motor car /\nautomobile"]
    for kind in ("keywords", "differences"):
        (axes,) = worded.plot(kind, words="Acrey,belly").axes
        assert {text.get_text() for text in axes.texts} == {"acrey", "belly"}
    with pytest.raises(LexhouseError, match="sofa"):
        worded.plot("choices", words="sofaa")
