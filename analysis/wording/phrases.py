"""A corpus's multi-word expressions, found blind to the sides."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lexhouse.analysis.design.groups import choose_groups
from lexhouse.analysis.design.reprints import find_reprints
from lexhouse.analysis.wording.expressions import adjacency, find_expressions
from lexhouse.settings import MIN_ARTICLES, MIN_GROUPS, Evidence, Words, take
from lexhouse.warehouse.session import Session
from lexhouse.warehouse.text import read_text

COHESIVE = 0.5  # normalised PMI
MOST_JOINED = 2000


def list_phrases(
    session: Session, article_ids: NDArray[np.int32], settings: Mapping[str, Any]
) -> pd.DataFrame:
    """phrase, n, articles, cohesion and is_name, with those first that are both frequent and cohesive.

    A phrase has 2 to 4 words, with a content word at each end, and is in 10 articles and 5 groups. Reprinted passages
    count once. `settings` has those of `Words` and `Evidence`.
    """
    evidence, ids = take(Evidence, settings), np.sort(article_ids)
    words = take(Words, settings, {"keep_case": False, "open_class": False})
    text = read_text(session, ids, words, boilerplate=evidence.keep_boilerplate, voice=evidence.voice)
    if not len(text.words):
        return pd.DataFrame(columns=["phrase", "n", "articles", "cohesion", "is_name"])
    groups = choose_groups(session, ids, [np.ones(len(ids), bool)], None)[1]
    expressions = find_expressions(
        text, np.where(find_reprints(text).is_repeated, np.int32(-1), text.words), adjacency(text),
        np.arange(len(ids)) if groups is None else groups.codes, MIN_ARTICLES, MIN_GROUPS,
    )  # fmt: skip
    found = np.flatnonzero(
        (expressions.lengths > 1) & (expressions.cohesion >= COHESIVE) & ~expressions.is_fragment
    )
    runs = [expressions.words[at] for at in found]
    table = pd.DataFrame({
        "phrase": pd.Series([" ".join(text.vocabulary[word] for word in run) for run in runs], dtype="str"),
        "n": expressions.counts[found],
        "articles": np.diff(expressions.by_article(found).indptr),
        "cohesion": expressions.cohesion[found],
        "is_name": np.array([text.is_name[run[0]] and text.is_name[run[-1]] for run in runs], bool),
    })  # fmt: skip
    order = np.argsort(-table["cohesion"] * np.log(table["articles"]), kind="stable")
    return table.iloc[order].reset_index(drop=True)


def find_phrases(
    session: Session, article_ids: NDArray[np.int32], settings: Mapping[str, Any]
) -> list[list[str]]:
    """The first 2,000 of `list_phrases`, as `read_text` takes them. They are of lemmas where the unit is."""
    return sorted(
        phrase.split(" ") for phrase in list_phrases(session, article_ids, settings)["phrase"][:MOST_JOINED]
    )
