"""What is shown with a tested word: its collocates, its phrase, its typical lines, and a source that carries it."""

import threading
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import xlogy

from lexhouse.analysis.contexts import collocates
from lexhouse.analysis.contexts.typical import TYPICAL, typical_places
from lexhouse.analysis.design.contexts import Usage
from lexhouse.analysis.design.sample import Prepared
from lexhouse.settings import MAX_Q

CARRIED = 0.6  # a finding rests on a source if less than this share of it is left without that source


class Description(NamedTuple):
    """Words and sources are ids, -1 for none, and places are indices into the text's words."""

    collocates: NDArray[np.int64]  # rows of side, rank, collocate, articles in A, articles in B
    phrase: NDArray[np.int64]  # the other word, -1 if it stands before or 1 if after, and the side
    typical: NDArray[np.int64]  # places, by side and rank
    source: int


class Describer:
    """Call it with a word's usage, from any thread."""

    def __init__(self, prepared: Prepared) -> None:
        self._prepared, self._own = prepared, threading.local()
        design = prepared.design
        numbers = np.arange(len(design.in_b) + 1.0)
        self._x_log_x = xlogy(numbers, numbers)
        has_several = any(design.sources[design.in_b == side].unique().size > 1 for side in (False, True))
        self._may_rest = has_several and design.group_by != "source"

    def __call__(self, usage: Usage) -> Description:
        text, contexts, in_b = self._prepared.text, self._prepared.contexts, self._prepared.design.in_b
        if not hasattr(self._own, "scratch"):
            self._own.scratch = np.zeros((3 * len(text.vocabulary), 3), np.int32)
        where = contexts.words, text.starts, usage.places, usage.owners
        listed, phrase = collocates.distinctive(
            *where, in_b, text.is_content, self._x_log_x, self._own.scratch
        )
        source = self._carrying_source(*collocates.leanings(*where, listed)) if self._may_rest else -1
        return Description(listed, phrase, typical_places(usage, contexts, in_b), source)

    def _carrying_source(self, articles: NDArray[np.int32], leanings: NDArray[np.float64]) -> int:
        """A source, one of several on its side, without which the sides' distinctive collocates part them much less.

        It rests on counts alone, so the seed has no part in it.
        """
        design = self._prepared.design
        in_b, sources = design.in_b[articles], design.sources.codes[articles]
        gap = leanings[in_b].mean() - leanings[~in_b].mean()
        least, source = CARRIED * gap, -1
        for own, sign in ((in_b, 1), (~in_b, -1)) if gap > 0 else ():
            left = own.sum() - np.bincount(sources[own])
            rest = (leanings[own].sum() - np.bincount(sources[own], leanings[own])) / np.maximum(left, 1)
            without = np.where(left > 0, sign * (rest - leanings[~own].mean()), np.inf)
            if without.min() < least:
                least, source = without.min(), int(without.argmin())
        return source


def as_tables(
    prepared: Prepared, tested: pd.DataFrame, described: Sequence[Description]
) -> dict[str, pd.DataFrame]:
    """The rows of `differences`, `distinctive_collocates` and `typical_places`, with ids spelled out."""
    spelled, sides, sources = (
        np.array([*names, None], object)
        for names in (prepared.text.vocabulary, "ab", prepared.design.sources.categories)
    )
    words = spelled[tested["word"]]
    partner, partner_place, partner_side = np.array([each.phrase for each in described], int).reshape(-1, 3).T
    phrases = [
        other and (f"{other} {word}" if place < 0 else f"{word} {other}")
        for word, other, place in zip(words, spelled[partner], partner_place, strict=True)
    ]
    carrying = np.where(tested["q"] < MAX_Q, np.array([each.source for each in described], int), -1)
    differences = tested.assign(
        word=words,
        phrase=np.array(phrases, object),
        phrase_side=sides[partner_side],
        rests_on=sources[carrying],
    )
    side, rank, collocate, n_a, n_b = np.vstack(
        [np.zeros((0, 5), int), *(each.collocates for each in described)]
    ).T
    near = {
        "word": words.repeat([len(each.collocates) for each in described]),
        "side": sides[side],
        "rank": rank,
    }
    near |= {"collocate": spelled[collocate], "articles_a": n_a, "articles_b": n_b}
    places = np.array([each.typical for each in described], int).reshape(-1, 2, TYPICAL)
    article_id, position = prepared.text.locate(places.ravel())
    word, side, rank = np.indices(places.shape).reshape(3, -1)
    typical = {"word": words[word], "side": sides[side], "rank": rank + 1}
    return {
        "differences": differences,
        "distinctive_collocates": pd.DataFrame(near),
        "typical_places": pd.DataFrame(typical | {"article_id": article_id, "position": position}),
    }
