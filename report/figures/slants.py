"""Groups on a comparison's scale, with their intervals."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from lexhouse.errors import LexhouseError
from lexhouse.report.figures.canvas import (
    BLUE,
    GREY,
    PALE,
    VERMILION,
    Drawing,
    FigureKind,
    legend_above,
    short,
)
from lexhouse.report.sections.slants import LARGEST, separation, stored
from lexhouse.warehouse.records import find_comparison
from lexhouse.warehouse.session import Session

ROW = 0.105  # inches


def slants(session: Session, comparison: str | None = None, by: str | None = None) -> Drawing:
    record = find_comparison(session, comparison)
    fields = stored(session, record)
    if by is None and len(fields) > 1:
        raise LexhouseError(f"Name the field with --by. Choose from: {', '.join(fields)}.")
    if (field := by or next(iter(fields), "")) not in fields:
        raise LexhouseError(
            f"The {record} has no such slants yet. Run `lexhouse slant{f' --by {by}' if by else ''}`."
        )
    rows = session.frame(f"from {LARGEST} order by score desc, value", record.name, field).fillna(
        {"side": ""}
    )
    looks = {"a": (record.a, BLUE, "o"), "": ("neither", GREY, "D"), "b": (record.b, VERMILION, "s")}

    def draw(_: Figure, axes: Axes) -> None:
        axes.axvline(0, color=PALE, linewidth=0.6)
        keys = {}
        for side, (label, colour, marker) in looks.items():
            if len(own := rows[rows["side"] == side]):
                axes.hlines(own.index, own["low"], own["high"], color=colour, linewidth=0.7)
                keys[axes.plot(own["score"], own.index, marker, color=colour, markersize=2.5)[0]] = short(
                    label, 18
                )
        axes.set_yticks(rows.index, map(short, rows["value"]))
        axes.set(ylim=(-0.7, len(rows) - 0.3), xlabel=f"← {short(record.a, 16)}      {short(record.b, 16)} →")
        legend_above(axes, list(keys), list(keys.values()), ncols=3)

    notes = [
        f"Each is placed by a scale learned without it; 95% intervals. {separation(session, record, field)}"
    ]
    return Drawing(draw, 0.7 + ROW * max(len(rows), 6), notes=notes, is_stale=fields[field].is_stale)


FIGURES = (FigureKind("slants", "Each group on the scale from A to B.", slants, ("comparison", "by")),)
