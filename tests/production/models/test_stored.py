import json

import numpy as np
import pandas as pd
import pytest
import skops.io
import statsmodels.api as sm
import statsmodels.formula.api as smf
from sklearn.preprocessing import FunctionTransformer
from worlds import codes, listed, succeed, world

from prefect_parsimony import DataError
from prefect_parsimony.production.models.stored import StoredModel


def stored(spec, frame):
    """Through its files, as a user gets it."""
    return StoredModel.from_files(succeed(spec, frame)[1].serving.files())


@pytest.fixture(scope="module")
def counts():
    frame = world().assign(years=lambda rows: 1.0 + rows.t % 3)
    return frame.assign(y=np.random.default_rng(0).poisson(frame.years * np.exp(0.4 * frame.a)))


@pytest.fixture(scope="module")
def rates(counts):
    return stored(listed({"formula": "y ~ a + g", "family": "poisson"}, exposure="years"), counts)


def test_predictions_equal_statsmodels_and_keep_the_index(counts, rates):
    new = counts[["years", "g", "a"]].iloc[[40, 3, 7]]
    fit = smf.glm("y ~ a + g", counts, family=sm.families.Poisson(), exposure=counts.years).fit()
    pd.testing.assert_series_equal(rates.predict(new), fit.predict(new, exposure=new.years).rename("prediction"))


def test_one_row_is_predicted_with_what_training_learned():
    formula = 'y ~ poly(a, 2) + ns(b, knots = c(-1, 1)) + I(scale(c)^2) + I(g == "east") + factor(site %% 3)'
    frame = world()
    model = stored(listed(formula), frame)
    together = model.predict(frame)
    assert (frame.y - together).mean() == pytest.approx(0, abs=1e-10)
    assert [model.predict(frame[row : row + 1]).item() for row in range(5)] == pytest.approx(together[:5].tolist())


def test_the_serving_model_learns_from_the_holdout_too():
    frame = world()
    model = stored(listed("y ~ a", holdout=0.3), frame)
    assert model.predict(frame).tolist() == pytest.approx(smf.ols("y ~ a", frame).fit().fittedvalues.tolist())


def test_a_forecast_takes_its_lags_at_the_training_step():
    frame = world(60).assign(t=pd.date_range("2020-01-01", periods=60, freq="MS"))
    model = stored(listed("y ~ lag(y, 1)", data={"time": "t"}), frame)
    slope, intercept = np.polyfit(frame.y[:-1], frame.y[1:], 1)
    new = pd.DataFrame(
        {"t": pd.to_datetime(["2026-01-01", "2026-03-01", "2026-05-01", "2026-06-01"]), "y": [1, 2, 3, None]}
    )
    assert model.predict(new).tolist() == pytest.approx([np.nan] * 3 + [intercept + 3 * slope], nan_ok=True)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda rows: rows.drop(columns="a"), "needs the column a"),
        (lambda rows: rows.drop(columns="years"), "needs the column years"),
        (lambda rows: rows.assign(years=rows.years.mask(rows.t == 4)), "exposure years is missing .* 5"),
        (lambda rows: rows.assign(g=rows.g.mask(rows.t < 2, "west")), r"never saw 'west' in g \(rows: 2\)"),
        (lambda rows: rows.assign(a=rows.a.astype(object).mask(rows.t == 0, "high")), "'high'"),
    ],
)
def test_data_that_the_model_cannot_use_is_an_error(counts, rates, change, words):
    with pytest.raises(DataError, match=words):
        rates.predict(change(counts))


def test_far_values_are_counted_and_missing_ones_get_no_prediction(counts, rates):
    new = counts[:4].assign(a=[0, 50, -50, None], g=["EAST", "north", "south", "east"])
    assert rates.apply(new).outside == {"a": 2}
    with pytest.warns(UserWarning, match="far outside the training range: a 2"):
        assert rates.predict(new).isna().tolist() == [False, False, False, True]


def test_the_exposure_has_a_range_too(counts, rates):
    assert rates.apply(counts[:2].assign(a=0, years=[2, 365])).outside == {"years": 1}


def test_the_files_hold_no_training_row(counts, rates):
    (content,) = rates.files().values()
    inner = counts.a[(counts.a > counts.a.min()) & (counts.a < counts.a.max())]
    assert json.loads(content)["family"] == "poisson"
    assert not any(repr(value) in content.decode() for value in inner)


@pytest.mark.parametrize(
    ("name", "params"),
    [
        ("HistGradientBoostingRegressor", {"max_iter": 5}),
        ("RandomForestClassifier", {"n_estimators": 5, "min_samples_leaf": 30}),
        ("GradientBoostingRegressor", {"n_estimators": 5}),
        ("MLPRegressor", {"max_iter": 5, "hidden_layer_sizes": [3]}),
        ("PoissonRegressor", {}),
        ("SGDRegressor", {}),
        ("LogisticRegression", {}),
    ],
)
def test_an_estimator_predicts_the_same_after_storing(counts, name, params):
    frame = counts if name.endswith("Regressor") else counts.assign(y=counts.y > 1)
    spec = listed({"formula": "y ~ a + g", "estimator": name, "params": params}, cv={"folds": 2, "repeats": 1})
    model = succeed(spec, frame)[1].serving
    assert set(model.files()) == {"model.json", "estimator.skops"}
    pd.testing.assert_series_equal(StoredModel.from_files(model.files()).predict(frame), model.predict(frame))


@pytest.mark.parametrize("name", ["KNeighborsRegressor", "SVR"])
def test_an_estimator_made_of_training_rows_is_not_stored(name):
    record, succession = succeed(listed({"formula": "y ~ a + b", "estimator": name}), world())
    assert "keeps-rows" in codes(record)
    assert set(succession.serving.files()) == {"model.json"}
    with pytest.raises(DataError, match="copies of its training rows"):
        StoredModel.from_files(succession.serving.files()).predict(world())


def test_a_stored_estimator_cannot_bring_its_own_code():
    files = succeed(listed({"formula": "y ~ a", "estimator": "Ridge"}), world())[1].serving.files()
    with pytest.raises(DataError, match="not safe to load"):
        StoredModel.from_files(files | {"estimator.skops": skops.io.dumps(FunctionTransformer(print))}).predict(world())
    with pytest.raises(DataError, match="damaged"):
        StoredModel.from_files(files | {"estimator.skops": b"cut short"}).predict(world())
