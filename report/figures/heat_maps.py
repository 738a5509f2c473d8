"""Square heat maps: distances between words, and between sources."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache, partial

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from lexhouse.report.figures.canvas import (
    COLUMN,
    INK,
    SMALL,
    Drawing,
    FigureKind,
    nothing,
    of_comparison,
    short,
)
from lexhouse.runtime.messages import counted
from lexhouse.schema.parts.comparisons import STUDY
from lexhouse.warehouse import results
from lexhouse.warehouse.queries import neighbors
from lexhouse.warehouse.records import Comparison
from lexhouse.warehouse.session import Session
from lexhouse.warehouse.spelling import find_word

WORDS_SHOWN = 24
ROW, LETTER = 0.105, 0.058  # inches
Matrix = NDArray[np.float64]


def distances(session: Session, comparison: Comparison, stage: str, words: Sequence[str] = ()) -> Drawing:
    """The three stages have one order of words, and the first two one colour scale."""
    if typed := words:
        pairs = neighbors.distances(session, typed, comparison.name)
        placed = {*pairs["word_1"], *pairs["word_2"]}
        words = [
            w for w in dict.fromkeys(find_word(session, each, comparison) for each in typed) if w in placed
        ]
    else:
        if not (frequent := _of_frequent_words(session, comparison.name)):
            return nothing("Fewer than two of the most frequent words are on both sides.")
        words, pairs = frequent
    if stage == "difference":
        values = _square(pairs, words, "normalised_difference")
        reach = np.abs(np.nan_to_num(values)).max() or 1
        label = "Normalised change in distance\n← closer   ·   further apart →"
        return _heat_map(words, values, label, "RdBu_r", Normalize(-reach, reach))
    both = pairs[["distance_before", "distance_after"]].to_numpy()
    label = (
        f"Cosine distance,\ntrained on {short(comparison.a)}"
        if stage == "before"
        else f"Cosine distance,\nupdated on {short(comparison.b)}"
    )
    values = _square(pairs, words, f"distance_{stage}")
    return _heat_map(words, values, label, "viridis", Normalize(both.min(), both.max()))


@lru_cache(1)  # a report draws all three stages from one session
def _of_frequent_words(session: Session, comparison: str) -> tuple[list[str], pd.DataFrame] | None:
    """The most frequent words with like next to like, and the rows of their distances; None without two words."""
    words = session.column(
        """select word from shifts semi join top_words using (comparison, word)
           where comparison = ? and status = 'both' order by total desc, word limit ?""",
        comparison,
        WORDS_SHOWN,
    )
    if len(words) < 2:
        return None
    pairs = session.frame("from distances(?, ?)", comparison, words)
    return _clustered(words, _square(pairs, words, "distance_before")), pairs


def sources(session: Session, study: str | None = None) -> Drawing:
    result = results.choose(session, STUDY, study)
    return replace(_sources(session, result.name), is_stale=result.is_stale)


def _sources(session: Session, study: str) -> Drawing:
    query = "select a as word_1, b as word_2, distance, words from source_distances where study = ?"
    pairs = session.frame(query, study)
    if pairs["distance"].isna().all():
        return nothing("No content word could be tested in every pair of sources, so there are no distances.")
    names = sorted(set(pairs["word_1"]))
    names = _clustered(names, _square(pairs, names, "distance"))
    values, norm = _square(pairs, names, "distance"), Normalize(0, max(pairs["distance"].max(), 1e-3))
    label = f"Mean effect over {counted(pairs['words'].max(), 'content word')}"
    return _heat_map(names, values, label, "Blues", norm, with_numbers=len(names) <= 6)


def _square(pairs: pd.DataFrame, names: Sequence[str], column: str) -> Matrix:
    one, other = (pd.Index(names).get_indexer(pd.Index(pairs[end])) for end in ("word_1", "word_2"))
    values = np.full((len(names), len(names)), np.nan)
    values[one, other] = values[other, one] = pairs[column].to_numpy(float)
    return values


def _clustered(names: list[str], values: Matrix) -> list[str]:
    """The names with like next to like."""
    from scipy.cluster.hierarchy import leaves_list, linkage

    apart = np.nan_to_num(values[np.triu_indices(len(names), 1)], nan=np.nanmax(values)).clip(0)
    return [names[at] for at in leaves_list(linkage(apart, "average", optimal_ordering=True))]


def _heat_map(
    names: Sequence[str], values: Matrix, label: str, shades: str, norm: Normalize, with_numbers: bool = False
) -> Drawing:
    """One column wide, or as much wider as it takes to give each name a legible row."""
    names = [short(name, 22) for name in names]
    margin = 0.16 + LETTER * max(map(len, names))
    width = max(COLUMN, margin + len(names) * (0.36 if with_numbers else ROW))

    def draw(figure: Figure, axes: Axes) -> None:
        colours = colormaps[shades].with_extremes(bad="#dddddd")
        cells = axes.pcolormesh(np.ma.masked_invalid(values), cmap=colours, norm=norm, edgecolors="face",
                                linewidth=0.1)  # fmt: skip
        axes.invert_yaxis()
        middles = np.arange(len(names)) + 0.5
        axes.set_xticks(middles, names, rotation=90)
        axes.set_yticks(middles, names)
        axes.tick_params(length=0)
        axes.spines[:].set_visible(False)
        bar = figure.colorbar(cells, ax=axes, location="top", label=label, aspect=35, pad=0.02)
        bar.ax.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
        bar.outline.set_visible(False)
        for row, column in np.argwhere(~np.isnan(values)) if with_numbers else ():
            value = values[row, column]
            number = f"{round(value, 3) + 0.0:.3f}".replace("-", "−")
            colour = "white" if norm(value) > 0.6 else INK
            axes.text(column + 0.5, row + 0.5, number, size=SMALL, ha="center", va="center", color=colour)

    return Drawing(draw, height=width + 0.42 + 0.12 * label.count("\n"), width=width)


_STAGES = {
    "before": "Before the update.",
    "after": "After the update.",
    "difference": "After minus before, over the logarithm of the difference in the words' counts.",
}
FIGURES = [
    *(
        of_comparison(f"distances-{stage}", caption, partial(distances, stage=stage), "words")
        for stage, caption in _STAGES.items()
    ),
    FigureKind(
        "sources",
        "How far apart the sources of the study are. Near 0, their contexts are alike.",
        sources,
        ["study"],
    ),
]
