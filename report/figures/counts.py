"""Figures of a concordance's counts, by the values of a field and over time."""

from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.figure import Figure

from lexhouse.report.figures.canvas import BLUE, Drawing, nothing, short
from lexhouse.runtime.messages import counted
from lexhouse.warehouse.session import Listing

BARS = 20
THIN = 0.02  # A period with less than this share of the largest one's words has too wild a rate to draw.


def by_value(counts: Listing, query: str, field: str) -> Drawing:
    """Bars for the values with the most text. `counts` is as `Concordance.by_field` gives it."""
    rows = sorted(
        ((words, value, rate) for value, _, rate, _, words in counts.rows if value and words), reverse=True
    )
    shown = sorted(((value, rate) for _, value, rate in rows[:BARS]), key=lambda row: row[1])
    if not shown:
        return nothing(f"No article has a {field}.")

    def draw(_: Figure, axes: Axes) -> None:
        axes.barh(range(len(shown)), [rate for _, rate in shown], color=BLUE, height=0.7)
        axes.set_yticks(range(len(shown)), [short(value) for value, _ in shown])
        axes.margins(y=0.02)
        axes.set_xlabel(f"{short(query)}, per million words")

    notes = [f"The {BARS} values of {short(field)} with the most text."] if rows[BARS:] else []
    return Drawing(draw, height=0.7 + 0.14 * len(shown), notes=notes)


def by_period(counts: Listing, query: str) -> Drawing:
    """A point for each period with enough text. `counts` is as `Concordance.over_time` gives it."""
    dated = [(period, rate, words) for period, _, rate, _, words in counts.rows if period and words]
    least = THIN * max((words for *_, words in dated), default=0)
    rows = [(period, rate) for period, rate, words in dated if words >= least]
    if not rows:
        return nothing("No article is dated precisely enough.")

    def draw(_: Figure, axes: Axes) -> None:
        axes.plot(*zip(*rows, strict=True), color=BLUE, marker="o", markersize=2, clip_on=False)
        axes.margins(x=0)  # a margin could reach before the year 1
        axes.xaxis.set_major_locator(locator := AutoDateLocator(minticks=3, maxticks=7))
        axes.xaxis.set_major_formatter(ConciseDateFormatter(locator))
        axes.set_ylim(bottom=0)
        axes.set_ylabel(f"{short(query)}, per million words")

    thin = len(dated) - len(rows)
    notes = [f"Not drawn: {counted(thin, 'period')} with under {least:,.0f} words."] if thin else []
    return Drawing(draw, height=2.2, notes=notes)
