"""The texts that commands print in place of a plain table."""

from __future__ import annotations

from collections.abc import Callable
from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..warehouse.database import Database
from ..warehouse.session import Session
from . import comparison_text, evaluation_text
from .table import layout, say

if TYPE_CHECKING:
    from pandas import DataFrame


def neighbors(_: Session, frame: DataFrame) -> list[str]:
    """The spaces side by side."""
    header, columns = ["rank"], [sorted(set(frame["rank"].tolist()))]
    for space, rows in frame.groupby("space", sort=False):
        header += [str(space), "cosine"]
        columns += [rows["word"].tolist(), rows["similarity"].tolist()]
    return layout(header, zip_longest(*columns))


TEXTS: dict[str, Callable[..., list[str]]] = {
    "alignment": comparison_text.alignment,
    "summary": comparison_text.summary,
    "study": comparison_text.study,
    "explanation": comparison_text.explanation,
    "calibration": comparison_text.calibration,
    "classification": comparison_text.classification,
    "evaluations": evaluation_text.evaluations,
    "neighbors": neighbors,
}


def tell(path: Path, text: str, *arguments: Any) -> None:
    with Database(path).read() as session:
        lines = TEXTS[text](session, *arguments)
    say(*lines)
