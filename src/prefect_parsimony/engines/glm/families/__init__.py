"""The families, a class each. Their likelihoods are those of R's `logLik`."""

from prefect_parsimony.engines.glm.families.base import Family
from prefect_parsimony.engines.glm.families.binomial import Binomial
from prefect_parsimony.engines.glm.families.counts import NegativeBinomial, Poisson
from prefect_parsimony.engines.glm.families.normal import Gaussian, Lognormal
from prefect_parsimony.engines.glm.families.positive import Gamma, InverseGaussian
from prefect_parsimony.engines.glm.families.quasi import QuasiBinomial, QuasiPoisson
from prefect_parsimony.engines.model import Model

__all__ = ["FAMILIES", "Family", "family_of"]

FAMILIES: dict[str, type[Family]] = {
    "gaussian": Gaussian,
    "lognormal": Lognormal,
    "gamma": Gamma,
    "inverse_gaussian": InverseGaussian,
    "binomial": Binomial,
    "poisson": Poisson,
    "negative_binomial": NegativeBinomial,
    "quasi_poisson": QuasiPoisson,
    "quasi_binomial": QuasiBinomial,
}


def family_of(model: Model) -> Family:
    return FAMILIES[str(model.family)](str(model.link))
