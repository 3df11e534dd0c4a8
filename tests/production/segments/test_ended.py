"""Forecasts for series that have closed, are late or are new."""

import numpy as np
import pandas as pd
import pytest

from prefect_parsimony import DataError, fit

MONTHS = pd.date_range("2022-01-01", periods=54, freq="MS")
SPANS = {"open": (0, 48), "late": (0, 47), "closed": (0, 45), "new": (45, 48)}
SEASON = 1 + 0.3 * np.sin(np.pi * np.arange(54) / 6)
SPEC = {"data": {"time": "t"}, "response": "y", "by": "store", "horizon": 6, "assess": False, "cv": {"folds": 2}}


def sales(times=MONTHS, spans=SPANS):
    generator = np.random.default_rng(0)
    return pd.concat(
        pd.DataFrame({"store": label, "t": times, "y": size * SEASON * generator.normal(1, 0.01, 54)})[slice(*span)]
        for size, (label, span) in zip((50, 80, 30, 10), spans.items(), strict=False)
    )


def fitted(table):
    return fit(SPEC | {"candidates": [{"formula": "y ~ month(t)" if table.t.dtype.kind == "M" else "y ~ 1"}]}, table)


@pytest.fixture(scope="module")
def model():
    return fitted(sales())


def test_all_forecasts_start_together_and_the_odd_series_are_named(model):
    with pytest.warns(UserWarning, match="store") as caught:
        ahead = model.forecast()
    assert {label: rows.t.tolist() for label, rows in ahead.groupby("store")} == {
        label: [*MONTHS[48:]] for label in ("open", "late", "new")
    }
    closed, new, late = (str(each.message) for each in caught)
    assert ("have closed: closed" in closed, "are new: new" in new, "store late have" in late) == (True,) * 3
    assert model.record.segments.table().status.to_dict() == {
        "closed": "closed",
        "late": "selected",
        "new": "new",
        "open": "selected",
    }
    assert not model.record.is_partial
    with pytest.raises(DataError, match="is closed, so it has no model"):
        model.record.segments.record("closed")


def test_a_new_series_takes_its_season_from_the_others(model):
    new, truth = model.look_ahead(None, 0.95).table.query("store == 'new'"), 10 * SEASON[48:]
    assert new.prediction.to_numpy() == pytest.approx(truth, rel=0.1)
    assert ((new.low < truth) & (truth < new.high) & (new.high - new.low < truth)).all()


def test_a_mistyped_date_closes_no_other_series():
    table = sales(spans={"a": (0, 48), "b": (0, 48)}).reset_index(drop=True)
    table.loc[47, "t"] = pd.Timestamp("2026-12-01")
    segments = fitted(table).record.segments
    assert (segments.planning.present, segments.having("closed")) == ("2025-12-01", [])


def test_a_late_series_has_the_hour_that_the_clock_repeats():
    hours = pd.date_range(end="2025-10-26 05:00", periods=54, freq="h", tz="Europe/Berlin")
    table = sales(hours, {"open": (0, 48), "late": (0, 46)})
    ahead = fit(SPEC | {"candidates": [{"formula": "y ~ 1"}]}, table).look_ahead(None, 0.9).table
    assert ahead.t.tolist() == [*hours[48:]] * 2


def test_events_have_no_shares_and_no_total():
    table = sales().assign(y=lambda rows: np.arange(len(rows)) % 2)
    segments = fit(SPEC | {"candidates": [{"formula": "y ~ 1", "family": "binomial"}]}, table).record.segments
    assert (segments.having("closed"), segments.having("new"), segments.planning.total) == (["closed"], [], None)


def test_times_that_may_be_each_series_own_count_are_kept_with_a_warning():
    with pytest.warns(UserWarning, match="store closed, late have no data as late"):
        assert len(fitted(sales(np.arange(54), {"open": (0, 48), "late": (0, 47), "closed": (0, 36)})).forecast()) == 18
