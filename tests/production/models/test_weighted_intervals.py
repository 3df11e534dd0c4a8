"""Intervals follow each row's precision, and whether a mixed model knows its group."""

import json

import numpy as np
import pandas as pd
import pytest
from jobs import run, spec_of, table
from pytest import approx
from scipy import stats

from prefect_parsimony import DataError, fit
from prefect_parsimony.production.models.stored import StoredModel
from prefect_parsimony.schema.formats import methods_of

QUICK = {"folds": 3, "repeats": 1}


def means(rows=4_000):
    """Each response is the mean of w observations."""
    generator = np.random.default_rng(0)
    x, w, shop = generator.normal(size=rows), generator.choice([1, 100], rows, p=[0.3, 0.7]), np.arange(rows) % 8
    mean = np.exp(1 + 0.3 * x)
    claims = generator.poisson(0.05 * mean * w)
    return pd.DataFrame({"x": x, "w": w, "shop": shop.astype(str)}).assign(
        y=x + generator.normal(size=rows) / np.sqrt(w),
        even=x + generator.normal(size=rows),
        cost=generator.gamma(2 * w, mean / (2 * w)),
        paid=generator.gamma(2 * claims + 1e-9, 50) * (claims > 0) / w,
    )


M = means()
TRAIN, TEST = M[:1_000], M[1_000:]


def held(ends, actual):
    return pd.Series((ends.low.to_numpy() <= actual) & (actual <= ends.high.to_numpy()))


def by_weight(model, rows=TEST):
    return held(model.predict_frame(rows, level=0.9), rows[model.document.job.response]).groupby(rows.w).mean()


@pytest.fixture(scope="module")
def plain():
    return fit(spec_of("y ~ x", weights="w", cv=QUICK), TRAIN)


@pytest.mark.parametrize(
    ("entry", "keys"),
    [
        ({"formula": "y ~ x"}, {"holdout": 0.2}),
        ({"formula": "y ~ s(x)"}, {}),
        ({"formula": "y ~ x + (1 | shop)"}, {}),
        ({"formula": "y ~ x + even", "penalty": "lasso"}, {}),
        ({"formula": "y ~ x", "trees": "forest"}, {}),
        ({"formula": "y ~ x", "estimator": "Ridge"}, {}),
        ({"formula": "cost ~ x", "family": "gamma", "link": "log"}, {}),
        ({"formula": "cost ~ x", "family": "lognormal"}, {}),
        ({"formula": "paid ~ x", "family": "tweedie"}, {}),
        ({"formula": "even ~ x"}, {}),
    ],
)
def test_light_and_heavy_rows_are_covered_alike(entry, keys):
    assert (
        by_weight(fit(spec_of(entry, weights="w", cv=QUICK, **keys), TRAIN))
        .between(0.85, 0.985 if "trees" in entry else 0.95)
        .all()
    )


def test_the_widths_go_with_the_root_of_the_weight(plain):
    ends = plain.predict_frame(pd.DataFrame({"x": 0.0, "w": [1, 9, 100]}), level=0.9)
    assert list(ends.high - ends.low) == approx(2 * 1.645 / np.sqrt([1, 9, 100]), rel=0.25)


def test_the_report_measures_the_intervals_that_are_served():
    record = run(TRAIN, "y ~ x", weights="w", cv=QUICK, report={"segments": ["w"]})
    assert [cell.coverage for cell in record.explanation.accuracy.segments[0].cells] == approx([0.9, 0.9], abs=0.04)


def test_rows_without_a_weight_get_intervals_that_hold_on_average(plain):
    with pytest.warns(UserWarning, match="3,000 of the rows have no w above zero"):
        blind = plain.predict_frame(TEST.drop(columns="w"), level=0.9)
    assert held(blind, TEST.y).mean() == approx(0.9, abs=0.03)
    with pytest.warns(UserWarning, match="2 of the rows have no w"):
        some = plain.predict_frame(TEST[:3].assign(w=[None, 0, 1]), level=0.9)
    pd.testing.assert_frame_equal(some[:2], blind[:2])
    assert some.high.iloc[2] > blind.high.iloc[2]


def test_only_intervals_read_the_weights(plain):
    rows = TEST[:20].assign(w=[*["1"] * 19, "heavy"])
    assert plain.predict(rows).notna().all()
    with pytest.raises(DataError, match="heavy"):
        plain.predict_frame(rows)


def test_each_segment_follows_the_weights():
    rows = M.assign(half=np.where(M.index % 2, "a", "b"))
    model = fit(spec_of("y ~ x", weights="w", by="half", cv=QUICK), rows[:1_000])
    assert held(model.predict_frame(rows[1_000:], level=0.9), TEST.y).groupby(TEST.w).mean().between(0.85, 0.96).all()


def test_a_forecast_follows_the_future_weights():
    rows = M[:520].assign(t=np.arange(520))
    model = fit(spec_of("y ~ x", weights="w", data={"time": "t"}, horizon=20, cv={"folds": 8}), rows[:500])
    for ends in (model.forecast(rows[500:].drop(columns="y")[::-1], 0.9), model.predict_frame(rows[500:], 0.9)):
        assert list(ends.high - ends.low) == approx(list(2 * 1.645 / np.sqrt(rows.w[500:])), rel=0.35)


@pytest.mark.parametrize("family", ["gamma", "inverse_gaussian"])
def test_a_weighted_severity_model_keeps_its_criteria(family):
    rows = table().assign(w=lambda each: each["size"])
    model = fit(spec_of({"formula": "amount ~ x", "family": family, "link": "log"}, weights="w"), rows)
    (own,), mean = model.record.candidates, model.predict(rows)
    shape = rows.w / model.record.model.dispersion
    law = stats.gamma(shape, scale=mean / shape) if family == "gamma" else stats.invgauss(mean / shape, scale=shape)
    assert (own.status, own.refitted, own.k) == ("ranked", True, 3)
    assert own.loglik == approx(law.logpdf(rows.amount).sum())
    entry = {"formula": "amount ~ x + z + v", "family": family, "link": "log", "search": "both"}
    assert run(rows, entry, weights="w", goal="explain").chosen == "x"
    with methods_of(2):
        assert run(rows, entry | {"search": None}, weights="w").candidates[0].status == "cv_only"


def shops(count=90, times=24):
    generator = np.random.default_rng(1)
    rows = pd.DataFrame({"shop": np.tile(np.arange(count), times), "t": np.arange(times).repeat(count)})
    x = generator.normal(size=len(rows))
    y = x + generator.normal(0, 4, count)[rows.shop] + generator.normal(size=len(rows))
    return rows.assign(x=x, y=y, is_new=rows.shop >= 40, shop="s" + rows.shop.astype(str))


MIXED = {"name": "mixed", "formula": "y ~ x + (1 | shop)"}
AVERAGED = [
    MIXED | {"role": "benchmark"},
    {"name": "slopes", "formula": "y ~ x + I(x^2) + (1 | shop)", "role": "benchmark"},
    {"average": ["mixed", "slopes"]},
]


@pytest.mark.filterwarnings("ignore:.*group")
@pytest.mark.parametrize(
    ("entries", "forecasts"),
    [(AVERAGED, False), ([MIXED], True), (AVERAGED, True)],
    ids=["average", "forecast", "both"],
)
def test_known_and_new_groups_are_calibrated_apart(entries, forecasts):
    rows = shops()
    keys = {"data": {"time": "t", "group": "shop"}, "horizon": 4, "cv": {"folds": 3}} if forecasts else {"cv": QUICK}
    model, later = fit(spec_of(*entries, **keys), rows.query("t < 20 and not is_new")), rows.query("t >= 20")
    ends = model.predict_frame(later.drop(columns="y"), level=0.9)
    assert held(ends, later.y).groupby(later.is_new).mean().between(0.8, 0.98).all()
    known, new = (ends.high - ends.low).groupby(later.is_new).median()
    assert known < 4.2 and new > 10
    if not forecasts:  # an average of format 2 predicts as it did
        files = model.files()
        files["model.json"] = json.dumps(json.loads(files["model.json"]) | {"format_version": 2}).encode()
        ends = StoredModel.from_files(files).predict_frame(later, level=0.9)
        assert (ends.high - ends.low).max() < 5
