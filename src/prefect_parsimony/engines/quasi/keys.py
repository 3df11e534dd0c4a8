"""A quasi-likelihood model's part of a spec."""

from typing import TYPE_CHECKING

from prefect_parsimony.engines.glm.keys import GlmKeys

if TYPE_CHECKING:
    from prefect_parsimony.engines.base import Engine
    from prefect_parsimony.schema.spec.candidates import CandidateSpec


class QuasiKeys(GlmKeys):
    called = "a quasi-likelihood model"
    links = {"quasi_poisson": GlmKeys.links["poisson"], "quasi_binomial": GlmKeys.links["binomial"]}

    @classmethod
    def claims(cls, entry: "CandidateSpec") -> bool:
        return entry.family in cls.links

    @classmethod
    def engine(cls) -> "Engine":
        from prefect_parsimony.engines.quasi.engine import QuasiEngine

        return QuasiEngine()
