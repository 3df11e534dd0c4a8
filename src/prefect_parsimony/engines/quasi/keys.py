"""A quasi-likelihood model's part of a spec."""

from typing import TYPE_CHECKING

from prefect_parsimony.engines.glm.keys import GlmKeys

if TYPE_CHECKING:
    from prefect_parsimony.schema.spec.candidates import CandidateSpec


class QuasiKeys(GlmKeys):
    called = "a quasi-likelihood model"
    engine_path = "quasi.engine:QuasiEngine"
    links = {"quasi_poisson": GlmKeys.links["poisson"], "quasi_binomial": GlmKeys.links["binomial"]}

    @classmethod
    def claims(cls, entry: "CandidateSpec") -> bool:
        return entry.family in cls.links
