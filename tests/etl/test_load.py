import json
import random
import re
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from corpora import write_jsonl

from lexhouse import Warehouse
from lexhouse.errors import LexhouseError

ITALIAN = (
    "Il governo ha detto che la città non può cambiare, e che per il paese è più difficile di quanto "
    "si pensi: le imprese e i cittadini sono con lui, ma una parte della società non lo è."
)
ENGLISH = (
    "The government said that the city cannot change, and that it is harder for the country than we think."
)


def rows(warehouse, query):
    return warehouse.sql(query).values.tolist()


def counts(summary):
    return {name: number for name, number in summary.drop(columns="file").sum().items() if number}


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, "utf-8")
    return name


def test_the_summary_counts_and_a_second_load_adds_nothing(empty, capsys):
    write("a.csv", f'Data;Testo;Tema\n2019;"{ITALIAN}";x\n;Senza data;x\n2019;;x\n')
    assert counts(empty.load("a.csv")) == {"added": 2, "empty": 1, "undated": 1}
    said = capsys.readouterr().err
    assert 'text from "Testo"' in said
    assert "language it (detected)" in said
    assert counts(empty.load("a.csv")) == {"already_there": 2, "empty": 1}
    query = "select source, published_precision, meta->>'tema' from articles where published is not null"
    assert rows(empty, query) == [["a", "year", "x"]]


def test_a_bad_row_stops_everything_unless_it_is_set_aside(empty):
    write("good.csv", "text\nfine\n")
    write("a.csv", 'date,text\n2019,one\nsoon,two\n2019,"a "b" c"\n2019,x,y\n2019,three\n')
    with pytest.raises(LexhouseError, match=r'(?s)a\.csv, row 3: "soon" is not a date.*Nothing was loaded'):
        empty.load("good.csv", "a.csv", lang="en")
    assert rows(empty, "select count(*) from articles") == [[0]]
    assert counts(empty.load("a.csv", lang="en", skip_bad_rows=True)) == {"added": 2, "rejected": 3}
    empty.load("a.csv", lang="en", skip_bad_rows=True)
    kept = rows(empty, "select row_number, content from rejected_rows order by 1")
    assert [number for number, _ in kept] == [3, 4, 5]
    assert '["2019", "x", "y"]' in kept[2][1]


def test_skipping_rows_does_not_hide_dates_in_two_orders(empty):
    write("a.csv", "date,text\n25/04/2019,a\n03/04/2019,b\n04/25/2019,c\n")
    with pytest.raises(LexhouseError, match="unclear"):
        empty.load("a.csv", lang="en", skip_bad_rows=True)


@pytest.mark.parametrize(
    ("policy", "texts"), [("replace", ["new"]), ("keep", ["old"]), ("add", ["new", "old"])]
)
def test_a_known_id_with_new_text_needs_a_decision(empty, policy, texts):
    empty.load(write("a.csv", "id,text\n1,old\n"), lang="en")
    write("a.csv", "id,text\n1.0,new\n")
    with pytest.raises(LexhouseError, match=r'id "1".*--on-changed'):
        empty.load("a.csv", lang="en")
    empty.load("a.csv", lang="en", on_changed=policy)
    assert list(empty.sql("select word from words order by 1").word) == texts


def test_rows_that_share_an_id_are_all_kept_also_through_a_replacement(empty, capsys):
    empty.load(write("a.csv", "id,text\nempty,one\nempty,two\n"), lang="en")
    assert "1 row added beside another text with the same id" in capsys.readouterr().err
    assert counts(empty.load("a.csv", lang="en")) == {"already_there": 2}
    empty.load(write("a.csv", "id,text\nempty,one\nempty,three\n"), lang="en", on_changed="replace")
    assert rows(empty, "select text from articles order by 1") == [["one"], ["three"]]


def test_replacing_updates_the_other_fields(empty):
    empty.load(write("a.csv", "id,text,topic\n1,one,old\n"), lang="en")
    empty.load(write("a.csv", "id,text,topic\n1,one,new\n"), lang="en", on_changed="replace")
    assert rows(empty, "select meta->>'topic' from articles") == [["new"]]


def test_text_in_another_language_does_not_get_wrong_lemmas(empty, capsys):
    with pytest.raises(LexhouseError, match=r"looks like Italian.*--lang it"):
        empty.load(write("it.txt", ITALIAN), lang="en")
    empty.load(write("mixed.txt", "\n".join([*(f"{ENGLISH} {n}" for n in range(20)), ITALIAN])), lang="en")
    assert rows(empty, "select lang, count(*) from articles group by 1 order by 1") == [["en", 20], ["it", 1]]
    assert '1 article loaded in the language "it"' in capsys.readouterr().err


def test_subfolders_are_sources_and_equal_file_names_do_not_clash(empty):
    for name in ("cnn/2019/1.txt", "cnn/2020/1.txt", "fox/2019/1.txt", "fox/.hidden.txt"):
        write(f"news/{name}", f"text of {name}")
    assert list(empty.load("news", lang="en").file) == ["news/cnn", "news/fox"]
    found = rows(empty, "select source, external_id from articles order by all")
    assert found == [["cnn", "2019/1.txt"], ["cnn", "2020/1.txt"], ["fox", "2019/1.txt"]]
    assert counts(empty.load("news/cnn", "news/fox", lang="en")) == {"already_there": 3}
    assert counts(empty.load(shutil.make_archive("z", "zip", ".", "news"), lang="en")) == {"already_there": 3}


@pytest.mark.parametrize("name", ["articles.csv", "texts/1.txt"])
def test_two_folders_do_not_become_one_source_by_accident(empty, name):
    for outlet in ("cnn", "fox"):
        write(f"{outlet}/{name}", f"text\nfrom {outlet}\n")
    with pytest.raises(LexhouseError, match=r"both would become.*--source"):
        empty.load("cnn", "fox", lang="en")
    assert empty.load("cnn", "fox", lang="en", source="both").added.sum() == 2


def test_a_file_per_year_and_outlet_gives_a_source_per_outlet(empty):
    for year in (2019, 2020):
        write(f"news/{year}/cnn.csv", f"text\nin {year}\n")
    empty.load("news", lang="en")
    assert rows(empty, "select source, count(*) from articles group by 1") == [["cnn", 2]]


def test_a_files_own_lemmas_reach_the_warehouse(empty):
    write("a.vert", '<doc year="1900">\nNerada\trád\tACFS------N----\nženu\thnát\tVB-S---1P-AA---\n</doc>\n')
    empty.load("a.vert", lang="cs")
    assert rows(empty, "select lemma, pos from words order by position") == [
        ["nerád", "ADJ"],
        ["hnát", "VERB"],
    ]


def test_awkward_names_and_text_are_stored_as_they_are(empty):
    awkward = '=cmd|\'; drop table articles; -- 100% "x" \x1b[31m 😀'
    given = [{"source": source, "text": awkward, "note": awkward} for source in (awkward, "NA", "null")]
    empty.load(write_jsonl("a.jsonl", given), lang="en")
    found = rows(empty, "select source, text, meta->>'note' from articles order by article_id")
    assert found == [list(row.values()) for row in given]


def test_tokens_and_spacing_hold_across_batches_and_any_kind_of_space(empty, monkeypatch):
    monkeypatch.setattr("lexhouse.etl.text.lexicon.MAX_PIECES", 500)
    monkeypatch.setattr("lexhouse.etl.article_writer.BATCH", 5000)
    draw = random.Random(1)
    signs = [*"abžé" * 3, *"(!) \t\n\xa0\u2009\u3000\x1f"]
    texts = ["a" + "".join(draw.choices(signs, k=200)) + "b" for _ in range(150)]
    write_jsonl("a.jsonl", [{"text": text} for text in texts])
    empty.load("a.jsonl", lang="de", threads=2)
    expected = []
    for article, text in enumerate(texts, 1):
        words = 0
        for position, (gap, form) in enumerate(re.findall(r"(\s*)(\w+|\S)", "\n" + text)):
            spacing = 2 if "\n" in gap else 1 if gap else 0
            expected.append([article, position, words if form.isalpha() else -1, form, spacing])
            words += form.isalpha()
    query = """select article_id, position, coalesce(word_position, -1), form, spacing
               from tokens join forms using (form_id) order by all"""
    assert rows(empty, query) == expected


def test_a_data_frame_loads_with_its_gaps_dates_and_index(empty):
    frame = pd.DataFrame(
        {
            "text": ["one", "two"],
            "date": pd.to_datetime(["2019-03-05", None]),
            "votes": pd.array([None, 3], "Int64"),
            "tags": [np.array(["a"]), ("b", "c")],
        },
        index=pd.Index([7, 8], name="id"),
    )
    empty.load(frame, lang="en")
    query = "select external_id, coalesce(published::text, ''), meta::text from articles order by 1"
    assert rows(empty, query) == [
        ["7", "2019-03-05", '{"tags": ["a"]}'],
        ["8", "", '{"tags": ["b", "c"], "votes": "3"}'],
    ]
    assert counts(empty.load(frame, lang="en")) == {"already_there": 2}
    with pytest.raises(LexhouseError, match="both would become"):
        empty.load(pd.DataFrame({"text": ["three"]}), lang="en")


def test_a_dry_run_shows_the_first_articles_and_writes_nothing():
    write("a.csv", "text,topic\n" + "".join(f"a &amp; {n},x\n" for n in range(9)))
    shown = Warehouse("new.duckdb").load("a.csv", lang="en", dry_run=True)
    assert shown[["source", "text", "meta"]].values.tolist()[0] == ["a", "a & 0", '{"topic": "x"}']
    assert (len(shown), list(Path().glob("new*"))) == (3, [])


def test_a_load_records_each_files_path_and_checksum(empty):
    write("texts/1.txt", "abc")
    empty.load("texts", lang="en")
    settings = json.loads(rows(empty, "select settings from runs where command = 'load'")[0][0])
    digest = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"  # FIPS 180's example
    assert (settings["paths"], settings["checksums"]) == (["texts"], {str(Path("texts/1.txt")): digest})
