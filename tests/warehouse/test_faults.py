"""Killed processes, Ctrl-C, a full disk and other programs at the same file."""

import resource
import signal
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest
from corpora import write_jsonl

from lexhouse import LexhouseError
from lexhouse.cli import app

# Runs the command line, and stops for good just before or after the first step whose text starts as given.
PAUSED = """
import os, sys, time
from lexhouse import cli
from lexhouse.warehouse.session import Session

when, step = sys.argv.pop(1).split(":")

def pausing(function, text):
    def run(*arguments):
        def pause(now):
            if when == now and text(arguments).startswith(step):
                os.write(1, b"paused\\n")
                time.sleep(600)
        pause("before")
        result = function(*arguments)
        pause("after")
        return result
    return run

Session.execute = pausing(Session.execute, lambda arguments: arguments[1])
os.replace = pausing(os.replace, lambda arguments: "replace" * (".lexhouse-" in str(arguments[0])))
cli.main()
"""
LONG_QUERY = "select sum(hash(range)) from range(100_000_000_000)"
COMPARE = ["north", "south", "--name", "new", "--no-align", "--dimensions", "8", "--epochs", "1"]
WRITERS = {
    "load": ["load", "east.jsonl", "--lang", "en"],
    "compare": ["compare", *COMPARE],
    "train": ["train", "hal"],
    "subcorpus": ["subcorpus", "early", "--where", "year < 2021"],
    "rename": ["rename", "north", "up"],
    "drop": ["drop", "north", "--force"],
}


@pytest.fixture
def start():
    """Start the command line in the background. Whatever still runs at the end is killed."""
    started = []

    def run(*arguments, pause=None):
        program = ["-c", PAUSED, pause] if pause else ["-m", "lexhouse"]
        process = subprocess.Popen(
            [sys.executable, *program, *arguments], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # background shells ignore it
        )  # fmt: skip
        started.append(process)
        if pause:
            assert process.stdout.readline() == "paused\n", process.stderr.read()
        return process

    write_jsonl("east.jsonl", [{"source": "east", "text": "The news of the day is good."}])
    yield run
    for process in started:
        process.kill()
        process.communicate()


def contents(warehouse):
    """A count and a checksum of each table."""
    with duckdb.connect(warehouse.path, read_only=True) as bare:
        names = [name for (name,) in bare.sql("select table_name from duckdb_tables()").fetchall()]
        return {
            name: bare.sql(f"select count(*), sum(hash(t)) from {name} t").fetchall()[0] for name in names
        }


def kill(process):
    process.kill()
    assert process.wait() == -signal.SIGKILL


def room_for(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


@pytest.mark.parametrize("command", WRITERS)
def test_a_command_killed_before_its_commit_leaves_no_trace_and_can_be_repeated(compared, start, command):
    before = contents(compared)
    kill(start(*WRITERS[command], pause="before:commit"))
    assert contents(compared) == before
    app(WRITERS[command], standalone_mode=False)
    assert contents(compared) != before


def test_commands_killed_at_random_moments_leave_the_warehouse_whole(compared):
    script = Path(__file__).parents[2] / "benchmarks" / "kill.py"
    arguments = [compared.path, "--kills", "1", "--only", "load,sql,compact"]
    done = subprocess.run([sys.executable, script, *arguments], capture_output=True, text=True)
    assert done.stdout.count(" 0 DAMAGED") == 3, done.stdout + done.stderr


def test_a_command_killed_after_its_commit_keeps_its_whole_result(loaded, start):
    kill(start(*WRITERS["drop"], pause="after:commit"))
    assert Path("lexhouse.duckdb.wal").exists()
    query = "select count(distinct article_id), count(*) = (select sum(n_tokens) from articles) from tokens"
    assert loaded.sql(query).values.tolist() == [[120, True]]
    loaded.compact()
    assert loaded.sql(query).values.tolist() == [[120, True]]


def test_a_log_that_was_cut_off_is_rolled_back_whole(loaded, start):
    before = contents(loaded)
    kill(start(*WRITERS["drop"], pause="after:commit"))
    log = Path("lexhouse.duckdb.wal")
    log.write_bytes(log.read_bytes()[: log.stat().st_size // 2])
    assert contents(loaded) == before
    loaded.drop("north", force=True)
    assert contents(loaded)["articles"][0] == 120


@pytest.mark.parametrize("pause", ["after:copy from", "before:replace", "after:replace"])
def test_a_killed_compact_loses_nothing(compared, start, pause):
    before = contents(compared)
    kill(start("compact", pause=pause))
    assert contents(compared) == before
    compared.compact()
    assert contents(compared) == before


def test_a_killed_export_keeps_the_old_file(loaded, start):
    Path("out.csv").write_text("old")
    kill(start("export", "words", "-o", "out.csv", pause="before:replace"))
    assert Path("out.csv").read_text() == "old"


@pytest.mark.parametrize(
    ("pause", "command"),
    [("before:commit", WRITERS["drop"]), ("before:replace", ["export", "words", "-o", "out.csv"])],
)
def test_ctrl_c_leaves_the_folder_as_it_was(loaded, start, pause, command):
    process, before = start(*command, pause=pause), {"east.jsonl", "lexhouse.duckdb"}
    process.send_signal(signal.SIGINT)
    assert process.wait(60) == 130
    assert process.stderr.read().strip().endswith("nothing is half done.")
    assert {path.name for path in Path().iterdir()} == before
    assert contents(loaded)["articles"][0] == 240


@pytest.mark.parametrize("through", ["cli.main()", "lexhouse.open().sql(sys.argv[2], write=True)"])
def test_ctrl_c_stops_a_query_that_would_run_for_hours(loaded, through):
    before = contents(loaded)
    script = f"""import os, signal, sys, threading, time, lexhouse
from lexhouse import cli
def press():
    while not os.path.exists("begun.csv"):
        time.sleep(0.05)
    time.sleep(0.2)
    os.kill(os.getpid(), signal.SIGINT)
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Thread(target=press).start()
{through}"""
    query = f"delete from tokens; copy (select 1) to 'begun.csv'; {LONG_QUERY}"
    done = subprocess.run(
        [sys.executable, "-c", script, "sql", query, "--write"], capture_output=True, timeout=60
    )
    assert done.returncode in (130, -signal.SIGINT)
    assert contents(loaded) == before


@pytest.mark.parametrize(
    "command", [["sql", "update articles set text = upper(text)", "--write"], ["compact"]]
)
def test_a_full_disk_is_explained_and_loses_nothing(loaded, cli, command):
    before = contents(loaded)
    done = cli(*command, preexec_fn=room_for(40_000))
    assert done.returncode == 1
    assert "no room left" in done.stderr and "Traceback" not in done.stderr
    assert contents(loaded) == before
    assert not list(Path().glob(".lexhouse-*"))
    app(command, standalone_mode=False)
    assert cli("runs").returncode == 0


def test_a_commit_survives_a_disk_too_full_for_the_checkpoint(loaded, cli):
    loaded.compact()
    query = "create table mine as select random() from range(100_000)"
    assert cli("sql", query, "--write", preexec_fn=room_for(loaded.path.stat().st_size)).returncode == 0
    assert Path("lexhouse.duckdb.wal").exists()
    assert (contents(loaded)["mine"][0], contents(loaded)["articles"][0]) == (100_000, 240)


@pytest.mark.parametrize("name", ["out.csv", "out.parquet", "out.xlsx"])
def test_an_export_to_a_full_disk_keeps_the_old_file(loaded, cli, name):
    Path(name).write_text("old")
    done = cli("export", "select text from articles", "-o", name, preexec_fn=room_for(10_000))
    assert done.returncode == 1
    assert "cannot be written" in done.stderr and "Traceback" not in done.stderr
    assert Path(name).read_text() == "old"
    assert {path.name for path in Path().iterdir()} == {name, "lexhouse.duckdb"}


def test_a_writer_waits_for_another_and_names_it(loaded, start):
    first = start("subcorpus", "first", "--where", "true", pause="after:commit")
    second = start("subcorpus", "second", "--where", "true")
    assert f"(PID {first.pid})" in second.stderr.readline()
    kill(first)
    assert second.wait(60) == 0
    assert loaded.subcorpus()["subcorpus"].tolist() == ["first", "second"]


def test_a_finished_result_waits_for_an_idle_reader_and_queries_go_on(loaded, start, cli):
    with duckdb.connect(loaded.path, read_only=True):
        training = start("train", "hal")
        assert "Waiting for lexhouse.duckdb" in training.stderr.readline()
        assert cli("sql", "select count(*) from spaces", "--format", "csv").stdout.split()[1] == "0"
    assert training.wait(60) == 0
    assert len(loaded.neighbors("bank")) == 10


def test_a_writer_that_waited_for_compact_writes_to_the_new_file(loaded, start):
    with duckdb.connect(loaded.path, read_only=True):
        waiting = [start("compact"), start("subcorpus", "kept", "--where", "true")]
        for process in waiting:
            assert "Waiting" in process.stderr.readline()
    assert [process.wait(60) for process in waiting] == [0, 0]
    assert loaded.subcorpus()["articles"].tolist() == [240]


def test_the_callers_own_connection_is_named_rather_than_waited_for(loaded):
    with duckdb.connect(loaded.path), pytest.raises(LexhouseError, match="its own DuckDB connection"):
        loaded.stats()
