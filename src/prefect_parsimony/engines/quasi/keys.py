"""A quasi-likelihood model's part of a spec."""

from prefect_parsimony.engines.glm.keys import GlmKeys
from prefect_parsimony.engines.keys import FamilyKeys


class QuasiKeys(FamilyKeys):
    called = "a quasi-likelihood model"
    engine_path = "quasi.engine:QuasiEngine"
    links = {"quasi_poisson": GlmKeys.links["poisson"], "quasi_binomial": GlmKeys.links["binomial"]}
