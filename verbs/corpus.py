"""Verbs that describe the corpus, and read it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from lexhouse.settings import SkipGram, Words, listed
from lexhouse.verbs.base import Names, Verbs

if TYPE_CHECKING:
    from pandas import DataFrame
    from pyarrow import Table


class CorpusVerbs(Verbs):
    """Read the corpus"""

    def subcorpus(
        self, name: str | None = None, where: str | None = None, *, replace: bool = False
    ) -> DataFrame:
        """Save a set of articles under a name, or list the saved ones.

        Args:
            name: Default: list all.
            where: A SQL condition on the articles' columns and fields.
            replace: Change a subcorpus that has this name.

        Example:
            lexhouse subcorpus early --where "source = 'cnn.com' and published < '2016-01-01'"
        """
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
        by: Names | None = (),
        arrow: bool = False,
    ) -> DataFrame | Table:
        """Count articles, tokens and types.

        They are given for forms and lemmas, with and without function words.

        Args:
            subcorpus: A source, field=value or saved subcorpus. Default: everything.
            comparison: Describe this comparison's two sides.
            by: A field, such as source or year; repeatable.
            arrow: Return a PyArrow table in place of a data frame.

        Example:
            lexhouse stats --by source
        """
        from lexhouse.warehouse.queries.corpus import stats

        with self._reading() as session:
            return stats(session, subcorpus, comparison, listed(by or ()), arrow)

    def boilerplate(self, *, add: Names = (), exempt: Names = (), forget: Names = ()) -> DataFrame:
        """Show or change the page furniture that is left out.

        Args:
            add: Leave out every line that holds this text; * is any word.
            exempt: Keep every line that holds this text.
            forget: Remove a pattern that you added or exempted.

        Returns:
            The rows of `boilerplate`.

        Example:
            lexhouse boilerplate --add "Leggi anche"
        """
        if add or exempt or forget:
            from lexhouse.etl.boilerplate.spans import set_patterns

            with self._writing() as session:
                set_patterns(session, listed(add), listed(exempt), listed(forget))
        return self._frame("from boilerplate order by tokens desc, source, pattern")

    def kwic(
        self, query: str, *, subcorpus: str | None = None, width: int = 8, unit: str = Words.unit,
        voice: str = "all", sample: int | None = None, sort: str | None = None, seed: int = SkipGram.seed,
        arrow: bool = False,
    ) -> DataFrame | Table:  # fmt: skip
        """Show a word or phrase in context.

        Args:
            query: A word or phrase. * is any letters; OR joins alternatives.
            subcorpus: A source, field=value or saved subcorpus. Default: everything.
            width: Tokens on each side.
            unit: What to match.
            voice: Keep only hits inside quotation marks (quoted), or outside them (own).
            sample: Show this many lines, drawn at random.
            sort: Sort by the words on this side: left or right.
            seed: Seed of the sample.
            arrow: Return a PyArrow table in place of a data frame.

        Example:
            lexhouse kwic "illegal immigra*" --in foxnews.com --sample 20
        """
        from lexhouse.warehouse.queries.concordance import kwic

        with self._reading() as session:
            return kwic(
                session, query, subcorpus, width=width, unit=Words(unit).unit,
                voice=voice, sample=sample, sort=sort, seed=seed, arrow=arrow,
            )  # fmt: skip

    def sql(
        self, query: str, parameters: Sequence[Any] | Mapping[str, Any] | None = None, *,
        frames: Mapping[str, DataFrame | Table] | None = None, write: bool = False, arrow: bool = False,
    ) -> DataFrame | Table:  # fmt: skip
        """Run a SQL query.

        Args:
            query: In DuckDB's SQL.
            parameters: A list of values for ? or $1, or a dictionary for $name.
            frames: Data frames by name, which the query reads as tables.
            write: Allow changes.
            arrow: Return a PyArrow table in place of a data frame.

        Example:
            lexhouse sql "from frequencies where word = 'border' order by n desc limit 10"
        """
        from lexhouse.warehouse.queries.user_sql import run_sql

        with self._database() as database:
            return run_sql(database, query, parameters, frames or {}, write, arrow)
