"""`plot`: from a kind of figure and the user's choices to a drawing, and to a file."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from lexhouse.errors import LexhouseError, unknown
from lexhouse.report.figures.canvas import FORMATS, Drawing, FigureKind, drawn, rendered
from lexhouse.runtime.atomic import replacing
from lexhouse.runtime.discovery import modules_of
from lexhouse.settings import flag
from lexhouse.warehouse.database import Database
from lexhouse.warehouse.session import Session


def figure_kinds() -> dict[str, FigureKind]:
    """Those that the modules of this package list as `FIGURES`."""
    return {
        kind.name: kind
        for module in modules_of("lexhouse.report.figures")
        for kind in getattr(module, "FIGURES", ())
    }


def plot(database: Database, kind: str, path: Path | None, choices: Mapping[str, Any]) -> Path | Figure:
    """Write the figure to `path`, or without one return it."""
    if path:
        if (format := path.suffix.lower().removeprefix(".")) not in FORMATS:
            raise LexhouseError(f"{path} does not end in .png, .svg or .pdf, so its format is unknown.")
        database.refuse_as_target(path)
    with database.read() as session:
        drawing = read_drawing(session, kind, **choices)
    if path is None:
        with drawn(drawing) as figure:
            return figure
    with replacing(path) as draft:
        draft.write_bytes(rendered(drawing, format))
    return path


def read_drawing(session: Session, name: str, /, **choices: Any) -> Drawing:
    """A choice that the figure does not take is refused: ignoring it would give a figure of something else."""
    if (kind := figure_kinds().get(name)) is None:
        raise unknown("figure", name, figure_kinds())
    given = {key: value for key, value in choices.items() if value}
    for key in given.keys() - set(kind.choices):
        raise unknown("option", flag(key), map(flag, kind.choices), f" for the figure {name}")
    return kind.read(session, **given)
