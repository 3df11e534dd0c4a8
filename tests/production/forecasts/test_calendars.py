"""Closed hours and days, times that miss their step, late starts and changes of the clocks."""

import numpy as np
import pandas as pd
import pytest
from jobs import codes, normal, spec_of
from pytest import approx

from prefect_parsimony import SpecError, fit, load_model
from prefect_parsimony.data.times.opening import Opening
from prefect_parsimony.schema.spec import Spec
from prefect_parsimony.selection.procedure import prepare

HOURS = pd.date_range("2024-01-01", periods=24 * 35, freq="h")
HALVES = pd.date_range("2024-01-01", periods=48 * 21, freq="30min")
DAYS = pd.date_range("2024-01-01", periods=140)
FRIDAYS = pd.date_range("2023-01-06", periods=60, freq="7D")
MONTHS = pd.date_range("2019-01-01", periods=60, freq="MS")


def job(entry="y ~ 1", horizon=4, **data):
    entry = {"formula": entry} if isinstance(entry, str) else entry
    return spec_of("y ~ 1", data={"time": "date"} | data, horizon=horizon, cv={"folds": 2}) | {"candidates": [entry]}


def table(times, y=0):
    return pd.DataFrame({"date": times, "y": 50 + y + normal(3, len(times)) / 10})


def studied(frame, *entry, **keys):
    return prepare(Spec.load(job(*entry, **keys)), frame, None)


def lost(study):
    return {each.cause: each.first for each in study.rows.lost}


def between(times, first, last):
    return (times.hour >= first) & (times.hour <= last)


CALENDARS = {
    "day, mon-sat": (DAYS[DAYS.day_of_week < 6], 6),
    "day, mon-thu, sun": (DAYS[~DAYS.day_of_week.isin([4, 5])], 5),
    "day, mon, wed, fri": (DAYS[DAYS.day_of_week.isin([0, 2, 4])], 3),
    "60 minutes, mon-sun 09:00-17:00": (HOURS[between(HOURS, 9, 17)], 9),
    "60 minutes, mon-sun 00:00-02:00 20:00-23:00": (HOURS[~between(HOURS, 3, 19)], 7),
    "60 minutes, mon-fri 08:00-18:00, sat 08:00-12:00": (
        HOURS[between(HOURS, 8, np.array([18] * 5 + [12, 0])[HOURS.day_of_week])],
        60,
    ),
    "30 minutes, mon-fri 09:00-11:30 13:00-15:30": (
        HALVES[(between(HALVES, 9, 11) | between(HALVES, 13, 15)) & (HALVES.day_of_week < 5)],
        12,
    ),
}


@pytest.mark.parametrize("frequency", CALENDARS)
def test_closed_times_are_no_gaps_and_are_not_forecast(frequency):
    times, season = CALENDARS[frequency]
    wave = 5 * np.sin(2 * np.pi * np.arange(len(times)) / season)
    model = fit(job("y ~ fourier(date)", season + 2), table(times, wave)[: -season - 2])
    assert (model.document.reading.frequency, model.record.forecast.season) == (frequency, season)
    assert "series-gaps" not in codes(model.record)
    ahead = model.forecast()
    assert list(ahead.date) == list(times[-season - 2 :])
    assert list(ahead.prediction) == approx(50 + wave[-season - 2 :], abs=0.2)


@pytest.mark.parametrize("share", [0.05, 0.3, 0.5])
def test_rows_that_are_missing_at_random_close_nothing(share):
    for seed, (times, step) in enumerate([(DAYS[:56], 1_440), (HOURS[:400], 60)] * 10):
        assert Opening.of(times[np.random.default_rng(seed).random(len(times)) > share], step) is None


@pytest.mark.parametrize("extra", ["2024-02-10", "2023-12-31", "2024-05-18"])
def test_one_weekend_day_changes_nothing(extra):
    weekdays = table(DAYS[DAYS.day_of_week < 5])
    model = fit(job("y ~ lag(y)"), pd.concat([weekdays, table(pd.to_datetime([extra]), 30)]))
    pd.testing.assert_frame_equal(model.forecast(), fit(job("y ~ lag(y)"), weekdays).forecast())
    assert lost(model.record) == {"closed": 1, "lag_start": 1}
    with pytest.warns(UserWarning, match="closed"):
        asked = model.predict(pd.DataFrame({"date": pd.to_datetime(["2024-05-19", "2024-05-20"])}))
    assert list(asked.isna()) == [True, False]


def test_a_day_with_blank_rows_is_closed_and_one_that_has_lately_opened_is_not():
    padded = table(DAYS).assign(y=lambda rows: rows.y.mask(DAYS.day_of_week == 6))
    assert lost(studied(padded)) == {"closed": 20}
    assert studied(table(DAYS[(DAYS.day_of_week < 6) | (DAYS > "2024-05-01")])).timeline.opening is None


def test_stated_steps_and_seasons_hold():
    frame = table(DAYS[DAYS.day_of_week < 6])
    assert studied(frame, frequency="day").sample.context.season == 7
    assert studied(frame, season=7).sample.context.season == 6
    assert lost(studied(frame, frequency="day, Tue-Sat")) == {"closed": 20}
    for frequency in ("day, monday", "month, mon-fri", "day, mon 09:00", "hour, mon 25:00", "day, ,"):
        with pytest.raises(SpecError, match=r"data\.frequency"):
            studied(frame, frequency=frequency)


@pytest.mark.parametrize(
    ("times", "row", "by"),
    [(FRIDAYS, 0, "-1D"), (FRIDAYS, 30, "3D"), (FRIDAYS, 59, "-1D"), (MONTHS, 20, "-1D"), (HOURS[:60], 7, "10min")],
)
def test_a_time_that_misses_its_step_changes_nothing(times, row, by):
    moved = times.where(np.arange(60) != row, times + pd.Timedelta(by))
    study = studied(table(moved))
    assert list(study.frame.date) == list(times) and not study.rows.lost


def test_times_that_all_miss_their_steps_by_seconds_lie_on_them():
    jittered = HOURS[:60] + pd.to_timedelta(np.round(100 * normal(5, 60)), unit="s")
    assert list(studied(table(jittered)).frame.date) == list(HOURS[:60])


def test_a_new_week_that_is_a_day_early_is_that_week():
    model = fit(job("y ~ trend(date)"), table(FRIDAYS, np.arange(60)))
    ahead = model.forecast()
    assert list(model.predict(ahead[["date"]][1:2] - pd.Timedelta(days=1))) == [ahead.prediction[1]]


def test_a_series_of_a_panel_may_start_late():
    late = table(MONTHS).assign(shop="new", y=lambda rows: rows.y.mask(rows.index < 40))
    study = studied(pd.concat([table(MONTHS).assign(shop="old"), late]), "y ~ lag(y, 12)", group="shop")
    assert lost(study) == {"not_started": 40, "lag_start": 24}
    assert not codes(study, "warning") & {"same-rows", "series-gaps"}


@pytest.mark.parametrize("change", ["2024-03-31", "2024-10-27"])
@pytest.mark.parametrize("days_after", [-0.5, 3])
@pytest.mark.parametrize("entry", ["y ~ lag(y, 24)", {"theta": True}])
def test_a_peak_follows_the_local_clock(tmp_path, change, days_after, entry):
    end = pd.Timestamp(change, tz="Europe/Berlin") + pd.Timedelta(days=days_after + 1)
    hours = pd.date_range(end=end, periods=24 * 12, freq="h")
    frame = table(hours, 20 * (hours.hour == 8))
    fit(job(entry, 24), frame[:-24]).save(tmp_path / "model")
    model = load_model(tmp_path / "model")
    ahead = model.forecast()
    assert list(ahead.date) == list(hours[-24:]) and str(ahead.date.dt.tz) == "Europe/Berlin"
    assert list(ahead.prediction) == approx(list(frame.y[-24:]), abs=1)
    in_utc = pd.DataFrame({"date": hours[-24:-1].tz_convert("UTC")})
    assert list(model.predict(in_utc)) == approx(list(ahead.prediction[:-1]))


def test_local_times_without_a_zone_may_repeat_the_hour_of_the_change():
    hours = pd.date_range("2023-11-01", periods=200, freq="h", tz="America/Chicago").tz_localize(None)
    assert lost(studied(table(hours))) == {"repeated_hour": 1}
