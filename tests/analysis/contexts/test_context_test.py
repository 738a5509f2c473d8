import random

import numpy as np
import pytest
from corpora import TOPICS, articles, prepared_of, text_of, two_sources, words_in, write_jsonl
from scipy.stats import false_discovery_control

from lexhouse.analysis.contexts import context_test
from lexhouse.analysis.design.reprints import find_reprints
from lexhouse.runtime.resources import limited

QUICK = {"align": False, "dimensions": 16, "epochs": 1, "update_epochs": 1}


def findings(a, b):
    prepared = prepared_of(a + b, np.arange(len(a + b)) >= len(a))
    table, _ = context_test.compare_contexts(prepared)
    assert len(table) > 150
    return [prepared.text.vocabulary[word] for word in table["word"][table["q"] < 0.05]]


def test_the_planted_word_leads_with_the_collocates_of_each_side(compared):
    assert compared.sql("from differences where rank = 1 or q < 0.001")["word"].tolist() == ["bank"]
    parts = compared.explain("bank")
    for side, topic in zip("ab", TOPICS, strict=False):
        assert set(parts["collocates"].query(f"side == '{side}' and rank <= 5")["collocate"]) <= set(topic)
    assert parts["lines"]["keyword"].str.lower().tolist() == ["bank"] * 10


def test_q_is_benjamini_hochberg(compared):
    table = compared.sql("select p, q from differences")
    assert table["q"].to_numpy() == pytest.approx(false_discovery_control(table["p"]))


def test_sides_that_are_alike_have_no_finding():
    assert findings(words_in(articles("a", 150, 3)), words_in(articles("b", 150, 4))) == []


def test_reprints_and_near_copies_make_no_finding():
    def reprinted(documents):
        edited = [[word for at, word in enumerate(each) if at % 25] for each in documents[:30]]
        return documents + documents[:50] * 2 + edited

    assert findings(*(reprinted(words_in(articles("a", 100, seed))) for seed in (5, 6))) == []


def test_a_word_that_is_only_repeated_more_within_articles_is_no_finding():
    def with_bank(seed, times):
        draw = random.Random(seed)
        extra = lambda: [*draw.choices(TOPICS[0], k=5), "coin", *draw.choices(TOPICS[0], k=5)]  # noqa: E731
        return [
            each + [w for _ in range(times) for w in extra()] for each in words_in(articles("a", 200, seed))
        ]

    assert "coin" not in findings(with_bank(7, 1), with_bank(8, 6))


def test_a_repeated_run_counts_once_and_a_copy_not_at_all():
    quote = list("abcdefgh")
    one, other = [f"x{n}" for n in range(50)], [f"y{n}" for n in range(50)]
    headline = ["mayor", "opens", "new", "bridge", "over", "the", "river", "today"]
    found = find_reprints(text_of([one + quote, quote + other, headline, [*headline[:6], "Po", "today"]]))
    assert found.is_repeated[:116].sum() == 8
    assert found.is_repeated[116:].sum() == 8
    assert found.copy_of.tolist() in ([0, 1, 2, 2], [0, 1, 3, 3])


def test_reprints_do_not_depend_on_the_memory_limit():
    documents = words_in(articles("a", 60, 1))
    text = text_of(documents + [each[:40] + each[::-1] for each in documents])
    with limited(memory=10**6):
        in_parts = find_reprints(text).is_repeated
    assert in_parts.sum() >= 60 * 40
    assert np.array_equal(in_parts, find_reprints(text).is_repeated)


def test_a_seed_gives_the_same_differences_on_any_number_of_threads(loaded):
    one, three = (loaded.compare("north", "south", name=str(n), threads=n, **QUICK) for n in (1, 3))
    assert one.drop(columns="comparison").equals(three.drop(columns="comparison"))


def test_a_finding_that_rests_on_one_source_is_pointed_out_and_gone_when_grouped(empty):
    rows = articles("odd", 70, 99, bank_topic=1)
    rows += [row for n in range(14) for row in articles(f"paper{n}", 18, n)]
    left = {"odd", *(f"paper{n}" for n in range(6))}
    empty.load(
        write_jsonl("t.jsonl", [row | {"side": "lr"[row["source"] not in left]} for row in rows]), lang="en"
    )
    by_article = empty.compare("side=l", "side=r", group_by="article", **QUICK).set_index("word")
    assert by_article["rests_on"]["bank"] == "odd"
    by_source = empty.compare("side=l", "side=r", name="grouped", **QUICK).set_index("word")
    assert by_source["q"]["bank"] > 0.05


def test_names_phrases_and_function_words_are_told_apart(empty):
    rows = two_sources()
    for row in rows:
        row["text"] = row["text"].replace("bank", "Bank Holiday" if row["source"] == "north" else "Bank")
    empty.load(write_jsonl("t.jsonl", rows), lang="en")
    table = empty.compare("north", "south", **QUICK).set_index("word")
    assert table.loc["bank", ["kind", "phrase", "phrase_side"]].tolist() == ["name", "bank holiday", "a"]
    assert table["rank"].isna()["bank"]
    assert table["kind"]["the"] == "function"
