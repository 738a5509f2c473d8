"""The verbs. Only here do the packages meet, and each is imported when it is first needed."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import combinations
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lexhouse import settings
from lexhouse.errors import LexhouseError, unknown
from lexhouse.etl.options import Loading
from lexhouse.runtime.resources import few_collections, limited, parse_size

if TYPE_CHECKING:
    from pandas import DataFrame
    from pyarrow import Table

    from lexhouse.analysis.evaluation.similarity import SimilarityTest
    from lexhouse.warehouse.database import Database
    from lexhouse.warehouse.session import Session

File = str | os.PathLike[str]
Names = str | Sequence[str]


class Warehouse:
    """A warehouse file. Options are the command line's, with underscores: `min_count=5`, `align=False`.

    Where a verb takes `arrow`, that gives a PyArrow table in place of a data frame.
    """

    def __init__(
        self, path: File | None = None, *, memory: str | None = None, threads: int | None = None
    ) -> None:
        self.path = (
            Path(path or os.environ.get("LEXHOUSE_WAREHOUSE") or "lexhouse.duckdb").expanduser().resolve()
        )
        self._memory, self._threads = parse_size(memory) if memory else None, threads

    def __repr__(self) -> str:
        return f"lexhouse.open({str(self.path)!r})"

    # The corpus

    def load(self, *paths: File | Sequence[File], threads: int | None = None, **options: Any) -> DataFrame:
        """Add the articles of files or folders, creating the warehouse if need be. A row per file."""
        from lexhouse.etl.load import load

        with few_collections(), self._limits(threads) as database:
            files = [Path(path) for each in paths for path in _listed(each)]
            return load(database, files, settings.only(Loading, options, "load"))

    def subcorpus(
        self, name: str | None = None, where: str | None = None, *, replace: bool = False
    ) -> DataFrame:
        """Save the articles that meet a SQL condition under a name. Without one, list what is saved."""
        from lexhouse.warehouse import subcorpora

        if where is not None:
            with self._writing() as session:
                subcorpora.save(session, name or "", where, replace)
        with self._reading() as session:
            return subcorpora.listing(session, name)

    def stats(
        self,
        subcorpus: str | None = None,
        *,
        comparison: str | None = None,
        by: str | None = None,
        arrow: bool = False,
    ) -> DataFrame | Table:
        """Articles, tokens and types, for forms and lemmas, with and without function words."""
        from lexhouse.warehouse import readings

        with self._reading() as session:
            return readings.stats(session, subcorpus, comparison, by, arrow)

    def boilerplate(self, *, add: Names = (), exempt: Names = (), forget: Names = ()) -> DataFrame:
        """What comparisons leave out. A line with a pattern of `add` goes, and one of `exempt` stays."""
        if add or exempt or forget:
            from lexhouse.etl.boilerplate.spans import set_patterns

            with self._writing() as session:
                set_patterns(session, _listed(add), _listed(exempt), _listed(forget))
        return self._frame("from boilerplate order by tokens desc, source, pattern")

    def override(
        self, *, lemmas: File | None = None, function_words: File | None = None,
        content_words: File | None = None, lang: str | None = None, clear: bool = False,
    ) -> DataFrame:  # fmt: skip
        """Lay lemmas and word classes from files over the forms. Returns all overrides."""
        if lemmas or function_words or content_words or clear:
            from lexhouse.etl.overrides import override

            with self._writing() as session:
                override(
                    session, lang, _path(lemmas), _path(function_words), _path(content_words), clear=clear
                )
        return self._frame(
            """select lang, form, lemma, null as is_open_class from lemma_overrides
               union all select lang, word, null, is_open_class from class_overrides order by all"""
        )

    # Two sources

    def align(
        self, a: str, b: str, *, name: str | None = None, keep_boilerplate: bool = False,
        replace: bool = False, threads: int | None = None, **options: Any,
    ) -> DataFrame:  # fmt: skip
        """Pair the articles that tell the same story. Returns the rows of `alignment_sides`."""
        from lexhouse.etl import alignment
        from lexhouse.warehouse import subcorpora

        with self._limits(threads) as database:
            with database.read() as session:
                a, b = subcorpora.resolve_sides(session, [a, b])
                run = alignment.plan(session, a, b, name or f"{a}-vs-{b}", options, keep_boilerplate, replace)
            settings.refuse_others(options, "align", settings.Alignment)
            if (aligned := alignment.align(database, run)).tables:
                with database.write() as session:
                    aligned.store(session)
        return self._frame("from alignment_sides where comparison = ? order by side", run.name)

    def compare(
        self, *sides: str, name: str | None = None, measure: Names = (), phrases: File | None = None,
        scheduler: str | None = None, replace: bool = False, threads: int | None = None, **options: Any,
    ) -> DataFrame:  # fmt: skip
        """Which words two subcorpora use differently: the rows of `differences`, the main list first.

        With more than two, every pair is compared, and the rows are those of `source_distances`.
        Either way, the result's name is in the frame's `attrs["name"]`.
        """
        from lexhouse.analysis.contexts import comparison, study
        from lexhouse.etl import alignment
        from lexhouse.warehouse import lookup, subcorpora

        threads, measures = threads or self._threads, settings.measures(_listed(measure))
        if len(sides) > 2 and options.get("align") is None:
            options["align"] = False  # each pair would keep other articles, so distances would not compare
        recipe = comparison.Recipe.take(options | {"phrases": self._phrases(phrases)})
        settings.refuse_others(options, "compare", *settings.COMPARE)
        with self._limits(threads) as database:
            with database.read() as session:
                names, pairs = subcorpora.resolve_sides(session, sides), []
                for a, b in combinations(names, 2):
                    called = name if name and len(names) == 2 else f"{name + '.' if name else ''}{a}-vs-{b}"
                    own = alignment.plan(
                        session,
                        a,
                        b,
                        called,
                        dict(options),
                        recipe.comparing.keep_boilerplate,
                        replace,
                        inherit=True,
                    )
                    aligns = recipe.comparing.align is not False
                    extra = {key: own.settings[key] if aligns else None for key in ("days", "threshold")}
                    run = comparison.plan(
                        session, a, b, called, recipe, extra | {"threads": threads}, replace
                    )
                    pairs.append(study.Pair(run, partial(alignment.align, database, own) if aligns else None))
            study.compare_pairs(database, pairs, recipe, scheduler)
            made = [str(pair.run.name) for pair in pairs]
            for each in made if measures else ():
                with database.read() as session:
                    about = lookup.describe_comparison(session, each)
                comparison.add_measures(database, about, measures)
            if len(made) > 1:
                study.store_distances(database, name := name or "-vs-".join(names), made)
                return self._named("from source_distances where study = ? order by a, b", name)
        return self._named("from differences where comparison = ? order by rank, q, z desc, word", made[0])

    def explain(self, word: str, *, comparison: str | None = None) -> dict[str, DataFrame]:
        """A word in a comparison: `overview`, `collocates`, `neighbors`, `lines` and `stories`."""
        from lexhouse.warehouse import readings

        with self._reading() as session:
            return readings.explain(session, word, comparison)

    def calibrate(
        self, *, comparison: str | None = None, scheduler: str | None = None, replace: bool = False,
        threads: int | None = None, **options: Any,
    ) -> DataFrame:  # fmt: skip
        """False alarms and power on the comparison's own articles: the rows of `calibrations`."""
        from lexhouse.analysis.contexts.calibration import calibrate

        about = self._comparison(comparison)
        with self._limits(threads) as database:
            calibrate(
                database, about, settings.only(settings.Calibration, options, "calibrate"), scheduler, replace
            )
        order = "method, change = 'none' desc, change desc, size, band_from"
        return self._named(f"from calibrations where comparison = ? order by {order}", about["comparison"])

    def classify(
        self,
        *,
        comparison: str | None = None,
        replace: bool = False,
        threads: int | None = None,
        **options: Any,
    ) -> DataFrame:
        """How well a linear SVM tells the sides apart: the rows of `classifications`."""
        from lexhouse.analysis.contexts.classification import classify

        about = self._comparison(comparison)
        with self._limits(threads) as database:
            classify(database, about, settings.only(settings.Classification, options, "classify"), replace)
        return self._named("from classifications where comparison = ? order by fold", about["comparison"])

    def distances(self, words: Names = (), *, comparison: str | None = None) -> DataFrame:
        """Cosine distances before and after the update, between the top words or between `words`."""
        from lexhouse.warehouse import readings

        with self._reading() as session:
            return readings.distances(session, _listed(words), comparison)

    # Spaces

    def train(
        self, method: str, *, name: str | None = None, subcorpus: str | None = None,
        update: str | None = None, phrases: File | None = None, replace: bool = False,
        threads: int | None = None, **options: Any,
    ) -> DataFrame:  # fmt: skip
        """Build a space by skipgram, hal, coals, lsa or ppmi. Returns its row of `spaces`."""
        from lexhouse.analysis.spaces.training import train

        threads, listed = threads or self._threads, self._phrases(phrases)
        with self._limits(threads) as database:
            made = train(
                database, method.lower(), name or method.lower(), subcorpus, options,
                update=update, phrases=listed, threads=threads, replace=replace,
            )  # fmt: skip
        return self._space(made)

    def neighbors(
        self, word: str, *, space: Names = (), comparison: str | None = None, k: int = 10, arrow: bool = False
    ) -> DataFrame | Table:
        """The nearest words by cosine, in one or more spaces, or before and after a comparison's update."""
        from lexhouse.warehouse import readings

        with self._reading() as session:
            return readings.neighbors(session, word, _listed(space), comparison, k, arrow)

    def expand(
        self, query: str, *, space: str | None = None, k: int = 5, arrow: bool = False
    ) -> DataFrame | Table:
        """Weighted related terms for each word of a query, with their forms in the corpus."""
        from lexhouse.etl.text.tokenizer import is_punctuation, split_text
        from lexhouse.warehouse.expansion import expand

        with self._reading() as session:
            terms = [term for term in split_text(query, _main_language(session)) if not is_punctuation(term)]
            table = expand(session, terms, space, k)
        return table if arrow else table.to_pandas().assign(forms=table["forms"].to_pylist())

    def evaluate(self, *spaces: str, test: Names | File = (), test_columns: Names | None = None) -> DataFrame:
        """Score spaces (all, if none is named) against human judgement: the rows of `evaluations`."""
        from lexhouse.analysis.evaluation.scoring import evaluate

        tests = self._tests(test, test_columns)
        with self._limits() as database:
            return self._evaluations(evaluate(database, spaces, tests))

    def grid(
        self, *, preset: str | None = None, config: File | None = None, subcorpus: str | None = None,
        test: Names | File = (), test_columns: Names | None = None, prefix: str = "",
        keep_vectors: bool = False, scheduler: str | None = None, replace: bool = False,
        threads: int | None = None,
    ) -> DataFrame:  # fmt: skip
        """Build and score many spaces, resuming where it stopped: the rows of `evaluations`."""
        from lexhouse.analysis.evaluation.grid import read_designs, run_grid

        designs, tests = (
            read_designs(preset, _path(config), prefix),
            self._tests(test, test_columns, subcorpus),
        )
        with self._limits(threads) as database:
            made = run_grid(
                database,
                designs,
                subcorpus,
                tests,
                keep_vectors=keep_vectors,
                scheduler=scheduler,
                replace=replace,
            )
        return self._evaluations(made)

    def export_vectors(self, space: str, file: File) -> Path:
        """Write a dense space in word2vec's format: binary if the name ends in .bin, else text."""
        from lexhouse.analysis.spaces.word2vec_files import export_vectors

        with self._limits() as database:
            export_vectors(database, space, Path(file))
        return Path(file)

    def import_vectors(
        self, space: str, file: File, *, limit: int | None = None, replace: bool = False
    ) -> DataFrame:
        """Store the first `limit` vectors of a word2vec file as a space. Returns its row of `spaces`."""
        from lexhouse.analysis.spaces.word2vec_files import import_vectors

        with self._limits() as database:
            return self._space(import_vectors(database, space, Path(file), limit, replace))

    # Looking and writing out

    def kwic(
        self, query: str, *, subcorpus: str | None = None, width: int = 8, unit: str = "form",
        sample: int | None = None, sort: str | None = None, seed: int = 1, arrow: bool = False,
    ) -> DataFrame | Table:  # fmt: skip
        """Keyword in context, for a word or a phrase. * stands for any letters, and OR joins alternatives."""
        from lexhouse.etl.text.tokenizer import words_of
        from lexhouse.warehouse import readings

        unit = settings.Words(unit).unit
        with self._reading() as session:
            langs = session.column("select distinct lang from forms") or ["en"]
            wanted = {tuple(words_of(each, lang)) for each in re.split(r"\s+OR\s+", query) for lang in langs}
            return readings.kwic(
                session, sorted(wanted), subcorpus,
                width=width, unit=unit, sample=sample, sort=sort, seed=seed, arrow=arrow,
            )  # fmt: skip

    def sql(self, query: str, *, write: bool = False, arrow: bool = False) -> DataFrame | Table:
        """Run SQL, read-only unless `write`."""
        from lexhouse.warehouse.user_sql import run_sql

        with self._limits() as database:
            return run_sql(database, query, write, arrow)

    def export(self, what: str, output: File, *, comparison: str | None = None) -> int:
        """Write a table or query as .csv, .tsv, .json, .parquet, .xlsx, .md or .tex; count its rows."""
        from lexhouse.warehouse.user_sql import export

        with self._limits() as database:
            return export(database, what, Path(output), comparison)

    def plot(self, kind: str, output: File, **choices: Any) -> Path:
        """Draw to .png, .svg or .pdf. `choices` are `comparison`, `study`, `space`, `test` and `words`."""
        from lexhouse.report.figures.plots import plot

        with self._limits() as database:
            return plot(database, kind, Path(output), **choices)

    def report(self, output: File = "report.html", *, comparison: str | None = None) -> Path:
        """Write one HTML file that works offline."""
        from lexhouse.report.page.html import write_report

        with self._limits() as database:
            return write_report(database, Path(output), comparison)

    def demo(self, output: File = "report.html") -> Path:
        """Compare two eras of State of the Union addresses, and write the report."""
        from lexhouse.etl.demo import ERAS, load_demo

        with self._limits() as database:
            load_demo(database)
        return self.report(
            output, comparison=self.compare(*ERAS, name="demo", group_by="president").attrs["name"]
        )

    # Housekeeping

    def runs(self) -> DataFrame:
        """Every command that wrote something, and whether its result is stale."""
        return self._frame(
            """select run_id, command, kind, name, date_trunc('second', started) as started, seconds,
                      is_stale, is_dropped, settings, versions
               from runs order by run_id"""
        )

    def rename(self, old: str, new: str) -> DataFrame:
        """Rename a source, merging it into `new` if that exists."""
        from lexhouse.etl.sources import rename

        with self._writing() as session:
            return rename(session, old, new)

    def drop(self, name: str, *, kind: str | None = None, force: bool = False) -> DataFrame:
        """Remove a source, subcorpus or result. A source, or a name with dependants, takes `force`."""
        from lexhouse.warehouse.removal import drop

        with self._writing() as session:
            return drop(session, name, kind, force)

    def compact(self) -> DataFrame:
        """Shrink the file to what it holds."""
        from pandas import DataFrame

        with self._limits() as database:
            return DataFrame([database.compact()], columns=["bytes_before", "bytes_after"])

    @contextmanager
    def _limits(self, threads: int | None = None) -> Iterator[Database]:
        from lexhouse.warehouse.database import Database

        try:
            with limited(self._threads if threads is None else threads, self._memory, libraries=True):
                yield Database(self.path)
        except OSError as error:
            raise LexhouseError(
                f"{error.filename or 'A file'} cannot be used: {error.strerror or error}."
            ) from error

    @contextmanager
    def _reading(self) -> Iterator[Session]:
        with self._limits() as database, database.read() as session:
            yield session

    @contextmanager
    def _writing(self) -> Iterator[Session]:
        with self._limits() as database, database.write() as session:
            yield session

    def _frame(self, query: str, *values: Any) -> DataFrame:
        with self._reading() as session:
            return session.frame(query, *values)

    def _named(self, query: str, name: str) -> DataFrame:
        frame = self._frame(query, name)
        frame.attrs["name"] = name
        return frame

    def _space(self, name: str) -> DataFrame:
        return self._frame("select * exclude (settings) from spaces where space = ?", name)

    def _evaluations(self, run_ids: list[int]) -> DataFrame:
        return self._frame(
            "from evaluations where run_id in ? order by run_id, omitted, pearson desc, space", run_ids
        )

    def _comparison(self, name: str | None) -> dict[str, Any]:
        from lexhouse.warehouse.lookup import describe_comparison

        with self._reading() as session:
            return describe_comparison(session, name)

    def _phrases(self, file: File | None) -> list[list[str]]:
        if file is None:
            return []
        from lexhouse.etl.readers.lists import read_phrases

        with self._reading() as session:
            return read_phrases(Path(file), _main_language(session))

    def _tests(
        self, names: Names | File, columns: Names | None, subcorpus: str | None = None
    ) -> list[SimilarityTest]:
        from lexhouse.analysis.evaluation import similarity
        from lexhouse.etl.readers.lists import read_pairs

        columns = columns.split(",") if isinstance(columns, str) else columns
        with self._reading() as session:
            lang = _main_language(session, subcorpus)
            if not names and lang not in similarity.DEFAULTS:
                raise LexhouseError(
                    f'No test is built in for the language "{lang}". Give a file of pairs with --test.'
                )
            tests = []
            for name in dict.fromkeys(map(str, _listed(names) or [similarity.DEFAULTS[lang]])):
                if built_in := similarity.built_in(name):
                    tests.append(built_in)
                elif Path(name).expanduser().exists():
                    tests.append(similarity.SimilarityTest(Path(name).name, read_pairs(name, lang, columns)))
                else:
                    raise unknown("test or file", name, similarity.BUILT_IN)
        return tests


def _path(file: File | None) -> Path | None:
    return Path(file) if file else None


def _listed(value: Any) -> list[Any]:
    return [value] if isinstance(value, str | os.PathLike) else list(value or ())


def _main_language(session: Session, subcorpus: str | None = None) -> str:
    return (
        session.value("select mode(lang) from articles semi join members(?) using (article_id)", subcorpus)
        or "en"
    )
