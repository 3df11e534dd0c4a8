"""However a table spells its times, `init` and the run read the same ones."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from jobs import normal

from prefect_parsimony import DataError, Spec, fit, load_model
from prefect_parsimony.cli import main
from prefect_parsimony.init.survey import survey
from prefect_parsimony.schema.spec import DataSpec
from prefect_parsimony.selection.procedure import prepare

MONTHS = pd.date_range("2018-03-01", periods=40, freq="MS")
QUARTERS = pd.date_range("2012-01-01", periods=40, freq="QS")
MONDAYS = pd.date_range("2020-01-06", periods=120, freq="7D")
DAYS = pd.date_range("2023-11-20", periods=80)
HOURS = pd.date_range("2023-12-29", periods=120, freq="h")
YEARS = pd.date_range("1980-01-01", periods=40, freq="YS")
QUARTER = QUARTERS.quarter.astype(str)


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def start(columns, *words):
    table = pd.DataFrame(columns)
    table.assign(y=table.get("y", 50 + normal(3, len(table)).round(2))).to_csv("data.csv", index=False)
    assert main(["init", "data.csv", "--response", "y", "--force", *words]) == 0
    return Spec.load("spec.yaml")


def with_formula(spec, formula):
    return Spec.load(spec.for_record() | {"candidates": [{"formula": formula}], "assess": False}, Path.cwd())


SPELLINGS = {
    **{each: (MONTHS, {"p": MONTHS.strftime(each)}) for each in ("%Y-%m", "%b-%y", "%Y年%m月", "%Y%m", "%Y.%m")},
    **{each: (MONTHS, {"p": MONTHS.strftime(each)}) for each in ("%d/%m/%Y", "%m/%d/%Y", "%m/%d/%y")},
    "2020 Q1": (QUARTERS, {"p": QUARTERS.strftime("%Y Q") + QUARTER}),
    "20201": (QUARTERS, {"p": QUARTERS.strftime("%Y") + QUARTER}),
    "202350": (MONDAYS, {"p": MONDAYS.strftime("%G%V")}),
    "20220131": (DAYS, {"p": DAYS.strftime("%Y%m%d")}),
    "231120": (DAYS, {"date": DAYS.strftime("%y%m%d")}),
    "18-Mar": (MONTHS, {"p": MONTHS.strftime("%y-%b")}),
    "a spreadsheet's days": (MONTHS, {"month": (MONTHS - pd.Timestamp("1899-12-30")).days}),
    "years": (YEARS, {"row": range(40), "year": YEARS.year}),
    "decimal years": (MONTHS, {"time": np.round(MONTHS.year + (MONTHS.month - 1) / 12, 3)}),
    "no header": (MONTHS, {"": MONTHS.strftime("%Y-%m")}),
    "month before year": (MONTHS, {"Mon": MONTHS.strftime("%b"), "Yr": MONTHS.year}),
    "Chinese columns": (MONTHS, {"年份": MONTHS.year, "月份": MONTHS.month.astype(str) + "月"}),
    "an unknown word for month": (MONTHS, {"vuosi": MONTHS.year, "kuukausi": MONTHS.month}),
    "year and quarter": (QUARTERS, {"year": QUARTERS.year, "q": QUARTERS.quarter}),
    "Roman quarters": (QUARTERS, {"year": QUARTERS.year, "quarter": ["I", "II", "III", "IV"] * 10}),
    "year and week": (MONDAYS, {"year": MONDAYS.strftime("%G"), "week_no": MONDAYS.strftime("%V")}),
    "day of the year": (DAYS, {"year": DAYS.year, "month": DAYS.month, "day_of_year": DAYS.day_of_year}),
    "four columns": (HOURS, {"hour": HOURS.hour, "day": HOURS.day, "month": HOURS.month, "year": HOURS.year}),
    "date and time": (HOURS, {"Date": HOURS.strftime("%d/%m/%Y"), "Time": HOURS.strftime("%H:%M")}),
}


@pytest.mark.parametrize("name", SPELLINGS)
def test_a_forecast_reads_the_times_that_were_meant(name):
    times, columns = SPELLINGS[name]
    spec = start(columns, "--horizon", "3")
    assert (spec.by, spec.data.season) == (None, None)
    assert list(prepare(spec, None, None).frame[spec.data.time]) == list(times)


@pytest.mark.parametrize("name", ["%Y-%m", "%b-%y", "%Y%m", "2020 Q1", "202350", "20220131", "month before year"])
def test_without_a_horizon_they_are_the_same_times(name):
    times, columns = SPELLINGS[name]
    spec = start(columns)
    assert list(prepare(spec, None, None).frame[spec.data.time]) == list(times)


def test_a_date_that_is_only_a_predictor_is_a_date_to_the_run_too():
    days = DAYS[np.random.default_rng(0).integers(80, size=200)]
    spec = start({"opened": days.strftime("%Y%m%d"), "x": normal(5, 200)})
    assert (spec.data.time, spec.data.dates) == (None, ("opened",))
    assert list(prepare(spec, None, None).frame["opened"]) == list(days)


def test_numbers_that_only_begin_with_a_year_are_no_times():
    order = np.random.default_rng(0).permutation(48)
    born = {"birth_year": 1960 + order // 12, "birth_month": order % 12 + 1}
    start({"pupil": 2023001 + order, "price": 200001 + order, **born})
    found = survey("data.csv", "y", DataSpec(), {})
    assert (found.dates, found.roles.get("time")) == ([], None)


@pytest.mark.parametrize("labels", [["I", "II", "III", "IV"], ["周一", "周二", "周三", "周四"]])
def test_stages_and_weekdays_are_no_parts_of_a_year(labels):
    assert start({"year": QUARTERS.year, "kind": labels * 10}).data.time != "year_kind"


def test_times_of_a_morning_are_no_months():
    hours = HOURS[(HOURS.hour >= 9) & (HOURS.hour <= 12)]
    spec = start({"date": hours.strftime("%Y-%m-%d"), "time": hours.strftime("%H:%M")}, "--horizon", "2")
    assert list(prepare(spec, None, None).frame[spec.data.time]) == list(hours)


def test_stores_by_year_and_month_are_forecast_saved_and_predicted(tmp_path):
    table = pd.DataFrame({"year": MONTHS.year, "month": MONTHS.month, "y": np.arange(40) + normal(3, 40) / 100})
    both = pd.concat([table.assign(store="a"), table.assign(store="b", y=table.y + 100)])
    spec = start(both, "--horizon", "2")
    assert (spec.for_record()["data"]["time"], spec.by) == (["year", "month"], "store")
    fit(with_formula(spec, "y ~ trend(month)")).save(tmp_path / "model")
    model = load_model(tmp_path / "model")
    ahead = model.forecast()
    assert list(ahead.year_month) == list(pd.to_datetime(["2021-07-01", "2021-08-01"] * 2))
    assert list(ahead.prediction) == pytest.approx([40, 41, 140, 141], abs=0.1)
    assert model.predict(pd.DataFrame({"store": ["b"], "year": 2021, "month": 8}))[0] == ahead.prediction[3]
    assert list(model.predict(ahead[["store", "year_month"]])) == list(ahead.prediction)
    with pytest.raises(DataError, match="the data lack month"):
        model.predict(pd.DataFrame({"store": ["b"], "year": 2021}))


def test_a_late_start_does_not_loosen_the_limit_on_lost_rows():
    spec = start({"date": MONTHS, "y": np.where(np.arange(40) < 15, np.nan, normal(3, 40))}, "--horizon", "2")
    assert spec.data.max_dropped == DataSpec().max_dropped


def test_times_without_a_step_are_counted_and_a_mistyped_one_is_named(capsys):
    irregular = DAYS + pd.to_timedelta(np.random.default_rng(0).integers(1_400, size=80), unit="min")
    assert prepare(start({"date": irregular}, "--horizon", "2"), None, None).timeline.frequency == "observed"
    mistyped = DAYS.where(np.arange(80) != 9, pd.Timestamp("2032-11-29"))
    pd.DataFrame({"date": mistyped, "y": normal(3, 80)}).to_csv("data.csv", index=False)
    assert main(["init", "data.csv", "--response", "y", "--horizon", "2", "--force"]) != 0
    assert "2032-11-29" in capsys.readouterr().err


def test_a_row_number_is_not_the_time_of_a_panel():
    spec = start({"row": range(60), "week": [*range(1, 31)] * 2, "shop": ["a"] * 30 + ["b"] * 30}, "--horizon", "2")
    assert (spec.data.time, spec.by) == ("week", "shop")
    assert start({"year": MONTHS.year, "t": range(40)}, "--horizon", "2").data.time == "t"
