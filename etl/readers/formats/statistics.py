"""The tables of R, Stata and SPSS, with dates as dates and labelled values as their labels."""

import bz2
import gzip
import lzma
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from io import BytesIO
from typing import Any

import numpy as np
import pandas as pd

from lexhouse.errors import LexhouseError
from lexhouse.etl.readers.columns import Columns
from lexhouse.etl.readers.documents import checks
from lexhouse.etl.readers.files import InputFile
from lexhouse.etl.readers.formats import Reader
from lexhouse.etl.readers.rows import Row

MAX_TABLE = 2 * 2**30  # bytes, unpacked
_R_PACKINGS: dict[bytes, Callable[..., Any]] = {b"\x1f\x8b": gzip.open, b"BZ": bz2.open, b"\xfd7": lzma.open}


def r_rows(file: InputFile) -> Iterator[Row]:
    """Every data frame with a text or title column; failing that the first, so that the error lists its columns."""
    frames = _r_frames(file)
    fit = Columns(file.options).fit
    chosen = [name for name, frame in frames.items() if fit(list(map(str, frame.columns)))] or [*frames][:1]
    if not chosen:
        raise LexhouseError(
            f"{file.name} holds no data frame. In R, save one with saveRDS(as.data.frame(x), …)."
        )
    if others := [name for name in frames if name not in chosen]:
        checks.note_once(file, f"no text column in the data frames {', '.join(others)}.")
    for name in chosen:
        yield from _rows(frames[name], {"table": name} if len(chosen) > 1 else {})


@lru_cache(1)
def _r_frames(file: InputFile) -> dict[str, pd.DataFrame]:
    rdata = checks.library("rdata", file)
    content = checks.whole(file, MAX_TABLE)
    classes = {"Date": _r_dates, "POSIXct": _r_times, "haven_labelled": _r_labels, "factor": _r_factor}
    with _as_damage(file, "an R data file"):
        while unpack := _R_PACKINGS.get(content[:2]):  # rdata would unpack it without a limit
            with unpack(BytesIO(content)) as stream:
                if stream.seek(MAX_TABLE + 1) > MAX_TABLE:
                    raise checks.too_large(file, MAX_TABLE)
                stream.seek(0)
                content = stream.read()
        parsed = rdata.parser.parse_data(content)
        found = rdata.conversion.convert(
            parsed,
            constructor_dict={**rdata.conversion.DEFAULT_CLASS_MAP, **classes},
            default_encoding=file.options.encoding or parsed.extra.encoding or "utf-8",
        )
    named = found if isinstance(found, dict) else {"": found}
    return {str(name): each for name, each in named.items() if isinstance(each, pd.DataFrame)}


def _numbers(values: Any) -> np.ndarray:
    return np.ma.filled(np.ma.asarray(values).astype(float), np.nan)


def _r_dates(days: Any, _: Mapping[str, Any]) -> Any:
    return (np.floor(_numbers(days)) * 86_400).astype("datetime64[s]")


def _r_times(seconds: Any, attributes: Mapping[str, Any]) -> Any:
    """As R shows them: in the column's time zone, or in UTC if it names none."""
    zone = str(next(iter(attributes.get("tzone", ())), "")) or "UTC"
    moments = pd.DatetimeIndex(_numbers(seconds).astype("datetime64[s]"), tz="UTC")
    return moments.tz_convert(zone).tz_localize(None).to_numpy()


def _r_factor(codes: Any, attributes: Mapping[str, Any]) -> Any:
    levels = dict(enumerate(attributes["levels"], 1))
    return np.array([levels.get(code) for code in codes.tolist()], object)


def _r_labels(values: Any, attributes: Mapping[str, Any]) -> Any:
    labels: Any = attributes.get("labels")  # a named vector, which rdata makes an xarray
    names = (
        dict(zip(labels.values, labels[labels.dims[0]].values, strict=True))
        if hasattr(labels, "dims")
        else {}
    )
    return np.array([names.get(value, value) for value in values.tolist()], object)


def stata_rows(file: InputFile) -> Iterator[Row]:
    content = checks.whole(file, MAX_TABLE)
    with _as_damage(file, "a Stata file"):
        frame = pd.read_stata(BytesIO(content))
    return _rows(frame, {})


def spss_rows(file: InputFile) -> Iterator[Row]:
    pyreadstat = checks.library("pyreadstat", file)
    content = checks.whole(file, MAX_TABLE)
    with _as_damage(file, "an SPSS file"):
        _, about = pyreadstat.read_sav(BytesIO(content), metadataonly=True)
        if (about.number_rows or 0) * sum(about.variable_storage_width.values()) > 8 * MAX_TABLE:
            raise checks.too_large(file, 8 * MAX_TABLE)
        frame, _ = pyreadstat.read_sav(
            BytesIO(content), apply_value_formats=True, encoding=file.options.encoding
        )
    return _rows(frame, {})


@contextmanager
def _as_damage(file: InputFile, kind: str) -> Iterator[None]:
    """These libraries meet a damaged file with exceptions of any type, and warn of what needs no action."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except LexhouseError:
        raise
    except Exception as error:
        raise checks.damaged(file, kind, str(error) or type(error).__name__) from error


def _rows(frame: pd.DataFrame, more: dict[str, str]) -> Iterator[Row]:
    names = list(map(str, frame.columns))
    for number, cells in enumerate(frame.itertuples(index=False, name=None), 1):
        yield Row(number, more | dict(zip(names, map(_cell, cells), strict=True)))


def _cell(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    return None if value is pd.NA or value is pd.NaT else value


READERS = [
    Reader("r", (".rds", ".rdata", ".rda"), r_rows),
    Reader("stata", (".dta",), stata_rows),
    Reader("spss", (".sav", ".zsav"), spss_rows),
]
