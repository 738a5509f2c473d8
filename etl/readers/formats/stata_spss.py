"""The tables of Stata and SPSS, with dates as dates and labelled values as their labels."""

from __future__ import annotations

import subprocess
import sys
from collections.abc import Iterator
from functools import lru_cache
from io import BytesIO
from typing import TYPE_CHECKING, Any

import numpy as np

from lexhouse.etl.readers.documents import checks
from lexhouse.etl.readers.files import InputFile
from lexhouse.etl.readers.formats import Reader
from lexhouse.etl.readers.rows import Row

if TYPE_CHECKING:
    import pandas as pd

_MAX_SPSS = 8 * checks.MAX_TABLE  # SPSS pads every text to the width of its column
_TOO_LARGE = 9
_READ_SPSS = f"""
import io, pickle, sys, pyreadstat
content, limit, encoding = sys.stdin.buffer.read(), int(sys.argv[1]), sys.argv[2] or None
_, about = pyreadstat.read_sav(io.BytesIO(content), metadataonly=True, encoding=encoding)
if (about.number_rows or 0) * sum(about.variable_storage_width.values()) > limit:
    sys.exit({_TOO_LARGE})
frame, _ = pyreadstat.read_sav(io.BytesIO(content), apply_value_formats=True, encoding=encoding)
pickle.dump(frame, sys.stdout.buffer)
"""


def stata_rows(file: InputFile) -> Iterator[Row]:
    import pandas as pd

    content = checks.whole(file, checks.MAX_TABLE)
    with checks.as_damage(file, "a Stata file"):
        frame = pd.read_stata(BytesIO(content))
    return _rows(frame)


def spss_rows(file: InputFile) -> Iterator[Row]:
    return _rows(_spss_frame(file))


@lru_cache(1)
def _spss_frame(file: InputFile) -> pd.DataFrame:
    """Read in a process of its own, since the library's C code crashes on some damaged files."""
    import pandas as pd

    checks.library("pyreadstat", file)
    program = [sys.executable, "-P", "-c", _READ_SPSS, str(_MAX_SPSS), file.options.encoding or ""]
    done = subprocess.run(program, input=checks.whole(file, checks.MAX_TABLE), capture_output=True)
    if done.returncode == _TOO_LARGE:
        raise checks.too_large(file, _MAX_SPSS)
    if done.returncode:
        cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2].partition(": ")[2]
        raise checks.damaged(file, "an SPSS file", cause or "it cannot be read")
    return pd.read_pickle(BytesIO(done.stdout))  # written by the program above, not taken from the file


def _rows(frame: pd.DataFrame) -> Iterator[Row]:
    import pandas as pd

    def cell(value: Any) -> Any:
        if isinstance(value, np.generic):
            value = value.item()
        return None if value is pd.NA or value is pd.NaT else value

    names = list(map(str, frame.columns))
    for number, cells in enumerate(frame.itertuples(index=False, name=None), 1):
        yield Row(number, dict(zip(names, map(cell, cells), strict=True)))


READERS = [
    Reader("stata", (".dta",), stata_rows),
    Reader("spss", (".sav", ".zsav"), spss_rows),
]
