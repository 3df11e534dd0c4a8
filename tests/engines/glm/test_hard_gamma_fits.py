import numpy as np
import pytest
from jobs import normal, run, table, uniform
from scipy import optimize, stats


def at_the_maximum(y, x):
    """R's logLik of a gamma fit with the log link, by a general optimiser."""
    design = np.column_stack([np.ones(len(y)), (x - x.mean()) / x.std()])

    def deviance(coefficients):
        ratio = y / np.exp(design @ coefficients)
        return 2 * np.sum(ratio - 1 - np.log(ratio))

    best = optimize.minimize(deviance, [np.log(y.mean()), 0], method="Nelder-Mead", options={"fatol": 1e-12})
    scale = best.fun / len(y)
    return stats.gamma.logpdf(y, 1 / scale, scale=np.exp(design @ best.x) * scale).sum()


@pytest.mark.parametrize("prime", [2, 3, 5, 7, 11, 17])
def test_a_skewed_predictor_does_not_stall_any_fold(prime):
    x = np.exp(2 * normal(prime))
    frame = table().assign(x=x, y=stats.gamma.ppf(uniform(13), 0.5) * x)
    (candidate,) = run(frame, {"formula": "y ~ x", "family": "gamma"}, cv={"loss": "absolute_error"}).candidates
    assert candidate.loglik == pytest.approx(at_the_maximum(frame.y.to_numpy(), x), abs=1e-3)


def test_a_rounding_residue_among_the_amounts_is_fitted():
    frame = table().assign(amount=lambda rows: rows.amount.mask(rows.t == 7, 0.1 + 0.2 - 0.3))
    (candidate,) = run(frame, {"formula": "amount ~ x", "family": "gamma"}).candidates
    assert candidate.refitted
    assert candidate.loglik == pytest.approx(at_the_maximum(frame.amount.to_numpy(), frame.x.to_numpy()), abs=1e-3)
