"""Verbs about what one side says where the other says something else."""

from __future__ import annotations

from typing import TYPE_CHECKING

from lexhouse.errors import LexhouseError
from lexhouse.settings import Evidence, Words
from lexhouse.verbs.base import Names, Verbs

if TYPE_CHECKING:
    from pandas import DataFrame


class WordingVerbs(Verbs):
    """Compare wording"""

    def choices(
        self, *expressions: str, comparison: str | None = None, by: Names = (), subcorpus: str | None = None,
        unit: str | None = None, voice: str | None = None, group_by: str | None = None,
    ) -> DataFrame:  # fmt: skip
        """List what one side says where the other says something else.

        With expressions, count those alternatives instead: by side and with a test, or by fields.

        Args:
            expressions: Two or more words or phrases, as `kwic` takes them, with * and OR.
            comparison: The comparison, whose design and options apply. Default: the only one, or with --by none.
            by: Count by these fields, such as source and year, with commas between.
            subcorpus: Count only in this source, field=value or saved subcorpus.
            unit: Match forms or lemmas.
            voice: Count all text, only that outside quotation marks, or only that inside.
            group_by: The field whose values are the unit of evidence, or 'article'.

        Returns:
            The rows of `choices`. With expressions, a row for each and side or value: its uses `n`, and its `share`
            of them all, with an interval.

        Example:
            lexhouse choices "illegal immigrant*" "undocumented immigrant*" --by source,year
        """
        options = dict(locals())
        from lexhouse.warehouse.records import find_comparison

        if expressions:
            from lexhouse.analysis.wording.own_choices import count_choices

            with self._reading() as session:
                return count_choices(session, expressions, options)
        if by or subcorpus or unit or voice or group_by:
            raise LexhouseError(
                "--by, --in, --unit, --voice and --group-by are for counting expressions that you name. Name two or "
                "more, or give those options to `lexhouse compare`."
            )
        with self._reading() as session:
            name = find_comparison(session, comparison).name
        return self._named("from choices where comparison = ? order by rank", name)

    def phrases(
        self, subcorpus: str | None = None, *, unit: str = Words.unit, voice: str = Evidence.voice,
        keep_boilerplate: bool = False,
    ) -> DataFrame:  # fmt: skip
        """Find the expressions of several words.

        `compare --phrases auto` joins the first 2,000 of them into one word each.

        Args:
            subcorpus: A source, field=value or saved subcorpus. Default: everything.
            unit: Count forms or lemmas.
            voice: Use all text, only that outside quotation marks, or only that inside.
            keep_boilerplate: Do not leave out captions, credits and other page furniture.

        Returns:
            phrase, n, articles, cohesion and is_name, with the frequent and cohesive first.

        Example:
            lexhouse phrases --format csv
        """
        options = dict(locals())
        from lexhouse.analysis.wording.phrases import list_phrases
        from lexhouse.warehouse.subcorpora import resolve_optional
        from lexhouse.warehouse.tokens import member_ids

        with self._reading() as session:
            return list_phrases(session, member_ids(session, resolve_optional(session, subcorpus)), options)

    def axis(
        self, *words: str, pole: Names = (), comparison: str | None = None, by: str | None = None,
        subcorpus: str | None = None, name: str | None = None, unit: str | None = None, voice: str | None = None,
        group_by: str | None = None, seed: int | None = None, replace: bool = False, threads: int | None = None,
    ) -> DataFrame:  # fmt: skip
        """Place words between two poles, by side or by a field.

        The options subcorpus, unit, voice, group_by and seed are for an axis without a comparison.

        Args:
            words: The words to place.
            pole: The words of one end, with commas between. Give it twice: the low end, then the high.
            comparison: The comparison, whose articles and design apply. Default: the only one, or with --by none.
            by: Place the words for each value of this field, such as source or year.
            subcorpus: A source, field=value or saved subcorpus. Default: everything.
            name: The result's name. Default: the first word, and that of each pole.
            unit: Count forms or lemmas.
            voice: Use all text, only that outside quotation marks, or only that inside.
            group_by: The field whose values are the unit of evidence, or 'article'.
            seed: Seed of the random numbers.
            replace: Redo a result that has this name.
            threads: Default: all that are allowed.

        Returns:
            The rows of `positions`, with those of `position_tests` for two sides.

        Example:
            lexhouse axis immigrants refugees --pole "threat,danger" --pole "victim,suffering"
        """
        options = dict(locals())
        from lexhouse.analysis.wording.axes import make_axis

        with self._database(threads) as database:
            made = make_axis(database, options)
        query = "from positions left join position_tests using (axis, word) where axis = ?"
        return self._named(f"{query} order by word, side, position", made)
