"""Dates as people write them. The day is the one written: times and zones are ignored."""

import re
from collections.abc import Callable, Iterable
from datetime import date, timedelta
from functools import cache
from typing import Any

from ..warehouse.errors import LexhouseError

Dated = tuple[date | None, str | None]  # the first day, and 'day', 'month' or 'year'

_TIME = r"(?:(?:T|,?\s+)(?:ore |alle |v |at |- )?\d{1,2}[:.]?\d\d.*)?"
_YEAR_FIRST = re.compile(rf"(\d{{4}})(?:[-/.] ?(\d\d?)(?:[-/.] ?(\d\d?)(?:Z|[+-]\d\d:\d\d)?{_TIME})?)?")
_COMPACT = re.compile(rf"([12]\d{{3}})(\d\d)(\d\d)(?:\d{{6}}Z?|{_TIME})")
_YEAR_LAST = re.compile(rf"(?:[^\W\d]+\.?,? )?(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{{4}}|\d\d){_TIME}")
_MONTH_YEAR = re.compile(r"(\d\d?)[-/.] ?(\d{4})")
_CLOCK = re.compile(
    r"(?:,? (?:ore|alle|v|at|-))?,? \d{1,2}:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]\.?m\.?)?(?: ?[+-]\d\d:?\d\d| ?(?-i:[A-Z]{1,4})\b)*",
    re.I,
)
_MISSING = {"", "na", "n/a", "nan", "nat", "null", "none", "-", "?", "n.d.", "unknown", "#n/a", "0000-00-00"}


class DateReader:
    """Reads the dates of one column. `whole_column` is consulted only if a date is ambiguous."""

    def __init__(self, order: str | None, whole_column: Callable[[], Iterable[str]]) -> None:
        self._order, self._whole_column = order, whole_column
        self._is_settled = order is not None
        self.read = cache(self._read)

    def _read(self, written: str) -> Dated:
        text = " ".join(written.split())
        if text.lower() in _MISSING:
            return None, None
        try:
            if match := _YEAR_FIRST.fullmatch(text) or _COMPACT.fullmatch(text):
                year, month, day = match.groups()
                precision = "day" if day else "month" if month else "year"
                return date(int(year), int(month or 1), int(day or 1)), precision
            if match := _YEAR_LAST.fullmatch(text):
                return self._numeric(text, match), "day"
            if match := _MONTH_YEAR.fullmatch(text):
                return date(int(match[2]), int(match[1]), 1), "month"
            if re.fullmatch(r"[1-6]\d{4}([.,]\d+)?", text):  # a spreadsheet's count of days
                return date(1899, 12, 30) + timedelta(int(text[:5])), "day"
            if re.fullmatch(r"1\d{9}(\d{3})?", text):  # Unix seconds or milliseconds, read as UTC
                return date(1970, 1, 1) + timedelta(int(text[:10]) // 86_400), "day"
            if len(text) <= 80 and (found := _with_month_name(_CLOCK.sub("", text))):
                return found
        except (ValueError, OverflowError):
            pass
        raise LexhouseError(
            f'"{text[:80]}" is not a date. Correct it, or name the right column with --date-column.'
        )

    def _numeric(self, text: str, match: re.Match[str]) -> date:
        first, second, year = int(match[1]), int(match[3]), int(match[4])
        if len(match[4]) == 2:
            year += 2000 if 2000 + year <= date.today().year + 1 else 1900
        own = _order_of(text)
        if own is None and first != second and not self._is_settled:
            orders = {_order_of(" ".join(each.split())) for each in self._whole_column()} - {None}
            self._order, self._is_settled = self._order or (orders.pop() if len(orders) == 1 else None), True
            if len(orders) > 1:
                raise LexhouseError(
                    f'the column has both day-first and month-first dates, so "{text}" is unclear.'
                )
        if own and self._order not in (None, own):
            raise LexhouseError(f'the date "{text}" cannot be in the order {self._order}, as the others are.')
        self._order = self._order or own
        # Nobody writes the month first with dots.
        order = self._order or ("dmy" if match[2] == "." or first == second else None)
        if order is None:
            one, other = date(year, second, first), date(year, first, second)
            raise AmbiguousDate(
                f'the date "{text}" can be {one.day} {one:%B} or {other.day} {other:%B}, and no other row '
                "settles it. Pass --date-order dmy or --date-order mdy."
            )
        return date(year, second, first) if order == "dmy" else date(year, first, second)


class AmbiguousDate(LexhouseError):
    """A fault of the whole column, which skipping rows would not mend."""


def _order_of(text: str) -> str | None:
    if match := _YEAR_LAST.fullmatch(text):
        first, second = int(match[1]), int(match[3])
        return "dmy" if second <= 12 < first <= 31 else "mdy" if first <= 12 < second <= 31 else None
    return None


@cache
def _with_month_name(text: str) -> Dated | None:
    if not re.search(r"[^\W\d]{3}", text):
        return None
    text = re.sub(r"(?<=\d)[°º]", "", text)
    if not re.search(r"\d{4}", text) and len(re.findall(r"\d+", text)) != 2:
        return None  # "3 March" or "Mar-19": the year is missing or unclear
    has_day = len(re.findall(r"\d+", text)) > 1
    found = _parser(
        has_day,
        "MDY" if re.match(r"\D+\d+\D+\d+$", text) and not re.search(r"\d\W*[^\W\d]{3}", text) else "DMY",
    ).get_date_data(text)
    if found.date_obj is None:
        return None
    return (found.date_obj.date(), "day") if has_day else (found.date_obj.date().replace(day=1), "month")


@cache
def _parser(has_day: bool, order: str) -> Any:
    from dateparser.date import DateDataParser

    parts = ["day", "month", "year"] if has_day else ["month", "year"]
    settings = {"PARSERS": ["absolute-time"], "DATE_ORDER": order, "REQUIRE_PARTS": parts}
    return DateDataParser(languages=["en", "it", "cs"], settings=settings | {"PREFER_DAY_OF_MONTH": "first"})
