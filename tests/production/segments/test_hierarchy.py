"""Totals that add up, and the plan through a history."""

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from stores import Stores, column

from prefect_parsimony import SpecError, fit, load_model
from prefect_parsimony.evaluation.intervals.forecasts import Spread
from prefect_parsimony.production.segments.hierarchy import correlation, mint, nodes_of
from prefect_parsimony.production.segments.widths import pooled_widths
from prefect_parsimony.reports.segments import render_summary

MONTHS = pd.date_range("2019-01-01", periods=80, freq="MS")
REGIONS = {"a": "north", "b": "north", "c": "south", "d": "south"}
SPEC = {"response": "y", "by": "store", "hierarchy": ["region"], "horizon": 3, "assess": False, "cv": {"folds": 8}}


def sales(months=72):
    """Customers move at random between the stores of a region, so its total is easy to forecast and they are not."""
    generator = np.random.default_rng(0)
    level = 400 + np.cumsum(generator.normal(1, 4, (80, 2)), axis=0) + 30 * np.sin(np.arange(80) / 3)[:, None]
    moved = generator.normal(0, 50, (80, 2))
    values = np.column_stack([level[:, at] + sign * moved[:, at] for at in (0, 1) for sign in (1, -1)])
    wide = pd.DataFrame(values, MONTHS, list(REGIONS))[:months].rename_axis(index="month", columns="store")
    return wide.unstack().rename("y").reset_index().assign(region=lambda rows: rows.store.map(REGIONS))


def fitted(table, candidate=None):
    return fit(SPEC | {"data": {"time": "month"}, "candidates": [candidate or {"ets": "ANN"}]}, table)


def assert_adds_up(ahead):
    each = ahead.dropna(subset="store")
    regions = ahead[ahead.store.isna() & ahead.region.notna()].set_index(["region", "month"]).prediction.sort_index()
    assert each.groupby(["region", "month"]).prediction.sum().to_numpy() == pytest.approx(regions.to_numpy())
    total = ahead[ahead.region.isna()]
    assert each.groupby("month").prediction.sum().to_numpy() == pytest.approx(total.prediction.to_numpy())
    assert ((ahead.low < ahead.prediction) & (ahead.prediction < ahead.high)).all()


@pytest.fixture(scope="module")
def model():
    return fitted(sales())


def test_mint_is_taken_where_it_tests_better_and_every_number_agrees(model, tmp_path):
    planning, ahead = model.record.segments.planning, model.forecast()
    assert planning.hierarchy.method == "mint" and planning.hierarchy.mint_error < planning.hierarchy.sum_error
    assert list(ahead) == ["region", "store", "month", "prediction", "low", "high"] and len(ahead) == 3 * 7
    assert_adds_up(ahead)
    drawn = [(point.value, point.low, point.high) for point in planning.total.ahead]
    np.testing.assert_allclose(drawn, ahead.iloc[-3:, 3:])
    np.testing.assert_allclose(model.predict_frame(ahead.iloc[:12, :3]), ahead.iloc[:12, 3:])
    assert not np.allclose(model.segment("a").forecast().prediction, ahead.prediction[:3])
    model.save(tmp_path)
    assert load_model(tmp_path).forecast().equals(ahead)


def test_the_summary_draws_the_total_and_the_largest_series(model):
    first = BeautifulSoup(render_summary(model.record), "html.parser").find(id="summary")
    assert len(first.select("img")) == 5 and "reconciled with their totals by MinT" in first.text


def test_models_with_predictors_are_summed_once_their_future_is_given():
    table = sales().assign(price=np.random.default_rng(1).normal(size=288))
    model = fitted(table, {"formula": "y ~ price"})
    future = sales(75).query("month >= '2025'").assign(price=0.0).drop(columns="y")
    assert model.record.segments.planning.hierarchy.method == "sum"
    assert_adds_up(model.forecast(future))
    with pytest.warns(UserWarning, match="`future` lacks store c, d"):
        assert model.forecast(future.query("region == 'north'")).store.notna().all()


def test_a_series_without_a_parent_is_refused():
    with pytest.raises(SpecError, match="store a has no value of region"):
        fitted(sales().assign(region=lambda rows: rows.region.mask(rows.store == "a")))


def test_series_on_other_dates_are_not_added_up():
    weeks = pd.date_range("2024-01-01", periods=72, freq="7D")
    table = sales().assign(month=[*weeks, *weeks, *weeks, *weeks + pd.Timedelta(days=3)])
    with pytest.raises(SpecError, match="keep other steps than the rest"):
        fitted(table)


def test_levels_nest_in_any_order_and_a_crossing_column_is_one_too():
    parents = pd.DataFrame({"town": list("ppqqrr"), "state": list("xxxxyy")}, list("abcdef"))
    assert [node.values for node in nodes_of(parents)[:4]] == [[None, None], [None, "x"], [None, "y"], ["p", "x"]]
    crossed = nodes_of(parents.assign(kind=list("stustu")).drop(columns="town"))
    assert [node.members for node in crossed if node.values == [None, "s"]] == [["a", "d"]]


def test_mint_is_the_generalised_least_squares_of_its_paper():
    generator, summing = np.random.default_rng(0), np.array([[1.0, 1, 1], [1, 1, 0]])
    errors = generator.normal(size=(2_000, 5)) @ generator.normal(size=(5, 5))
    covariance, whole = errors.T @ errors / len(errors), np.vstack([summing, np.eye(3)])
    inverse, base = np.linalg.inv(0.95 * covariance + 0.05 * np.diag(covariance.diagonal())), generator.normal(size=5)
    expected = np.linalg.solve(whole.T @ inverse @ whole, whole.T @ inverse @ base)
    gains = mint(errors, np.arange(2_000), summing)
    assert base[2:] + (base[:2] - summing @ base[2:]) @ gains == pytest.approx(expected)


def test_a_total_is_as_uncertain_as_its_members_errors_agree():
    errors, folds = np.random.default_rng(0).normal(size=(900, 6)), np.arange(900) // 3
    found = [correlation(each, folds) for each in (errors, errors + errors[:, :1] * 100)]
    assert found == pytest.approx([0, 1], abs=0.05)


def test_few_errors_borrow_more_of_the_others_width_than_many():
    spreads = {str(at): Spread(factor=2, freedom=30, is_own=True) for at in range(10)}
    spreads |= {name: Spread(factor=1, freedom=n, is_own=True) for name, n in (("few", 6), ("many", 200))}
    widths = pooled_widths(spreads)
    assert 1 < widths["many"].ratio < 1.1 < 1.3 < widths["few"].ratio < 2


@pytest.mark.usefixtures("server", "quick_reports")
def test_the_plan_follows_a_history(tmp_path, parsimony):
    stores = Stores.create(tmp_path / "plan")
    candidates = [{"name": "own", "ets": "ANN"}, {"name": "pooled", "pooled": True, "role": "benchmark"}]
    stores.write_spec(**SPEC, goal="predict", data={"source": stores.data.name, "time": "month"}, candidates=candidates)
    sales().to_csv(stores.data, index=False)
    stores.run()
    published = load_model(stores.place).forecast()

    later = sales(75).query("store != 'd' or month < '2025'")
    later = later.assign(y=later.y.mask((later.store == "a") & (later.month >= "2025"), later.y * 100))
    new = later.query("store == 'c' and month >= '2025'").assign(store="e")
    pd.concat([later, new]).to_csv(stores.data, index=False)
    record = stores.run()
    assert column(record, "status") == {"a": "selected", "b": "selected", "c": "selected", "d": "closed", "e": "new"}
    assert column(record, "action")["a"] == "hold"
    planning = record.segments.planning
    assert [point.value for point in planning.total.last] == pytest.approx(published.prediction[-3:].tolist())
    assert "a" not in planning.hierarchy.adjustments
    ahead = load_model(stores.place).look_ahead(None, 0.95).table
    assert_adds_up(ahead)
    assert set(ahead.store.dropna()) == set("abce") and set(ahead.month) == set(MONTHS[75:78])
    assert ahead.prediction.max() < 3_000 and ahead.prediction.iloc[-1] == pytest.approx(planning.total.ahead[-1].value)
    assert ahead.query("store == 'e'").prediction.to_numpy() == pytest.approx([new.y.mean()] * 3, rel=0.2)
    run = stores.place / record.run.id
    assert parsimony("verify", run).status == 0
    assert parsimony("report", run, "--segment", "e", "--out", tmp_path / "e").status == 2

    assert parsimony("rollback", stores.place, "--segment", "b", "--reason", "a test").status == 0
    assert_adds_up(load_model(stores.place).look_ahead(None, 0.95).table)
    assert parsimony("approve", run, "--segment", "a", "--override-hold", "--reason", "it is real").status == 0
    assert_adds_up(approved := load_model(stores.place).look_ahead(None, 0.95).table)
    assert approved.prediction.max() > 3_000
