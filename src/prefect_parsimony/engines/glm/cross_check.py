"""The cross-check: statsmodels refits a model, and must find the likelihood that the fast path gave."""

import math
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import scipy
from statsmodels.genmod import families
from statsmodels.genmod.generalized_linear_model import GLM
from statsmodels.regression.linear_model import OLS, WLS

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.data.conditioning import Basis, r_factor_of
from prefect_parsimony.data.levelled import LevelColumns
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.glm.families import Family, family_of
from prefect_parsimony.engines.glm.fitting import Prepared
from prefect_parsimony.engines.glm.irls import maximise
from prefect_parsimony.engines.model import Model
from prefect_parsimony.schema.failure import Failure

_EPSILON = float(np.finfo(float).eps)
_MANY_CELLS = 2**18
_ROWS_AT_ONCE = 2**14
_FAMILIES = {
    "gaussian": families.Gaussian,
    "gamma": families.Gamma,
    "inverse_gaussian": families.InverseGaussian,
    "binomial": families.Binomial,
    "poisson": families.Poisson,
    "negative_binomial": families.Poisson,  # at alpha = 0
}
_LINKS = {
    "identity": families.links.Identity,
    "log": families.links.Log,
    "inverse": families.links.InversePower,
    "sqrt": families.links.Sqrt,
    "logit": families.links.Logit,
    "probit": families.links.Probit,
    "cloglog": families.links.CLogLog,
}


@dataclass(frozen=True)
class Refit:
    k: int
    loglik: float
    rows: int


class _OnABasis(GLM):
    def initialize(self) -> None:
        """The columns are orthogonal, so it need not decompose them for their rank."""
        self.wnobs, self.df_model = self.exog.shape[0], self.exog.shape[1] - 1
        self.df_resid = self.wnobs - self.df_model - 1


def disagreement(model: Model, sample: Sample, k: int, loglik: float) -> Failure | None:
    with np.errstate(all="ignore"):
        found = refit(model, sample)
    if found.k != k:
        return Failure("not-converged.rank", {"ours": k, "theirs": found.k})
    # A likelihood of counts is a difference of terms near y ln y, and carries their rounding.
    rounding = 1e-13 * float(sample.y.sum()) if family_of(model).discrete else 0.0
    if math.isclose(found.loglik, loglik, rel_tol=1e-7, abs_tol=1e-3 + rounding) and found.rows == len(sample):
        return None
    if loglik < found.loglik < np.inf:
        return Failure("not-converged.short", {"ours": loglik, "theirs": found.loglik})
    return Failure("not-converged.unconfirmed", {"ours": loglik})


def refit(model: Model, sample: Sample) -> Refit:
    family = family_of(model)
    basis = Prepared.learn(model, sample).basis
    k, columns = basis.rank + family.extra_parameters, basis.columns
    if isinstance(columns, LevelColumns):
        columns = _with_the_levels_in_one(columns, maximise(family, basis, sample).coefficients)
        basis = Basis(columns, np.arange(columns.shape[1]), np.eye(columns.shape[1]))
    if family.least_squares:
        y = family.modelled(sample) - sample.offset
        options = {"hasconst": False, "missing": "raise"}
        unweighted = sample.weights is None
        linear = OLS(y, basis.columns, **options) if unweighted else WLS(y, basis.columns, sample.weights, **options)
        if basis.columns.size <= _MANY_CELLS:
            coefficients = linear.fit(method="qr").params
        else:  # its QR of a large matrix outgrows the processor's cache, so it gets the R factor, and scores all rows
            parts = (np.array_split(each, len(y) // _ROWS_AT_ONCE + 1) for each in (linear.wexog, linear.wendog))
            r_factor = r_factor_of(np.vstack([r_factor_of(np.column_stack(part)) for part in zip(*parts, strict=True)]))
            coefficients = OLS(r_factor[:, -1], r_factor[:, :-1], **options).fit(method="qr").params
        jacobian = np.log(sample.y).sum() if family.is_logged else 0
        return Refit(k, float(linear.loglike(coefficients) - jacobian), len(y))

    # statsmodels starts where the fast path stopped, and moves on if that is not the maximum.
    solution = maximise(family, basis, sample)
    # It clips means at 1e-16 and tests convergence in absolute terms, so it gets a continuous y in units of its size.
    unit = 1.0 if family.discrete else float(np.abs(sample.y).mean())
    columns, start, offset = basis.columns, solution.coefficients, sample.offset
    if family.link_name == "log":
        offset = offset - np.log(unit)
    else:
        start = start * {"identity": 1 / unit, "inverse": unit}.get(family.link_name, 1.0)
    endog = sample.y / unit if sample.trials is None else np.column_stack([sample.y, sample.trials - sample.y])
    theirs = _family(family, solution.alpha)
    general = _OnABasis(endog, columns, theirs, offset, var_weights=sample.weights, hasconst=False)

    def loglik(coefficients: Floats) -> float:
        mean = general.predict(coefficients)
        if family.is_normal:
            return float(WLS(endog - mean, np.ones(len(sample)), sample.prior_weights).loglike(np.zeros(1)))
        if family.name == "gamma":  # statsmodels clips y / mean at 2e-16, which changes a tiny response's density
            shapes = sample.prior_weights / np.mean(sample.prior_weights * family.deviances(endog, mean))
            return float(scipy.stats.gamma.logpdf(endog, shapes, scale=mean / shapes).sum())
        if family.name == "binomial" and family.canonical:  # its means lose a far outlier's likelihood, as ours do
            eta = general.predict(coefficients, which="linear")
            mean = np.clip(mean, _EPSILON, 1 - _EPSILON)
            lacking = family.rounded_off(general.endog, sample.prior_weights, eta, mean)
            return float(general.family.loglike(general.endog, mean, general.var_weights) + lacking)
        scale = 1.0 if family.discrete else general.family.deviance(endog, mean, sample.prior_weights) / len(sample)
        return float(general.loglike(coefficients, scale))

    # Its steps are never halved, so from a maximum they can lead downhill or out of range. Only a gain counts.
    best = loglik(start)
    with suppress(ValueError):
        if not _is_level(general, start):
            best = float(np.fmax(best, loglik(general.fit(start_params=start, maxiter=25, tol=1e-9, scale=1.0).params)))
    return Refit(k, best - len(sample) * np.log(unit), len(general.endog))


def _with_the_levels_in_one(columns: LevelColumns, coefficients: Floats) -> Floats:
    """statsmodels would spell out the dummies, so it gets the levels' fitted effects as one column, and the rest."""
    effects = columns.of_levels(coefficients)
    size = np.linalg.norm(effects) / np.sqrt(len(effects))
    return np.column_stack([effects / size if size else np.ones(len(effects)), columns.within])


def _is_level(general: GLM, coefficients: Floats) -> bool:
    """Whether its own first step would gain nothing but rounding, which spares its far costlier fit."""
    slope = general.score(coefficients, scale=1.0)
    step = np.linalg.solve(-general.hessian(coefficients, scale=1.0, observed=False), slope)
    return bool(0 <= slope @ step <= 1e-12 * general.family.deviance(general.endog, general.predict(coefficients)))


def _family(family: Family, alpha: float) -> families.Family:
    link = _LINKS[family.link_name]()
    if alpha:
        return families.NegativeBinomial(link, alpha, check_link=False)
    return _FAMILIES[family.name](link, check_link=False)
