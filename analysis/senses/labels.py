"""Naming senses by the words that stand near their uses."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lexhouse.analysis.design.contexts import WINDOW
from lexhouse.warehouse.text import Text

WORDS = 4  # in a label


def labels(text: Text, places: NDArray[np.int64], senses: NDArray[np.int64]) -> list[str]:
    """A label for each sense, counted from 0, of one word's uses at these places among the text's words.

    A content word within the window counts 1 / √distance, once in an article. It scores its count, times the log of
    how many times the corpus's frequency that is, times how much more of it this sense has than the others do.
    """
    steps = np.array([step for step in range(-WINDOW, WINDOW + 1) if step])
    articles = np.searchsorted(text.starts, places, "right") - 1
    around = places[:, None] + steps
    use, step = np.nonzero(
        (around >= text.starts[articles, None]) & (around < text.starts[articles + 1, None])
    )
    near = pd.DataFrame(
        {"sense": senses[use], "article": articles[use], "word": text.words[around[use, step]]}
    ).assign(count=np.abs(steps[step]) ** -0.5)
    near = near[text.is_content[near["word"]] & ~near["word"].isin(text.words[places])]
    near = near.groupby(["sense", "word", "article"]).max().groupby(["sense", "word"])["count"]
    table = near.agg(["sum", "size"]).reset_index()
    sizes = np.bincount(senses)[table["sense"]]
    rate = table["sum"] / sizes
    elsewhere = (table.groupby("word")["sum"].transform("sum") - table["sum"]) / np.maximum(
        len(senses) - sizes, 1
    )
    usual = 2 * WINDOW * text.counts[table["word"]] / len(text.words)
    table["score"] = (rate - elsewhere) * np.log1p(np.minimum(rate / usual, 200))
    table["recurs"] = table["size"] > 1
    best = table[table["score"] > 0].sort_values(["recurs", "score"], ascending=False, kind="stable")
    return [
        ", ".join(text.vocabulary[word] for word in best["word"][best["sense"] == sense][:WORDS])
        for sense in range(senses.max() + 1)
    ]
