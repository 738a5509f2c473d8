"""Every feature through the command line, Python and SQL, beside `plain.py`.

The ratio is of whole processes. Python and SQL are timed inside one process that has done its imports.
`--corpus demo` takes the demo's speeches.
"""

import contextlib
import io
import tempfile
from pathlib import Path

import duckdb
from common import command, header, parser, process, row, timed

import lexhouse
from lexhouse.analysis.similarity import built_in
from lexhouse.etl.demo import speeches
from lexhouse.warehouse.settings import flag

PLAIN = Path(__file__).with_name("plain.py")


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
        ("align", "align", [a, b], {}, None, ["align", a, b]),
        ("compare", "compare", [a, b], {}, None, ["compare", a, b]),
        ("explain", "explain", [word], {}, f"from typical_lines('{a}-vs-{b}', ['{word}'])", None),
        ("classify", "classify", [], {}, None, ["classify"]),
        (f"skip-gram, {epochs} epochs", "train", ["skipgram"], {"epochs": epochs}, None, ["skipgram", epochs]),
        *((method, "train", [method], {}, None, ["counted", method]) for method in ("hal", "coals", "ppmi")),
        ("lsa", "train", ["lsa"], {}, None, ["lsa"]),
        ("neighbors", "neighbors", [word], {"space": "skipgram"}, near("skipgram"), ["neighbors", word]),
        ("neighbors, sparse", "neighbors", [word], {"space": "hal"}, near("hal"), ["sparse_neighbors"]),
        ("expand", "expand", [word], {"space": "skipgram"}, None, ["neighbors", word]),
        ("evaluate", "evaluate", ["skipgram"], {"test": test}, None, ["evaluate", folder / "pairs.tsv"]),
        ("plot", "plot", ["differences"], {"output": folder / "f.png"} | comparison, None, None),
        ("report", "report", [], {"output": folder / "r.html"} | comparison, None, None),
    ]  # fmt: skip


def main():
    options = parser(__doc__)
    options.add_argument("--sides", nargs=2, required=True, help="Two sources.")
    options.add_argument("--word", required=True)
    options.add_argument("--test", default="wordsim353")
    options.add_argument("--epochs", type=int, default=2, help="For the skip-gram on the whole corpus.")
    options.add_argument("--skip", nargs="+", default=[], help="Steps of plain.py to leave out.")
    given = options.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder, corpus = Path(scratch), [str(Path(each).resolve()) for each in given.corpus]
        if given.corpus == ["demo"]:
            speeches().to_parquet(folder / "demo.parquet")
            corpus = [str(folder / "demo.parquet")]
        (folder / "pairs.tsv").write_text(
            "".join(f"{a}\t{b}\t{score}\n" for a, b, score in built_in(given.test).pairs)
        )
        path, twin, totals = folder / "cli.duckdb", lexhouse.open(folder / "python.duckdb"), {}
        header("Step", "Command, s", "GiB", "Python, s", "SQL, s", "Plain script, s", "Ratio")
        row("--help", *command(path, "--help"), "", "", "", "")
        for label, verb, arguments, named, query, plain in features(
            corpus, *given.sides, given.word, given.test, given.epochs, folder
        ):
            seconds, peak = command(
                path, verb, *arguments, *(each for key, value in named.items() for each in (flag(key), value))
            )
            with contextlib.redirect_stderr(io.StringIO()):
                in_python = timed(lambda: getattr(twin, verb)(*arguments, **named))[0]  # noqa: B023
            in_sql = theirs = ""
            if query:
                with duckdb.connect(path, read_only=True) as client:
                    in_sql = timed(lambda: client.sql(query).fetchall())[0]  # noqa: B023
            if plain and plain[0] not in given.skip:
                theirs = process(PLAIN, plain[0], folder, *plain[1:])[0]
            row(label, seconds, peak, in_python, in_sql, theirs, theirs and theirs / seconds)
            totals[label] = seconds, theirs
        if totals["compare"][1]:
            ours = sum(totals[step][0] for step in ("load", "align", "compare"))
            theirs = totals["load"][1] + totals["compare"][1]
            row("files to hotspots", ours, "", "", "", theirs, theirs / ours)


if __name__ == "__main__":
    main()
