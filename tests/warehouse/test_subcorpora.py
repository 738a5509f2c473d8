import numpy as np
import pytest
from corpora import write_jsonl

from lexhouse import LexhouseError

ROWS = [
    {"id": "1", "source": "x", "date": "2015-06-01", "pages": 9, "Top Story": True, "text": "The first one."},
    {"id": "2", "source": "x", "date": "2017-06-01", "pages": 10, "Top Story": False, "text": "The second."},
    {"id": "3", "source": "y", "pages": None, "a/b": "it's", "text": "The third is here."},
]
SEA = "The old ship left the port and the crew saw the sea. "
LAND = "A farmer saw the old road and left his field in the rain. "


@pytest.fixture
def three(empty):
    empty.load(write_jsonl("three.jsonl", ROWS), lang="en")
    return empty


def members(warehouse, name):
    query = f"select external_id from members('{name}') join articles using (article_id) order by 1"
    return "".join(warehouse.sql(query)["external_id"])


def test_fields_work_as_typed_columns(three):
    cases = {"pages > 9": "2", '"Top Story"': "1", "\"a/b\" = 'it''s'": "3", "year = 2015 -- then": "1"}
    for condition, expected in (cases | {"text like '%second%' or source = 'y'": "23"}).items():
        three.subcorpus("some", condition, replace=True)
        assert members(three, "some") == expected
    assert [members(three, name) for name in ("x", "pages=10", "year=2015", "lang=en")] == [
        "12",
        "2",
        "1",
        "123",
    ]


def test_a_condition_on_dates_counts_the_undated(three, capsys):
    three.subcorpus("early", "published < '2016-01-01'")
    assert "leaves out 1 undated article" in capsys.readouterr().err


def test_loading_keeps_members_current(three):
    three.subcorpus("long", "pages > 9")
    three.load(write_jsonl("more.jsonl", [ROWS[1] | {"id": "4", "text": "The fourth."}]), lang="en")
    assert members(three, "long") == "24"


@pytest.mark.parametrize(
    ("name", "condition", "message"),
    [
        ("s", "pages > 99", "No article meets"),
        ("s", "pagez > 1", "pages"),
        ("s", "source = x", "single quotes"),
        ("s", "true); delete from articles; select (1", "one condition"),
        ("s", "published < 'soon'", "cannot be run"),
        ("x", "true", "is a source"),
        ("a=b", "true", "cannot name"),
        ("kept", "true", "--replace"),
    ],
)
def test_a_bad_definition_is_refused_and_changes_nothing(three, name, condition, message):
    before = three.subcorpus("kept", "pages = 9")
    with pytest.raises(LexhouseError, match=message):
        three.subcorpus(name, condition)
    assert three.subcorpus().equals(before)


def test_empty_and_overlapping_sides_are_refused(three):
    three.subcorpus("third", "source = 'y'")
    with pytest.raises(LexhouseError, match="share 1 article"):
        three.compare("x", "pages=9")
    three.drop("y", force=True)
    with pytest.raises(LexhouseError, match='"third" has no articles'):
        three.compare("x", "third")


def test_an_empty_warehouse_says_what_to_do(empty):
    for verb in (empty.stats, lambda: empty.kwic("a"), lambda: empty.train("hal")):
        with pytest.raises(LexhouseError, match="lexhouse load"):
            verb()


def test_one_article_sources_compare_without_findings_or_nan(empty):
    empty.load(
        write_jsonl("two.jsonl", [{"source": "x", "text": SEA * 4}, {"source": "y", "text": SEA + LAND * 3}]),
        lang="en",
    )
    assert empty.compare("x", "y", dimensions=8).empty
    for name in ("shifts", "keyness", "correlations", "word_distances", "comparisons"):
        table = empty.sql(f"from {name}", arrow=True)
        floats = [value for column in table.columns for value in column.to_pylist() if type(value) is float]
        assert len(table) and np.isfinite(floats).all(), name


@pytest.mark.parametrize("method", ["skipgram", "lsa", "coals", "ppmi"])
def test_more_dimensions_than_words_gives_finite_vectors(empty, method):
    empty.load(
        write_jsonl("few.jsonl", [{"text": SEA * 2}, {"text": LAND * 2}, {"text": SEA + LAND}]), lang="en"
    )
    empty.train(method, dimensions=300)
    assert np.isfinite(np.stack(empty.sql("select vector from vectors")["vector"])).all()
    assert empty.neighbors("the")["similarity"].between(-1.001, 1.001).all()
