"""A written spec is checked against its table: for copies, units, drift, and predictors that give the answer away."""

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from pytest import approx
from scipy.special import expit
from worlds import codes, listed, succeed, validated, world

from prefect_parsimony import fit, select
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.production.monitoring.promise import Promise
from prefect_parsimony.production.review.previous import Previous
from prefect_parsimony.reports import effects, plots, render_html

NEIGHBOURS = {"estimator": "KNeighborsRegressor", "params": {"n_neighbors": 2}}


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture(autouse=True)
def without_pictures(monkeypatch):
    for module in (plots, effects):
        monkeypatch.setattr(module, "image", lambda *_: "")


def page_one(record):
    """The miss that it states, and its first worry."""
    page = BeautifulSoup(render_html(record), "html.parser")
    return tuple(" ".join(page.select_one(part).text.split()) for part in ("p.headline", ".worries li"))


@pytest.mark.parametrize(
    "keys",
    [
        {},
        {"cv": {"scheme": "loo"}},
        {"cv": {"scheme": "stratified"}},
        {"cv": {"column": "fold"}},
        {"data": {"id": "row"}},
        {"data": {"group": "site"}},
        {"holdout": 0.3},
    ],
    ids=str,
)
@pytest.mark.parametrize("copied", [6, 100])
def test_copies_stay_in_one_fold(rng, keys, copied):
    source = rng.permutation([*range(100), *range(copied), *range(copied)])
    table = world(100).take(source).assign(row=np.arange(len(source)), fold=np.arange(len(source)) % 4)
    study = validated(listed("y ~ a + b", **keys), table.reset_index(drop=True))
    for folds in study.folds.assignment:
        assert pd.Series(folds).groupby(source[study.sample.rows]).nunique().max() == 1
    assert not study.holdout or set(source[study.holdout.rows]).isdisjoint(source[study.sample.rows])
    assert "copied-rows" in codes(study)


def customers(rng, own=3.0):
    unit = rng.permutation(np.repeat(np.arange(120), 5))
    traits = pd.DataFrame(rng.normal(size=(120, 2)).round(2), columns=["a", "b"]).take(unit).reset_index(drop=True)
    return traits.assign(ref=[f"k{each}" for each in unit], y=rng.normal(3 * traits.a + rng.normal(0, own, 120)[unit]))


def sales(rng):
    table = pd.DataFrame({"sold": pd.date_range("2022", periods=500), "a": rng.normal(size=500), "b": 0.0})
    table["y"] = rng.normal(3 * table.a + np.linspace(0, 6, 500) ** 2)
    return table.sample(frac=1, random_state=0)


@pytest.mark.parametrize("remedy", ["group", "together", "time"])
def test_page_one_gives_the_error_under_stricter_folds_and_the_key_that_mends_them(rng, remedy):
    table = sales(rng) if remedy == "time" else customers(rng)
    table = table.drop(columns="ref") if remedy == "together" else table
    entry = "y ~ a" if remedy == "time" else {"formula": "y ~ a + b"} | NEIGHBOURS
    record = select(listed(entry), table)
    stricter, (headline, worry) = record.stricter, page_one(record)
    assert (stricter.remedy, stricter.is_larger) == (remedy, True)
    assert stricter.accuracy.misfit.mae > 1.3 * record.explanation.accuracy.misfit.mae
    stated = next(float(word) for word in headline.split() if word[0].isdigit())
    assert stated == approx(stricter.accuracy.misfit.mae, rel=0.05)
    assert all(word in worry for word in (f"{'cv' if remedy == 'together' else 'data'}.{remedy}", *stricter.columns))

    key = {"cv": {"together": stricter.columns}} if remedy == "together" else {"data": {remedy: stricter.columns[0]}}
    mended = select(listed(entry, **key), table)
    assert "optimistic-folds" not in codes(mended)
    assert mended.candidates[0].cv.mean == approx(stricter.loss.mean, rel=0.25)


def test_monitoring_is_promised_the_error_that_page_one_gives(rng):
    model = fit(listed("y ~ a"), sales(rng))
    stricter = model.record.stricter
    promise = Promise.of(model, Sample(np.arange(2), np.ones(2), {}))
    assert stricter.loss.mean > 1.2 * stricter.usual
    assert (promise.score.mean, promise.typical_miss) == (stricter.loss.mean, stricter.accuracy.misfit.rmse)


def test_the_next_run_s_review_expects_that_error_too(rng):
    record, first = succeed(listed("y ~ a"), table := sales(rng))
    _, second = succeed(listed("y ~ a"), table, Previous(record, first.serving))
    assert second.incumbent.new_rows.expected == record.stricter.loss.mean > 1.2 * record.stricter.usual


def test_one_wild_fold_does_not_hide_that_all_are_worse(rng):
    table = customers(rng)
    table["y"] += 300 * (table.ref == "k0")
    stricter = select(listed({"formula": "y ~ a + b"} | NEIGHBOURS), table).stricter
    assert stricter.is_larger and stricter.loss.se > 0.6 * stricter.loss.mean


def test_a_model_that_cannot_recognise_the_units_is_checked_and_passes(rng):
    record = select(listed("y ~ a + b"), customers(rng))
    assert (record.stricter.is_larger, "optimistic-folds" in codes(record)) == (False, False)


def test_a_key_whose_rows_share_nothing_asks_for_no_stricter_folds(rng):
    assert select(listed("y ~ a + b"), customers(rng, own=0)).stricter is None


def members(rng):
    x = rng.normal(size=400)
    y = rng.random(400) < expit(x - 0.5)
    days = np.where(y, rng.uniform(1, 365, 400).round(), 365)
    reason = np.where(y, rng.choice(["price", "moved"], 400), "active")
    refund, score = y * rng.gamma(2, 50, 400).round(2), rng.normal(4 * y)
    return pd.DataFrame({"x": x, "reason": reason, "refund": refund, "days": days, "score": score, "y": y * 1})


@pytest.mark.parametrize("column", ["reason", "refund", "days"])
def test_a_giveaway_is_the_first_worry_and_holds_the_run(rng, column):
    record, review = succeed(listed({"formula": f"y ~ x + {column}", "family": "binomial"}), members(rng))
    headline, worry = page_one(record)
    assert (record.verdict, review.incumbent.action, review.serving) == ("too_good", "hold", None)
    assert "Too good to be true" in headline
    assert worry.startswith(f"A predictor may give the answer away. {column} ")


@pytest.mark.parametrize(("column", "keys"), [("score", {}), ("refund", {"known_in_advance": ["refund"]})])
def test_a_strong_honest_predictor_stays_and_so_does_one_that_is_vouched_for(rng, column, keys):
    entries = ({"formula": formula, "family": "binomial"} for formula in ("y ~ x", f"y ~ x + {column}"))
    record, review = succeed(listed(*entries, **keys), members(rng))
    assert column in record.chosen and record.explanation.accuracy.ranking.auc > 0.99
    assert ("response-leak" in codes(record), review.incumbent.action) == (False, "first")
