"""The lines that show a choice: each side's expression in like surroundings, from one story where there is one."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lexhouse.analysis.design.sample import Prepared
from lexhouse.analysis.wording.expressions import Expressions

SHOWN, TRIED = 3, 400  # pairs of lines; and occurrences of a side to choose them from


def examples_of(
    prepared: Prepared, expressions: Expressions, choices: pd.DataFrame, stories: NDArray[np.integer]
) -> tuple[list[dict[str, Any]], pd.DataFrame]:
    """The rows of `choice_places`, and each choice's `stories` and `stories_against`.

    `choices` has `rank`, and A's and B's expression as `one` and `other`.
    """
    text, in_b = prepared.text, prepared.design.in_b
    stories = np.asarray(stories, np.int64).reshape(-1, 2)
    rows, counts = [], []
    for rank, *pair in choices[["rank", "one", "other"]].itertuples(index=False):
        has = expressions.by_article(np.array(pair)).toarray() > 0
        only_a, only_b = has[0] & ~has[1], has[1] & ~has[0]
        told, against = (
            stories[x[stories[:, 0]] & y[stories[:, 1]]] for x, y in ((only_a, only_b), (only_b, only_a))
        )
        counts.append([min(len(set(each[:, 0])), len(set(each[:, 1]))) for each in (told, against)])
        told = told[:TRIED]
        wanted = [np.isin(np.arange(len(text)), each) for each in told.T] if len(told) else [~in_b, in_b]
        (places_a, owners_a, vectors_a), (places_b, owners_b, vectors_b) = (
            _uses(prepared, expressions, *each) for each in zip(pair, wanted, strict=True)
        )
        cosines = vectors_a @ vectors_b.T
        if len(told):
            keys = owners_a[:, None].astype(np.int64) * len(text) + owners_b
            cosines[~np.isin(keys, told[:, 0] * len(text) + told[:, 1])] = -np.inf
        for example in range(1, SHOWN + 1):
            if not np.isfinite(cosines).any():
                break
            i, j = np.unravel_index(cosines.argmax(), cosines.shape)
            cosines[owners_a == owners_a[i]] = cosines[:, owners_b == owners_b[j]] = -np.inf
            for side, place, expression in (("a", places_a[i], pair[0]), ("b", places_b[j], pair[1])):
                words = expressions.words[expression]
                ids, positions = text.locate(np.array([place], np.int64))
                rows.append({
                    "rank": rank, "example": example, "side": side, "article_id": int(ids[0]),
                    "position": int(positions[0]), "is_one_story": bool(len(told)),
                    "length": sum(text.vocabulary[word].count("_") + 1 for word in words),
                })  # fmt: skip
    return rows, pd.DataFrame(counts, choices.index, ["stories", "stories_against"], "Int32")


def _uses(
    prepared: Prepared, expressions: Expressions, expression: int, is_wanted: NDArray[np.bool_]
) -> tuple[NDArray[np.int32], NDArray[np.int32], NDArray[np.float32]]:
    """The places, articles and contexts of some of an expression's occurrences in the wanted articles."""
    places, owners = expressions.of(expression)
    own = np.flatnonzero(is_wanted[owners])
    own = own[:: len(own) // (4 * TRIED) + 1]
    vectors, known = prepared.contexts.of_occurrences(places[own].astype(np.uint32), owners[own])
    return places[own[known]], owners[own[known]], vectors
