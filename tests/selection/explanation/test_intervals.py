"""Prediction intervals, tested on many new rows of worlds whose family is not the model's."""

import numpy as np
import pandas as pd
import pytest
from jobs import spec_of
from pytest import approx

from prefect_parsimony import fit, load_model

pytestmark = pytest.mark.filterwarnings("ignore:Rows lie far outside")


def world(rows, seed):
    generator = np.random.default_rng(seed)
    x, z, noise = generator.normal(size=(3, rows))
    kind, years = generator.choice(["calm", "wild"], rows), generator.uniform(0.1, 2, rows)
    claims = generator.poisson(years * np.exp(0.8 * x - 1.5))
    responses = {
        "by_label": x + noise * np.where(kind == "wild", 5, 1),
        "by_number": x + z / 10 + noise * np.exp(z / 2),
        "price": np.exp(x / 2 + noise / 3),
        "claims": claims,
        "cost": generator.gamma(2 * claims, 500),
        "visits": generator.negative_binomial(1.5, 1.5 / (1.5 + np.exp(1.5 + x / 2))),
    }
    return pd.DataFrame({"x": x, "z": z, "kind": kind, "years": years} | responses)


def predicted(entry, **keys):
    spec, new = spec_of(entry, **keys), world(10_000, 1)
    model = fit(spec, world(2_000, 0))
    found = model.predict_frame(new, level=0.9)
    return model, new.join(found).assign(held=new[spec["response"]].between(found.low, found.high))


@pytest.mark.parametrize(
    ("formula", "by"),
    [("by_label ~ x + kind", "kind"), ("by_number ~ x + z", "z"), ("price ~ x + I(x^2)", "x"), ("visits ~ x", "x")],
)
def test_intervals_hold_where_the_spread_is_small_and_where_it_is_large(formula, by):
    _, new = predicted(formula)
    parts = new.groupby(new[by] if by == "kind" else pd.qcut(new[by], 3)).held.mean()
    assert parts.tolist() == approx([0.9] * len(parts), abs=0.04)


@pytest.mark.parametrize(
    "entry", [{"formula": "claims ~ x", "family": "poisson"}, {"formula": "cost ~ x", "trees": "boosted"}]
)
def test_where_most_responses_are_zero_the_riskiest_rows_are_covered_too(entry):
    _, new = predicted(entry, exposure="years", cv={"folds": 3, "repeats": 1})
    assert 0.88 < new.held.mean() < 0.96
    assert new.held[new.prediction.nlargest(1_000).index].mean() > 0.83
    assert (new.low[new.prediction < new.prediction.quantile(0.9)] == 0).all()
    assert (new.low <= new.high).all()


def test_a_saved_model_gives_the_same_intervals_and_a_higher_level_holds_a_lower_one(tmp_path):
    model, new = predicted("by_label ~ x + kind")
    model.save(tmp_path / "model")
    again, wider = (load_model(tmp_path / "model").predict_frame(world(10_000, 1), level) for level in (0.9, 0.9999))
    pd.testing.assert_frame_equal(again, new[["prediction", "low", "high"]])
    assert ((wider.low < again.low) & (wider.high > again.high)).all()
