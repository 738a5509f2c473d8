"""Cutting dated articles into periods that each have enough of them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lexhouse.analysis.design.controls import read_periods
from lexhouse.errors import LexhouseError
from lexhouse.warehouse.session import Session

MONTHS = {"month": 1, "quarter": 3, "year": 12, "decade": 120}
FEWEST, WANTED, MOST, FAR = 3, 6, 240, 10  # periods
SUITS = 30  # articles in the median article's period, for a length of period to be the default
# A period is thin with under a thirtieth of that period's articles, within these limits.
THIN_SHARE, THIN_LIMITS = 1 / 30, (5, 100)


@dataclass(frozen=True)
class Calendar:
    """`of_article` counts periods from 0. `rows` are those of `trend_periods`, without the sizes."""

    every: str
    of_article: NDArray[np.int64]
    rows: pd.DataFrame

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def first_days(self) -> NDArray[Any]:
        return self.rows["period"].to_numpy().astype("datetime64[D]")


def read_months(
    session: Session, article_ids: NDArray[np.int32], every: str | None
) -> tuple[str, NDArray[np.datetime64]]:
    """The length of a period, and the month in which each article's begins: NaT if its date is too vague or missing.

    The default is the longest of year, quarter and month that gives 6 periods; or a longer one, if they would be thin.
    """
    months = {}
    for each in [every] if every else MONTHS:
        if read := read_periods(session, article_ids, each):
            starts = np.array([*read.labels, "NaT"], "datetime64[D]").astype("datetime64[M]")
            months[each] = _without_strays(starts[read.codes[0]], MONTHS[each])
    if not months:
        vague = f" that gives its {every}. Try --every year" if every in ("month", "quarter") else ""
        raise LexhouseError(f"A trend needs dates, and none of these articles has one{vague}.")
    if every:
        return every, months[every]
    sizes = {each: np.unique(own[~np.isnat(own)], return_counts=True)[1] for each, own in months.items()}
    counts = {
        each: np.count_nonzero(own >= _least(own))
        for each, own in sizes.items()
        if 2 * own.sum() > sizes["year"].sum() and len(own) <= MOST
    }
    full = [each for each in counts if _typical(sizes[each]) >= SUITS]
    suited: list[str] = (
        [each for each in reversed(full) if each != "decade" and counts[each] >= WANTED]
        or [each for each in reversed(counts) if counts[each] >= WANTED]
        or [max(reversed(counts), key=counts.__getitem__, default="decade")]
    )
    return suited[0], months[suited[0]]


def _without_strays(months: NDArray[np.datetime64], length: int) -> NDArray[np.datetime64]:
    """NaT for a few first or last dates that lie over 10 periods from the rest, as mistyped ones do."""
    starts, sizes = np.unique(months[~np.isnat(months)], return_counts=True)
    gaps, before = np.flatnonzero(np.diff(starts).astype(int) > FAR * length), np.cumsum(sizes)
    first = max(gaps[before[gaps] < THIN_LIMITS[0]] + 1, default=0)
    last = min(gaps[(before[-1] - before[gaps] < THIN_LIMITS[0]) & (gaps >= first)], default=-1)
    return np.where((months >= starts[first]) & (months <= starts[last]), months, np.datetime64("NaT", "M"))


def cut(
    every: str,
    months: NDArray[np.datetime64],
    is_enough: Callable[[NDArray[np.bool_]], bool] = lambda _: True,
) -> Calendar:
    """Merge the smallest thin period with its smaller neighbour, until none is thin.

    `months` has no NaT. A period is also thin unless `is_enough(a mask of its articles)`.
    """
    starts, codes, sizes = np.unique(months, return_inverse=True, return_counts=True)
    if len(starts) > MOST and np.count_nonzero(sizes >= _least(sizes)) > MOST:
        raise LexhouseError(
            f"--every {every} gives {len(starts):,} periods, and a trend takes {MOST}. Choose longer ones."
        )

    def is_thin(first: int, end: int) -> bool:
        return sizes[first:end].sum() < _least(sizes) or not is_enough((codes >= first) & (codes < end))

    firsts, thin = list(range(len(starts))), [is_thin(at, at + 1) for at in range(len(starts))]
    while any(thin) and len(firsts) > 1:
        totals = np.add.reduceat(sizes, firsts)
        at = int(np.where(thin, totals, np.inf).argmin())
        if at == len(firsts) - 1 or (at > 0 and totals[at - 1] <= totals[at + 1]):
            at -= 1
        del firsts[at + 1], thin[at + 1]
        thin[at] = is_thin(firsts[at], [*firsts, len(starts)][at + 1])
    return _calendar(every, months, np.asarray(np.searchsorted(firsts, codes, "right") - 1))


def _calendar(every: str, months: NDArray[np.datetime64], of_article: NDArray[np.int64]) -> Calendar:
    rows = []
    for period in range(of_article.max() + 1):
        own = np.sort(months[of_article == period])
        first, last, median = own[0], own[-1], own[len(own) // 2]
        rows.append({
            "period": first.astype("datetime64[D]"),
            "label": "–".join(dict.fromkeys(_label(every, each) for each in (first, last))),
            "is_merged": bool(first != last),
            "middle": median.astype("datetime64[D]") + np.timedelta64(round(15.2 * MONTHS[every]), "D"),
        })  # fmt: skip
    return Calendar(every, of_article, pd.DataFrame(rows))


def _label(every: str, start: np.datetime64) -> str:
    year, month = str(start).split("-")
    names = {"decade": f"{year}s", "year": year, "quarter": f"{year} Q{int(month) // 3 + 1}"}
    return names.get(every, str(start))


def _typical(sizes: NDArray[np.int64]) -> float:
    """The size of the median article's period."""
    return float(np.median(sizes.repeat(sizes)))


def _least(sizes: NDArray[np.int64]) -> float:
    return float(np.clip(THIN_SHARE * _typical(sizes), *THIN_LIMITS))
