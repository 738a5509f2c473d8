"""Figures of wording: choices as paired shares, and positions on an axis."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from lexhouse.errors import unknown
from lexhouse.report.figures.canvas import (
    BLUE,
    GREY,
    INK,
    PALE,
    SMALL,
    VERMILION,
    Drawing,
    FigureKind,
    nothing,
    of_comparison,
    short,
)
from lexhouse.runtime.messages import counted
from lexhouse.schema.parts.wording import AXIS
from lexhouse.settings import MAX_Q
from lexhouse.warehouse import results
from lexhouse.warehouse.records import Comparison
from lexhouse.warehouse.session import Session
from lexhouse.warehouse.spelling import spellings

CHOICES_SHOWN, VALUES_SHOWN, MOST_ROWS = 15, 20, 60
LOOKS = {"a": (BLUE, "o"), "b": (VERMILION, "s"), None: (INK, "o")}


def _intervals(
    axes: Axes, side: str | None, rows: Any, middle: Any, low: Any, high: Any, label: str = ""
) -> None:
    colour, marker = LOOKS[side]
    axes.hlines(rows, low, high, colour, linewidth=0.8)
    axes.plot(middle, rows, marker, color=colour, markersize=3, markeredgewidth=0, label=short(label, 22))


def _legend(figure: Figure) -> None:
    figure.legend(loc="outside upper center", ncols=2, handlelength=1, borderaxespad=0.1)


def _chosen(
    session: Session, typed: Sequence[str], unit: str | None, known: dict[str, Any], where: str
) -> list[Any]:
    """What `known` has for each typed word, once each."""
    found = []
    for word, tries in spellings(session, typed, unit).items():
        if not (own := [known[each] for each in tries if each in known]):
            raise unknown("word", word, known, where)
        found.append(own[0])
    return list(dict.fromkeys(found))


def choices(session: Session, comparison: Comparison, words: Sequence[str] = ()) -> Drawing:
    """With `words`, each one's choice, or failing that its strongest tested pair."""
    pairs = session.frame("from choice_tests where comparison = ? order by rank, p, word_a", comparison.name)
    if words:
        known = {
            words.replace(" ", "_"): at
            for at, row in reversed(list(pairs.iterrows()))
            for side in "ab"
            for words in (row[f"expression_{side}"], row[f"word_{side}"], *row[f"word_{side}"].split())
        }
        shown = pairs.loc[_chosen(session, words, comparison.unit, known, " among the tested pairs")]
    else:
        shown = pairs.dropna(subset="rank").head(CHOICES_SHOWN)
    if shown.empty:
        return nothing(f"No pair of alternatives has q < {MAX_Q}.")
    rows, is_open = np.arange(len(shown)), shown["rank"].isna() & shown["same_as"].isna()

    def draw(figure: Figure, axes: Axes) -> None:
        for side, step in (("a", -0.12), ("b", 0.12)):
            share, low, high = (shown[f"{name}_{side}"] for name in ("share", "low", "high"))
            _intervals(axes, side, rows + step, share, low, high, comparison.side(side))
        labels = [
            f"{short(a)} /\n{short(b)}{' *' * is_unsure}"
            for a, b, is_unsure in zip(shown["expression_a"], shown["expression_b"], is_open, strict=True)
        ]
        axes.set_yticks(rows, labels, linespacing=1)
        axes.hlines(rows[1:] - 0.5, 0, 1, PALE, linewidth=0.3)
        axes.set(xlim=(-0.02, 1.02), ylim=(len(rows) - 0.5, -0.5), xlabel="Share of the first expression")
        axes.xaxis.set_major_formatter(PercentFormatter(1))
        axes.tick_params(axis="y", length=0)
        _legend(figure)

    notes = ["Bars are 95% intervals."] + [f"* Not established: q ≥ {MAX_Q}."] * bool(is_open.any())
    if not words and (found := pairs["rank"].count()) > len(shown):
        notes.append(f"The first {len(shown)} of {counted(found, 'choice')}.")
    return Drawing(draw, height=0.65 + 0.26 * len(shown), notes=[" ".join(notes)])


def positions(session: Session, axis: str | None = None, words: Sequence[str] = ()) -> Drawing:
    result = results.choose(session, AXIS, axis)
    (poles,) = session.rows("select pole_low, pole_high from axes where axis = ?", result.name)
    placed = session.frame("from positions where axis = ? order by articles desc, value", result.name)
    known = {word: word for word in placed["word"]}
    order = _chosen(session, words, "lemma", known, " on this axis") if words else sorted(known)
    placed, field = placed[placed["word"].isin(order)], placed["field"].iloc[0]
    has_sides, each = placed["side"].notna().any(), min(VALUES_SHOWN, max(MOST_ROWS // len(order), 2))
    shown = placed.groupby("word").head(each)
    if has_sides:
        labels, shown = order, shown.assign(row=shown["word"].map(order.index))
    else:
        is_number = shown["value"].str.fullmatch(r"\d+").all()
        keys = shown["value"].astype(float) if is_number else shown["position"]
        shown = shown.iloc[np.lexsort((keys, shown["word"].map(order.index)))].assign(
            row=np.arange(len(shown))
        )
        labels = list(shown["value"] if len(order) == 1 else shown["word"].map(short) + ": " + shown["value"])

    def draw(figure: Figure, axes: Axes) -> None:
        for side, step in (("a", -0.12), ("b", 0.12)) if has_sides else ((None, 0),):
            if len(own := shown[shown["side"] == side] if side else shown):
                _intervals(
                    axes,
                    side,
                    own["row"] + step,
                    own["position"],
                    own["low"],
                    own["high"],
                    own["value"].iloc[0],
                )
        axes.axvline(0, color=GREY, linewidth=0.4, linestyle=":")
        axes.set_yticks(range(len(labels)), [short(label, 32) for label in labels], size=SMALL)
        axes.set_ylim(len(labels) - 0.5, -0.5)
        axes.xaxis.set_major_locator(MaxNLocator(5))
        axes.set_xlabel(f"← {short(poles[0][0], 16)}   ·   {short(poles[1][0], 16)} →")
        if has_sides:
            _legend(figure)
        elif len(order) == 1:
            axes.set_title(f"{short(order[0])}, by {short(field)}")

    notes = [f"From {', '.join(poles[0])} to {', '.join(poles[1])}. Bars are 95% intervals."]
    notes += [f"The {each} values with the most articles."] * (len(shown) < len(placed))
    height = 0.75 + (0.22 if has_sides else 0.125) * len(labels)
    return Drawing(draw, height=height, notes=notes, is_stale=result.is_stale)


FIGURES = [
    of_comparison("choices", "Each side's share of the first of two alternatives.", choices, "words"),
    FigureKind("positions", "Where words lie between two poles.", positions, ("axis", "words")),
]
