"""Every verb through the command line, Python, SQL and the browser, beside a plain script and pycorpdiff.

    python benchmarks/speed.py demo verse=verse.vert.gz news=allsides/ --only compare trend

The ratio is of whole processes, against the faster of the other two. Python and SQL are timed inside one process.
SQL and the browser read what a command has stored, where it stores anything. senses.py times `senses`.
"""

import argparse
import contextlib
import io
import math
import tempfile
import tomllib
from functools import cached_property, partial
from importlib.util import find_spec
from itertools import combinations
from pathlib import Path

import duckdb
from browser import new_tab, served, visit
from common import attempt, command, copy_warehouse, header, process, ratio, row, seconds_of, timed, typical
from steps import IS_UNDONE, READS, Corpus, Step, all_steps, chosen_steps, comparing_name, saving_steps

import lexhouse
from lexhouse.analysis.evaluation.similarity import built_in
from lexhouse.etl.demo import speeches

HERE = Path(__file__).resolve().parent
COLUMNS = [
    "Command, s",
    "GiB",
    "Python, s",
    "SQL, s",
    "Browser, s",
    "Plain script, s",
    "pycorpdiff, s",
    "Ratio",
]


class Bench(contextlib.ExitStack):
    """One corpus's warehouse in a folder, and the ways to time a step on it. Each way gives a table's cell."""

    def __init__(self, folder, given):
        super().__init__()
        self.folder, self.given = folder, given
        self.path, self.before, self.twin = (
            folder / f"{name}.duckdb" for name in ("cli", "before", "python")
        )

    def reset(self, step, path):
        """Give a step that writes the warehouse as it was, or it would reuse its own result."""
        if step.effect != READS:
            copy_warehouse(self.before, path)

    def in_command(self, step):
        """(seconds, peak GiB)."""
        work = partial(command, self.path, *step.command_line())
        return attempt(lambda: typical(work, partial(self.reset, step, self.path))) or ("failed", "")

    def in_python(self, step):
        path = self.path if step.effect == READS else self.twin

        def work():
            with contextlib.redirect_stderr(io.StringIO()):
                verb = getattr(lexhouse.open(path), step.verb)
                return timed(lambda: verb(*step.arguments, **step.options))

        return seconds_of(work, partial(self.reset, step, path))

    def in_sql(self, step):
        def work():
            with duckdb.connect(self.path, read_only=True) as client:
                return timed(lambda: client.sql(step.query).fetchall())

        return seconds_of(work)

    @cached_property
    def app(self):
        """A tab and the app's address."""
        return self.enter_context(new_tab()), self.enter_context(served(self.path))

    def in_browser(self, step):
        return seconds_of(lambda: visit(self.app[0], self.app[1] + step.page))

    def in_script(self, script, name, *arguments):
        return seconds_of(lambda: process(HERE / f"{script}.py", name, self.folder, *arguments))

    def measure(self, step):
        """Print the step's row. Returns our seconds and the plain script's."""
        given = self.given
        if step.effect != READS:
            copy_warehouse(self.path, self.before)
        seconds, peak = self.in_command(step)
        python = self.in_python(step) if peak and seconds < given.python_under else ""
        sql = self.in_sql(step) if step.query else ""
        page = self.in_browser(step) if step.page is not None and not given.no_browser else ""
        if step.effect == IS_UNDONE:
            self.reset(step, self.path)
        plain = peer = ""
        if step.plain and step.name not in given.no_plain:
            plain = self.in_script(*step.plain)
            if step.has_peer:
                peer = self.in_script("peer", *step.plain[1:]) if find_spec("pycorpdiff") else "not installed"
        row(step.name, seconds, peak, python, sql, page, plain, peer, ratio([plain, peer], seconds))
        return seconds, plain


def files_of(path, folder):
    """A file, or those of a folder; without a path, the demo's speeches."""
    if not path:
        speeches().to_parquet(folder / "demo.parquet")
        return [str(folder / "demo.parquet")]
    return sorted(map(str, Path(path).resolve().glob("*"))) or [str(Path(path).resolve())]


def write_inputs(corpus, folder):
    words = [corpus.word, *",".join(corpus.poles).split(",")]
    own = [(*pair, number) for number, pair in enumerate(combinations(words, 2))]
    pairs = built_in(corpus.test).pairs if corpus.test else own
    (folder / "pairs.tsv").write_text("".join(f"{a}\t{b}\t{score}\n" for a, b, score in pairs), "utf-8")
    (folder / "grid.toml").write_text('[[spaces]]\nmethod = ["hal", "coals", "ppmi", "lsa"]')
    (folder / "lemmas.csv").write_text(f"form,lemma\n{corpus.word},other\n", "utf-8")


def total(cells):
    return sum(cells) if all(isinstance(each, float) for each in cells) else ""


def measure(name, path, settings, folder, given):
    """Print a table for one corpus."""
    corpus = Corpus(files_of(path, folder), **settings)
    write_inputs(corpus, folder)
    steps = all_steps(corpus, folder, given.epochs)
    if not path:
        steps.insert(0, Step("demo", "demo", [], {"output": folder / "r.html"}, IS_UNDONE))
    header(name, *COLUMNS)
    times = {}
    with Bench(folder, given) as bench:
        row("--help", *typical(lambda: command(bench.path, "--help")), *[""] * 6)
        for step in chosen_steps(steps, given.only, given.skip):
            times[step.name] = bench.measure(step)
            for number, pair in enumerate(corpus.pairs):
                if step.name == comparing_name(number):  # the plain comparison needs no saved sides
                    ours = total([times[each][0] for each in ("load", *saving_steps(pair), step.name)])
                    plain = total([times[each][1] for each in ("load", step.name)])
                    label = f"files to hotspots: {' and '.join(pair)}"
                    row(label, ours, "", "", "", "", plain, "", ratio([plain], ours))
    if given.keep:
        given.keep.mkdir(parents=True, exist_ok=True)
        copy_warehouse(bench.path, given.keep / f"{name}.duckdb")


def main():
    options = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add, names = options.add_argument, {"nargs": "+", "default": [], "metavar": "STEP"}
    add(
        "corpora",
        nargs="*",
        default=["demo"],
        metavar="NAME=PATH",
        help="A file or folder. The demo has no path.",
    )
    add(
        "--settings", type=Path, default=HERE / "corpora.toml", help="What to ask of the corpus of each name."
    )
    add("--only", **names, help="Run only these steps, and those that they need.")
    add("--skip", **names, help="Leave out these steps, unless another needs them.")
    add("--no-plain", **names, help="Leave out the plain script and the peer of these steps.")
    add("--python-under", type=float, default=math.inf, metavar="SECONDS",
        help="Repeat in Python only the commands that took less; 0 repeats none.")  # fmt: skip
    add("--no-browser", action="store_true")
    add("--epochs", type=int, default=2, help="For the step skipgram.")
    add(
        "--keep",
        type=Path,
        metavar="FOLDER",
        help="Leave each warehouse here as NAME.duckdb, as for pages.py.",
    )
    given = options.parse_args()
    settings = tomllib.loads(given.settings.read_text("utf-8"))
    known = {step.name for each in settings.values() for step in all_steps(Corpus([], **each), HERE, 1)}
    if unknown := {*given.only, *given.skip, *given.no_plain} - known - {"demo"}:
        options.error(
            f"There is no step {', '.join(sorted(unknown))}. Choose from: {' '.join(sorted(known))}"
        )
    corpora = [each.partition("=")[::2] for each in given.corpora]
    for name, path in corpora:
        if name not in settings or not (Path(path).exists() if path else name == "demo"):
            options.error(
                f"Give {name} as NAME=PATH, with a path that exists and one of: {', '.join(settings)}"
            )
    for name, path in corpora:
        with tempfile.TemporaryDirectory() as scratch:
            attempt(partial(measure, name, path, settings[name], Path(scratch), given))


if __name__ == "__main__":
    main()
