"""A row's prediction is the same alone and in any batch, however the reader looks at a whole column."""

import warnings

import numpy as np
import pandas as pd
import pytest
from jobs import normal, spec_of

from prefect_parsimony import DataError, fit

HOURS = pd.date_range("2024-03-01", periods=120, freq="h", tz="Asia/Shanghai")
SUMMER = pd.date_range("2024-10-20", periods=240, freq="h", tz="Europe/Berlin")
DAYS = pd.date_range("2023-12-01", periods=120)
MONTHS = pd.date_range("2015-01-01", periods=120, freq="MS")
MONDAYS = pd.date_range("2019-01-07", periods=120, freq="7D")
DAILY = 'y ~ fourier(t, "day")'


def predicted(model, rows):
    with warnings.catch_warnings(action="ignore"):
        return model.predict(pd.DataFrame(rows)).to_numpy()


def trained(formula, columns, time="t"):
    frame = pd.DataFrame(columns)[:120]
    y = np.arange(120) / 10 + 5 * np.sin(np.arange(120) * np.pi / 12) + normal(3)
    return fit(spec_of(formula, data={"time": time}), frame.assign(y=y))


CASES = {
    "a zone": (DAILY, {"t": HOURS}, {"t": HOURS[[24, 25, 8]]}),
    "offsets": (DAILY, {"t": HOURS.astype(str)}, {"t": ["2024-03-09 00:00+08:00", "2024-03-09 00:00Z", "2024-03-09"]}),
    "no zone in training": (DAILY, {"t": HOURS.tz_localize(None)}, {"t": HOURS[[24, 25]]}),
    "a change of clocks": (DAILY, {"t": SUMMER.astype(str)}, {"t": SUMMER[[144, 170, 171, 193]].astype(str)}),
    "days": ("y ~ t", {"t": DAYS.strftime("%d/%m/%Y")}, {"t": ["03/04/2024", "25/04/2024", "2024-04-05"]}),
    "months in digits": ("y ~ t", {"t": MONTHS.strftime("%Y%m")}, {"t": [202501, 202511, 202512]}),
    "months after a point": ("y ~ t", {"t": MONTHS.strftime("%Y.%m")}, {"t": [2025.1, 2025.01, 2025.11]}),
    "weeks": ("y ~ t", {"t": MONDAYS.strftime("%G%V")}, {"t": [202201, 202202, 202250]}),
    "parts": ("y ~ a_b", {"a": MONDAYS.strftime("%G"), "b": MONDAYS.strftime("%V")}, {"a": 2022, "b": [1, 4, 12, 50]}),
    "labels": ("y ~ g", {"t": DAYS, "g": ["1.0", "a", "b"] * 40}, {"g": ["1.0", "a", "1"]}),
    "yes and no": ("y ~ g", {"t": DAYS, "g": ["Yes", "No"] * 60}, {"t": DAYS[:3], "g": ["YES", "yes", "No"]}),
    "amounts": (
        "y ~ x",
        {"t": DAYS, "x": [f"${n:,}.50" for n in range(950, 1070)]},
        {"x": ["$1,000", "$990", "999.5"]},
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_a_row_alone_gets_what_it_gets_in_a_batch(name):
    formula, training, new = CASES[name]
    model, new = trained(formula, training, "t" if "t" in training else list(training)), pd.DataFrame(new)
    together = predicted(model, new)
    assert np.isfinite(together).all() and np.ptp(together)
    assert [predicted(model, new[row : row + 1])[0] for row in range(len(new))] == pytest.approx(together)


def test_the_hour_is_the_local_one_after_a_change_that_training_never_saw():
    model = trained(DAILY, {"t": SUMMER.astype(str)})
    eight = ["2024-10-26 08:00+02:00", "2024-10-28 08:00+01:00", "2024-10-26 06:00Z", "2024-10-26 14:00+08:00"]
    assert np.ptp(predicted(model, {"t": eight})) == pytest.approx(0, abs=1e-6)


def test_other_rows_cannot_turn_a_date_into_another():
    with pytest.raises(DataError, match="03/04/2024 fits both"):
        predicted(trained("y ~ t", {"t": DAYS.strftime("%d/%m/%Y")}), {"t": ["03/04/2024", "03/25/2024"]})
    with pytest.raises(DataError):
        predicted(trained("y ~ t", {"t": MONTHS.strftime("%Y%m")}), {"t": [202501, 202549, 202550]})
