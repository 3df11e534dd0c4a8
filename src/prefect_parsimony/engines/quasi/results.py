"""statsmodels' Poisson and binomial GLMs with an estimated scale, for `compare`."""

from dataclasses import replace
from functools import partial
from typing import Any

from prefect_parsimony.engines.foreign import ForeignFit, Measurement
from prefect_parsimony.engines.glm import fitting, results
from prefect_parsimony.engines.glm.families import FAMILIES, Family
from prefect_parsimony.engines.quasi.dispersion import floored, pearson_dispersion
from prefect_parsimony.evaluation.likelihood import QUASI

_FAMILIES = {"Poisson": "quasi_poisson", "Binomial": "quasi_binomial"}


def adopt(name: str | None, fit: Any) -> ForeignFit | None:
    family_name = _FAMILIES.get(results.glm_family_name(fit) or "")
    if not family_name or getattr(fit, "scale", 1) == 1 or not (link := results.link_name(fit.model)):
        return None
    plain, family = results.regression_of(name, fit), FAMILIES[family_name](link)
    if results.lacks_likelihood(plain.name, fit) or results.has_frequencies(fit.model):
        return plain
    foreign = results.with_family(plain, family, fit.model)
    return replace(foreign, likelihood_kind=QUASI, measure=partial(_measure, family))


def _measure(family: Family, fit: ForeignFit) -> Measurement:
    sample, (basis, solution, found) = fit.sample, results.refitted(family, fit)
    dispersion = floored(pearson_dispersion(fitting.pearson_residuals(family, sample, solution), basis.rank), sample)
    return Measurement(basis.rank + 1, fitting.loglik_of(family, sample, solution), found, dispersion=dispersion)
