import random
from datetime import date, timedelta

import pytest
from corpora import FUNCTION, articles, write_jsonl
from sklearn.feature_extraction.text import TfidfVectorizer

from lexhouse.etl import alignment


@pytest.mark.parametrize(("days", "threshold"), [(3, 0.25), (0, 0.185), (40, 0.35)])
def test_pairs_are_those_of_a_brute_force_reference(empty, monkeypatch, days, threshold):
    monkeypatch.setattr(alignment, "BLOCK", 7)
    draw, rows = random.Random(0), articles("a", 60, 1, sentences=6) + articles("b", 70, 2, sentences=6)
    for row in rows:
        row["date"] = draw.choice([str(date(2020, 1, 1) + timedelta(draw.randrange(30)))] * 8 + ["", "2020"])
        row["text"] *= draw.random() > 0.1
    empty.load(write_jsonl("t.jsonl", rows), lang="en")
    sides = empty.align("a", "b", days=days, threshold=threshold)

    vectors = TfidfVectorizer(sublinear_tf=True, stop_words=FUNCTION).fit_transform(
        r["text"] or r["title"] for r in rows
    )
    cosines = (vectors @ vectors.T).toarray()
    day = {at: date.fromisoformat(row["date"]) for at, row in enumerate(rows) if len(row["date"]) == 10}
    near = {
        (a, b): cosines[a, b] for a in day for b in day if a < 60 <= b and abs(day[a] - day[b]).days <= days
    }
    expected = {pair: cosine for pair, cosine in near.items() if cosine >= threshold}
    found = empty.sql("select article_a - 1 as a, article_b - 1 as b, similarity from alignments")
    assert len(expected) > 10
    assert found.set_index(["a", "b"])["similarity"].to_dict() == pytest.approx(expected, abs=1e-6)
    assert sides["kept"].tolist() == [len({pair[side] for pair in expected}) for side in (0, 1)]
    assert sides["undated"].sum() == 130 - len(day)
    for _, row in empty.sql("from alignment_thresholds").iterrows():
        assert row["pairs"] == sum(cosine >= row["threshold"] for cosine in near.values())


def test_a_bare_year_never_aligns_as_the_first_of_january(empty):
    rows = [
        {"source": s, "date": d, "text": "Floods hit the valley."}
        for s, d in (("a", "2020"), ("b", "2020-01-01"))
    ]
    empty.load(write_jsonl("t.jsonl", rows), lang="en")
    assert empty.align("a", "b")[["kept", "unpaired", "undated"]].to_numpy().tolist() == [
        [0, 0, 1],
        [0, 1, 0],
    ]


def test_headlines_that_share_a_word_or_two_pair_only_if_a_threshold_is_given(empty):
    titles = {"a": ["Mayor opens harbour bridge", "Storm floods northern valley"]}
    titles["b"] = ["Mayor opens new harbour bridge", "Storm delays cup final"]
    rows = [
        {"source": side, "date": "2020-01-01", "title": title}
        for side, own in titles.items()
        for title in own
    ]
    empty.load(write_jsonl("t.jsonl", rows), lang="en")
    assert empty.align("a", "b")["kept"].tolist() == [1, 1]
    assert empty.align("a", "b", name="loose", threshold=0.15)["kept"].tolist() == [2, 2]
