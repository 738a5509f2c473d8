"""The frequency of any query over time, which needs no stored result."""

from collections.abc import Sequence
from itertools import cycle

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from lexhouse.errors import LexhouseError
from lexhouse.report.figures import canvas
from lexhouse.report.figures.canvas import Drawing, FigureKind, legend_above, short
from lexhouse.report.figures.trends import MARKED, time_axis
from lexhouse.runtime.messages import counted
from lexhouse.settings import Periods
from lexhouse.warehouse import subcorpora
from lexhouse.warehouse.queries.concordance import hits, note_unknown_words
from lexhouse.warehouse.session import Session

COLOURS = (canvas.BLUE, canvas.VERMILION, canvas.GREEN, canvas.PURPLE, canvas.ORANGE, canvas.SKY)
MONTHS = {"decade": 120, "year": 12, "quarter": 3, "month": 1}
THIN = 1 / 30  # of the words in the period of a line's median word


def timeline(
    session: Session, query: Sequence[str] = (), words: Sequence[str] = (), subcorpus: str | None = None,
    every: str | None = None, by: str | None = None,
) -> Drawing:  # fmt: skip
    """A line for each query, or for each query and each of the largest values of the field `by`."""
    queries, subcorpus = (
        list(dict.fromkeys([*query, *words])),
        subcorpora.resolve_optional(session, subcorpus),
    )
    if not 0 < len(queries) <= len(COLOURS):
        raise LexhouseError(f"A timeline takes from 1 to {len(COLOURS)} words or phrases, each with --query.")
    if by:
        subcorpora.check_field(session, by)
    every, lines, thin = Periods(every).every or _suitable(session, subcorpus), {}, 0
    for each in queries:
        hits(session, each)  # refuses what is not understood
        rows = session.frame("from timeline_by(?, ?, ?, ?) where words > 0", each, every, by, subcorpus)
        if rows.empty:
            raise LexhouseError(f"None of these articles has a date that gives its {every}.")
        if not rows["n"].any():
            note_unknown_words(session, each)
        largest = rows.groupby("value")["words"].sum().nlargest(len(COLOURS) // len(queries)).index
        for value, own in (
            [(value, rows[rows["value"] == value]) for value in largest] if by else [("", rows)]
        ):
            label = ", ".join(filter(None, [each if len(queries) > 1 or not by else "", value]))
            sizes = own["words"].sort_values()
            is_thin = own["words"] < THIN * sizes[2 * sizes.cumsum() >= sizes.sum()].iloc[0]
            lines[label], thin = (
                own[~is_thin],
                thin + (each == queries[0]) * int(own["articles"][is_thin].sum()),
            )

    def draw(_: Figure, axes: Axes) -> None:
        middle, drawn = pd.Timedelta(days=15.2 * MONTHS[every]), []
        for rows, colour, marker in zip(lines.values(), COLOURS, cycle("os^Dv"), strict=False):
            size = 2.5 if len(rows) <= MARKED else 0
            drawn += axes.plot(
                rows["period"] + middle, rows["per_million"], color=colour, marker=marker, ms=size
            )
        legend_above(
            axes, drawn, [short(label, 34) for label in lines], ncols=1 if by and len(queries) > 1 else 2
        )
        axes.set(ylabel="per million words", ylim=(0, None))
        time_axis(axes)

    what = f"“{short(queries[0])}” in " if by and len(queries) == 1 else "In "
    said = f"{what}{short(subcorpus or 'all articles')}, by {every}. Plain counts, whoever wrote at the time."
    left_out = f" Not shown: {counted(thin, 'article')} in thin periods." if thin else ""
    return Drawing(draw, 2.4, notes=[said + left_out])


def _suitable(session: Session, subcorpus: str | None) -> str:
    """By the time that the middle 98% of the dates span, and by how exact most of them are."""
    days, vague = session.rows(
        """select quantile_disc(published, 0.99) - quantile_disc(published, 0.01),
                  avg((published_precision = 'year')::integer)
           from articles semi join members(?) using (article_id) where year(published) > 1""",
        subcorpus,
    )[0]
    years = (days or 0) / 365
    return (
        "decade"
        if years > 150
        else "year"
        if years > 6 or (vague or 0) > 0.5
        else "quarter"
        if years > 3
        else "month"
    )


FIGURES = (
    FigureKind("timeline", "Frequency over time.", timeline, ("query", "words", "subcorpus", "every", "by")),
)
