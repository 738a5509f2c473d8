"""Repetitions, reloads and corrections."""

from pathlib import Path

import pytest

from lexhouse.errors import LexhouseError

LONG = "The ferry left the harbour at dawn. " * 10


def load(warehouse, files, **options):
    for name, text in files.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text, "utf-8")
    return warehouse.load(list(files), **{"lang": "en"} | options).sum()


def column(warehouse, expression):
    return warehouse.sql(f"select {expression} from articles order by 1").iloc[:, 0].tolist()


@pytest.mark.parametrize("loads", [["ab"], ["a", "b"], ["b", "a", "ab"]])
def test_repetitions_count_however_the_files_are_split_over_loads(empty, loads):
    files = {"a": "party,text\nD,Yes.\nD,No.\nD,Yes.\n", "b": "party,text\nR,Yes.\nR,No.\n"}
    for names in loads:
        load(empty, {f"{name}.csv": files[name] for name in names}, source="senate")
    assert column(empty, "(meta->>'party') || text") == ["DNo.", "DYes.", "DYes.", "RNo.", "RYes."]


def test_a_long_text_twice_is_a_copy_also_under_another_row_number(empty):
    assert load(empty, {"a.csv": f"text\n{LONG}\n{LONG}\n"}, source="s").added == 1
    assert load(empty, {"b.csv": f",text\n7,{LONG}\n8,new\n"}, source="s").added == 1


def test_a_corrected_date_order_stops_and_then_replaces(empty):
    files = {"a.csv": "date,text\n03/04/2019,one\n"}
    load(empty, files, date_order="dmy")
    with pytest.raises(LexhouseError, match=r"another date.*--on-changed"):
        load(empty, files, date_order="mdy")
    load(empty, files, date_order="mdy", on_changed="replace")
    assert column(empty, "published::text") == ["2019-03-04"]


def test_replacing_spares_the_same_words_on_another_day(empty):
    load(empty, {"a.csv": "date,text\n2019,Yes.\n"}, source="s")
    load(empty, {"b.csv": "date,text\n2020,Yes.\n2020,No.\n"}, source="s", on_changed="replace")
    assert column(empty, "year(published)") == [2019, 2020, 2020]


def test_a_corrected_language_or_field_replaces(empty):
    load(empty, {"a.csv": "text,topic\ncasa,old\n"})
    assert load(empty, {"a.csv": "text,topic\ncasa,new\n"}).already_there == 1
    load(empty, {"a.csv": "text,topic,lang\ncasa,new,it\n"}, lang=None, on_changed="replace")
    assert column(empty, "lang || (meta->>'topic')") == ["itnew"]


def test_corrected_lemmas_replace_once_even_under_a_new_file_name(empty):
    tagged = "# newdoc id = 1\n1\tleaves\t{}\tNOUN\t_\t_\t0\t_\t_\t_\n".format
    load(empty, {"a.conllu": tagged("leave")})
    assert load(empty, {"b.conllu": tagged("leaf")}, on_changed="replace").replaced == 1
    assert load(empty, {"b.conllu": tagged("leaf")}, on_changed="replace").already_there == 1
    assert list(empty.sql("select lemma from words").lemma) == ["leaf"]


def test_a_name_from_a_file_belongs_to_its_folder_through_a_rename(empty):
    post, times = {"post/all.csv": "text\none\n"}, {"times/all.csv": "text\ntwo\n"}
    load(empty, post)
    with pytest.raises(LexhouseError, match="both would become"):
        load(empty, times)
    empty.rename("all", "post")
    load(empty, times)
    assert load(empty, post).already_there == 1
    load(empty, {"c.csv": "text\nthree\n"}, source="all")
    assert column(empty, "source || ' ' || text") == ["all three", "all two", "post one"]
