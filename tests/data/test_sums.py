"""A log of events, summed into series."""

import numpy as np
import pandas as pd
import pytest

from prefect_parsimony import DataError, SpecError, fit
from prefect_parsimony.data.times.sums import sum_by
from prefect_parsimony.production.monitoring.outcomes import KnownOutcomes
from prefect_parsimony.schema.spec import Spec

SPEC = {
    "data": {"time": "at", "sum_by": "day"},
    "response": "y",
    "horizon": 7,
    "assess": False,
    "cv": {"folds": 2},
    "candidates": [{"formula": "y ~ weekday(at)"}],
}


def orders(first="2024-01-01", last="2024-03-30", each=24):
    """Spread evenly over the opening hours of each day but Sunday."""
    days = pd.date_range(first, last)
    days = days[days.day_of_week < 6]
    hours = pd.to_timedelta(np.linspace(9, 17, each), "h")
    return pd.DataFrame({"at": days.repeat(each) + np.tile(hours, len(days)), "y": 2.0})


def test_a_day_without_a_row_is_zero():
    sums, partial = sum_by(orders(), "day", "at", "y")
    assert sums["at"].tolist() == list(pd.date_range("2024-01-01", "2024-03-30")) and not partial
    assert sums.y.tolist() == [0 if day.day_of_week == 6 else 48 for day in sums["at"]]


@pytest.mark.parametrize(
    ("unit", "first", "until", "left_out"),
    [
        ("day", "2024-01-01", "2024-03-29 12:00", ["2024-03-29"]),
        ("week", "2024-01-03", "2024-03-28", ["2024-01-01", "2024-03-25"]),
        ("month", "2024-01-01", "2024-03-20", ["2024-03-01"]),
        ("month", "2024-01-01", "2024-04-01", []),  # March ended on a Sunday
    ],
)
@pytest.mark.parametrize("has_hours", [True, False])
def test_a_step_that_the_log_covers_in_part_is_left_out(unit, first, until, left_out, has_hours):
    log = orders(first).query("at < @until")
    if not has_hours:
        log = log.groupby(log["at"].dt.normalize()).y.sum().reset_index()
    sums, partial = sum_by(log, unit, "at", "y")
    assert partial == list(pd.to_datetime(left_out if has_hours or unit != "day" else []))
    assert not sums["at"].isin(partial).any()


def test_rows_that_are_sums_already_stay_as_they_are():
    months = pd.DataFrame({"at": pd.date_range("2022-01-01", periods=20, freq="MS", unit="us"), "y": np.arange(20.0)})
    assert sum_by(months, "month", "at", "y").frame.equals(months)


def test_a_slow_series_runs_to_the_end_and_a_closed_one_stops():
    parts = {"open": orders(), "closed": orders(last="2024-01-31"), "slow": orders(each=1)[:60:12]}
    log = pd.concat(rows.assign(item=name) for name, rows in parts.items())
    ends = sum_by(log, "day", "at", "y", ["item"]).frame.groupby("item")["at"].max().astype(str)
    assert ends.to_dict() == {"closed": "2024-01-31", "open": "2024-03-30", "slow": "2024-03-30"}


def test_a_mistyped_year_is_named():
    log = orders()
    log.loc[5, "at"] = pd.Timestamp("2025-01-01 10:00")
    with pytest.raises(DataError, match=r"2025-01-01 10:00:00 in at \(data row 6\)"):
        sum_by(log, "day", "at", "y")


def test_a_job_forecasts_the_sums_and_is_monitored_on_them():
    model = fit(SPEC, orders().query("at < '2024-03-29 12:00'").assign(y=lambda rows: rows.y + rows.index % 5 / 99))
    assert model.forecast().prediction.tolist() == pytest.approx([48, 48, 0, 48, 48, 48, 48], abs=0.6)
    assert "begins at 2024-03-29" in " ".join(found.message for found in model.record.findings)
    outcomes = KnownOutcomes.read(Spec.load(SPEC), model, orders("2024-03-29", "2024-04-02")).table
    assert outcomes.iloc[:, 1].tolist() == [48, 48, 0, 48, 48]


def test_what_cannot_be_summed_is_refused():
    with pytest.raises(SpecError, match="have no value of price"):
        fit(SPEC | {"candidates": [{"formula": "y ~ price"}]}, orders().assign(price=1.0))
    with pytest.raises(DataError, match="the sums would be too low"):
        fit(SPEC, orders().assign(y=lambda rows: rows.y.where(rows.index % 3 > 0)))
