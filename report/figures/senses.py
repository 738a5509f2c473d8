"""Figures of senses' shares: on two sides, and over time."""

from collections.abc import Sequence
from itertools import cycle, groupby

import numpy as np
from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.figure import Figure

from lexhouse.errors import LexhouseError, unknown
from lexhouse.report.figures import canvas
from lexhouse.report.figures.canvas import (
    BLUE,
    PALE,
    VERMILION,
    Drawing,
    FigureKind,
    nothing,
    of_comparison,
    short,
)
from lexhouse.warehouse.records import Comparison
from lexhouse.warehouse.session import Session
from lexhouse.warehouse.spelling import find_word, spellings
from lexhouse.warehouse.trends import find_trend

WORDS = 8
COLOURS = (BLUE, VERMILION, canvas.GREEN, canvas.PURPLE, canvas.ORANGE, canvas.SKY)
ABSENT = "No word with more than one sense has been found. `lexhouse senses` looks for them."


def on_sides(session: Session, comparison: Comparison, words: Sequence[str] = ()) -> Drawing:
    """A row for each sense of these words, or of those whose senses differ most surely."""
    query = (
        f"select word from meanings where comparison = ? and senses > 1 order by p, change desc limit {WORDS}"
    )
    words = [find_word(session, word, comparison) for word in words] or session.column(query, comparison.name)
    rows = session.rows(
        """select word, label, share_a, low_a, high_a, share_b, low_b, high_b from senses
           where comparison = $1 and list_contains($2::varchar[], word) order by list_position($2, word), sense""",
        comparison.name,
        words,
    )
    if not rows:
        return nothing(ABSENT)
    firsts = [at for at, row in enumerate(rows) if not at or row[0] != rows[at - 1][0]]
    heights = np.arange(len(rows)) + np.searchsorted(firsts, np.arange(len(rows)), "right") * 1.2
    values = 100 * np.array([row[2:] for row in rows], float).reshape(-1, 2, 3)

    def draw(figure: Figure, axes: Axes) -> None:
        for side, (colour, marker, step) in enumerate([(BLUE, "o", -0.17), (VERMILION, "s", 0.17)]):
            share, low, high = values[:, side].T
            axes.hlines(heights + step, low, high, color=colour, linewidth=0.7)
            name = short(comparison.side("ab"[side]))
            axes.plot(share, heights + step, marker, color=colour, markersize=2.5, label=name, clip_on=False)
        labels = [short(", ".join(row[1].split(", ")[:3]), 32) for row in rows] + [
            short(rows[at][0]) for at in firsts
        ]
        axes.set_yticks([*heights, *(heights[firsts] - 1)], labels)
        for label in axes.get_yticklabels()[len(rows) :]:
            label.set_fontweight("bold")
        axes.tick_params(axis="y", length=0)
        axes.set(xlim=(0, 100), ylim=(heights[-1] + 0.7, -0.4), xlabel="Share of the word's uses, %")
        axes.grid(axis="x", color=PALE, linewidth=0.3)
        figure.legend(loc="outside upper right", ncols=2)

    return Drawing(draw, height=0.8 + 0.13 * heights[-1], notes=["Lines are 95% intervals."])


def over_time(session: Session, trend: str | None = None, words: Sequence[str] = ()) -> Drawing:
    """A line for each sense of one word: by default, the first of the main list that has several."""
    record = find_trend(session, trend)
    known = session.column(
        """select word from senses left join changes using (trend, word) where trend = ?
           group by word order by count(*) = 1, min(rank), word""",
        record.name,
    )
    if not known:
        return nothing(ABSENT)
    if len(words) > 1:
        raise LexhouseError("The figure senses-over-time shows one word. Give one with --words.")
    tries = spellings(session, words, record.unit)[words[0]] if words else known
    if (word := next((each for each in tries if each in known), None)) is None:
        raise unknown("word", words[0], known, f" among the senses of the {record}")
    rows = session.rows(
        """select sense, side, label, period + ((last_period - period) // 2)::integer, share, low, high
           from sense_shares join senses using (trend, word, sense) where trend = ? and word = ? order by 1, 2, 4""",
        record.name,
        word,
    )

    def draw(figure: Figure, axes: Axes) -> None:
        colours = dict(zip(sorted({row[0] for row in rows}), cycle(COLOURS), strict=False))
        for (sense, side, label), own in groupby(rows, lambda row: row[:3]):
            days, *values = zip(*(row[3:] for row in own), strict=True)
            share, low, high = 100 * np.array(values, float)
            name = short(f"{sense}: {label}", 48) if side == rows[0][1] else None
            line = "o-" if side == "a" else "s--"
            axes.plot(days, share, line, color=colours[sense], markersize=2, label=name, clip_on=False)
            axes.fill_between(days, low, high, color=colours[sense], alpha=0.12, linewidth=0)
        axes.set(ylim=(0, 100), ylabel=f"Share of the uses of {short(word)}, %")
        axes.margins(x=0)
        axes.xaxis.set_major_locator(locator := AutoDateLocator(minticks=3, maxticks=7))
        axes.xaxis.set_major_formatter(ConciseDateFormatter(locator))
        figure.legend(loc="outside upper left")

    sides = [f"Solid: {short(str(record.a))}. Dashed: {short(record.b)}."] if record.b else []
    return Drawing(draw, height=2.6, notes=["Bands are 95% intervals.", *sides], is_stale=record.is_stale)


FIGURES = [
    of_comparison("senses", "Each sense's share of its word's uses, on each side.", on_sides, "words"),
    FigureKind(
        "senses-over-time", "Each sense's share of the word's uses, over time.", over_time, ("trend", "words")
    ),
]
