"""`runs --script`."""

import subprocess
from pathlib import Path

import pytest
from corpora import topic_pairs, two_sources, write_jsonl

import lexhouse
from lexhouse.cli import app

TABLES = (
    "articles subcorpus_members lemma_overrides spaces vectors evaluations differences alignments measures"
)


def contents(warehouse):
    query = "select count(*), sum(hash(t)) from (select columns(lambda c: c != 'run_id') from {}) t"
    return {name: warehouse.sql(query.format(name), arrow=True).to_pylist() for name in TABLES.split()}


def replay(script, monkeypatch):
    """The shell runs all but the commands of lexhouse, which it only lists: a process each would be slow."""
    stand_in = 'lexhouse() { printf "%s\\0" "$@" >> commands; printf "\\1" >> commands; }\n'
    subprocess.run(["sh", "-c", stand_in + script], check=True, capture_output=True)
    monkeypatch.setenv("LEXHOUSE_WAREHOUSE", "rebuilt.duckdb")
    for command in Path("commands").read_text("utf-8").split("\1")[:-1]:
        app(command.split("\0")[:-1], standalone_mode=False)


def test_the_script_rebuilds_the_same_tables_and_checks_the_files(empty, monkeypatch):
    rows = two_sources()
    empty.load(write_jsonl("it's news.jsonl", rows[:40] + rows[-40:]), lang="en")
    empty.train("hal", name="outdated")
    empty.rename("north", "-up; $north")
    empty.sql("delete from articles\nwhere\tarticle_id = 3", write=True)
    empty.subcorpus("some", "article_id < 9"), empty.subcorpus("some", "article_id < 70", replace=True)
    Path("lemmas.csv").write_text("bank,shore\n")
    empty.override(lemmas="lemmas.csv")
    Path("phrases.txt").write_text("the bank\n")
    empty.train("lsa", subcorpus="some", unit="lemma", dimensions=4, phrases="phrases.txt")
    empty.import_vectors("back", empty.export_vectors("lsa", "v.bin"))
    empty.train("ppmi"), empty.drop("ppmi")
    Path("grid.toml").write_text('spaces = [{ method = "hal", window = [1, 2] }]')
    empty.grid(config="grid.toml", test=topic_pairs("pairs.tsv"))
    empty.evaluate("back", "lsa", test="pairs.tsv")
    empty.compare("-up; $north", "south", dimensions=8, epochs=1, measure="local", control="none", threads=1)
    script = empty.runs(script=True)
    assert '# Stale, and left out: the space "outdated".' in script and "ppmi" not in script
    empty.drop("outdated")
    replay(script, monkeypatch)
    assert contents(lexhouse.open()) == contents(empty)

    Path("lemmas.csv").unlink(), Path("it's news.jsonl").write_text("{}")
    with pytest.raises(subprocess.CalledProcessError) as failure:
        replay("set -- other.duckdb\n" + script, monkeypatch)
    assert b"FAILED" in failure.value.stdout


def test_what_cannot_be_rebuilt_is_named(loaded, capsys):
    loaded.sql("delete from articles where article_id = ?", [1], write=True)
    assert "# MISSING: run 2" in loaded.runs(script=True) and "lacks run 2" in capsys.readouterr().err
