"""Every feature through the command line, Python and SQL, beside `plain.py`, on each corpus.

The ratio is of whole processes. Python and SQL are timed inside one process that has done its imports.
"""

import argparse
import contextlib
import io
import tempfile
from pathlib import Path

import duckdb
from common import command, header, process, row, timed

import lexhouse
from lexhouse.analysis.evaluation.similarity import built_in
from lexhouse.etl.demo import speeches
from lexhouse.settings import flag

PLAIN = Path(__file__).with_name("plain.py")
DEMO = ["demo", "nation", "wordsim353", "1901-1960", "1961-today"]


def features(corpus, a, b, word, test, epochs, folder):
    """(label, verb, arguments, options, SQL, plain.py's step and arguments)."""
    counts, pairs = (f"from {view} where word = '{word}'" for view in ("frequencies", "cooccurrences"))
    near = f"from neighbors('{{}}', '{word}', 10)".format
    comparison = {"comparison": f"{a}-vs-{b}"}
    return [
        ("load", "load", corpus, {}, None, ["load", *corpus]),
        ("stats", "stats", [], {}, "from corpus_stats", ["stats"]),
        ("one word's frequencies", "sql", [counts], {}, counts, ["frequency", word]),
        ("one word's cooccurrences", "sql", [pairs], {}, pairs, ["cooccurrences", word]),
        ("kwic", "kwic", [word], {}, f"from kwic('{word}', 8)", ["kwic", word]),
        ("export frequencies", "export", ["frequencies"], {"output": folder / "f.csv"}, None, ["export"]),
        ("align", "align", [a, b], {"name": "aligned"}, None, ["align", a, b]),
        ("compare", "compare", [a, b], {}, None, ["compare", a, b]),
        ("compare, Procrustes", "compare", [a, b], {"measure": "procrustes"}, None, ["procrustes"]),
        ("compare, the other measures", "compare", [a, b], {"measure": "all"}, None, None),
        ("calibrate, 1 round", "calibrate", [], {"rounds": 1}, None, None),
        ("distances", "distances", [], {}, "from word_distances", None),
        ("explain", "explain", [word], {}, f"from typical_lines('{a}-vs-{b}', ['{word}'])", None),
        ("classify", "classify", [], {}, None, ["classify"]),
        (f"skip-gram, --epochs {epochs}", "train", ["skipgram"], {"epochs": epochs}, None, ["skipgram", epochs]),
        *((method, "train", [method], {}, None, ["counted", method]) for method in ("hal", "coals", "ppmi")),
        ("lsa", "train", ["lsa"], {}, None, ["lsa"]),
        ("neighbors", "neighbors", [word], {"space": "skipgram"}, near("skipgram"), ["neighbors", word]),
        ("neighbors, sparse", "neighbors", [word], {"space": "hal"}, near("hal"), ["sparse_neighbors"]),
        ("expand", "expand", [word], {"space": "skipgram"}, None, ["neighbors", word]),
        ("evaluate", "evaluate", ["skipgram"], {"test": test}, None, ["evaluate", folder / "pairs.tsv"]),
        ("grid of 4", "grid", [], {"config": folder / "grid.toml", "test": test}, None, ["grid"]),
        ("plot", "plot", ["differences"], {"output": folder / "f.png"} | comparison, None, None),
        ("report", "report", [], {"output": folder / "r.html"} | comparison, None, None),
    ]  # fmt: skip


def measure(folder, source, word, test, sides, given):
    """Print a table for one corpus."""
    path, twin = folder / "cli.duckdb", lexhouse.open(folder / "python.duckdb")
    corpus = sorted(map(str, Path(source).resolve().glob("*"))) or [str(Path(source).resolve())]
    if source == "demo":
        corpus = [str(folder / "demo.parquet")]
        speeches().to_parquet(corpus[0])
    (folder / "pairs.tsv").write_text("".join(f"{a}\t{b}\t{score}\n" for a, b, score in built_in(test).pairs))
    (folder / "grid.toml").write_text('[[spaces]]\nmethod = ["hal", "coals", "ppmi", "lsa"]')
    header(Path(source).name, "Command, s", "GiB", "Python, s", "SQL, s", "Plain script, s", "Ratio")
    row("--help", *command(path, "--help"), "", "", "", "")
    times = {}
    for label, verb, arguments, named, query, plain in features(
        corpus, *sides[:2], word, test, given.epochs, folder
    ):
        flags = (each for key, value in named.items() for each in (flag(key), value))
        seconds, peak = command(path, verb, *arguments, *flags)
        with contextlib.redirect_stderr(io.StringIO()):
            in_python = timed(lambda: getattr(twin, verb)(*arguments, **named))[0]  # noqa: B023
        in_sql = theirs = ""
        if query:
            with duckdb.connect(path, read_only=True) as client:
                in_sql = timed(lambda: client.sql(query).fetchall())[0]  # noqa: B023
        if plain and plain[0] not in given.skip:
            theirs = process(PLAIN, plain[0], folder, *plain[1:])[0]
        row(label, seconds, peak, in_python, in_sql, theirs, theirs and theirs / seconds)
        times[label] = seconds, theirs
    for number, pair in enumerate(zip(sides[::2], sides[1::2], strict=True)):
        ours, theirs = times["compare"]
        if number:
            ours, theirs = command(path, "compare", *pair)[0], process(PLAIN, "compare", folder, *pair)[0]
        ours, theirs = ours + times["load"][0], theirs + times["load"][1]
        row(f"files to hotspots: {' and '.join(pair)}", ours, "", "", "", theirs, theirs / ours)


def main():
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument(
        "--corpus", nargs="+", action="append", default=[DEMO], metavar="PATH WORD TEST A B",
        help="A file or folder, a word to look up, a built-in test and two sources; repeatable. "
        "Further pairs of sides are timed only from files to hotspots. The demo always comes first.",
    )  # fmt: skip
    options.add_argument("--epochs", type=int, default=2, help="For the skip-gram on the whole corpus.")
    options.add_argument("--skip", nargs="+", default=[], help="Later steps of plain.py to leave out.")
    given = options.parse_args()
    for source, word, test, *sides in given.corpus:
        with tempfile.TemporaryDirectory() as scratch:
            measure(Path(scratch), source, word, test, sides, given)


if __name__ == "__main__":
    main()
