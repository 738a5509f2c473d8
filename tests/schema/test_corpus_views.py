"""The views and macros over the corpus, against plain Python counts."""

import shutil
from collections import Counter
from math import log2

import duckdb
import pytest
from corpora import write_jsonl
from hypothesis import given, settings
from hypothesis import strategies as st

import lexhouse

# Each form with its lemma.
FORMS = {
    "cat": "cat",
    "Cat": "cat",
    "cats": "cat",
    "dog": "dog",
    "the": "the",
    "Žába": "žába",
    ",": ",",
    "%": "%",
}
PUNCTUATION, FUNCTION = {",", "%"}, {"the"}
ARTICLE = st.fixed_dictionaries(
    {
        "source": st.sampled_from(["x", "y"]),
        "side": st.sampled_from(["left", "right"]),
        "date": st.sampled_from(["2019-05-06", "2019-07-08", "2020-01-01", "2020", None]),
        "tokens": st.lists(st.sampled_from(list(FORMS)), max_size=20).map(lambda more: [*more, "dog"]),
    }
)


def words(article, unit="form"):
    return [FORMS[t] if unit == "lemma" else t.lower() for t in article["tokens"] if t not in PUNCTUATION]


def frequencies(articles, unit="form"):
    counts = Counter(word for each in articles for word in words(each, unit))
    return {
        word: (
            n,
            pytest.approx(1e6 * n / counts.total()),
            sum(word in words(each, unit) for each in articles),
        )
        for word, n in counts.items()
    }


def pairs(articles, width, unit="form"):
    texts = [words(each, unit) for each in articles]
    return Counter(
        (a, b)
        for text in texts
        for i, a in enumerate(text)
        for j, b in enumerate(text)
        if 0 < abs(i - j) <= width
    )


def keyed(bare, query, size=1):
    rows = bare.sql(query).fetchall()
    found = {row[0] if size == 1 else row[:size]: row[size:] for row in rows}
    assert len(found) == len(rows)
    return found


def check_sources(bare, articles):
    for source in "xy":
        own, only = [each for each in articles if each["source"] == source], f"where source = '{source}'"
        assert keyed(bare, f"select * exclude (source) from frequencies {only}") == frequencies(own)
        assert keyed(bare, f"select word, context, n from cooccurrences {only}", 2) == {
            pair: (n,) for pair, n in pairs(own, 5).items()
        }
        expected = {}
        for unit, open_class in [(u, o) for u in ("form", "lemma") for o in (False, True) if own]:
            kept = [
                t for each in own for t in each["tokens"] if not (open_class and t in PUNCTUATION | FUNCTION)
            ]
            counts = Counter(FORMS[t] if unit == "lemma" else t.lower() for t in kept)
            repeated = [n for n in counts.values() if n > 1]
            expected[unit, open_class] = (len(own), len(kept), len(counts), sum(repeated), len(repeated))
        assert keyed(bare, f"select * exclude (source) from corpus_stats {only}", 2) == expected


def check_subcorpus(bare, articles, name, unit, width):
    counts = frequencies(articles, unit)
    assert keyed(bare, f"from frequencies_in({name}, '{unit}')") == counts
    # R and some drivers send every number as a double.
    assert keyed(
        bare, f"from collocates('Dog', {width}::{'double' if width % 2 else 'int'}, {name}, '{unit}')"
    ) == {
        b: (n, counts[b][0], pytest.approx(14 + log2(2 * n / (counts[a][0] + counts[b][0]))))
        for (a, b), n in pairs(articles, width, unit).items()
        if a == "dog"
    }
    for period, letters in (("year", 4), ("month", 7)):
        dated = [each for each in articles if len(each["date"] or "") >= letters]
        query = f"select left(period::varchar, {letters}), * exclude (period, words) from timeline"
        assert keyed(bare, f"{query}('cat', '{period}', {name}, '{unit}')") == {
            when: frequencies([e for e in dated if e["date"].startswith(when)], unit).get("cat", (0, 0, 0))
            for when in {each["date"][:letters] for each in dated}
        }
    for phrase in (["cat"], ["dog", "dog"], ["%"]):
        expected = []
        for tokens in (each["tokens"] for each in articles):
            spelled = [FORMS[t] if unit == "lemma" else t.lower() for t in tokens]
            for start, end in ((at, at + len(phrase)) for at in range(len(tokens))):
                if spelled[start:end] == phrase:
                    parts = (
                        tokens[max(start - width, 0) : start],
                        tokens[start:end],
                        tokens[end : end + width],
                    )
                    expected.append(tuple(map(" ".join, parts)))
        call = f"kwic('{' '.join(phrase)}', {width}, {name}, '{unit}')"
        assert bare.sql(f"select left_context, keyword, right_context from {call}").fetchall() == expected


@settings(max_examples=5)
@given(st.lists(ARTICLE, min_size=1, max_size=8), st.sampled_from(["form", "lemma"]), st.integers(1, 4))
def test_views_and_macros_agree_with_python(templates, articles, unit, width):
    warehouse = lexhouse.open(shutil.copy(templates("empty"), "generated.duckdb"))
    rows = [
        {"id": at, "text": " ".join(each["tokens"])} | {key: each[key] for key in ("source", "side", "date")}
        for at, each in enumerate(articles)
    ]
    warehouse.load(write_jsonl("generated.jsonl", rows), lang="en")
    with duckdb.connect(warehouse.path, read_only=True) as bare:
        forms = bare.sql("select form from words order by article_id, position").fetchall()
        assert forms == [(token,) for each in articles for token in each["tokens"]]
        check_sources(bare, articles)
        check_subcorpus(bare, articles, "null", unit, width)
        check_subcorpus(
            bare, [each for each in articles if each["side"] == "left"], "'side=left'", unit, width
        )


def test_each_article_has_each_field_once(empty):
    rows = [{"source": "inner", "lang": "xx", "date": "2020-01-02", "note": None, "text": "The one."}]
    empty.load(write_jsonl("one.jsonl", rows), source="outer", lang="en")
    fields = empty.sql(
        "select field, value from article_fields where field in ('source', 'lang', 'year', 'note')"
    )
    assert sorted(fields.values.tolist()) == [["lang", "en"], ["source", "outer"], ["year", "2020"]]
