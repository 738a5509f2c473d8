"""Verbs that follow words and sides through time."""

from __future__ import annotations

from typing import TYPE_CHECKING

from lexhouse.settings import Evidence, Seeded, Words
from lexhouse.verbs.base import File, Names, Verbs

if TYPE_CHECKING:
    from pandas import DataFrame


class TimeVerbs(Verbs):
    """Follow words through time"""

    def trend(
        self, *sides: str, every: str | None = None, subcorpus: str | None = None, group_by: str | None = None,
        control: Names = (), voice: str = Evidence.voice, words: File | None = None, phrases: File | None = None,
        name: str | None = None, unit: str = Words.unit, keep_case: bool = False, open_class: bool = False,
        keep_boilerplate: bool = False, seed: int = Seeded.seed, scheduler: str | None = None, replace: bool = False,
        threads: int | None = None,
    ) -> DataFrame:  # fmt: skip
        """Find the words whose use changed over time, or follow the distance between two sides.

        Args:
            sides: One or two of: a source, field=value, a saved subcorpus. Default: all articles, as one.
            every: The periods: decade, year, quarter or month. Default: what suits the dates. Thin ones are merged.
            subcorpus: Restrict the articles to this source, field=value or saved subcorpus.
            group_by: The field whose values are the unit of evidence, or 'article'. Default: source, author or
                speaker, if it has 5 values on each side.
            control: The fields to hold equal, with commas between; 'topic' or 'none'. Default: learned topics for two
                sides, and nothing for one.
            voice: Use all text, only that outside quotation marks, or only that inside.
            words: A file of words that was fixed beforehand. Only these are tested, and corrected for.
            phrases: A file of expressions, one a line, to join into one word each; or 'auto' to find them.
            name: The result's name. Default: all, A or A-vs-B.
            unit: Count forms or lemmas.
            keep_case: Keep Stato apart from stato.
            open_class: Drop function words and punctuation.
            keep_boilerplate: Do not leave out captions, credits and other page furniture.
            seed: Seed of the random numbers.
            scheduler: Run the jobs on the Dask scheduler at this address.
            replace: Redo a result that has this name.
            threads: Default: all that are allowed.

        Returns:
            The rows of `changes`, the main list first; for two sides, those of `polarization`. The result's name is in
            the frame's `attrs["name"]`.

        Example:
            lexhouse trend side=left side=right --every year
        """
        options = dict(locals())
        from lexhouse.analysis.time.trend import trend

        with self._database(threads) as database:
            made = trend(database, sides, options)
        if len(sides) > 1:
            return self._named("from polarization where trend = ? order by period", made)
        return self._named("from changes where trend = ? order by rank, q, score desc, word", made)

    def slant(
        self, *, comparison: str | None = None, by: str | None = None, replace: bool = False,
        threads: int | None = None,
    ) -> DataFrame:  # fmt: skip
        """Place each source, speaker or other group on a scale from side A to side B.

        Each is placed by a scale that was learned without it. Groups on neither side are placed too.

        Args:
            comparison: The comparison. Default: the only one.
            by: The field whose values are placed. Default: the comparison's groups, or else source.
            replace: Redo earlier slants by this field.
            threads: Default: all that are allowed.

        Returns:
            The rows of `slants`, from A's end to B's.

        Example:
            lexhouse slant --by speaker
        """
        from lexhouse.analysis.time.slants import slant

        with self._database(threads) as database:
            made, field = slant(database, comparison, by, replace)
        return self._named(
            "from slants where comparison = ? and field = ? order by score, value", made, field
        )
