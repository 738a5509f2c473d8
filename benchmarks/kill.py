"""Kill every writing command at random moments, and check that the warehouse is whole.

    python benchmarks/kill.py WAREHOUSE [--kills 10] [--only load,drop]

WAREHOUSE has one comparison, and is only copied; the demo's will do. After each kill every table must be as before
the command or as after it, except where the command stores several results. Repeating it must give the same tables
as a run that was left alone. Half of the kills fall after the first transaction has begun. It needs `fork`.
"""

import argparse
import json
import os
import random
import shutil
import signal
import sys
import tempfile
import time
from contextlib import chdir, redirect_stderr, redirect_stdout
from pathlib import Path

import duckdb

from lexhouse.cli import app
from lexhouse.warehouse.database import Database
from lexhouse.warehouse.session import Session

FILE = "lexhouse.duckdb"
SEVERAL_RESULTS = ("grid",)


def commands():
    """The command lines by name. It writes the files that they read."""
    with Database(Path(FILE)).read() as session:
        ((a, b),) = session.rows("select a, b from comparisons")
        source, text = session.rows("select source, text from articles limit 1")[0]
        words = session.column("select word from top_words where side = 'a' order by rank limit 8")
        article, position = session.rows(
            "select article_id, position from words where word = ? limit 1", words[0]
        )[0]
    Path("more.jsonl").write_text(
        "".join(json.dumps({"id": at, "text": text[at:]}) + "\n" for at in range(20))
    )
    Path("lemmas.csv").write_text(f"{words[0]},{words[1]}\n")
    Path("pairs.txt").write_text("".join(f"{words[0]} {word} {at}\n" for at, word in enumerate(words[1:])))
    Path("vectors.txt").write_text("".join(f"{word} {at} 1\n" for at, word in enumerate(words)))
    Path("grid.toml").write_text('spaces = [{ method = "hal", window = [1, 2] }, { method = "ppmi" }]')
    Path("codes.csv").write_text(f"article_id,position,code\n{article},{position},mine\n")
    return {
        "load": ["load", "more.jsonl", "--lang", "en"],
        "override": ["override", "--lemmas", "lemmas.csv"],
        "rename": ["rename", source, "renamed"],
        "subcorpus": ["subcorpus", "odd", "--where", "article_id % 2 = 1"],
        "boilerplate": ["boilerplate", "--add", f"the {words[0]}"],
        "sql": [
            "sql",
            "delete from articles where article_id = 2; update articles set title = 'New'",
            "--write",
        ],
        "compare": ["compare", a, b, "--name", "again", "--epochs", "1", "--dimensions", "16"],
        "align": ["align", a, b, "--name", "paired", "--days", "30000"],
        "calibrate": ["calibrate", "--rounds", "1"],
        "classify": ["classify", "--folds", "5"],
        "trend": ["trend", "--name", "followed"],
        "slant": ["slant"],
        "axis": ["axis", words[0], "--pole", words[1], "--pole", words[2]],
        "train": ["train", "hal"],
        "evaluate": ["evaluate", "--test", "pairs.txt"],
        "grid": ["grid", "--config", "grid.toml", "--test", "pairs.txt"],
        "vectors": ["vectors", "import", "given", "vectors.txt"],
        "codes": ["codes", "import", "codes.csv", "--scheme", "topic", "--coder", "me"],
        "drop": ["drop", source, "--force"],
        "compact": ["compact"],
    }


def contents():
    """A count and a checksum of each table, as a bare client sees it."""
    with duckdb.connect(FILE, read_only=True) as bare:
        names = [name for (name,) in bare.sql("select table_name from duckdb_tables()").fetchall()]
        rows = {name: name for name in names} | {"runs": "(select * exclude (started, seconds) from runs)"}
        return {
            name: bare.sql(f"select count(*), sum(hash(t)) from {rows[name]} t").fetchall() for name in names
        }


def run(command, on_begin=lambda: None):
    execute = Session.execute

    def watched(session, query, *values):
        if query in ("begin", "checkpoint"):
            on_begin()
        execute(session, query, *values)

    Session.execute = watched
    try:
        with open(os.devnull, "w") as nowhere, redirect_stdout(nowhere), redirect_stderr(nowhere):
            app([*command, "-w", FILE, "--threads", "1"], standalone_mode=False)
    finally:
        Session.execute = execute


def kill_after(command, seconds, from_begin):
    """Run the command in a child, which starts with our imports and kernels, and kill that."""
    listening, telling = os.pipe()
    if (child := os.fork()) == 0:
        try:
            run(command, lambda: os.write(telling, b"."))
        finally:
            os._exit(0)
    os.close(telling)
    if from_begin:
        os.read(listening, 1)
    time.sleep(seconds)
    os.kill(child, signal.SIGKILL)
    os.waitpid(child, 0)
    os.close(listening)


def trials(original, name, command, kills, chance):
    """How many kills left the warehouse as before, as after, in between, and damaged."""

    def afresh():
        Path(f"{FILE}.wal").unlink(missing_ok=True)
        shutil.copy(original, FILE)

    afresh()
    before = contents()
    run(command)
    after, begun = contents(), []
    afresh()
    started = time.time()
    run(command, lambda: begun.append(time.time()))  # now that all is imported
    durations = time.time() - started, time.time() - begun[0]
    tally = dict.fromkeys(["before", "after", "between", "DAMAGED"], 0)
    for kill in range(kills):
        afresh()
        from_begin = kill % 2 == 0
        kill_after(command, chance.uniform(0, durations[from_begin]), from_begin)
        found = contents()
        state = "after" if found == after else "before" if found == before else "between"
        if state != "after":
            run(command)
        is_whole = contents() == after and (state != "between" or name in SEVERAL_RESULTS)
        tally[state if is_whole else "DAMAGED"] += 1
    return tally


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("warehouse", type=Path)
    parser.add_argument("--kills", type=int, default=10, help="for each command")
    parser.add_argument("--only", help="commands, with commas between")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    given, chance, damaged = options.warehouse.resolve(), random.Random(options.seed), 0
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        shutil.copy(given, FILE)
        run(["runs"])  # upgrades an older file
        original, known = shutil.copy(FILE, "original.duckdb"), commands()
        for name in options.only.split(",") if options.only else known:
            tally = trials(original, name, known[name], options.kills, chance)
            print(f"{name:12}", ", ".join(f"{number} {state}" for state, number in tally.items()), flush=True)
            damaged += tally["DAMAGED"]
    sys.exit(bool(damaged))


if __name__ == "__main__":
    main()
