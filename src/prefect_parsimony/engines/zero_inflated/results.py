"""statsmodels' ZeroInflatedPoisson and ZeroInflatedNegativeBinomialP, for `compare`. They often stop short."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from prefect_parsimony.engines.foreign import ForeignFit, Measurement
from prefect_parsimony.engines.glm import results
from prefect_parsimony.engines.zero_inflated.diagnostics import boundaries
from prefect_parsimony.engines.zero_inflated.likelihood import ZeroInflatedLikelihood
from prefect_parsimony.engines.zero_mass.fitting import ZERO_PART, Maximum
from prefect_parsimony.evaluation.diagnostics.residuals import overdispersion
from prefect_parsimony.evaluation.likelihood import PROBABILITY
from prefect_parsimony.schema.errors import SpecError

_FAMILIES = {"ZeroInflatedPoisson": "poisson", "ZeroInflatedNegativeBinomialP": "negative_binomial"}


def adopt(name: str | None, fit: Any) -> ForeignFit | None:
    model: Any = getattr(fit, "model", None)
    family = _FAMILIES.get(type(model).__name__)
    if family is None or not hasattr(fit, "params"):
        return None
    plain = results.regression_of(name, fit, skipped_names=model.k_inflate)
    if results.lacks_likelihood(plain.name, fit):
        return plain
    if model.inflation != "logit" or getattr(model.model_main, "parameterization", 2) != 2:
        raise SpecError(f'{plain.name} can be compared only with `inflation="logit"` and, if it has alpha, `p=2`.')
    names = [str(each).removeprefix("inflate_") for each in model.exog_names[: model.k_inflate]]
    matrix = np.asarray(model.exog_infl, dtype=float).reshape(len(plain.sample), -1)
    formula = f"{plain.formula} | {' + '.join(names)}"
    return replace(
        plain,
        name=name or formula,
        formula=formula,
        family=family,
        link="log",
        likelihood_kind=PROBABILITY,
        measure=partial(_measure, pd.DataFrame(matrix, columns=[ZERO_PART + each for each in names]), float(fit.llf)),
        other_part=matrix.tobytes(),
    )


def _measure(zero_design: pd.DataFrame, own: float, fit: ForeignFit) -> Measurement:
    (counts, found), (zeros, aliased) = (results.basis_of(fit.name, each) for each in (fit.design, zero_design))
    likelihood, doubts = ZeroInflatedLikelihood(fit.sample, has_alpha=fit.family != "poisson"), []
    maximum = Maximum(likelihood, [counts, zeros])
    maximum.judge()
    if not likelihood.scalars:
        law = maximum.distribution()
        doubts = overdispersion(fit.name, "fits", (fit.sample.y - law.mean) / np.sqrt(law.variance()), maximum.k)
    found += [*aliased, *results.shortfall(fit.name, maximum.loglik, own), *boundaries(fit.name, maximum)]
    return Measurement(maximum.k, maximum.loglik, found, doubts)
