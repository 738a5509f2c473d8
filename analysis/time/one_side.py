"""A trend of one side: the words that changed, and what they changed from and to."""

from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lexhouse.analysis.contexts.descriptions import Describer, Description, as_tables
from lexhouse.analysis.design.contexts import Usage
from lexhouse.analysis.design.sample import Prepared
from lexhouse.analysis.time.panel import panel_of
from lexhouse.analysis.time.periods import Calendar
from lexhouse.settings import MAX_Q

LEADING = 30  # words that are described even if they are no findings
STAGES = {"a": "before", "b": "after"}


def as_rows(
    prepared: Prepared, calendar: Calendar, takes_turns: bool, tested: pd.DataFrame, counts: NDArray[Any],
    sizes: NDArray[Any],
) -> dict[str, pd.DataFrame]:  # fmt: skip
    """The rows of `changes`, `change_collocates` and `change_places`, from what `find_changes` gave.

    `counts` has the tested words' (words, periods) occurrences, and `sizes` the periods' words.
    """
    first, end, periods = tested["first"].to_numpy(), tested["end"].to_numpy(), np.arange(len(calendar))
    days = np.append(calendar.first_days, np.datetime64("NaT", "D"))
    stages = {
        "before": periods < first[:, None],
        "after": (periods >= first[:, None]) & (periods < end[:, None]),
    }
    changes = tested.drop(columns=["first", "end"]).assign(
        word=np.array(prepared.text.vocabulary, object)[tested["word"]],
        turning_point=days[first],
        returned=days[end],
        **{
            f"per_million_{stage}": 1e6 * (counts * own).sum(1) / (own @ sizes)
            for stage, own in stages.items()
        },
    )
    leading = tested["score"].where(tested["kind"] == "word").rank(ascending=False) <= LEADING
    shown = tested[(tested["q"] < MAX_Q) | leading].sort_values(["first", "end"])
    described = as_tables(prepared, shown, _describe(prepared, calendar, takes_turns, shown))
    names = {"side": "stage", "articles_a": "articles_before", "articles_b": "articles_after"}
    collocates, places = (
        described[name].replace({"side": STAGES}).rename(columns=names)
        for name in ("distinctive_collocates", "typical_places")
    )
    return {"changes": changes, "change_collocates": collocates, "change_places": places}


def _describe(
    prepared: Prepared, calendar: Calendar, takes_turns: bool, shown: pd.DataFrame
) -> list[Description]:
    """Set the new use against all other times, in the blocks that have the word in both, as the test did."""
    panel = panel_of(prepared.design, calendar.of_article, takes_turns)
    periods, blocks = panel.periods[panel.of_article], panel.blocks[panel.of_article]
    stretch_of = dict(zip(shown["word"], zip(shown["first"], shown["end"], strict=True), strict=True))

    @lru_cache(8)
    def describer(first: int, end: int) -> tuple[NDArray[np.bool_], Describer]:
        # With sources as its groups, a Describer does not look for one source that carries the finding.
        is_new = (periods >= first) & (periods < end)
        return is_new, Describer(
            replace(prepared, design=replace(prepared.design, in_b=is_new, group_by="source"))
        )

    def describe(usage: Usage) -> Description:
        is_new, described = describer(*stretch_of[usage.word])
        own, sides = blocks[usage.articles], is_new[usage.articles]
        both = np.intersect1d(own[sides], own[~sides])
        rows, places = np.isin(own, both), np.isin(blocks[usage.owners], both)
        return described(
            Usage(
                usage.word, usage.rows[rows], usage.articles[rows], usage.places[places], usage.owners[places]
            )
        )

    return prepared.contexts.for_each(shown["word"].to_numpy(), describe, "Describing changes")
