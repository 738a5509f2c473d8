"""The command line: each command parses its arguments, calls one verb and prints."""

import gc
import inspect
import os
import sys
import threading
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Annotated, Any, Literal

import typer
from typer import Argument, Option

from lexhouse import __version__, settings
from lexhouse.api import Warehouse
from lexhouse.errors import LexhouseError
from lexhouse.etl.options import Loading
from lexhouse.runtime.messages import counted, note
from lexhouse.runtime.resources import few_collections

PLAIN: dict[str, Any] = {
    "rich_markup_mode": None,
    "no_args_is_help": True,
    "context_settings": {"help_option_names": ["-h", "--help"], "max_content_width": 110},
}
app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, **PLAIN)
vectors_app = typer.Typer(help="Exchange spaces with other tools, in word2vec's formats.", **PLAIN)

Format = Annotated[Literal["table", "csv", "json"], Option(help="How to print the result.")]
Comparison = Annotated[str | None, Option(help="The comparison. Default: the only one.")]
Inside = Annotated[
    str | None, Option("--in", help="A source, field=value or saved subcorpus. Default: everything.")
]
Name = Annotated[str | None, Option(help="The result's name.")]
Replace = Annotated[bool, Option("--replace", help="Redo a result that has this name.")]
Phrases = Annotated[
    Path | None, Option(help="A file of expressions, one a line, to join into one word each.")
]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Run the jobs on this Dask scheduler.")]
Tests = Annotated[
    list[str] | None,
    Option(help="rg65, mc30, wordsim353, simlex999, rg-cs or a file; repeatable. Default: by language."),
]
TestColumns = Annotated[
    str | None, Option(metavar="W1,W2,SCORE", help="The columns of a test file, by name or number.")
]
Output = Annotated[Path, Option("--output", "-o", help="The file to write.")]
SHARED = {
    "warehouse": Annotated[
        Path | None, Option("--warehouse", "-w", help="Default: $LEXHOUSE_WAREHOUSE, else lexhouse.duckdb.")
    ],
    "threads": Annotated[
        int | None, Option(min=1, help="Default: all that are allowed. With 1, a seed fixes training.")
    ],
    "memory": Annotated[str | None, Option(help="Such as 8GiB. Default: all that is allowed.")],
}
_before_command: dict[str, Any] = {}


def command(
    *kinds: type[settings.Settings], name: str | None = None, group: typer.Typer = app
) -> Callable[[Callable[..., None]], None]:
    """Register `function(warehouse, ..., **options)`, with an option for each field of `kinds`."""

    def register(function: Callable[..., None]) -> None:
        def run(**given: Any) -> None:
            path, threads, memory = (given.pop(key) or _before_command.get(key) for key in SHARED)
            function(Warehouse(path, threads=threads, memory=memory), **given)

        own = [
            each for each in inspect.signature(function).parameters.values() if each.kind != each.VAR_KEYWORD
        ]
        added = [
            inspect.Parameter(key, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
            for key, annotation in (_options(kinds) | SHARED).items()
        ]
        run.__signature__ = inspect.Signature(own[1:] + added)  # type: ignore[attr-defined]
        run.__annotations__ = {each.name: each.annotation for each in own[1:] + added}
        text, _, example = inspect.cleandoc(function.__doc__ or "").rpartition("\n\n")
        group.command(
            name or function.__name__,
            help=f"{text}\n\n\b\nExample: {example}",
            short_help=text.split("\n\n")[0],
        )(run)

    return register


def _options(kinds: tuple[type[settings.Settings], ...]) -> dict[str, Any]:
    """Each is None unless given, so that the default stays stated in one place."""
    options = {}
    for field in {field.name: field for kind in kinds for field in fields(kind)}.values():
        defaults = {
            kind.__name__.lower(): getattr(kind, field.name) for kind in kinds if hasattr(kind, field.name)
        }
        shown = ", ".join(f"{kind} {'none' if value is None else value}" for kind, value in defaults.items())
        if len(set(defaults.values())) == 1:
            shown = "" if field.default in (None, False) else str(field.default)
        flag = settings.flag(field.name)
        declared = f"{flag}/--no-{flag[2:]}" if field.type == bool | None else flag
        help = field.metadata["help"] + (f" Default: {shown}." if shown else "")
        option = Option(declared, help=help, metavar="|".join(field.metadata["among"]) or None)
        options[field.name] = Annotated[field.type | None, option]  # type: ignore[operator]
    return options


def _show(frame: Any, format: str) -> None:
    from lexhouse.report.table import show

    show(frame, format)


def _tell(wh: Warehouse, frame: Any, format: str, text: Callable[..., list[str]], *arguments: Any) -> None:
    """The frame as CSV or JSON, or else the lines of `text(session, *arguments)`."""
    if format != "table":
        return _show(frame, format)
    from lexhouse.report.terminal import tell

    tell(wh.path, text, *arguments)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"lexhouse {__version__}")
        raise typer.Exit


@app.callback()
def _lexhouse(
    warehouse: Annotated[
        Path | None, Option("--warehouse", "-w", help="The file; every command takes it too.")
    ] = None,
    version: Annotated[bool, Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """Which words do two sources use differently, and which semantic space fits a corpus?

    Start with `lexhouse demo`, or with `lexhouse load FILES` and `lexhouse compare A B`.
    """
    _before_command["warehouse"] = warehouse


@command()
def demo(wh: Warehouse, output: Output = Path("report.html")) -> None:
    """Compare two eras of State of the Union addresses, and write a report.

    lexhouse demo"""
    from lexhouse.report import comparison_text

    path = wh.demo(output)
    _tell(wh, None, "table", comparison_text.summary, "demo")
    print(f"\nThe report: {path.resolve()}")


@command(Loading)
def load(
    wh: Warehouse,
    paths: Annotated[list[Path], Argument(help="Files, folders or zip archives.")],
    format: Format = "table",
    **options: Any,
) -> None:
    """Add articles from CSV, TSV, JSON, XLSX, Parquet, CoNLL-U, vertical or text files.

    lexhouse load repubblica.csv giornale.jsonl.gz --lang it"""
    _show(wh.load(paths, **options), format)


@command()
def subcorpus(
    wh: Warehouse,
    name: Annotated[str | None, Argument()] = None,
    where: Annotated[str | None, Option(help="A SQL condition on the articles' columns and fields.")] = None,
    replace: Replace = False,
    format: Format = "table",
) -> None:
    """Save a set of articles under a name, or list the saved ones.

    lexhouse subcorpus early --where "source = 'cnn.com' and published < '2016-01-01'\""""
    _show(wh.subcorpus(name, where, replace=replace), format)


@command()
def stats(
    wh: Warehouse,
    subcorpus: Annotated[str | None, Argument()] = None,
    comparison: Annotated[str | None, Option(help="Describe this comparison's two sides.")] = None,
    by: Annotated[str | None, Option(help="A field, such as source or year.")] = None,
    format: Format = "table",
) -> None:
    """Count articles, tokens and types, for forms and lemmas, with and without function words.

    lexhouse stats --by source"""
    _show(wh.stats(subcorpus, comparison=comparison, by=by, arrow=True), format)


@command()
def boilerplate(
    wh: Warehouse,
    add: Annotated[
        list[str] | None, Option(help="Leave out every line that holds this text; * is any word.")
    ] = None,
    exempt: Annotated[list[str] | None, Option(help="Keep every line that holds this text.")] = None,
    forget: Annotated[list[str] | None, Option(help="Remove a pattern that you added or exempted.")] = None,
    format: Format = "table",
) -> None:
    """Show the page furniture that comparisons leave out, or add or exempt a pattern.

    lexhouse boilerplate --add "Leggi anche\""""
    frame = wh.boilerplate(add=add or (), exempt=exempt or (), forget=forget or ())
    _show(frame.head(40) if format == "table" else frame, format)
    if format == "table" and len(frame) > 40:
        note(f"The first 40 of {len(frame):,} rows. --format csv prints all.")


@command()
def override(
    wh: Warehouse,
    lemmas: Annotated[Path | None, Option(help="A file of forms, each with its lemma.")] = None,
    function_words: Annotated[Path | None, Option(help="A file of words to count as function words.")] = None,
    content_words: Annotated[Path | None, Option(help="A file of words to count as open-class.")] = None,
    lang: Annotated[str | None, Option(help="Default: the warehouse's only language.")] = None,
    clear: Annotated[bool, Option("--clear", help="First remove the language's earlier overrides.")] = False,
    format: Format = "table",
) -> None:
    """Set your own lemmas and function words, or list them.

    lexhouse override --lemmas lemmas.csv"""
    _show(
        wh.override(
            lemmas=lemmas, function_words=function_words, content_words=content_words, lang=lang, clear=clear
        ),
        format,
    )


@command(settings.Alignment)
def align(
    wh: Warehouse, a: str, b: str, name: Name = None,
    keep_boilerplate: Annotated[bool, Option("--keep-boilerplate", help="Keep page furniture.")] = False,
    replace: Replace = False, format: Format = "table", **options: Any,
) -> None:  # fmt: skip
    """Pair the articles of two subcorpora that tell the same story.

    lexhouse align cnn.com foxnews.com --threshold 0.2"""
    from lexhouse.report import comparison_text

    sides = wh.align(a, b, name=name, keep_boilerplate=keep_boilerplate, replace=replace, **options)
    _tell(wh, sides, format, comparison_text.alignment, sides["comparison"][0])


@command(*settings.COMPARE)
def compare(
    wh: Warehouse,
    sides: Annotated[list[str], Argument(help="Two or more of: a source, field=value, a saved subcorpus.")],
    name: Name = None,
    measure: Annotated[
        list[str] | None, Option(help="Also procrustes, local, rsa, overlap or all; repeatable.")
    ] = None,
    phrases: Phrases = None,
    scheduler: Scheduler = None,
    replace: Replace = False,
    format: Format = "table",
    **options: Any,
) -> None:
    """Find the words that two subcorpora use differently; with more, compare every pair.

    lexhouse compare cnn.com foxnews.com"""
    from lexhouse.report import comparison_text

    frame = wh.compare(
        *sides,
        name=name,
        measure=measure or (),
        phrases=phrases,
        scheduler=scheduler,
        replace=replace,
        **options,
    )
    _tell(
        wh,
        frame,
        format,
        comparison_text.summary if len(sides) == 2 else comparison_text.study,
        frame.attrs["name"],
    )


@command()
def explain(
    wh: Warehouse,
    word: str,
    comparison: Comparison = None,
    part: Annotated[
        Literal["overview", "collocates", "neighbors", "lines", "stories"] | None,
        Option(help="Print one table. Default for CSV and JSON: overview."),
    ] = None,
    format: Format = "table",
) -> None:
    """Show how the two sides of a comparison use one word.

    lexhouse explain immigrants"""
    from lexhouse.report import comparison_text

    parts = wh.explain(word, comparison=comparison)
    if part:
        return _show(parts[part], format)
    _tell(wh, parts["overview"], format, comparison_text.explanation, parts)


@command(settings.Calibration)
def calibrate(
    wh: Warehouse,
    comparison: Comparison = None,
    scheduler: Scheduler = None,
    replace: Replace = False,
    format: Format = "table",
    **options: Any,
) -> None:
    """Measure false alarms and power on a comparison's own articles.

    lexhouse calibrate --rounds 10"""
    from lexhouse.report import comparison_text

    frame = wh.calibrate(comparison=comparison, scheduler=scheduler, replace=replace, **options)
    _tell(wh, frame, format, comparison_text.calibration, frame.attrs["name"])


@command(settings.Classification)
def classify(
    wh: Warehouse,
    comparison: Comparison = None,
    replace: Replace = False,
    format: Format = "table",
    **options: Any,
) -> None:
    """Test how well a linear SVM tells a comparison's sides apart.

    lexhouse classify --group-by author"""
    from lexhouse.report import comparison_text

    frame = wh.classify(comparison=comparison, replace=replace, **options)
    _tell(wh, frame, format, comparison_text.classification, frame.attrs["name"])


@command()
def distances(
    wh: Warehouse,
    words: Annotated[list[str] | None, Argument(help="Default: both sides' top 100.")] = None,
    comparison: Comparison = None,
    format: Format = "table",
) -> None:
    """List the distances between words before and after a comparison's update.

    lexhouse distances tax spending debt"""
    _show(wh.distances(words or (), comparison=comparison), format)


@command(settings.Words, *settings.METHODS.values())
def train(
    wh: Warehouse,
    method: Annotated[str, Argument(help="skipgram, hal, coals, lsa or ppmi.")],
    name: Annotated[str | None, Option(help="The space's name. Default: the method's.")] = None,
    subcorpus: Inside = None,
    update: Annotated[
        str | None,
        Option(metavar="SPACE", help="Train on from this skip-gram space, for 5 epochs by default."),
    ] = None,
    phrases: Phrases = None,
    replace: Replace = False,
    format: Format = "table",
    **options: Any,
) -> None:
    """Build a semantic space.

    lexhouse train coals --name coals-400 --unit lemma --dimensions 400"""
    _show(
        wh.train(
            method, name=name, subcorpus=subcorpus, update=update, phrases=phrases, replace=replace, **options
        ),
        format,
    )


@command()
def neighbors(
    wh: Warehouse,
    word: str,
    space: Annotated[list[str] | None, Option(help="A space; repeatable. Default: the only one.")] = None,
    comparison: Annotated[str | None, Option(help="Show this comparison's spaces before and after.")] = None,
    k: Annotated[int, Option("-k", help="How many.")] = 10,
    format: Format = "table",
) -> None:
    """List a word's nearest words, for several spaces side by side.

    lexhouse neighbors border --space hal --space coals"""
    from lexhouse.report import terminal

    frame = wh.neighbors(word, space=space or (), comparison=comparison, k=k, arrow=True)
    _tell(wh, frame, format, terminal.neighbors, frame)


@command()
def expand(
    wh: Warehouse,
    query: str,
    space: Annotated[str | None, Option(help="Default: the only one.")] = None,
    k: Annotated[int, Option("-k", help="Related terms for each word.")] = 5,
    format: Annotated[
        Literal["table", "csv", "json", "lucene"], Option(help="How to print the result.")
    ] = "table",
) -> None:
    """Expand a query with weighted related terms. --format lucene prints it for a search engine.

    lexhouse expand "border wall" --format lucene"""
    from lexhouse.report.export.lucene import lucene
    from lexhouse.report.table import say

    frame = wh.expand(query, space=space, k=k, arrow=True)
    say(lucene(frame)) if format == "lucene" else _show(frame, format)


@command()
def evaluate(
    wh: Warehouse,
    spaces: Annotated[list[str] | None, Argument(help="Default: all.")] = None,
    test: Tests = None,
    test_columns: TestColumns = None,
    format: Format = "table",
) -> None:
    """Score spaces against human judgements of similarity.

    lexhouse evaluate hal coals --test wordsim353"""
    from lexhouse.report import evaluation_text

    frame = wh.evaluate(*spaces or (), test=test or (), test_columns=test_columns)
    _tell(wh, frame, format, evaluation_text.evaluations, frame["run_id"].tolist(), True)


@command()
def grid(
    wh: Warehouse,
    preset: Annotated[str | None, Option(help="quick (the default) or krcmar.")] = None,
    config: Annotated[Path | None, Option(help="A TOML file of spaces.")] = None,
    subcorpus: Inside = None,
    test: Tests = None,
    test_columns: TestColumns = None,
    prefix: Annotated[str, Option(help="Put this before every space's name.")] = "",
    keep_vectors: Annotated[
        bool, Option("--keep-vectors", help="Store the vectors too, not only the scores.")
    ] = False,
    scheduler: Scheduler = None,
    replace: Replace = False,
    format: Format = "table",
) -> None:
    """Build and score many spaces, to see which suits the corpus.

    lexhouse grid --preset krcmar --test rg-cs"""
    from lexhouse.report import evaluation_text

    frame = wh.grid(
        preset=preset, config=config, subcorpus=subcorpus, test=test or (), test_columns=test_columns,
        prefix=prefix, keep_vectors=keep_vectors, scheduler=scheduler, replace=replace,
    )  # fmt: skip
    _tell(wh, frame, format, evaluation_text.evaluations, frame["run_id"].tolist(), False)


@command()
def kwic(
    wh: Warehouse,
    query: Annotated[str, Argument(help="A word or phrase. * is any letters; OR joins alternatives.")],
    subcorpus: Inside = None,
    width: Annotated[int, Option(help="Tokens on each side.")] = 8,
    unit: Annotated[Literal["form", "lemma"], Option(help="What to match.")] = "form",
    sample: Annotated[int | None, Option(help="Show this many lines, drawn at random.")] = None,
    sort: Annotated[Literal["left", "right"] | None, Option(help="Sort by the words on this side.")] = None,
    seed: Annotated[int, Option(help="Seed of the sample.")] = 1,
    format: Format = "table",
) -> None:
    """Show a word or phrase in context.

    lexhouse kwic "illegal immigra*" --in foxnews.com --sample 20"""
    lines = wh.kwic(
        query, subcorpus=subcorpus, width=width, unit=unit, sample=sample, sort=sort, seed=seed, arrow=True
    )
    _show(lines, format)


@command()
def sql(
    wh: Warehouse,
    query: str,
    write: Annotated[bool, Option("--write", help="Allow changes.")] = False,
    format: Format = "table",
) -> None:
    """Run a SQL query.

    lexhouse sql "from frequencies where word = 'border' order by n desc limit 10\""""
    _show(wh.sql(query, write=write, arrow=not write), format)  # only a frame tells how many rows changed


@command()
def export(
    wh: Warehouse,
    what: Annotated[str, Argument(metavar="TABLE|QUERY")],
    output: Output,
    comparison: Annotated[str | None, Option(help="Keep only this comparison's rows.")] = None,
) -> None:
    """Write a table or query to .csv, .tsv, .json, .parquet, .xlsx, .md or .tex.

    lexhouse export findings -o findings.csv"""
    note(f"Wrote {counted(wh.export(what, output, comparison=comparison), 'row')} to {output}.")


app.add_typer(vectors_app, name="vectors")


@command(name="export", group=vectors_app)
def export_vectors(wh: Warehouse, space: str, file: Path) -> None:
    """Write a dense space: binary if the name ends in .bin, else text.

    lexhouse vectors export skipgram vectors.bin"""
    note(f"Wrote {wh.export_vectors(space, file)}.")


@command(name="import", group=vectors_app)
def import_vectors(
    wh: Warehouse, space: str, file: Path,
    limit: Annotated[int | None, Option(min=1, help="Read only this many words.")] = None,
    replace: Replace = False, format: Format = "table",
) -> None:  # fmt: skip
    """Store pretrained vectors as a space.

    lexhouse vectors import fasttext cc.cs.300.vec.gz --limit 200000"""
    _show(wh.import_vectors(space, file, limit=limit, replace=replace), format)


@command()
def plot(
    wh: Warehouse,
    kind: Annotated[str, Argument(help=", ".join(settings.PLOTS) + ".")],
    output: Output,
    comparison: Comparison = None,
    study: Annotated[str | None, Option(help="For sources: the study. Default: the only one.")] = None,
    test: Annotated[
        str | None, Option(help="For omissions and pairs: the test. Default: the latest.")
    ] = None,
    space: Annotated[list[str] | None, Option(help="For omissions and pairs: the spaces to show.")] = None,
    words: Annotated[str | None, Option(help="For the distances: words, with commas between.")] = None,
) -> None:
    """Draw a figure to .png, .svg or .pdf.

    lexhouse plot differences -o differences.pdf"""
    listed = [word.strip() for word in words.split(",")] if words else []
    path = wh.plot(
        kind, output, comparison=comparison, study=study, test=test, space=space or (), words=listed
    )
    note(f"Wrote {path}.")


@command()
def report(wh: Warehouse, output: Output = Path("report.html"), comparison: Comparison = None) -> None:
    """Write one HTML page to explore and to send.

    lexhouse report -o cnn-fox.html"""
    print(wh.report(output, comparison=comparison).resolve())


@command()
def runs(wh: Warehouse, format: Format = "table") -> None:
    """List the commands that wrote something, and which results are stale.

    lexhouse runs --format json"""
    frame = wh.runs()
    _show(frame.drop(columns=["settings", "versions"]) if format == "table" else frame, format)


@command()
def rename(wh: Warehouse, old: str, new: str, format: Format = "table") -> None:
    """Rename a source, or merge it into another.

    lexhouse rename "Italy - Il Giornale" "Il Giornale\""""
    _show(wh.rename(old, new), format)


@command()
def drop(
    wh: Warehouse,
    name: str,
    kind: Annotated[
        str | None, Option(help="source, subcorpus, space, comparison, alignment or study.")
    ] = None,
    force: Annotated[
        bool, Option("--force", help="Go ahead, though articles or other results are affected.")
    ] = False,
    format: Format = "table",
) -> None:
    """Remove a source, subcorpus or result, after naming what depends on it.

    lexhouse drop cnn.com-vs-foxnews.com"""
    _show(wh.drop(name, kind=kind, force=force), format)


@command()
def compact(wh: Warehouse, format: Format = "table") -> None:
    """Shrink the file after drops.

    lexhouse compact"""
    _show(wh.compact(), format)


def main() -> None:
    """Run the command in a second thread, so that Ctrl-C is answered even inside a long native call."""
    status: list[Any] = [1]

    def run() -> None:
        try:
            for argument in sys.argv[1:]:
                argument.encode()
            with few_collections():
                try:
                    app(prog_name="lexhouse")
                finally:
                    gc.freeze()  # spares the interpreter a last search on its way out
        except SystemExit as leaving:
            status[0] = leaving.code or 0
        except LexhouseError as error:
            note(str(error))
        except UnicodeEncodeError as error:
            note(f"{error.object!a} is not valid text. Set the terminal's encoding to UTF-8.")
        except MemoryError:
            note("Out of memory. Use a smaller subcorpus, or state what there is with --memory.")

    sys.stdout.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    worker = threading.Thread(target=run, daemon=True)
    try:
        worker.start()
        while worker.is_alive():
            worker.join(0.2)
        sys.stdout.flush()
    except BrokenPipeError:
        os._exit(0)
    except KeyboardInterrupt:
        from lexhouse.runtime.atomic import discard_scratch

        discard_scratch()
        show_cursor = "\n\x1b[?25h" if sys.stderr.isatty() else ""
        os.write(2, f"{show_cursor}Interrupted. Finished work is kept, and nothing is half done.\n".encode())
        os._exit(130)  # an open transaction dies with the process
    sys.exit(status[0])
