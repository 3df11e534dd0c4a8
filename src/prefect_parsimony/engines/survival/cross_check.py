"""A Cox model's partial likelihood, as statsmodels computes it."""

import warnings

import numpy as np
from statsmodels.duration.hazard_regression import PHReg

from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.model import Model
from prefect_parsimony.engines.survival.families import CoxFamily
from prefect_parsimony.engines.survival.fitting import LikelihoodFit
from prefect_parsimony.engines.survival.likelihoods import relative_hazards
from prefect_parsimony.schema.failure import Failure


def disagreement(model: Model, sample: Sample, k: float, loglik: float) -> Failure | None:
    """At the estimates of a plain fit. The likelihood is concave, so that fit's convergence shows the maximum."""
    try:
        fit = LikelihoodFit(model, sample)
    except Failure as failure:
        return failure
    if fit.df != k:
        return Failure("not-converged.rank", {"ours": int(k), "theirs": int(fit.df or 0)})
    assert isinstance(fit.family, CoxFamily)
    linear = np.log(relative_hazards(fit.predictor.linear(sample)))[:, None]
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore")
        theirs = PHReg(sample.y, linear, sample.status, strata=fit.family.codes, ties="efron").loglike(np.ones(1))
    return (
        None
        if abs(theirs - loglik) < 1e-3 + 1e-8 * abs(loglik)
        else Failure("not-converged.unconfirmed", {"ours": loglik})
    )
