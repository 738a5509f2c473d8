from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexhouse.errors import LexhouseError
from lexhouse.etl.text.dates import AmbiguousDate, DateReader


def days(*column, order=None):
    reader = DateReader(order, lambda: column)
    return [str(reader.read(each)[0]) for each in column]


@pytest.mark.parametrize(
    "written",
    [
        "2019-03-05", "2019/3/5", "20190305", "2019-03-05T23:59:59-08:00", "2019-03-05 00:10:00+13:00",
        "2019-03-05 9am", "Tue, 05 Mar 2019 23:30:00 -0800", "Tue, 05 Mar 2019 00:30:00 +0100 (CET)",
        "Tue, 5 Mar 2019 10:00 GMT", "Tue Mar 05 10:00:00 +0000 2019", "March 5th, 2019", "Mar. 5, 2019",
        "March 5, 2019 at 10:00 PM EST", "5-Mar-19", "March 5, 19", "2019 March 5", "5 marzo 2019",
        "martedì 5 marzo 2019, ore 10.30", "mar 5 mar 2019", "5° marzo 2019", "5. března 2019",
        "úterý 5. března 2019 v 10:30", "5. 3. 2019", "05. 03. 2019 10:30", "10:30, 5. 3. 2019", "43529",
        "43529,75", "1551780000", "1551780000000", " 5\xa0March 2019 ",
    ],
)  # fmt: skip
def test_each_spelling_gives_the_day_that_is_written(written):
    assert DateReader(None, list).read(written) == (date(2019, 3, 5), "day")


MONTHS = [
    "January February March April May June July August September October November December",
    "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec",
    "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
    "gen feb mar apr mag giu lug ago set ott nov dic",
    "ledna února března dubna května června července srpna září října listopadu prosince",
    "leden únor březen duben květen červen červenec srpen září říjen listopad prosinec",
]


@pytest.mark.parametrize("names", MONTHS)
def test_every_month_name_is_read_with_and_without_a_day(names):
    read = DateReader(None, list).read
    for number, name in enumerate(names.split(), 1):
        assert read(f"7 {name} 1999") == (date(1999, number, 7), "day")
        assert read(f"{name} 1999") == (date(1999, number, 1), "month")


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("1899", (date(1899, 1, 1), "year")),
        ("1899.0", (date(1899, 1, 1), "year")),
        ("2019-03", (date(2019, 3, 1), "month")),
        ("3/2019", (date(2019, 3, 1), "month")),
        ("4-Mar-68", (date(1968, 3, 4), "day")),
        ("N/A", (None, None)),
        ("", (None, None)),
    ],
)
def test_a_date_is_no_more_precise_than_it_is_written(written, expected):
    assert DateReader(None, list).read(written) == expected


@pytest.mark.parametrize(
    "written",
    [
        "ieri",
        "3 March",
        "Mar-19",
        "3-5 March 2019",
        "30 February 2019",
        "Monday 2019",
        "13/13/2019",
        "0/4/2019",
    ],
)
def test_what_is_not_one_day_month_or_year_is_refused(written):
    with pytest.raises(LexhouseError, match="is not a date"):
        days(written)


def test_any_row_of_the_column_settles_day_or_month_first():
    assert days("03/04/2019", "2019-01-01", "25/04/2019") == ["2019-04-03", "2019-01-01", "2019-04-25"]
    assert days("4/25/19", "3/4/19") == ["2019-04-25", "2019-03-04"]


def test_an_unsettled_column_names_the_option():
    with pytest.raises(AmbiguousDate, match=r"3 April or 4 March.*--date-order"):
        days("05/05/2019", "03/04/2019")
    assert days("03/04/2019", order="mdy") == ["2019-03-04"]
    with pytest.raises(LexhouseError, match="cannot be in the order dmy"):
        days("03/25/2019", order="dmy")


@given(st.permutations(["03/04/2019", "25/04/2019", "04/25/2019"]))
def test_a_column_in_both_orders_stops_wherever_the_unclear_date_is(column):
    with pytest.raises(AmbiguousDate, match='"03/04/2019" is unclear'):
        days(*column)


def test_both_orders_are_read_if_each_date_is_clear():
    assert days("25/04/2019", "04/26/2019") == ["2019-04-25", "2019-04-26"]
    assert days("4. 3. 2019", "3/25/2019", "4/3/2019") == ["2019-03-04", "2019-03-25", "2019-04-03"]


@pytest.mark.parametrize(
    ("lang", "written"),
    [
        ("de", "Dienstag 5. März 2019"), ("de", "05.03.2019 um 10:30 Uhr"), ("es", "martes, 5 de marzo de 2019"),
        ("lt", "2019 m. kovo 5 d."), ("en", "March 5, 2019 Tuesday, Late Edition - Final"), ("en", "5 marca 2019"),
    ],
)  # fmt: skip
def test_dates_are_read_in_any_language_and_before_an_edition(lang, written):
    assert DateReader("dmy", list, lang).read(written) == (date(2019, 3, 5), "day")


def test_a_short_year_that_may_come_first_needs_evidence_or_the_option():
    with pytest.raises(AmbiguousDate, match=r"year first or last.*ymd"):
        days("19-03-05", "20-01-30")
    assert days("19-03-05", "20-01-30", order="ymd") == ["2019-03-05", "2020-01-30"]
    assert days("01-03-05", "98-01-30") == ["2001-03-05", "1998-01-30"]
    assert days("13-03-19", "25-04-19") == ["2019-03-13", "2019-04-25"]


def test_a_databases_year_one_is_no_date():
    assert days("0001-01-01", "0001-11-30T00:00:00", "0000-00-00") == ["None"] * 3
