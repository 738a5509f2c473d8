"""stats, kwic, neighbors, explain, expand, distances and sql."""

from pathlib import Path

import numpy as np
import pytest
from corpora import TOPICS, write_jsonl

from lexhouse import LexhouseError
from lexhouse.report.export.lucene import lucene

ROWS = [
    {"source": "x", "side": "left", "title": "Cats", "text": "The cat sat. The cats don't sit on 100% wool."},
    {"source": "y", "text": "A black cat ate, and Anna's cat_flap broke."},
]


@pytest.fixture
def cats(empty):
    empty.load(write_jsonl("cats.jsonl", ROWS), lang="en")
    return empty


def lines(frame):
    return ["|".join(row) for row in frame[["left_context", "keyword", "right_context"]].values]


def test_stats_count_a_worked_example(cats):
    # a black cat ate , and anna 's cat_flap broke .
    assert cats.stats("y").iloc[0].tolist() == ["y", "form", False, 1, 11, 11, 0, 0]
    # cats the cat sat . the cats don't sit on 100 % wool .
    assert cats.stats("side = left").iloc[0].tolist() == ["side=left", "form", False, 1, 14, 11, 6, 3]
    by_side = cats.stats(by="side").query("unit == 'form' and not open_class").fillna("none")
    assert by_side[["side", "tokens"]].values.tolist() == [["left", 14], ["none", 11]]


def test_kwic_finds_words_phrases_wildcards_and_lemmas(cats):
    assert lines(cats.kwic("CAT", width=2)) == ["Cats ¶ The|cat|sat.", "A black|cat|ate,"]
    assert lines(cats.kwic("the cat*", width=1)) == ["Cats|The cat|sat", ".|The cats|don't"]
    assert lines(cats.kwic("anna’s OR 100%", width=0)) == ["|100%|", "|Anna's|"]
    assert cats.kwic("cat", unit="lemma", subcorpus="x")["keyword"].tolist() == ["Cats", "cat", "cats"]
    assert cats.kwic("c_t").empty and len(cats.kwic("%")) == 1


def test_kwic_sorts_by_the_nearest_word_and_samples_by_seed(cats):
    assert cats.kwic("cat", sort="left")["source"].tolist() == ["y", "x"]  # black, the
    assert cats.kwic("cat OR cats", sort="right", width=1)["right_context"].tolist() == [
        *("ate", "don't", "sat", "¶ The")
    ]
    samples = [tuple(lines(cats.kwic("*a*", sample=3, seed=seed))) for seed in (1, 1, 2)]
    assert len(samples[0]) == 3 and samples[0] == samples[1] != samples[2]


def test_neighbours_follow_the_planted_change(compared):
    near = compared.neighbors("Bank", k=3)
    assert near["rank"].tolist() == [1, 2, 3] * 2
    assert set(near["word"][:3]) <= set(TOPICS[0])
    assert near["space"].unique().tolist() == ["north-vs-south.before", "north-vs-south.after"]


def test_explain_gives_each_sides_own_contexts(compared):
    parts = compared.explain("bank")
    for side, source, topic in (("a", "north", 0), ("b", "south", 1)):
        assert parts["overview"][f"n_{side}"][0] == len(compared.kwic("bank", subcorpus=source))
        assert set(parts["collocates"].query("side == @side")["collocate"][:3]) <= set(TOPICS[topic])
        assert set(parts["lines"].query("side == @side")["source"]) == {source}
    assert set(parts["lines"]["keyword"].str.lower()) == {"bank"}


def test_explain_shows_untested_words_phrases_and_words_with_an_underscore(cats):
    Path("phrases.txt").write_text("black cat\n")
    cats.compare("x", "y", min_count=1, dimensions=4, phrases="phrases.txt")
    assert cats.explain("cat_flap")["lines"]["keyword"].tolist() == ["cat_flap"]
    assert cats.explain("Black cat")["lines"]["keyword"].tolist() == ["black cat"]


def test_expand_adds_related_content_words_and_keeps_unknown_ones(loaded):
    loaded.train("ppmi", subcorpus="north")
    table = loaded.expand('the bank, "xyzzy"', k=2)
    assert table["query"].tolist() == ["the", "bank", "bank", "bank", "xyzzy"]
    (one, two), (first, second) = table["term"][2:4], table["weight"][2:4]
    assert {one, two} <= set(TOPICS[0]) and 1 > first >= second > 0
    assert (
        lucene(loaded.expand('the bank, "xyzzy"', k=2, arrow=True))
        == f'("the") AND ("bank" OR "{one}"^{first:.2f} OR "{two}"^{second:.2f}) AND ("xyzzy")'
    )


def test_distances_cover_each_pair_of_the_listed_words(compared):
    one, two = TOPICS[0][0], TOPICS[1][0]
    table = compared.distances(["Bank", one, two]).set_index(["word_1", "word_2"])
    change = table["distance_after"] - table["distance_before"]
    assert len(table) == 3 and change[tuple(sorted(["bank", two]))] < 0 < change[tuple(sorted(["bank", one]))]
    with pytest.raises(LexhouseError, match="at least two"):
        compared.distances(["bank"])


def test_an_unknown_name_gets_a_suggestion(compared):
    for attempt, meant in [
        (lambda: compared.stats("nroth"), "north"),
        (lambda: compared.stats("auther=x"), "author"),
        (lambda: compared.stats("author=north-author-99"), "author=north-author-9"),
        (lambda: compared.stats(by="autor"), "author"),
        (lambda: compared.explain("bankk"), "bank"),
        (lambda: compared.explain("bank", comparison="north-south"), "north-vs-south"),
        (lambda: compared.neighbors("bank", space="before"), "north-vs-south.before"),
        (lambda: compared.export("finding", "out.csv"), "findings"),
        (lambda: compared.sql("from frequencis"), "frequencies"),
        (lambda: compared.drop("suoth"), "south"),
        (lambda: compared.train("hal", windw=2), "--window"),
    ]:
        with pytest.raises(LexhouseError, match=f'Did you mean "{meant}"'):
            attempt()


def test_sql_changes_nothing_without_write_and_all_or_nothing_with_it(cats):
    with pytest.raises(LexhouseError, match="--write"):
        cats.sql("delete from articles")
    for query in ("delete from articles; from nowhere", "delete from articles; commit; from nowhere"):
        with pytest.raises(LexhouseError):
            cats.sql(query, write=True)
    assert len(cats.sql("from articles")) == 2
    cats.sql("create table notes as select 'mine' as note", write=True)
    assert cats.sql("from notes")["note"][0] == "mine"
    assert cats.runs()["command"].tolist() == ["load", "sql"]


def test_one_mistagged_token_does_not_make_a_content_word(empty):
    lines = ["voda\tvoda\tNOUN\na\ta\tCCONJ\nhora\thora\tNOUN\nles\tles\tNOUN\n"] * 9 + [
        "a\ta\tNOUN\nles\tles\tADP\n"
    ]
    Path("a.vert").write_text("".join(lines))
    empty.load("a.vert", lang="cs")
    empty.train("hal")
    assert set(empty.expand("voda")["term"]) == {"voda", "hora", "les"}


def test_a_word_is_found_with_its_accent_typed_as_an_apostrophe(empty):
    write_jsonl("a.jsonl", [{"text": "La città e l’isola, la citta' e l'isola."}])
    empty.load("a.jsonl", lang="it")
    empty.train("hal")
    assert empty.expand("citta'", k=0)["term"].tolist() == ["città"]
    assert len(empty.sql("from kwic('città', 1)")) == len(empty.sql("from kwic('l’', 1.0)")) == 2


def test_numbers_from_a_data_frame_are_taken_as_options(loaded):
    assert loaded.train("hal", window=np.int64(2))["window_size"][0] == 2
    assert len(loaded.neighbors("bank", k=np.int64(3))) == 3


def test_sql_takes_parameters_and_data_frames(cats):
    assert cats.sql("select keyword from kwic(?, ?)", ["anna's", np.int64(1)])["keyword"].tolist() == [
        "Anna's"
    ]
    owners = cats.sql("select 'x' as source, 'Murdoch' as owner")
    query = "select owner, title from articles join owners using (source) where title = $title"
    for arrow in (False, True):
        assert len(cats.sql(query, {"title": "Cats"}, frames={"owners": owners}, arrow=arrow)) == 1
    cats.sql("create table kept as from owners", frames={"owners": owners}, write=True)
    assert cats.sql("from kept").values.tolist() == [["x", "Murdoch"]]
    with pytest.raises(LexhouseError, match='has a table "articles"'):
        cats.sql("from words", frames={"articles": owners})


def test_a_kwic_line_can_be_cited(cats):
    line = cats.kwic("sat").iloc[0]
    assert (line["article_id"], line["position"], line["title"]) == (1, 3, "Cats")


def test_stats_go_by_several_fields(cats):
    table = cats.stats(by=["source", "lang"]).query("unit == 'form' and not open_class")
    assert table[["source", "lang", "tokens"]].values.tolist() == [["x", "en", 14], ["y", "en", 11]]


def test_a_lucene_expansion_matches_at_least_what_its_query_does(cats):
    cats.train("hal", min_count=1)
    for query, expected in {
        "anna's cat_flap": """("anna's" OR "anna") AND ("cat_flap" OR "cat flap")""",
        "cat OR black AND wool": '(("cat")) OR (("black") AND ("wool"))',
        "non-wo*,": r"(non\-wo*)",
    }.items():
        assert lucene(cats.expand(query, k=0, arrow=True)) == expected
