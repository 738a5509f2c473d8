"""Senses' shares under a design: tested between two sides, or followed over time.

`uses` has a row per sampled use, with its word, sense and article (an index into the design). `senses` has a row per
word and sense.
"""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csc_array

from lexhouse.analysis.design.corrections import q_values
from lexhouse.analysis.design.shares import compare_shares, shares_in
from lexhouse.analysis.design.table import Design
from lexhouse.analysis.design.units import units_of
from lexhouse.settings import MIN_ARTICLES, MIN_GROUPS

SPANS = 10  # of periods, at most


def between_sides(
    design: Design, uses: pd.DataFrame, senses: pd.DataFrame, seed: int
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """`senses` with each side's shares and intervals; and, indexed by word, senses, share_moved, p and q.

    The senses were found blind to the sides, so their shares can be tested like any others. A word's p is Simes's
    (1986) over its senses. It is 1 for a single sense, and missing if a side has too few articles or groups.
    """
    several = senses[senses.duplicated("word", keep=False)]
    ends = [f"{name}_{side}" for side in "ab" for name in ("share", "low", "high")]
    table = senses.reindex(columns=[*senses, *ends, "p"]).assign(p=1.0)
    for side, own in (("a", ~design.in_b), ("b", design.in_b)):
        table.loc[table["word"].isin(uses["word"][own[uses["article"]]]), f"share_{side}"] = 1.0
    if len(several):
        tested = compare_shares(design, *_matrices(design, uses, several), seed)
        table.loc[several.index, [*ends, "p"]] = tested[[*ends, "p"]].clip(0, 1).to_numpy()
    by_word = table.assign(moved=(table["share_a"] - table["share_b"]).abs() / 2).groupby("word")
    words = pd.DataFrame({"senses": by_word.size(), "share_moved": by_word["moved"].sum(min_count=1)})
    simes = table["p"] * by_word["p"].transform("size") / by_word["p"].rank(method="max")
    words["p"] = simes.groupby(table["word"]).min().where(_has_enough(design, uses))
    testable = words["p"].dropna()
    words["q"] = pd.Series(q_values(testable), testable.index)
    return table.drop(columns="p"), words


def _has_enough(design: Design, uses: pd.DataFrame) -> pd.Series:
    """Per word, whether both sides have the articles and groups that any test takes."""
    articles = uses["article"].to_numpy()
    counts = uses.assign(unit=units_of(design).of_article[articles]).groupby(["word", design.in_b[articles]])
    is_enough = (counts["article"].nunique() >= MIN_ARTICLES) & (counts["unit"].nunique() >= MIN_GROUPS)
    return is_enough.groupby("word").sum() == 2


def spans_of(periods: NDArray[Any]) -> NDArray[np.int64]:
    """Each article's span, from 0: its period, or where those are many, a run of them."""
    distinct, codes = np.unique(periods, return_inverse=True)
    return codes // -(-len(distinct) // SPANS)


def over_time(
    design: Design, uses: pd.DataFrame, senses: pd.DataFrame, periods: NDArray[Any]
) -> pd.DataFrame:
    """The rows of `sense_shares`. `periods` has the first day of each article's period."""
    spans, matrices, tables = spans_of(periods), _matrices(design, uses, senses), []
    for (span, in_b), own in uses.groupby([spans[uses["article"]], design.in_b[uses["article"]]]):
        shares = shares_in(design, (spans == span) & (design.in_b == in_b), *matrices)
        table = senses[["word", "sense"]].join(shares[["share", "low", "high"]].clip(0, 1))
        table = table.merge(own.groupby("word").size().rename("uses").reset_index())
        days = periods[spans == span]
        tables.append(table.assign(side="b" if in_b else "a", period=days.min(), last_period=days.max()))
    return pd.concat(tables)


def _matrices(design: Design, uses: pd.DataFrame, senses: pd.DataFrame) -> tuple[csc_array, csc_array]:
    """Both (articles, senses): the sense's share of the article's sampled uses of its word; and 1 if it has any."""
    pairs = uses.merge(senses[["word", "sense"]].assign(item=np.arange(len(senses))), on="word")
    hits = (pairs["sense_x"] == pairs["sense_y"]).groupby([pairs["article"], pairs["item"]]).mean()
    cells = hits.index.get_level_values(0), hits.index.get_level_values(1)
    shape = len(design.in_b), len(senses)
    return csc_array((hits.to_numpy(), cells), shape), csc_array((np.ones(len(hits)), cells), shape)
