import numpy as np
import pandas as pd
import pytest
from jobs import normal, run, table, uniform
from pytest import approx

from prefect_parsimony.reports import render_html
from prefect_parsimony.selection.explanation.effects import shape_of


def drivers(record):
    return {driver.column: driver for driver in record.explanation.drivers.columns}


def slopes(record):
    return {each.term: each.estimate for each in record.model.coefficients}


def test_a_linear_terms_effect_has_its_slope_and_its_importance_is_twice_its_variance():
    frame = table(600)
    record = run(frame, "y ~ x + z + g")
    found, beta = drivers(record), slopes(record)
    assert list(found)[:2] == ["x", "z"]
    for name in "xz":
        effect = found[name].effect
        assert np.diff(effect.means[0]) / np.diff(effect.x) == approx(beta[name])
        assert (effect.x[0], effect.x[-1]) == (frame[name].min(), frame[name].max())
        assert [effect.x[place] for place in effect.usual] == approx(frame[name].quantile([0.025, 0.975]).tolist())
        assert (effect.shape, sum(effect.shares)) == ("rises", approx(1))
        assert found[name].rise == approx(2 * beta[name] ** 2 * frame[name].var(), rel=0.2)
    assert sum(driver.share for driver in found.values()) == approx(1)


def test_an_effect_shows_what_the_model_does_in_a_long_sparse_tail():
    frame = table(600).assign(assets=lambda rows: np.round(5000 * np.exp(1.3 * rows.z)))
    frame["y"] = frame.x - frame.assets / 10_000 + frame.v
    record = run(frame, "y ~ x + assets")
    effect, top = drivers(record)["assets"].effect, frame.assets.max()
    assert (np.diff(effect.x) > 0).all()
    assert effect.x[-1] == top > 4 * effect.x[effect.usual[1]]
    assert np.diff(effect.x).max() <= top / 4
    assert effect.means[0][-1] == approx(frame.y.mean() - top / 10_000, rel=0.1)
    page = render_html(record)
    assert "assets (tails compressed)" in page
    assert "x (tails compressed)" not in page
    assert page.count("where rows are few") == 1


def test_a_column_that_matters_only_by_its_gaps_is_said_to():
    frame = table(300).assign(y=lambda rows: 10 + 5 * (rows.index % 4 == 0) + rows.v / 10)
    frame["x"] = frame.x.mask(frame.index % 4 == 0)
    record = run(frame, {"formula": "y ~ x + z", "penalty": "lasso", "lambda": 0.1}, data={"incomplete": "fill"})
    effect = drivers(record)["x"].effect
    assert (np.ptp(effect.means[0]), effect.missing) == (0, approx(15, abs=0.3))
    page = render_html(record)
    assert "Over its usual values, the prediction stays at 10" in page and "Where the value is missing, it is 1" in page


def test_with_an_exposure_the_effect_is_a_rate():
    frame = table(300).assign(
        years=lambda t: 100 * t["size"], count=lambda t: t["count"] * t["size"] * (1 + (t.g == "b"))
    )
    record = run(frame, {"formula": "count ~ g", "family": "poisson"}, exposure="years")
    effect, totals = drivers(record)["g"].effect, frame.groupby("g")[["count", "years"]].sum()
    assert effect.levels == ["a", "b", "c"]
    assert effect.means[0] == approx((totals["count"] / totals.years).tolist())


def test_a_weak_effect_on_rare_counts_is_not_lost_in_the_noise():
    frame = table(6_000).assign(count=lambda t: np.random.default_rng(0).poisson(np.exp(0.2 * t.z + 0.1 * t.v - 2)))
    record = run(frame, {"formula": "count ~ z + v", "family": "poisson"}, cv={"folds": 2, "repeats": 1})
    found, beta = drivers(record), slopes(record)
    assert found["v"].share == approx(beta["v"] ** 2 / (beta["v"] ** 2 + beta["z"] ** 2), abs=0.03)


def test_an_estimator_gets_no_credit_for_noise_that_it_learned_by_heart():
    frame = table(300).assign(y=lambda t: 3 - t.x**2 + t.y - 8 - t.x - t.z / 2)
    record = run(frame, {"formula": "y ~ x + v", "estimator": "DecisionTreeRegressor"}, cv={"folds": 3, "repeats": 1})
    found = drivers(record)
    assert record.explanation.drivers.out_of_fold
    assert found["x"].share > 0.85


def test_a_lasso_is_driven_only_by_the_terms_that_it_kept():
    assert list(drivers(run(table(), {"formula": "y ~ x + v + h", "penalty": "lasso", "lambda": 0.5}))) == ["x"]


def test_classes_have_a_curve_each_and_the_curves_sum_to_one():
    frame = table(300).assign(kind=lambda t: pd.cut(t.y, [-99, 7, 9, 99], labels=["a", "b", "c"]).astype(str))
    effect = drivers(run(frame, "kind ~ x"))["x"].effect
    assert np.sum(effect.means, axis=0) == approx(1)
    assert (shape_of(np.array(effect.means[0])), shape_of(np.array(effect.means[2]))) == ("falls", "rises")


def test_a_number_used_as_a_factor_is_shown_by_level_and_a_rare_label_is_not_shown():
    frame = table(300).assign(y=lambda t: t.y + t["size"] % 2 + (t.g == "a"))
    frame.loc[:3, "g"] = "Ann Other"
    found = drivers(run(frame, "y ~ factor(size) + g"))
    assert found["size"].effect.levels == list("123456789")
    assert (found["g"].effect.levels, found["g"].effect.other_levels) == (["a", "b", "c"], 1)


def test_the_lags_of_a_column_count_as_one_driver():
    frame = pd.DataFrame({"t": np.arange(120), "y": normal(3).cumsum(), "x": uniform(2)})
    first = run(frame, "y ~ lags(y, 3) + x", data={"time": "t"}).explanation.drivers.columns[0]
    assert (first.column, first.lagged, first.effect) == ("y", True, None)


@pytest.mark.parametrize(
    ("curve", "shape"),
    [
        ([0, 5, 4.9, 9], "rises"),
        ([3, 2, 2, 1], "falls"),
        ([0, 4, 5, 2], "peaks"),
        ([5, 0, 1, 3], "dips"),
        ([0, 4, 1, 5], "varies"),
        ([1, 1, 1], "varies"),
    ],
)
def test_shapes(curve, shape):
    assert shape_of(np.array(curve, dtype=float)) == shape
