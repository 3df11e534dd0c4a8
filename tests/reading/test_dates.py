import pandas as pd
import pytest
from saved_tables import codes, column, read, values

from prefect_parsimony import DataError
from prefect_parsimony.reading import Request

TIME = Request(("x",), dates=frozenset("x"))
DAYS = pd.to_datetime(["2024-01-31", "2024-02-03", "2024-11-02"])


def times(*texts):
    return [pd.Timestamp(text) if text else None for text in texts]


@pytest.mark.parametrize(
    "pattern",
    [
        *(
            "%Y-%m-%d",
            "%Y/%m/%d",
            "%Y.%m.%d",
            "%Y%m%d",
            "%Y年%m月%d日",
            "%Y-%m-%dT00:00:00Z",
            "%Y-%m-%d 00:00:00+08:00",
        ),
        *("%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d-%m-%Y", "%m/%d/%y", "%d/%m/%y", "%d.%m.%y", "%m/%d/%Y 12:00:00 AM"),
        *("%d %b %Y", "%d-%b-%y", "%d%b%Y", "%B %d, %Y", "%A, %d %B %Y"),
    ],
)
def test_spellings_of_days(pattern):
    assert values(column([day.strftime(pattern) for day in DAYS], TIME)) == list(DAYS)


@pytest.mark.parametrize(
    "cells",
    [
        ["2023-10", "2024-01"],
        ["10/2023", "1/2024"],
        ["10.2023", "01.2024"],
        ["Oct 2023", "January 2024"],
        ["Oct-23", "Jan-24"],
        ["2023年10月", "2024年1月"],
        ["2023M10", "2024M01"],
        ["2023Q4", "Q1 2024"],
        [202310, 202401],
        ["2023-10-01", "1st Jan 2024"],
        ["01.10.2023", "01.01.2024"],
    ],
)
def test_spellings_of_months_and_quarters(cells):
    assert values(column(cells, TIME)) == times("2023-10-01", "2024-01-01")


def test_weeks_start_on_their_monday():
    assert values(column(["2020-W53", "2021-W01"], TIME)) == times("2020-12-28", "2021-01-04")


def test_times_of_day_are_kept_and_zones_go_to_utc():
    assert values(column(["1/31/2024 3:05 PM", "2/1/2024 9:30"], TIME)) == times("2024-01-31 15:05", "2024-02-01 09:30")
    hours = pd.date_range("2024-10-27 00:00", periods=3, freq="h", tz="UTC")
    local = pd.DataFrame({"x": hours.tz_convert("Europe/Berlin"), "y": 1})
    assert values(read(local)) == values(read(local.to_csv(index=False))) == list(hours.tz_localize(None))


def test_local_midnights_stay_days_across_a_change_of_clocks():
    local = pd.DataFrame({"x": pd.date_range("2024-03-30", periods=3, tz="Europe/Berlin"), "y": 1})
    expected = times("2024-03-30", "2024-03-31", "2024-04-01")
    assert values(read(local)) == values(read(local.to_csv(index=False))) == expected


def test_an_order_that_nothing_settles_is_asked_for():
    cells = ["03/04/2026", "05/04/2026 10:00"]
    with pytest.raises(DataError, match=r'03/04/2026.*data\.date_format` to "%d/%m/%Y" or "%m/%d/%Y"'):
        column(cells, TIME)
    table = column(cells, TIME, date_format="%m/%d/%Y")
    assert values(table) == times("2026-03-04", "2026-05-04 10:00")
    assert table.source.columns[0].how == {"date_format": "%m/%d/%Y"}
    assert list(read(pd.DataFrame({"x": cells, "y": 1}), Request(("y",))).frame) == ["y"]


@pytest.mark.parametrize(
    ("cells", "cause"), [(["24-01-30", "24-01-31"], "%y-%m-%d"), (["31/12/68", "31/12/69"], "century")]
)
def test_two_digit_years_are_not_guessed_at(cells, cause):
    with pytest.raises(DataError, match=cause):
        column(cells, TIME)


def test_cells_that_are_no_date_in_the_columns_order_are_stray():
    table = column(["13/01/2024", "14/01/2024", "01/15/2024", "30/02/2024", "soon", "NA"], TIME)
    assert values(table) == times("2024-01-13", "2024-01-14", None, None, None, None)
    assert list(table.strays["x"].index) == [2, 3, 4]


def test_numbers_stay_numbers_unless_declared_day_numbers():
    assert values(column([1999, 2000], TIME)) == [1999, 2000]
    assert codes(column([45322, 45325], TIME)) == ["date-serial"]
    assert values(column([45322, 45325.5], TIME, date_format="excel")) == times("2024-01-31", "2024-02-03 12:00")


def test_outside_the_time_column_only_whole_dates_are_dates():
    assert values(column(["31/01/2024", "03/02/2024"])) == list(DAYS[:2])
    assert values(column(["2010-11", "2011-12"])) == ["2010-11", "2011-12"]


def test_a_broken_pattern_names_its_key():
    with pytest.raises(DataError, match="date_format"):
        column(["31/01/2024"], TIME, date_format="%Y%Q")
