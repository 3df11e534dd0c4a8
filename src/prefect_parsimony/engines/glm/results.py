"""statsmodels' results of linear and generalised linear models, for `compare`."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from prefect_parsimony.comparison.contents import Contents, Measurement
from prefect_parsimony.core.arrays import Floats
from prefect_parsimony.core.conditioning import Conditioned
from prefect_parsimony.core.failure import Failure
from prefect_parsimony.core.sample import Sample
from prefect_parsimony.decision.assumptions import overdispersion
from prefect_parsimony.engines.glm import fitting, judgement
from prefect_parsimony.engines.glm.families import FAMILIES, Family
from prefect_parsimony.engines.glm.irls import maximise
from prefect_parsimony.errors import SpecError
from prefect_parsimony.record.messages import finding, listing

_PLAIN = {
    "OLS": FAMILIES["gaussian"]("identity"),
    "WLS": FAMILIES["gaussian"]("identity"),
    "Logit": FAMILIES["binomial"]("logit"),
    "Probit": FAMILIES["binomial"]("probit"),
    "Poisson": FAMILIES["poisson"]("log"),
    "NegativeBinomial": FAMILIES["negative_binomial"]("log"),
}
_GLM_FAMILIES = {
    "Gaussian": "gaussian",
    "Gamma": "gamma",
    "InverseGaussian": "inverse_gaussian",
    "Binomial": "binomial",
    "Poisson": "poisson",
    "NegativeBinomial": "negative_binomial",
}
_GLM_LINKS = {name: name for name in ("identity", "log", "sqrt", "logit", "probit", "cloglog")} | {
    "inversepower": "inverse",
    "inversesquared": "inverse_square",
}
_WITHOUT_LIKELIHOOD = {"RLM", "QuantReg", "GEE", "GLMGam", "PenalizedMixin", "QIF"}


@dataclass(frozen=True, eq=False)
class _Shifted(Sample):
    """A fit's offset can be any number under any link, so it is not an exposure."""

    shift: Floats | None = None

    @property
    def offset(self) -> Floats:
        return np.zeros(len(self)) if self.shift is None else self.shift


def contents_of(name: str | None, fit: Any) -> Contents | None:
    model: Any = getattr(fit, "model", None)
    if not hasattr(fit, "params") or not hasattr(model, "exog"):
        return None
    if model.endog is None:
        raise SpecError(f"{name or 'A fit'} has had its data removed, so its rows cannot be checked.")
    if model.exog is None or model.endog.ndim != 1 or not np.isfinite(model.endog).all():
        raise SpecError(f"{name or 'A fit'} is not a regression of one complete response on a design matrix.")
    names = [str(name) for name in model.exog_names][: model.exog.shape[1]]
    response = str(model.endog_names[0] if isinstance(model.endog_names, list) else model.endog_names)
    formula = " ".join(str(getattr(model, "formula", None) or f"{response} ~ {' + '.join(names)}").split())
    family, sample = _family(name or formula, fit), _sample(model)
    if family and family.largest_mean == 1:
        sample = _as_successes(sample, getattr(model, "n_trials", 1))
    if family and (
        not family.has_likelihood(sample.weights is not None) or np.any(getattr(model, "freq_weights", 1) != 1)
    ):
        family = None

    labels = model.data.row_labels
    design = pd.DataFrame(model.exog, index=labels, columns=names, dtype=float)
    order = np.flatnonzero(sample.prior_weights > 0)
    if not len(order):
        raise SpecError(f"{name or formula} gives no row any weight.")
    own_mean = None
    if family:
        own_mean = family.link.mean(model.exog @ np.asarray(fit.params)[: len(names)] + sample.offset)[order]
    estimated_alpha = np.asarray(fit.params)[-1] if type(model).__name__ == "NegativeBinomial" else 0.0
    own_alpha = float(getattr(getattr(model, "family", None), "alpha", estimated_alpha))
    return Contents(
        name=name or formula,
        response=response,
        formula=formula,
        family=family.name if family else None,
        link=family.link_name if family else None,
        likelihood_kind=fitting.likelihood_kind(family, weighted=False) if family else None,
        sample=sample.take(order),
        design=design.iloc[order],
        labelled=labels is not None,
        measure=partial(_measure, family, own_mean, own_alpha, bool(getattr(fit, "converged", True))),
    )


def _measure(
    family: Family | None, own_mean: Floats | None, own_alpha: float, converged: bool, fit: Contents
) -> Measurement:
    """Refit from the result's own design, since statsmodels' likelihoods and counts follow other conventions."""
    assert family and own_mean is not None
    sample = fit.sample
    constant = ((fit.design == fit.design.iloc[0]).all() & (fit.design.iloc[0] != 0)).to_numpy()
    order = np.argsort(~constant, kind="stable")
    judgement.require_support(family, sample)
    basis = Conditioned(fit.design.to_numpy()[:, order].copy(), bool(constant.any())).basis()
    solution = maximise(family, basis, sample)
    judgement.judge(family, basis, sample, solution)
    if not (converged or family.has_alpha):
        raise Failure("not-converged")
    loglik, found, doubts = fitting.loglik_of(family, sample, solution), [], []
    deviance = float(sample.prior_weights @ family.deviances(sample.target, own_mean))
    own = fitting.loglik_of(family, sample, replace(solution, mean=own_mean, deviance=deviance, alpha=own_alpha))
    if own < loglik - 0.01:
        found.append(finding("warning", "refitted", name=fit.name, loglik=loglik, own=own))
    if basis.rank < len(order):
        columns = listing(np.delete(fit.design.columns[order], basis.kept))
        found.append(finding("note", "aliased", names=fit.name, example=fit.name, columns=columns))
    if fitting.fixed_variance(family, sample):
        doubts = overdispersion(fit.name, "fits", fitting.pearson_residuals(family, sample, solution), basis.rank)
    return Measurement(basis.rank + family.extra_parameters, loglik, found, doubts)


def _family(name: str, fit: Any) -> Family | None:
    model, result = fit.model, type(getattr(fit, "_results", fit)).__name__
    kind = type(model).__name__
    penalised = result.startswith(("Regularized", "L1")) or getattr(fit, "regularized", False)
    if penalised or _WITHOUT_LIKELIHOOD & {parent.__name__ for parent in type(model).__mro__}:
        return None
    if hasattr(fit, "constraints"):
        raise SpecError(f"{name} was fitted under constraints. Build them into its terms, and fit it again.")
    if kind in _PLAIN and getattr(model, "loglike_method", "nb2") == "nb2":
        return _PLAIN[kind]
    if kind == "GLM":
        family = _GLM_FAMILIES.get(type(model.family).__name__)
        link = _GLM_LINKS.get(type(model.family.link).__name__.lower().replace("_", ""))
        if family is None or (FAMILIES[family].discrete and fit.scale != 1):
            return None
        if link:
            return FAMILIES[family](link)
    raise SpecError(
        f"{name} is a kind of {kind} that cannot be compared. Pass OLS, WLS, Logit, Probit, Poisson, NegativeBinomial "
        f"(nb2) or GLM with the link {', '.join(_GLM_LINKS.values())}."
    )


def _sample(model: Any) -> Sample:
    y = np.asarray(model.endog, dtype=float)
    # OLS takes an offset and ignores it, so there it is no part of the fit.
    linear = type(model).__name__ in ("OLS", "WLS")
    offsets = [each for key in ("offset", "exposure") if not linear and (each := getattr(model, key, None)) is not None]
    weights = np.broadcast_to(getattr(model, "weights" if linear else "var_weights", 1.0), y.shape[:1]).astype(float)
    shift = np.zeros(len(y)) + sum(np.asarray(each, dtype=float) for each in offsets)
    return _Shifted(np.arange(len(y)), y, {}, weights=None if (weights == 1).all() else weights, shift=shift)


def _as_successes(sample: Sample, trials: Any) -> Sample:
    """Proportions weighted by their numbers of trials are counts of successes too."""
    trials = np.broadcast_to(trials, sample.y.shape).astype(float)
    if (trials == 1).all() and sample.weights is not None and ((sample.y > 0) & (sample.y < 1)).any():
        trials, sample = sample.weights, replace(sample, weights=None)
    if (trials == 1).all():
        return replace(sample, binary=True)
    successes = sample.y * trials
    return replace(
        sample, y=np.where(np.isclose(successes, successes.round()), successes.round(), successes), trials=trials
    )
