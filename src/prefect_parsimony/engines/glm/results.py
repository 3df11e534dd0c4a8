"""statsmodels' results of linear and generalised linear models, for `compare`."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from prefect_parsimony.data.arrays import Floats, Ints
from prefect_parsimony.data.conditioning import Basis, Conditioned
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.data.targets import Event, Successes
from prefect_parsimony.engines.foreign import ForeignFit, Measurement
from prefect_parsimony.engines.glm import fitting, judgement
from prefect_parsimony.engines.glm.families import FAMILIES, Family
from prefect_parsimony.engines.glm.irls import Solution, maximise
from prefect_parsimony.evaluation.diagnostics.residuals import overdispersion
from prefect_parsimony.schema.errors import SpecError
from prefect_parsimony.schema.failure import Failure
from prefect_parsimony.schema.messages import finding, listing
from prefect_parsimony.schema.record.basics import Finding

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


def adopt(name: str | None, fit: Any) -> ForeignFit | None:
    if not hasattr(fit, "params") or not hasattr(getattr(fit, "model", None), "exog"):
        return None
    plain, model = regression_of(name, fit), fit.model
    family = _family(plain.name, fit)
    if family is None:
        return plain
    foreign = with_family(plain, family, model)
    if not family.has_likelihood(foreign.sample.weights is not None) or has_frequencies(model):
        return plain
    estimated_alpha = np.asarray(fit.params)[-1] if type(model).__name__ == "NegativeBinomial" else 0.0
    own_alpha = float(getattr(getattr(model, "family", None), "alpha", estimated_alpha))
    converged = bool(getattr(fit, "converged", True))
    return replace(foreign, measure=partial(_measure, family, own_means(plain, family, fit), own_alpha, converged))


def regression_of(name: str | None, fit: Any, skipped_names: int = 0) -> ForeignFit:
    """The rows and the design of any regression, as yet without a likelihood."""
    model = fit.model
    if model.endog is None:
        raise SpecError(f"{name or 'A fit'} has had its data removed, so its rows cannot be checked.")
    if model.exog is None or model.endog.ndim != 1 or not np.isfinite(model.endog).all():
        raise SpecError(f"{name or 'A fit'} is not a regression of one complete response on a design matrix.")
    names = [str(name) for name in model.exog_names][skipped_names:][: model.exog.shape[1]]
    response = str(model.endog_names[0] if isinstance(model.endog_names, list) else model.endog_names)
    formula = " ".join(str(getattr(model, "formula", None) or f"{response} ~ {' + '.join(names)}").split())
    sample, labels = _sample(model), model.data.row_labels
    order = np.flatnonzero(sample.prior_weights > 0)
    if not len(order):
        raise SpecError(f"{name or formula} gives no row any weight.")
    return ForeignFit(
        name=name or formula,
        response=response,
        formula=formula,
        family=None,
        link=None,
        likelihood_kind=None,
        sample=sample.take(order),
        design=pd.DataFrame(model.exog, index=labels, columns=names, dtype=float).iloc[order],
        labelled=labels is not None,
        measure=_unmeasured,
    )


def _unmeasured(fit: ForeignFit) -> Measurement:
    raise TypeError("A fit without a likelihood is refused before it is measured.")


def with_family(plain: ForeignFit, family: Family, model: Any) -> ForeignFit:
    sample = plain.sample
    if family.largest_mean == 1:
        sample = _as_successes(sample, np.broadcast_to(getattr(model, "n_trials", 1), len(model.endog))[sample.rows])
    kind = fitting.likelihood_kind(family, weighted=False)
    return replace(plain, family=family.name, link=family.link_name, likelihood_kind=kind, sample=sample)


def has_frequencies(model: Any) -> bool:
    return bool(np.any(getattr(model, "freq_weights", 1) != 1))


def own_means(plain: ForeignFit, family: Family, fit: Any) -> Floats:
    design = plain.design.to_numpy()
    return family.link.mean(design @ np.asarray(fit.params)[: design.shape[1]] + plain.sample.offset)


def orthonormal(matrix: Floats) -> tuple[Basis, Ints]:
    """A basis, and the order of the columns that it took: a constant one first."""
    constant = (matrix == matrix[0]).all(axis=0) & (matrix[0] != 0)
    order = np.argsort(~constant, kind="stable")
    return Conditioned(matrix[:, order].copy(), bool(constant.any())).basis(), order


def basis_of(name: str, design: pd.DataFrame) -> tuple[Basis, list[Finding]]:
    """With a note of any aliased columns."""
    basis, order = orthonormal(design.to_numpy())
    if basis.rank == len(order):
        return basis, []
    columns = listing(np.delete(design.columns[order], basis.kept))
    return basis, [finding("note", "aliased", names=name, example=name, columns=columns)]


def shortfall(name: str, loglik: float, own: float) -> list[Finding]:
    """`own` is the log-likelihood at the fit's own estimates."""
    return [finding("warning", "refitted", name=name, loglik=loglik, own=own)] if own < loglik - 0.01 else []


def refitted(family: Family, fit: ForeignFit) -> tuple[Basis, Solution, list[Finding]]:
    """From the result's own design, since statsmodels' likelihoods and counts follow other conventions."""
    judgement.require_support(family, fit.sample)
    basis, found = basis_of(fit.name, fit.design)
    solution = maximise(family, basis, fit.sample)
    judgement.judge(family, basis, fit.sample, solution)
    return basis, solution, found


def _measure(family: Family, own_mean: Floats, own_alpha: float, converged: bool, fit: ForeignFit) -> Measurement:
    sample, (basis, solution, found) = fit.sample, refitted(family, fit)
    if not (converged or family.has_alpha):
        raise Failure("not-converged")
    loglik, doubts = fitting.loglik_of(family, sample, solution), []
    deviance = float(sample.prior_weights @ family.deviances(sample.observed, own_mean))
    own = fitting.loglik_of(family, sample, replace(solution, mean=own_mean, deviance=deviance, alpha=own_alpha))
    if fitting.fixed_variance(family, sample):
        doubts = overdispersion(fit.name, "fits", fitting.pearson_residuals(family, sample, solution), basis.rank)
    return Measurement(
        basis.rank + family.extra_parameters, loglik, [*shortfall(fit.name, loglik, own), *found], doubts
    )


def lacks_likelihood(name: str, fit: Any) -> bool:
    """Whether it is penalised, robust or the like. Raises `SpecError` for a fit under constraints."""
    result = type(getattr(fit, "_results", fit)).__name__
    penalised = result.startswith(("Regularized", "L1")) or getattr(fit, "regularized", False)
    if penalised or _WITHOUT_LIKELIHOOD & {parent.__name__ for parent in type(fit.model).__mro__}:
        return True
    if hasattr(fit, "constraints"):
        raise SpecError(f"{name} was fitted under constraints. Build them into its terms, and fit it again.")
    return False


def glm_family_name(fit: Any) -> str | None:
    """statsmodels' name for the family, if this is the result of a plain GLM."""
    model = getattr(fit, "model", None)
    return type(fit.model.family).__name__ if hasattr(fit, "params") and type(model).__name__ == "GLM" else None


def link_name(model: Any) -> str | None:
    return _GLM_LINKS.get(type(model.family.link).__name__.lower().replace("_", ""))


def _family(name: str, fit: Any) -> Family | None:
    model, kind = fit.model, type(fit.model).__name__
    if lacks_likelihood(name, fit):
        return None
    if kind in _PLAIN and getattr(model, "loglike_method", "nb2") == "nb2":
        return _PLAIN[kind]
    if kind == "GLM":
        family = _GLM_FAMILIES.get(type(model.family).__name__)
        if family is None or (FAMILIES[family].discrete and fit.scale != 1):
            return None
        if link := link_name(model):
            return FAMILIES[family](link)
    raise SpecError(
        f"{name} is a kind of {kind} that cannot be compared. Pass OLS, WLS, Logit, Probit, Poisson, NegativeBinomial "
        f"(nb2), their zero-inflated forms, MixedLM, MNLogit, OrderedModel, or GLM with the link "
        f"{', '.join(_GLM_LINKS.values())}."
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
        return replace(sample, target=Event())
    successes = sample.y * trials
    y = np.where(np.isclose(successes, successes.round()), successes.round(), successes)
    return replace(sample, y=y, trials=trials, target=Successes())
