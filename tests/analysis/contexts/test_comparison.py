from collections import Counter
from pathlib import Path

import pytest
from corpora import articles, two_sources, words_in, write_jsonl
from scipy.stats import pearsonr

from lexhouse import LexhouseError

QUICK = {"dimensions": 16, "epochs": 1, "update_epochs": 1}


def test_a_comparison_freezes_its_counts(compared):
    expected = [
        Counter(w for each in words_in(two_sources()[first : first + 120]) for w in each)
        for first in (0, 120)
    ]
    compared.load(write_jsonl("more.jsonl", [{"source": "north", "text": "bank bank bank"}]), lang="en")
    gaps = compared.sql("from gaps").set_index("word")
    assert [gaps["n_a"].to_dict(), gaps["n_b"].to_dict()] == expected


def test_the_correlations_are_pearsons(compared):
    shifts = compared.sql("from shifts where status = 'both'")
    for _, row in compared.sql("from correlations").iterrows():
        assert (row["r"], row["p"]) == pytest.approx(tuple(pearsonr(shifts["shift"], shifts[row["y"]])))
    assert shifts.loc[shifts["shift"].idxmax(), "word"] == "bank"


@pytest.mark.parametrize(("shared", "is_aligned", "used"), [(3, False, 40), (4, True, 4)])
def test_the_shift_alone_is_aligned_and_only_if_a_tenth_of_each_side_pairs_up(
    empty, shared, is_aligned, used
):
    a, b = articles("a", 40, 1), articles("b", 40, 2)
    for number, (one, other) in enumerate(zip(a, b, strict=True)):
        other |= {"text": one["text"]} if number < shared else {"date": "1990-01-01"}
    empty.load(write_jsonl("t.jsonl", a + b), lang="en")
    empty.compare("a", "b", **QUICK)
    about = empty.sql("from comparisons").iloc[0]
    assert (about["is_shift_aligned"], about["is_aligned"]) == (is_aligned, False)
    assert f"{shared / 40:.1%} of A" in about["alignment_note"]
    assert len(empty.sql("from comparison_articles")) == 80
    the = sum(words.count("the") for words in words_in(a[:used] + b[:used]))
    assert empty.sql("select total from shifts where word = 'the'").iloc[0, 0] == the


def test_it_reuses_an_earlier_align_with_its_threshold(loaded):
    kept = loaded.align("north", "south", threshold=0.5)["kept"].sum()
    loaded.compare("north", "south", align=True, **QUICK)
    assert loaded.runs().query("kind == 'alignment'")["command"].tolist() == ["align"]
    assert 0 < kept == len(loaded.sql("from comparison_articles")) < 240


def test_listed_phrases_become_one_word(empty):
    rows = two_sources(60)
    for row in rows:
        row["text"] = row["text"].replace("bank", "White House") + " A white\nhouse and a white cat."
    empty.load(write_jsonl("t.jsonl", rows), lang="en")
    Path("phrases.txt").write_text("White House\nnever seen\n")
    table = empty.compare(
        "north", "south", align=False, phrases="phrases.txt", keep_boilerplate=True, **QUICK
    )
    totals = empty.sql("from gaps").set_index("word")["total"]
    assert totals["white_house"] == sum(row["text"].count("White House") for row in rows)
    assert (totals["white"], totals["house"]) == (240, 120)
    assert table.set_index("word")["q"]["white_house"] < 0.001
    assert set(empty.explain("White House")["lines"]["keyword"]) == {"White House"}


def test_three_sources_give_every_pair_and_their_distances(loaded):
    loaded.load(write_jsonl("t.jsonl", articles("east", 120, 3)), lang="en")
    table = loaded.compare("north", "south", "east", **QUICK).set_index(["a", "b"])
    assert len(table) == 6
    assert table["distance"]["north", "south"] == table["distance"]["south", "north"]
    assert table["findings"]["south", "east"] > 0
    assert not loaded.sql("from comparisons")["is_aligned"].any()
    assert table["distance"]["north", "east"] < table["distance"]["south", "east"]


def test_measures_are_added_to_a_finished_comparison(loaded):
    options = {"align": False, "dimensions": 16, "sample": 0, "epochs": 5}
    loaded.compare("north", "south", **options)
    loaded.compare("north", "south", measure="all", **options)
    top = loaded.sql("select measure, arg_max(word, value) as word from measures group by all").set_index(
        "measure"
    )
    assert top["word"][["procrustes", "local"]].tolist() == ["bank", "bank"]
    assert len(loaded.sql("from measure_agreement")) == 15


def test_an_option_of_another_command_is_refused(loaded):
    with pytest.raises(LexhouseError, match='Did you mean "--epochs"'):
        loaded.compare("north", "south", epoch=2)
