"""Forecasts for segments whose data stop before the others'."""

import numpy as np
import pandas as pd
import pytest

from prefect_parsimony import fit

MONTHS = pd.date_range("2022-01-01", periods=54, freq="MS")
LENGTHS = {"open": 48, "late": 47, "paused": 45, "closed": 36}


def fitted(times):
    generator = np.random.default_rng(0)
    parts = [
        pd.DataFrame({"store": label, "t": times[:n], "y": generator.normal(50, 2, n)}) for label, n in LENGTHS.items()
    ]
    spec = {"data": {"time": "t"}, "response": "y", "by": "store", "horizon": 6, "assess": False, "cv": {"folds": 2}}
    return fit(spec | {"candidates": [{"formula": "y ~ 1"}]}, pd.concat(parts))


def test_dates_that_are_past_are_left_out_and_the_segments_are_named():
    model = fitted(MONTHS)
    with pytest.warns(UserWarning, match="reach 2025-12-01") as caught:
        ahead = model.forecast()
    times = {label: rows.t.tolist() for label, rows in ahead.groupby("store")}
    assert times == {"open": [*MONTHS[48:]], "late": [*MONTHS[47:53]], "paused": [*MONTHS[48:51]]}
    ended, behind = (str(each.message) for each in caught)
    assert ("store closed, paused have" in ended, "left out" in ended, "store late have" in behind) == (True,) * 3
    with pytest.warns(UserWarning, match="store closed have"):
        assert model.forecast(pd.DataFrame({"store": "closed", "t": MONTHS[48:]})).empty
    assert model.segment("closed").forecast().t.tolist() == [*MONTHS[36:42]]


def test_times_that_may_be_each_series_own_count_are_kept_with_a_warning():
    with pytest.warns(UserWarning, match="store closed, late, paused have no data as late"):
        assert len(fitted(np.arange(54)).forecast()) == 24
