"""Figures of a concordance's counts, by the values of a field and over time."""

from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.figure import Figure

from lexhouse.report.figures.canvas import BLUE, Drawing, nothing, short
from lexhouse.warehouse.session import Listing

BARS = 20


def by_value(counts: Listing, query: str, field: str) -> Drawing:
    """Bars for the values with the most lines. `counts` is as `Concordance.by_field` gives it."""
    rows = [(value, rate) for value, lines, rate, *_ in counts.rows if value is not None and lines and rate]
    shown = sorted(rows[:BARS], key=lambda row: row[1])
    if not shown:
        return nothing(f"No article with a {field} has a line.")

    def draw(_: Figure, axes: Axes) -> None:
        axes.barh(range(len(shown)), [rate for _, rate in shown], color=BLUE, height=0.7)
        axes.set_yticks(range(len(shown)), [short(value) for value, _ in shown])
        axes.margins(y=0.02)
        axes.set_xlabel(f"{short(query)}, per million words")

    notes = [f"The {BARS} values of {short(field)} with the most lines."] if rows[BARS:] else []
    return Drawing(draw, height=0.7 + 0.14 * len(shown), notes=notes)


def by_period(counts: Listing, query: str) -> Drawing:
    """A point for each period that has text. `counts` is as `Concordance.over_time` gives it."""
    rows = [(period, rate) for period, _, rate, *_ in counts.rows if period is not None and rate is not None]
    if not rows:
        return nothing("No article is dated precisely enough.")

    def draw(_: Figure, axes: Axes) -> None:
        axes.plot(*zip(*rows, strict=True), color=BLUE, marker="o", markersize=2, clip_on=False)
        axes.margins(x=0)  # a margin could reach before the year 1
        axes.xaxis.set_major_locator(locator := AutoDateLocator(minticks=3, maxticks=7))
        axes.xaxis.set_major_formatter(ConciseDateFormatter(locator))
        axes.set_ylim(bottom=0)
        axes.set_ylabel(f"{short(query)}, per million words")

    return Drawing(draw, height=2.2)
