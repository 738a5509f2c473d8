"""The default unit of evidence, the controls and own names, through `compare`."""

import random
from pathlib import Path

import numpy as np
import pytest
from corpora import FUNCTION, TOPICS, articles, design_of, two_sources, write_jsonl

from lexhouse import LexhouseError
from lexhouse.analysis.design.controls import Control, weighted
from lexhouse.analysis.design.groups import site

QUICK = {"shift": False, "align": False}


def load(warehouse, rows):
    warehouse.load(write_jsonl("t.jsonl", rows), lang="en")
    return warehouse


def stored(warehouse, column, name=None):
    return warehouse.sql("from comparisons").set_index("comparison")[column].loc[name or slice(None)]


def on_topics(source, mix, seed, count=240):
    """Articles of one topic each, drawn by the weights in `mix`. "bank" is in all, so it takes the topic's contexts."""
    draw = random.Random(seed)
    topics = draw.choices(range(len(TOPICS)), mix, k=count)
    words = (draw.choices([*TOPICS[topic], "bank", *FUNCTION], k=70) for topic in topics)
    return [
        {"source": source, "desk": topic, "text": " ".join(each) + "."}
        for topic, each in zip(topics, words, strict=True)
    ]


def test_subdomains_of_a_site_are_one_and_other_names_stay():
    names = ["money.cnn.com", "https://www.bbc.co.uk/", "one.blogspot.com", "Il Giornale", "St.Louis"]
    assert list(map(site, names)) == ["cnn.com", "bbc.co.uk", "one.blogspot.com", "Il Giornale", "St.Louis"]


def test_the_unit_is_the_first_field_with_five_values_on_each_side(empty):
    rows = [row | {"side": n % 2} for n in range(10) for row in articles(f"www{n}.site{min(n, 7)}.com", 6, n)]
    load(empty, rows).compare("side=0", "side=1", name="four sites on a side", **QUICK)
    empty.compare("side=0", "side=1", name="asked", group_by="article", **QUICK)
    empty.rename("www9.site7.com", "other.org")
    empty.compare("side=0", "side=1", name="five", **QUICK)
    assert stored(empty, "group_by").fillna("").to_dict() == {
        "four sites on a side": "author",
        "asked": "",
        "five": "source",
    }


def test_weights_give_both_sides_the_same_mix_and_keep_articles_without_a_value():
    draw = np.random.default_rng(0)
    codes = draw.integers(4, size=4000)
    in_b = draw.random(4000) < np.array([0.1, 0.4, 0.6, 0.8])[codes]
    codes[np.flatnonzero(in_b)[:300]] = -1
    weights = weighted(design_of(in_b), [Control("desk", [codes])]).weights
    a, b = (np.bincount(codes[side & (codes >= 0)], weights[side & (codes >= 0)]) for side in (~in_b, in_b))
    assert a / a.sum() == pytest.approx(b / b.sum(), abs=0.015)
    assert weights[codes < 0].min() > 0.7


def test_another_mix_of_topics_is_no_finding_unless_nothing_is_held_equal(empty):
    load(empty, on_topics("a", [4, 1] * 4, 1) + on_topics("b", [1, 4] * 4, 2))
    q = {
        control: empty.compare("a", "b", name=control or "default", control=control, **QUICK).set_index(
            "word"
        )["q"]
        for control in ("none", None, "desk")
    }
    assert q["none"]["bank"] < 0.001 and min(q[None].min(), q["desk"].min()) > 0.05
    keywords = empty.sql("select comparison, count(*) as n from keyness where keyness_q < 0.05 group by all")
    found = keywords.set_index("comparison")["n"]
    assert found["none"] > 100 and found.sum() - found["none"] < 0.05 * found["none"]


def test_a_control_with_nothing_to_compare_is_left_out_or_if_named_refused(empty, cli):
    rows = [row | {"date": f"{1950 if row['source'] == 'north' else 2000}-03-04"} for row in two_sources(60)]
    load(empty, rows)
    with pytest.raises(LexhouseError, match=r"--control year .* 100% of side A would have nothing"):
        empty.compare("north", "south", control="year")
    with pytest.raises(LexhouseError, match='Did you mean "author"'):
        empty.compare("north", "south", control="auther")
    assert (
        "--group-by was given as author and as year"
        in cli("compare", "north", "south", "--group-by", "author", "--group-by", "year").stderr
    )
    assert empty.compare("north", "south", name="eras", **QUICK)["word"][0] == "bank"
    assert stored(empty, "controls", "eras") == ""
    assert "Period is not held equal" in stored(empty, "controls_note", "eras")


@pytest.mark.parametrize("name", ["North", "Zenith"])
def test_a_source_naming_itself_is_learned_left_out_and_listed(empty, name):
    rows, draw = two_sources(), random.Random(0)
    for row in rows:
        told = name if row["source"] == "north" else draw.choice(TOPICS[0])
        row["text"] = row["text"].replace(" of ", f" told {told} ", 1)
    found = load(empty, rows).compare("north", "south", **QUICK)
    assert found["word"][0] == "bank" and "told" not in found["word"][found["q"] < 0.05].tolist()
    assert empty.boilerplate().query("rule == 'own name'")[["source", "pattern"]].values.tolist() == [
        ["north", name.lower()]
    ]
    empty.boilerplate(exempt=name)
    assert empty.compare("north", "south", name="kept", **QUICK).set_index("word")["q"]["told"] < 0.05


def test_in_restricts_both_sides_and_a_list_of_words_is_corrected_by_itself(loaded):
    loaded.subcorpus("early", "published < '2024-01-01'")
    Path("words.txt").write_text("Bank\nacre\nzzyzx\n")
    table = loaded.compare("north", "south", subcorpus="early", words="words.txt", **QUICK)
    assert table.attrs["name"] == "north-vs-south-in-early"
    assert len(loaded.sql("from comparison_articles")) == 2 * len(range(0, 4 * 365 + 1, 20))
    assert table["word"].tolist() == ["bank", "acre"] and table["q"].tolist() == [
        2 * table["p"][0],
        table["p"][1],
    ]
    assert sorted(loaded.sql("from keyness where keyness_q is not null")["word"]) == ["acre", "bank"]
    with pytest.raises(LexhouseError, match="--no-shift"):
        loaded.neighbors("bank", comparison=table.attrs["name"])


def test_voice_tests_only_the_quoted_text_or_only_the_rest(empty):
    rows = [row for seed, name in enumerate(["north", "south"]) for row in articles(name, 120, seed + 5)]
    for row, quoted in zip(rows, two_sources(), strict=True):
        row["text"] += "".join(f"\n\nShe said: “{part}”" for part in quoted["text"].split("\n\n"))
    load(empty, rows)
    own, quoted = (
        empty.compare("north", "south", name=voice, voice=voice, **QUICK) for voice in ("own", "quoted")
    )
    assert own["q"].min() > 0.05 and quoted["word"][quoted["q"] < 0.05].tolist() == ["bank"]
    assert "said" not in set(quoted["word"])
