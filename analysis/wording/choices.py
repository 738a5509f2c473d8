"""Choices: two expressions that fill the same place, of which the sides prefer different ones."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lexhouse.analysis.design.corrections import q_values
from lexhouse.analysis.design.sample import Prepared
from lexhouse.analysis.wording.alternatives import differing, find_alternatives
from lexhouse.analysis.wording.endings import Endings
from lexhouse.analysis.wording.examples import examples_of
from lexhouse.analysis.wording.expressions import Expressions, adjacency, find_expressions
from lexhouse.analysis.wording.preferences import compare_preferences, disagreement
from lexhouse.settings import MAX_Q, MIN_ARTICLES, MIN_GROUPS

MOST_TESTED, MOST_FRAMES = 1000, 2  # pairs in all, and pairs that differ in the same words
TRADED = 0.2  # the difference in share that a doubtful pair must show
WORDS_PER_ARTICLE, MOST_ARTICLES = 500_000, 40  # an expression needs more articles in a larger text


@dataclass
class Candidates:
    """What is found blind to the sides. `pairs` is `find_alternatives`'s."""

    expressions: Expressions
    pairs: pd.DataFrame
    endings: Endings


def find_choices(
    prepared: Prepared, stories: NDArray[np.integer], only: NDArray[np.bool_] | None
) -> dict[str, Any]:
    """The rows of `choice_tests` and `choice_places`.

    `stories` is (pairs, 2): articles of A and B that tell one story, as indices into the text, the most similar first.
    With `only`, a mask of the vocabulary, a pair must differ in one of those words.
    """
    if not len(prepared.text.words):
        return {}
    return choices_among(prepared, find_candidates(prepared), stories, only)


def find_candidates(prepared: Prepared) -> Candidates:
    text, groups, goes_on = prepared.text, prepared.design.groups, adjacency(prepared.text)
    fewest = int(np.clip(len(text.words) // WORDS_PER_ARTICLE, 2 * MIN_ARTICLES, MOST_ARTICLES))
    fewest = max(fewest, len(text.words) // 10**6)  # so that the number of expressions stops growing
    codes = np.arange(len(text)) if groups is None else groups.codes
    expressions = find_expressions(text, prepared.contexts.words, goes_on, codes, fewest, MIN_GROUPS)
    is_common = text.is_lexical & ~text.is_name & (text.counts >= 3)
    endings = Endings(text.vocabulary[word] for word in np.flatnonzero(is_common))
    return Candidates(expressions, find_alternatives(prepared, expressions, goes_on, endings), endings)


def choices_among(
    prepared: Prepared, candidates: Candidates, stories: NDArray[np.integer], only: NDArray[np.bool_] | None
) -> dict[str, Any]:
    """`find_choices`, for candidates that may serve several designs."""
    text, expressions = prepared.text, candidates.expressions
    pairs, endings = candidates.pairs, candidates.endings
    if only is not None:
        pairs = pairs[np.array([only[[*x, *y]].any() for x, y in _parts(expressions, pairs)], bool)]
    if pairs.empty:
        return {}
    table = _tested(prepared, expressions, pairs)
    if table.empty:
        return {}
    parts = [
        [[text.vocabulary[word] for word in part] for part in each] for each in _parts(expressions, table)
    ]
    is_set_aside = table.pop("is_set_aside")
    q, table["rank"], table["same_as"] = _facts(table["p"].mask(is_set_aside, 1).to_numpy(), parts, endings)
    table["q"] = np.where(is_set_aside, np.nan, q)
    for side, column, own in (("a", "one", 0), ("b", "other", 1)):
        table[f"word_{side}"] = [_spelled(each[own]) for each in parts]
        table[f"expression_{side}"] = [
            _spelled([text.vocabulary[word] for word in expressions.words[at]]) for at in table[column]
        ]
    table["frame"] = [
        _frame(text.vocabulary, expressions.words[one], expressions.words[other])
        for one, other in zip(table["one"], table["other"], strict=True)
    ]
    places, counts = examples_of(prepared, expressions, table.dropna(subset="rank"), stories)
    return {"choice_tests": table.join(counts).drop(columns=["one", "other"]), "choice_places": places}


def _tested(prepared: Prepared, expressions: Expressions, pairs: pd.DataFrame) -> pd.DataFrame:
    """Test the pairs that promise most. `one` becomes A's preference, and the strongest evidence comes first.

    A pair promises more the more the units of evidence disagree about it. That is the same however whole units are
    dealt to the sides, so choosing by it leaves the test valid (Bourgon, Gentleman and Huber 2010).
    """
    used, ends = np.unique(pairs[["one", "other"]].to_numpy(np.int64), return_inverse=True)
    counts = expressions.by_article(used)
    evidence = disagreement(prepared.design, counts, ends.reshape(-1, 2))[:, 0]
    pairs = pairs.assign(promise=pairs["likeness"].clip(upper=2) / 2 + np.log1p(evidence))
    pairs = pairs.sort_values("promise", ascending=False, kind="stable")
    sure = pairs[~pairs["is_doubtful"]].groupby("core").head(MOST_FRAMES).head(MOST_TESTED)
    pairs = pd.concat([sure, pairs[pairs["is_doubtful"]].head(len(sure) // 4 + 10)], ignore_index=True)
    one, other = (counts[np.searchsorted(used, pairs[end])].T for end in ("one", "other"))
    table = compare_preferences(prepared.design, one, one + other, prepared.seed)
    table = table.join(pairs[["one", "other", "likeness"]])[table["p"].notna()]
    table["is_set_aside"] = pairs["is_doubtful"] & ~_is_trade(prepared, table)
    is_turned = table["difference"] < 0
    table = pd.concat([table[~is_turned], _turned(table[is_turned])])
    return table.sort_values(["p", "z"], ascending=[True, False], ignore_index=True)


def _turned(table: pd.DataFrame) -> pd.DataFrame:
    """The same tests, told of the other expression of each pair."""
    turned = table.assign(one=table["other"], other=table["one"], difference=-table["difference"])
    turned["low"], turned["high"] = -table["high"], -table["low"]
    for side in "ab":
        turned[f"n_{side}"] = table[f"total_{side}"] - table[f"n_{side}"]
        for new, old in (("share", "share"), ("low", "high"), ("high", "low")):
            turned[f"{new}_{side}"] = 1 - table[f"{old}_{side}"]
    return turned


def _is_trade(prepared: Prepared, table: pd.DataFrame) -> pd.Series:
    """Whether the shares are far apart, and one side's lack of one expression is a third made up by the other."""
    size_a, size_b = np.maximum(np.bincount(prepared.design.in_b, np.diff(prepared.text.starts), 2), 1)
    one = table["n_a"] / size_a - table["n_b"] / size_b
    both = table["total_a"] / size_a - table["total_b"] / size_b
    return (table["difference"].abs() >= TRADED) & (
        both.abs() <= 2 / 3 * np.maximum(one.abs(), (both - one).abs())
    )


def _facts(p: NDArray[np.float64], parts: list[list[list[str]]], endings: Endings) -> tuple[Any, Any, Any]:
    """q, rank and same_as for each test. They are in ascending order of p, apart from any 1s.

    `parts` has the words in which each pair differs.
    A pair repeats a stronger one if a side prefers a form of the same word in both. Its p then counts as 1, so that
    it adds to the number of tests but never to the findings, and the false discovery rate is that of the rows shown.
    """
    leaders: list[int] = []
    repeats = np.full(len(p), -1)
    for at in np.flatnonzero(p < MAX_Q).tolist():
        for leader in leaders:
            if any(
                endings.are_forms(x, y)
                for own, its in zip(parts[at], parts[leader], strict=True)
                for x in own
                for y in its
            ):
                repeats[at] = leader
                break
        else:
            leaders.append(at)
    q = q_values(np.where(repeats < 0, p, 1))
    rank = pd.Series(np.cumsum(q < MAX_Q), dtype="Int32").where(q < MAX_Q)
    return np.where(repeats < 0, q, np.nan), rank, rank.reindex(repeats).array


def _parts(expressions: Expressions, pairs: pd.DataFrame) -> list[tuple[tuple[int, ...], tuple[int, ...]]]:
    ends = zip(pairs["one"], pairs["other"], strict=True)
    return [differing(expressions.words[one], expressions.words[other]) for one, other in ends]


def _spelled(words: list[str]) -> str:
    return " ".join(words).replace("_", " ")


def _frame(vocabulary: list[str], one: tuple[int, ...], other: tuple[int, ...]) -> str | None:
    """The words that both have, with _ for the place that they fill; None if there are none."""
    own = differing(one, other)[0]
    first = next(at for at, (x, y) in enumerate(zip(one, other, strict=False)) if x != y)
    start, end = (
        _spelled([vocabulary[word] for word in run]) for run in (one[:first], one[first + len(own) :])
    )
    return f"{start} _ {end}".strip() if start or end else None
