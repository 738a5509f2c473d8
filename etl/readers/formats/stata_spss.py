"""The tables of Stata and SPSS, with dates as dates and labelled values as their labels."""

from collections.abc import Iterator
from io import BytesIO
from typing import Any

import numpy as np
import pandas as pd

from lexhouse.etl.readers.documents import checks
from lexhouse.etl.readers.files import InputFile
from lexhouse.etl.readers.formats import Reader
from lexhouse.etl.readers.rows import Row


def stata_rows(file: InputFile) -> Iterator[Row]:
    content = checks.whole(file, checks.MAX_TABLE)
    with checks.as_damage(file, "a Stata file"):
        frame = pd.read_stata(BytesIO(content))
    return _rows(frame)


def spss_rows(file: InputFile) -> Iterator[Row]:
    pyreadstat = checks.library("pyreadstat", file)
    content = checks.whole(file, checks.MAX_TABLE)
    with checks.as_damage(file, "an SPSS file"):
        _, about = pyreadstat.read_sav(BytesIO(content), metadataonly=True)
        if (about.number_rows or 0) * sum(about.variable_storage_width.values()) > 8 * checks.MAX_TABLE:
            raise checks.too_large(file, 8 * checks.MAX_TABLE)
        frame, _ = pyreadstat.read_sav(
            BytesIO(content), apply_value_formats=True, encoding=file.options.encoding
        )
    return _rows(frame)


def _rows(frame: pd.DataFrame) -> Iterator[Row]:
    names = list(map(str, frame.columns))
    for number, cells in enumerate(frame.itertuples(index=False, name=None), 1):
        yield Row(number, dict(zip(names, map(_cell, cells), strict=True)))


def _cell(value: Any) -> Any:
    if isinstance(value, np.generic):
        value = value.item()
    return None if value is pd.NA or value is pd.NaT else value


READERS = [
    Reader("stata", (".dta",), stata_rows),
    Reader("spss", (".sav", ".zsav"), spss_rows),
]
