import shutil
import sqlite3
import threading
from contextlib import closing, suppress
from pathlib import Path

import duckdb
import pytest
from corpora import write_jsonl

import lexhouse
from lexhouse import LexhouseError
from lexhouse.schema import install
from lexhouse.warehouse.database import Database


def run(path, statement):
    with duckdb.connect(path) as bare:
        return bare.execute(statement).fetchall()


def foreign(path):
    path.unlink()
    run(path, "create table articles as select 1 as id")


def sqlite(path):
    path.unlink()
    with closing(sqlite3.connect(path)) as other:
        other.execute("create table articles (id)")


def scrambled(path):
    data = path.read_bytes()
    path.write_bytes(data[:20_000] + bytes(byte ^ 1 for byte in data[20_000:]))


SPOILED = {
    "newer": (lambda path: run(path, "update lexhouse_format set version = 99"), "Upgrade lexhouse"),
    "unversioned": (lambda path: run(path, "delete from lexhouse_format"), "not a lexhouse warehouse"),
    "foreign": (foreign, "not a lexhouse warehouse"),
    "sqlite": (sqlite, "left untouched"),
    "text": (lambda path: path.write_text("a,b\n1,2\n"), "left untouched"),
    "no bytes": (lambda path: path.write_bytes(b""), "left untouched"),
    "cut short": (lambda path: path.write_bytes(path.read_bytes()[:100_000]), "left untouched|damaged"),
    "scrambled": (scrambled, "left untouched|damaged"),
}


@pytest.mark.parametrize("how", SPOILED)
def test_a_file_that_is_refused_stays_byte_for_byte(loaded, how):
    spoil, message = SPOILED[how]
    spoil(loaded.path)
    before, more = loaded.path.read_bytes(), write_jsonl("more.jsonl", [{"text": "The news is good."}])
    for verb in (
        loaded.stats,
        loaded.compact,
        lambda: loaded.load(more, lang="en"),
        lambda: loaded.drop("x"),
    ):
        with pytest.raises(LexhouseError, match=message):
            verb()
    assert loaded.path.read_bytes() == before
    assert {path.name for path in Path().iterdir()} == {"lexhouse.duckdb", "more.jsonl"}


def test_only_loading_creates_a_warehouse():
    for verb in ("stats", "runs", "compact"):
        with pytest.raises(LexhouseError, match="There is no warehouse"):
            getattr(lexhouse.open(), verb)()
    assert not list(Path().iterdir())


def test_reading_leaves_the_file_byte_for_byte(compared):
    before = compared.path.read_bytes()
    compared.stats(), compared.kwic("bank"), compared.explain("bank"), compared.export("gaps", "gaps.csv")
    assert compared.path.read_bytes() == before


def test_an_older_file_is_migrated_when_first_opened(loaded, monkeypatch):
    monkeypatch.setattr(
        install, "MIGRATIONS", ["", "alter table articles add column extra integer default 7"]
    )
    assert loaded.sql("select sum(extra) from articles").iloc[0, 0] == 7 * 240
    assert run(loaded.path, "select version from lexhouse_format") == [(3,)]
    assert len(loaded.sql("from frequencies where word = 'bank'")) == 2


def test_a_migration_that_fails_changes_nothing(loaded, monkeypatch):
    monkeypatch.setattr(
        install, "MIGRATIONS", ["", "delete from articles; drop table tokens", "from nowhere"]
    )
    with pytest.raises(LexhouseError, match="nowhere"):
        loaded.stats()
    counts = "select version, (select count(*) from articles), exists (from tokens) from lexhouse_format"
    assert run(loaded.path, counts) == [(2, 240, True)]


def test_a_swallowed_error_cannot_pass_for_a_commit(loaded):
    with pytest.raises(LexhouseError, match="aborted"), Database(loaded.path).write() as session:
        session.execute("delete from articles")
        with suppress(duckdb.Error):
            session.rows("select error('lost')")
    assert run(loaded.path, "select count(*) from articles") == [(240,)]


def test_compact_frees_space_and_keeps_tables_comments_and_mode(loaded):
    loaded.sql("create table mine as select 1 as n; create view my_view as from mine", write=True)
    loaded.sql("create table big as select random() from range(1_000_000)", write=True)
    loaded.sql("create table later as select random() from range(100_000)", write=True)
    loaded.sql("drop table big", write=True)
    loaded.path.chmod(0o640)
    catalog = """select table_name, column_name, comment from duckdb_columns() where not internal
                 union all select view_name, '', comment from duckdb_views() where not internal
                 union all select function_name, '', comment from duckdb_functions() where not internal
                 order by all"""
    before = run(loaded.path, catalog)
    sizes = loaded.compact().iloc[0]
    assert loaded.path.stat().st_size == sizes["bytes_after"] < sizes["bytes_before"] - 4_000_000
    assert run(loaded.path, catalog) == before
    assert run(loaded.path, "from my_view") == [(1,)]
    assert loaded.path.stat().st_mode & 0o777 == 0o640
    assert "v1.4" in str(run(loaded.path, "select tags from duckdb_databases() where not internal"))


@pytest.mark.parametrize("name", ["main.duckdb", "temp.duckdb", "t.db", "it's ž 100%;?.csv"])
def test_the_file_can_have_any_name(compared, name):
    moved = lexhouse.open(shutil.move(compared.path, name))
    moved.subcorpus("all", "true")
    moved.compact()
    assert moved.explain("bank")["overview"]["word"][0] == "bank"
    assert [path.name for path in Path().iterdir()] == [name]


def test_a_file_with_other_definitions_gets_the_current_views_tables_and_columns(loaded):
    with duckdb.connect(loaded.path) as bare:
        bare.execute("""create or replace view frequencies as select 1 as old; drop table quoted_spans;
                        alter table rejected_rows drop cause; update lexhouse_format set digest = 'other'""")
    assert len(loaded.sql("from frequencies where word = 'bank'")) == 2
    assert loaded.sql("select cause from rejected_rows, quoted_spans").empty


def test_readers_in_one_process_do_not_wait_for_each_other(loaded):
    seen = []
    with Database(loaded.path).read():
        other = threading.Thread(
            target=lambda: seen.append(len(lexhouse.open(loaded.path, threads=1).runs()))
        )
        other.start()
        other.join(60)
        assert seen == [1]


def test_progress_goes_to_the_callback_and_notes_to_logging(loaded, caplog):
    steps = []
    wh = lexhouse.open(loaded.path, progress=lambda step, share: steps.append((step, share)))
    wh.train("hal"), wh.train("hal")
    assert (steps[0], steps[-1]) == (("Counting", 0), ("Counting", 1))
    assert [record.name for record in caplog.records if "Reusing" in record.message] == ["lexhouse"]
