"""The short cuts that only a long table takes, against the paths of a short one."""

import numpy as np
import pytest
from jobs import spec_of, table
from pytest import approx

from prefect_parsimony import Spec
from prefect_parsimony.engines import refitting
from prefect_parsimony.engines.glm import irls
from prefect_parsimony.selection.procedure import prepare

D = table(irls.LONG + 1).assign(twin=lambda rows: 2 * rows.x)
JOBS = {
    "least squares": ("y ~ x + twin + g", None, {"weights": "size"}),
    "no intercept": ("y ~ 0 + x + z", None, {"data": {"time": "t"}}),
    "lognormal": ("amount ~ x + g", "lognormal", {"exposure": "size"}),
    "events": ("hit ~ x + g", None, {"data": {"time": "t"}}),
    "counts": ("spread ~ x + z", "negative_binomial", {"exposure": "size"}),
}


@pytest.mark.parametrize(("formula", "family", "keys"), JOBS.values(), ids=JOBS)
def test_its_folds_and_its_fit_are_those_of_plain_refits(formula, family, keys, monkeypatch):
    spec = spec_of({"formula": formula, "family": family}, cv={"folds": 3, "repeats": 2}) | keys
    study = prepare(Spec.load(spec), D)
    model, sample = study.searches[0].whole, study.sample
    predicted, loglik = model.out_of_fold(sample, study.folds).predicted, model.fit(sample).likelihood.loglik
    monkeypatch.setattr(irls, "LONG", np.inf)
    np.testing.assert_allclose(predicted, refitting.out_of_fold(model, sample, study.folds).predicted, 1e-4, 1e-8)
    assert loglik == approx(model.fit(sample).likelihood.loglik, abs=1e-5)
