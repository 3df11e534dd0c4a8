"""A factor that stays a column of codes, against its dummies spelled out."""

import numpy as np
import pytest
from jobs import normal, spec_of, table
from pytest import approx

from prefect_parsimony import Spec, fit
from prefect_parsimony.data.formulas import coded
from prefect_parsimony.data.levelled import LevelColumns
from prefect_parsimony.engines.glm.fast import many_levels
from prefect_parsimony.selection.procedure import prepare

ROWS = 600
SHOP = np.minimum(np.arange(ROWS) % 25 + (np.arange(ROWS) == 7) * 50, 25)  # one shop has a single row
D = table(ROWS).assign(shop=[f"shop {at}" for at in SHOP], region=SHOP % 3, w=np.exp(normal(23, ROWS) / 2))
EVEN = D[SHOP < 25]
GAPPY = D.assign(shop=D.shop.mask(D.index % 40 == 3), x=D.x.mask(D.index % 30 == 1))
JOBS = {
    "least squares": (D, "y ~ x + shop + g", {}, {}),
    "weights": (D, "y ~ shop + ns(x, df = 3)", {}, {"weights": "w"}),
    "alone": (D, "y ~ shop", {}, {}),
    "lognormal": (D, "amount ~ x + shop", {"family": "lognormal"}, {"cv": {"loss": "log_score", "folds": 3}}),
    "gamma": (D, "amount ~ x + shop + z", {"family": "gamma", "link": "identity"}, {}),
    "exposure": (EVEN, "spread ~ x + shop", {"family": "negative_binomial"}, {"exposure": "w"}),
    "quasi": (EVEN, "spread ~ x + shop", {"family": "quasi_poisson"}, {}),
    "trials": (EVEN, "won ~ x * h + shop", {"family": "binomial"}, {"trials": "size"}),
    "separated": (D, "hit ~ x + shop", {}, {}),
    "aliased": (D, "y ~ region + shop + x", {}, {}),
    "pooled": (GAPPY, "y ~ x + shop", {}, {"data": {"incomplete": "fill", "rare_labels": 16}}),
}


def keep_as_codes(monkeypatch):
    monkeypatch.setattr(coded, "MANY_LEVELS", 5)
    monkeypatch.setattr(many_levels, "_MANY_CELLS", 0)


def leaves(tree, path=()):
    if not isinstance(tree, dict | list | tuple):
        return {path: tree}
    items = tree.items() if isinstance(tree, dict) else enumerate(tree)
    return {place: leaf for key, value in items for place, leaf in leaves(value, (*path, key)).items()}


@pytest.mark.parametrize("name", JOBS)
def test_the_record_and_the_predictions_are_those_of_dummies(name, monkeypatch):
    frame, formula, entry, keys = JOBS[name]
    entries = [{"formula": formula} | entry, {"formula": formula.partition("~")[0] + "~ z"} | entry]
    spec = spec_of(*entries, cv={"folds": 3, "repeats": 1}) | keys

    def found(spec):
        model = fit(spec, frame)
        record = model.record.model_dump(include={"candidates", "model", "findings"})
        del record["model"]["diagnostics"]["residuals"], record["model"]["diagnostics"]["calibration"]  # ties, in bins
        return leaves(record | {"predictions": model.predict(frame).tolist()})

    specs = [spec, *([] if name == "separated" else [spec | {"candidates": entries[:1]}])]
    expected = [found(each) for each in specs]
    keep_as_codes(monkeypatch)
    for each, dummies in zip(specs, expected, strict=True):
        near = {at: approx(leaf, rel=1e-5, abs=1e-6) for at, leaf in dummies.items() if isinstance(leaf, float)}
        assert found(each) == dummies | near


def test_its_standard_errors_are_those_of_dummies(monkeypatch):
    study = prepare(Spec.load(spec_of({"formula": "count ~ x + shop + z", "family": "poisson"})), EVEN)
    model = study.searches[0].whole
    plain = model.fit(study.sample)
    keep_as_codes(monkeypatch)
    fitted = model.fit(study.sample)
    assert isinstance(fitted.basis.columns, LevelColumns)
    assert fitted.standard_errors() == approx(plain.standard_errors())
