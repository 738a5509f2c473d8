"""A user's own insert, update and delete, through `sql --write` and through another client."""

from pathlib import Path

import duckdb
import pytest
from corpora import write_jsonl

from lexhouse import LexhouseError
from lexhouse.warehouse import seals

ROWS = [
    {
        "id": 1,
        "source": "x",
        "date": "2020-01-01",
        "title": "Rain",
        "text": "The river rose over the bridge.",
    },
    {"id": 2, "source": "y", "date": "2020-01-02", "text": 'The river rose. "A secret witness," he said.'},
]


def bare(warehouse, query):
    with duckdb.connect(warehouse.path) as connection:
        connection.execute(query)


@pytest.fixture(params=["sql --write", "another client"])
def edit(request, empty):
    empty.load(write_jsonl("a.jsonl", ROWS), lang="en")
    return lambda query: (
        bare(empty, query) if request.param == "another client" else empty.sql(query, write=True)
    )


def texts(warehouse):
    query = (
        "select string_agg(form, ' ' order by position) from words group by article_id order by article_id"
    )
    return warehouse.sql(query, arrow=True)[0].to_pylist()


def stale(warehouse):
    return set(warehouse.runs().query("is_stale")["name"])


def test_deleted_and_changed_text_is_followed_by_tokens_marks_and_results(empty, edit):
    empty.train("hal", subcorpus="x", min_count=1)
    edit("delete from articles where external_id = '2'")
    empty.load(write_jsonl("b.jsonl", [{"id": 3, "source": "y", "text": "Sun at last"}]), lang="en")
    assert texts(empty) == ["Rain The river rose over the bridge .", "Sun at last"]
    assert empty.sql("from quoted_spans").empty and not stale(empty)
    edit("""update articles set title = 'Snow', text = 'She said "it fell" today' where source = 'x';
            insert into articles (text) values ('By hand')""")
    assert texts(empty) == ['Snow She said " it fell " today', "Sun at last", "By hand"]
    assert empty.kwic("fell", voice="quoted")["article_id"].tolist() == [1]
    assert empty.sql("select n_words from articles order by article_id")["n_words"].tolist() == [6, 3, 2]
    assert stale(empty) == {"hal"}


def test_a_changed_date_or_source_reaches_alignments_and_subcorpora(empty, edit):
    empty.align("x", "y", threshold=0.1)
    empty.subcorpus("ex", "source = 'x'")
    edit("update articles set published = published + 400 where source = 'x'")
    assert stale(empty) == {"x-vs-y"}
    edit("update articles set source = 'x'")
    assert empty.subcorpus()["articles"].tolist() == [2]


def test_tags_are_not_lost_in_silence(empty, capsys):
    Path("a.vert").write_text("<doc>\nPsi\tpes\tNOUN\nspí\tspát\tVERB\n</doc>\n", "utf-8")
    empty.load("a.vert", lang="cs")
    empty.sql("update articles set title = 'Noc'", write=True)
    with pytest.raises(LexhouseError, match="would cost 1 article the lemmas and tags"):
        empty.sql("update articles set text = 'Kočky spí'", write=True)
    assert texts(empty) == ["Psi spí"]
    bare(empty, "update articles set text = 'Kočky spí'")
    assert texts(empty) == ["Noc Kočky spí"] and "has cost 1 article" in capsys.readouterr().err


def test_an_analysis_of_a_large_corpus_notices_a_changed_text(empty, monkeypatch):
    monkeypatch.setattr(seals, "QUICK_TOKENS", 0)
    empty.load(write_jsonl("a.jsonl", ROWS), lang="en")
    empty.train("hal", min_count=1)
    bare(empty, "update articles set text = 'Other words here'")
    with pytest.raises(LexhouseError, match="inputs that have since changed"):
        empty.train("hal", min_count=1)
