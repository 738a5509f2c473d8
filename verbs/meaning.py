"""Verbs that tell a difference of meaning from one of context."""

from __future__ import annotations

from typing import TYPE_CHECKING

from lexhouse.analysis.senses.options import TOP, Sensing
from lexhouse.verbs.base import File, Names, Verbs

if TYPE_CHECKING:
    from pandas import DataFrame


class MeaningVerbs(Verbs):
    """Tell senses apart"""

    def senses(
        self, *word: str, words: File | None = None, top: int = TOP, comparison: str | None = None,
        trend: str | None = None, model: File | None = None, layer: int | None = None, marks: Names = (),
        uses: int = Sensing.uses, seed: int = Sensing.seed, scheduler: str | None = None, replace: bool = False,
        threads: int | None = None,
    ) -> DataFrame:  # fmt: skip
        """Find words' senses, and whether the sides differ in them.

        It needs the extra `senses`, and downloads a model the first time. Words are added to those of earlier calls.

        Args:
            word: The words. Default: the top of the main list.
            words: A file of words.
            top: How many words of the main list to take, if none are given.
            comparison: The comparison. Default: the only one.
            trend: Follow the senses' shares over the periods of this trend instead.
            model: An encoder: its name on the Hugging Face hub, or its folder. Default: by language.
            layer: The layer to use. Default: two thirds of the way up; for a model with marks, the last.
            marks: What a model expects before and after the word, with a comma between. XL-LEXEME's are known.
            uses: Uses to sample on each side. A trend takes half as many in each period.
            seed: Seed of the random numbers.
            scheduler: Run the jobs on the Dask scheduler at this address.
            replace: Drop the senses of earlier calls, which other settings require.
            threads: Default: all that are allowed.

        Returns:
            These words' rows of `meanings`, with their verdict; for a trend, their rows of `sense_shares`.

        Example:
            lexhouse senses plane record tip
        """
        options = dict(locals())
        from lexhouse.analysis.senses.meanings import find_senses

        with self._database(threads) as database:
            owner, found = find_senses(database, word, options)
        if owner.kind.name == "trend":
            query = "from sense_shares where trend = ? and word in ? order by word, side, period, sense"
        else:
            query = """from meanings join meaning_verdicts using (comparison, word)
                       where comparison = ? and word in ? order by change desc, word"""
        return self._named(query, owner.name, found)
