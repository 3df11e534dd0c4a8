"""statsmodels' Tweedie GLMs, for `compare`. They hold the power fixed, so each is refitted with its own."""

from dataclasses import replace
from functools import partial
from typing import Any

from prefect_parsimony.engines.foreign import ForeignFit, Measurement
from prefect_parsimony.engines.glm import results
from prefect_parsimony.engines.tweedie.distribution import Tweedie
from prefect_parsimony.engines.tweedie.fitting import boundaries
from prefect_parsimony.engines.tweedie.likelihood import TweedieLikelihood
from prefect_parsimony.engines.zero_mass.fitting import Maximum
from prefect_parsimony.evaluation.likelihood import MIXTURE
from prefect_parsimony.schema.errors import SpecError


def adopt(name: str | None, fit: Any) -> ForeignFit | None:
    if results.glm_family_name(fit) != "Tweedie":
        return None
    plain, power = results.regression_of(name, fit), float(fit.model.family.var_power)
    if results.lacks_likelihood(plain.name, fit) or results.has_frequencies(fit.model):
        return plain
    if results.link_name(fit.model) != "log" or not 1 < power < 2:
        raise SpecError(f"{plain.name} can be compared only with the log link and a `var_power` between 1 and 2.")
    means = results.own_means(plain, TweedieLikelihood.support, fit)
    own = Tweedie(means, fit.scale / plain.sample.prior_weights, power)
    return replace(plain, family="tweedie", link="log", likelihood_kind=MIXTURE, measure=partial(_measure, own))


def _measure(own: Tweedie, fit: ForeignFit) -> Measurement:
    basis, found = results.basis_of(fit.name, fit.design)
    maximum = Maximum(TweedieLikelihood(fit.sample), [basis])
    maximum.judge()
    found += results.shortfall(fit.name, maximum.loglik, float(own.log_density(fit.sample.y).sum()))
    return Measurement(maximum.k, maximum.loglik, [*found, *boundaries(fit.name, maximum.estimate.parameters["power"])])
