"""What all figures share: size, type, colours, notes, and becoming a file."""

import textwrap
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from io import BytesIO
from typing import Any

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from lexhouse.runtime.messages import printable
from lexhouse.warehouse.records import find_comparison
from lexhouse.warehouse.session import Session

COLUMN, LINE = 3.4, 0.115  # inches: the width of a figure, and the height of a line of notes
SMALL = 6  # points; no text is smaller
# Okabe and Ito's colours, which readers with any common colour blindness can tell apart.
BLUE, VERMILION, GREEN, PURPLE, ORANGE, SKY = "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"
INK, GREY, PALE = "#1a1a1a", "#777777", "#cccccc"
STALE = "STALE: the inputs have changed since this was made"
# Without a date, the same result gives the same bytes.
FORMATS: dict[str, dict[str, None]] = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}
STYLE: dict[str, Any] = {
    "font.size": 7,
    "text.parse_math": False,
    "text.hinting": "no_hinting",  # so that a label measures the same at every resolution
    "text.color": INK,
    "axes.titlesize": 7.5,
    "axes.linewidth": 0.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "legend.fontsize": SMALL,
    "legend.columnspacing": 1.0,
    "legend.handletextpad": 0.4,
    "lines.linewidth": 1.0,
    "pdf.fonttype": 42,  # journals refuse Type 3 fonts
    "svg.hashsalt": "lexhouse",
} | {
    f"{axis}tick.{key}": value
    for axis in "xy"
    for key, value in {"labelsize": SMALL, "major.width": 0.5, "major.size": 2.5, "major.pad": 2}.items()
}


@dataclass
class Drawing:
    """A figure whose data has been read, so that it can be drawn once the warehouse is closed."""

    draw: Callable[[Figure, Axes], None]
    height: float = 2.9
    width: float = COLUMN
    notes: Sequence[str] = ()
    is_stale: bool = False


@dataclass(frozen=True)
class FigureKind:
    """`read(session, **choices)` gives the drawing. It gets only those of `choices` that the user has made."""

    name: str
    caption: str
    read: Callable[..., Drawing]
    choices: Sequence[str]


def of_comparison(name: str, caption: str, read: Callable[..., Drawing], *choices: str) -> FigureKind:
    """The kind of figure that `read(session, the comparison's record, **choices)` gives."""

    def named(session: Session, comparison: str | None = None, **given: Any) -> Drawing:
        record = find_comparison(session, comparison)
        return replace(read(session, record, **given), is_stale=record.is_stale)

    return FigureKind(name, caption, named, ("comparison", *choices))


def nothing(message: str) -> Drawing:
    """A figure that says why it is empty."""

    def draw(_: Figure, axes: Axes) -> None:
        axes.set_axis_off()
        axes.text(0.5, 0.5, textwrap.fill(printable(message), 52), ha="center", va="center")

    return Drawing(draw, height=1.0)


def short(text: str, most: int = 26) -> str:
    """One line that fits. The middle goes, since names often differ only at an end."""
    text = printable(" ".join(text.split()))
    return text if len(text) <= most else f"{text[: most // 2]}…{text[1 - most // 2 :]}"


@contextmanager
def drawn(drawing: Drawing) -> Iterator[Figure]:
    """The figure, in our style whatever the user's is. It never goes through pyplot."""
    with matplotlib.style.context(["default", STYLE]):
        lines = [line for note in drawing.notes for line in textwrap.wrap(note, int(drawing.width * 20))]
        lines += [STALE] if drawing.is_stale else []
        height = drawing.height + LINE * len(lines)
        figure = Figure((drawing.width, height), dpi=144)
        FigureCanvasAgg(figure)
        figure.set_layout_engine(
            "constrained", rect=(0, 1 - drawing.height / height, 1, drawing.height / height)
        )
        for at, line in enumerate(reversed(lines)):
            look: dict[str, Any] = (
                {"color": VERMILION, "weight": "bold"} if line == STALE else {"color": "#555555"}
            )
            figure.text(0.5, (0.035 + at * LINE) / height, line, size=SMALL, ha="center", **look)
        drawing.draw(figure, figure.add_subplot())
        yield figure


def legend_above(axes: Axes, handles: Sequence[Any], labels: Sequence[str], **options: Any) -> None:
    axes.legend(handles, labels, loc="lower center", bbox_to_anchor=(0.5, 1), borderaxespad=0.1, **options)


def rendered(drawing: Drawing, format: str, dpi: int = 600) -> bytes:
    with drawn(drawing) as figure:
        file = BytesIO()
        figure.savefig(file, format=format, dpi=dpi, metadata=FORMATS[format])
    return file.getvalue()
