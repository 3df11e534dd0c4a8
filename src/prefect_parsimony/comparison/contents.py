"""What a fitted statsmodels result holds, in this package's terms."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from prefect_parsimony.arrays import Floats
from prefect_parsimony.errors import SpecError
from prefect_parsimony.models.families import Family
from prefect_parsimony.sample import Sample

_PLAIN = {
    "OLS": Family("gaussian", "identity"),
    "WLS": Family("gaussian", "identity"),
    "Logit": Family("binomial", "logit"),
    "Probit": Family("binomial", "probit"),
    "Poisson": Family("poisson", "log"),
    "NegativeBinomial": Family("negative_binomial", "log"),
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


@dataclass(frozen=True, eq=False)
class Contents:
    name: str
    response: str
    formula: str
    family: Family | None
    """None if the fit has no true likelihood."""
    sample: Sample
    design: pd.DataFrame
    """Indexed by the rows' labels."""
    labelled: bool
    own_mean: Floats | None
    own_alpha: float
    converged: bool


def contents_of(name: str | None, fit: Any) -> Contents:
    model: Any = getattr(fit, "model", None)
    if not hasattr(fit, "params") or not hasattr(model, "exog"):
        raise SpecError(f"{name or type(fit).__name__} is not a fitted statsmodels result. Pass what `.fit()` returns.")
    if model.endog is None:
        raise SpecError(f"{name or 'A fit'} has had its data removed, so its rows cannot be checked.")
    if model.exog is None or model.endog.ndim != 1 or not np.isfinite(model.endog).all():
        raise SpecError(f"{name or 'A fit'} is not a regression of one complete response on a design matrix.")
    names = [str(name) for name in model.exog_names][: model.exog.shape[1]]
    response = str(model.endog_names[0] if isinstance(model.endog_names, list) else model.endog_names)
    formula = " ".join(str(getattr(model, "formula", None) or f"{response} ~ {' + '.join(names)}").split())
    family, sample = _family(name or formula, fit), _sample(model)
    if family and family.name == "binomial":
        sample = _as_successes(sample, getattr(model, "n_trials", 1))
    if family and (not family.has_likelihood(sample) or np.any(getattr(model, "freq_weights", 1) != 1)):
        family = None

    labels = model.data.row_labels
    design = pd.DataFrame(model.exog, index=labels, columns=names, dtype=float)
    order = np.flatnonzero(sample.mass > 0)
    if not len(order):
        raise SpecError(f"{name or formula} gives no row any weight.")
    own_mean = None
    if family:
        own_mean = family.link.mean(model.exog @ np.asarray(fit.params)[: len(names)] + sample.offset)[order]
    estimated_alpha = np.asarray(fit.params)[-1] if type(model).__name__ == "NegativeBinomial" else 0.0
    return Contents(
        name=name or formula,
        response=response,
        formula=formula,
        family=family,
        sample=sample.take(order),
        design=design.iloc[order],
        labelled=labels is not None,
        own_mean=own_mean,
        own_alpha=float(getattr(getattr(model, "family", None), "alpha", estimated_alpha)),
        converged=bool(getattr(fit, "converged", True)),
    )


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
        if family is None or (Family(family, "log").discrete and fit.scale != 1):
            return None
        if link:
            return Family(family, link)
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
