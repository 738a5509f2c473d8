"""A pandas data frame, in the place of a file."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeGuard
from uuid import uuid4

from lexhouse.errors import LexhouseError
from lexhouse.etl.readers.files import InputFile
from lexhouse.etl.readers.formats import Reader
from lexhouse.etl.readers.rows import Row
from lexhouse.settings import Loading

if TYPE_CHECKING:
    import pandas as pd

NAME = "data frame"
CHUNK = 1000  # rows that are converted at a time


def is_frame(value: object) -> TypeGuard[pd.DataFrame]:
    """Nothing is one until pandas has been imported."""
    return "pandas" in sys.modules and isinstance(value, sys.modules["pandas"].DataFrame)


class FrameFile(InputFile):
    """Stands for a data frame. It has a name and a size, and nothing to open."""

    def __init__(self, frame: pd.DataFrame, options: Loading) -> None:
        super().__init__(Path(NAME), options)
        levels = [name for name in frame.index.names if name is not None and name not in frame.columns]
        self.frame = frame.reset_index(levels) if levels else frame
        self.names = tuple(map(str, self.frame.columns))
        if twice := [name for name in self.names if self.names.count(name) > 1]:
            raise LexhouseError(f'The data frame has two columns "{twice[0]}". Rename or drop one.')
        self._folder = f"frame-{uuid4()}"
        self.reader = Reader(NAME, (), lambda _: self._rows())

    @property
    def location(self) -> Path:
        """Each frame has a folder of its own, so that two without a source do not become one."""
        return Path("/", self._folder, NAME)

    @property
    def size(self) -> int:
        return len(self.frame)

    def _rows(self) -> Iterator[Row]:
        for start in range(0, len(self.frame), CHUNK):
            chunk = self.frame.iloc[start : start + CHUNK].astype(object)
            for number, values in enumerate(chunk.where(chunk.notna(), None).to_numpy().tolist(), start + 1):
                yield Row(number, dict(zip(self.names, map(_plain, values), strict=True)))


def _plain(value: Any) -> Any:
    """numpy's arrays and scalars as Python's own."""
    return value.tolist() if hasattr(value, "tolist") else list(value) if isinstance(value, tuple) else value
