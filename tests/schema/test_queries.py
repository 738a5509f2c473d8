"""What the macros make of a query, and of what they do not understand."""

import shutil
from collections import Counter
from math import log2

import duckdb
import pytest
from corpora import write_jsonl

import lexhouse
from lexhouse.etl.text.tokenizer import words_of
from lexhouse.schema import definitions

TEXTS = {
    "en": "The nation's border, Mr. Smith's well-known U.S. law: don't pay $1,000.50 or 100% at 10:30... "
    "See cnn.com, https://a.org/b?c=d, me@a.org, #MeToo and AT&T's O'Neill -- they've COVID-19. İzmir ΟΔΟΣ ﬁnal",
    "it": "L’isola dell'anno, un po' di citta' perche' E' vero: sig. O'Neill, l'ex-re, la 'morte' de' Medici.",
    "cs": "Bude-li pršet, např. česko-slovenský 3,5 Kč.",
    "fr": "L'homme qu'il voit aujourd'hui, jusqu'ici.",
}
ROWS = [
    {
        "source": "x",
        "date": "2019-01-01",
        "title": "One",
        "text": "Red illegal immigrants came. Illegal, immigrants",
    },
    {"source": "y", "date": "2020-01-01", "text": "Blue illegal immigration and the nation's migrants"},
]


@pytest.fixture(scope="module")
def bare(templates, tmp_path_factory):
    folder = tmp_path_factory.mktemp("queries")
    warehouse = lexhouse.open(shutil.copy(templates("empty"), folder / "w.duckdb"))
    warehouse.load(write_jsonl(folder / "rows.jsonl", ROWS), lang="en")
    warehouse.sql("insert into quoted_spans values (2, 0, 2)", write=True)
    with duckdb.connect(warehouse.path, read_only=True) as connection:
        yield connection


def test_sql_cuts_a_query_as_the_tokenizer_cuts_the_text(empty):
    empty.load(write_jsonl("a.jsonl", [{"lang": lang, "text": text} for lang, text in TEXTS.items()]))
    wild = {"en": "immigra*'s *'s anti-* *-known #me* https://*", "it": "l'* dell'an* *'isola", "cs": "*-li"}
    for lang, text in [*TEXTS.items(), *wild.items()]:
        cuts = empty.sql(f"from query_terms($q${text}$q$)", arrow=True)[0].to_pylist()
        assert words_of(text, lang) in cuts


@pytest.mark.parametrize(
    ("query", "keywords"),
    [
        ("ILLEGAL  immigra*", ["illegal immigrants", "illegal immigration"]),
        ("nation’s OR red", ["Red", "nation's"]),
        ("nation 's", ["nation's"]),
        ("illegal OR illegal immigrants OR illegal", ["illegal immigrants", "Illegal", "illegal"]),
        ("zzyzx", []),
    ],
)
def test_kwic_and_timeline_take_the_commands_queries(bare, query, keywords):
    assert [row[0] for row in bare.execute("select keyword from kwic(?, 1)", [query]).fetchall()] == keywords
    assert bare.execute("select sum(n) from timeline(?, 'year')", [query]).fetchall() == [(len(keywords),)]


def test_collocates_lie_outside_a_phrase(bare):
    rows = bare.sql("select collocate, log_dice from collocates('illegal immigra*', 1)").fetchall()
    assert dict(rows) == pytest.approx(dict.fromkeys(["and", "blue", "came", "red"], 14 + log2(2 / (2 + 1))))


def test_voice_keeps_the_hits_inside_or_outside_quotations(bare):
    for voice, sources in (("quoted", ["y"]), ("own", ["x", "x"])):
        rows = bare.sql(f"select source from kwic('illegal', 1, voice := '{voice}')").fetchall()
        assert [row[0] for row in rows] == sources


def test_arguments_can_be_columns_with_the_parameters_names(bare):
    asked = "(values ('illegal', 'x'), ('illegal immigra*', 'y'), ('blue', 'x')) v(word, subcorpus)"
    for call, count, expected in [
        ("timeline(word, 'year', subcorpus)", "sum(n)", 3),
        ("kwic(word, 1, subcorpus)", "count(*)", 3),
        ("collocates(word, 1, subcorpus)", "sum(n)", 6),
    ]:
        assert bare.sql(f"select {count} from {asked}, {call}").fetchall() == [(expected,)]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        ("kwic('zzyzx', 3, 'z') where source = 'zz'", 'no source or subcorpus "z"'),
        ("kwic('red', 3, voice := 'mine')", 'no voice "mine"'),
        ("kwic('red OR ', 3)", "each side of an OR"),
        ("kwic('red', -1)", "width must be at least 0"),
        ("timeline('red|blue', 'year')", "not understood"),
        ("timeline('red', 'yaer')", 'no period "yaer"'),
        ("timeline('red', 'year', 'source=z') where n > 0", 'subcorpus "source=z"'),
        ("collocates('zzyzx', 3, unit := 'lemmas')", "unit"),
        ("collocates(',', 3)", "Punctuation"),
        ("frequencies_in('z') where word = 'zzyzx'", 'subcorpus "z"'),
        ("query_hits('')", "Give a word"),
        ("neighbors('z', 'red', 3)", 'no space "z". This warehouse has none'),
        ("(select 1 where similarity('z', 'red', 'blue') > 0)", 'no space "z"'),
        ("refusal(result_problem('comparison', 'z'))", 'no comparison "z"'),
    ],
)
def test_a_macro_names_what_it_does_not_understand(bare, call, cause):
    with pytest.raises(duckdb.InvalidInputException, match=cause):
        bare.sql(f"select count(*) from {call}").fetchall()


def test_no_view_or_macro_replaces_another():
    names = Counter(each.name for each in definitions.statements())
    assert [name for name, times in names.items() if times > 1] == []
