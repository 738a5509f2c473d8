"""Dates as people write them. The day is the one written: times and zones are ignored."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import date, timedelta
from functools import cache, lru_cache
from typing import Any

from lexhouse.errors import LexhouseError
from lexhouse.etl.text import languages

Dated = tuple[date | None, str | None]  # the first day, and 'day', 'month' or 'year'

_TIME = r"(?:(?:T|,?\s+)(?:[^\W\d]{1,4} |- )?\d{1,2}[:.]?\d\d.*)?"
_YEAR_FIRST = re.compile(rf"(\d{{4}})(?:[-/.] ?(\d\d?)(?:[-/.] ?(\d\d?)(?:Z|[+-]\d\d:\d\d)?{_TIME})?)?")
_COMPACT = re.compile(rf"([12]\d{{3}})(\d\d)(\d\d)(?:\d{{6}}Z?|{_TIME})")
_YEAR_LAST = re.compile(rf"(?:[^\W\d]+\.?,? )?(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{{4}}|\d\d){_TIME}")
_SHORT = re.compile(rf"(\d\d)([-/.])(\d\d)\2(\d\d){_TIME}")  # the year may be at either end
_FEED = re.compile(r"(\w{3}, \d\d? \w{3} \d{4}) [\d:]+ \S+")  # its day alone is read once for many rows
_MONTH_YEAR = re.compile(r"(\d\d?)[-/.] ?(\d{4})")
_CLOCK = re.compile(
    r"""(?: ,?\ (?:alle\ ore|ore|alle|ve?|at)\ \d\d?\.\d\d                          # ore 10.30
          | (?:,?\ (?:ore|alle|ve?|at|-))* (?:^|,?\ ) \d\d?
            (?: :\d\d(?::\d\d(?:\.\d+)?)? | (?=\ ?[ap]\.?m\b) ) )                # 10:30:00, or 10 pm
        (?: \ ?[ap]\.?m\b\.? | \ hod\b\.?
          | \ ?[+-]\d\d:?\d\d | \ ?(?-i:(?!OCT)[A-Z]{1,3}T|UTC|Z)\b | \ \(.*\) )*  # the zone
    """,
    re.IGNORECASE | re.VERBOSE,
)
# What follows a whole date, such as the weekday and the edition, unless it has another year.
_AFTER_YEAR = re.compile(r"^(\D*\d\d?\D+\d{4})(?![\d:])(?!.*\d{4})\W.*")
_MISSING = {"", "na", "n/a", "nan", "nat", "null", "none", "-", "?", "n.d.", "unknown", "#n/a"}
_NO_YEAR = re.compile(r"-?000[01]-\d\d-\d\d")  # what databases write for no date


class AmbiguousDate(LexhouseError):
    """A fault of the whole column, which skipping rows would not mend."""


class DateReader:
    """Reads the dates of one column. `whole_column` is consulted only if a date is ambiguous."""

    def __init__(
        self, order: str | None, whole_column: Callable[[], Iterable[str]], lang: str = "en"
    ) -> None:
        self._lang = lang
        self._starts_with_year = cache(self._look_for_year)
        self._given, self._whole_column = order, whole_column
        # Dates with dots and dates without are settled apart: 25.3.2019 says nothing of 3/4/2019.
        self._orders: dict[bool, dict[str, str]] = {
            True: {},
            False: {},
        }  # each order, with a date that shows it
        self._unclear: dict[bool, str] = {}
        self.read = lru_cache(100_000)(self._read)

    def _read(self, written: str) -> Dated:
        text = " ".join(written.split())
        if feed := _FEED.fullmatch(text):
            return self.read(feed[1])
        if text.lower() in _MISSING or _NO_YEAR.match(text):
            return None, None
        with suppress(ValueError, OverflowError):
            if len(text) <= 100 and (found := self._in_digits(text) or self._without_clock(text)):
                return found
        raise LexhouseError(
            f'"{text[:80]}" is not a date. Correct it, or name the right column (or none) with --date-column.'
        )

    def _without_clock(self, text: str) -> Dated | None:
        text = _CLOCK.sub("", text).strip(" ,")
        return self._in_digits(text) or _with_month_name(_AFTER_YEAR.sub(r"\1", text), self._lang)

    def _in_digits(self, text: str) -> Dated | None:
        text = re.sub(r"^(\d+)\.0$", r"\1", text)  # a column of numbers with gaps, as pandas saves it
        if match := _YEAR_FIRST.fullmatch(text) or _COMPACT.fullmatch(text):
            year, month, day = match.groups()
            return date(
                int(year), int(month or 1), int(day or 1)
            ), "day" if day else "month" if month else "year"
        if (match := _SHORT.fullmatch(text)) and self._is_year_first(match):
            return date(_full_year(match[1]), int(match[3]), int(match[4])), "day"
        if match := _YEAR_LAST.fullmatch(text):
            first, second = int(match[1]), int(match[3])
            day, month = (first, second) if self._order(match) == "dmy" else (second, first)
            return date(_full_year(match[4]), month, day), "day"
        if match := _MONTH_YEAR.fullmatch(text):
            return date(int(match[2]), int(match[1]), 1), "month"
        if re.fullmatch(r"[1-6]\d{4}([.,]\d+)?", text):  # a spreadsheet's count of days
            return date(1899, 12, 30) + timedelta(int(text[:5])), "day"
        if re.fullmatch(r"1\d{9}(\d{3}|\.\d+)?", text):  # Unix seconds or milliseconds, read as UTC
            return date(1970, 1, 1) + timedelta(int(text[:10]) // 86_400), "day"
        return None

    def _is_year_first(self, match: re.Match[str]) -> bool:
        if self._given:
            return self._given == "ymd"
        return _fits_year_first(match) and self._starts_with_year(match[2])

    def _look_for_year(self, mark: str) -> bool:
        """Whether the dates like 19-03-05 start with the year. Days scatter more than a corpus's years do."""
        firsts, lasts, example = set(), set(), ""
        for written in map(str.strip, self._whole_column()):
            if (match := _YEAR_LAST.fullmatch(written)) and match[2] == mark:
                if not (short := _SHORT.fullmatch(written)) or not _fits_year_first(short):
                    return False
                if int(match[1]) > 31:
                    return True
                firsts.add(_full_year(match[1]))
                lasts.add(_full_year(match[4]))
                example = example or written
        if not example:
            return False
        lead = (max(firsts) - min(firsts)) - (max(lasts) - min(lasts))
        if lead > 0 or (lead == 0 and mark != "-"):
            return False
        raise AmbiguousDate(
            f'the date "{example}" can have its year first or last, and no other row settles it. '
            "Pass --date-order ymd, dmy or mdy."
        )

    def _order(self, match: re.Match[str]) -> str:
        text, first, second, is_dotted = match[0], int(match[1]), int(match[3]), match[2] == "."
        own = _own_order(match)
        if self._given:
            if own not in (None, self._given) or self._given == "ymd":
                raise LexhouseError(f'the date "{text}" cannot be in the order {self._given}.')
            return self._given
        orders = self._orders[is_dotted]
        if own:
            orders.setdefault(own, text)
        elif first == second or not (0 < first <= 12 and 0 < second <= 12):
            return "dmy"  # the same day either way, or no day at all
        elif is_dotted not in self._unclear:
            self._unclear[is_dotted] = text
            if not orders:
                orders.update(self._look_ahead(is_dotted))
        if len(orders) > 1 and is_dotted in self._unclear:
            raise AmbiguousDate(
                f'"{orders["dmy"]}" has the day first and "{orders["mdy"]}" the month, so the date '
                f'"{self._unclear[is_dotted]}" is unclear. Correct the column, or pass --date-order.'
            )
        if own or orders or f"{match[1]}. {match[3]}. " in text:  # Czech ordinals, which put the day first
            return own or next(iter(orders), "dmy")
        one, other = date(2000, second, first), date(2000, first, second)
        raise AmbiguousDate(
            f'the date "{text}" can be {one.day} {one:%B} or {other.day} {other:%B}, and no other row '
            "settles it. Pass --date-order dmy or --date-order mdy."
        )

    def _look_ahead(self, is_dotted: bool) -> dict[str, str]:
        """The first date that shows the order. One that contradicts it is caught when its turn comes."""
        for written in self._whole_column():
            match = _YEAR_LAST.fullmatch(" ".join(written.split()))
            if match and (match[2] == ".") == is_dotted and (order := _own_order(match)):
                return {order: match[0]}
        return {}


def _own_order(match: re.Match[str]) -> str | None:
    first, second = int(match[1]), int(match[3])
    return "dmy" if 0 < second <= 12 < first <= 31 else "mdy" if 0 < first <= 12 < second <= 31 else None


def _fits_year_first(match: re.Match[str]) -> bool:
    is_past = not date.today().year % 100 < int(match[1]) <= 31
    return is_past and 0 < int(match[3]) <= 12 and 0 < int(match[4]) <= 31


def _full_year(digits: str) -> int:
    """Two digits mean the latest such year that is not past next year."""
    latest = date.today().year + 1
    return int(digits) if len(digits) > 2 else latest - (latest - int(digits)) % 100


@lru_cache(100_000)
def _with_month_name(text: str, lang: str) -> Dated | None:
    text = re.sub(r"(?<=\d)([°º]|\.? (gada|m\.|d\.)(?!\w))", "", text)  # "year" and "day" in the Baltic
    numbers = re.findall(r"\d+", text)
    lengths = sorted(map(len, numbers))
    if not re.search(r"[^\W\d]{3}", text) or lengths not in ([4], [1, 4], [2, 4], [1, 2], [2, 2]):
        return None  # "3 March", "Mar-19" or "3-5 March 2019": a part is missing or unclear
    if lengths[-1] == 2:
        if len(numbers[-1]) != 2:
            return None
        text = re.sub(r"'?(\d+)(?=\D*$)", lambda year: str(_full_year(year[1])), text)
    has_day = len(numbers) == 2
    written = {int(each) for each in re.findall(r"\d+", text)}
    # The text's own language goes first: listopad is November in Czech and October in Croatian.
    for langs in ((lang,), languages.MAIN, languages.with_dictionary() if has_day else ("de", "fr", "es")):
        found = _parser(has_day, langs).get_date_data(text).date_obj
        if found and written <= {found.day, found.year}:
            return (found.date(), "day") if has_day else (found.date().replace(day=1), "month")
    return None


@cache
def _parser(has_day: bool, langs: tuple[str, ...]) -> Any:
    from dateparser.data import language_order
    from dateparser.date import DateDataParser

    parts = ["day", "month", "year"] if has_day else ["month", "year"]
    settings = {"PARSERS": ["absolute-time"], "DATE_ORDER": "DMY", "REQUIRE_PARTS": parts}
    names = [name for lang in langs for name in (("hr", "sr", "bs") if lang == "hbs" else (lang,))]
    known = [name for name in names if name in language_order] or ["en"]
    return DateDataParser(languages=known, settings=settings | {"PREFER_DAY_OF_MONTH": "first"})
