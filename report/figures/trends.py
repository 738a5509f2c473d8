"""Figures of a trend: a word's or a choice's course, and polarisation."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.figure import Figure

from lexhouse.errors import LexhouseError
from lexhouse.report.figures.canvas import (
    BLUE,
    GREY,
    INK,
    PALE,
    VERMILION,
    Drawing,
    FigureKind,
    legend_above,
    nothing,
    short,
)
from lexhouse.report.sections.trends import LABELLED, PATTERNS, verdict, when
from lexhouse.report.word import followed_word
from lexhouse.runtime.messages import q_text
from lexhouse.settings import MAX_Q
from lexhouse.warehouse.queries.concordance import hits
from lexhouse.warehouse.session import Session
from lexhouse.warehouse.trends import Trend, find_trend

MARKED = 30  # with more periods than this, a line has no markers
SIDES = (("a", BLUE, "o"), ("b", VERMILION, "s"))
BAND = "Bands are 95% intervals."


def time_axis(axes: Axes) -> None:
    axes.xaxis.set_major_locator(locator := AutoDateLocator(minticks=3, maxticks=10))
    axes.xaxis.set_major_formatter(ConciseDateFormatter(locator))


def _line(
    axes: Axes, rows: pd.DataFrame, column: str, colour: str, marker: str = "o", band: bool = False
) -> Any:
    """A value for each period, drawn at its middle. A merged period has a hollow marker."""
    if band:
        axes.fill_between(rows["middle"], rows["low"], rows["high"], color=colour, alpha=0.18, linewidth=0)
    (line,) = axes.plot(
        rows["middle"], rows[column], color=colour, marker=marker, ms=2.5 if len(rows) <= MARKED else 1
    )
    merged = rows[rows["is_merged"]]
    axes.plot(merged["middle"], merged[column], marker, color=colour, ms=3.5, markerfacecolor="white")
    return line


def _by_period(session: Session, trend: Trend, rows: str, *values: Any) -> pd.DataFrame:
    """The periods of the trend, which is $1, joined with some rows."""
    query = f"from (from trend_periods where trend = $1) left join ({rows}) using (period) order by period"
    return session.frame(query, trend.name, *values)


def _notes(rows: pd.DataFrame, *others: str) -> list[str]:
    merged = rows["label"][rows["is_merged"]].unique()
    named = f" ({', '.join(merged)})" if len(merged) < 3 else ""
    return [" ".join([*others, BAND] + ([f"Hollow: merged periods{named}."] if len(merged) else []))]


def course(
    session: Session, trend: str | None = None, words: Sequence[str] = (), query: Sequence[str] = ()
) -> Drawing:
    """Of a word, by default the leading change; or of the choice between two queries."""
    record = find_trend(session, trend)
    if len(words) > 1 or (query and (words or len(query) != 2)) or (record.b and not words and not query):
        raise LexhouseError(
            "A course is of one word, given with --words, or of the choice between two --query."
        )
    if query:
        return replace(_choice(session, record, query), is_stale=record.is_stale)
    leading = session.value("select word from changes where trend = ? and rank = 1", record.name)
    if not words and leading is None:
        return nothing(verdict(session, record))
    word = followed_word(session, words[0], record) if words else leading
    return replace(_word(session, record, word), is_stale=record.is_stale)


def _word(session: Session, trend: Trend, word: str) -> Drawing:
    rows = _by_period(session, trend, "from trajectories where trend = $1 and word = $2", word)
    tested = session.records(f"from {LABELLED} where trend = ? and word = ?", trend.name, word)
    changes = [each for each in tested if each["q"] < MAX_Q]
    said = [f"New use {when(each)}: {PATTERNS[each['pattern']]}; q {q_text(each['q'])}." for each in changes]
    if not changes and not trend.b:
        said = ["No change was found." if tested else "It is too rare to be tested."]
    near = session.column(
        """select format('Near it {}: {}.', stage, string_agg(collocate, ', ' order by rank)) from change_collocates
           where trend = ? and word = ? and rank <= 4 group by stage order by stage desc""",
        trend.name,
        word,
    )

    def draw(figure: Figure, axes: Axes) -> None:
        axes.remove()
        use, frequency = figure.subplots(2, sharex=True, height_ratios=[2, 1])
        use.axhline(0, color=PALE, linewidth=0.6)
        _line(use, rows, "distance", INK, band=True)
        use.set(title=short(word), ylabel="gap between the sides" if trend.b else "distance from earlier use")
        if trend.b:
            lines = [_line(frequency, rows, f"per_million_{side}", *look) for side, *look in SIDES]  # type: ignore[arg-type]
            legend_above(frequency, lines, [short(trend.a or ""), short(trend.b)], ncols=2)
        else:
            _line(frequency, rows, "per_million", GREY)
        frequency.set(ylabel="per million", ylim=(0, None))
        for day in (each[key] for each in changes for key in ("turning_point", "returned") if each[key]):
            for panel in (use, frequency):
                panel.axvline(day, color=VERMILION, linewidth=0.8, linestyle="--")
        time_axis(frequency)

    return Drawing(draw, notes=_notes(rows, *said) + (near if changes else []))


def _choice(session: Session, trend: Trend, queries: Sequence[str]) -> Drawing:
    for each in queries:
        hits(session, each)  # refuses what is not understood
    shares = "from choice_course($1, $2, $3, $4, $5) where side = $6"
    sides = {
        (name or "all articles", colour, marker): _by_period(
            session, trend, shares, *queries, trend.unit, trend.settings["voice"], side
        )
        for (side, colour, marker), name in zip(SIDES, [trend.a, *filter(None, [trend.b])], strict=False)
    }
    if all(rows["share"].isna().all() for rows in sides.values()):
        return nothing("Neither expression occurs in the articles of this trend.")

    def draw(_: Figure, axes: Axes) -> None:
        lines = [
            _line(axes, rows, "share", colour, marker, True) for (_, colour, marker), rows in sides.items()
        ]
        legend_above(axes, lines, [short(name) for name, _, _ in sides], ncols=2)
        axes.set(ylabel=f"share of “{short(queries[0])}”", ylim=(-0.02, 1.02))
        axes.yaxis.set_major_formatter("{x:.0%}")
        time_axis(axes)

    said = f"As against “{short(queries[1])}”, among each period's own groups."
    return Drawing(draw, 2.4, notes=_notes(next(iter(sides.values())), said))


def polarization(session: Session, trend: str | None = None) -> Drawing:
    record = find_trend(session, trend)
    if not record.b:
        raise LexhouseError(
            f"The {record} is of one subcorpus. Polarisation takes two: `lexhouse trend A B`."
        )
    rows = _by_period(session, record, "from polarization where trend = $1")

    def draw(_: Figure, axes: Axes) -> None:
        axes.axhline(0.5, color=GREY, linewidth=0.6, linestyle="--")
        _line(axes, rows, "value", BLUE, band=True)
        axes.set(title=f"{short(record.a or '')} and {short(record.b or '')}", ylabel="polarisation")
        axes.ticklabel_format(axis="y", useOffset=False)
        time_axis(axes)

    said = "The chance of guessing the side from one word or pair of words. Dashed: chance."
    return Drawing(draw, 2.4, notes=_notes(rows, said), is_stale=record.is_stale)


FIGURES = (
    FigureKind("course", "A word's use and frequency over time.", course, ("trend", "words", "query")),
    FigureKind("polarization", "How far apart two sides' wording is in each period.", polarization, ("trend",)),
)  # fmt: skip
