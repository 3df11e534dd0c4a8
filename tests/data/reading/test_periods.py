import pickle

import pandas as pd
import pytest
from saved_tables import column, read, values

from prefect_parsimony import DataError, SpecError
from prefect_parsimony.data.reading import Request
from prefect_parsimony.schema.spec import DataSpec

TIME = Request(("x",), dates=frozenset("x"))


def joined(**parts):
    name = "_".join(parts)
    return read(pd.DataFrame(parts), Request((name,), dates=frozenset({name})), time=list(parts))


def days(table):
    return [None if pd.isna(each) else str(each).removesuffix(" 00:00:00") for each in table.frame.iloc[:, 0]]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ([202052, 202053, 202101], ["2020-12-21", "2020-12-28", "2021-01-04"]),
        (["2020-52", "2020-53", "2021-1"], ["2020-12-21", "2020-12-28", "2021-01-04"]),
        ([201452, 201453, 201501], ["2014-12-21", "2014-12-28", "2015-01-04"]),  # the CDC's weeks
        ([201852, 201853, 201901], ["2018-12-24", "2018-12-31", "2019-01-07"]),  # %W
        ([2020366, 2021001], ["2020-12-31", "2021-01-01"]),
        ([2024013123, 2024020100], ["2024-01-31 23:00:00", "2024-02-01"]),
        (["2010-11", "2011-12", "2012-13"], ["2010-01-01", "2011-01-01", "2012-01-01"]),
        (["2020年第4季度", "1Q21", "Q2-21", "2021 H2"], ["2020-10-01", "2021-01-01", "2021-04-01", "2021-07-01"]),
        (["2020:Q4", "21Q1", "2021 II", "2021年三季度"], ["2020-10-01", "2021-01-01", "2021-04-01", "2021-07-01"]),
        ([2020.2, 2020.3, 2020.4, 2021.1], ["2020-04-01", "2020-07-01", "2020-10-01", "2021-01-01"]),
        (["März 2021", "août 2021", "diciembre de 2021"], ["2021-03-01", "2021-08-01", "2021-12-01"]),
        (["11/86", "12/86", "1/87"], ["1986-11-01", "1986-12-01", "1987-01-01"]),
        (["2010-2011", "2011-2012", "2012-2013"], ["2010-01-01", "2011-01-01", "2012-01-01"]),
        (["2024-01-31 23:00", "2024-01-31 24:00"], ["2024-01-31 23:00:00", "2024-02-01"]),
        (["2021年第1周", "Week 2 2021", "2021 Wk 3"], ["2021-01-04", "2021-01-11", "2021-01-18"]),
    ],
)
def test_a_year_with_the_number_of_a_period(cells, expected):
    assert days(column(cells, TIME)) == expected


def test_one_mistyped_month_does_not_make_weeks():
    assert list(column(["2020-11", "2020-12", "2020-31"], TIME).strays["x"]) == ["2020-31"]


@pytest.mark.parametrize("pattern", ["%b-%d", "%d-%b", "%m/%d"])
def test_days_without_a_year_are_not_taken_for_months(pattern):
    with pytest.raises(DataError, match="days without a year"):
        column(list(pd.date_range("2023-01-01", periods=70).strftime(pattern)), TIME)


def test_a_year_beside_its_first_period_holds_while_the_periods_run_on():
    years = [2020, None, 2021, None]
    assert days(joined(year=years, month=[11, 12, 1, 2])) == ["2020-11-01", "2020-12-01", "2021-01-01", "2021-02-01"]
    assert days(joined(year=years, month=[11, 3, 1, 2])) == ["2020-11-01", None, "2021-01-01", None]


def test_listed_years_are_dates():
    assert days(column([1999, 2000.25], dates=["x"])) == ["1999-01-01", "2000-04-01"]


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        ({"year": [2020, 2021], "month": [4, 1]}, ["2020-04-01", "2021-01-01"]),
        ({"a": [2020, 2021], "b": [4, 1]}, ["2020-10-01", "2021-01-01"]),
        ({"a": [2020, 2021], "b": ["W04", "W01"]}, ["2020-01-20", "2021-01-04"]),
        ({"year": [2020, 2021], "month": [50, 1]}, ["2020-12-07", "2021-01-04"]),
        ({"a": [2020, 2021], "b": [2, 1], "c": [29, 3]}, ["2020-02-29", "2021-01-03"]),
        ({"day": [2, 3], "month": ["Sept", "May"], "year": ["2020", "2021"]}, ["2020-09-02", "2021-05-03"]),
        ({"on": ["2020-02-28"] * 2, "at": [1, 24]}, ["2020-02-28 01:00:00", "2020-02-29"]),
        ({"on": [20200228] * 2, "at": ["12:30 AM", "1:05 pm"]}, ["2020-02-28 00:30:00", "2020-02-28 13:05:00"]),
    ],
)
def test_several_columns_make_one_time(parts, expected):
    assert days(joined(**parts)) == expected


def test_a_day_that_its_month_lacks_is_stray_and_a_blank_part_is_missing():
    table = joined(year=[2021, 2021, 2021], month=[2, 2, None], day=[28, 29, 1])
    assert days(table) == ["2021-02-28", None, None]
    assert list(table.strays["year_month_day"]) == ["2021 2 29"]


def test_parts_that_make_no_time_are_an_error():
    with pytest.raises(DataError, match="do not make one time"):
        joined(month=[1, 2], day=[3, 4])
    months = pd.date_range("2018-04-01", periods=48, freq="MS")
    with pytest.raises(DataError, match="fiscal year"):
        joined(year=months.year + (months.month > 3), month=months.month)


def test_the_dot_takes_neither_the_parts_nor_an_unnamed_index():
    table = read("year,month,x\n2020,1,5\n2020,2,6\n", Request(("year_month",), True), time=["year", "month"])
    assert list(table.frame) == ["year_month", "x"]
    text = ",x,z\n2020-01-01,5,1\n2020-01-02,6,1\n"
    assert list(read(text).frame) == ["x", "z"]
    assert values(read(text, Request(("date",))), "date") == list(pd.date_range("2020-01-01", periods=2))
    assert read(",x,z\n1,5,1\n2,6,1\n", Request(("date",))).frame.columns.empty


def test_a_joined_name_survives_storing():
    options = DataSpec(time=["year", "month"])
    for copy in (pickle.loads(pickle.dumps(options)), DataSpec.model_validate_json(options.model_dump_json())):
        assert (copy.time, copy.model_dump()["time"]) == ("year_month", ["year", "month"])


@pytest.mark.parametrize("keys", [{"time": []}, {"time": ["a", "a"]}, {"timezone": "Berlin"}, {"timezone": "../x"}])
def test_keys_of_time_that_mean_nothing_are_errors(keys):
    with pytest.raises(SpecError, match=next(iter(keys))):
        DataSpec.checked(keys)


@pytest.mark.parametrize("zone", ["Europe/Berlin", "America/New_York", "Australia/Sydney", "America/Santiago"])
def test_offsets_that_change_name_a_zone_with_the_same_changes(zone):
    hours = pd.date_range("2023-01-01", "2024-01-01", freq="h", tz=zone)
    table = read(pd.DataFrame({"x": hours, "y": 1}).to_csv(index=False))
    assert values(table) == list(hours.tz_localize(None))
    assert hours.tz_convert(table.source.columns[0].how["timezone"]).tz_localize(None).equals(hours.tz_localize(None))


def test_a_declared_zone_converts_and_a_series_that_ignores_the_clocks_stays_in_utc():
    assert days(column(["2024-07-01T06:00Z", "2024-07-01 09:00"], TIME, timezone="Europe/Berlin")) == [
        "2024-07-01 08:00:00",
        "2024-07-01 09:00:00",
    ]
    every_other = pd.date_range("2024-03-30", periods=30, freq="2h", tz="UTC")
    table = read(pd.DataFrame({"x": every_other.tz_convert("Europe/Berlin"), "y": 1}))
    assert values(table) == list(every_other.tz_localize(None))
    pattern = "%d/%m/%Y %H:%M %z"
    assert days(column(["01/07/2024 08:00 +0530"], TIME, date_format=pattern)) == ["2024-07-01 08:00:00"]


def test_twelve_months_of_one_year_could_be_twelve_days():
    with pytest.raises(DataError, match="more than one order"):
        column([f"01/{month:02}/2019" for month in range(1, 13)], TIME)
