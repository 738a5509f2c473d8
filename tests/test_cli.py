import csv
import io
import json
import os
import runpy
import subprocess
import sys
from pathlib import Path

import pytest
from corpora import articles, topic_pairs, write_jsonl

from lexhouse import __version__
from lexhouse.cli import main
from lexhouse.warehouse.session import literal

DOCS = Path(__file__).parents[1] / "docs"
ODD = "=cmd|'\"; drop table articles; -- 100%s {0} $1 ? [red]\\ \x1b[2J😀 <b>ž"


@pytest.fixture
def run(monkeypatch, capsys):
    """Run the command line in this process. Returns stdout, or stderr if it is to fail."""

    def run(*arguments, status=0):
        monkeypatch.setattr(sys, "argv", ["lexhouse", *map(str, arguments)])
        with pytest.raises(SystemExit) as leaving:
            main()
        out, err = capsys.readouterr()
        assert leaving.value.code == status, err
        assert "\x1b" not in err and ("csv" in arguments or "\x1b" not in out)
        return err if status else out

    return run


# main() works in a thread, so this is what a traceback would be.
pytestmark = pytest.mark.filterwarnings("error::pytest.PytestUnhandledThreadExceptionWarning")


def imported_by(*arguments):
    command = [sys.executable, "-X", "importtime", "-m", "lexhouse", *arguments]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    return {line.split("|")[-1].strip() for line in done.stderr.splitlines()}


def test_help_and_queries_import_nothing_heavy(compared):
    heavy = {"numba", "scipy", "sklearn", "gensim", "matplotlib", "sqlalchemy", "simplemma", "dateparser"}
    assert not imported_by("compare", "--help") & (heavy | {"duckdb", "numpy", "pandas", "pyarrow"})
    for query in (["kwic", "bank"], ["sql", "from frequencies"], ["explain", "bank"]):
        assert not imported_by(*query) & (heavy | {"numpy", "pandas", "pyarrow"})


def test_the_generated_docs_are_up_to_date():
    for name, page in runpy.run_path(str(DOCS / "generate.py"))["pages"]().items():
        assert (DOCS / name).read_text("utf-8") == page, "Run: python docs/generate.py"


def test_the_warehouse_is_the_option_else_the_variable(loaded, run, monkeypatch):
    loaded.path.rename("mine.duckdb")
    assert "There is no warehouse" in run("runs", status=1)
    monkeypatch.setenv("LEXHOUSE_WAREHOUSE", "mine.duckdb")
    assert "load" in run("runs")
    monkeypatch.setenv("LEXHOUSE_WAREHOUSE", "absent.duckdb")
    assert run("-w", "mine.duckdb", "runs") == run("runs", "-w", "mine.duckdb")
    assert run("--version") == f"lexhouse {__version__}\n"


@pytest.mark.parametrize(
    "command",
    [
        *(["stats", "--by", "year"], ["kwic", "bank", "--sample", "5"], ["neighbors", "bank"], ["runs"]),
        *(["explain", "bank", "--part", "lines"], ["distances", "bank", "the"], ["subcorpus"]),
        *(["expand", "bank", "--space", "north-vs-south.after"], ["sql", "from spaces"]),
    ],
    ids=lambda command: command[0],
)
def test_table_csv_and_json_hold_the_same_rows(compared, run, command):
    compared.subcorpus("some", "year = 2020")
    records = json.loads(run(*command, "--format", "json"))
    header, *rows = csv.reader(io.StringIO(run(*command, "--format", "csv")))
    assert header == list(records[0]) and len(rows) == len(records)
    side_by_side = 2 if command[0] == "neighbors" else 1
    assert len(run(*command).splitlines()) == 2 + len(rows) // side_by_side


def test_sql_prints_any_type(empty, run):
    query = """select sum(2::bigint), date '2020-03-04', null::int, interval 2 day, [{'a': 1}], map {1: 2},
                      '101'::bit, 5::bignum, uuid '00000000-0000-0000-0000-000000000001',
                      union_value(n := 3)"""
    (record,) = json.loads(run("sql", query, "--format", "json"))
    uuid = "00000000-0000-0000-0000-000000000001"
    assert list(record.values()) == [
        2,
        "2020-03-04",
        None,
        "2 days",
        [{"a": 1}],
        [[1, 2]],
        "101",
        "5",
        uuid,
        "3",
    ]
    assert run("sql", query).splitlines()[2].split()[:4] == ["2", "2020-03-04", "2", "days"]
    assert "2 days" in run("sql", query, "--format", "csv")
    assert run("sql", "delete from runs", "--write", "--format", "csv").split() == ["Count", "0"]


def test_a_mistake_gets_a_message_and_no_traceback(compared, run):
    Path("folder.csv").mkdir()
    for command, message in [
        (["sql", "selct 1"], "syntax error"),
        (["sql", " "], "empty"),
        (["sql", "select ?"], "param"),
        (["sql", "select 'x'::int"], "convert"),
        (["sql", "select date '99999-01-01'"], "::varchar"),
        (["sql", "select '\udce8'"], "not valid text"),
        (["sql", "from 'absent.csv'"], "absent.csv"),
        (["kwic", ""], "Give a word"),
        (["kwic", "bank", "--width", "-1"], "--width"),
        (["kwic", "bank", "--sample", "9" * 30], "--sample"),
        (["neighbors", "bank", "-k", "9" * 30], "-k"),
        (["expand", "bank", "--space", "north-vs-south.after", "-k", "9" * 30], "-k"),
        (["expand", "bank"], "--space"),
        (["explain", ""], "no word"),
        (["stats", "north", "--comparison", "x"], "not both"),
        (["stats", "--memory", "lots"], "8GiB"),
        (["subcorpus", "x"], "--where"),
        (["compare", "north"], "two subcorpora"),
        (["compare", "north", "north"], "share 120 articles"),
        (["train", "glove"], "skipgram"),
        (["train", "hal", "--epochs", "2"], "for hal"),
        (["export", "runs", "-o", "folder.csv"], "cannot be written"),
        (["export", "runs", "-o", "out.csv", "--comparison", "north-vs-south"], "does not have"),
        (["load", "absent.csv"], "absent.csv"),
        (["vectors", "import", "x", "absent.vec"], "absent.vec"),
        (["drop", "north", "--kind", "thing"], "subcorpus"),
        (["runs", "-w", "folder.csv"], "no warehouse"),
    ]:
        assert message in run(*command, status=1), command


def test_a_closed_pipe_ends_the_command_quietly(loaded):
    reading, writing = os.pipe()
    os.close(reading)
    for query in ("from words", "select 1"):
        done = subprocess.run(
            [sys.executable, "-m", "lexhouse", "sql", query], stdout=writing, stderr=subprocess.PIPE
        )
        assert done.stderr == b""
    os.close(writing)


def test_output_is_utf8_whatever_the_locale(empty, cli):
    done = cli(
        "sql", "select chr(345) as r", "--format", "csv", env=os.environ | {"PYTHONIOENCODING": "ascii"}
    )
    assert done.stdout == 'r\n"ř"\n'


def test_odd_names_and_text_pass_through_every_command(empty, run):
    a, b, pair, space, field = (f"{ODD} {each}" for each in ("a", "b", "pair", "space", "field"))
    saved, field = ODD.replace("=", "+"), field.replace("=", "+").replace("\x1b", "").lower()
    rows = articles(a, 40, 1) + articles("plain", 40, 2, bank_topic=1)
    rows = [
        row | {"id": at, "title": f"{row['title']} {ODD}", "text": f"{row['text']} bank {ODD}", field: ODD}
        for at, row in enumerate(rows)
    ]
    run("load", write_jsonl("it's 100%; =😀.jsonl", rows), "--lang", "en")
    run("rename", "plain", b)
    column = '"' + field.replace('"', '""') + '"'
    run("subcorpus", saved, "--where", f"source = {literal(a)} and {column} = {literal(ODD)}")
    small = ["--dimensions", 8, "--epochs", 1]
    printed = [
        run("stats", f"{field}={ODD}", "--by", field),
        run("align", saved, b, "--name", pair, "--keep-boilerplate"),
        run("compare", saved, b, "--name", pair, "--align", "--keep-boilerplate", *small),
        run("stats", "--comparison", pair),
        run("explain", "bank"),
        run("classify", "--folds", 2),
        run("kwic", "100%s", "--in", a),
        run("train", "skipgram", "--name", space, "--in", saved, *small),
        run("neighbors", "bank", "--space", space),
        run("evaluate", space, "--test", topic_pairs("pairs.tsv")),
        run("subcorpus"),
        run("runs"),
    ]
    assert all("[red]\\ \\x1b[2J😀 <b>ž" in text for text in printed)
    run("boilerplate", "--add", ODD)
    run("expand", f"bank {ODD}", "--space", space, "--format", "lucene")
    run("distances", "bank", "the")
    run("calibrate", "--rounds", 1, "--threads", 1)
    run("vectors", "export", space, "it's.vec")
    run("vectors", "import", ODD, "it's.vec")
    run("plot", "gap-shift", "-o", "it's.svg")
    run("report", "-o", "it's.html")
    assert "<b>ž" not in Path("it's.html").read_text("utf-8")
    run("export", "comparisons", "--comparison", pair, "-o", "it's.json")
    assert [json.loads(Path("it's.json").read_bytes())[0][key] for key in ("comparison", "a", "b")] == [
        pair,
        saved,
        b,
    ]
    run("compact")
    stored = json.loads(
        run("sql", "select source, title, text from articles order by article_id", "--format", "json")
    )
    without_tag = [{key: row[key].replace("<b>", "") for key in ("title", "text")} for row in rows[:40]]
    assert stored[:40] == [{"source": a} | row for row in without_tag]
    for name in (ODD, space, pair, saved, a, b):
        assert json.loads(run("drop", name, "--force", "--format", "json"))[0]["name"] == name
    assert empty.sql("from articles").empty
