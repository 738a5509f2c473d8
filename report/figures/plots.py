"""`plot`: from a kind of figure and the user's choices to a file."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from lexhouse.errors import LexhouseError, unknown
from lexhouse.report.figures import evaluations as evaluation_figures
from lexhouse.report.figures import heat_maps
from lexhouse.report.figures import words as word_figures
from lexhouse.report.figures.canvas import FORMATS, Drawing, rendered
from lexhouse.runtime.atomic import replacing
from lexhouse.settings import PLOTS, flag
from lexhouse.warehouse import runs
from lexhouse.warehouse.database import Database
from lexhouse.warehouse.lookup import describe_comparison
from lexhouse.warehouse.session import Session

OF_WORDS = {
    "differences": word_figures.differences,
    "gap-shift": word_figures.gap_shift,
    "hotspots": word_figures.hotspots,
}
OF_TESTS = {"omissions": evaluation_figures.omissions, "pairs": evaluation_figures.pairs}


def plot(database: Database, kind: str, path: Path, **choices: Any) -> Path:
    """`choices` are `comparison`, `study`, `test`, `space` and `words`; the last two may be lists."""
    format = path.suffix.lower().removeprefix(".")
    if format not in FORMATS:
        raise LexhouseError(f"{path} does not end in .png, .svg or .pdf, so its format is unknown.")
    database.refuse_as_target(path)
    with database.read() as session:
        drawing = read_drawing(session, kind, **choices)
    with replacing(path) as draft:
        draft.write_bytes(rendered(drawing, format))
    return path


def read_drawing(session: Session, kind: str, /, **choices: Any) -> Drawing:
    if kind not in PLOTS:
        raise unknown("figure", kind, PLOTS)
    _refuse_other_choices(kind, choices)
    if kind == "sources":
        return of_study(session, runs.choose(session, "study", choices.get("study")))
    if kind in OF_TESTS:
        spaces = _listed(choices.get("space"))
        evaluation = evaluation_figures.choose_evaluation(session, choices.get("test"), spaces)
        return of_evaluation(session, kind, evaluation, spaces)
    about = describe_comparison(session, choices.get("comparison"))
    return of_comparison(session, kind, about, _listed(choices.get("words")))


def of_comparison(session: Session, kind: str, about: dict[str, Any], words: Sequence[str] = ()) -> Drawing:
    family, _, part = kind.partition("-")
    if family == "cloud":
        drawing = word_figures.cloud(session, about, part)
    elif family == "distances":
        drawing = heat_maps.distances(session, about, part, words)
    else:
        drawing = OF_WORDS[kind](session, about)
    return replace(drawing, is_stale=about["is_stale"])


def of_study(session: Session, run: dict[str, Any]) -> Drawing:
    return replace(heat_maps.sources(session, run["name"]), is_stale=run["is_stale"])


def of_evaluation(
    session: Session, kind: str, evaluation: dict[str, Any], spaces: Sequence[str] = ()
) -> Drawing:
    return replace(OF_TESTS[kind](session, evaluation, spaces), is_stale=evaluation["is_stale"])


def _refuse_other_choices(kind: str, choices: dict[str, Any]) -> None:
    """A choice that was ignored would give a figure of something else."""
    if kind in OF_TESTS:
        known = ["test", "space"]
    else:
        known = ["study"] if kind == "sources" else ["comparison", *["words"] * kind.startswith("distances")]
    for name, value in choices.items():
        if name not in known and (value or name not in ("comparison", "study", "test", "space", "words")):
            raise unknown("option", flag(name), map(flag, known), f" for the figure {kind}")


def _listed(names: str | Sequence[str] | None) -> list[str]:
    return list(dict.fromkeys([names] if isinstance(names, str) else () if names is None else names))
