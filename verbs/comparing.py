"""Verbs that compare sources, and check a comparison."""

from __future__ import annotations

from typing import TYPE_CHECKING

from lexhouse.settings import (
    Alignment,
    Calibration,
    Classification,
    Comparing,
    Evidence,
    SkipGram,
    Words,
    listed,
    take,
)
from lexhouse.verbs.base import File, Names, Verbs

if TYPE_CHECKING:
    from pandas import DataFrame
    from pyarrow import Table


class ComparingVerbs(Verbs):
    """Compare sources"""

    def compare(
        self, *sides: str, subcorpus: str | None = None, group_by: str | None = None, control: Names = (),
        voice: str = Evidence.voice, words: File | None = None, phrases: File | None = None, name: str | None = None,
        unit: str = Words.unit, keep_case: bool = False, open_class: bool = False, keep_boilerplate: bool = False,
        align: bool | None = None, days: int | None = None, threshold: float | None = None,
        shift: bool = Comparing.shift, measure: Names = (),
        min_count: int = SkipGram.min_count, window: int = SkipGram.window, dimensions: int = SkipGram.dimensions,
        epochs: int = SkipGram.epochs, update_epochs: int = Comparing.update_epochs,
        negatives: int = SkipGram.negatives, sample: float = SkipGram.sample, rate: float = SkipGram.rate,
        engine: str = SkipGram.engine, seed: int = SkipGram.seed, scheduler: str | None = None,
        replace: bool = False, threads: int | None = None,
    ) -> DataFrame:  # fmt: skip
        """Find the words that two subcorpora use differently.

        With more than two, every pair is compared. The options from min_count to engine are those of the paper's
        shift.

        Args:
            sides: Two or more of: a source, field=value, a saved subcorpus.
            subcorpus: Restrict both sides to this source, field=value or saved subcorpus.
            group_by: The field whose values are the unit of evidence, or 'article'. Default: source, author or
                speaker, if it has 5 values on each side.
            control: The fields to hold equal, with commas between, or 'none'. Default: period and learned topics.
            voice: Use all text, only that outside quotation marks, or only that inside.
            words: A file of words that was fixed beforehand. Only these are tested, and corrected for.
            phrases: A file of expressions, one a line, to join into one word each; or 'auto' to find them.
            name: The result's name. Default: A-vs-B.
            unit: Count forms or lemmas.
            keep_case: Keep Stato apart from stato.
            open_class: Drop function words and punctuation.
            keep_boilerplate: Do not leave out captions, credits and other page furniture.
            align: Use only articles whose story the other side has too. Default: only for the shift, if 10% pair up.
            days: Most days between two paired articles, if not as in an earlier `align`.
            threshold: Lowest tf-idf cosine for a pair, if not as in an earlier `align`.
            shift: Whether to compute the paper's shift, which takes most of the time.
            measure: Also procrustes, local, rsa, overlap or all; repeatable.
            $SKIP_GRAM
            update_epochs: Skip-gram's passes over B.
            seed: Seed of the random numbers.
            scheduler: Run the jobs on the Dask scheduler at this address.
            replace: Redo a result that has this name.
            threads: Default: all that are allowed. With 1, a seed fixes training.

        Returns:
            The rows of `differences`, the main list first; for more than two sides, those of `source_distances`.
            The result's name is in the frame's `attrs["name"]`.

        Example:
            lexhouse compare cnn.com foxnews.com
        """
        options = locals() | {"threads": threads or self._threads}
        from lexhouse.analysis.contexts.study import compare

        with self._database(threads) as database:
            made = compare(database, sides, options)
        if len(sides) > 2:
            return self._named("from source_distances where study = ? order by a, b", made)
        return self._named("from differences where comparison = ? order by rank, q, score desc, word", made)

    def explain(
        self, word: str, *, comparison: str | None = None, trend: str | None = None
    ) -> dict[str, DataFrame]:
        """Show all that has been computed for one word.

        Args:
            word: A word, in any case. Where lemmas were compared, any of its forms.
            comparison: The comparison. Default: the only one, unless a trend is named.
            trend: The trend in which to show its course. Default: the only one.

        Returns:
            Frames by name. A comparison gives `overview`, `collocates`, `neighbors`, `lines` and `stories`, and a trend
            `change`, `course`, `change_collocates` and `change_lines`. Other results add their own.

        Example:
            lexhouse explain immigrants
        """
        from lexhouse.report.word import explain

        with self._reading() as session:
            return explain(session, word, comparison, trend)

    def align(
        self, a: str, b: str, *, subcorpus: str | None = None, name: str | None = None,
        days: int = Alignment.days, threshold: float | None = None, keep_boilerplate: bool = False,
        replace: bool = False, threads: int | None = None, arrow: bool = False,
    ) -> DataFrame | Table:  # fmt: skip
        """Pair the articles that tell the same story.

        Args:
            a: A source, field=value or saved subcorpus.
            b: Another.
            subcorpus: Restrict both sides to this source, field=value or saved subcorpus.
            name: The result's name. Default: A-vs-B.
            days: Most days between two paired articles.
            threshold: Lowest tf-idf cosine for a pair. Unless it is given, headlines need more.
            keep_boilerplate: Keep page furniture.
            replace: Redo a result that has this name.
            threads: Default: all that are allowed. With 1, a seed fixes training.
            arrow: Return a PyArrow table in place of a data frame.

        Returns:
            The rows of `alignment_sides`.

        Example:
            lexhouse align cnn.com foxnews.com --threshold 0.2
        """
        options = dict(locals())
        from lexhouse.etl.alignment import align

        with self._database(threads) as database:
            made = align(database, a, b, name, options)
        query = "from alignment_sides where comparison = ? order by side"
        if not arrow:
            return self._named(query, made)
        with self._reading() as session:
            return session.arrow(query, made)

    def calibrate(
        self, *, comparison: str | None = None, rounds: int = Calibration.rounds, seed: int = Calibration.seed,
        scheduler: str | None = None, replace: bool = False, threads: int | None = None,
    ) -> DataFrame:  # fmt: skip
        """Measure false alarms and power on a comparison's articles.

        Args:
            comparison: The comparison. Default: the only one.
            rounds: Placebos, each run once as it is and once with planted changes.
            seed: Seed of the random numbers.
            scheduler: Run the jobs on the Dask scheduler at this address.
            replace: Redo an earlier calibration.
            threads: Default: all that are allowed. With 1, a seed fixes training.

        Returns:
            The rows of `calibrations`.

        Example:
            lexhouse calibrate --rounds 10
        """
        settings = take(Calibration, locals())
        from lexhouse.analysis.contexts.calibration import calibrate

        with self._database(threads) as database:
            made = calibrate(database, comparison, settings, scheduler, replace)
        order = "method, change = 'none' desc, change desc, size, band_from"
        return self._named(f"from calibrations where comparison = ? order by {order}", made)

    def classify(
        self, *, comparison: str | None = None, folds: int = Classification.folds, group_by: str | None = None,
        seed: int = Classification.seed, replace: bool = False, threads: int | None = None,
    ) -> DataFrame:  # fmt: skip
        """Test how well a linear SVM tells the sides apart.

        Args:
            comparison: The comparison. Default: the only one.
            folds: Folds of the cross-validation.
            group_by: A field whose groups stay in one fold. Default: the one that `compare` was given.
            seed: Seed of the random numbers.
            replace: Redo an earlier classification.
            threads: Default: all that are allowed. With 1, a seed fixes training.

        Returns:
            The rows of `classifications`.

        Example:
            lexhouse classify --group-by author
        """
        settings = take(Classification, locals())
        from lexhouse.analysis.contexts.classification import classify

        with self._database(threads) as database:
            made = classify(database, comparison, settings, replace)
        return self._named("from classifications where comparison = ? order by fold", made)

    def distances(self, words: Names = (), *, comparison: str | None = None) -> DataFrame:
        """List distances between words before and after the update.

        Args:
            words: Default: both sides' top 100.
            comparison: The comparison. Default: the only one.

        Returns:
            The rows of `word_distances`.

        Example:
            lexhouse distances tax spending debt
        """
        from lexhouse.warehouse.queries.neighbors import distances

        with self._reading() as session:
            return distances(session, listed(words), comparison)
