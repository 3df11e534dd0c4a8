"""Forecasts of whole blocks, against a slow and obvious rewrite."""

import numpy as np
import pandas as pd
import pytest
from jobs import codes, message, normal, refusal, spec_of
from pytest import approx

from prefect_parsimony import DataError, Spec, SpecError, fit, load_model, select
from prefect_parsimony.cli import main
from prefect_parsimony.production.jobs import selection_for
from prefect_parsimony.production.review.reviewing import Previous, review
from prefect_parsimony.selection.procedure import prepare

H = 6


def series(rows=120, freq="MS"):
    x, y = normal(3, rows), 10 + normal(13, rows)
    for at in range(2, rows):
        y[at] += 0.9 * y[at - 1] - 0.3 * y[at - 2] + x[at] / 2
    return pd.DataFrame({"date": pd.date_range("2001-01-01", periods=rows, freq=freq), "x": x, "y": y})


def job(*entries, **keys):
    named = [{"formula": each} if isinstance(each, str) else each for each in entries]
    return spec_of("y ~ 1", data={"time": "date"}, horizon=H) | {"candidates": named} | keys


def by_hand(past, steps, known=None):
    """An autoregression of order 2 on `past`, run on from the end of `known`."""
    past = np.asarray(past)
    beta = np.linalg.lstsq(np.column_stack([np.ones(len(past) - 2), past[1:-1], past[:-2]]), past[2:])[0]
    path = list(past if known is None else known)
    for _ in range(steps):
        path.append(beta @ [1, path[-1], path[-2]])
    return np.array(path[-steps:])


def test_folds_the_nested_estimate_and_the_baselines_forecast_each_block_from_its_origin():
    y, origins = series().y.to_numpy(), range(120 - 5 * H, 120, H)
    record = select(job("y ~ lags(y, 2)", cv={"folds": 5}, assess=True), series())
    errors = np.array([y[at : at + H] - by_hand(y[:at], H) for at in origins])
    assert [record.candidates[0].cv.mean, record.estimate.mean] == approx([np.mean(errors**2)] * 2)
    last = np.array([y[at : at + H] - y[at - 1] for at in origins])
    season = np.array([y[at : at + H] - y[at - 12 : at + H - 12] for at in origins])
    assert record.estimate.last_value.mean == approx(np.mean(last**2))
    account = record.forecast
    assert [each.model for each in account.by_step.values()] == approx(np.abs(errors).mean(axis=0))
    assert [each.last_value for each in account.by_origin.values()] == approx(np.abs(last).mean(axis=1))
    assert account.misses.last_season == approx(np.abs(season).mean())
    assert [each.value for each in account.ahead] == approx(by_hand(y, H))


def test_the_holdout_is_forecast_in_blocks_by_one_fit():
    y = series(122).y.to_numpy()
    record = select(job("y ~ lags(y, 2)", holdout=0.1), series(122))
    errors = [y[at : at + H] - by_hand(y[:110], H, y[:at]) for at in (110, 116)]
    assert record.holdout.loss == approx(np.mean(np.square(errors)))


@pytest.mark.parametrize(
    "entry",
    [
        {"formula": "y ~ lags(y, 3) + x"},
        {"formula": "y ~ I(lag(y, 1) - lag(y, 7)) + log(lag(y, 2))"},
        {"formula": "y ~ lags(y, 3)", "penalty": "lasso", "lambda": 0.01},
        {"formula": "y ~ lags(y, 2)", "trees": "forest", "rounds": 5},
        {"arima": [1, 1, 1]},
        {"ets": "auto"},
    ],
    ids=str,
)
def test_the_values_inside_a_block_cannot_change_its_forecasts(entry):
    def forecasts(frame):
        frame = frame.assign(x=frame.x.mask(frame.index.isin([114, 116])))  # their responses are known all the same
        study = prepare(Spec.load(job(entry, cv={"folds": 2})), frame)
        predicted = study.searches[0].whole.out_of_fold(study.sample, study.folds).predicted[0]
        return [predicted[study.folds.testing(0, fold)] for fold in range(2)]

    frame = series()
    usual, last, both = (forecasts(frame.assign(y=frame.y + 50 * (frame.index >= at))) for at in (120, 114, 108))
    np.testing.assert_array_equal(last[1], usual[1])
    np.testing.assert_array_equal(both[0], usual[0])
    assert not np.allclose(both[1], usual[1])


def test_a_saved_model_forecasts_and_predict_fills_every_future_row(tmp_path):
    frame = series()
    fit(job("y ~ lags(y, 2)"), frame).save(tmp_path / "model")
    model, dates = load_model(tmp_path / "model"), pd.date_range("2011-01-01", periods=H, freq="MS")
    ahead = model.forecast()
    assert (list(ahead), list(ahead.date)) == (["date", "prediction", "low", "high"], list(dates))
    assert ahead.prediction.tolist() == approx(by_hand(frame.y, H))
    assert (ahead.high - ahead.low).is_monotonic_increasing
    assert model.predict(pd.DataFrame({"date": dates[::-1]})).tolist()[::-1] == approx(by_hand(frame.y, H))
    later = pd.DataFrame({"date": dates, "y": [30, 20, *[np.nan] * 4]})
    assert model.predict(later)[2:].tolist() == approx(by_hand(frame.y, 4, [30, 20]))
    assert main(["forecast", str(tmp_path / "model"), "--out", str(tmp_path / "next.csv"), "--level", "0.5"]) == 0
    assert (pd.read_csv(tmp_path / "next.csv").high < ahead.high).all()
    with pytest.warns(UserWarning, match="horizon is 6"):
        model.predict(pd.DataFrame({"date": [pd.Timestamp("2012-01-01")]}))


def test_a_predictor_must_be_supplied_or_lagged_by_the_horizon():
    whole = series(120 + H)
    frame, future = whole[:120], whole[120:][["date", "x"]]
    model = fit(job("y ~ x + lag(y, 1)"), frame)
    assert (model.record.forecast.known_in_advance, model.record.forecast.ahead) == (["x"], [])
    for given in (None, future[:4]):
        with pytest.raises(DataError, match=r"needs the values of x for 2011-0.* lag\(x, 6\)"):
            model.forecast(given)
    expected = model.forecast(future).prediction.tolist()
    assert model.forecast(future[["x"]]).prediction.tolist() == expected
    assert model.forecast(whole).prediction.tolist() == expected  # with responses, which it must not use
    with_future = fit(job("y ~ x + lag(y, 1)"), pd.concat([frame, future]))
    assert with_future.forecast().prediction.tolist() == approx(expected)
    assert "same-rows" not in codes(with_future.record, "warning")
    lagged = fit(job("y ~ lag(x, 6)"), frame)
    assert "known-in-advance" not in codes(lagged.record)
    assert lagged.forecast().prediction.corr(frame.x[-H:].reset_index(drop=True)) ** 2 == approx(1)


def test_each_series_of_a_panel_is_fed_its_own_forecasts():
    one = series()
    panel = pd.concat([one.assign(shop="a"), one.assign(shop="b", y=one.y[::-1].to_numpy())])
    model = fit(job("y ~ lag(y, 1)", data={"time": "date", "group": "shop"}), panel)
    ahead, (start, slope) = model.forecast(), (each.estimate for each in model.record.model.coefficients)
    for shop, own in ahead.groupby("shop"):
        before = [panel[panel.shop == shop].y.iloc[-1], *own.prediction[:-1]]
        assert own.prediction.tolist() == approx(start + slope * np.array(before))
    assert model.record.forecast.ahead[0].value == approx(ahead.prediction[[0, H]].sum())


@pytest.mark.parametrize(
    ("freq", "season"), [("ME", 12), ("QS", 4), ("YE", 1), ("W", 52), ("D", 7), ("B", 5), ("h", 24), ("15min", 96)]
)
def test_the_next_times_and_the_season_follow_from_the_dates(freq, season):
    whole = series(60 + H, freq)
    model = fit(job("y ~ 1"), whole[:60])
    assert (model.forecast().date.tolist(), model.record.forecast.season) == (whole.date[60:].tolist(), season)


def test_the_next_run_scores_the_last_run_s_forecasts():
    frame, spec = series(124), job("y ~ lags(y, 2)")
    first = selection_for(spec, frame[:120])
    before = Previous(first.record, review(*first, None).serving)
    incumbent = review(*selection_for(spec, frame), before).incumbent
    found, errors = incumbent.last_forecast, frame.y[120:] - by_hand(frame.y[:120], 4)
    assert [each.value for each in found.points] == approx([each.value for each in first.record.forecast.ahead[:4]])
    assert (found.misses.model, incumbent.new_rows.loss) == approx((errors.abs().mean(), (errors**2).mean()))
    assert found.misses.last_value == approx((frame.y[120:] - frame.y[119]).abs().mean())
    assert (incumbent.action, incumbent.drift) == ("keep", [])
    same = selection_for(spec, frame[:120])
    assert review(*same, before).incumbent.last_forecast is None


def test_gaps_repeats_and_short_series_are_named():
    frame = series()
    assert "3 steps inside the series" in message(select(job("y ~ 1"), frame.drop([5, 50, 51])), "series-gaps")
    repeated = refusal(pd.concat([frame, frame[-1:]]), "y ~ 1", data={"time": "date"}, horizon=H)
    assert "duplicate-time" in codes(repeated)
    assert "tested up to 3 steps" in message(select(job("y ~ 1"), frame[:12]), "short-series")
    with pytest.raises(SpecError, match="too few to forecast 6"):
        select(job("y ~ 1"), frame[:6])
    with pytest.raises(SpecError, match="widest gap lies between 2010-11-01 and 2110-12-01"):
        select(job("y ~ 1"), frame.replace({"date": {pd.Timestamp("2010-12-01"): pd.Timestamp("2110-12-01")}}))
    with pytest.raises(SpecError, match=r"needs `data\.time`"):
        Spec.load(job("y ~ 1", data={}))


def test_time_terms_are_those_of_a_design_made_by_hand():
    frame, steps = series(), np.arange(120)
    waves = [wave(2 * np.pi * order * steps / 12) for order in (1, 2) for wave in (np.sin, np.cos)]
    columns = frame.assign(t=steps, m=frame.date.dt.month, **{f"w{at}": wave for at, wave in enumerate(waves)})
    pairs = {
        "trend(date) + fourier(date, K = 2)": "t + w0 + w1 + w2 + w3",
        'fourier(date, "year", 6)': "factor(m)",
        "month(date) + x": "factor(m) + x",
        "weekday(date)": "factor(day)",
    }
    for terms, plain in pairs.items():
        ours, theirs = select(
            job(f"y ~ {terms}", f"y ~ {plain}"), columns.assign(day=frame.date.dt.day_name())
        ).candidates
        assert (ours.k, ours.loglik, ours.cv.mean) == approx((theirs.k, theirs.loglik, theirs.cv.mean))
    for terms, cause in {"fourier(date, 4, 3)": "K = 3 needs 6", "trend(x)": "data.time", "month(x)": "dates"}.items():
        with pytest.raises(SpecError, match=cause):
            select(job(f"y ~ {terms}"), frame)


@pytest.mark.parametrize("times", [(1990 + np.arange(66) / 12).round(3), pd.date_range("2001", periods=66, freq="BMS")])
def test_future_values_are_found_at_times_that_miss_their_step_a_little(times):
    whole = series(66).assign(date=times)
    supplied = fit(job("y ~ x"), whole[:60]).forecast(whole[60:][["date", "x"]])
    listed = fit(job("y ~ x"), whole.assign(y=whole.y[:60])).forecast()
    assert listed.date.tolist() == whole.date[60:].tolist()
    assert supplied.prediction.tolist() == approx(listed.prediction.tolist())


def test_a_block_without_its_first_row_starts_from_the_last_response():
    frame = series().assign(y=lambda rows: rows.y + 1_000)
    y = frame.y.to_numpy()
    study = prepare(Spec.load(job("y ~ lag(y, 1)", cv={"folds": 2})), frame.drop(index=114))
    predicted = study.searches[0].whole.out_of_fold(study.sample, study.folds).predicted[0, study.folds.testing(0, 1)]
    slope, level = np.polyfit(y[:113], y[1:114], 1)
    expected = [y[113]]
    for _ in range(4):  # the row after the gap has no lag, and is lost too
        expected.append(level + slope * expected[-1])
    assert predicted.tolist() == approx(expected[1:])


def test_predict_forecasts_the_times_that_the_rows_skip_or_says_what_stood_in():
    whole = series(120 + H).assign(y=lambda rows: rows.y + 1_000)
    frame, future = whole[:120], whole[120:][["date", "x"]]
    assert fit(job("y ~ lags(y, 2)"), frame).predict(future[3:]).tolist() == approx(by_hand(frame.y, H)[3:])
    model = fit(job("y ~ lag(y, 1) + x"), frame)
    with pytest.warns(UserWarning, match="the value before it stood in"):
        late = model.predict(future[3:].assign(x=0.0))
    assert late.tolist() == approx(model.predict(future[:3].assign(x=0.0)).tolist())


def test_a_series_that_lacks_the_last_time_is_forecast_and_one_that_ended_is_counted():
    panel = pd.concat([series()[:rows].assign(shop=shop) for shop, rows in {"a": 120, "b": 119, "c": 90}.items()])
    model = fit(job("y ~ lag(y, 1)", data={"time": "date", "group": "shop"}), panel)
    with pytest.warns(UserWarning, match="stood in|ended long before") as caught:
        ahead = model.forecast()
    assert (len(caught), ahead.dropna().shop.value_counts().loc[["a", "b"]].tolist()) == (2, [H, H])


def test_a_forecast_says_when_it_could_not_use_the_last_response():
    whole = series(120 + H)
    frame = whole[:120].assign(x=lambda rows: rows.x.mask(rows.index == 119))
    model = fit(job({"formula": "y ~ x", "arima": [1, 0, 0]}), frame)
    with pytest.warns(UserWarning, match="latest responses were not used"):
        model.forecast(whole[120:][["date"]].assign(x=0.0))


def test_the_nested_estimate_takes_every_origin_however_dear(monkeypatch):
    monkeypatch.setattr("prefect_parsimony.selection.work.cost.ASSESSMENT_BUDGET", 1)
    record = select(job("y ~ lags(y, 2)", assess=True), series())
    assert record.estimate.outer_folds == record.cv.folds > 3
    assert record.estimate.mean == approx(record.candidates[0].cv.mean)


def test_a_series_of_zeros_and_ones_is_forecast_as_a_number():
    slow = series().assign(y=lambda rows: 1.0 * (rows.x > 1))
    assert fit(job({"ets": "auto"}), slow).forecast().high.notna().all()
    items = pd.concat([series().assign(item="fast"), slow.assign(item="packs", y=6 * slow.y)])
    assert fit(job("y ~ trend(date)", by="item"), items).forecast().dropna().item.nunique() == 2


@pytest.mark.filterwarnings("error")
def test_past_times_without_their_responses_leave_the_forecasts_as_they_are():
    whole = series(120 + H)
    predicted = fit(job("y ~ lags(y, 2)"), whole[:120]).predict(whole[["date"]])
    assert predicted[120:].tolist() == approx(by_hand(whole.y[:120], H))
