import pandas as pd
import pytest
from saved_tables import codes, column, read, values

from prefect_parsimony import DataError
from prefect_parsimony.data.reading import Request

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


def test_times_of_day_are_kept_and_so_is_the_local_clock():
    assert values(column(["1/31/2024 3:05 PM", "2/1/2024 9:30"], TIME)) == times("2024-01-31 15:05", "2024-02-01 09:30")
    hours = pd.date_range("2024-10-27 00:00", periods=3, freq="h", tz="UTC")
    local = pd.DataFrame({"x": hours.tz_convert("Europe/Berlin"), "y": 1})
    for table in (read(local), read(local.to_csv(index=False))):
        assert values(table) == times("2024-10-27 02:00", "2024-10-27 02:00", "2024-10-27 03:00")
        assert table.source.columns[0].how["timezone"] == "Europe/Berlin"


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


@pytest.mark.parametrize("mark", "./-")
@pytest.mark.parametrize("step", ["D", "B", "W", "MS", "ME", "QS", "SMS"])
@pytest.mark.parametrize("shuffled", [False, True])
def test_a_leading_year_of_two_digits_is_never_taken_for_the_day(mark, step, shuffled):
    days = pd.Series(pd.date_range("2015-01-01", periods=40, freq=step))
    days = days.sample(frac=1, random_state=0) if shuffled else days
    pattern = mark.join(["%y", "%m", "%d"])
    cells = days.dt.strftime(pattern).tolist()
    if step in ("D", "B", "W"):
        with pytest.raises(DataError, match=f'date_format.*"{pattern}"'):
            column(cells, TIME)
    else:
        assert values(column(cells, TIME)) == list(days)
    assert values(column(cells, TIME, date_format=pattern)) == list(days)


@pytest.mark.parametrize("step", ["D", "B", "W", "MS", "ME"])
def test_a_series_with_dots_and_a_short_year_at_the_end_needs_no_key(step):
    days = pd.date_range("2021-03-01", periods=40, freq=step)
    assert values(column(list(days.strftime("%d.%m.%y")), TIME)) == list(days)


def test_months_after_a_point_are_months():
    months = pd.date_range("2015-01-01", periods=24, freq="MS")
    short, padded = [f"{month.year}.{month.month}" for month in months], list(months.strftime("%Y.%m"))
    for cells in (short, padded, list(map(float, padded))):
        assert values(column(cells, TIME)) == list(months)
    for cells in (list(map(float, short)), [str(float(cell)) for cell in short]):
        with pytest.raises(DataError, match=r"2015\.1 may be January or October"):
            column(cells, TIME)
    with pytest.raises(DataError, match=r"2015\.1 and 2015\.10 are the same number"):
        column([f"2015.{week}" for week in range(1, 53)], TIME)
    assert values(column(["2015.0", "2015.1", "2015.25"], TIME)) == [2015, 2015.1, 2015.25]


def test_one_file_does_not_silently_settle_the_order_for_another(tmp_path):
    (tmp_path / "a.csv").write_text("x,y\n13/01/2024,1\n14/01/2024,2\n")
    (tmp_path / "b.csv").write_text("x,y\n02/03/2024,1\n02/04/2024,2\n")
    (found,) = read(tmp_path / "*.csv", TIME).findings
    assert (found.code, found.facts["files"]) == ("files-differ", "b.csv")
    assert not read(tmp_path / "*.csv", TIME, date_format="%d/%m/%Y").findings
    (tmp_path / "c.csv").write_text("x,y\n02/03/2024,1\n02/14/2024,2\n")
    with pytest.raises(DataError, match=r'"%d/%m/%Y" in a\.csv but as "%m/%d/%Y" in c\.csv'):
        read(tmp_path / "*.csv", TIME)
