from datetime import date
from pathlib import Path

import pytest
from reading import read, saved

from lexhouse.errors import LexhouseError


def folder(*names):
    for name in names:
        Path("texts", name).parent.mkdir(parents=True, exist_ok=True)
        saved(f"texts/{name}", "words")
    return "texts"


def test_names_give_fields_and_a_year_dates_the_article():
    (article,) = read(folder("senate/1990_Green Party.txt"), name_pattern="{house}/{year}_{party}")
    assert article.meta == {"house": "senate", "year": "1990", "party": "Green Party"}
    assert (article.published, article.precision) == (date(1990, 1, 1), "year")


def test_a_date_in_a_name_keeps_its_own_dashes():
    (article,) = read(folder("2019-03-05-post-7.txt"), name_pattern="{date}-{source}-*.txt")
    assert (article.published, article.source) == (date(2019, 3, 5), "post")


@pytest.mark.parametrize(
    ("pattern", "cause"), [("{year}_{party}", "notes.txt does not fit"), ("year", "each field")]
)
def test_a_pattern_that_does_not_fit_is_refused(pattern, cause):
    with pytest.raises(LexhouseError, match=cause):
        read(folder("1990_a.txt", "notes.txt"), name_pattern=pattern)


def test_documents_meet_their_metadata_by_name_or_path_and_the_table_is_no_article():
    folder("a/1.txt", "b/1.txt", "b/2.txt")
    table = saved(
        "texts/about.csv", "File;Testata;Data;Party\na/1.txt;post;25.3.2019;x\nb\\1;times;;y\n2;sun;;z\n"
    )
    assert [(a.source, a.published, a.meta["party"]) for a in read("texts", metadata=table)] == [
        ("post", date(2019, 3, 25), "x"),
        ("times", None, "y"),
        ("sun", None, "z"),
    ]


def test_rows_meet_their_metadata_by_id_and_keep_their_text():
    table = saved("about.csv", "key,body\n1.0,senate\n")
    rejected = []
    corpus = saved("a.csv", "id,content\n1,one\n2,two\n")
    (article,) = read(corpus, rejected, metadata=table, metadata_id_column="key")
    assert (article.text, article.meta, rejected) == ("one", {"body": "senate"}, [3])


def test_two_rows_for_one_id_are_refused():
    with pytest.raises(LexhouseError, match=r'row 3: an earlier row has the id "1"'):
        read(folder("1.txt"), metadata=saved("about.csv", "id,party\n1,x\n1,y\n"))
