"""What the file promises: old ones open, everything has a comment, and a bare client reads it all."""

import lzma
import re
from pathlib import Path

import duckdb
import pytest

import lexhouse
from lexhouse.schema import definitions

FIXTURES = Path(__file__).parents[1] / "fixtures"
CALLS = {
    "similarity": "select 1 where similarity('hal', 'bank', 'the') > 0",
    "neighbors": "from neighbors('pair.after', 'bank', 3)",
    "frequencies_in": "from frequencies_in('early')",
    "timeline": "from timeline('bank', 'year')",
    "kwic": "from kwic('bank', 3)",
    "collocates": "from collocates('bank', 3)",
    "distances": "from distances('pair', ['bank', 'the'])",
    "typical_lines": "from typical_lines('pair', ['bank'])",
    "aligned_lines": "from aligned_lines('pair', 'bank')",
}
PUBLIC = {
    "articles": "article_id source external_id published published_precision title text title_tokens "
    "lang meta",
    "alignments": "comparison article_a article_b similarity",
    "aligned_titles": "comparison similarity published_a title_a published_b title_b",
    "words": "article_id position form word lemma pos is_open_class is_boilerplate",
    "subcorpus_articles": "subcorpus article_id",
    "frequencies": "source word n per_million articles",
    "cooccurrences": "source word context n",
    "corpus_stats": "source unit open_class articles tokens types repeated_tokens repeated_types",
    "spaces": "space method subcorpus unit open_class min_count window_size dimensions settings run_id",
    "vectors": "space word vector columns",
    "comparisons": "comparison a b is_aligned space_before space_after run_id",
    "comparison_articles": "comparison side article_id",
    "gaps": "comparison word n_a n_b total gap",
    "shifts": "comparison word status shift cosine_shift total gap is_hotspot",
    "differences": "comparison word kind rank effect z p q phrase articles_a articles_b",
    "pair_scores": "run_id space test word_1 word_2 n_1 n_2 human cosine",
    "evaluations": "run_id space test omitted pairs pearson spearman ci_low ci_high",
    "runs": "run_id command settings versions started seconds is_stale",
}
COLUMNS = "select table_name, column_name, data_type from duckdb_columns() where not internal order by all"


@pytest.fixture(params=sorted(FIXTURES.glob("format-*.xz")), ids=lambda path: path.name)
def old(request):
    data = lzma.decompress(request.param.read_bytes())
    Path("old.duckdb").write_bytes(data)
    return lexhouse.open("old.duckdb")


def test_a_file_of_each_released_format_opens_with_every_row(old, empty):
    with duckdb.connect(old.path, read_only=True) as bare:
        tables = bare.sql(
            """select table_name, list('"' || column_name || '"') from duckdb_columns()
               semi join duckdb_tables() using (table_name) where table_name != 'lexhouse_format' group by all"""
        ).fetchall()
        queries = [f"select {', '.join(columns)} from {name} order by all" for name, columns in tables]
        before = [bare.sql(query).fetchall() for query in queries]
        views = bare.sql("select 'from ' || view_name from duckdb_views() where not internal").fetchall()
    assert old.sql(COLUMNS).equals(empty.sql(COLUMNS))
    with duckdb.connect(old.path, read_only=True, config={"enable_external_access": False}) as bare:
        assert all(before) and [bare.sql(query).fetchall() for query in queries] == before
        reading = [query for (query,) in views] + list(CALLS.values())
        assert [query for query in reading if not bare.sql(query).fetchall()] == []


def test_a_users_table_whose_name_is_now_needed_is_kept(old, capsys):
    with duckdb.connect(old.path) as bare:
        bare.execute("create table Designs as select 7 as mine")
    assert old.sql("from my_designs")["mine"].tolist() == [7]
    assert '"my_designs"' in capsys.readouterr().err


def test_a_file_of_each_format_takes_new_work(old):
    old.train("hal", name="new", subcorpus="early")
    assert old.explain("bank", comparison="pair")["overview"]["q"][0] < 0.05
    assert not old.runs()["is_stale"].any()
    old.train("hal", columns=8)  # is reused: it would be refused otherwise
    old.drop("pair", force=True)
    assert old.sql("from runs where name in ('pair', 'pair.after') and not is_dropped").empty


def test_no_view_or_macro_calls_if_which_older_clients_cannot_read():
    assert [each.name for each in definitions.statements() if re.search(r"\bif\(", each.sql)] == []


def test_the_public_names_keep_their_columns(empty):
    present = {(table, column) for table, column, _ in empty.sql(COLUMNS).values}
    assert {(table, column) for table, columns in PUBLIC.items() for column in columns.split()} <= present


def test_every_table_view_column_and_public_macro_has_a_comment(empty):
    lacking = empty.sql(
        f"""select table_name from duckdb_tables() where comment is null
            union all select view_name from duckdb_views() where not internal and comment is null
            union all select table_name || '.' || column_name from duckdb_columns()
                      where not internal and comment is null
            union all select function_name from duckdb_functions()
                      where not internal and function_name in {list(CALLS)} and comment is null"""
    )
    assert lacking.iloc[:, 0].tolist() == []


def test_a_comparisons_macros_refuse_a_name_that_is_none(old):
    for macro in ("distances", "typical_lines", "aligned_lines"):
        with pytest.raises(lexhouse.LexhouseError, match='There is no comparison "piar"'):
            old.sql(CALLS[macro].replace("pair", "piar"))
