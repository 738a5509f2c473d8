"""Verbs that build, query and score semantic spaces."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from lexhouse.errors import LexhouseError
from lexhouse.settings import listed, split_at_commas
from lexhouse.verbs.base import File, Names, Verbs

if TYPE_CHECKING:
    from pandas import DataFrame
    from pyarrow import Table


class SpaceVerbs(Verbs):
    """Build and score semantic spaces"""

    def train(
        self, method: str, *, name: str | None = None, subcorpus: str | None = None, update: str | None = None,
        phrases: File | None = None, unit: str | None = None, keep_case: bool | None = None,
        open_class: bool | None = None, min_count: int | None = None, window: int | None = None,
        dimensions: int | None = None, epochs: int | None = None, negatives: int | None = None,
        sample: float | None = None, rate: float | None = None, engine: str | None = None, weights: str | None = None,
        columns: int | None = None, smoothing: float | None = None, power: float | None = None,
        seed: int | None = None, replace: bool = False, threads: int | None = None, arrow: bool = False,
    ) -> DataFrame | Table:  # fmt: skip
        """Build a semantic space.

        An option that is not given has the method's default. With dimensions, a count space is reduced by SVD.

        Args:
            method: skipgram, hal, coals, lsa or ppmi.
            name: The space's name. Default: the method's.
            subcorpus: A source, field=value or saved subcorpus. Default: everything.
            update: Train on from this skip-gram space, with its settings and as many epochs as `compare` gives B.
            phrases: A file of expressions, one a line, to join into one word each.
            unit: Count forms or lemmas.
            keep_case: Keep Stato apart from stato.
            open_class: Drop function words and punctuation.
            $SKIP_GRAM
            weights: Whether nearer words weigh more.
            columns: Context columns to keep.
            smoothing: Power of the context counts.
            power: Power of the singular values.
            seed: Seed of the random numbers.
            replace: Redo a result that has this name.
            threads: Default: all that are allowed. With 1, a seed fixes training.
            arrow: Return a PyArrow table in place of a data frame.

        Returns:
            The space's row of `spaces`.

        Example:
            lexhouse train coals --name coals-400 --unit lemma --dimensions 400
        """
        options = locals() | {"threads": threads or self._threads}
        from lexhouse.analysis.spaces.training import train

        with self._database(threads) as database:
            made = train(database, method.lower(), name or method.lower(), subcorpus, options)
        return self._space(made, arrow)

    def neighbors(
        self, word: str, *, space: Names = (), comparison: str | None = None, k: int = 10, arrow: bool = False
    ) -> DataFrame | Table:
        """List a word's nearest words, in one or more spaces.

        Args:
            word: In any case.
            space: A space; repeatable. Default: the only one.
            comparison: Show this comparison's spaces before and after.
            k: How many.
            arrow: Return a PyArrow table in place of a data frame.

        Example:
            lexhouse neighbors border --space hal --space coals
        """
        from lexhouse.warehouse.queries.neighbors import neighbors

        with self._reading() as session:
            return neighbors(session, word, listed(space), comparison, k, arrow)

    def expand(
        self, query: str, *, space: str | None = None, k: int = 5, arrow: bool = False
    ) -> DataFrame | Table:
        """Expand a query with weighted related terms.

        On the command line, --format lucene prints it for a search engine.

        Args:
            query: One or more words. * is any letters; OR joins alternatives.
            space: Default: the only one.
            k: Related terms for each word.
            arrow: Return a PyArrow table in place of a data frame.

        Example:
            lexhouse expand "border wall" --format lucene
        """
        from lexhouse.etl.user_words import terms
        from lexhouse.warehouse.queries.expansion import expand

        with self._reading() as session:
            table = expand(session, terms(session, query), space, k)
        return table if arrow else table.to_pandas().assign(forms=table["forms"].to_pylist())

    def evaluate(
        self, *spaces: str, test: Names | File = (), test_columns: Names = (), separate_units: bool = False,
        ratings: File | None = None, comparison: str | None = None, measure: Names = (),
    ) -> DataFrame:  # fmt: skip
        """Score spaces, or measures of change, against human judgements.

        Args:
            spaces: Default: all.
            test: rg65, mc30, wordsim353, simlex999, rg-cs or a file; repeatable. Default: by language.
            test_columns: The file's columns, by name or number: WORD_1,WORD_2,SCORE; for ratings, WORD,SCORE.
            separate_units: Score forms and lemmas each on their own pairs, as the Czech study did.
            ratings: A file of words with rated change. A comparison's measures are then scored, not spaces.
            comparison: For ratings: the comparison. Default: the only one.
            measure: For ratings: a measure, such as change, effect or procrustes; repeatable. Default: all it has.

        Returns:
            The rows of `evaluations`; with `ratings`, those of `change_evaluations`.

        Example:
            lexhouse evaluate hal coals --test rg65
        """
        if ratings or comparison or measure:
            from lexhouse.analysis.senses.ratings import evaluate_change

            if not ratings or spaces or test or separate_units:
                raise LexhouseError(
                    "To score a comparison, give its file with --ratings, and no spaces or --test."
                )
            with self._database() as database:
                columns, measures = split_at_commas(test_columns), split_at_commas(measure)
                made = evaluate_change(database, comparison, Path(ratings), columns, measures)
            query = (
                "from change_evaluations where comparison = ? and ratings = ? order by spearman desc, measure"
            )
            return self._named(query, *made)
        from lexhouse.analysis.evaluation.scoring import evaluate
        from lexhouse.analysis.evaluation.similarity import read_tests

        with self._database() as database:
            tests = read_tests(database, listed(test), split_at_commas(test_columns))
            return self._evaluations(evaluate(database, spaces, tests, separate_units))

    def grid(
        self, *, preset: str | None = None, config: File | None = None, subcorpus: str | None = None,
        test: Names | File = (), test_columns: Names = (), separate_units: bool = False, prefix: str = "",
        keep_vectors: bool = False, scheduler: str | None = None, replace: bool = False, threads: int | None = None,
    ) -> DataFrame:  # fmt: skip
        """Build and score many spaces, to see which suits the corpus.

        A grid that was stopped resumes where it was.

        Args:
            preset: quick (the default) or krcmar.
            config: A TOML file of spaces.
            subcorpus: A source, field=value or saved subcorpus. Default: everything.
            test: rg65, mc30, wordsim353, simlex999, rg-cs or a file; repeatable. Default: by language.
            test_columns: The three columns of a test file, by name or number: WORD_1,WORD_2,SCORE.
            separate_units: Score forms and lemmas each on their own pairs, as the Czech study did.
            prefix: Put this before every space's name.
            keep_vectors: Store the vectors too, not only the scores.
            scheduler: Run the jobs on the Dask scheduler at this address.
            replace: Redo the spaces that have these names.
            threads: Default: all that are allowed. With 1, a seed fixes training.

        Returns:
            The rows of `evaluations`.

        Example:
            lexhouse grid --preset krcmar --test rg-cs
        """
        from lexhouse.analysis.evaluation.grid import read_plans, run_grid
        from lexhouse.analysis.evaluation.similarity import read_tests

        plans = read_plans(preset, Path(config) if config else None, prefix)
        with self._database(threads) as database:
            tests = read_tests(database, listed(test), split_at_commas(test_columns), subcorpus)
            made = run_grid(
                database,
                plans,
                subcorpus,
                tests,
                keep_vectors=keep_vectors,
                scheduler=scheduler,
                replace=replace,
                separate_units=separate_units,
            )
        return self._evaluations(made)

    def export_vectors(self, space: str, file: File) -> Path:
        """Write a dense space in word2vec's format.

        Args:
            space: The space's name.
            file: Binary if the name ends in .bin, else text.

        Example:
            lexhouse vectors export skipgram vectors.bin
        """
        from lexhouse.analysis.spaces.word2vec_files import export_vectors

        with self._database() as database:
            export_vectors(database, space, Path(file))
        return Path(file)

    def import_vectors(
        self, space: str, file: File, *, limit: int | None = None, replace: bool = False
    ) -> DataFrame:
        """Store pretrained vectors in word2vec's format as a space.

        Args:
            space: The new space's name.
            file: Binary if the name ends in .bin, else text.
            limit: Read only this many words.
            replace: Redo a result that has this name.

        Returns:
            The space's row of `spaces`.

        Example:
            lexhouse vectors import fasttext cc.cs.300.vec.gz --limit 200000
        """
        from lexhouse.analysis.spaces.word2vec_files import import_vectors

        with self._database() as database:
            return self._space(import_vectors(database, space, Path(file), limit, replace))

    def _space(self, name: str, arrow: bool = False) -> DataFrame | Table:
        with self._reading() as session:
            return session.result(
                "select * exclude (settings) from spaces where space = ?", name, arrow=arrow
            )

    def _evaluations(self, run_ids: list[int]) -> DataFrame:
        return self._frame(
            "from evaluations where run_id in ? order by run_id, omitted, pearson desc, space", run_ids
        )
