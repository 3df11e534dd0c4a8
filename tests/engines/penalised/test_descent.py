"""The fits meet the conditions of a minimum, and the stacked folds give what plain fits do."""

import numpy as np
import pandas as pd
import pytest
from jobs import spec_of, table
from pytest import approx
from scipy import special

from prefect_parsimony import Spec, fit
from prefect_parsimony.engines import refitting
from prefect_parsimony.runtime.threads import one_blas_thread
from prefect_parsimony.selection.procedure import prepare

MEANS = {"gaussian": lambda eta: eta, "binomial": special.expit, "poisson": np.exp}


def design(shape):
    generator = np.random.default_rng(0)
    x = generator.normal(size=(30, 90) if shape == "wide" else (90, 30))
    if shape == "collinear":
        x = 1e-3 * x + generator.normal(size=(90, 3)) @ generator.normal(size=(3, 30))
    if shape == "aliased":
        x[:, 1], x[:, 2] = x[:, 0], x[:, 3] - x[:, 4]
    return x


@pytest.mark.parametrize("shape", ["wide", "collinear", "aliased"])
@pytest.mark.parametrize(("alpha", "strength"), [(1, 1e-4), (0.3, 0.02), (0, 0.01)])
@pytest.mark.parametrize("family", MEANS)
def test_the_gradient_balances_the_penalty(family, alpha, strength, shape):
    x, generator = design(shape), np.random.default_rng(1)
    size, weights = generator.integers(1, 6, len(x)), generator.uniform(0.5, 2, len(x))
    eta, keys, offset, trials = (x[:, 0] - x[:, 2]) / 3, {}, 0, 1
    if family == "gaussian":
        y = 40 * (eta + generator.normal(size=len(x)))
    elif family == "binomial":
        y, keys, trials = generator.binomial(size, special.expit(eta)), {"trials": "size"}, size
    else:
        y, keys, offset = generator.poisson(size * np.exp(eta)), {"exposure": "size"}, np.log(size)
    frame = pd.DataFrame(x).add_prefix("x")
    entry = {"formula": f"y ~ {' + '.join(frame)}", "family": family}
    entry |= {"penalty": "elastic_net", "alpha": alpha, "lambda": strength}
    study = prepare(Spec.load(spec_of(entry, weights="w", **keys)), frame.assign(y=y, size=size, w=weights))
    with one_blas_thread():
        found = {name: value for _, name, value in study.searches[0].whole.fit(study.sample).estimates()}

    slopes, shares = np.array([found.get(name, 0) for name in frame]), weights * trials / (weights * trials).sum()
    residuals = shares * (y / trials - MEANS[family](found["(Intercept)"] + x @ slopes + offset))
    spread = np.sqrt(shares @ (x - shares @ x) ** 2)
    scale = np.sqrt(shares @ (y - shares @ y) ** 2) if family == "gaussian" else 1
    pull = residuals @ x / spread / strength - (1 - alpha) * slopes * spread / scale
    assert residuals.sum() == approx(0, abs=1e-7)
    assert pull[slopes != 0] == approx(alpha * np.sign(slopes[slopes != 0]), abs=2e-3)
    assert (np.abs(pull[slopes == 0]) <= alpha + 2e-3).all()


def awkward():
    frame = table(60)
    frame.loc[[3, 8], "g"] = "A"  # the reference level, in one fold alone
    frame.loc[::7, "v"] = np.nan
    return frame.assign(spike=(frame.t == 5) * 1.0, far=frame.z.mask(frame.t == 9, 1e9), flat=0.1)


@pytest.mark.parametrize(
    ("formula", "family", "keys"),
    [
        ("y ~ x + z + h + flat", "gaussian", {"weights": "size"}),
        ("y ~ x + spike + far", "gaussian", {}),
        ("y ~ x + z + h", "gaussian", {"data": {"time": "t"}, "cv": {"folds": 3}}),
        ("y ~ ns(x, df = 3) + g + scale(z):x", "gaussian", {}),
        ("amount ~ x + z", "lognormal", {"exposure": "size"}),
        ("hit ~ x + v + g", "binomial", {"data": {"incomplete": "fill", "rare_labels": 3}}),
        ("won ~ x + z + spike", "binomial", {"trials": "size"}),
        ("count ~ x + z + h", "poisson", {"exposure": "size", "cv": {"folds": 3, "repeats": 2}}),
    ],
)
def test_every_step_s_fold_losses_are_those_of_refitting(formula, family, keys):
    entry = {"formula": formula, "family": family, "penalty": "elastic_net"}
    study = prepare(Spec.load(spec_of(entry, **{"cv": {"column": "fold"}} | keys)), awkward())
    with one_blas_thread():
        pool = study.searches[0].explore(study.evaluator)
        losses, sizes = study.evaluator.fold_losses(pool), study.evaluator.score(pool).k
        assert len(pool) > 5
        for step in range(0, len(pool), 3):
            predicted = refitting.out_of_fold(pool.model(step), study.sample, study.folds).predicted
            plain = study.loss.by_fold(study.folds, study.sample, predicted)
            np.testing.assert_allclose(losses.folds[step], plain, rtol=1e-7 if family == "gaussian" else 1e-3)
            assert sizes[step] == approx(pool.model(step).fit(study.sample).df, rel=1e-3)


def test_a_copied_column_adds_nothing_to_a_lasso_s_size():
    entry = {"formula": "y ~ x + copy + z", "penalty": "lasso", "lambda": 0.01}
    assert fit(spec_of(entry), table().eval("copy = 3 * x")).record.candidates[0].k == 4
