import warnings

import numpy as np
import pandas as pd
import pytest

from prefect_parsimony import fit, load_model, select

RANDOM = np.random.default_rng(0)
X = RANDOM.uniform(0, 2, 200)
TABLE = pd.DataFrame({"x": X, "y": RANDOM.poisson(np.exp(X)), "years": 1.0})
SPEC = {"response": "y", "candidates": [{"formula": "y ~ x", "family": "poisson"}], "assess": False}
CAPPED = SPEC | {"cap_predictions": True}
NEW = pd.DataFrame({"x": [1.0, 2.2, 30.0, 1e4, np.nan], "years": 10.0})


def test_only_absurd_predictions_change_and_they_are_counted(tmp_path):
    fit(CAPPED, TABLE).save(tmp_path / "model")
    capped, free = (model.apply(NEW) for model in (load_model(tmp_path / "model"), fit(SPEC, TABLE)))
    limit = 1.25 * TABLE.y.max()
    np.testing.assert_allclose(capped.values, [*free.values[:2], limit, limit, np.nan])
    assert [found.facts["count"] for found in capped.findings if found.code == "capped"] == [2]
    assert free.values[2] > 1e9


def test_with_an_exposure_the_rate_is_capped():
    with warnings.catch_warnings(action="ignore"):
        predicted = fit(CAPPED | {"exposure": "years"}, TABLE).predict(NEW)
    assert predicted[2] == pytest.approx(10 * 1.25 * TABLE.y.max())


def test_without_exposure_nothing_is_predicted_and_nothing_is_capped():
    found = fit(CAPPED | {"exposure": "years"}, TABLE).score(NEW[:1].assign(years=0.0), 0.9)
    assert found.loc[0, ["prediction", "low", "high", "capped"]].tolist() == [0, 0, 0, False]


def test_a_positive_response_gets_no_negative_prediction():
    prices = TABLE.assign(y=1 + 10 * X)
    model = fit(
        CAPPED | {"candidates": [{"formula": "y ~ x"}]}, prices.assign(y=prices.y + RANDOM.uniform(0, 0.1, 200))
    )
    assert 0.5 < model.apply(pd.DataFrame({"x": [-5.0]})).values[0] < prices.y.min()


def test_the_nested_estimate_scores_what_is_served_and_cross_validation_does_not():
    wild = pd.concat([TABLE, pd.DataFrame({"x": [12.0], "y": [5]})], ignore_index=True)
    capped, free = (select(spec | {"assess": True}, wild) for spec in (CAPPED, SPEC))
    assert capped.candidates[0].cv == free.candidates[0].cv
    assert capped.estimate.mean < 3 < 100 < free.estimate.mean
